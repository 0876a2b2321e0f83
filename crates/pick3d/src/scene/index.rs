//! What queries need to know of the objects: where each is in the world, and one tree over them all.
//!
//! The tree ignores the hierarchy. It skips a missed subtree just as well, and stays fast however the caller nests.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3};

use super::slots::Key;
use super::{Asset, Object, ObjectId, Scene};
use crate::bvh::{Bvh, Frame, Item, Seats};
use crate::math::memory::collect_roomy;
use crate::math::{Bounds, Placement, Threads};

#[derive(Clone, Debug)]
pub(crate) struct Index {
    /// By slot.
    pub(crate) placed: Vec<Placed>,
    /// By slot.
    pub(crate) worlds: Vec<DAffine3>,
    /// The geometry of objects that cannot use their shared one as it is.
    own: HashMap<u32, Asset>,
    /// Its leaves are slots.
    pub(crate) tree: Bvh,
    /// The slots of objects that no box holds.
    pub(crate) unbounded: Vec<u32>,
    /// The slot in the tree, if there is just one, and it has no pose that a miss would apply for nothing.
    pub(crate) lone: Option<u32>,
    /// Whether any object may be a [`Role::WALL`].
    pub(crate) has_walls: bool,
    seats: Seats,
    /// How much more may change before it is built anew. That keeps the tree good, and caps the cost of many edits.
    changes_left: usize,
}

/// All that a ray needs of an object, in two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Placed {
    /// Into the space of its asset.
    pub(crate) placement: Placement,
    pub(crate) tag: u64,
    pub(crate) id: ObjectId,
    source: Source,
    /// The slot of its shared geometry.
    stock: u32,
    pub(crate) layers: u32,
    pub(crate) hidden: bool,
    pub(crate) role: Role,
    pub(crate) double_sided: bool,
    /// Whether it has sections of its own or a cut-out.
    pub(crate) has_holes: bool,
    /// Whether the placement changes anything.
    pub(crate) is_moved: bool,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Nothing,
    Shared,
    Posed,
    Own,
}

/// A set of the ways in which an object can take part in queries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role(u8);

impl Role {
    const GHOST: Self = Self(0);
    const GLASS: Self = Self(1);
    /// Occluding, but not selectable.
    pub(crate) const WALL: Self = Self(2);
    const PLAIN: Self = Self(4);
    pub(crate) const SELECTABLE: Self = Self(Self::PLAIN.0 | Self::GLASS.0);
    pub(crate) const OCCLUDING: Self = Self(Self::PLAIN.0 | Self::WALL.0);
    pub(crate) const EITHER: Self = Self(Self::SELECTABLE.0 | Self::OCCLUDING.0);

    fn of(object: &Object) -> Self {
        [[Self::GHOST, Self::WALL], [Self::GLASS, Self::PLAIN]][usize::from(object.selectable)]
            [usize::from(object.occluding)]
    }

    #[inline]
    pub(crate) fn is_among(self, roles: Self) -> bool {
        self.0 & roles.0 != 0
    }
}

const _: () = assert!(size_of::<Placed>() == 128);

impl Placed {
    const VACANT: Self = Self {
        placement: Placement::IDENTITY,
        tag: 0,
        id: ObjectId(Key { slot: 0, generation: 0 }),
        source: Source::Nothing,
        layers: 0,
        hidden: true,
        stock: 0,
        role: Role::GHOST,
        double_sided: false,
        has_holes: false,
        is_moved: false,
    };
}

impl Index {
    pub(super) fn of(scene: &Scene) -> Self {
        Self::with_tree(scene, None)
    }

    /// Takes a baked tree, if that holds just the objects that it should.
    pub(super) fn with_tree(scene: &Scene, baked: Option<Bvh>) -> Self {
        let capacity = scene.objects.capacity();
        let mut index = Self {
            placed: collect_roomy(std::iter::repeat_n(Placed::VACANT, capacity)),
            worlds: vec![DAffine3::IDENTITY; capacity],
            own: HashMap::new(),
            tree: tree_over(&[]),
            unbounded: Vec::new(),
            lone: None,
            has_walls: false,
            seats: Seats::default(),
            changes_left: 16 + capacity / 2,
        };
        for slot in scene.parents_first() {
            index.place(scene, slot);
        }
        let mut bounded = Vec::with_capacity(capacity);
        for slot in 0..capacity as u32 {
            match index.world_bounds(scene, slot) {
                None => index.unbounded.push(slot),
                Some(bounds) => bounded.extend(bounds.is_proper().then_some((slot, bounds))),
            }
        }
        let baked = baked.filter(|tree| tree.has_numbers(bounded.iter().map(|&(slot, _)| slot)));
        index.tree = baked.unwrap_or_else(|| tree_over(&bounded));
        index.lone =
            if let [(slot, _)] = bounded[..] { (!index.is_posed(slot)).then_some(slot) } else { None };
        index.seats = Seats::of(&index.tree);
        index
    }

    /// Takes in a change to one slot, whose parent is up to date. Fails if the index must be built anew.
    pub(super) fn update(&mut self, scene: &Scene, slot: u32) -> bool {
        let capacity = scene.objects.capacity();
        self.placed.resize(capacity, Placed::VACANT);
        self.worlds.resize(capacity, DAffine3::IDENTITY);
        self.own.remove(&slot);
        self.unbounded.retain(|&other| other != slot);
        self.placed[slot as usize] = Placed::VACANT;
        if scene.objects.is_occupied(slot) {
            self.place(scene, slot);
        }
        let bounds = self.world_bounds(scene, slot);
        self.unbounded.extend(bounds.is_none().then_some(slot));
        let bounds = bounds.filter(Bounds::is_proper);
        self.lone = self.lone.filter(|&lone| (lone == slot) == bounds.is_some() && !self.is_posed(lone));
        let frame = self.tree.frame;
        let moved = (bounds.is_none_or(|bounds| frame.holds(&bounds)))
            .then(|| self.tree.reseat(&mut self.seats, slot, bounds.map(|bounds| frame.enclose(&bounds))));
        let left = moved.flatten().and_then(|moved| self.changes_left.checked_sub(moved));
        left.inspect(|&left| self.changes_left = left).is_some()
    }

    /// Works out an object from its parent, which must have been placed.
    fn place(&mut self, scene: &Scene, slot: u32) {
        let object = &scene.objects[slot].object;
        let (mut world, mut hidden) = (DAffine3::from_mat4(object.transform), object.hidden);
        if let Some(parent) = object.parent {
            world = self.worlds[parent.index()] * world;
            hidden |= self.placed[parent.index()].hidden;
        }
        let (source, placement) = match (object.picked(), Placement::of(&world)) {
            (Some(_), Some(placement)) if scene.posing(slot).is_some() => (Source::Posed, placement),
            (Some(_), Some(placement)) => (Source::Shared, placement),
            (Some(_), None) if world.is_finite() => self.flatten(scene, slot, world),
            _ => (Source::Nothing, Placement::IDENTITY),
        };
        let id = ObjectId(scene.objects.key(slot));
        self.has_walls |= Role::of(object) == Role::WALL;
        self.worlds[slot as usize] = world;
        self.placed[slot as usize] = Placed {
            placement,
            tag: object.tag,
            id,
            source,
            stock: object.picked().map_or(0, |geometry| geometry.0.slot),
            role: Role::of(object),
            double_sided: object.double_sided,
            has_holes: !object.sections.is_empty() || scene.cutout(slot).is_some(),
            layers: object.layers,
            hidden,
            is_moved: placement != Placement::IDENTITY,
        };
    }

    fn flatten(&mut self, scene: &Scene, slot: u32, world: DAffine3) -> (Source, Placement) {
        let rest = invertible_part(&world);
        let flat =
            scene.picked_asset(slot).and_then(|asset| asset.geometry.flattened(rest.matrix3 * world.matrix3));
        match flat.zip(Placement::of(&rest)) {
            Some((geometry, placement)) => {
                self.own.insert(slot, Asset::new(geometry));
                (Source::Own, placement)
            }
            None => (Source::Nothing, Placement::IDENTITY),
        }
    }

    /// The geometry that queries meet.
    #[inline]
    pub(crate) fn asset<'a>(&'a self, scene: &'a Scene, slot: u32) -> Option<&'a Asset> {
        let placed = &self.placed[slot as usize];
        match placed.source {
            Source::Nothing => None,
            Source::Shared => Some(&scene.stocks[placed.stock].asset),
            Source::Posed => scene.picked_asset(slot),
            Source::Own => self.own_asset(slot),
        }
    }

    #[cold]
    fn own_asset(&self, slot: u32) -> Option<&Asset> {
        self.own.get(&slot)
    }

    /// From the space of an object's asset to the world.
    pub(crate) fn asset_to_world(&self, slot: u32) -> DAffine3 {
        let world = &self.worlds[slot as usize];
        if matches!(self.placed[slot as usize].source, Source::Own) { invertible_part(world) } else { *world }
    }

    fn is_posed(&self, slot: u32) -> bool {
        matches!(self.placed[slot as usize].source, Source::Posed)
    }

    /// A box that holds the object, found without posing it. `None` if it has no end.
    fn world_bounds(&self, scene: &Scene, slot: u32) -> Option<Bounds> {
        if self.is_posed(slot) {
            return scene
                .posing(slot)
                .map(|(rig, pose)| rig.bounds(pose).transformed(&self.worlds[slot as usize]));
        }
        let Some(asset) = self.asset(scene, slot) else { return Some(Bounds::EMPTY) };
        asset.bounds_under(&self.asset_to_world(slot))
    }
}

/// What flattened geometry leaves to its placement: the translation, for precision, and a mirror, to keep the front.
fn invertible_part(world: &DAffine3) -> DAffine3 {
    let mirror = if world.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
    DAffine3::from_mat3_translation(DMat3::from_diagonal(DVec3::new(mirror, 1.0, 1.0)), world.translation)
}

fn tree_over(objects: &[(u32, Bounds)]) -> Bvh {
    let all = objects.iter().map(|(_, bounds)| *bounds).fold(Bounds::EMPTY, Bounds::union);
    let frame = Frame::new(&all, Frame::anchor_among(objects.len(), |at| objects[at].1.centre()));
    let mut items: Vec<Item> =
        objects.iter().map(|(slot, bounds)| frame.enclose(bounds).numbered(*slot)).collect();
    let mut tree = Bvh::build(frame, &mut items, 1, Threads::One);
    tree.number_leaves(&items);
    tree
}
