use pick3d::{Scene, Selection, Target};
use pick3d_testkit::Random;
use serde_json::{Value, json};

use crate::fixtures::{TARGETS, ids, random_selection, selection, within};
use crate::follow::{Editor, assert_stale};

#[test]
fn version_1_stays_as_it_is() {
    let [a, _, c] = ids();
    let faces = selection(Target::Face, [(a, 0), (a, 1), (a, 2), (a, 32), (a, 3201), (c, u32::MAX)]);
    let text = include_str!("version-1.json");
    assert_eq!(serde_json::from_str::<Selection>(text).unwrap(), faces);
    assert_eq!(serde_json::to_value(&faces).unwrap(), serde_json::from_str::<Value>(text).unwrap());

    let bytes = [1, 2, 1, 2, 0, 1, 1, 1, 3];
    assert_eq!(postcard::from_bytes::<Selection>(&bytes).unwrap(), within(c, Target::Edge, [32, 33]));
}

#[test]
fn version_2_stays_as_it_is() {
    let mut editor = Editor::new();
    let [edited, .., untouched] = editor.objects;
    let mut faces = selection(Target::Face, [(edited, 2), (edited, 31), (untouched, 31)]);
    faces.follow(&editor.remove_face(0).mapping).unwrap();
    let text = include_str!("version-2.json");
    assert_eq!(serde_json::to_value(&faces).unwrap(), serde_json::from_str::<Value>(text).unwrap());
    let read: Selection = serde_json::from_str(text).unwrap();
    assert_eq!((read.check(&editor.scene), read), (Ok(()), faces));

    let bytes = [2, 2, 1, 2, 0, 1, 1, 1, 3, 1, 5, 6];
    assert_eq!(postcard::to_allocvec(&postcard::from_bytes::<Selection>(&bytes).unwrap()).unwrap(), bytes);
}

#[test]
fn a_stored_selection_fits_only_the_mesh_that_it_was_made_for() {
    let mut editor = Editor::new();
    let save = |scene: &Scene| {
        let (mut baked, edges) = (Vec::new(), Selection::all(scene, Target::Edge));
        scene.bake(&mut baked).unwrap();
        (baked, serde_json::to_value(&edges).unwrap(), postcard::to_allocvec(&(edges, 7_u8)).unwrap())
    };
    let (mut saved, mut mappings) = (vec![save(&editor.scene)], Vec::new());
    for face in [0, 9] {
        mappings.push(editor.remove_face(face).mapping);
        saved.push(save(&editor.scene));
    }
    for (made, (_, text, bytes)) in saved.iter().enumerate() {
        assert_eq!(text["format"], if made == 0 { 1 } else { 2 });
        let (from_bytes, 7_u8) = postcard::from_bytes(bytes).unwrap() else { panic!("it read too much") };
        for mut edges in [serde_json::from_value::<Selection>(text.clone()).unwrap(), from_bytes] {
            for (opened, (baked, ..)) in saved.iter().enumerate() {
                let checked = edges.check(&Scene::from_baked(baked.clone()).unwrap());
                if opened == made { checked.unwrap() } else { assert_stale(checked) }
            }
            if made < mappings.len() {
                let error = serde_json::to_value(edges.grown(&editor.scene)).unwrap_err().to_string();
                assert!(error.contains("stale in object 0"), "{error}");
            }
            mappings[made..].iter().for_each(|mapping| edges.follow(mapping).unwrap());
            assert_eq!(edges.pruned(&editor.scene), Selection::all(&editor.scene, Target::Edge));
        }
    }
}

#[test]
fn selections_come_back_from_text_and_from_bytes() {
    let mut random = Random::new(4);
    for target in TARGETS.repeat(30) {
        let original = random_selection(target, &mut random);
        let (text, bytes) =
            (serde_json::to_string(&original).unwrap(), postcard::to_allocvec(&original).unwrap());
        assert_eq!(serde_json::from_str::<Selection>(&text).unwrap(), original);
        assert_eq!(postcard::from_bytes::<Selection>(&bytes).unwrap(), original);
        assert!(postcard::from_bytes::<Selection>(&bytes[..random.below(bytes.len())]).is_err());
    }
}

#[test]
fn a_dense_selection_takes_little_more_than_a_bit_an_element() {
    let dense = within(ids::<1>()[0], Target::Vertex, 0..100_000);
    assert!(postcard::to_allocvec(&dense).unwrap().len() * 8 < 130_000);
}

#[test]
fn what_is_wrong_is_named() {
    let object = |index: u32, bits: Value| json!({"index": index, "generation": 0, "bits": bits});
    let stored = |target: &str, objects: &[Value]| json!({"format": 1, "target": target, "objects": objects});
    let cases = [
        (
            json!({"format": 3, "objects": "new"}),
            "is in format 3, but this version of pick3d reads only formats 1 to 2",
        ),
        (json!({"target": "face", "objects": []}), "missing field `format`"),
        (json!({"format": 1, "target": "face", "objects": [], "numberings": [[1, 2]]}), "format 1 has none"),
        (
            json!({"format": 2, "target": "object", "objects": [object(0, json!([]))]}),
            "a numbering for each object",
        ),
        (stored("bone", &[]), "unknown variant `bone`"),
        (
            stored("object", &[object(3, json!([])), object(3, json!([]))]),
            "object 3 of the selection is repeated",
        ),
        (stored("object", &[object(0, json!([[0, [1]]]))]), "but the target is objects"),
        (stored("edge", &[object(0, json!([[5, [0]]]))]), "has no elements"),
        (stored("edge", &[object(0, json!([[0, [1, 1]], [1, [1]]]))]), "overlap"),
        (stored("edge", &[object(0, json!([[134217727, [1, 1]]]))]), "beyond element"),
        (stored("edge", &[object(0, json!([[u32::MAX, [1]]]))]), "beyond element"),
    ];
    for (value, cause) in cases {
        let error = serde_json::from_value::<Selection>(value).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
