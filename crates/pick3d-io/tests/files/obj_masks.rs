use super::masks::{png, rgba, solid};
use super::*;

/// A square with a mask, after a plain one that shares its vertices. Each half has its own texture coordinates.
const OBJ: &str = "mtllib lib/leaf.mtl
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 9 9 0\nv 9 8 0\nv 8 9 0
vt 0 1\nvt 1 1\nvt 1 0\nvt 0 0\nvt 1 1\nvt 2 0\nvt 1 0
o trunk\nf 5 6 7
o leaf\nusemtl bark\nf 5 6 7\nusemtl leaf\nf 1/1 2/2 3/3\nf 1/-3/1 3/-2/1 4/-1/1\n";

fn load_with(statements: &str, image: &[u8], loader: &Loader) -> Model {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    write("lib/leaf.mtl", format!("newmtl leaf\n{statements}\n").as_bytes());
    write("lib/my leaf.png", image);
    write("leaf.obj", OBJ.as_bytes());
    loader.load(folder.path().join("leaf.obj")).unwrap()
}

#[test]
fn an_opacity_map_cuts_holes_by_its_alpha_or_else_its_grey() {
    let (alpha, grey) =
        (png(png::ColorType::Rgba, &rgba()), png(png::ColorType::Grayscale, &[255, 0, 0, 200]));
    for (statements, image, expected) in [
        ("map_d my leaf.png", &alpha, ".#.#"),
        ("map_d my leaf.png", &grey, "#..#"),
        ("map_d -o 0.5 0 0 -bm 1 my leaf.png", &alpha, "#.#."),
        ("map_d -s 1 0.5 my leaf.png", &grey, ".#.#"),
        ("map_Kd my leaf.png\nmap_d my leaf.png", &grey, "####"),
    ] {
        let model = load_with(statements, image, &Loader::new());
        assert_eq!(
            (solid(&model, [0.0; 2]), warnings(&model)),
            (expected.into(), String::new()),
            "{statements}"
        );
        assert_eq!(numbers(&model)[2..], [(2, [0, 1, 2]), (3, [0, 2, 3])]);
    }
    assert_eq!(solid(&load_with("map_d my leaf.png", &alpha, &Loader::new().masks(false)), [0.0; 2]), "####");
}

#[test]
fn a_map_that_cannot_be_read_leaves_its_faces_whole() {
    for (statement, cause) in
        [("map_d lost.png", "cannot be read"), ("map_d my leaf.png", "cannot be decoded")]
    {
        let model = load_with(statement, b"\xFF\xD8\xFF\0", &Loader::new());
        assert_eq!(solid(&model, [0.0; 2]), "####");
        assert_mentions(&warnings(&model), &["map_d", ".png", cause]);
    }
}

#[test]
fn a_seam_does_not_change_the_numbers_of_edges() {
    let image = png(png::ColorType::Rgba, &rgba());
    let model = load_with("map_d my leaf.png", &image, &Loader::new());
    assert_eq!(solid(&load(baked::baked(&model)), [0.0; 2]), ".#.#");
    let (_, leaf) = geometries(&model).nth(1).unwrap();
    let edges = Vec::from_iter((0..).map_while(|edge| leaf.edge(edge)));
    assert_eq!(edges, [[0, 1], [0, 2], [0, 3], [1, 2], [2, 3], [4, 5], [4, 6], [5, 6]]);
}
