//! A tree over objects' boxes, which follows their edits and can be moved as a whole.

use glam::{DAffine3, DVec3};

use crate::base::Threads;
use crate::bvh::{Bvh, BvhFrame, ParentLinks, PrimRef};
use crate::math::{Bounds, WorldToObject, greatest_stretch};

#[derive(Clone, Debug)]
pub(crate) struct ObjectTree {
    /// Its leaves are slots.
    pub(crate) bvh: Bvh,
    /// `None` if its boxes are in the world's space.
    pub(crate) motion: Option<Box<Motion>>,
    parent_links: ParentLinks,
    /// That of its frame when it was built.
    built_scale: f64,
    /// How much every box has been [inflated](Self::inflate).
    margin: f64,
}

/// How a tree's objects have moved together since their boxes were measured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub(crate) to_world: DAffine3,
    pub(crate) to_tree: WorldToObject,
    /// No less than the ratio of its greatest stretch to its least.
    pub(crate) distortion: f64,
}

impl Motion {
    /// Bounds that are fitted to an object in the world, such as its box or its sphere, reach at most this many times as
    /// far from it as half the diagonal of its box in the tree, times the distortion. It is a little more than 2√3.
    pub(crate) const BOUNDS_GROWTH: f64 = 3.5;

    /// `None` if the transform has no inverse.
    pub(super) fn new(to_world: DAffine3) -> Option<Self> {
        let to_tree = WorldToObject::of(&to_world)?;
        Some(Self {
            to_world,
            to_tree,
            distortion: greatest_stretch(to_world.matrix3) * to_tree.greatest_stretch(),
        })
    }
}

impl ObjectTree {
    /// Over some slots and their bounds.
    pub(super) fn over(objects: &[(u32, Bounds)]) -> Self {
        let all = objects.iter().map(|(_, bounds)| *bounds).fold(Bounds::EMPTY, Bounds::union);
        let frame = BvhFrame::new(&all, BvhFrame::anchor_among(objects.len(), |at| objects[at].1.centre()));
        Self::build(
            frame,
            objects.iter().map(|(slot, bounds)| frame.enclose(bounds).with_prim_id(*slot)).collect(),
        )
    }

    fn build(frame: BvhFrame, mut items: Vec<PrimRef>) -> Self {
        let mut bvh = Bvh::build(frame, &mut items, 1, Threads::One);
        bvh.link_leaves_to_ids(&items);
        Self::of(bvh)
    }

    pub(super) fn of(bvh: Bvh) -> Self {
        Self {
            parent_links: ParentLinks::of(&bvh),
            built_scale: bvh.frame.scale,
            bvh,
            motion: None,
            margin: 0.0,
        }
    }

    /// From the space of its boxes to the world less an origin.
    #[inline]
    pub(crate) fn to_world(&self, origin: DVec3) -> DAffine3 {
        let mut transform = self.motion.as_ref().map_or(DAffine3::IDENTITY, |motion| motion.to_world);
        transform.translation -= origin;
        transform
    }

    /// From the world to the space of its boxes.
    #[inline]
    pub(crate) fn to_tree(&self) -> &WorldToObject {
        self.motion.as_ref().map_or(&WorldToObject::IDENTITY, |motion| &motion.to_tree)
    }

    /// No box is farther than this from a point of the world.
    #[inline]
    pub(crate) fn reach_from(&self, point: DVec3) -> f64 {
        let BvhFrame { anchor, scale } = self.bvh.frame;
        let Some(Motion { to_world, .. }) = self.motion.as_deref() else {
            return self.bvh.frame.reach_from(point);
        };
        let half_size = to_world.matrix3.abs() * DVec3::splat(BvhFrame::REACH / scale);
        ((to_world.transform_point3(anchor) - point).abs() + half_size).element_sum()
    }

    /// Gives a slot a new box, or none. Returns how many boxes that moved, or `None` if the tree must be built anew.
    pub(super) fn set_box(&mut self, slot: u32, bounds: Option<Bounds>) -> Option<usize> {
        let bounds = bounds.map(|bounds| bounds.inflated(self.margin));
        bounds.map_or(Some(()), |bounds| self.make_room(&bounds))?;
        let item = bounds.map(|bounds| self.bvh.frame.enclose(&bounds));
        let moved = self.bvh.reinsert(&mut self.parent_links, slot, item)?;
        // Once a stray has come back, the margins for rounding in its large frame would take in everything.
        if self.bvh.frame.scale < self.built_scale && self.bvh.shrinkage() > 0 {
            let scale =
                BvhFrame::new(&self.bvh.loose_bounds(), self.bvh.frame.anchor).scale.min(self.built_scale);
            if scale > 16.0 * self.bvh.frame.scale {
                self.bvh.rescale(scale);
            }
        }
        Some(moved)
    }

    /// Widens the frame to hold some bounds, unless the areas of the other boxes would then underflow.
    fn make_room(&mut self, bounds: &Bounds) -> Option<()> {
        const MOST_WIDENING: f64 = (1_u64 << 40) as f64;
        if !self.bvh.frame.holds(bounds) {
            let frame = BvhFrame::new(bounds, self.bvh.frame.anchor);
            (frame.holds(bounds) && frame.scale * MOST_WIDENING >= self.built_scale).then_some(())?;
            self.bvh.rescale(frame.scale);
        }
        Some(())
    }

    pub(super) fn margin(&self) -> f64 {
        self.margin
    }

    /// Raises the margin round every box. Fails if the tree must be built anew.
    pub(super) fn inflate(&mut self, margin: f64) -> Option<()> {
        let (growth, bounds) = (margin - self.margin, self.bvh.loose_bounds());
        if bounds.is_proper() {
            self.make_room(&bounds.inflated(growth))?;
        }
        self.bvh.inflate(growth);
        self.margin = margin;
        Some(())
    }

    /// Takes some slots out into a tree of their own, in the same space. `others` are all that may stay. The cost
    /// follows the fewer of the two.
    pub(super) fn split_off(&mut self, slots: &[u32], others: &[u32]) -> Self {
        let fewer = if slots.len() <= others.len() { slots } else { others };
        let items = fewer.iter().filter_map(|&slot| self.bvh.remove(&mut self.parent_links, slot)).collect();
        let mut part = Self { built_scale: self.built_scale, ..Self::build(self.bvh.frame, items) };
        if slots.len() > others.len() {
            std::mem::swap(&mut self.bvh, &mut part.bvh);
            std::mem::swap(&mut self.parent_links, &mut part.parent_links);
        }
        part
    }
}
