use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::dvec3;
use pick3d::Target;

use super::{User, facing_tiles};
use crate::settings::Tool;

#[test]
fn hovering_names_the_object_and_selects_nothing() {
    let mut user = User::new();
    user.move_to(user.pixel_of("red ball"));
    user.step();
    assert_eq!(user.hovered().unwrap(), "red ball");
    assert!(user.0.query_by_label("hit").is_some());
    assert!(user.selected().is_empty());
    user.move_to(user.pixel_of("light"));
    assert_eq!(user.hovered().unwrap(), "light");
    user.move_to(user.viewer().viewport.rect.left_top() + vec2(20.0, 20.0));
    assert_eq!(user.hovered(), None);
}

#[test]
fn every_key_of_a_slow_frame_counts() {
    let mut user = User::new();
    let modifiers = Modifiers::NONE;
    let press = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    user.0.input_mut().events.extend([press(Key::Num3), press(Key::L)]);
    user.step();
    assert_eq!(user.viewer().editor.selection().target(), Target::Face);
    assert!(user.viewer().settings.tool == Tool::Lasso);
}

#[test]
fn clicks_replace_add_and_toggle_and_can_be_undone() {
    let mut user = User::new();
    user.click(user.pixel_of("red ball"));
    assert_eq!(user.selected(), ["red ball"]);
    user.hold(Modifiers::SHIFT);
    user.click(user.pixel_of("white ball"));
    assert_eq!(user.selected(), ["red ball", "white ball"]);
    user.hold(Modifiers::COMMAND);
    user.click(user.pixel_of("red ball"));
    assert_eq!(user.selected(), ["white ball"]);
    user.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.selected(), ["red ball", "white ball"]);
    user.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.selected(), ["white ball"]);
    user.press("crate");
    assert_eq!(user.selected(), ["crate"]);
}

#[test]
fn clicks_in_one_place_cycle_by_ray_and_by_buffer() {
    let mut user = User::new();
    user.key(Modifiers::COMMAND, Key::Num7);
    user.key(Modifiers::NONE, Key::Num5);
    for method in ["Ray", "Id buffer"] {
        user.press(method);
        user.click(user.pixel_of("white ball"));
        for name in ["parcel", "crate", "cart", "parcel"] {
            user.click(user.pixel_of("parcel"));
            assert_eq!(user.selected(), [name], "by {method}");
        }
    }
}

#[test]
fn bounds_catch_the_corner_that_a_ray_misses() {
    let mut user = User::new();
    user.key(Modifiers::COMMAND, Key::Num7);
    user.key(Modifiers::NONE, Key::Num5);
    let corner = user.pixel(user.position("blue ball") + dvec3(-0.68, 0.0, -0.68));
    for (method, expected) in [("Ray", None), ("Bounds", Some("blue ball")), ("Id buffer", None)] {
        user.press(method);
        user.move_to(corner);
        assert_eq!(user.hovered().as_deref(), expected, "by {method}");
    }
}

#[test]
fn a_lasso_previews_its_selection_while_it_is_drawn() {
    let mut user = User::new();
    user.key(Modifiers::NONE, Key::L);
    let (red, white) = (user.pixel_of("red ball"), user.pixel_of("white ball"));
    let path =
        [red + vec2(-5.0, -5.0), white + vec2(5.0, -5.0), white + vec2(5.0, 5.0), red + vec2(-5.0, 5.0)];
    user.press_and_move(&path);
    assert_eq!(user.viewer().viewport.gestures.preview().unwrap().len(), 2);
    assert!(user.selected().is_empty());
    user.button(PointerButton::Primary, false, path[3]);
    assert_eq!(user.selected(), ["red ball", "white ball"]);
}

#[test]
fn marquees_reach_hidden_faces_only_in_x_ray() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    let [a, b, c] =
        [dvec3(0.1, 0.1, 0.0), dvec3(0.6, 0.6, 0.0), dvec3(1.5, 0.5, 0.0)].map(|point| user.pixel(point));
    user.drag(&[a, b]);
    assert_eq!(user.selected_elements("tiles"), [0]);
    user.press("X-ray");
    user.drag(&[a, b]);
    assert_eq!(user.selected_elements("tiles"), [0, 2]);
    user.press("Brush");
    user.drag(&[c, c + vec2(10.0, 0.0)]);
    assert_eq!(user.selected_elements("tiles"), [1]);
}

#[test]
fn clicks_select_faces_edges_and_vertices() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    user.press("Face");
    user.click(user.pixel(dvec3(1.5, 0.5, 0.0)));
    assert_eq!(user.selected_elements("tiles"), [1]);
    user.press("Vertex");
    assert_eq!(user.selected_elements("tiles"), [1, 2, 4, 5]);
    user.click(user.pixel(dvec3(0.0, 1.0, 0.0)) + vec2(3.0, -3.0));
    assert_eq!(user.selected_elements("tiles"), [3]);
    user.press("Edge");
    user.click(user.pixel(dvec3(1.0, 0.5, 0.0)) + vec2(3.0, 0.0));
    let edge = user.selected_elements("tiles")[0];
    assert_eq!(user.object("tiles").picked_geometry().unwrap().edge(edge), Some([1, 4]));
}

#[test]
fn a_joint_is_reached_before_its_skin() {
    let mut user = User::new();
    for name in ["elbow", "arm", "elbow"] {
        user.click(user.pixel_of("elbow"));
        assert_eq!(user.selected(), [name]);
    }
}

#[test]
fn hidden_objects_are_out_of_reach_until_they_are_shown() {
    let mut user = User::new();
    user.press("cart");
    user.key(Modifiers::NONE, Key::H);
    user.move_to(user.pixel_of("parcel"));
    assert_eq!(user.hovered(), None);
    user.key(Modifiers::COMMAND, Key::A);
    assert!(
        ["red ball", "parcel", "floor"].map(|name| user.selected().contains(&name.into()))
            == [true, false, false]
    );
    user.key(Modifiers::NONE, Key::L);
    user.key(Modifiers::ALT, Key::H);
    assert_eq!(user.hovered().unwrap(), "parcel");
}

#[test]
fn a_flood_stops_at_creases_and_linked_faces_do_not() {
    let mut user = User::new();
    user.press("Face");
    user.click(user.pixel_of("parcel"));
    user.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::L);
    assert_eq!(user.selected_elements("parcel").len(), 1);
    user.key(Modifiers::COMMAND, Key::L);
    assert_eq!(user.selected_elements("parcel").len(), 6);
    user.click(user.pixel_of("red ball"));
    user.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::L);
    assert_eq!(
        user.selected_elements("red ball").len(),
        user.object("red ball").picked_geometry().unwrap().face_count()
    );
}

#[test]
fn an_object_of_faces_and_lines_is_enclosed_and_cycled_through_as_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kite.obj");
    let kite = "o kite\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0.5 0.5 0.1\nv 0.5 -3 0.1\nf 1 2 3\nl 4 5\n";
    std::fs::write(&path, kite).unwrap();
    let mut user = User::new();
    user.open(&path);
    user.key(Modifiers::COMMAND, Key::Num1);
    user.key(Modifiers::NONE, Key::Num5);
    user.press("Rectangle");
    user.press("Select only what is wholly inside");
    for (bottom, pieces) in [(-3.2, 2), (-1.0, 0)] {
        user.drag(&[dvec3(-0.3, 2.2, 0.0), dvec3(2.3, bottom, 0.0)].map(|corner| user.pixel(corner)));
        assert_eq!(user.selected().len(), pieces);
    }

    // The line is in reach too, and is not another candidate.
    let sail = user.object("kite").id();
    for _ in 0..2 {
        user.click(user.pixel(dvec3(0.5, 0.3, 0.0)) + vec2(3.0, 0.0));
        assert!(user.viewer().editor.selection().objects().eq([sail]));
    }
}

#[test]
fn the_outliners_search_lists_what_matches_under_its_ancestors() {
    let mut user = User::new();
    user.key(Modifiers::COMMAND, Key::F);
    user.send(Event::Text("PARC".into()));
    user.step();
    let listed =
        ["cart", "crate", "parcel", "wheel 1", "red ball"].map(|it| user.0.query_by_label(it).is_some());
    assert_eq!(listed, [true, true, true, false, false]);
    user.key(Modifiers::NONE, Key::L);
    assert_ne!(user.viewer().settings.tool, Tool::Lasso);
    user.press("parcel");
    assert_eq!(user.selected(), ["parcel"]);
}
