use eframe::egui::{Event, Key, Modifiers, PointerButton, Vec2, vec2};
use glam::{DMat3, DMat4, DVec3, dvec3};

use super::User;

#[test]
fn the_gizmo_moves_along_its_axis_and_undo_restores_exactly() {
    let mut user = User::new();
    user.press("Move");
    let (start, pixel) = (user.position("red ball"), user.pixel_of("red ball"));
    user.click(pixel);
    let along_x = (user.pixel(start + DVec3::X) - pixel).normalized();
    user.drag(&[pixel + along_x * 60.0, pixel + along_x * 80.0, pixel + along_x * 110.0 + vec2(0.0, 15.0)]);
    let end = user.position("red ball");
    assert!(end.x > start.x + 0.5 && (end - start).with_x(0.0).length() < 1e-9, "{end}");
    user.key(Modifiers::COMMAND, Key::Z);
    assert_eq!((user.position("red ball"), user.selected()), (start, vec!["red ball".into()]));
    user.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(user.position("red ball"), end);
}

#[test]
fn a_ring_turns_in_steps_while_ctrl_is_held() {
    let mut user = User::new();
    user.key(Modifiers::COMMAND, Key::Num1);
    user.key(Modifiers::NONE, Key::Num5);
    user.press("red ball");
    user.press("Rotate");
    let at =
        |degrees: f32| user.pixel_of("red ball") + eframe::egui::Vec2::angled(-degrees.to_radians()) * 90.0;
    let path = [at(40.0), at(60.0), at(87.0)];
    user.hold(Modifiers::COMMAND);
    user.drag(&path);
    let x = DMat4::from_cols_array_2d(&user.object("red ball").transform()).x_axis;
    assert!((x.y.atan2(x.x).to_degrees() - 45.0).abs() < 1e-9, "{x}");
}

#[test]
fn a_child_follows_the_cursor_and_escape_puts_it_back() {
    let mut user = User::new();
    user.press("Move");
    let (start, cart, pixel) = (user.position("parcel"), user.position("cart"), user.pixel_of("parcel"));
    let goal = pixel + vec2(-20.0, -60.0);
    user.press_and_move(&[pixel, goal]);
    assert!(user.pixel_of("parcel").distance(goal) < 2.0);
    assert_eq!(user.position("cart"), cart);
    user.key(Modifiers::NONE, Key::Escape);
    user.button(PointerButton::Primary, false, goal);
    assert_eq!(user.position("parcel"), start);
}

#[test]
fn a_spring_lags_and_then_settles_as_one_step() {
    let mut user = User::new();
    user.press("Spring");
    let (start, pixel) = (user.position("red ball"), user.pixel_of("red ball"));
    let goal = pixel + vec2(0.0, -120.0);
    user.press_and_move(&[pixel, goal]);
    assert!(user.pixel_of("red ball").distance(goal) > 20.0);
    user.button(PointerButton::Primary, false, goal);
    user.0.run_steps(20);
    assert!(user.pixel_of("red ball").distance(goal) < 8.0);
    user.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.position("red ball"), start);
}

#[test]
fn sliding_keeps_a_ball_on_the_floor() {
    let mut user = User::new();
    user.press("Slide");
    let start = user.position("white ball");
    user.drag(&[user.pixel(start), user.pixel(dvec3(0.0, 0.4, 3.2))]);
    let end = user.position("white ball");
    assert!(end.distance(start) > 1.0 && (end.y - start.y).abs() < 0.01, "{end}");
}

#[test]
fn a_drag_on_a_newly_opened_model_moves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::new();
    let (start, pixel) = (user.position("red ball"), user.pixel_of("red ball"));
    user.drag(&[pixel, pixel + vec2(5.0, 5.0)]);
    assert_eq!((user.position("red ball"), user.selected()), (start, vec!["red ball".into()]));
    user.press("Move");
    user.open(&super::tiles(folder.path()));
    let pixel = user.pixel(dvec3(0.5, 0.5, 0.0));
    user.drag(&[pixel, pixel + vec2(30.0, 5.0)]);
    assert_eq!((user.position("tiles"), user.selected()), (DVec3::ZERO, vec!["tiles".into()]));
}

#[test]
fn a_move_is_typed_while_it_lasts_or_afterwards() {
    let mut user = User::new();
    user.press("Move");
    let (start, pixel) = (user.position("parcel"), user.pixel_of("parcel"));
    let moved_by = |user: &User, shift| (user.position("parcel") - start).abs_diff_eq(shift, 1e-12);
    user.click(pixel);
    let up = (user.pixel(start + DVec3::Y) - pixel).normalized();
    user.press_and_move(&[pixel + up * 60.0, pixel + up * 80.0]);
    user.send(Event::Text("1.59".into()));
    user.key(Modifiers::NONE, Key::Backspace);
    user.button(PointerButton::Primary, false, pixel + up * 80.0);
    assert!(moved_by(&user, dvec3(0.0, 1.5, 0.0)));
    user.fill_in("X", "-2");
    assert!(moved_by(&user, dvec3(-2.0, 1.5, 0.0)));
    user.key(Modifiers::COMMAND, Key::Z);
    assert!(moved_by(&user, dvec3(0.0, 1.5, 0.0)));
    user.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.position("parcel"), start);
}

#[test]
fn a_turn_and_a_scale_are_typed_and_nonsense_moves_nothing() {
    let mut user = User::new();
    user.key(Modifiers::COMMAND, Key::Num1);
    user.key(Modifiers::NONE, Key::Num5);
    user.press("red ball");
    let axes =
        |user: &User| DMat3::from_mat4(DMat4::from_cols_array_2d(&user.object("red ball").transform()));
    let (start, center, pixel) = (axes(&user), user.position("red ball"), user.pixel_of("red ball"));
    let drag_and_type = |user: &mut User, path: [Vec2; 2], text: &str| {
        user.press_and_move(&path.map(|offset| pixel + offset));
        user.send(Event::Text(text.into()));
        user.key(Modifiers::NONE, Key::Enter);
        user.button(PointerButton::Primary, false, pixel);
    };
    user.press("Scale");
    let knob = [vec2(88.0, 0.0), vec2(110.0, 0.0)];
    drag_and_type(&mut user, knob, "-3");
    assert_eq!(axes(&user), start);
    assert_eq!(
        user.viewer().editor.notice.as_ref().unwrap(),
        "Nothing was moved, as “-3” is not a factor above 0."
    );
    drag_and_type(&mut user, knob, "3");
    let stretched = DMat3::from_diagonal(dvec3(3.0, 1.0, 1.0)) * start;
    assert!(axes(&user).abs_diff_eq(stretched, 1e-9));

    user.press("Rotate");
    drag_and_type(&mut user, [-0.7, -1.0].map(|angle| Vec2::angled(angle) * 90.0), "30");
    let turned = |degrees: f64| DMat3::from_rotation_z(degrees.to_radians()) * stretched;
    assert!(axes(&user).abs_diff_eq(turned(30.0), 1e-9));
    user.fill_in("Angle", "-200");
    assert!(axes(&user).abs_diff_eq(turned(-200.0), 1e-9));
    assert!(user.position("red ball").abs_diff_eq(center, 1e-6));
}
