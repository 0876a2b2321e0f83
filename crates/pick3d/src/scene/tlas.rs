//! The top-level acceleration structure: where each object is in the world, and a tree over them all.
//!
//! The tree ignores the hierarchy. It skips a missed subtree just as well, and stays fast however the caller nests.
//! Only a large subtree that has been moved as a whole gets a tree of [its own](super::moved_subtrees).

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::{DAffine3, DMat3, DVec3};

use super::Scene;
use super::bounded_geometry::BoundedGeometry;
use super::cuts::CutCache;
use super::moved_subtrees::MovedSubtrees;
use super::object_tree::ObjectTree;
use super::record::{GeometrySource, InstanceRecord, Role};
use crate::base::{BitSet, collect_in_huge_pages, prefetch_whole};
use crate::bvh::Bvh;
use crate::geometry::{Geometry, Mesh};
use crate::math::{Bounds, WorldToObject};

#[derive(Clone, Debug)]
pub(crate) struct Tlas {
    /// By slot. Those of the members of moved subtrees are out of date, and not read.
    pub(super) records: Vec<InstanceRecord>,
    /// By slot, up to the last object with children. A child's is one product away.
    parent_worlds: Vec<Option<Box<DAffine3>>>,
    /// The geometry of objects that cannot use their shared one as it is.
    flattened: HashMap<u32, Box<BoundedGeometry>>,
    /// By slot, up to the last object that hides groups: their prim indices, once a query has reached it.
    hidden_prims: Vec<OnceLock<Option<BitSet>>>,
    pub(super) cuts: CutCache,
    /// Over all that is in no moved subtree.
    pub(crate) main_tree: ObjectTree,
    pub(super) moved: MovedSubtrees,
    /// The slots of objects that no box holds.
    pub(crate) unbounded: Vec<u32>,
    /// The slot in the trees, if there is just one, and it has no pose that a miss would apply for nothing.
    pub(crate) lone: Option<u32>,
    /// Whether any object may be a [`Role::LOCKED`].
    pub(crate) has_locked: bool,
    wear: Wear,
}

/// What has changed since the trees were built.
#[derive(Clone, Debug)]
struct Wear {
    /// How many more boxes may move. That keeps the trees good, and caps the cost of many edits.
    moves_left: usize,
    /// How many more objects may change before that limit applies. Until then, the rest of each tree is as it was built.
    objects_left: usize,
    changed: BitSet,
}

/// An object, as its ancestors place it.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    record: InstanceRecord,
    world: DAffine3,
    flattened: Option<Box<BoundedGeometry>>,
}

impl Tlas {
    pub(super) fn of(scene: &Scene) -> Self {
        Self::with_tree(scene, None)
    }

    /// Takes a baked tree, if that holds just the objects that it should.
    pub(super) fn with_tree(scene: &Scene, baked: Option<Bvh>) -> Self {
        let capacity = scene.objects.capacity();
        let mut tlas = Self {
            records: collect_in_huge_pages(std::iter::repeat_n(InstanceRecord::VACANT, capacity)),
            parent_worlds: Vec::new(),
            flattened: HashMap::new(),
            hidden_prims: Vec::new(),
            cuts: CutCache::new(),
            main_tree: ObjectTree::over(&[]),
            moved: MovedSubtrees::default(),
            unbounded: Vec::new(),
            lone: None,
            has_locked: false,
            wear: Wear {
                moves_left: 16 + capacity / 2,
                objects_left: capacity / 16,
                changed: BitSet::default(),
            },
        };
        let mut boxes = vec![Some(Bounds::EMPTY); capacity];
        for slot in scene.parents_first() {
            boxes[slot as usize] = tlas.update_record(scene, slot);
        }
        let mut bounded = Vec::with_capacity(capacity);
        for (slot, bounds) in (0..).zip(boxes) {
            match bounds {
                None => tlas.unbounded.push(slot),
                Some(bounds) => bounded.extend(bounds.is_proper().then_some((slot, bounds))),
            }
        }
        let baked = baked.filter(|tree| tree.has_prim_ids(bounded.iter().map(|&(slot, _)| slot)));
        tlas.main_tree = baked.map_or_else(|| ObjectTree::over(&bounded), ObjectTree::of);
        tlas.lone = if let [(slot, _)] = bounded[..] {
            (!tlas.record(scene, slot).is_posed()).then_some(slot)
        } else {
            None
        };
        tlas
    }

    /// Takes in a change to one slot, whose parent is up to date. Fails if the top-level tree must be built anew.
    pub(super) fn update(&mut self, scene: &Scene, slot: u32) -> Option<()> {
        let (capacity, is_occupied) = (scene.objects.capacity(), scene.objects.is_occupied(slot));
        (is_occupied || self.moved.rooted_at(slot).is_none()).then_some(())?;
        self.records.resize(capacity, InstanceRecord::VACANT);
        if let Some(cuts) = self.cuts.get_mut() {
            cuts.resize(capacity, OnceLock::new());
        }
        self.forget(slot);
        self.unbounded.retain(|&other| other != slot);
        self.records[slot as usize] = InstanceRecord::VACANT;
        let old_holder = self.moved.holding(slot);
        self.moved.enrol(scene, slot);
        let holder = self.moved.holding(slot);
        if holder != old_holder {
            self.tree_mut(old_holder).set_box(slot, None)?;
        }
        holder.map_or(Some(()), |subtree| self.admit(scene, slot, subtree))?;

        let bounds = if is_occupied { self.update_record(scene, slot) } else { Some(Bounds::EMPTY) };
        self.unbounded.extend(bounds.is_none().then_some(slot));
        let bounds = bounds.filter(Bounds::is_proper);
        self.lone = self
            .lone
            .filter(|&lone| (lone == slot) == bounds.is_some() && !self.record(scene, lone).is_posed());
        let moved = self.tree_mut(holder).set_box(slot, bounds)?;
        // A tree that is all in use has fewer nodes than leaves.
        let has_waste = self.tree(holder).bvh.node_count() > 16 + capacity;
        let Wear { moves_left, objects_left, changed } = &mut self.wear;
        *moves_left = moves_left.saturating_sub(moved);
        *objects_left = objects_left.saturating_sub(changed.insert(slot).into());
        (!has_waste && (*moves_left > 0 || *objects_left > 0)).then_some(())
    }

    /// The same for a change that its descendants inherit.
    pub(super) fn update_subtree(&mut self, scene: &Scene, root: u32) -> Option<()> {
        let (mut pending, mut has_moved_root) = (vec![root], false);
        while let Some(slot) = pending.pop() {
            self.update(scene, slot)?;
            match self.moved.rooted_at(slot) {
                Some(_) => has_moved_root = true,
                None => pending.extend(&scene.objects[slot].children),
            }
        }
        if has_moved_root { self.follow_roots(scene) } else { Some(()) }
    }

    /// Drops what has been worked out from an object and its place.
    pub(super) fn forget(&mut self, slot: u32) {
        if !self.flattened.is_empty() {
            self.flattened.remove(&slot);
        }
        self.parent_worlds.get_mut(slot as usize).map(Option::take);
        self.cuts.get_mut().map(|cuts| cuts[slot as usize].take());
        self.hidden_prims.get_mut(slot as usize).map(OnceLock::take);
    }

    /// Places an object whose parent is up to date. Returns its box in the space of its tree, or `None` if it has no end.
    fn update_record(&mut self, scene: &Scene, slot: u32) -> Option<Bounds> {
        let (entry, holder) = (&scene.objects[slot], self.moved.holding(slot));
        let (object, placement) = (&entry.object, self.place(scene, slot));
        let to_tree = self.tree(holder).motion.as_ref().map(|motion| &motion.to_tree);
        let bounds = placement.bounds(scene, to_tree);
        self.has_locked |= Role::of(object).is_among(Role::LOCKED);
        if placement.record.hides_groups() && self.hidden_prims.len() <= slot as usize {
            self.hidden_prims.resize(slot as usize + 1, OnceLock::new());
        }
        if holder.is_some() {
            self.moved.replace(slot, placement);
            return bounds;
        }
        self.records[slot as usize] = placement.record;
        self.flattened.extend(placement.flattened.map(|flattened| (slot, flattened)));
        let has_children = !entry.children.is_empty();
        for parent in object.parent.map(|it| it.0.slot).into_iter().chain(has_children.then_some(slot)) {
            self.parent_worlds.resize(self.parent_worlds.len().max(parent as usize + 1), None);
            if self.parent_worlds[parent as usize].is_none() {
                self.parent_worlds[parent as usize] = Some(Box::new(self.world(scene, parent)));
            }
        }
        bounds
    }

    /// Works out an object from its parent, which must be up to date.
    #[inline]
    pub(super) fn place(&self, scene: &Scene, slot: u32) -> Placement {
        let (object, world, mut flattened) = (&scene.objects[slot].object, self.world_of(scene, slot), None);
        let hidden =
            object.hidden || object.parent.is_some_and(|it| self.record(scene, it.0.slot).is_hidden());
        let nothing = (GeometrySource::Nothing, WorldToObject::IDENTITY);
        let (source, world_to_object) = match (object.picked(), WorldToObject::of(&world)) {
            (Some(_), Some(world_to_object)) if scene.posing(slot).is_some() => {
                (GeometrySource::Posed, world_to_object)
            }
            (Some(_), Some(world_to_object)) => (GeometrySource::Shared, world_to_object),
            (Some(_), None) => flatten(scene, slot, &world).map_or(nothing, |(geometry, world_to_object)| {
                flattened = Some(Box::new(BoundedGeometry::new(geometry)));
                (GeometrySource::Flattened, world_to_object)
            }),
            (None, _) => nothing,
        };
        let record = InstanceRecord::new(scene, slot, source, world_to_object, hidden);
        Placement { record, world, flattened }
    }

    /// From an object's space to the world.
    #[inline]
    pub(super) fn world(&self, scene: &Scene, slot: u32) -> DAffine3 {
        match (self.member_placement(scene, slot), self.parent_worlds.get(slot as usize)) {
            (Some(placement), _) => placement.world,
            (None, Some(Some(world))) => **world,
            (None, _) => self.world_of(scene, slot),
        }
    }

    fn world_of(&self, scene: &Scene, slot: u32) -> DAffine3 {
        let object = &scene.objects[slot].object;
        let own = DAffine3::from_mat4(object.transform);
        object.parent.map_or(own, |parent| self.world(scene, parent.0.slot) * own)
    }

    /// That of a moved subtree, or the main one.
    pub(super) fn tree(&self, subtree: Option<u8>) -> &ObjectTree {
        subtree.map_or(&self.main_tree, |number| &self.moved.subtrees[usize::from(number)].tree)
    }

    pub(super) fn tree_mut(&mut self, subtree: Option<u8>) -> &mut ObjectTree {
        subtree.map_or(&mut self.main_tree, |number| &mut self.moved.subtrees[usize::from(number)].tree)
    }

    /// Every object that has a box is in one of these, or in the main tree.
    #[inline]
    pub(crate) fn moved_trees(&self) -> impl ExactSizeIterator<Item = &ObjectTree> + Clone {
        self.moved.subtrees.iter().map(|subtree| &subtree.tree)
    }

    /// No object's box is farther than this from a point.
    pub(crate) fn reach_from(&self, point: DVec3) -> f64 {
        self.moved_trees().map(|tree| tree.reach_from(point)).fold(self.main_tree.reach_from(point), f64::max)
    }

    /// Starts to fetch an object's record.
    #[inline(always)]
    pub(crate) fn fetch(&self, slot: u32) {
        prefetch_whole(self.records.as_ptr().wrapping_add(slot as usize));
    }

    /// That of an object, or of a [cut](Self::cuts).
    #[inline]
    pub(crate) fn record<'a>(&'a self, scene: &Scene, slot: u32) -> &'a InstanceRecord {
        match self.member_placement(scene, slot) {
            Some(placement) => &placement.record,
            None => self.records.get(slot as usize).unwrap_or_else(|| &self.cut(slot).record),
        }
    }

    /// That of an object in the main tree.
    #[inline(always)]
    pub(crate) fn main_tree_record(&self, slot: u32) -> &InstanceRecord {
        &self.records[slot as usize]
    }

    /// The record and the mesh of an object in the main tree, if it has a shared one with nothing cut away or hidden.
    #[inline(always)]
    pub(crate) fn plain_mesh<'a>(
        &'a self,
        scene: &'a Scene,
        slot: u32,
    ) -> Option<(&'a InstanceRecord, &'a Mesh)> {
        let record = self.records.get(slot as usize).filter(|record| record.is_plain())?;
        Some((record, scene.geometry_entries[record.geometry_entry].bounded.geometry.as_mesh()?))
    }

    /// The geometry that queries meet.
    #[inline]
    pub(crate) fn bounded<'a>(&'a self, scene: &'a Scene, slot: u32) -> Option<&'a BoundedGeometry> {
        self.bounded_of(scene, slot, self.record(scene, slot))
    }

    /// The same, given the slot's record.
    #[inline]
    pub(crate) fn bounded_of<'a>(
        &'a self,
        scene: &'a Scene,
        slot: u32,
        record: &InstanceRecord,
    ) -> Option<&'a BoundedGeometry> {
        match record.source {
            GeometrySource::Nothing => None,
            GeometrySource::Shared => Some(&scene.geometry_entries[record.geometry_entry].bounded),
            GeometrySource::Posed => scene.picked_bounded(slot),
            GeometrySource::Flattened => self.flattened_geometry(scene, slot),
            GeometrySource::Cut => Some(&self.cut(slot).bounded),
        }
    }

    /// The same, or the geometry at rest where that is posed.
    #[inline]
    pub(crate) fn unposed<'a>(&'a self, scene: &'a Scene, slot: u32) -> Option<&'a Geometry> {
        let record = self.record(scene, slot);
        let rest = || &scene.geometry_entries[record.geometry_entry].bounded;
        if record.is_posed() { Some(rest()) } else { self.bounded_of(scene, slot, record) }
            .map(|bounded| &bounded.geometry)
    }

    /// A bit for each prim index of that geometry that is in a hidden group, unless there are none.
    #[inline]
    pub(crate) fn hidden_prims(&self, scene: &Scene, record: &InstanceRecord) -> Option<&BitSet> {
        if !record.hides_groups() {
            return None;
        }
        let slot = record.id.0.slot;
        let find = || {
            scene.objects[slot].object.extras().hidden_groups.prims_of(self.unposed(scene, slot)?.as_mesh()?)
        };
        self.hidden_prims[slot as usize].get_or_init(find).as_ref()
    }

    #[cold]
    fn flattened_geometry(&self, scene: &Scene, slot: u32) -> Option<&BoundedGeometry> {
        let of_member = self.member_placement(scene, slot).map(|placement| placement.flattened.as_ref());
        of_member.unwrap_or_else(|| self.flattened.get(&slot)).map(Box::as_ref)
    }

    /// From the space of an object's bounded geometry to the world.
    pub(crate) fn geometry_to_world(&self, scene: &Scene, slot: u32) -> DAffine3 {
        match self.record(scene, slot).source {
            GeometrySource::Flattened => invertible_part(&self.world(scene, slot)),
            GeometrySource::Cut => self.cut(slot).to_world,
            _ => self.world(scene, slot),
        }
    }

    /// The box that a member of a moved subtree would have in the main tree.
    pub(crate) fn member_bounds(&self, scene: &Scene, slot: u32) -> Option<Bounds> {
        self.member_placement(scene, slot)?.bounds(scene, None)
    }
}

impl Placement {
    /// A box that holds the object, in the world or another space, found without posing it. `None` if it has no end.
    #[inline]
    fn bounds(&self, scene: &Scene, space: Option<&WorldToObject>) -> Option<Bounds> {
        let (bounded, to_world) = match (self.record.source, &self.flattened) {
            (GeometrySource::Nothing, _) => return Some(Bounds::EMPTY),
            (_, Some(flattened)) => (&**flattened, invertible_part(&self.world)),
            (_, None) => (&scene.geometry_entries[self.record.geometry_entry].bounded, self.world),
        };
        let transform = space.map_or(to_world, |space| space.after(&to_world));
        let tight = match self.record.is_posed().then(|| scene.posing(self.record.id.0.slot)).flatten() {
            Some((rig, pose)) => rig.bounds(pose).transformed(&transform),
            None => bounded.bounds_under(&transform)?,
        };
        // So that an object that rests on a face is not passed over as being behind it.
        Some(tight.inflated(bounded.geometry.contact_depth(&transform.matrix3)))
    }
}

/// An object's geometry under a transform with no inverse, and the way into its space. `None` if nothing is left of it.
#[cold]
fn flatten(scene: &Scene, slot: u32, world: &DAffine3) -> Option<(Geometry, WorldToObject)> {
    // A zero scale is the usual way to hide something, so what has collapsed is not copied.
    let geometry = &scene.geometry_entries[scene.objects[slot].object.picked()?.0.slot].bounded.geometry;
    (world.is_finite() && !geometry.collapses_under(world.matrix3)).then_some(())?;
    let rest = invertible_part(world);
    scene.picked_bounded(slot)?.geometry.flattened(rest.matrix3 * world.matrix3).zip(WorldToObject::of(&rest))
}

/// What flattened geometry leaves to its transform: the translation, for precision, and a mirror, to keep the front.
fn invertible_part(world: &DAffine3) -> DAffine3 {
    let mirror = if world.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
    DAffine3::from_mat3_translation(DMat3::from_diagonal(DVec3::new(mirror, 1.0, 1.0)), world.translation)
}
