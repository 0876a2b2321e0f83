//! Cleaning a scan and cutting out a part, each from opening the file to reading what was written.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};
use pick3d::Geometry;
use pick3d_io::{Loader, Model};

use super::User;

/// Survey coordinates, which `f32` cannot hold.
const ORIGIN: DVec3 = dvec3(512_345.125, 5_412_345.375, 310.5);

/// A red texel and a blue one.
const PNG: &[u8] = &[
    137, 80, 78, 71, 13, 10, 26, 10, 0, 0, 0, 13, 73, 72, 68, 82, 0, 0, 0, 2, 0, 0, 0, 1, 8, 2, 0, 0, 0, 123,
    64, 232, 221, 0, 0, 0, 13, 73, 68, 65, 84, 120, 156, 99, 248, 207, 0, 4, 255, 1, 7, 0, 1, 255, 226, 35,
    158, 89, 0, 0, 0, 0, 73, 69, 78, 68, 174, 66, 96, 130,
];

/// A wall of 5 by 5 points, a stray in front of its middle, and two strays off to the right.
fn scan(folder: &Path) -> PathBuf {
    let wall = (0..25).map(|at| dvec3(f64::from(at % 5), 0.0, f64::from(at / 5)));
    let strays = [dvec3(2.0, -3.0, 2.0), dvec3(7.0, 0.0, 1.0), dvec3(7.0, 0.0, 3.0)];
    let mut csv = String::from("x,y,z,intensity,label\n");
    for (number, point) in wall.chain(strays).enumerate() {
        let [x, y, z] = (ORIGIN + point).to_array();
        writeln!(csv, "{x},{y},{z},{},point {number}", 100 + number).unwrap();
    }
    std::fs::write(folder.join("scan.csv"), csv).unwrap();
    folder.join("scan.csv")
}

fn lasso(user: &mut User, [left, right]: [f64; 2]) {
    let corners = [[left, -0.5], [right, -0.5], [right, 4.5], [left, 4.5]];
    user.drag(&corners.map(|[x, z]| user.pixel(ORIGIN + dvec3(x, 0.0, z))));
}

fn only_geometry(model: &Model) -> (pick3d::ObjectId, &Geometry) {
    let scene = model.scene();
    let all: Vec<_> =
        scene.objects().filter_map(|id| Some((id, scene.object(id).ok()?.picked_geometry()?))).collect();
    assert_eq!(all.len(), 1);
    all[0]
}

/// Four squares in a row. The first two are the door, and the last three are painted with a texture.
fn facing_cabinet(folder: &Path) -> User {
    let mut obj = String::from("mtllib cabinet.mtl\no cabinet\nvn 0 0.6 0.8\n");
    for (x, y) in (0..5).flat_map(|x| [(x, 0), (x, 1)]) {
        writeln!(obj, "v {x} {y} 0\nvt {} {y}", f64::from(x) / 4.0).unwrap();
    }
    for (at, heading) in (1..).step_by(2).zip(["g door\nusemtl steel", "usemtl paint", "g side", ""]) {
        let corners = [at, at + 2, at + 3, at + 1].map(|vertex| format!("{vertex}/{vertex}/1"));
        writeln!(obj, "{heading}\nf {}", corners.join(" ")).unwrap();
    }
    let mtl = "newmtl steel\nKd 0.5 0.5 0.5\nnewmtl paint\nKd 1 1 1\nmap_Kd paint.png\n";
    for (name, bytes) in
        [("cabinet.obj", obj.as_bytes()), ("cabinet.mtl", mtl.as_bytes()), ("paint.png", PNG)]
    {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    let mut user = User::new();
    user.open(&folder.join("cabinet.obj"));
    user.key(Modifiers::COMMAND, Key::Num1);
    user.key(Modifiers::NONE, Key::Num5);
    user
}

#[test]
fn a_part_is_cut_out_with_its_texture() {
    let [folder, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut user = facing_cabinet(folder.path());
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    user.key(Modifiers::SHIFT, Key::G);
    assert_eq!(user.selected_elements("cabinet"), [0, 1]);
    user.key(Modifiers::NONE, Key::H);
    user.click(user.pixel(dvec3(3.5, 0.5, 0.0)));
    user.key(Modifiers::SHIFT, Key::M);
    assert_eq!(user.selected_elements("cabinet"), [2, 3]);

    for name in ["side.glb", "side.obj"] {
        let path = elsewhere.path().join(name);
        user.answer_dialogs([&path]);
        user.key(Modifiers::COMMAND, Key::E);
        user.step();
        let notice = user.viewer().editor.notice.clone().unwrap();
        assert!(notice.starts_with(&format!("Exported {name}, without what is hidden.")), "{notice}");
        // A GLB file has no groups, and says so.
        assert_eq!(user.0.query_by_label_contains("groups").is_some(), name == "side.glb");
        user.key(Modifiers::NONE, Key::Escape);

        let model = Loader::new().attributes(true).load(path).unwrap();
        let bounds = model.scene().bounds().unwrap();
        assert_eq!((bounds.min(), bounds.max()), ([2.0, 0.0, 0.0], [4.0, 1.0, 0.0]));
        let (id, Geometry::Mesh(mesh)) = only_geometry(&model) else { panic!("{name} has no mesh") };
        let appearance = model.appearance(id).unwrap();
        for (face, vertex) in mesh.triangles().flat_map(|it| it.vertices.map(|vertex| (it.face, vertex))) {
            let [x, y, _] = mesh.position(vertex).unwrap().map(|value| value as f32);
            assert_eq!(appearance.uv(face, vertex), Some([x / 4.0, 1.0 - y]), "{name}");
            assert!((appearance.normal(face, vertex).unwrap()[1] - 0.6).abs() < 1e-6, "{name}");
        }
        let material = &model.materials()[appearance.material(0).unwrap()];
        let image = model.decode_image(material.base_color_texture().unwrap().image()).unwrap();
        assert_eq!((material.name(), &image.rgba[..]), ("paint", &[255, 0, 0, 255, 0, 0, 255, 255][..]));
    }
}

#[test]
fn the_outliner_selects_groups_and_materials() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_cabinet(folder.path());
    user.press("paint");
    assert_eq!(user.selected_elements("cabinet"), [1, 2, 3]);
    assert!(user.0.query_by_label("door").is_none());
    user.0.get_all_by_label("Fold").next().unwrap().click();
    user.step();
    user.press("side");
    assert_eq!(user.selected_elements("cabinet"), [2, 3]);
    user.hold(Modifiers::SHIFT);
    user.click(user.0.get_by_label("steel").rect().center());
    assert_eq!(user.selected_elements("cabinet"), [0, 2, 3]);
}

#[test]
fn a_save_that_drops_something_says_so_before_the_document_is_given_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_cabinet(folder.path());
    user.press("steel");
    user.key(Modifiers::NONE, Key::Delete);
    user.answer_dialogs([folder.path().join("cabinet.stl")]);
    user.key(Modifiers::COMMAND, Key::N);
    user.press("Save");
    user.0.run_steps(2);
    assert!(user.0.query_by_label_contains("Wrote cabinet.stl, with ").is_some());
    assert!(user.0.query_all_by_label_contains("material").any(|node| node.value().is_some()));
    assert_eq!(user.viewer().editor.title(), "cabinet.stl");
    user.press("Go on anyway");
    assert_eq!(user.viewer().editor.title(), "Built-in scene");
}
