//! Short ways to put an object somewhere.

use glam::{DMat4, DVec3};
use pick3d::{GeometryId, Object};

pub(super) fn at(x: f64, y: f64, z: f64) -> DMat4 {
    DMat4::from_translation(DVec3::new(x, y, z))
}

pub(super) fn scaled(x: f64, y: f64, z: f64) -> DMat4 {
    DMat4::from_scale(DVec3::new(x, y, z))
}

pub(super) fn named_object(name: &str, geometry: GeometryId, transform: DMat4) -> Object {
    Object::new(geometry).name(name).transform(transform.to_cols_array_2d())
}
