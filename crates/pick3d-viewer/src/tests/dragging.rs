use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use glam::{DMat4, DVec3, dvec3};

use super::User;

#[test]
fn the_gizmo_moves_along_its_axis_and_undo_restores_exactly() {
    let mut user = User::new();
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
