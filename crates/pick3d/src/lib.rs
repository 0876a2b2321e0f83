//! Exact, fast picking for any 3D engine: what is under the cursor?
//!
//! Put meshes in a [`Scene`], describe the camera as a [`View`], and ask through a [`Query`].
//!
//! ```
//! use pick3d::{Lens, Mesh, Object, Scene, View};
//!
//! let positions = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
//! let mut scene = Scene::new();
//! let mesh = scene.add_geometry(Mesh::new(&positions, &[[0, 1, 2]])?);
//! scene.add(Object::new(mesh).tag(42))?;
//!
//! let lens = Lens::perspective(45_f64.to_radians(), 0.1, 100.0);
//! let view = View::look_at([0.0, 0.0, 5.0], [0.0, 0.0, 0.0], [0.0, 1.0, 0.0], lens, [800.0, 600.0])?;
//! let hit = scene.query(&view).pick([400.0, 300.0])?.expect("the triangle is in the middle");
//! assert_eq!((hit.tag, hit.face), (42, Some(0)));
//! # Ok::<(), pick3d::Error>(())
//! ```
//!
//! Points and matrices go in as the types of any maths crate (see [`Scalar`]) and come out as `f64` arrays.
//! The `rayon` feature builds indexes on all cores, and `serde` makes a [`Selection`] and ids storable.

// Each folder uses only those before it, which `tests/layers.rs` checks. Blank lines keep rustfmt from sorting them.
mod base;

mod math;

mod format;

pub mod intersect;

mod bvh;

mod camera;

mod screen;

mod volume;

mod geometry;

mod sbvh;

mod scene;

mod selection;

mod traverse;

mod proximity;

mod visibility;

mod snap;

mod query;

pub mod id_buffer;

pub mod interact;

#[cfg(test)]
mod hard_scenes;

pub use base::{Component, Error, ErrorCode, Index, Scalar, Strided};
pub use camera::{DepthRange, Lens, ScreenPoint, View, Viewport};
pub use format::{Attachment, Baked};
pub use geometry::{
    Adjacency, AlphaMask, Cutout, Geometry, Marker, Mesh, MeshEdit, PointCloud, Polylines, Pose, Renumbering,
    Rig, Surface, SurfaceKind, Triangle, Wrap,
};
pub use interact::clickable::Clickable;
pub use interact::cycler::Cycler;
pub use intersect::ray::{Ray, Side};
pub use proximity::{ProximityHit, Separation};
pub use query::{CrossSection, HitColumns, Query, QuerySettings};
pub use scene::{Edited, GeometryId, MeshMapping, Object, ObjectId, ObjectMut, ObjectRef, Scene};
pub use screen::Region;
pub use selection::{Changes, Mode, Operation, PathMetric, Selection, SelectionHistory, Similarity, Target};
pub use snap::{Circle, Curve, Feature, Snap, Snapped};
pub use traverse::{Accuracy, Candidate, Cull, Explanation, Hit, Outcome};
pub use volume::{Bone, Falloff, Influence, Volume, Weights};
