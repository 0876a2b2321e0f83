use pick3d::{Selection, Target};
use pick3d_testkit::Random;
use serde_json::{Value, json};

use crate::fixtures::{TARGETS, ids, random_selection, selection, within};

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
