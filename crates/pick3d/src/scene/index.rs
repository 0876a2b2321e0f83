//! What queries need to know of the objects: where each is in the world, and one tree over them all.
//!
//! The tree ignores the hierarchy. It skips a missed subtree just as well, and stays fast however the caller nests.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3};

use super::slots::Key;
use super::{Asset, ObjectId, Scene};
use crate::bvh::{Bvh, Frame, Item};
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
    /// The slot in the tree, if there is just one.
    pub(crate) lone: Option<u32>,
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
    pub(crate) layers: u32,
    pub(crate) hidden: bool,
    /// Whether the placement changes anything.
    pub(crate) is_moved: bool,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Nothing,
    Shared(u32),
    Own,
}

impl Placed {
    const VACANT: Self = Self {
        placement: Placement::IDENTITY,
        tag: 0,
        id: ObjectId(Key { slot: 0, generation: 0 }),
        source: Source::Nothing,
        layers: 0,
        hidden: true,
        is_moved: false,
    };
}

impl Index {
    pub(super) fn of(scene: &Scene) -> Self {
        let capacity = scene.objects.capacity();
        let mut index = Self {
            placed: collect_roomy(std::iter::repeat_n(Placed::VACANT, capacity)),
            worlds: vec![DAffine3::IDENTITY; capacity],
            own: HashMap::new(),
            tree: tree_over(&[]),
            unbounded: Vec::new(),
            lone: None,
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
        index.tree = tree_over(&bounded);
        index.lone = if let [(slot, _)] = bounded[..] { Some(slot) } else { None };
        index
    }

    /// Works out an object from its parent, which must have been placed.
    fn place(&mut self, scene: &Scene, slot: u32) {
        let object = &scene.objects[slot].object;
        let (mut world, mut hidden) = (DAffine3::from_mat4(object.transform), object.hidden);
        if let Some(parent) = object.parent {
            world = self.worlds[parent.index()] * world;
            hidden |= self.placed[parent.index()].hidden;
        }
        let (source, placement) = match (object.geometry, Placement::of(&world)) {
            (Some(geometry), Some(placement)) => (Source::Shared(geometry.0.slot), placement),
            (Some(geometry), None) if world.is_finite() => {
                self.flatten(&scene.assets[geometry.0.slot], slot, world)
            }
            _ => (Source::Nothing, Placement::IDENTITY),
        };
        let id = ObjectId(scene.objects.key(slot));
        self.worlds[slot as usize] = world;
        self.placed[slot as usize] = Placed {
            placement,
            tag: object.tag,
            id,
            source,
            layers: object.layers,
            hidden,
            is_moved: placement != Placement::IDENTITY,
        };
    }

    fn flatten(&mut self, shared: &Asset, slot: u32, world: DAffine3) -> (Source, Placement) {
        let rest = invertible_part(&world);
        match shared.geometry.flattened(rest.matrix3 * world.matrix3).zip(Placement::of(&rest)) {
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
        match self.placed[slot as usize].source {
            Source::Nothing => None,
            Source::Shared(geometry) => Some(&scene.assets[geometry]),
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

    /// `None` if the object has no end.
    pub(crate) fn world_bounds(&self, scene: &Scene, slot: u32) -> Option<Bounds> {
        let Some(asset) = self.asset(scene, slot) else { return Some(Bounds::EMPTY) };
        Some(asset.bounds?.transformed(&self.asset_to_world(slot)))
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
