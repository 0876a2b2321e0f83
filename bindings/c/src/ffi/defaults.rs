//! What each struct's `init` function gives. Fields that are not listed are zero.

use std::f64::consts::FRAC_PI_4;

use super::*;

const IDENTITY: [f64; 16] = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.];
const NOWHERE: [f64; 3] = [f64::NAN; 3];

macro_rules! defaults {
    ($($name:ident { $($field:ident: $value:expr),* $(,)? })*) => {$(
        impl $name {
            pub(crate) fn defaults() -> Self {
                Self { struct_size: size_of::<Self>(), $($field: $value,)* ..Self::default() }
            }
        }
    )*};
}

defaults! {
    MeshDef {}
    Shape { axes: [1., 0., 0., 0., 1., 0., 0., 0., 1.] }
    Rig { joints_per_vertex: 4 }
    AlphaMask { face_count: NONE, cutoff: 0.5, transform: [1., 0., 0., 1., 0., 0.] }
    ObjectDef { layers: 1, selectable: 1, occluding: 1 }
    ObjectInfo {}
    ViewDef { up: [0., 1., 0.], near_plane: 0.1, far_plane: 1000.0, fov_y: FRAC_PI_4, scale_factor: 1.0 }
    Query { layers: u64::MAX, only_count: usize::MAX, feature_angle: f64::NAN, perpendicular_from: NOWHERE }
    HitColumns {}
    Snapping { radius: 8.0 }
    Motion { scale: 1.0, matrix: IDENTITY }
    Gizmo { transform: IDENTITY, size: 90.0 }
    GizmoLine {}
    GizmoTriangle {}
    Hit {
        distance: f64::INFINITY, point: NOWHERE, normal: NOWHERE, barycentric: NOWHERE,
        vertices: [NONE; 3], face: NONE, group: NONE, section: NONE, edge: [NONE; 2], vertex: NONE,
    }
    Snapped {
        point: NOWHERE, position: [f64::NAN; 2], pixels: f64::NAN, distance: f64::INFINITY, normal: NOWHERE,
        radius: f64::NAN, face: NONE, group: NONE, edge_number: NONE, vertex: NONE, edge: [NONE; 2], section: NONE,
        other_edge: [NONE; 2], other_section: NONE,
    }
}
