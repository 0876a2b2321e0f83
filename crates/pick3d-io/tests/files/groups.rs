use serde_json::json;

use super::builder::*;
use super::*;

const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

/// Each face of each mesh, as its group and that one's name. A baked copy must say the same.
fn groups(model: &Model) -> String {
    let describe = |model: &Model| {
        let of_mesh = |(id, mesh): (ObjectId, &Mesh)| {
            let of_face = |face| match mesh.group_of(face) {
                Some(group) => format!("{group}{}", model.group_name(id, group).unwrap_or_default()),
                None => "-".into(),
            };
            Vec::from_iter((0..mesh.face_count() as u32).map(of_face)).join(" ")
        };
        Vec::from_iter(meshes(model).map(of_mesh)).join(", ")
    };
    let opened = load(baked::baked(model));
    assert_eq!(describe(&load(baked::baked(&opened))), describe(model));
    describe(model)
}

fn obj(statements: &str) -> String {
    VERTICES.to_owned() + &statements.replace(';', "\n").replace('F', "f 1 2 3")
}

#[test]
fn obj_groups_inside_an_object_come_before_materials() {
    for (statements, expected) in [
        ("F;F", "- -"),
        ("o a;g left;usemtl red;F;g right;F;g left;F", "0left 1right 0left"),
        ("o a;F;g door;F;o b;F;g default;g door;l 1 2;F;g;F", "1 0door, 1 0door 1"),
        ("o a;F;usemtl red;F;o b;F;usemtl unused;usemtl dark blue;F", "2 0red, 0red 1dark blue"),
        ("g a;usemtl red;F;g b;usemtl blue;F;g a;F", "0red 1blue, 1blue"),
    ] {
        assert_eq!(groups(&load(obj(statements))), expected, "{statements}");
    }
}

/// Three triangles in one primitive, and one in another.
fn two_primitives() -> Gltf {
    let mut file = Gltf::new(json!([{"mesh": 0}]));
    let positions = file.floats(&[TRIANGLE; 3].concat());
    file["meshes"][0]["primitives"] =
        json!([{"attributes": {"POSITION": positions}, "material": 1}, {"attributes": {"POSITION": 0}}]);
    file["materials"] = json!([{"name": 5}, {"name": "glass"}]);
    file
}

fn with_ids(attribute: &str, ids: [f32; 3]) -> Gltf {
    let mut file = two_primitives();
    let ids = file.floats(&ids.map(|id| [[id]; 3]).concat());
    file.primitive()["attributes"][attribute] = ids.into();
    file
}

#[test]
fn gltf_feature_ids_come_before_materials() {
    assert_eq!(groups(&Gltf::new(json!([{"mesh": 0}])).load()), "-");
    assert_eq!(groups(&two_primitives().load()), "1glass 1glass 1glass 2");
    assert_eq!(groups(&with_ids("_BATCHID", [7.0, 1.0, 299.999]).load()), "7 1 300 4294967295");

    let mut file = with_ids("_FEATURE_ID_3", [1.0, 0.0, 2.0]);
    let sets = json!([{"texture": {"index": 0}}, {"attribute": 3, "propertyTable": 1}]);
    file.primitive()["extensions"] = json!({"EXT_mesh_features": {"featureIds": sets}});
    let (values, offsets) = (file.view("wallTür".as_bytes()), file.view(&[0, 0, 4, 0, 8, 0]));
    let name = json!({"values": values, "stringOffsets": offsets, "stringOffsetType": "UINT16"});
    file["extensions"] = json!({"EXT_structural_metadata": {"propertyTables": [{}, {"count": 2, "properties": {"Name": name}}]}});
    let model = file.load();
    assert_eq!((groups(&model), warnings(&model)), ("1Tür 0wall 2 4294967295".into(), String::new()));

    file["bufferViews"][values]["byteLength"] = 5.into();
    assert_eq!(groups(&file.load()), "1 0 2 4294967295");
    assert_mentions(&warnings(&file.load()), &["property table 1", "name 1"]);
}

#[test]
fn faults_in_feature_ids_do_not_stop_a_load() {
    let model = with_ids("_BATCHID", [3.0, -1.0, f32::NAN]).load();
    assert_eq!(groups(&model), "3 4294967295 4294967295 4294967295");
    assert_mentions(&warnings(&model), &["primitive 0", "_BATCHID", "element 3"]);

    let mut file = two_primitives();
    file.primitive()["attributes"]["_FEATURE_ID_0"] = 99.into();
    file.primitive()["extensions"] = json!({"EXT_mesh_features": {"featureIds": "none"}});
    assert_mentions(&warnings(&file.load()), &["feature ids", "no accessor 99"]);
}

#[test]
fn only_features_and_obj_groups_are_separate_parts_and_only_on_request() {
    for (text, can_be) in [
        (obj("o a;g left;F"), true),
        (obj("o a;usemtl red;F"), false),
        (with_ids("_BATCHID", [0.0; 3]).text(), true),
        (two_primitives().text(), false),
    ] {
        for asked in [false, true] {
            let model = Loader::new().separate_parts(asked).load_bytes(text.as_bytes(), "sample").unwrap();
            assert_eq!(meshes(&model).next().unwrap().1.has_separate_parts(), asked && can_be);
        }
    }
}
