//! Between the header's ids, constants and numbers, and the core's types.

use std::array;

use pick3d::interact::{Handle, Tool};
use pick3d::intersect::{Capsule, Cylinder, OrientedBox, Plane, Rectangle, Shape, Sphere};
use pick3d::{
    Accuracy, Component, DepthRange, GeometryId, Mode, ObjectId, Operation, Ray, Snap, Target, Wrap,
};

use crate::failure::{Failure, Outcome};
use crate::ffi;

pub(crate) type Matrix = [[f64; 4]; 4];

pub(crate) fn matrix(numbers: [f64; 16]) -> Matrix {
    array::from_fn(|column| array::from_fn(|row| numbers[4 * column + row]))
}

pub(crate) fn flat<const M: usize, const N: usize>(items: &[[f64; M]]) -> [f64; N] {
    array::from_fn(|index| items[index / M][index % M])
}

/// An id is the core's plus one, so that zero is the null handle. The core's `u64::MAX` names nothing.
macro_rules! ids {
    ($($handle:ident: $id:ident,)*) => {$(
        impl ffi::$handle {
            pub(crate) fn from_bits(bits: u64) -> Self {
                Self { id: bits.wrapping_add(1) }
            }

            pub(crate) fn optional(self) -> Option<$id> {
                (self.id != 0).then(|| self.into())
            }
        }

        impl From<ffi::$handle> for $id {
            fn from(handle: ffi::$handle) -> Self {
                Self::from_bits(handle.id.wrapping_sub(1))
            }
        }

        impl From<$id> for ffi::$handle {
            fn from(id: $id) -> Self {
                Self::from_bits(id.to_bits())
            }
        }
    )*};
}

ids! {
    Object: ObjectId,
    Geometry: GeometryId,
}

pub(crate) fn unknown(value: i32, c_type: &str) -> Failure {
    Failure::invalid(format!("{value} is not a pick3d_{c_type}"))
}

/// For each enum, a table of its constants and a function that looks one up.
macro_rules! enums {
    ($($function:ident, $table:ident: $type:ident { $($constant:ident => $variant:ident),* $(,)? })*) => {$(
        pub(crate) const $table: &[(i32, $type)] = &[$((ffi::$constant, $type::$variant)),*];

        pub(crate) fn $function(value: i32) -> Outcome<$type> {
            let row = $table.iter().find(|row| row.0 == value);
            row.map(|row| row.1).ok_or_else(|| unknown(value, stringify!($function)))
        }
    )*};
}

enums! {
    component, COMPONENTS: Component {
        FLOAT => F32, DOUBLE => F64, INT8 => I8, UINT8 => U8, INT16 => I16, UINT16 => U16,
        INT32 => I32, UINT32 => U32, INT64 => I64, UINT64 => U64,
    }
    target, TARGETS: Target {
        TARGET_OBJECT => Object, TARGET_FACE => Face, TARGET_EDGE => Edge, TARGET_VERTEX => Vertex,
        TARGET_GROUP => Group,
    }
    wrap, WRAPS: Wrap { WRAP_REPEAT => Repeat, WRAP_CLAMP => Clamp, WRAP_MIRROR => Mirror }
    depth_range, DEPTH_RANGES: DepthRange {
        DEPTH_MINUS_ONE_TO_ONE => MinusOneToOne, DEPTH_ZERO_TO_ONE => ZeroToOne, DEPTH_REVERSED_Z => ReversedZ,
    }
    mode, MODES: Mode { MODE_TOUCH => Touch, MODE_ENCLOSE => Enclose }
    accuracy, ACCURACIES: Accuracy {
        ACCURACY_EXACT => Exact, ACCURACY_BOUNDING_BOX => BoundingBox, ACCURACY_BOUNDING_SPHERE => BoundingSphere,
    }
    operation, OPERATIONS: Operation {
        OPERATION_REPLACE => Replace, OPERATION_ADD => Add, OPERATION_SUBTRACT => Subtract,
        OPERATION_TOGGLE => Toggle, OPERATION_INTERSECT => Intersect,
    }
    tool, TOOLS: Tool { TOOL_TRANSLATE => Translate, TOOL_ROTATE => Rotate, TOOL_SCALE => Scale }
    gizmo_handle, GIZMO_HANDLES: Handle {
        GIZMO_X => X, GIZMO_Y => Y, GIZMO_Z => Z, GIZMO_YZ => YZ, GIZMO_ZX => ZX, GIZMO_XY => XY,
        GIZMO_SCREEN => Screen,
    }
}

/// The constant for one of the core's values.
pub(crate) fn constant<T: PartialEq>(table: &[(i32, T)], value: T) -> i32 {
    table.iter().find(|row| row.1 == value).expect("the header has a constant for each variant").0
}

pub(crate) fn snap_kinds(bits: ffi::SnapKinds) -> Outcome<Snap> {
    const KINDS: [(i32, Snap); 10] = [
        (ffi::SNAP_VERTEX, Snap::VERTEX),
        (ffi::SNAP_CORNER, Snap::CORNER),
        (ffi::SNAP_INTERSECTION, Snap::INTERSECTION),
        (ffi::SNAP_CENTER, Snap::CENTER),
        (ffi::SNAP_MIDPOINT, Snap::MIDPOINT),
        (ffi::SNAP_FACE_CENTER, Snap::FACE_CENTER),
        (ffi::SNAP_APPARENT_INTERSECTION, Snap::APPARENT_INTERSECTION),
        (ffi::SNAP_PERPENDICULAR, Snap::PERPENDICULAR),
        (ffi::SNAP_EDGE, Snap::EDGE),
        (ffi::SNAP_FACE, Snap::FACE),
    ];
    let asked = KINDS.into_iter().filter(|(bit, _)| bits & bit != 0);
    let known = asked.reduce(|a, b| (a.0 | b.0, a.1 | b.1)).filter(|known| known.0 == bits);
    known.map(|known| known.1).ok_or_else(|| unknown(bits, "snap_kinds"))
}

pub(crate) fn ray(origin: [f64; 3], direction: [f64; 3], length: f64) -> Outcome<Ray> {
    Ok(Ray::new(origin, direction)?.with_length(length)?)
}

pub(crate) fn planes(equations: &ffi::Array) -> Outcome<Vec<Plane>> {
    equations.any_items::<4>("planes")?.into_iter().map(|plane| Ok(Plane::from_equation(plane)?)).collect()
}

pub(crate) fn shape(shape: &ffi::Shape) -> Outcome<Shape> {
    let ffi::Shape { center, start, end, radius, .. } = *shape;
    let axes: [[f64; 3]; 3] = array::from_fn(|axis| array::from_fn(|row| shape.axes[3 * axis + row]));
    Ok(match shape.kind {
        ffi::SHAPE_SPHERE => Sphere::new(center, radius)?.into(),
        ffi::SHAPE_BOX => OrientedBox::new(center, axes, shape.half_size)?.into(),
        ffi::SHAPE_CYLINDER => Cylinder::new(start, end, radius)?.into(),
        ffi::SHAPE_CAPSULE => Capsule::new(start, end, radius)?.into(),
        ffi::SHAPE_PLANE => Plane::new(center, shape.normal)?.into(),
        ffi::SHAPE_RECTANGLE => Rectangle::new(start, axes[0], axes[1])?.into(),
        other => return Err(unknown(other, "shape_kind")),
    })
}
