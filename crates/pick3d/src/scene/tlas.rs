//! The top-level acceleration structure: where each object is in the world, and one tree over them all.
//!
//! The tree ignores the hierarchy. It skips a missed subtree just as well, and stays fast however the caller nests.

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::{DAffine3, DMat3, DVec3};

use super::Scene;
use super::bounded_geometry::BoundedGeometry;
use super::cuts::CutCache;
use super::object::{Object, ObjectId};
use super::slots::Key;
use crate::base::{BitSet, Threads, collect_in_huge_pages};
use crate::bvh::{Bvh, BvhFrame, ParentLinks, PrimRef};
use crate::geometry::Geometry;
use crate::math::{Bounds, WorldToObject};

#[derive(Clone, Debug)]
pub(crate) struct Tlas {
    /// By slot.
    pub(crate) records: Vec<InstanceRecord>,
    /// By slot.
    pub(crate) worlds: Vec<DAffine3>,
    /// The geometry of objects that cannot use their shared one as it is.
    flattened: HashMap<u32, BoundedGeometry>,
    /// By slot, up to the last object that hides groups: their prim indices, once a query has reached it.
    hidden_prims: Vec<OnceLock<Option<BitSet>>>,
    pub(super) cuts: CutCache,
    /// Its leaves are slots.
    pub(crate) tree: Bvh,
    /// The slots of objects that no box holds.
    pub(crate) unbounded: Vec<u32>,
    /// The slot in the tree, if there is just one, and it has no pose that a miss would apply for nothing.
    pub(crate) lone: Option<u32>,
    /// Whether any object may be a [`Role::LOCKED`].
    pub(crate) has_locked: bool,
    parent_links: ParentLinks,
    /// How much more may change before it is built anew. That keeps the tree good, and caps the cost of many edits.
    changes_left: usize,
}

/// All that a ray needs of an object, in two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct InstanceRecord {
    /// Into the space of its bounded geometry.
    pub(crate) world_to_object: WorldToObject,
    pub(crate) tag: u64,
    pub(crate) id: ObjectId,
    /// The slot of its shared geometry, or the number of the plane that a cut is in.
    geometry_entry: u32,
    pub(crate) layers: u64,
    /// `NEITHER` if it is hidden.
    pub(crate) role: Role,
    source: GeometrySource,
    flags: u8,
}

#[derive(Clone, Copy, Debug)]
enum GeometrySource {
    Nothing,
    Shared,
    Posed,
    Flattened,
    Cut,
}

/// A set of the ways in which an object can take part in queries. Objects on top have three bits of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role(u8);

impl Role {
    const NEITHER: Self = Self(0);
    const SELECTABLE_ONLY: Self = Self(0o11);
    /// Occluding, but not selectable.
    pub(crate) const LOCKED: Self = Self(0o22);
    const BOTH: Self = Self(0o44);
    pub(crate) const ON_TOP: Self = Self(0o70);
    pub(crate) const NOT_ON_TOP: Self = Self(0o07);
    pub(crate) const SELECTABLE: Self = Self(Self::BOTH.0 | Self::SELECTABLE_ONLY.0);
    pub(crate) const OCCLUDING: Self = Self(Self::BOTH.0 | Self::LOCKED.0);
    pub(crate) const EITHER: Self = Self(Self::SELECTABLE.0 | Self::OCCLUDING.0);

    fn of(object: &Object) -> Self {
        [[Self::NEITHER, Self::LOCKED], [Self::SELECTABLE_ONLY, Self::BOTH]][usize::from(object.selectable)]
            [usize::from(object.occluding)]
        .within(if object.click().on_top { Self::ON_TOP } else { Self::NOT_ON_TOP })
    }

    #[inline]
    pub(crate) fn within(self, roles: Self) -> Self {
        Self(self.0 & roles.0)
    }

    #[inline]
    pub(crate) fn is_among(self, roles: Self) -> bool {
        self.0 & roles.0 != 0
    }
}

const _: () = assert!(size_of::<InstanceRecord>() == 128);

impl InstanceRecord {
    const HIDDEN: u8 = 1;
    const DOUBLE_SIDED: u8 = 2;
    const HIT_FILTER: u8 = 4;
    const TRANSFORMED: u8 = 8;
    const HIDES_GROUPS: u8 = 128;

    #[inline]
    pub(crate) fn is_hidden(&self) -> bool {
        self.flags & Self::HIDDEN != 0
    }

    #[inline]
    pub(crate) fn is_double_sided(&self) -> bool {
        self.flags & Self::DOUBLE_SIDED != 0
    }

    /// Whether it has sections of its own or a cut-out.
    #[inline]
    pub(crate) fn has_hit_filter(&self) -> bool {
        self.flags & Self::HIT_FILTER != 0
    }

    /// Whether the two have one geometry in one place, and no query can tell them apart by their own settings.
    #[inline]
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        matches!((self.source, other.source), (GeometrySource::Shared, GeometrySource::Shared))
            && (self.geometry_entry, self.flags, self.role) == (other.geometry_entry, other.flags, other.role)
            && self.flags & (Self::HIT_FILTER | Self::HIDES_GROUPS) == 0
            && self.world_to_object == other.world_to_object
    }

    /// Whether `world_to_object` changes anything.
    #[inline]
    pub(crate) fn is_transformed(&self) -> bool {
        self.flags & Self::TRANSFORMED != 0
    }

    /// The number of its section plane, if it is a cap or an outline.
    #[inline]
    pub(crate) fn section(&self) -> Option<u32> {
        matches!(self.source, GeometrySource::Cut).then_some(self.geometry_entry)
    }

    /// That of a cap or an outline of this object. What is cut away or hidden has been left out of those.
    pub(super) fn of_cut(&self, section: u32, world_to_object: WorldToObject) -> Self {
        let flags = self.flags & Self::DOUBLE_SIDED | Self::TRANSFORMED;
        Self { world_to_object, geometry_entry: section, source: GeometrySource::Cut, flags, ..*self }
    }

    const VACANT: Self = Self {
        world_to_object: WorldToObject::IDENTITY,
        tag: 0,
        id: ObjectId(Key { slot: 0, generation: 0 }),
        source: GeometrySource::Nothing,
        layers: 0,
        flags: Self::HIDDEN,
        geometry_entry: 0,
        role: Role::NEITHER,
    };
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
            worlds: vec![DAffine3::IDENTITY; capacity],
            flattened: HashMap::new(),
            hidden_prims: Vec::new(),
            cuts: CutCache::new(),
            tree: tree_over(&[]),
            unbounded: Vec::new(),
            lone: None,
            has_locked: false,
            parent_links: ParentLinks::default(),
            changes_left: 16 + capacity / 2,
        };
        for slot in scene.parents_first() {
            tlas.update_record(scene, slot);
        }
        let mut bounded = Vec::with_capacity(capacity);
        for slot in 0..capacity as u32 {
            match tlas.world_bounds(scene, slot) {
                None => tlas.unbounded.push(slot),
                Some(bounds) => bounded.extend(bounds.is_proper().then_some((slot, bounds))),
            }
        }
        let baked = baked.filter(|tree| tree.has_prim_ids(bounded.iter().map(|&(slot, _)| slot)));
        tlas.tree = baked.unwrap_or_else(|| tree_over(&bounded));
        tlas.lone = if let [(slot, _)] = bounded[..] { (!tlas.is_posed(slot)).then_some(slot) } else { None };
        tlas.parent_links = ParentLinks::of(&tlas.tree);
        tlas
    }

    /// Takes in a change to one slot, whose parent is up to date. Fails if the top-level tree must be built anew.
    pub(super) fn update(&mut self, scene: &Scene, slot: u32) -> bool {
        let capacity = scene.objects.capacity();
        self.records.resize(capacity, InstanceRecord::VACANT);
        self.worlds.resize(capacity, DAffine3::IDENTITY);
        self.flattened.remove(&slot);
        if let Some(cuts) = self.cuts.get_mut() {
            cuts.resize(capacity, OnceLock::new());
            cuts[slot as usize].take();
        }
        self.hidden_prims.get_mut(slot as usize).map(OnceLock::take);
        self.unbounded.retain(|&other| other != slot);
        self.records[slot as usize] = InstanceRecord::VACANT;
        if scene.objects.is_occupied(slot) {
            self.update_record(scene, slot);
        }
        let bounds = self.world_bounds(scene, slot);
        self.unbounded.extend(bounds.is_none().then_some(slot));
        let bounds = bounds.filter(Bounds::is_proper);
        self.lone = self.lone.filter(|&lone| (lone == slot) == bounds.is_some() && !self.is_posed(lone));
        let frame = self.tree.frame;
        let moved = (bounds.is_none_or(|bounds| frame.holds(&bounds))).then(|| {
            self.tree.reinsert(&mut self.parent_links, slot, bounds.map(|bounds| frame.enclose(&bounds)))
        });
        let left = moved.flatten().and_then(|moved| self.changes_left.checked_sub(moved));
        left.inspect(|&left| self.changes_left = left).is_some()
    }

    /// Works out an object from its parent, which must be up to date.
    fn update_record(&mut self, scene: &Scene, slot: u32) {
        let object = &scene.objects[slot].object;
        let (mut world, mut hidden) = (DAffine3::from_mat4(object.transform), object.hidden);
        if let Some(parent) = object.parent {
            world = self.worlds[parent.index()] * world;
            hidden |= self.records[parent.index()].is_hidden();
        }
        let (source, world_to_object) = match (object.picked(), WorldToObject::of(&world)) {
            (Some(_), Some(world_to_object)) if scene.posing(slot).is_some() => {
                (GeometrySource::Posed, world_to_object)
            }
            (Some(_), Some(world_to_object)) => (GeometrySource::Shared, world_to_object),
            (Some(_), None) if world.is_finite() => self.flatten(scene, slot, world),
            _ => (GeometrySource::Nothing, WorldToObject::IDENTITY),
        };
        let id = ObjectId(scene.objects.key(slot));
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        self.has_locked |= Role::of(object).is_among(Role::LOCKED);
        self.worlds[slot as usize] = world;
        let hides_groups = !object.hidden_groups.is_empty();
        if hides_groups && self.hidden_prims.len() <= slot as usize {
            self.hidden_prims.resize(slot as usize + 1, OnceLock::new());
        }
        self.records[slot as usize] = InstanceRecord {
            world_to_object,
            tag: object.tag,
            id,
            source,
            geometry_entry: object.picked().map_or(0, |geometry| geometry.0.slot),
            role: if hidden { Role::NEITHER } else { Role::of(object) },
            layers: object.layers,
            flags: flag(hidden, InstanceRecord::HIDDEN)
                | flag(hides_groups, InstanceRecord::HIDES_GROUPS)
                | flag(object.double_sided, InstanceRecord::DOUBLE_SIDED)
                | flag(
                    !object.sections.is_empty() || scene.cutout(slot).is_some(),
                    InstanceRecord::HIT_FILTER,
                )
                | flag(world_to_object != WorldToObject::IDENTITY, InstanceRecord::TRANSFORMED),
        };
    }

    fn flatten(&mut self, scene: &Scene, slot: u32, world: DAffine3) -> (GeometrySource, WorldToObject) {
        let rest = invertible_part(&world);
        // A zero scale is the usual way to hide something, so what has collapsed is not copied.
        let geometry =
            scene.objects[slot].object.picked().map(|id| &scene.geometry_entries[id.0.slot].bounded.geometry);
        if geometry.is_none_or(|geometry| geometry.collapses_under(world.matrix3)) {
            return (GeometrySource::Nothing, WorldToObject::IDENTITY);
        }
        let flat = scene
            .picked_bounded(slot)
            .and_then(|bounded| bounded.geometry.flattened(rest.matrix3 * world.matrix3));
        match flat.zip(WorldToObject::of(&rest)) {
            Some((geometry, world_to_object)) => {
                self.flattened.insert(slot, BoundedGeometry::new(geometry));
                (GeometrySource::Flattened, world_to_object)
            }
            None => (GeometrySource::Nothing, WorldToObject::IDENTITY),
        }
    }

    /// That of an object, or of a [cut](Self::cuts).
    #[inline]
    pub(crate) fn record(&self, slot: u32) -> &InstanceRecord {
        self.records.get(slot as usize).unwrap_or_else(|| &self.cut(slot).record)
    }

    /// The geometry that queries meet.
    #[inline]
    pub(crate) fn bounded<'a>(&'a self, scene: &'a Scene, slot: u32) -> Option<&'a BoundedGeometry> {
        let record = self.record(slot);
        match record.source {
            GeometrySource::Nothing => None,
            GeometrySource::Shared => Some(&scene.geometry_entries[record.geometry_entry].bounded),
            GeometrySource::Posed => scene.picked_bounded(slot),
            GeometrySource::Flattened => self.flattened_geometry(slot),
            GeometrySource::Cut => Some(&self.cut(slot).bounded),
        }
    }

    /// The same, or the geometry at rest where that is posed.
    #[inline]
    pub(crate) fn unposed<'a>(&'a self, scene: &'a Scene, slot: u32) -> Option<&'a Geometry> {
        let rest = || &scene.geometry_entries[self.records[slot as usize].geometry_entry].bounded;
        if self.is_posed(slot) { Some(rest()) } else { self.bounded(scene, slot) }
            .map(|bounded| &bounded.geometry)
    }

    /// A bit for each prim index of that geometry that is in a hidden group, unless there are none.
    #[inline]
    pub(crate) fn hidden_prims(&self, scene: &Scene, record: &InstanceRecord) -> Option<&BitSet> {
        if record.flags & InstanceRecord::HIDES_GROUPS == 0 {
            return None;
        }
        let slot = record.id.0.slot;
        let find =
            || scene.objects[slot].object.hidden_groups.prims_of(self.unposed(scene, slot)?.as_mesh()?);
        self.hidden_prims[slot as usize].get_or_init(find).as_ref()
    }

    #[cold]
    fn flattened_geometry(&self, slot: u32) -> Option<&BoundedGeometry> {
        self.flattened.get(&slot)
    }

    /// From the space of an object's bounded geometry to the world.
    pub(crate) fn geometry_to_world(&self, slot: u32) -> DAffine3 {
        match self.record(slot).source {
            GeometrySource::Flattened => invertible_part(&self.worlds[slot as usize]),
            GeometrySource::Cut => self.cut(slot).to_world,
            _ => self.worlds[slot as usize],
        }
    }

    fn is_posed(&self, slot: u32) -> bool {
        matches!(self.record(slot).source, GeometrySource::Posed)
    }

    /// A box that holds the object, found without posing it. `None` if it has no end.
    fn world_bounds(&self, scene: &Scene, slot: u32) -> Option<Bounds> {
        // So that an object that rests on a face is not passed over as being behind it.
        let to_world = self.geometry_to_world(slot).matrix3;
        let margin = self.unposed(scene, slot).map_or(0.0, |geometry| geometry.contact_depth(&to_world));
        self.tight_bounds(scene, slot)
            .map(|Bounds { min, max }| Bounds { min: min - margin, max: max + margin })
    }

    fn tight_bounds(&self, scene: &Scene, slot: u32) -> Option<Bounds> {
        if self.is_posed(slot) {
            return scene
                .posing(slot)
                .map(|(rig, pose)| rig.bounds(pose).transformed(&self.worlds[slot as usize]));
        }
        let Some(bounded) = self.bounded(scene, slot) else { return Some(Bounds::EMPTY) };
        bounded.bounds_under(&self.geometry_to_world(slot))
    }
}

/// What flattened geometry leaves to its transform: the translation, for precision, and a mirror, to keep the front.
fn invertible_part(world: &DAffine3) -> DAffine3 {
    let mirror = if world.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
    DAffine3::from_mat3_translation(DMat3::from_diagonal(DVec3::new(mirror, 1.0, 1.0)), world.translation)
}

fn tree_over(objects: &[(u32, Bounds)]) -> Bvh {
    let all = objects.iter().map(|(_, bounds)| *bounds).fold(Bounds::EMPTY, Bounds::union);
    let frame = BvhFrame::new(&all, BvhFrame::anchor_among(objects.len(), |at| objects[at].1.centre()));
    let mut items: Vec<PrimRef> =
        objects.iter().map(|(slot, bounds)| frame.enclose(bounds).with_prim_id(*slot)).collect();
    let mut tree = Bvh::build(frame, &mut items, 1, Threads::One);
    tree.link_leaves_to_ids(&items);
    tree
}
