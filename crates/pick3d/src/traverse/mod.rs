//! Going through a scene: along a ray, into an overlapping shape, or in order across the screen.

mod bounding_volume;
mod collect;
mod cone;
mod context;
mod drawn;
mod enter;
mod explain;
mod group_overlap;
mod hit;
mod hit_filter;
mod instance;
mod meshlet_culler;
mod on_top;
mod options;
mod overlap;
mod patches;
mod projected_meshlet;
mod ray;
mod region_overlap;
mod screen;
mod ties;
mod volume_overlap;

pub(crate) use cone::ConeTraversal;
pub(crate) use context::{Cuts, ObjectSets, QueryContext};
pub(crate) use drawn::Billboard;
pub use explain::{Candidate, Explanation};
pub use hit::Hit;
pub use hit_filter::Outcome;
pub(crate) use instance::Instance;
pub(crate) use meshlet_culler::MeshletCuller;
pub(crate) use options::QueryOptions;
pub use options::{Accuracy, Cull};
pub(crate) use overlap::{break_if, element_ids};
pub(crate) use patches::CHORD_ERROR;
pub(crate) use region_overlap::RegionFrustum;
pub(crate) use screen::ScreenTraversal;
