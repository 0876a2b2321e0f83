//! The drawables and masks that stay on the GPU between plans.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use pick3d::AlphaMask;
use pick3d::id_buffer::{Drawable, UploadCache};

use crate::driver::{Features, StateGuard, Texture};
use crate::error::Error;
use crate::mask;
use crate::mesh::GpuMesh;

pub(crate) struct ResourceCache {
    pub(crate) budget: u64,
    pub(crate) uploads: u64,
    meshes: UploadCache<u64, Rc<GpuMesh>>,
    /// By key. A mask lives as long as a mesh has it.
    masks: HashMap<u64, Weak<Texture>>,
}

impl ResourceCache {
    pub(crate) fn new() -> Self {
        Self { budget: 512 << 20, uploads: 0, meshes: UploadCache::new(), masks: HashMap::new() }
    }

    pub(crate) fn mesh(
        &mut self,
        state: &StateGuard,
        features: &Features,
        drawable: &Drawable,
    ) -> Result<Rc<GpuMesh>, Error> {
        if let Some(mesh) = drawable.key().and_then(|key| self.meshes.get(&key)) {
            return Ok(mesh.clone());
        }
        let mesh =
            Rc::new(GpuMesh::upload(state, features, drawable, |mask| self.texture(state, features, mask))?);
        self.uploads += 1;
        if let Some(key) = drawable.key() {
            self.meshes.insert(key, mesh.clone(), mesh.byte_count);
        }
        Ok(mesh)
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
        self.meshes.bytes()
    }

    pub(crate) fn end_plan(&mut self) {
        let before = self.bytes();
        self.meshes.end_plan(self.budget);
        if self.bytes() < before {
            self.masks.retain(|_, texture| texture.strong_count() > 0);
        }
    }
}
