//! The drawables and masks that stay on the GPU between plans.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use pick3d::AlphaMask;
use pick3d::id_buffer::{Drawable, UploadCache};

use crate::driver::{Features, StateGuard, Texture};
use crate::error::Error;
use crate::mask;
use crate::model::Model;

pub(crate) struct Store {
    pub(crate) budget: u64,
    pub(crate) uploads: u64,
    models: UploadCache<u64, Rc<Model>>,
    /// By key. A mask lives as long as a mesh has it.
    masks: HashMap<u64, Weak<Texture>>,
}

impl Store {
    pub(crate) fn new() -> Self {
        Self { budget: 512 << 20, uploads: 0, models: UploadCache::new(), masks: HashMap::new() }
    }

    pub(crate) fn model(
        &mut self,
        state: &StateGuard,
        features: &Features,
        drawable: &Drawable,
    ) -> Result<Rc<Model>, Error> {
        if let Some(model) = drawable.key().and_then(|key| self.models.get(&key)) {
            return Ok(model.clone());
        }
        let model =
            Rc::new(Model::upload(state, features, drawable, |mask| self.texture(state, features, mask))?);
        self.uploads += 1;
        if let Some(key) = drawable.key() {
            self.models.insert(key, model.clone(), model.byte_count);
        }
        Ok(model)
    }

    fn texture(
        &mut self,
        state: &StateGuard,
        features: &Features,
        mask: &AlphaMask,
    ) -> Result<Rc<Texture>, Error> {
        if let Some(texture) = self.masks.get(&mask.key()).and_then(Weak::upgrade) {
            return Ok(texture);
        }
        let texture = Rc::new(mask::upload(state, features, mask)?);
        self.uploads += 1;
        self.masks.insert(mask.key(), Rc::downgrade(&texture));
        Ok(texture)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.models.bytes()
    }

    pub(crate) fn end_plan(&mut self) {
        let before = self.bytes();
        self.models.end_plan(self.budget);
        if self.bytes() < before {
            self.masks.retain(|_, texture| texture.strong_count() > 0);
        }
    }
}
