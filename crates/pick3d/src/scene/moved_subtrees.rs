//! Moving the parent of many objects in constant time.
//!
//! At its first move, its descendants, the *members*, leave the scene's tree for one of their own. They keep their boxes,
//! and queries are taken into the space in which those were measured. A member's place in the world is worked out when a
//! query reaches it, by the same arithmetic as any object's, so answers do not depend on how a scene came to be.

use std::sync::{Mutex, OnceLock, PoisonError};

use glam::{DAffine3, DMat3, DVec3};

use super::Scene;
use super::object_tree::{Motion, ObjectTree};
use super::tlas::{Placement, Tlas};
use crate::geometry::CONTACT_FACTOR;
use crate::math::{Bounds, ROUNDING};

/// No member is more generations below its root. That bounds rounding, and the recursion that places a member.
const MAX_GENERATIONS: usize = 32;
/// Each tree is one more walk for every query. So a subtree gets none if this many of half its size or more have one.
const MAX_PEERS: usize = 4;
/// A tree that is squashed more than this is built anew.
const MAX_DISTORTION: f64 = 1e4;

#[derive(Clone, Debug, Default)]
pub(super) struct MovedSubtrees {
    pub(super) subtrees: Vec<MovedSubtree>,
    /// By slot. Empty until there is a subtree.
    members: Vec<Member>,
    /// It comes after `members`, so that a clone made during a query lists all that it has placed.
    placed: PlacedSlots,
}

#[derive(Clone, Debug)]
pub(super) struct MovedSubtree {
    /// It is not a member. It may be one of another subtree, but its descendants are not.
    root: u32,
    pub(super) tree: ObjectTree,
    root_to_tree: DAffine3,
    extent: Extent,
    /// How many members it began with.
    size: usize,
}

#[derive(Clone, Debug, Default)]
struct Member {
    /// `None` for an object that is in the scene's own tree.
    subtree: Option<u8>,
    placement: OnceLock<Box<Placement>>,
}

/// The members that have a placement.
#[derive(Debug, Default)]
struct PlacedSlots(Mutex<Vec<u32>>);

impl PlacedSlots {
    fn with<T>(&self, work: impl FnOnce(&mut Vec<u32>) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Clone for PlacedSlots {
    fn clone(&self) -> Self {
        Self(self.with(|slots| slots.clone()).into())
    }
}

/// Upper bounds for some members, in the space of their root.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Extent {
    /// On a coordinate, were nothing to cancel on its way there.
    magnitude: f64,
    /// On a geometry's stated precision.
    precision: f64,
}

impl Extent {
    /// `None` if the object is too far below the root, or too large.
    fn of(scene: &Scene, mut slot: u32, root: u32) -> Option<Self> {
        let mut extent = Self::default();
        if let Some(geometry) = scene.objects[slot].object.picked() {
            let rest = &scene.geometry_entries[geometry.0.slot].bounded;
            let bounds = scene.posing(slot).map(|(rig, pose)| rig.bounds(pose)).or(rest.bounds);
            let reach =
                bounds.filter(Bounds::is_proper).map(|it| it.min.abs().max(it.max.abs()).max_element());
            extent = Self { magnitude: reach.unwrap_or(0.0), precision: rest.geometry.precision() };
        }
        for _ in 0..MAX_GENERATIONS {
            let object = &scene.objects[slot].object;
            extent = extent.under(&DAffine3::from_mat4(object.transform));
            slot = object.parent?.0.slot;
            if slot == root {
                return extent.magnitude.is_finite().then_some(extent);
            }
        }
        None
    }

    fn under(self, transform: &DAffine3) -> Self {
        let stretch = norm(transform.matrix3);
        let magnitude = stretch * self.magnitude + transform.translation.abs().max_element();
        Self { magnitude, precision: stretch * self.precision }
    }

    fn max(self, other: Self) -> Self {
        Self {
            magnitude: self.magnitude.max(other.magnitude),
            precision: self.precision.max(other.precision),
        }
    }
}

/// The most by which it multiplies the largest coordinate of a vector.
fn norm(matrix: DMat3) -> f64 {
    (matrix.abs() * DVec3::ONE).max_element()
}

impl MovedSubtree {
    /// Follows its root to a place in the world. Fails if the tree must be built anew.
    fn follow(&mut self, world: &DAffine3) -> Option<()> {
        let motion =
            Motion::new(*world * self.root_to_tree.inverse()).filter(|it| it.distortion <= MAX_DISTORTION)?;
        let Motion { to_world, to_tree, distortion } = motion;
        let shrink = norm(to_tree.after(&DAffine3::IDENTITY).matrix3);
        let (in_tree, in_world) = (self.extent.under(&self.root_to_tree), self.extent.under(world));
        let gap = |a: DAffine3, b: &DAffine3| {
            let difference =
                DAffine3 { matrix3: a.matrix3 - b.matrix3, translation: a.translation - b.translation };
            self.extent.under(&difference).magnitude
        };
        // How far a member may be from where the motion takes its box: the errors of the two inverses, which are measured,
        // and a rounding for each generation. It counts twice, since a box may have been made under an earlier motion.
        let residual =
            gap(to_tree.after(world), &self.root_to_tree) + shrink * gap(to_world * self.root_to_tree, world);
        let rounding = MAX_GENERATIONS as f64
            * ROUNDING
            * distortion
            * (in_tree.magnitude + shrink * in_world.magnitude);
        let error = 2.0 * (residual + rounding);
        // A box holds its object's contact depth along the tree's axes, and must hold it along the world's.
        let excess = (shrink * norm(to_world.matrix3.transpose()) - 1.0).max(0.0);
        let contact = excess * 3.0 * CONTACT_FACTOR * in_tree.precision;
        let needed = Some(error + contact).filter(|needed| needed.is_finite())?;
        if needed > self.tree.margin() {
            // With room to spare, so that few moves pass over the tree, but not so much that neighbours overlap.
            let bounds = Some(self.tree.bvh.loose_bounds()).filter(Bounds::is_proper);
            let spacing =
                bounds.map_or(f64::MAX, |it| it.half_size().max_element() / (self.size as f64).cbrt());
            let margin = (64.0 * error + 4.0 * contact).min(spacing / 2.0);
            (margin >= needed).then(|| self.tree.inflate(margin))??;
        }
        **self.tree.motion.get_or_insert_with(|| Box::new(motion)) = motion;
        Some(())
    }
}

impl MovedSubtrees {
    /// The subtree that an object is a member of.
    #[inline]
    pub(super) fn holding(&self, slot: u32) -> Option<u8> {
        self.members.get(slot as usize)?.subtree
    }

    pub(super) fn rooted_at(&self, slot: u32) -> Option<u8> {
        self.subtrees.iter().position(|subtree| subtree.root == slot).map(|number| number as u8)
    }

    /// Makes an object a member of the subtree that it now belongs in, if any, with no placement yet.
    pub(super) fn enrol(&mut self, scene: &Scene, slot: u32) {
        if self.subtrees.is_empty() {
            return;
        }
        self.members.resize(scene.objects.capacity(), Member::default());
        let parent = scene.objects.is_occupied(slot).then(|| scene.objects[slot].object.parent).flatten();
        self.members[slot as usize].subtree =
            parent.and_then(|parent| self.rooted_at(parent.0.slot).or(self.holding(parent.0.slot)));
    }

    /// Replaces a member's placement, if it has one.
    pub(super) fn replace(&mut self, slot: u32, placement: Placement) {
        if let Some(old) = self.members[slot as usize].placement.get_mut() {
            **old = placement;
        }
    }
}

impl Tlas {
    /// That of a member. `None` for any other slot.
    #[inline]
    pub(super) fn member_placement<'a>(&'a self, scene: &Scene, slot: u32) -> Option<&'a Placement> {
        let member = self.moved.members.get(slot as usize).filter(|member| member.subtree.is_some())?;
        Some(member.placement.get_or_init(|| {
            self.moved.placed.with(|slots| slots.push(slot));
            Box::new(self.place(scene, slot))
        }))
    }

    /// Gives the descendants of an object that is about to move a tree of their own, if that is worth it.
    pub(super) fn detach(&mut self, scene: &Scene, root: u32) -> Option<()> {
        let (capacity, moved) = (scene.objects.capacity(), &self.moved);
        moved.rooted_at(root).is_none().then_some(())?;
        let (mut slots, mut extent) =
            (Vec::from_iter(scene.objects[root].children.iter().copied()), Extent::default());
        let mut next = 0;
        while let Some(&slot) = slots.get(next) {
            (extent, next) = (extent.max(Extent::of(scene, slot, root)?), next + 1);
            if moved.rooted_at(slot).is_none() {
                slots.extend(&scene.objects[slot].children);
            }
        }
        let (size, number) = (slots.len(), u8::try_from(moved.subtrees.len()).ok()?);
        let peers = moved.subtrees.iter().filter(|other| 2 * other.size >= size).count();
        (size >= (capacity / 16).clamp(256, 4096) && peers < MAX_PEERS).then_some(())?;
        let holder = moved.holding(root);
        let root_to_tree = self.tree(holder).to_tree().after(&self.world(scene, root));
        Motion::new(root_to_tree)?;

        let members = &mut self.moved.members;
        members.resize(capacity, Member::default());
        slots.iter().for_each(|&slot| members[slot as usize].subtree = Some(number));
        let others =
            Vec::from_iter((0..capacity as u32).filter(|&slot| members[slot as usize].subtree == holder));
        let tree = self.tree_mut(holder).split_off(&slots, &others);
        self.moved.subtrees.push(MovedSubtree { root, tree, root_to_tree, extent, size });
        self.lone = None;
        // What was kept of them as ordinary objects is not listed among the placed.
        slots.iter().for_each(|&slot| self.forget(slot));
        Some(())
    }

    /// Takes in that the root of some subtree has moved, or been hidden or shown.
    pub(super) fn follow_roots(&mut self, scene: &Scene) -> Option<()> {
        for slot in self.moved.placed.with(std::mem::take) {
            self.moved.members[slot as usize].placement.take();
            if self.moved.holding(slot).is_some() {
                self.forget(slot);
            }
        }
        (0..self.moved.subtrees.len()).try_for_each(|number| self.follow_root(scene, number))
    }

    fn follow_root(&mut self, scene: &Scene, number: usize) -> Option<()> {
        let world = self.world(scene, self.moved.subtrees[number].root);
        self.moved.subtrees[number].follow(&world)
    }

    /// Makes a subtree's margin enough for a member that has changed.
    pub(super) fn admit(&mut self, scene: &Scene, slot: u32, number: u8) -> Option<()> {
        let subtree = &mut self.moved.subtrees[usize::from(number)];
        let extent = subtree.extent.max(Extent::of(scene, slot, subtree.root)?);
        if std::mem::replace(&mut subtree.extent, extent) == extent {
            return Some(());
        }
        self.follow_root(scene, number.into())
    }
}
