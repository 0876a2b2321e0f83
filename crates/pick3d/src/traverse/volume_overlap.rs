//! A volume as the shape of an overlap query, and the vertices that bones pull on.

use std::cell::Cell;

use glam::{DAffine3, DVec3, DVec4};

use super::context::QueryContext;
use super::instance::Instance;
use super::overlap::{OverlapQuery, OverlapShape};
use crate::base::Progress;
use crate::bvh::{BvhFrame, Node, WIDTH};
use crate::intersect::Shape;
use crate::math::{Bounds, Overlap, clipped};
use crate::selection::{Mode, Target};
use crate::volume::{Bone, Influence, Volume, Weights};

impl OverlapShape for Volume {
    fn origin(&self) -> DVec3 {
        DVec3::ZERO
    }

    fn node_test(
        &self,
        frame: &BvhFrame,
        transform: &DAffine3,
        sections: &[DVec4],
    ) -> impl FnMut(&Node) -> [Overlap; WIDTH] {
        let (anchor, unit, transform) = (frame.anchor, frame.scale.recip(), *transform);
        move |node| {
            std::array::from_fn(|lane| {
                let [min, max] = [0, 3].map(|first| {
                    DVec3::from_array([0, 1, 2].map(|axis| node.planes[first + axis][lane].into()))
                });
                if min.x > max.x {
                    return Overlap::Outside;
                }
                let overlap =
                    self.overlap(&Bounds { min: anchor + min * unit, max: anchor + max * unit }, &transform);
                if sections.is_empty() { overlap } else { overlap.at_most_partly() }
            })
        }
    }

    #[inline]
    fn touches(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        if instance.sections.is_empty() {
            return self.touches(corners);
        }
        match &clipped(corners, instance.sections.iter().copied())[..] {
            [first, rest @ ..] if rest.len() > 2 => {
                rest.windows(2).any(|side| self.touches(&[*first, side[0], side[1]]))
            }
            kept => self.touches(kept),
        }
    }

    #[inline]
    fn protrudes(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        if instance.sections.is_empty() {
            return !self.encloses(corners);
        }
        !self.encloses(&clipped(corners, instance.sections.iter().copied()))
    }

    fn touches_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        self.touches_shape(shape, &instance.transform)
            && (instance.is_kept_by(&instance.sections, shape)
                || any_triangle(instance, shape, |corners| OverlapShape::touches(self, instance, corners)))
    }

    fn shape_protrudes(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        !self.encloses_shape(shape, &instance.transform)
            && (instance.is_kept_by(&instance.sections, shape)
                || any_triangle(instance, shape, |corners| self.protrudes(instance, corners)))
    }
}

/// A shape that is cut open is no longer a solid, so its surface is tested, to a ten-thousandth of its radius.
fn any_triangle(instance: &Instance<'_>, shape: &Shape, test: impl Fn(&[DVec3]) -> bool) -> bool {
    const FINENESS: f64 = 1e-4;
    let mut pending = instance.tess_patches(shape, DVec3::ZERO, 0.0);
    while let Some(patch) = pending.pop() {
        if let Some(halves) =
            patch.halves().filter(|_| patch.deviation() > FINENESS * instance.bounded.radius())
        {
            pending.extend(halves);
        } else {
            let [a, b, c, d] = patch.corners().map(|corner| instance.transform.transform_point3(corner));
            if test(&[a, b, c]) || test(&[a, c, d]) {
                return true;
            }
        }
    }
    false
}

impl QueryContext<'_> {
    pub(crate) fn vertex_weights(&self, slot: u32, bones: &[Bone]) -> Weights {
        let Some(instance) = &self.instance(slot, DVec3::ZERO) else {
            return Weights::default();
        };
        let mut influences = Vec::new();
        for (number, bone) in (0..).zip(bones) {
            let overlap = OverlapQuery {
                shape: &bone.volume(),
                instance,
                mode: Mode::Touch,
                progress: &Progress::new(None),
                reported: Cell::new(0),
            };
            influences.extend(overlap.elements(Target::Vertex).iter().filter_map(|vertex| {
                let point =
                    instance.transform.transform_point3(instance.bounded.geometry.position(vertex)?.into());
                Some(Influence { vertex, bone: number, weight: bone.weight(point) as f32 })
            }));
        }
        Weights::new(influences)
    }
}
