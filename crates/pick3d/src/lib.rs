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

mod baked;
mod bvh;
mod cutout;
mod deform;
mod error;
mod geometry;
pub mod id_buffer;
pub mod interact;
pub mod intersect;
mod math;
mod query;
mod raster;
mod region;
mod scene;
mod selection;
mod view;
mod volume;
mod weights;

pub use baked::{Attachment, Baked};
pub use cutout::{AlphaMask, Cutout, Wrap};
pub use deform::{Pose, Rig};
pub use error::Error;
pub use geometry::{Geometry, Index, Marker, Mesh, PointCloud, Polylines, Triangle};
pub use interact::clickable::Clickable;
pub use interact::cycler::Cycler;
pub use intersect::ray::{Ray, Side};
pub use math::Scalar;
pub use query::{Accuracy, Candidate, Cull, Explanation, Feature, Hit, Outcome, Query, Snap, Snapped};
pub use region::Region;
pub use scene::{GeometryId, Object, ObjectId, ObjectMut, ObjectRef, Scene};
pub use selection::{Changes, Mode, Operation, Selection, SelectionHistory, Target};
pub use view::{DepthRange, Lens, ScreenPoint, View, Viewport};
pub use volume::Volume;
pub use weights::{Bone, Falloff, Influence, Weights};
