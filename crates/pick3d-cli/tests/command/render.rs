use std::fs;
use std::io::Cursor;

use crate::harness::{Folder, ORTHO_CAMERA};

struct Picture {
    size: [u32; 2],
    rgb: Vec<u8>,
}

impl Picture {
    #[track_caller]
    fn render(folder: &Folder, arguments: &str) -> Self {
        folder.text(&format!("render {arguments} -o out.png"));
        let file = Cursor::new(fs::read(folder.path("out.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut rgb).unwrap();
        Self { size: [frame.width, frame.height], rgb }
    }

    fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.rgb.as_chunks().0[(y * self.size[0] + x) as usize]
    }
}

/// The pixels of a box that differ between two pictures.
fn changed(one: &Picture, other: &Picture, [left, top, right, bottom]: [u32; 4]) -> usize {
    let pixels = (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y)));
    pixels.filter(|&(x, y)| one.at(x, y) != other.at(x, y)).count()
}

#[test]
fn the_model_lands_on_the_pixels_that_picks_say_with_smooth_edges() {
    // The square's right edge crosses the middle of column 70.
    let flags = "layers.obj --eye -0.05,0,10 --look-at -0.05,0,0 --ortho 8 --size 100x80";
    let picture = Picture::render(&Folder::new(), flags);
    assert_eq!(picture.size, [100, 80]);
    let [inside, edge, outside, backdrop] = [69, 70, 71, 99].map(|x| picture.at(x, 25));
    assert!(inside > edge && edge > outside && outside == backdrop, "{inside:?} {edge:?} {outside:?}");
}

#[test]
fn materials_keep_their_colours() {
    let flags = "chess.glb --eye 0,9,0 --look-at 0,0,0 --ortho 6 --size 60x60";
    let picture = Picture::render(&Folder::new(), flags);
    let ([red, green, blue], white) = (picture.at(40, 30), picture.at(10, 40));
    assert!(green > red + 30 && blue > red + 30, "a dark square is teal, not {:?}", [red, green, blue]);
    assert!(white[0] > green, "the rook is white, not {white:?}");
}

#[test]
fn a_hit_marks_its_object_face_and_position_and_nothing_else() {
    let folder = Folder::new();
    folder.write(
        "strips.obj",
        "o top\nv -4 1 0\nv 0 1 0\nv 4 1 0\nv -4 4 0\nv 0 4 0\nv 4 4 0\nf 1 2 5 4\nf 2 3 6 5\n\
         o bottom\nv -4 -4 0\nv 4 -4 0\nv 4 -1 0\nv -4 -1 0\nf 7 8 9 10\n",
    );
    let plain = Picture::render(&folder, &format!("strips.obj {ORTHO_CAMERA}"));
    let marked = Picture::render(&folder, &format!("strips.obj {ORTHO_CAMERA} --at 25.5,25.5"));
    let (face, rest_of_object) = (marked.at(25, 25), marked.at(75, 25));
    assert!(rest_of_object != plain.at(75, 25) && face != plain.at(25, 25) && face != rest_of_object);
    assert_eq!(
        [marked.at(12, 12), marked.at(45, 35)],
        [face; 2],
        "both of the polygon's triangles are filled"
    );
    assert_eq!(marked.at(36, 25), [255; 3], "the ring");
    assert_eq!(changed(&plain, &marked, [60, 8, 80, 10]), 40, "the outline");
    assert_eq!(changed(&plain, &marked, [0, 50, 100, 100]), 0);

    let by_ray = Picture::render(&folder, &format!("strips.obj {ORTHO_CAMERA} --ray -2.45,2.45,1,0,0,-1"));
    assert_eq!(changed(&marked, &by_ray, [0, 0, 100, 100]), 0);
}

#[test]
fn misses_and_positions_beyond_the_edge_draw_only_a_ring() {
    let folder = Folder::new();
    let plain = Picture::render(&folder, &format!("layers.obj {ORTHO_CAMERA}"));
    let missed =
        Picture::render(&folder, &format!("layers.obj {ORTHO_CAMERA} --at 1,1 --at 1e9,5 --at -500,-500"));
    let round_corner = changed(&plain, &missed, [0, 0, 25, 25]);
    assert!(round_corner > 0 && round_corner == changed(&plain, &missed, [0, 0, 100, 100]));
}

#[test]
fn points_lines_and_markers_are_drawn_where_nothing_hides_them() {
    let folder = Folder::new();
    let wall = "v -1 -4 0\nv 1 -4 0\nv 1 4 0\nv -1 4 0\nf 1 2 3 4\n";
    folder.write("wall.obj", wall);
    let behind = "v -1e9 0.05 -1\nv 1e9 0.05 -1\nl 5 6\nv 0 2 -1\nv 3 2 -1\nv -3 2 20\np 7 8 9\n";
    folder.write("wires.obj", format!("{wall}{behind}"));
    let [plain, wires] =
        ["wall", "wires"].map(|name| Picture::render(&folder, &format!("{name}.obj {ORTHO_CAMERA}")));
    assert_eq!(changed(&plain, &wires, [0, 49, 40, 50]), 40, "the line");
    assert_eq!(changed(&plain, &wires, [79, 29, 81, 31]), 4, "the point");
    assert_eq!(changed(&plain, &wires, [42, 0, 58, 100]), 0, "behind the wall");
    assert_eq!(changed(&plain, &wires, [0, 0, 40, 45]), 0, "behind the camera");

    let [plain, marked] =
        ["", "--markers"].map(|it| Picture::render(&folder, &format!("set.gltf {ORTHO_CAMERA} {it}")));
    assert_eq!(changed(&plain, &marked, [52, 42, 58, 48]), 36);
    assert_eq!(changed(&plain, &marked, [0, 53, 100, 100]), 0);
}

#[test]
fn a_region_is_outlined_and_what_it_selects_is_marked() {
    let folder = Folder::new();
    let render = |flags: &str| Picture::render(&folder, &format!("layers.obj {ORTHO_CAMERA} {flags}"));
    let is_yellow = |[red, green, blue]: [u8; 3]| red > 200 && green > 200 && blue < 100;
    let is_orange = |[red, green, blue]: [u8; 3]| red > green + 40 && green > blue;

    let faces = render("--rect 35,35,65,65 --target face --mode enclose");
    assert_eq!(faces.at(34, 50), [255; 3], "the region's outline");
    assert!(is_orange(faces.at(44, 56)) && !is_orange(faces.at(60, 40)));
    assert_eq!(changed(&render(""), &faces, [0, 0, 100, 30]), 0);

    let vertices = render("--circle 70,30,8 --target vertex");
    assert!(is_yellow(vertices.at(70, 30)) && !is_yellow(vertices.at(70, 70)));
    let edges = render("--circle 70,50,5 --target edge");
    assert!(is_yellow(edges.at(69, 35)) && !is_yellow(edges.at(50, 30)));
    assert!(is_yellow(render("--at 73,27 --target vertex").at(70, 30)));
}

#[test]
fn a_picture_in_several_bands_has_no_seam() {
    let flags = "layers.obj --eye 1.5,0,10 --look-at 1.5,0,0 --ortho 3 --size 2000x300";
    let picture = Picture::render(&Folder::new(), flags);
    assert!((0..300).all(|y| picture.at(1040, y) == picture.at(1040, 0) && picture.at(1040, y) != picture.at(1060, y)));
}

#[test]
fn ids_are_flat_colours_on_black_and_the_same_by_every_method() {
    let folder = Folder::new();
    folder.write(
        "pair.obj",
        "v -2 -2 0\nv 0 -2 0\nv 2 -2 0\nv -2 2 0\nv 0 2 0\nv 2 2 0\nf 1 2 5 4\nf 2 3 6 5\n",
    );
    let render = |flags: &str| Picture::render(&folder, &format!("pair.obj {ORTHO_CAMERA} --ids {flags}"));
    let faces = render("");
    let [left, right] = [30, 50].map(|x| faces.at(x, 30));
    assert!(left != right && left != [0; 3] && right != [0; 3]);
    let expected = |x, y| match (x, y) {
        (30..50, 30..70) => left,
        (50..70, 30..70) => right,
        _ => [0; 3],
    };
    assert!((0..100).all(|y| (0..100).all(|x| faces.at(x, y) == expected(x, y))));
    for method in crate::method::methods() {
        assert!(render(&format!("--method {method}")).rgb == faces.rgb, "{method}");
    }
    let objects = render("--target object --at 10.5,50.5");
    assert_eq!(
        [objects.at(60, 40), objects.at(21, 50)],
        [objects.at(40, 40), [255; 3]],
        "one colour, and a ring"
    );
}

#[test]
fn render_prints_what_pick_and_select_print() {
    let folder = Folder::new();
    let flags = format!("layers.obj {ORTHO_CAMERA} --at 45,55 --all");
    assert_eq!(folder.json(&format!("render {flags} -o out.png")), folder.json(&format!("pick {flags}")));
    let flags = format!("layers.obj {ORTHO_CAMERA} --circle 45,55,9 --target edge");
    assert_eq!(folder.json(&format!("render {flags} -o out.png")), folder.json(&format!("select {flags}")));
}

#[test]
fn a_refused_render_harms_no_file() {
    let folder = Folder::new();
    folder.write("out.png", "old");
    fs::create_dir(folder.path("folder")).unwrap();
    let render = |flags: &str| folder.run(&format!("render layers.obj --size 8x8 {flags}"));
    render("-o out.png --size 20000x10").assert_refused(2, &["too large"]);
    render("-o out.png --size 16000x16000").assert_refused(2, &["too large"]);
    render("-o ./layers.obj").assert_refused(2, &["replace the model"]);
    render("-o nowhere/out.png").assert_refused(1, &["nowhere/out.png"]);
    render("-o folder").assert_refused(1, &["folder"]);
    assert_eq!(fs::read(folder.path("out.png")).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 6);
}

#[cfg(unix)]
#[test]
fn the_old_picture_is_replaced_whole_and_not_overwritten() {
    let folder = Folder::new();
    folder.write("real.png", "old");
    fs::hard_link(folder.path("real.png"), folder.path("held.png")).unwrap();
    std::os::unix::fs::symlink("real.png", folder.path("out.png")).unwrap();
    assert_eq!(Picture::render(&folder, "layers.obj --size 8x6").size, [8, 6]);
    assert!(folder.path("out.png").is_symlink());
    assert_eq!(fs::read(folder.path("held.png")).unwrap(), b"old");
}
