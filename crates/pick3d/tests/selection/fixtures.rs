use std::collections::BTreeSet;

use pick3d::{Geometry, Object, ObjectId, Operation, Scene, Selection, Target};
use pick3d_testkit::Random;

pub(crate) const ELEMENTS: [Target; 3] = [Target::Face, Target::Edge, Target::Vertex];
pub(crate) const TARGETS: [Target; 4] = [Target::Object, Target::Face, Target::Edge, Target::Vertex];
pub(crate) const OPERATIONS: [Operation; 5] =
    [Operation::Replace, Operation::Add, Operation::Subtract, Operation::Toggle, Operation::Intersect];

pub(crate) fn scene_of(geometry: impl Into<Geometry>) -> (Scene, ObjectId) {
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(geometry);
    let object = scene.add(Object::new(geometry)).unwrap();
    (scene, object)
}

/// The ids of the first objects of any scene.
pub(crate) fn ids<const COUNT: usize>() -> [ObjectId; COUNT] {
    let mut scene = Scene::new();
    std::array::from_fn(|_| scene.add(Object::group()).unwrap())
}

/// A selection written out. A whole object stands as its element 0.
pub(crate) type Listed = BTreeSet<(ObjectId, u32)>;

pub(crate) fn listed(selection: &Selection) -> Listed {
    let objects = selection.objects();
    match selection.target() {
        Target::Object => objects.map(|object| (object, 0)).collect(),
        _ => objects.flat_map(|object| selection.elements(object).map(move |at| (object, at))).collect(),
    }
}

pub(crate) fn selection(target: Target, members: impl IntoIterator<Item = (ObjectId, u32)>) -> Selection {
    let mut selection = Selection::new(target);
    for (object, element) in members {
        match target {
            Target::Object => selection.insert_object(object).unwrap(),
            _ => selection.insert(object, element).unwrap(),
        };
    }
    selection
}

pub(crate) fn within(object: ObjectId, target: Target, elements: impl IntoIterator<Item = u32>) -> Selection {
    selection(target, elements.into_iter().map(|element| (object, element)))
}

/// Few or many elements, near the ends of words, of blocks and of the numbers themselves.
pub(crate) fn random_selection(target: Target, random: &mut Random) -> Selection {
    let objects = ids::<4>();
    let (count, spread) = ([0, 1, 3, 300][random.below(4)], [1, 70][random.below(2)]);
    let mut member = |_| {
        let start = [0, 480, 1 << 31, u32::MAX - 69][random.below(4)];
        (objects[random.below(4)], start + random.below(spread) as u32)
    };
    selection(target, (0..count).map(&mut member))
}
