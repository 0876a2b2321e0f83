use std::sync::Arc;

use pick3d::{Baked, Object, Ray, Scene};

use crate::file::{self, baked};
use crate::questions::{answers, edit};
use crate::sample::{sample, sample_with_edits, sample_with_groups, spot};

#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

/// Never replace these: every later release must read them.
static VERSION_1: &Aligned<[u8]> = &Aligned(*include_bytes!("version-1.baked"));
static VERSION_2: &Aligned<[u8]> = &Aligned(*include_bytes!("version-2.baked"));
static VERSION_3: &Aligned<[u8]> = &Aligned(*include_bytes!("version-3.baked"));
static VERSION_4: &Aligned<[u8]> = &Aligned(*include_bytes!("version-4.baked"));
const STORED_CELLS: u32 = 12;

#[track_caller]
fn assert_same(a: &Scene, b: &Scene) {
    let (a, b) = (answers(a), answers(b));
    assert_eq!(a.len(), b.len());
    a.iter().zip(&b).for_each(|(a, b)| assert_eq!(a, b));
}

#[test]
fn a_baked_scene_answers_as_its_source_does_before_and_after_edits() {
    let mut source = sample_with_edits(30).unwrap();
    let bytes: Arc<[u8]> = baked(&source).into();
    let file = Baked::new(bytes.clone()).unwrap();
    let mut opened = file.scene().unwrap();
    assert_same(&source, &opened);
    assert!(baked(&opened) == *bytes);

    edit(&mut source);
    edit(&mut opened);
    assert_same(&source, &opened);
    assert_same(&source, &Scene::from_baked(baked(&opened)).unwrap());
    file.verify().unwrap();
}

#[test]
fn the_handles_of_removed_objects_stay_dead() {
    let mut scene = Scene::new();
    let removed = scene.add(Object::group()).unwrap();
    scene.remove(removed).unwrap();
    let mut opened = Scene::from_baked(baked(&scene)).unwrap();
    assert_eq!(opened.add(Object::group()).unwrap().index(), removed.index());
    assert!(opened.object(removed).is_err());
}

#[test]
fn bytes_open_at_any_alignment() {
    struct Shifted(Vec<u8>, usize);
    impl AsRef<[u8]> for Shifted {
        fn as_ref(&self) -> &[u8] {
            &self.0[self.1..]
        }
    }
    let source = sample(6).unwrap();
    for shift in [1, 16, 32, 48, 64] {
        let shifted = Shifted([vec![0; shift], baked(&source)].concat(), shift);
        assert_same(&source, &Scene::from_baked(shifted).unwrap());
    }
}

#[test]
fn another_layout_is_rebuilt_from_the_source_data_alone() {
    let source = sample_with_edits(30).unwrap();
    let mut bytes = baked(&source);
    for (_, range) in
        file::sections(&bytes).into_iter().filter(|(kind, _)| [b"INDX", b"TREE"].contains(&kind))
    {
        bytes[range].fill(0xa5);
    }
    file::set_word(&mut bytes, file::LAYOUT, 1000);
    file::reseal(&mut bytes);
    let file = Baked::new(bytes).unwrap();
    assert!(file.needs_rebuild());
    assert_same(&source, &file.scene().unwrap());
}

#[test]
fn attachments_come_back_by_name() {
    let mut bytes = Vec::new();
    Scene::new().bake_with(&[("a", b"first"), ("", b""), ("b", b"second")], &mut bytes).unwrap();
    let file = Baked::new(bytes).unwrap();
    let get = |name| file.attachment(name).unwrap().map(|it| it.verified().unwrap().to_vec());
    assert_eq!(
        ["b", "", "a", "c"].map(get),
        [Some(b"second".into()), Some(vec![]), Some(b"first".into()), None]
    );
}

#[test]
fn a_file_of_each_version_gives_its_answers() {
    assert_holds(&VERSION_1.0, &sample(STORED_CELLS).unwrap());
    assert_holds(&VERSION_2.0, &sample(STORED_CELLS).unwrap());
    assert_holds(&VERSION_3.0, &capped_sample());
    assert_holds(&VERSION_4.0, &sample_with_edits(STORED_CELLS).unwrap());
}

fn capped_sample() -> Scene {
    let mut scene = sample_with_groups(STORED_CELLS).unwrap();
    scene.set_caps(true);
    scene
}

fn assert_holds(bytes: &'static [u8], source: &Scene) {
    let file = Baked::new(bytes).unwrap();
    file.verify().unwrap();
    let scene = file.scene().unwrap();
    let ray = Ray::new(spot(6) + glam::DVec3::Z * 9.0, [0.0, 0.0, -1.0]).unwrap();
    let hit = scene.query_world().cast(&ray).unwrap();
    assert_eq!(
        (scene.object(hit.object).unwrap().name(), hit.tag, hit.distance),
        ("pièce 6", u64::MAX - 6, 8.0)
    );
    assert_same(source, &scene);
    assert_eq!(source.has_caps(), scene.has_caps());
}

#[test]
#[ignore = "writes the file of the current format, for when that is new"]
fn write_the_sample() {
    let bytes = baked(&sample_with_edits(STORED_CELLS).unwrap());
    std::fs::write(format!("tests/baked/version-{}.baked", file::word(&bytes, file::VERSION)), bytes)
        .unwrap();
}
