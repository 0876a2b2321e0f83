use std::f64::consts::TAU;
use std::fmt::Write;
use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, OutputCommand, vec2};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};

use super::{User, facing_tiles};
use crate::quantity::Precision;

/// In the plate's hole, on its top, on its slope and on its front.
const BORE: DVec3 = dvec3(-8.457, 3.078, 7.3);
const TOP: DVec3 = dvec3(19.0, 0.0, 10.0);
const SLOPE: DVec3 = dvec3(35.0, 8.0, 5.0);
const FRONT: DVec3 = dvec3(12.0, -20.0, 5.0);
const CORNER: DVec3 = dvec3(30.0, -20.0, 10.0);

/// A plate 40 wide and 10 thick, with a hole 18 across and one end sloping at 45 degrees. A tab floats 7 above it.
fn measuring_a_plate(folder: &Path) -> User {
    let mut obj = String::from("o plate\n");
    for (z, end) in [(0, 40.0), (10, 30.0)] {
        let rim =
            (0..48).map(|step| (TAU * f64::from(step) / 48.0).sin_cos()).map(|(y, x)| [9.0 * x, 9.0 * y]);
        for [x, y] in rim.chain([[end, 20.0], [-30.0, 20.0], [-30.0, -20.0], [end, -20.0]]) {
            writeln!(obj, "v {x} {y} {z}").unwrap();
        }
    }
    let (rim, corner) = (|step: u32| 1 + step % 48, |quarter: u32| 49 + quarter % 4);
    let fans = (0..48).map(|step| (rim(step), rim(step + 1), corner(step / 12)));
    let sides = (0..4).map(|quarter| (corner(quarter + 1), corner(quarter), rim(12 * quarter + 12)));
    // Each triangle of the bottom has its twin on the top, and a wall on its first side.
    for (a, b, c) in fans.chain(sides) {
        let [d, e, f] = [a, b, c].map(|vertex| vertex + 52);
        writeln!(obj, "f {a} {b} {c}\nf {f} {e} {d}\nf {b} {a} {d} {e}").unwrap();
    }
    obj +=
        "o tab\nv -30 10 17\nv -10 20 17\nv -30 20 17\nv -30 20 37\nv -10 20 37\nf -5 -4 -3\nf -3 -4 -1 -2\n";
    std::fs::write(folder.join("plate.obj"), obj).unwrap();
    let mut user = User::new();
    user.open(&folder.join("plate.obj"));
    user.key(Modifiers::NONE, Key::U);
    user.key(Modifiers::NONE, Key::M);
    user
}

impl User {
    pub(super) fn finish_measuring(&mut self) {
        while self.viewer().viewport.measuring.waited.is_some() {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.step();
        }
        self.step();
    }

    /// The title and the first size of what is at a point.
    pub(super) fn size_at(&mut self, point: DVec3) -> Option<String> {
        self.move_to(self.pixel(point) + vec2(1.0, 1.0));
        self.finish_measuring();
        let (document, measuring) = (&self.viewer().editor.document, &self.viewer().viewport.measuring);
        let entity = measuring.hovered.entity.as_ref()?;
        Some(format!("{}: {}", entity.title(document), Precision::of(document).quantity(&entity.sizes[0])))
    }

    fn measure(&mut self, points: [DVec3; 2]) -> String {
        points.into_iter().for_each(|point| self.click(self.pixel(point) + vec2(1.0, 1.0)));
        self.finish_measuring();
        self.results().pop().unwrap()
    }

    fn results(&self) -> Vec<String> {
        let results = self.viewer().viewport.measuring.results.iter();
        results.map(|result| result.text(&self.viewer().editor.document)).collect()
    }

    fn copy(&mut self) -> Vec<OutputCommand> {
        self.send(Event::Copy);
        self.0.output().platform_output.commands.clone()
    }
}

#[test]
fn hovering_gives_the_size_of_a_hole_an_edge_and_a_plane() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = measuring_a_plate(folder.path());
    for (point, size) in [
        (dvec3(0.0, -9.0, 10.0), "Circle: diameter 18"),
        (dvec3(15.0, -20.0, 10.0), "Edge: length 60"),
        (dvec3(30.0, 0.0, 10.0), "Midpoint: edge length 40"),
        (CORNER, "Corner: at X 30   Y -20   Z 10"),
        (FRONT, "Plane: area 650"),
        (BORE, "Hole: diameter 18"),
    ] {
        assert_eq!(user.size_at(point).unwrap(), size);
    }
    assert_eq!(user.viewer().viewport.measuring.hovered.entity.as_ref().unwrap().faces.len(), 48);
    assert!(user.0.query_by_label("18").is_some());
    assert_eq!(user.size_at(dvec3(0.0, -20.0, -15.0)), None);
}

#[test]
fn two_clicks_give_a_distance_or_an_angle_that_is_kept_copied_and_removed() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = measuring_a_plate(folder.path());
    let [rim, top_edge] = [dvec3(0.0, -9.0, 10.0), dvec3(15.0, -20.0, 10.0)];
    let cases = [
        ([rim, CORNER], "Circle to corner: distance 36.056, X 30   Y 20   Z 0"),
        ([BORE, FRONT], "Hole to plane: distance 20, X 0   Y 20   Z 0"),
        ([top_edge, dvec3(-15.0, -20.0, 0.0)], "Edge to edge: distance 10, X 0   Y 0   Z 10"),
        ([TOP, SLOPE], "Plane to plane: angle 135°"),
        ([dvec3(37.0, -20.0, 3.0), dvec3(20.0, -20.0, 0.0)], "Edge to edge: angle 45°"),
        ([TOP, BORE], "Plane to hole: angle 90°"),
        ([SLOPE, top_edge], "Plane to edge: angle 135°"),
        ([BORE, BORE], "Hole: diameter 18, depth 10, centre X 0   Y 0   Z 5, area 565.083"),
    ];
    for (points, text) in cases {
        assert_eq!(user.measure(points), text);
    }
    assert!(user.selected().is_empty());
    user.key(Modifiers::NONE, Key::B);
    let all = cases.map(|(_, text)| text);
    assert_eq!(user.copy(), [OutputCommand::CopyText(all.join("\n"))]);
    user.0.get_all_by_label("Remove").next().unwrap().click();
    user.step();
    assert_eq!(user.results(), all[1..]);
}

#[test]
fn escape_and_a_click_on_nothing_drop_the_first_click() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = measuring_a_plate(folder.path());
    user.click(user.pixel(CORNER));
    user.finish_measuring();
    user.key(Modifiers::NONE, Key::Escape);
    user.click(user.pixel(FRONT));
    user.click(user.pixel(dvec3(0.0, -20.0, -15.0)));
    user.measure([TOP, SLOPE]);
    assert_eq!(user.results(), ["Plane to plane: angle 135°"]);
    user.press("Remove all");
    assert!(user.results().is_empty());
}

#[test]
fn the_gap_between_objects_is_marked_while_one_of_them_is_moved() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = measuring_a_plate(folder.path());
    user.press("Objects");
    let (tab, gap) = (dvec3(-20.0, 20.0, 28.0), "“plate” to “tab”: distance 7, X 0   Y 0   Z 7");
    assert_eq!(user.measure([TOP, tab]), gap);
    user.press("Move");
    user.drag(&[user.pixel(tab), user.pixel(tab) + vec2(0.0, -20.0)]);
    assert_eq!(user.results(), [format!("{gap} (moved since)")]);
    user.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.results(), [gap]);
}

#[test]
fn a_section_is_at_the_typed_coordinate_and_its_cap_is_measured() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = measuring_a_plate(folder.path());
    user.press("Cut");
    user.fill_in("offset", "20,5");
    let cap = dvec3(20.5, -8.0, 5.0);
    assert_eq!(user.size_at(cap).unwrap(), "Plane: area 400");
    assert_eq!(user.measure([BORE, cap]), "Hole to plane: distance 20.5, X 20.5   Y 0   Z 0");

    // The camera is on the other side along Y, and the cut still faces it.
    user.press("Y");
    user.fill_in("offset", "-15");
    assert_eq!(user.size_at(dvec3(12.0, -15.0, 5.0)).unwrap(), "Plane: area 650");
    assert_eq!(user.viewer().viewport.measuring.hovered.entity.as_ref().unwrap().snapped.section, Some(0));
}

#[test]
fn a_hidden_face_is_measured_through() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_tiles(folder.path());
    let middle = dvec3(0.4, 0.4, 0.0);
    user.press("Measure");
    assert_eq!(user.size_at(middle).unwrap(), "Plane: area 2");
    user.press("Face");
    user.press("Rectangle");
    user.click(user.pixel(middle));
    user.key(Modifiers::NONE, Key::H);
    user.move_to(user.pixel(middle));
    assert_eq!(user.viewer().viewport.hover.unwrap().element, Some(2));
    user.press("Measure");
    assert_eq!(user.size_at(middle).unwrap(), "Plane: area 0.36");
    assert_eq!(user.size_at(middle + DVec3::X).unwrap(), "Plane: area 1");
}

#[test]
fn points_are_measured_between_vertices() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = measuring_a_plate(folder.path());
    user.press("Points");
    let points = [dvec3(-30.0, -20.0, 0.0), CORNER];
    assert_eq!(user.measure(points), "Point to point: distance 60.828, X 60   Y 0   Z 10");
}

#[test]
fn a_section_at_a_surveys_coordinate_fits_in_the_panel() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("survey.xyz");
    std::fs::write(&path, "5400000.123 0 0\n5400040.123 9 9\n").unwrap();
    let mut user = User::facing(&path);
    user.press("Cut");
    user.0.run_steps(2);
    let right = user.0.get_all_by_label("offset").map(|node| node.rect().right()).fold(0.0, f32::max);
    assert!(right < user.0.ctx.content_rect().right() - 4.0, "{right}");
}
