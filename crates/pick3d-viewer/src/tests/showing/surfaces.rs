use std::f64::consts::FRAC_PI_2;
use std::fmt::Write;
use std::path::Path;

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::dvec3;
use pick3d::{Selection, Target};

use super::{User, facing, hue, is_backdrop};

fn write_png(path: &Path, [width, height]: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 3]) {
    let mut encoder = png::Encoder::new(std::fs::File::create(path).unwrap(), width, height);
    encoder.set_color(png::ColorType::Rgb);
    let texels: Vec<_> = (0..width * height).flat_map(|at| texel(at % width, at / width)).collect();
    encoder.write_header().unwrap().write_image_data(&texels).unwrap();
}

/// Looks at a unit square whose UVs run from 0 to `reach`, with this material.
fn facing_square(folder: &Path, material: &str, reach: u32) -> User {
    std::fs::write(folder.join("square.mtl"), format!("newmtl paint\n{material}\n")).unwrap();
    let mut obj = String::from("mtllib square.mtl\nusemtl paint\n");
    for [x, y] in [[0, 0], [1, 0], [1, 1], [0, 1]] {
        writeln!(obj, "v {x} {y} 0\nvt {} {}", x * reach, y * reach).unwrap();
    }
    facing(&folder.join("square.obj"), obj + "f 1/1 2/2 3/3 4/4\n")
}

#[test]
fn a_texture_is_upright_and_repeats_or_is_clamped() {
    let folder = tempfile::tempdir().unwrap();
    let quarters = [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255; 3]]];
    write_png(&folder.path().join("quarters.png"), [16, 16], |x, y| quarters[y as usize / 8][x as usize / 8]);
    for (option, beyond) in [("", Some(0)), ("-clamp on", Some(1))] {
        let user = facing_square(folder.path(), &format!("Kd 1 1 1\nmap_Kd {option} quarters.png"), 2);
        let places = [[0.125, 0.375], [0.375, 0.375], [0.125, 0.125], [0.375, 0.125], [0.625, 0.375]];
        let hues = places.map(|[x, y]| hue(user.color_of([x, y, 0.0])));
        assert_eq!(hues, [Some(0), Some(1), Some(2), None, beyond]);
    }
}

#[test]
fn fine_stripes_blend_to_half_the_light_even_in_an_image_too_wide_for_the_gpu() {
    let folder = tempfile::tempdir().unwrap();
    let user = facing_square(folder.path(), "Kd 0.5 0.5 0.5", 1);
    let [gray, ..] = user.color_of([0.5, 0.5, 0.0]);
    for width in [4096, 2 * user.viewer().renderer.gpu.device.limits().max_texture_dimension_2d] {
        write_png(&folder.path().join("stripes.png"), [width, 2], |x, _| [255 * (x % 2) as u8; 3]);
        let user = facing_square(folder.path(), "Kd 1 1 1\nmap_Kd stripes.png", 1);
        for x in [0.21, 0.43, 0.5, 0.77] {
            let [drawn, ..] = user.color_of([x, 0.5, 0.0]);
            assert!(drawn.abs_diff(gray) <= 6, "{drawn} for {gray}, at a width of {width}");
        }
    }
}

#[test]
fn a_damaged_image_is_named_and_its_faces_keep_their_color() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("torn.png");
    write_png(&path, [64, 64], |x, y| [(x * y) as u8; 3]);
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..80]).unwrap();
    let user = facing_square(folder.path(), "Kd 0 1 0\nmap_Kd torn.png", 1);
    assert_eq!(hue(user.color_of([0.5, 0.5, 0.0])), Some(1));
    user.0.get_by_label_contains("1 image is not drawn");
    assert!(user.viewer().renderer.geometry_cache.texture_failures()[0].contains("square.obj"));
}

#[test]
fn vertex_colors_blend_across_a_face() {
    let folder = tempfile::tempdir().unwrap();
    let obj = "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n";
    let user = facing(&folder.path().join("colors.obj"), obj);
    let hues =
        [[0.05, 0.05], [0.9, 0.05], [0.05, 0.9], [0.33, 0.33]].map(|[x, y]| hue(user.color_of([x, y, 0.0])));
    assert_eq!(hues, [Some(0), Some(1), Some(2), None]);
}

/// A sheet that is flat from x = -4 to 0, and then bends away in a fillet of radius 1 with four facets.
fn bent_sheet() -> String {
    let arc = (0..=4).map(|step| (FRAC_PI_2 * f64::from(step) / 4.0).sin_cos());
    let mut obj = String::new();
    for (x, z) in [(-4.0, 1.0)].into_iter().chain(arc) {
        writeln!(obj, "v {x} 0 {z}\nv {x} 4 {z}").unwrap();
    }
    for v in (1..10).step_by(2) {
        writeln!(obj, "f {v} {} {}\nf {v} {1} {}", v + 2, v + 3, v + 1).unwrap();
    }
    obj
}

#[test]
fn a_flat_face_is_evenly_lit_up_to_a_fillet_that_is_smooth() {
    let folder = tempfile::tempdir().unwrap();
    let user = facing(&folder.path().join("sheet.obj"), bent_sheet());
    let light = |x| user.color_of([x, 2.0, 1.0])[0];
    let flat = [-3.9, -2.0, -0.1].map(light);
    assert!(flat.iter().all(|light| light.abs_diff(flat[0]) <= 1), "{flat:?}");
    // The second facet spans 0.38 to 0.71.
    let [before, after, far] = [0.37, 0.4, 0.69].map(light);
    assert!(before.abs_diff(after) <= 3 && after.abs_diff(far) >= 8, "{before} {after} {far}");
}

#[test]
fn a_files_own_normals_win() {
    let folder = tempfile::tempdir().unwrap();
    let obj =
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvn -1 1 1\nvn 1 -1 1\nf 1//1 2//1 3//1\nf 1//2 3//2 4//2\n";
    let user = facing(&folder.path().join("tilted.obj"), obj);
    assert!(user.color_of([0.7, 0.3, 0.0])[0] > user.color_of([0.3, 0.7, 0.0])[0] + 40);
}

/// Looks into a square tube along z, 4 across with a hole 2 across, that is cut at z = 0. A tile lies inside its wall.
fn facing_cut_tube(folder: &Path) -> User {
    let mut obj = String::from("o tube\n");
    for (half, z) in [(2, -1), (2, 1), (1, 1), (1, -1)] {
        for [x, y] in [[-1, -1], [1, -1], [1, 1], [-1, 1]] {
            writeln!(obj, "v {} {} {z}", x * half, y * half).unwrap();
        }
    }
    for (ring, side) in (0..16).map(|face| (face / 4, face % 4)) {
        let [a, b, c, d] =
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, on)| (ring + up) % 4 * 4 + (side + on) % 4 + 1);
        writeln!(obj, "f {a} {b} {c} {d}").unwrap();
    }
    obj += "o tile\nv 1.2 -1 -0.9\nv 1.8 -1 -0.9\nv 1.5 1 -0.9\nf -3 -2 -1\n";
    let mut user = facing(&folder.join("tube.obj"), obj);
    user.press("Cut");
    user.press("Z");
    user
}

#[test]
fn a_solid_whose_faces_are_all_hidden_leaves_no_cap() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_cut_tube(folder.path());
    user.press("Face");
    let mut tile = Selection::new(Target::Face);
    tile.insert(user.object("tile").id(), 0).unwrap();
    user.0.state_mut().editor.select(tile);
    user.key(Modifiers::SHIFT, Key::H);
    assert!(is_backdrop(user.color_of([-1.5, 0.3, 0.0])));
    for mode in ["Face", "Object"] {
        user.press(mode);
        user.move_to(user.pixel(dvec3(1.5, 0.0, 0.0)));
        assert_eq!(user.hovered().unwrap(), "tile");
    }
    user.press("Measure");
    assert_eq!(user.size_at(dvec3(-1.5, 0.3, 0.0)), None);
}

#[test]
fn a_cut_solid_has_a_cap_that_is_picked_and_leaves_its_hole_open() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = facing_cut_tube(folder.path());
    let wall = dvec3(1.5, 0.3, 0.0);
    let across: Vec<_> =
        (0..10_u8).map(|x| user.color_at(user.pixel(wall) + [x.into(), 0.0].into())).collect();
    let reds = || across.iter().map(|color| color[0]);
    assert!(across.iter().all(|color| color[0] > color[2]));
    assert!(reds().max().unwrap() > reds().min().unwrap() + 20, "it is hatched");
    assert!(is_backdrop(user.color_of([0.2, 0.3, 0.0])));

    let uploaded = user.uploaded_bytes();
    user.move_to(user.pixel(wall));
    let found = user.viewer().viewport.hover_info.as_ref().unwrap().found.unwrap();
    assert!(found.point[2].abs() < 1e-9, "{found:?}");
    assert_eq!(user.uploaded_bytes(), uploaded);
}
