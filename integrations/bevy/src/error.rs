//! Why a camera cannot be looked through.

use std::fmt;

use bevy_ecs::entity::Entity;

/// Why [`Picker::through`](crate::Picker::through) failed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The entity does not exist, or has no `Camera`.
    NotACamera(Entity),
    /// Bevy has not yet measured the camera's target, as in the camera's first frame.
    NoViewport(Entity),
    /// The camera's matrices or viewport make no view, as when its window has no area.
    BadView(Entity, pick3d::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotACamera(entity) => write!(f, "entity {entity} is not a camera"),
            Self::NoViewport(camera) => write!(f, "camera {camera} has no viewport yet"),
            Self::BadView(camera, cause) => write!(f, "camera {camera}: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
