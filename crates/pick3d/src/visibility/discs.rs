//! A point of a cloud hides what is behind its disc by more than the disc's width.

use std::f64::consts::{PI, TAU};
use std::iter::successors;
use std::mem::take;
use std::ops::ControlFlow;

use glam::{DVec2, DVec3, UVec2};

use super::VisibilityTester;
use super::occluders::OcclusionRay;
use crate::base::{Csr, count_visits, set_bits};
use crate::screen::ScreenRect;
use crate::traverse::{CHORD_ERROR, ConeTraversal, break_if};

#[derive(Clone, Copy, Default)]
pub(super) struct Disc {
    centre: DVec2,
    /// The depth beyond which it hides.
    pub(super) back: f64,
}

/// A tile's discs, by the cell that holds their centres.
#[derive(Default)]
pub(super) struct DiscGrid {
    unsorted: Vec<Disc>,
    by_cell: Option<Csr<Disc>>,
    /// The least of each cell's discs.
    backs: Vec<f64>,
    /// The least of all the discs that may reach each cell.
    backs_around: Vec<f64>,
    origin: DVec2,
    cells_per_pixel: f64,
    size: UVec2,
}

impl DiscGrid {
    #[inline(always)]
    pub(super) fn push(&mut self, disc: Disc) {
        self.unsorted.push(disc);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_cell.is_none()
    }

    /// Call once all are added.
    pub(super) fn sort(&mut self, [min, max]: ScreenRect, radius: f64) {
        const DISCS_PER_CELL: f64 = 4.0;
        let (discs, extent) = (take(&mut self.unsorted), max - min + 2.0 * radius);
        if discs.is_empty() {
            return;
        }
        let by_density = (discs.len() as f64 / DISCS_PER_CELL / extent.element_product()).sqrt();
        (self.origin, self.cells_per_pixel) =
            (min - radius, by_density.min(4.0 / radius).min(256.0 / extent.max_element()));
        self.size = (extent * self.cells_per_pixel).as_uvec2() + 1;
        let cells: Vec<u32> = discs.iter().map(|disc| self.index(self.cell(disc.centre))).collect();
        self.backs = vec![f64::INFINITY; self.size.element_product() as usize];
        for (&cell, disc) in cells.iter().zip(&discs) {
            self.backs[cell as usize] = self.backs[cell as usize].min(disc.back);
        }
        let (width, reach) = (self.size.x as usize, (radius * self.cells_per_pixel) as usize + 1);
        self.backs_around = least_within(&least_within(&self.backs, reach, 1), reach, width);
        self.by_cell = Some(Csr::new(self.backs.len(), cells.into_iter().zip(discs)));
    }

    #[inline(always)]
    fn cell(&self, position: DVec2) -> UVec2 {
        ((position - self.origin) * self.cells_per_pixel).as_uvec2().min(self.size.saturating_sub(UVec2::ONE))
    }

    #[inline(always)]
    fn index(&self, cell: UVec2) -> u32 {
        cell.y * self.size.x + cell.x
    }

    /// A disc that hides the point at this position and depth.
    #[inline]
    pub(super) fn find(&self, position: DVec2, depth: f64, radius: f64) -> Option<Disc> {
        let own = self.index(self.cell(position));
        let by_cell = self.by_cell.as_ref().filter(|_| self.backs_around[own as usize] < depth)?;
        let in_cell = |index: u32| {
            let discs = by_cell.of(index);
            count_visits(discs.len() / 8);
            discs.iter().copied().find(|disc| {
                (disc.back < depth) & (disc.centre.distance_squared(position) <= radius * radius)
            })
        };
        let (first, last) = (self.cell(position - radius), self.cell(position + radius));
        let in_row = |y: u32| {
            let start = self.index(first.with_y(y));
            let backs = self.backs[start as usize..=self.index(last.with_y(y)) as usize].iter();
            let in_front = backs.rev().fold(0, |bits, &back| bits << 1 | u64::from(back < depth));
            set_bits(in_front).map(|at| start + at).filter(|&index| index != own).find_map(in_cell)
        };
        (self.backs[own as usize] < depth)
            .then(|| in_cell(own))
            .flatten()
            .or_else(|| (first.y..last.y + 1).find_map(in_row))
    }
}

/// For each value, the least of those up to `reach` strides before or after it.
fn least_within(values: &[f64], reach: usize, stride: usize) -> Vec<f64> {
    let mut least = values.to_vec();
    let lower = |least: &mut [f64], others: &[f64]| {
        least
            .iter_mut()
            .zip(others)
            .for_each(|(least, &other)| *least = if other < *least { other } else { *least })
    };
    for shift in (1..=reach).map(|step| (step * stride).min(values.len())) {
        lower(&mut least[shift..], values);
        lower(&mut least, &values[shift..]);
    }
    least
}

impl VisibilityTester<'_> {
    #[inline(always)]
    pub(super) fn disc(&self, centre: DVec2, depth: f64) -> Disc {
        Disc { centre, back: depth + self.disc_width.0 + self.disc_width.1 * depth }
    }

    /// As [`trace`](Self::trace), among discs.
    pub(super) fn find_disc(&mut self, ray: &OcclusionRay<'_>, shadow: &mut Vec<DVec3>) -> Option<DVec3> {
        (self.point_size > 0.0).then_some(())?;
        let (radius, depth) = (self.point_size / 2.0, self.screen.depth(ray.point()));
        let hides =
            |disc: &Disc| disc.back < depth && disc.centre.distance_squared(ray.position) <= radius * radius;
        // What is left beside a polygon within the last disc is mostly deep in another.
        let disc = self.last_disc.filter(|disc| ray.fragment.is_empty() && hides(disc)).or_else(|| {
            match &self.tile {
                Some(tile) => tile.discs.find(ray.position, depth, radius),
                None => self.disc_in_scene(ray.position, depth, &hides),
            }
        })?;
        self.last_disc = Some(disc);
        shadow.clear();
        if !ray.fragment.is_empty() {
            // A polygon of few sides within the disc leaves few fragments. Only a sample at the rim needs all the sides.
            let most = (PI / (radius / (radius + CHORD_ERROR)).acos()).ceil().clamp(4.0, 65536.0);
            let offset = (ray.position - disc.centre).length();
            let inscribed =
                successors(Some(6.0), |sides| Some(2.0 * sides)).take_while(|&sides| sides < most);
            let mut apothems = inscribed.map(|sides| (sides, radius * (PI / sides).cos()));
            let (sides, apothem) =
                apothems.find(|&(_, apothem)| 2.0 * apothem > offset + radius).unwrap_or((most, radius));
            shadow.extend((0..sides as u32).map(|side| {
                let inward = DVec2::from_angle(TAU * f64::from(side) / sides);
                inward.extend(apothem + 2.0 * self.screen.epsilon - inward.dot(disc.centre))
            }));
        }
        Some(ray.at_corners(|corner| self.screen.depth(corner) - disc.back))
            .filter(|&behind| ray.is_behind(behind))
    }

    fn disc_in_scene(&mut self, position: DVec2, depth: f64, hides: &dyn Fn(&Disc) -> bool) -> Option<Disc> {
        // The depth of a disc whose back is at the sample.
        let farthest = (depth - self.disc_width.0) / (1.0 + self.disc_width.1);
        let (mut found, mut work, screen) = (None, 0, &self.screen);
        let traversal = ConeTraversal::new(&self.context, screen, position, self.point_size / 2.0);
        traversal.farthest.set(farthest);
        traversal.objects(&mut |slot| {
            let instance =
                self.context.instance(slot, screen.view.eye).filter(|it| it.bounded.geometry.has_discs());
            let Some((instance, points)) = instance.as_ref().and_then(|it| Some((it, it.primitives()?)))
            else {
                return ControlFlow::Continue(());
            };
            traversal.leaves(instance, points.tree(), &|leaf| points.fetch(leaf), &mut |leaf| {
                let discs = leaf.prim_indices.filter_map(|prim_index| {
                    let point = instance.prim_corners(points, prim_index)?[0];
                    Some(self.disc(screen.uncut(point, &instance.sections)?, screen.depth(point)))
                });
                (found, work) = ({ discs }.find(hides), work + 16);
                break_if(found.is_some())
            })
        });
        self.work += work;
        found
    }
}
