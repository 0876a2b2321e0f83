//! The flat surface of a cap.

use glam::{DAffine3, DVec2};

use super::{Surface, SurfaceKind};
use crate::base::sort_indirectly;
use crate::geometry::Slice;

impl Slice {
    /// All that the plane closes of this solid, or `None` if that is nothing. The transform must be rigid.
    pub(crate) fn surface_in_world(&self, to_world: &DAffine3, normal: [f64; 3]) -> Option<Surface> {
        let place = |point: DVec2| to_world.transform_point3(point.extend(0.0)) + 0.0;
        let (mut area, mut moment) = (0.0, DVec2::ZERO);
        for &[a, b, c] in &self.cap {
            let size = (b - a).perp_dot(c - a) / 2.0;
            (area, moment) = (area + size, moment + (a + b + c) * (size / 3.0));
        }
        let length = |points: &[DVec2]| points.windows(2).map(|side| side[0].distance(side[1])).sum::<f64>();
        let mut loops: Vec<_> = self.outline.iter().map(|points| (length(points), points)).collect();
        sort_indirectly(&mut loops, |a, b| b.0.total_cmp(&a.0));
        let outline =
            loops.into_iter().map(|(_, points)| points.iter().map(|&point| place(point).into()).collect());
        (area > 0.0).then(|| Surface {
            kind: SurfaceKind::Plane,
            normal: Some(normal),
            outline: outline.collect(),
            ..Surface::free(area, place(moment / area))
        })
    }
}
