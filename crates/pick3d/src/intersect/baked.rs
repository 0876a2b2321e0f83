//! Shapes in a baked file. Each keeps its own fields, since making it again from its arguments would round them.

use glam::DVec3;

use super::shape::Shape;
use crate::base::Error;
use crate::format::{Reader, Stored, Writer};

impl Stored for Shape {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Plane(shape) => out.put(&0_u8).put(shape),
            Self::Rectangle(shape) => out.put(&1_u8).put(shape),
            Self::Sphere(shape) => out.put(&2_u8).put(shape),
            Self::Aabb(shape) => out.put(&3_u8).put(shape),
            Self::OrientedBox(shape) => out.put(&4_u8).put(shape),
            Self::Cylinder(shape) => out.put(&5_u8).put(shape),
            Self::Capsule(shape) => out.put(&6_u8).put(shape),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        match input.take::<u8>()? {
            0 => input.take().map(Self::Plane),
            1 => input.take().map(Self::Rectangle),
            2 => input.take().map(Self::Sphere),
            3 => input.take().map(Self::Aabb),
            4 => input.take().map(Self::OrientedBox),
            5 => input.take().map(Self::Cylinder),
            6 => input.take().map(Self::Capsule),
            _ => Err(input.damaged("a shape is of no known kind")),
        }
    }
}

pub(super) fn are_unit(vectors: &[DVec3]) -> bool {
    vectors.iter().all(|vector| vector.is_normalized())
}
