//! Section planes, for the whole world and for single entities.

use bevy_ecs::prelude::*;
use pick3d::intersect::Plane;

/// Cuts every entity open for picking. It does not change what is drawn: give your shader the same planes.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
#[doc(alias("clipping plane", "clip plane"))]
pub struct SceneSections {
    /// In world space. Each keeps the side that its normal points to.
    pub planes: Vec<Plane>,
    /// Whether solids are [capped](pick3d::Scene::set_caps) where these planes, or an entity's own, cut them.
    pub caps: bool,
}

/// Planes in world space that cut only this entity's mesh, as well as those of [`SceneSections`].
#[derive(Component, Clone, Debug, Default)]
pub struct EntitySections(pub Vec<Plane>);
