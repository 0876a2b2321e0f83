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

#[test]
fn a_scan_is_cleaned_and_saved_with_its_columns() {
    let folder = tempfile::tempdir().unwrap();
    let source = scan(folder.path());
    let original = std::fs::read_to_string(&source).unwrap();
    let mut user = User::facing(&source);
    user.key(Modifiers::NONE, Key::L);

    user.key(Modifiers::ALT, Key::Z);
    lasso(&mut user, [-0.5, 4.5]);
    user.key(Modifiers::ALT, Key::Z);
    user.key(Modifiers::COMMAND, Key::I);
    assert!(user.0.query_by_label("2 points selected").is_some());
    user.key(Modifiers::NONE, Key::Delete);

    // A deleted point no longer hides the one behind it, whichever way of picking is used.
    let middle = user.pixel(ORIGIN + dvec3(2.0, 0.0, 2.0));
    user.click(middle);
    assert_eq!(user.selected_elements("scan"), [25]);
    user.key(Modifiers::NONE, Key::Delete);
    for method in ["Id buffer", "Ray"] {
        user.press(method);
        user.click(middle);
        assert_eq!(user.selected_elements("scan"), [12], "by {method}");
        lasso(&mut user, [1.5, 7.5]);
        assert_eq!(user.selected_elements("scan").len(), 15, "by {method}");
    }
    user.key(Modifiers::NONE, Key::H);

    let [saved, shown] = ["clean.csv", "shown.laz"].map(|name| folder.path().join(name));
    user.answer_dialogs([&saved, &shown]);
    user.key(Modifiers::COMMAND, Key::S);
    user.step();
    assert!(user.0.query_by_label("Saved clean.csv, with the 15 points hidden here.").is_some());
    assert!(std::fs::read_to_string(saved).unwrap().lines().eq(original.lines().take(26)));
    assert_eq!(std::fs::read_to_string(source).unwrap(), original);

    user.key(Modifiers::COMMAND, Key::E);
    user.step();
    let model = Loader::new().attributes(true).load(shown).unwrap();
    let (id, cloud) = only_geometry(&model);
    assert_eq!(model.intensities(id).unwrap()[..4], [100.0, 101.0, 105.0, 106.0]);
    assert_eq!((cloud.vertex_count(), cloud.position(3)), (10, Some((ORIGIN + dvec3(1.0, 0.0, 1.0)).into())));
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
    User::facing(&folder.join("cabinet.obj"))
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

#[test]
fn what_the_source_would_lose_is_told_before_it_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("tagged.ply");
    let vertices = "element vertex 3\nproperty float x\nproperty float y\nproperty float z";
    let original = format!(
        "ply\nformat ascii 1.0\n{vertices}\nproperty list uchar int views\nend_header\n0 0 0 1 7\n1 0 0 0\n0 1 0 0\n"
    );
    std::fs::write(&source, &original).unwrap();
    let mut user = User::new();
    user.open(&source);
    let requests = user.answer_dialogs([&source]);
    user.key(Modifiers::COMMAND, Key::S);
    user.press("Choose another name");
    user.0.run_steps(2);
    assert_eq!(requests.borrow()[1].name.as_deref(), Some("tagged-edited.ply"));
    for (answer, is_kept) in [("Cancel", true), ("Replace", false)] {
        user.answer_dialogs([&source]);
        user.key(Modifiers::COMMAND, Key::S);
        assert!(user.0.query_by_label_contains("views").is_some());
        user.press(answer);
        assert_eq!(std::fs::read(&source).unwrap() == original.as_bytes(), is_kept);
    }
}
