//! Collision meshes that stand in for a file's objects.

mod matching;
mod names;
mod plan;

use pick3d::{GeometryId, ObjectId};

pub(crate) use plan::ProxyPlan;

/// Everything that differs between a scene with its proxies and one without.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Proxies {
    /// Each object that has a stand-in, and that geometry, in the object's space.
    pub(crate) assignments: Vec<(ObjectId, GeometryId)>,
    /// The objects that the stand-ins were made of, with the geometry that they give up.
    pub(crate) sources: Vec<(ObjectId, GeometryId)>,
    /// The objects that an ancestor's stand-in answers for.
    pub(crate) covered: Vec<ObjectId>,
}
