//! A rig on one geometry: where a pose can take it, and where it does.

use std::ops::Range;

use glam::{DAffine3, DVec3};

use super::pose::Pose;
use super::rig::Rig;
use crate::base::{Error, vec_in_huge_pages};
use crate::geometry::Geometry;
use crate::geometry::positions::Positions;
use crate::math::{Bounds, ROUNDING};

#[derive(Clone, Debug)]
pub(crate) struct FittedRig {
    pub(crate) rig: Rig,
    /// Round the resting vertices that each joint moves.
    pub(crate) by_joint: Vec<Bounds>,
    /// Round those that no joint moves.
    pub(crate) unskinned: Bounds,
    /// Round each target's offsets, and zero.
    pub(crate) by_target: Vec<Bounds>,
}

impl Rig {
    pub(super) fn check_fit(&self, geometry: &Geometry) -> Result<(), Error> {
        geometry.check_movable()?;
        let count = geometry.vertex_count();
        let skin_fits = self.skin.as_ref().is_none_or(|skin| skin.starts.len() == count + 1);
        Error::unless(skin_fits, "the skin", "must have joints and weights for each vertex of its geometry")?;
        let targets_fit = self.targets.iter().all(|target| target.vertex_count == count);
        Error::unless(targets_fit, "a morph target", "must have an offset for each vertex of its geometry")
    }

    pub(crate) fn fitted(self, geometry: &Geometry) -> Result<FittedRig, Error> {
        self.check_fit(geometry)?;
        let by_target =
            self.targets.iter().map(|target| Bounds::of(target.offsets.iter().chain([DVec3::ZERO])));
        let mut fitted = FittedRig {
            by_joint: vec![Bounds::EMPTY; self.skin.as_ref().map_or(0, |skin| skin.joint_count)],
            unskinned: Bounds::EMPTY,
            by_target: by_target.collect(),
            rig: self,
        };
        fitted.refit(geometry, 0..geometry.vertex_count());
        Ok(fitted)
    }
}

impl FittedRig {
    /// Takes in vertices that have moved. Unless that is all of them, the boxes only grow.
    pub(crate) fn refit(&mut self, geometry: &Geometry, moved: Range<usize>) {
        let Some(positions) = geometry.positions() else { return };
        if moved.len() == positions.len() {
            self.by_joint.fill(Bounds::EMPTY);
            self.unskinned = Bounds::EMPTY;
        }
        let skin = self.rig.skin.as_ref().filter(|skin| skin.is_in_order(moved.clone()));
        for vertex in moved {
            let point = Bounds::of([positions.get(vertex as u32)]);
            let joints = skin.map_or(&[][..], |skin| skin.influences(vertex).0);
            if joints.is_empty() {
                self.unskinned = self.unskinned.union(point);
            }
            for &joint in joints {
                if let Some(bounds) = self.by_joint.get_mut(joint as usize) {
                    *bounds = bounds.union(point);
                }
            }
        }
    }

    /// Whether a pose fits an object's rigs. Its joints must suit every skin and its weights every set of targets,
    /// and each must have a use. So a proxy can follow the joints and do without the morph targets.
    pub(crate) fn check<'a>(rigs: impl Iterator<Item = &'a Self> + Clone, pose: &Pose) -> Result<(), Error> {
        if !pose.joints.is_empty() {
            let used = rigs.clone().filter_map(|fitted| Some(fitted.rig.skin.as_ref()?.joint_count)).max();
            Error::unless(used.is_some(), "the pose", "has joints, but the geometry has no skin")?;
            Error::unless(
                used <= Some(pose.joints.len()),
                "the pose",
                "has fewer joints than the skin uses",
            )?;
        }
        if !pose.morph_weights.is_empty() {
            let mut counts = rigs.map(|fitted| fitted.by_target.len()).filter(|&count| count > 0).peekable();
            let fits = counts.peek().is_some() && counts.all(|count| count == pose.morph_weights.len());
            Error::unless(fits, "the pose", "must have one weight for each of the geometry's morph targets")?;
        }
        Ok(())
    }

    /// A box that holds the posed geometry, found without reading a vertex.
    ///
    /// A skinned vertex is a mean of the places to which its joints take it, so it is within their moved boxes.
    pub(crate) fn bounds(&self, pose: &Pose) -> Bounds {
        let (mut least, mut most) = (DVec3::ZERO, DVec3::ZERO);
        for (offsets, &weight) in self.by_target.iter().zip(&pose.morph_weights) {
            let (a, b) = (offsets.min * weight, offsets.max * weight);
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        let rounding = ROUNDING * (1 + self.by_target.len() + self.by_joint.len()) as f64;
        let moved = |rest: &Bounds, matrix: &DAffine3| {
            if !rest.is_proper() {
                return Bounds::EMPTY;
            }
            let Bounds { min, max } =
                Bounds { min: rest.min + least, max: rest.max + most }.transformed(matrix);
            let reach = rest.min.abs().max(rest.max.abs()) + (most - least);
            let margin = (matrix.matrix3.abs() * reach + matrix.translation.abs()) * rounding;
            Bounds { min: min - margin, max: max + margin }
        };
        let matrices = pose.joints.iter().chain(std::iter::repeat(&DAffine3::IDENTITY));
        let each = self.by_joint.iter().zip(matrices).map(|(rest, matrix)| moved(rest, matrix));
        each.fold(moved(&self.unskinned, &DAffine3::IDENTITY), Bounds::union)
    }

    /// Its vertices are `f64`, since joints may take them far from the origin.
    pub(crate) fn posed(&self, geometry: &Geometry, pose: &Pose) -> Geometry {
        let Some(rest) = geometry.positions() else { return geometry.clone() };
        let mut coordinates = vec_in_huge_pages(3 * rest.len() + 1);
        rest.iter().for_each(|point| coordinates.extend(point.to_array()));
        let points = coordinates.as_chunks_mut::<3>().0;
        for (target, &weight) in
            self.rig.targets.iter().zip(&pose.morph_weights).filter(|pair| *pair.1 != 0.0)
        {
            for (&vertex, offset) in target.vertices.iter().zip(target.offsets.iter()) {
                if let Some(point) = points.get_mut(vertex as usize) {
                    *point = (DVec3::from(*point) + offset * weight).into();
                }
            }
        }
        if let Some(skin) =
            self.rig.skin.as_ref().filter(|skin| !pose.joints.is_empty() && skin.is_in_order(0..points.len()))
        {
            for (vertex, point) in points.iter_mut().enumerate() {
                *point = skin.blend(vertex, (*point).into(), &pose.joints).into();
            }
        }
        geometry.with_positions(Positions::of_doubles(coordinates))
    }
}
