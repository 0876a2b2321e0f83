use std::fmt::Write;

use eframe::egui::{Key, Modifiers, vec2};
use glam::{DVec3, dvec3};
use pick3d::{Selection, Target};

use super::{User, facing, hue, is_backdrop};

/// Far from the origin, as a survey is.
const SITE: DVec3 = dvec3(512_000.0, 4_200_000.0, 100.0);

/// A row of points along x, each with the rest of its line.
fn row(header: &str, count: u32, rest: impl Fn(u32) -> String) -> String {
    let mut csv = format!("{header}\n");
    (0..count).for_each(|x| writeln!(csv, "{},{},{}", SITE.x + f64::from(x), SITE.y, rest(x)).unwrap());
    csv
}

fn along(x: u32) -> DVec3 {
    SITE + DVec3::X * f64::from(x)
}

fn set_point_size(user: &mut User, pixels: f64) {
    user.0.state_mut().settings.clouds.point_size = pixels;
    user.step();
}

#[test]
fn a_cloud_shows_its_colors_and_then_what_is_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let rests = ["100,255,0,0,900", "101,0,255,0,500", "102,0,0,255,100"];
    let csv = row("x,y,z,red,green,blue,intensity", 3, |x| rests[x as usize].into());
    let mut user = facing(&folder.path().join("scan.csv"), csv);
    let colors = |user: &User| [0, 1, 2].map(|x| user.color_of(along(x)));
    assert_eq!(colors(&user), [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);

    let uploaded = user.uploaded_bytes();
    user.press("Intensity");
    assert!(colors(&user).iter().all(|&[red, green, blue]| red == green && green == blue));
    assert!(colors(&user).is_sorted_by(|a, b| a[0] > b[0] + 50));
    user.press("Height");
    assert!(colors(&user).is_sorted_by(|a, b| a[1] + 40 < b[1]), "{:?}", colors(&user));
    assert_eq!(user.uploaded_bytes(), uploaded);
}

#[test]
fn blank_columns_are_passed_over_and_outliers_do_not_flatten_a_ramp() {
    let folder = tempfile::tempdir().unwrap();
    let spread = |user: &User| user.color_of(along(55))[1].saturating_sub(user.color_of(along(5))[1]);
    let csv = row("x,y,z,red,green,blue,intensity", 60, |x| {
        format!("100,0,0,0,{}", if x == 30 { 65_535 } else { x })
    });
    assert!(spread(&facing(&folder.path().join("glint.csv"), csv)) > 120);

    let height = |x| if x == 30 { 120.0 } else { 100.0 + f64::from(x) / 100.0 };
    let csv = row("x,y,z,intensity", 60, |x| format!("{},0", height(x)));
    let user = facing(&folder.path().join("bird.csv"), csv);
    assert!(spread(&user) > 120 && hue(user.color_of(along(1))) == Some(2));
}

#[test]
fn a_point_hides_another_from_the_cursor_where_it_is_drawn_over_it() {
    let folder = tempfile::tempdir().unwrap();
    let csv = "x,y,z,red,green,blue\n0,0,1,255,0,0\n0.012,0,0,0,255,0\n-1,0,0,0,0,255\n1,0,0,0,0,255\n";
    let mut user = facing(&folder.path().join("pair.csv"), csv);
    user.press("Depth shading");
    let [front, back] = [dvec3(0.0, 0.0, 1.0), dvec3(0.012, 0.0, 0.0)].map(|point| user.pixel(point));
    assert!((2.0..5.0).contains(&front.distance(back)), "{}", front.distance(back));
    for (size, shown) in [(2.0, 1), (12.0, 0)] {
        set_point_size(&mut user, size);
        user.move_to(back);
        assert_eq!(user.viewer().viewport.hover.unwrap().element, Some(shown as u32));
        user.move_to(back + vec2(0.0, 80.0));
        assert_eq!(hue(user.color_at(back)), Some(shown));
    }
    assert!(is_backdrop(user.color_at(front + vec2(0.0, 8.0))));
}

#[test]
fn depth_shading_darkens_the_foot_of_a_step() {
    let mut csv = String::from("x,y,z,red,green,blue\n");
    for (x, y) in (0..3600).map(|point| (point % 60, point / 60)) {
        writeln!(csv, "{x},{y},{},200,200,200", if x < 30 { 0 } else { 20 }).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing(&folder.path().join("step.csv"), csv);
    set_point_size(&mut user, 12.0);
    for is_shaded in [true, false] {
        let foot = user.pixel(dvec3(30.0, 30.0, 20.0)) - vec2(7.5, 0.0);
        let (foot, floor) = (user.color_at(foot)[0], user.color_of([10.0, 30.0, 0.0])[0]);
        assert!(floor.abs_diff(200) < 4 && (foot + 30 < floor) == is_shaded, "{foot} {floor}");
        user.press("Depth shading");
    }
}

#[test]
fn a_point_is_orange_once_clicked_and_gone_once_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing(&folder.path().join("scan.csv"), row("x,y,z", 5, |_| "100".into()));
    let (point, uploaded) = (user.pixel(along(2)), user.uploaded_bytes());
    user.click(point);
    assert_eq!(hue(user.color_at(point)), Some(0));
    let [red, _, blue] = user.color_at(point + vec2(5.0, 0.0));
    assert!(blue > red.max(130), "a ring shows the hover");
    user.key(Modifiers::NONE, Key::Delete);
    assert!(is_backdrop(user.color_at(point)) && !is_backdrop(user.color_of(along(3))));
    assert_eq!(user.uploaded_bytes(), uploaded);
}

#[test]
fn x_ray_shows_a_selected_point_through_the_one_in_front() {
    let folder = tempfile::tempdir().unwrap();
    let csv = "x,y,z,red,green,blue\n0,0,1,0,255,0\n0,0,0,0,0,255\n1,0,0,0,0,255\n";
    let mut user = facing(&folder.path().join("pair.csv"), csv);
    let mut back = Selection::new(Target::Vertex);
    back.insert(user.object("pair").id(), 1).unwrap();
    user.0.state_mut().editor.select(back);
    user.step();
    assert_eq!(hue(user.color_of(DVec3::ZERO)), Some(1));
    user.key(Modifiers::ALT, Key::Z);
    assert_eq!(hue(user.color_of(DVec3::ZERO)), Some(0));
}

#[test]
fn a_survey_with_a_stray_point_at_the_origin_is_drawn_where_it_is_picked() {
    let folder = tempfile::tempdir().unwrap();
    let point = |step: u32| SITE + dvec3(1.37, 0.61, 0.0) * f64::from(step);
    let mut csv = String::from("x,y,z,red,green,blue\n0,0,0,0,255,0\n");
    (0..12).map(point).for_each(|at| writeln!(csv, "{},{},{},255,0,0", at.x, at.y, at.z).unwrap());
    let mut user = facing(&folder.path().join("stray.csv"), csv);
    user.key(Modifiers::NONE, Key::Num5);
    set_point_size(&mut user, 2.0);
    for step in 0..4 {
        let camera = &mut user.0.state_mut().viewport.camera;
        camera.frame(crate::camera::BoundingSphere { center: point(4 + step), radius: 14.0 }, 1.0);
        camera.orbit(vec2(31.0, -17.0));
        user.step();
        assert!((0..12).all(|step| user.color_of(point(step))[0] > 100));
    }
}
