//! Point clouds.

use std::sync::Arc;

use glam::DVec3;

use super::blas::Blas;
use super::positions::Positions;
use crate::base::{Error, Scalar, Strided, Threads, check_count};

/// Points, with their index. Cloning a cloud is cheap, and shares its data.
///
/// Points keep their precision and their numbers, and count as vertices. Rays pass through them; snapping, clicks
/// and regions find them. A non-finite point is accepted, and never found.
///
/// ```
/// let cloud = pick3d::PointCloud::new(&[[0.0, 0.0, 0.0], [1.0, 2.0, 3.0]])?;
/// assert_eq!(pick3d::Geometry::from(cloud).position(1), Some([1.0, 2.0, 3.0]));
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PointCloud(Arc<Blas<1>>);

impl PointCloud {
    /// This builds the index, in O(n log n), on all cores with the `rayon` feature.
    pub fn new<S: Scalar>(positions: &[impl Copy + Into<[S; 3]>]) -> Result<Self, Error> {
        check_count(positions.len(), "the points")?;
        Ok(Self::over(Positions::new(positions)))
    }

    /// From a vertex buffer as a renderer has it.
    pub fn from_strided(positions: Strided<'_>) -> Result<Self, Error> {
        Positions::from_strided(positions).map(Self::over)
    }

    fn over(positions: Positions) -> Self {
        let indices: Vec<[u32; 1]> = (0..positions.len() as u32).map(|point| [point]).collect();
        Self::of(Blas::new(positions, &indices, Threads::All))
    }

    pub(super) fn of(points: Blas<1>) -> Self {
        Self(Arc::new(points))
    }

    pub(crate) fn blas(&self) -> &Blas<1> {
        &self.0
    }

    pub(super) fn blas_mut(&mut self) -> &mut Blas<1> {
        Arc::make_mut(&mut self.0)
    }

    pub(crate) fn mapped(&self, moved: impl Fn(DVec3) -> DVec3) -> Self {
        Self(Arc::new(self.0.mapped(moved)))
    }
}
