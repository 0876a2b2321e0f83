mod clouds;
mod surfaces;

use std::fmt::Write;
use std::path::Path;

use eframe::egui::{Key, Modifiers, PointerButton, Rect, Shape, vec2};
use glam::{DVec3, dvec3};

use super::{User, facing_tiles};

/// Writes a file, opens it, and looks squarely down its z axis.
fn facing(path: &Path, contents: impl AsRef<[u8]>) -> User {
    std::fs::write(path, contents).unwrap();
    let mut user = User::new();
    user.open(path);
    user.key(Modifiers::COMMAND, if user.viewer().viewport.camera.z_up { Key::Num7 } else { Key::Num1 });
    user.key(Modifiers::NONE, Key::Num5);
    user
}

impl User {
    fn color_of(&self, point: impl Into<DVec3>) -> [u8; 3] {
        self.color_at(self.pixel(point.into()))
    }

    fn uploaded_bytes(&self) -> u64 {
        self.viewer().renderer.geometry_cache.uploaded_bytes()
    }
}

/// The channel that is clearly the strongest: 0 for red, 1 for green and 2 for blue.
fn hue(color: [u8; 3]) -> Option<usize> {
    (0..3).find(|&one| (0..3).all(|other| other == one || color[one] > color[other].saturating_add(40)))
}

fn is_backdrop(color: [u8; 3]) -> bool {
    color.iter().all(|&channel| channel < 115) && color[0] < color[2]
}

#[test]
fn hovering_and_selecting_upload_no_geometry() {
    const SIDE: u32 = 40;
    let mut obj = String::new();
    (0..SIDE * SIDE).for_each(|v| writeln!(obj, "v {} {} 0", v % SIDE, v / SIDE).unwrap());
    for v in (1..SIDE * (SIDE - 1)).filter(|v| v % SIDE != 0) {
        writeln!(obj, "f {v} {} {} {}", v + 1, v + SIDE + 1, v + SIDE).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sheet.obj"), obj).unwrap();
    let mut user = User::new();
    user.open(&folder.path().join("sheet.obj"));

    for mode in ["Face", "Edge", "Vertex"] {
        let before = user.uploaded_bytes();
        user.press(mode);
        let uploaded = user.uploaded_bytes();
        assert!(uploaded > 0 && (mode != "Vertex" || uploaded > before), "uploads are counted");
        let mut hovered = Vec::new();
        for position in [5.5, 20.5, 30.5] {
            user.click(user.pixel(dvec3(position, position, 0.0)));
            hovered.push(user.viewer().viewport.hover.unwrap().element.unwrap());
        }
        assert!(hovered.is_sorted_by(|a, b| a < b), "{hovered:?}");
        assert_eq!(user.uploaded_bytes(), uploaded);
    }

    user.press("Face");
    user.press("Id buffer");
    for position in [5.5, 20.5] {
        user.move_to(user.pixel(dvec3(position, position, 0.0)));
        assert!(user.hovered().is_some());
        assert_eq!(user.viewer().ids.borrow().upload_count(), 1);
    }
}

#[test]
fn the_camera_orbits_zooms_to_the_cursor_and_frames() {
    let mut user = User::new();
    let (red, white) = (user.pixel_of("red ball"), user.pixel_of("white ball"));
    user.move_to(white);
    user.send(eframe::egui::Event::Zoom(1.5));
    assert!(user.pixel_of("white ball").distance(white) < 0.01);
    assert!(user.pixel_of("red ball").distance(white) > red.distance(white) * 1.3);

    let red = user.pixel_of("red ball");
    user.button(PointerButton::Secondary, true, white);
    user.move_to(white + vec2(-60.0, 0.0));
    user.button(PointerButton::Secondary, false, white + vec2(-60.0, 0.0));
    assert!(user.pixel_of("red ball").distance(red) > 5.0 && user.selected().is_empty());

    user.press("red ball");
    user.key(Modifiers::NONE, Key::F);
    assert!(user.pixel_of("red ball").distance(user.viewer().viewport.rect.center()) < 1.0);
}

#[test]
fn a_section_plane_uncovers_what_was_behind() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    for label in ["Face", "Cut", "Z", "Show the id buffer"] {
        user.press(label);
    }
    user.click(user.pixel(dvec3(0.5, 0.5, 0.0)));
    assert_eq!(user.selected_elements("tiles"), [2]);
}

#[test]
fn the_snap_marker_sits_on_a_vertex() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Snap");
    user.move_to(user.pixel(dvec3(1.0, 1.0, 0.0)) + vec2(4.0, 4.0));
    assert_eq!(user.viewer().viewport.hover_info.as_ref().unwrap().snap.unwrap().point, [1.0, 1.0, 0.0]);
}

#[test]
fn the_arm_plays_and_its_heat_follows_the_selected_joint() {
    let mut user = User::new();
    let start = user.position("fingertip");
    user.press("Play");
    user.0.run_steps(5);
    user.press("Pause");
    assert!(user.position("fingertip").distance(start) > 0.5);

    user.press("Heat map");
    let [lower, upper] = ["shoulder", "wrist"].map(|joint| {
        user.press(joint);
        user.step();
        let editor = &user.viewer().editor;
        let heat = editor.heat_map.weights(&editor.document).unwrap();
        assert_eq!(heat.len(), 1);
        heat[0].1.influences()[0].vertex
    });
    assert!(lower == 0 && upper > 200, "{lower} {upper}");
}

#[test]
fn a_face_is_blue_under_the_cursor_and_orange_when_selected() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    let [left, right] = [0.5, 1.5].map(|x| user.pixel(dvec3(x, 0.5, 0.0)));
    let warmth = |user: &User| {
        [left, right]
            .map(|at| user.color_at(at))
            .map(|[red, _, blue]| (i32::from(red) - i32::from(blue)) / 40)
    };
    assert_eq!(warmth(&user), [0, 0]);
    user.click(left);
    assert_eq!(warmth(&user).map(i32::signum), [1, 0], "it looks selected while still under the cursor");
    let [_, hovered_green, _] = user.color_at(left);
    user.move_to(right);
    assert_eq!(warmth(&user).map(i32::signum), [1, -1]);
    assert!(hovered_green > user.color_at(left)[1] + 20, "and lighter than once the cursor has left");
}

#[test]
fn all_the_faces_of_a_hovered_surface_are_blue() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Measure");
    let is_blue = |user: &User| matches!(user.color_of([1.5, 0.5, 0.0]), [red, _, blue] if blue > red + 50);
    assert!(!is_blue(&user));
    user.move_to(user.pixel(dvec3(0.4, 0.3, 0.0)));
    user.finish_measuring();
    assert!(is_blue(&user));
}

#[test]
fn a_hidden_face_is_not_drawn_and_nothing_is_uploaded_for_that() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    let (middle, uploaded) = ([1.5, 0.5, 0.0], user.uploaded_bytes());
    user.click(user.pixel(middle.into()));
    user.key(Modifiers::NONE, Key::H);
    assert!(is_backdrop(user.color_of(middle)) && !is_backdrop(user.color_of([0.9, 0.5, 0.0])));
    user.key(Modifiers::COMMAND, Key::Z);
    assert!(!is_backdrop(user.color_of(middle)));
    assert_eq!(user.uploaded_bytes(), uploaded);
}

#[test]
fn a_hidden_group_of_a_baked_scene_is_not_drawn() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let mesh = pick3d::Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap().with_groups(&[7, 9]).unwrap();
    let (mut scene, mut baked) = (pick3d::Scene::new(), Vec::new());
    let mesh = scene.add_geometry(mesh);
    scene.add(pick3d::Object::new(mesh).hidden_groups([9])).unwrap();
    scene.bake(&mut baked).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let user = facing(&folder.path().join("square.pick3d"), baked);
    assert_eq!([[0.7, 0.3, 0.0], [0.3, 0.7, 0.0]].map(|at| is_backdrop(user.color_of(at))), [false, true]);
}

#[test]
fn a_label_is_painted_as_the_rectangle_that_is_picked() {
    let (mut scene, mut baked) = (pick3d::Scene::new(), Vec::new());
    let label = scene.add_geometry(pick3d::Marker::rectangle([120.0, 20.0], [0.0, -10.0]).unwrap());
    scene.add(pick3d::Object::new(label).name("label")).unwrap();
    scene.bake(&mut baked).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing(&folder.path().join("label.pick3d"), baked);
    let expected = Rect::from_center_size(user.pixel_of("label") - vec2(0.0, 10.0), vec2(120.0, 20.0));
    user.move_to(expected.left_top() + vec2(2.0, 2.0));
    assert_eq!(user.hovered().unwrap(), "label");
    let is_label = |shape: &Shape| matches!(shape, Shape::Rect(painted) if painted.rect == expected);
    assert!(user.0.output().shapes.iter().any(|clipped| is_label(&clipped.shape)));
}

#[test]
fn the_leaf_is_drawn_where_it_is_picked() {
    let mut user = User::new();
    user.press("leaf");
    user.key(Modifiers::NONE, Key::F);
    user.key(Modifiers::ALT, Key::A);
    let middle = user.viewer().viewport.rect.center().round() + vec2(40.5, 0.5);
    let column: Vec<_> = (-40..20).map(|step| middle + vec2(0.0, step as f32 * 2.0)).collect();
    let viewer = user.viewer();
    let view = viewer.viewport.camera.camera_frame(viewer.viewport.rect, 1.0).unwrap().view;
    let (query, leaf) = (viewer.editor.document.scene().query(&view), user.object("leaf").id());
    let picked: Vec<_> = column
        .iter()
        .map(|at| query.pick([at.x, at.y]).unwrap().is_some_and(|hit| hit.object == leaf))
        .collect();
    let is_green =
        |&at| matches!(user.color_at(at), [red, green, blue] if green > red.max(blue).saturating_add(15));
    let differences =
        column.iter().map(is_green).zip(&picked).filter(|(drawn, picked)| drawn != *picked).count();
    // Only a pixel on a border may differ.
    let borders = picked.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!(borders >= 3 && differences <= borders, "{differences} differences, {borders} borders");
}

#[test]
fn a_selected_object_shows_through_what_hides_it() {
    let mut user = User::new();
    user.key(Modifiers::COMMAND, Key::Num1);
    let foot = user.pixel(dvec3(0.2, 0.6, -1.7));
    user.move_to(foot);
    assert!(user.hovered().unwrap().ends_with("ball"));
    user.press("leaf");
    let [red, ..] = user.color_at(foot);
    user.press("arm");
    assert!(user.color_at(foot)[0] > red);
}
