//! What an export keeps of a model's look, and what it says of the rest.

use std::fs;
use std::path::Path;

use glam::{DMat4, DVec3, Vec3};
use pick3d::{Selection, Target};
use pick3d_io::Export;
use serde_json::{Value, json};

use super::appearance::{folder, object, open, picture, read, tiles};
use super::*;

/// Gives the warnings.
pub(super) fn save(export: Export, path: &Path) -> String {
    export.save_with_warnings(path).unwrap().iter().map(|warning| format!("{warning}\n")).collect()
}

pub(super) fn save_all(model: &Model, path: &Path) -> String {
    save(Export::new(model, &Selection::all(model.scene(), Target::Object)), path)
}

pub(super) fn document(path: &Path) -> Value {
    let bytes = fs::read(path).unwrap();
    serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(*bytes[12..].first_chunk().unwrap()) as usize])
        .unwrap()
}

/// For each distinct corner, in hundredths: its world position, where it samples its texture, its world normal and
/// its colour. What it lacks is zero, or white.
fn looks(model: &Model) -> Vec<[i32; 11]> {
    let mut all = Vec::new();
    for (id, _) in meshes(model) {
        let (object, appearance) = (model.scene().object(id).unwrap(), model.appearance(id).unwrap());
        let (Some(Geometry::Mesh(mesh)), world) = (object.picked_geometry(), object.world_transform()) else {
            panic!()
        };
        let world = DMat4::from_cols_array_2d(&world);
        for (face, vertex) in mesh.triangles().flat_map(|it| it.vertices.map(|vertex| (it.face, vertex))) {
            let texture = appearance.material(face).and_then(|it| model.materials()[it].base_color_texture());
            let uv = texture.map_or([0.0; 2], |texture| {
                let ([a, b, c], [u, v]) =
                    (texture.uv_transform(), appearance.uv(face, vertex).unwrap_or_default());
                [0, 1].map(|axis| a[axis] * f64::from(u) + b[axis] * f64::from(v) + c[axis])
            });
            let normal = Vec3::from(appearance.normal(face, vertex).unwrap_or_default()).as_dvec3();
            let normal = world.inverse().transpose().transform_vector3(normal).normalize_or_zero().to_array();
            let position = world.transform_point3(mesh.position(vertex).unwrap().into()).to_array();
            let color = appearance.vertex_color(vertex).unwrap_or([1.0; 4]).map(f64::from);
            let numbers = [&position[..], &uv, &normal, &color[..3]].concat();
            all.push(std::array::from_fn(|index| (numbers[index] * 100.0).round() as i32));
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}

fn images(model: &Model) -> Vec<Vec<u8>> {
    let textures = model.materials().iter().filter_map(|material| material.base_color_texture());
    textures.map(|texture| model.decode_image(texture.image()).unwrap().rgba).collect()
}

fn files(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

#[test]
fn every_corner_looks_the_same_after_a_mirror_and_a_change_of_format() {
    let folder = folder();
    let sources =
        [read(tiles().glb()), open(folder.path().join("box.obj")), open(folder.path().join("scan.ply"))];
    for (source, mut model) in sources.into_iter().enumerate() {
        let turn = DMat4::from_rotation_z(0.5) * DMat4::from_scale(DVec3::new(-2.0, 1.0, 3.0));
        for id in Vec::from_iter(model.scene().objects()) {
            model.scene_mut().object_mut(id).unwrap().set_transform(turn.to_cols_array_2d()).unwrap();
        }
        // PLY cannot hold the two normals at the box's edge.
        for name in ["a.glb", "a.obj", "a.ply"].into_iter().filter(|&name| (source, name) != (1, "a.ply")) {
            save_all(&model, &folder.path().join(name));
            let back = open(folder.path().join(name));
            assert_eq!(warnings(&back), "");
            assert_eq!(looks(&back), looks(&model), "{source} as {name}");
            assert_eq!(images(&back), images(&model), "{source} as {name}");
        }
    }
}

#[test]
fn a_glb_has_whole_materials_and_only_those_that_it_uses() {
    let (source, folder) = (tiles(), tempfile::tempdir().unwrap());
    let (model, mut selection, path) =
        (read(source.text()), Selection::new(Target::Face), folder.path().join("a.glb"));
    selection.insert(object(&model, 0), 1).unwrap();
    assert_eq!(save(Export::new(&model, &selection), &path), "");

    let (saved, mut material) = (document(&path), source["materials"][1].clone());
    material["extensions"]["KHR_materials_clearcoat"]["clearcoatTexture"]["index"] = 0.into();
    material["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 1.into();
    assert_eq!(saved["materials"], json!([material]));
    assert_eq!(saved["textures"], json!([{"source": 0}, {"source": 0, "sampler": 0}]));
    assert_eq!(saved["samplers"], json!([source["samplers"][1]]));
    assert_eq!(saved["images"].as_array().unwrap().len(), 1);
    assert!(fs::read(&path).unwrap().windows(picture().len()).any(|bytes| bytes == picture()));
    assert_eq!(saved["extensionsUsed"], json!(["KHR_materials_clearcoat", "KHR_texture_transform"]));
    let names = |file: &Value| {
        Vec::from_iter(file[0]["primitives"][0]["attributes"].as_object().unwrap().keys().cloned())
    };
    assert_eq!(names(&saved["meshes"]), names(&source["meshes"]));
    assert_eq!(saved["accessors"][0]["count"], 3);
}

#[test]
fn an_obj_keeps_its_polygons_its_digits_and_its_statements() {
    let folder = folder();
    assert_eq!(save_all(&open(folder.path().join("box.obj")), &folder.path().join("my part.obj")), "");
    let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_mentions(
        &text("my part.obj"),
        &["mtllib my_part.mtl\n", "v 1.0 0.0 0.0 0.0 0.5 0.0\n", "vt 0.3 0.9\n"],
    );
    assert_mentions(&text("my part.obj"), &["usemtl paint\nf 2/1/2 5/2/2 6/3/2 3/4/2\n"]);
    let wood = "newmtl wood\nmap_Kd -s 2 4 1 -o 0.5 0.25 0 -clamp on my_part_old_oak.png\n";
    assert_mentions(&text("my_part.mtl"), &[wood, "newmtl paint\nKd 0.25 0.5 1\nKs 1 1 1\nd 0.5\n"]);
    assert_eq!(fs::read(folder.path().join("my_part_old_oak.png")).unwrap(), picture());
}

#[test]
fn a_ply_mesh_keeps_its_other_columns_and_its_comments() {
    let folder = folder();
    let (model, mut selection) = (open(folder.path().join("scan.ply")), Selection::new(Target::Face));
    selection.insert(object(&model, 0), 1).unwrap();
    let path = folder.path().join("a.ply");
    assert_eq!(
        save(Export::new(&model, &selection), &path),
        "left out of the PLY file: the faces' \"label\"\n"
    );
    let bytes = fs::read(&path).unwrap();
    assert_mentions(
        &String::from_utf8_lossy(&bytes),
        &["comment offset 12 34\nelement", "uchar blue\nproperty short quality\n"],
    );
    assert!(bytes.windows(5).any(|row| row == [1, 2, 3, 10, 0]) && bytes.ends_with(&[40, 50, 60, 255]));
}

#[test]
fn each_format_names_what_it_leaves_out() {
    let folder = folder();
    let [obj, ply] = ["box.obj", "scan.ply"].map(|name| open(folder.path().join(name)));
    let mut lit = tiles();
    lit["extensionsUsed"] = json!(["KHR_materials_variants"]);
    lit["nodes"][0]["camera"] = 0.into();
    lit["images"][0] = json!({"uri": "gone.png"});
    let cases: [(Model, &str, &[&str]); 12] = [
        (open(folder.path().join("box.obj")), "a.ply", &["names of the 2 objects", "normals"]),
        (
            read(tiles().text()),
            "a.stl",
            &["STL", "colours", "materials", "normals", "tangents", "texture coordinates"],
        ),
        (read(tiles().text()), "a.obj", &["tangents", "\"_HEAT\"", "KHR_materials_clearcoat", "wrap modes"]),
        (read(tiles().text()), "a.ply", &["materials", "tangents"]),
        (read(lit.text()), "a.glb", &["KHR_materials_variants", "cameras", "could not be read"]),
        (read(skins::arm().text()), "a.glb", &["animations", "skins"]),
        (read(lines_and_points::OBJ), "a.stl", &["lines", "points"]),
        (obj, "a.glb", &["\"Ks\""]),
        (ply, "a.obj", &["the colours of faces", "the column \"quality\"", "comments"]),
        (read("v 5000000.01 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"), "a.stl", &["32-bit", "1.0e-2"]),
        (tiles().load(), "a.glb", &["no texture coordinates", "`attributes`"]),
        (read(baked::baked(&tiles().load())), "a.obj", &["no texture coordinates", "baked"]),
    ];
    for (model, name, words) in cases {
        assert_mentions(&save_all(&model, &folder.path().join(name)), words);
    }
    assert_eq!(save_all(&read(stl::TEXT), &folder.path().join("a.glb")), "");
}

#[test]
fn side_files_replace_nothing_but_an_earlier_exports_library() {
    let (source, target) = (folder(), tempfile::tempdir().unwrap());
    let (model, path) = (open(source.path().join("box.obj")), target.path().join("a.obj"));
    for name in ["a.mtl", "a_old_oak.png"] {
        fs::write(target.path().join(name), "someone's").unwrap();
    }
    let mut lid = Selection::new(Target::Object);
    lid.insert_object(object(&model, 1)).unwrap();
    save(Export::new(&model, &lid), &path);
    save_all(&model, &path);
    assert_eq!(files(target.path()), ["a-2.mtl", "a.mtl", "a.obj", "a_old_oak-2.png", "a_old_oak.png"]);
    assert_eq!(fs::read(target.path().join("a.mtl")).unwrap(), b"someone's");

    // A copy of the export still needs that library.
    let copy = target.path().join("copy.obj");
    fs::copy(&path, &copy).unwrap();
    let model = open(&copy);
    save(Export::new(&model, &lid), &path);
    assert_eq!(open(&copy).materials()[1].base_color(), [0.25, 0.5, 1.0, 0.5]);

    fs::create_dir(target.path().join("b.obj")).unwrap();
    let before = files(target.path());
    let error = Export::new(&model, &lid).save(target.path().join("b.obj")).unwrap_err();
    assert_eq!((error.code(), files(target.path())), (pick3d_io::ErrorCode::Unwritable, before));
}

#[test]
fn names_in_a_model_are_neither_paths_nor_statements_and_only_images_are_copied() {
    let (mut file, target) = (tiles(), tempfile::tempdir().unwrap());
    file["images"][1]["name"] = "../../up here".into();
    file["materials"][0] = json!({"name": "a\nKd 0"});
    file["materials"][1]["name"] = "a_Kd 0".into();
    save_all(&read(file.text()), &target.path().join("a.obj"));
    assert_eq!(files(target.path()), ["a.mtl", "a.obj", "a__._.._up_here.png"]);
    assert!(
        open(target.path().join("a.obj")).materials().iter().map(|it| it.name()).eq(["a_Kd 0", "a_Kd 0_1"])
    );

    let source = folder();
    fs::write(source.path().join("lib/old oak.png"), "a letter").unwrap();
    let model = open(source.path().join("box.obj"));
    assert_mentions(&warnings(&model), &["old oak.png\": is in no known image format"]);
    assert_mentions(&save_all(&model, &source.path().join("b.obj")), &["images could not be read"]);
    assert_eq!(files(source.path()), ["b.mtl", "b.obj", "box.obj", "lib", "scan.ply"]);
}

#[test]
fn normals_turn_with_a_pose() {
    let (mut file, folder) =
        (builder::Gltf::new(json!([{"mesh": 0, "weights": [1]}])), tempfile::tempdir().unwrap());
    file.primitive()["attributes"]["NORMAL"] = file.floats(&[[0.0, 0.6, 0.8]; 3]).into();
    file.primitive()["targets"] = json!([{"POSITION": file.floats(&[[0.0; 3], [0.0; 3], [0.0, -1.0, 1.0]])}]);
    assert_mentions(&save_all(&read(file.text()), &folder.path().join("a.glb")), &["morph targets"]);
    assert!(looks(&open(folder.path().join("a.glb"))).iter().all(|corner| corner[5..8] == [0, -80, 60]));
}

#[test]
fn a_glb_gets_the_normals_and_the_material_that_readers_need() {
    let model = read("v 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0 0\nvn 0 0 0\nvn 2 0 0\nf 1/1/1 2/1/2 3/1/2\n");
    let folder = tempfile::tempdir().unwrap();
    save_all(&model, &folder.path().join("a.glb"));
    let back = open(folder.path().join("a.glb"));
    let face = back.appearance(object(&back, 0)).unwrap();
    assert_eq!([face.normal(0, 0), face.normal(0, 1)], [Some([0.0, -1.0, 0.0]), Some([1.0, 0.0, 0.0])]);
    assert_eq!(back.materials()[face.material(0).unwrap()].base_color(), [1.0; 4]);
}

#[test]
fn a_texture_at_a_path_on_another_machine_is_found_beside_the_model() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("a.obj"), "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3").unwrap();
    fs::write(path("a.mtl"), "newmtl a\nmap_Kd C:\\Users\\me\\old oak.png").unwrap();
    assert_mentions(&warnings(&open(path("a.obj"))), &["skipped a texture", "absolute paths"]);

    fs::write(path("old oak.png"), picture()).unwrap();
    let model = open(path("a.obj"));
    assert_mentions(&warnings(&model), &["old oak.png", "in the model's folder"]);
    save_all(&model, &path("a.glb"));
    assert_eq!(images(&open(path("a.glb"))).len(), 1);
}

#[test]
fn smoothing_groups_are_named_as_lost_unless_there_are_normals() {
    let folder = tempfile::tempdir().unwrap();
    let lost = |statements| {
        let model = read(format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{statements}\nf 1 2 3"));
        save_all(&model, &folder.path().join("a.obj"))
    };
    assert_eq!(lost("s 1"), "left out of the OBJ file: smoothing groups\n");
    assert_eq!(["s off", "s 0", "vn 0 0 1\ns 1"].map(lost), [""; 3]);
}
