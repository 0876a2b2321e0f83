//! A point of a cloud hides what is behind its disc by more than the disc's width.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::blockers::Look;
use super::{Sight, Stage};
use crate::Geometry;
use crate::bvh::STOP;
use crate::query::instance::CHORD_ERROR;
use crate::query::outward::Outward;

#[derive(Clone, Copy)]
pub(super) struct Disc {
    centre: DVec2,
    /// The depth beyond which it hides.
    back: f64,
}

impl Sight<'_> {
    /// As [`find_blocker`](Self::find_blocker), among discs.
    pub(super) fn find_disc(&mut self, look: &Look<'_>) -> Option<DVec3> {
        let Stage { screen, point_size, .. } = self.stage;
        if *point_size == 0.0 {
            return None;
        }
        let radius = point_size / 2.0;
        let (disc, behind) =
            self.last_disc.and_then(|disc| look.behind_disc(disc)).or_else(|| look.nearest_disc())?;
        self.last_disc = Some(disc);
        self.shadow.clear();
        if look.corners.len() > 1 {
            let sides = (PI / (radius / (radius + CHORD_ERROR)).acos()).ceil().clamp(4.0, 65536.0);
            self.shadow.extend((0..sides as u32).map(|side| {
                let inward = DVec2::from_angle(TAU * f64::from(side) / sides);
                inward.extend(radius + 2.0 * screen.grain - inward.dot(disc.centre))
            }));
        }
        Some(behind)
    }
}

impl Look<'_> {
    fn behind_disc(&self, disc: Disc) -> Option<(Disc, DVec3)> {
        (disc.centre.distance(self.position) <= self.stage.point_size / 2.0).then_some(())?;
        Some((disc, self.if_behind(self.at_corners(|corner| self.stage.screen.depth(corner) - disc.back))?))
    }

    fn nearest_disc(&self) -> Option<(Disc, DVec3)> {
        let Stage { scope, screen, point_size, .. } = self.stage;
        let (radius, pixel_size, deepest) = (point_size / 2.0, screen.pixel_size(), self.depths()[1]);
        let back = |depth: f64| depth + point_size * pixel_size(depth);
        // A disc reaches into the viewport from outside it, too.
        let mut around = *screen;
        around.window = [self.position - radius - screen.grain, self.position + radius + screen.grain];
        let mut found = None;
        Outward::by_depth_at(scope, &around, self.position, radius).walk(
            &|footprint| {
                (back(footprint.depth) < deepest && footprint.gap(self.position) <= radius)
                    .then_some(footprint.depth)
            },
            &|instance| matches!(instance.asset.geometry, Geometry::PointCloud(_)),
            &mut |instance, leaf, _| {
                found = leaf.places.into_iter().find_map(|place| {
                    let point = instance.simplex(instance.simplices()?, place)?[0];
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
