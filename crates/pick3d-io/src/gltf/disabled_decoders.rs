//! What stands in for the decoders whose cargo features are off.

#[cfg(not(feature = "draco"))]
pub(super) mod draco {
    use crate::budget::Budget;
    use crate::error::{Result, needs_feature};
    use crate::gltf::accessor::DecodedAttribute;

    pub(in crate::gltf) enum DracoMesh {}

    impl DracoMesh {
        pub(in crate::gltf) fn new(_: &[u8], _: usize, _: &Budget) -> Result<Self> {
            Err(needs_feature("KHR_draco_mesh_compression", "draco"))
        }

        pub(in crate::gltf) fn corners(&self) -> Vec<u32> {
            match *self {}
        }

        pub(in crate::gltf) fn attribute(&self, _: usize, _: &Budget) -> Result<DecodedAttribute> {
            match *self {}
        }
    }
}

#[cfg(not(feature = "meshopt"))]
pub(super) mod meshopt {
    use crate::budget::Budget;
    use crate::error::{Result, needs_feature};
    use crate::gltf::schema::Meshopt;

    pub(in crate::gltf) fn decode(_: &[u8], _: &Meshopt, _: &Budget) -> Result<Vec<u8>> {
        Err(needs_feature("EXT_meshopt_compression or KHR_meshopt_compression", "meshopt"))
    }
}
