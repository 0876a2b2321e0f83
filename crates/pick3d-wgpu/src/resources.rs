//! The meshes and masks that stay on the GPU between plans.

use std::sync::Arc;

use pick3d::id_buffer::{Drawable, UploadCache};

use crate::data_texture::{DataTexture, Uploader};
use crate::error::Error;
use crate::masks::{self, MasksKey};
use crate::mesh::GpuMesh;

#[derive(Debug)]
pub(crate) struct ResourceCache {
    pub(crate) uploader: Uploader,
    pub(crate) primitive_index: bool,
    pub(crate) budget: u64,
    pub(crate) uploads: u64,
    meshes: UploadCache<u64, Arc<GpuMesh>>,
    masks: UploadCache<MasksKey, Arc<DataTexture>>,
}

impl ResourceCache {
    pub(crate) fn new(uploader: Uploader) -> Self {
        let primitive_index = uploader.device.features().contains(wgpu::Features::PRIMITIVE_INDEX);
        Self {
            uploader,
            primitive_index,
            budget: 512 << 20,
            uploads: 0,
            meshes: UploadCache::new(),
            masks: UploadCache::new(),
        }
    }

    pub(crate) fn mesh(&mut self, drawable: &Drawable) -> Result<Arc<GpuMesh>, Error> {
        if let Some(mesh) = drawable.key().and_then(|key| self.meshes.get(&key)) {
            return Ok(mesh.clone());
        }
        let mesh = Arc::new(GpuMesh::upload(&self.uploader, drawable, self.primitive_index)?);
        self.uploads += 1;
        if let Some(key) = drawable.key() {
            self.meshes.insert(key, mesh.clone(), mesh.bytes());
        }
        Ok(mesh)
    }

    pub(crate) fn masks(&mut self, mesh: &GpuMesh) -> Result<Option<Arc<DataTexture>>, Error> {
        if mesh.masks.is_empty() {
            return Ok(None);
        }
        if let Some(data_texture) = self.masks.get(&mesh.masks_key) {
            return Ok(Some(data_texture.clone()));
        }
        let data_texture =
            Arc::new(self.uploader.data_texture("a mesh's cut-out masks", masks::pack(&mesh.masks))?);
        self.uploads += 1;
        self.masks.insert(mesh.masks_key.clone(), data_texture.clone(), data_texture.bytes);
        Ok(Some(data_texture))
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.meshes.bytes() + self.masks.bytes()
    }

    pub(crate) fn end_plan(&mut self) {
        self.meshes.end_plan(self.budget.saturating_sub(self.masks.bytes()));
        self.masks.end_plan(self.budget.saturating_sub(self.meshes.bytes()));
    }

    pub(crate) fn clear(&mut self) {
        (self.meshes, self.masks) = (UploadCache::new(), UploadCache::new());
    }
}
