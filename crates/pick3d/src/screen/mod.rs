//! Screen space: projecting and clipping, regions, and rasterising.

mod clip;
mod node_projector;
mod projected_vertices;
mod projection;
mod raster;
mod region;
mod triangle;

pub(crate) use node_projector::NodeProjector;
pub(crate) use projected_vertices::{LinearFormF32, ProjectedVertices};
pub(crate) use projection::{Screen, ScreenBounds, ScreenRect};
pub(crate) use raster::{GUARD_BAND, RasterTile};
pub use region::Region;
pub(crate) use triangle::{ScreenTriangle, widened};
