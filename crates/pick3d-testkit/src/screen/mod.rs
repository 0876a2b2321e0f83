//! Regions and snapping the slow, obvious way: every element against every occluder.
//!
//! No ray is cast and no polygon is split. A face's visible area is integrated over vertical slabs, and an edge's
//! visible length is what the occluders' shadows leave of it.
//!
//! Rounding and curves leave a margin, so each question has two answers: see [`Bound`]. The tolerances suit scenes
//! of about unit size on a screen of about a thousand pixels.

mod area;
mod camera;
mod shadow_volume;
mod snap;
mod spans;
mod visibility;

use glam::DVec3;

pub use area::Area;
pub use camera::Camera;
pub use snap::{SnapCandidate, SnapKind};
pub use visibility::{Element, VisibilityOptions, VisibilityReference};

/// Which side of the truth an answer is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// What a right answer must hold.
    Must,
    /// All that a right answer may hold.
    May,
}

impl Bound {
    fn choose<T>(self, must: T, may: T) -> T {
        if self == Self::Must { must } else { may }
    }

    fn opposite(self) -> Self {
        self.choose(Self::May, Self::Must)
    }

    /// Whether an area or a length in pixels is more than rounding.
    fn is_significant(self, pixels: f64) -> bool {
        pixels > self.choose(1e-3, 1e-6)
    }
}

/// An object, in the world. With neither faces nor segments it is a cloud.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The vertices.
    pub positions: Vec<DVec3>,
    /// Flat loops that are anticlockwise from the front, each of whose corners can be seen from its first.
    pub faces: Vec<Vec<u32>>,
    /// The pieces of polylines.
    pub segments: Vec<[u32; 2]>,
    /// The diameter in pixels of the discs with which a cloud's points hide things.
    pub point_size: f64,
}
