//! The drawables and masks that stay on the GPU between plans.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use pick3d::AlphaMask;
use pick3d::id_buffer::Drawable;

use crate::driver::{Features, Texture};
use crate::model::Model;
use crate::{Error, StateGuard, mask};

/// A model goes when this many plans have not drawn it: about a minute of hovering.
const IDLE_PLANS: u64 = 4096;
/// How many plans there are between two looks for idle models.
const SWEEP_INTERVAL: u64 = 256;

pub(crate) struct Store {
    pub(crate) budget: u64,
    pub(crate) bytes: u64,
    pub(crate) uploads: u64,
    /// By key, each with the last plan that drew it.
    models: HashMap<u64, (Rc<Model>, u64)>,
    /// By key. A mask lives as long as a model has it.
    masks: HashMap<u64, Weak<Texture>>,
    plan: u64,
}

impl Store {
    pub(crate) fn new() -> Self {
        Self {
            budget: 512 << 20,
            bytes: 0,
            uploads: 0,
            models: HashMap::new(),
            masks: HashMap::new(),
            plan: 0,
        }
    }

    pub(crate) fn model(
        &mut self,
        state: &StateGuard,
        features: &Features,
        drawable: &Drawable,
    ) -> Result<Rc<Model>, Error> {
        if let Some((model, last_drawn)) = drawable.key().and_then(|key| self.models.get_mut(&key)) {
            *last_drawn = self.plan;
            return Ok(model.clone());
        }
        let model =
            Rc::new(Model::upload(state, features, drawable, |mask| self.texture(state, features, mask))?);
        self.uploads += 1;
        if let Some(key) = drawable.key() {
            self.bytes += model.byte_count;
            self.models.insert(key, (model.clone(), self.plan));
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

    /// Drops what is idle, and then the least recently drawn until the budget is met. What this plan drew stays.
    pub(crate) fn end_plan(&mut self) {
        if self.bytes > self.budget || self.plan.is_multiple_of(SWEEP_INTERVAL) {
            let mut by_age: Vec<_> = self.models.iter().map(|(&key, &(_, drawn))| (drawn, key)).collect();
            by_age.sort_unstable();
            for (drawn, key) in by_age {
                if drawn == self.plan || (self.bytes <= self.budget && self.plan - drawn < IDLE_PLANS) {
                    break;
                }
                self.bytes -= self.models.remove(&key).map_or(0, |(model, _)| model.byte_count);
            }
            self.masks.retain(|_, texture| texture.strong_count() > 0);
        }
        self.plan += 1;
    }
}
