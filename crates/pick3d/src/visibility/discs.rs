//! A point of a cloud hides what is behind its disc by more than the disc's width.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::occluders::OcclusionRay;
use super::{VisibilityContext, VisibilityTester};
use crate::bvh::STOP;
use crate::geometry::Primitives;
use crate::traverse::{CHORD_ERROR, ScreenTraversal};

#[derive(Clone, Copy)]
struct Disc {
    centre: DVec2,
    /// The depth beyond which it hides.
    back: f64,
}

/// Discs that have hidden something. Each will mostly hide more near the same sample, and trying it saves a search.
#[derive(Default)]
pub(super) struct DiscCache {
    last: Option<Disc>,
    /// By the cell of the sample, in a grid that repeats. Empty until one is found.
    by_cell: Vec<Option<Disc>>,
}

impl DiscCache {
    const SIDE: usize = 32;

    fn cell(position: DVec2, size: f64) -> usize {
        let [column, row] = (position / size).to_array().map(|cell| cell as i64 as usize % Self::SIDE);
        row * Self::SIDE + column
    }

    fn near(&self, cell: usize) -> impl Iterator<Item = Disc> {
        self.last.into_iter().chain(self.by_cell.get(cell).copied().flatten())
    }

    fn add(&mut self, cell: usize, disc: Disc) {
        self.by_cell.resize(Self::SIDE * Self::SIDE, None);
        (self.last, self.by_cell[cell]) = (Some(disc), Some(disc));
    }
}

impl VisibilityTester<'_> {
    /// As [`find_occluder`](Self::find_occluder), among discs.
    pub(super) fn find_disc(&mut self, occlusion: &OcclusionRay<'_>) -> Option<DVec3> {
        let VisibilityContext { screen, point_size, .. } = self.shared;
        if *point_size == 0.0 {
            return None;
        }
        let radius = point_size / 2.0;
        let cell = DiscCache::cell(occlusion.position, radius);
        let known = self.discs.near(cell).find_map(|disc| occlusion.behind_disc(disc));
        let (disc, behind) = known.or_else(|| occlusion.nearest_disc())?;
        self.discs.add(cell, disc);
        self.shadow.clear();
        if occlusion.corners.len() > 1 {
            let sides = (PI / (radius / (radius + CHORD_ERROR)).acos()).ceil().clamp(4.0, 65536.0);
            self.shadow.extend((0..sides as u32).map(|side| {
                let inward = DVec2::from_angle(TAU * f64::from(side) / sides);
                inward.extend(radius + 2.0 * screen.epsilon - inward.dot(disc.centre))
            }));
        }
        Some(behind)
    }
}

impl OcclusionRay<'_> {
    #[inline]
    fn behind_disc(&self, disc: Disc) -> Option<(Disc, DVec3)> {
        (disc.centre.distance_squared(self.position) <= (self.shared.point_size / 2.0).powi(2))
            .then_some(())?;
        Some((disc, self.if_behind(self.at_corners(|corner| self.shared.screen.depth(corner) - disc.back))?))
    }

    fn nearest_disc(&self) -> Option<(Disc, DVec3)> {
        let VisibilityContext { context, screen, point_size, .. } = self.shared;
        let (radius, pixel_size, deepest) = (point_size / 2.0, screen.pixel_size(), self.depths()[1]);
        let back = |depth: f64| depth + point_size * pixel_size(depth);
        // A disc reaches into the viewport from outside it, too.
        let mut around = *screen;
        around.window = [self.position - radius - screen.epsilon, self.position + radius + screen.epsilon];
        let mut found = None;
        // The depth of a disc whose back is at the deepest corner.
        let farthest = (deepest - back(0.0)) / (1.0 + point_size * (pixel_size(1.0) - pixel_size(0.0)));
        ScreenTraversal::by_depth_at(context, &around, self.position, radius).up_to(farthest).walk(
            &|screen_bounds| (screen_bounds.gap(self.position) <= radius).then_some(screen_bounds.depth),
            &|instance| instance.bounded.geometry.has_discs(),
            &mut |instance, leaf, _| {
                let Some(Primitives::Points(cloud)) = instance.primitives() else { return f64::INFINITY };
                found = leaf.prim_indices.into_iter().find_map(|prim_index| {
                    let point = instance.transform.transform_point3(cloud.points(prim_index)[0]);
                    self.behind_disc(Disc {
                        centre: around.uncut(point, &instance.sections)?,
                        back: back(screen.depth(point)),
                    })
                });
                if found.is_some() { STOP } else { f64::INFINITY }
            },
        );
        found
    }
}
