//! Going through a scene: along a ray, into an overlapping shape, or in order across the screen.

mod bounding_volume;
mod collect;
mod context;
mod enter;
mod explain;
mod hit;
mod hit_filter;
mod instance;
mod options;
mod overlap;
mod projected_meshlet;
mod ray;
mod region_overlap;
mod screen;
mod ties;
mod volume_overlap;

pub(crate) use context::{ObjectSets, QueryContext};
pub use explain::{Candidate, Explanation};
pub use hit::Hit;
pub use hit_filter::Outcome;
pub(crate) use instance::{CHORD_ERROR, Instance};
pub(crate) use options::QueryOptions;
pub use options::{Accuracy, Cull};
pub(crate) use overlap::{ElementRef, OverlapQuery, OverlapShape, break_if};
pub(crate) use projected_meshlet::{LeafOverlap, ProjectedMeshlet};
pub(crate) use region_overlap::RegionFrustum;
pub(crate) use screen::ScreenTraversal;
