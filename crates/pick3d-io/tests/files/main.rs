//! Loads files that are written here, clean, odd and broken.

mod animations;
mod appearance;
mod baked;
mod builder;
mod cut_out;
mod damage;
#[cfg(feature = "draco")]
mod draco;
#[cfg(feature = "e57")]
mod e57;
mod error_codes;
mod exercise;
mod export;
mod gltf;
mod gltf_quirks;
mod groups;
mod instancing;
mod las;
mod limits;
mod lines_and_points;
mod masks;
#[cfg(feature = "meshopt")]
mod meshopt;
mod obj;
mod obj_masks;
mod owners;
#[cfg(feature = "pcd")]
mod pcd;
mod ply;
mod points;
mod proxies;
mod recognition;
mod saved_las;
mod saved_lists;
mod saved_points;
mod saved_scenes;
mod skins;
mod stl;
#[cfg(feature = "3mf")]
mod three_mf;

use pick3d::{Geometry, Mesh, ObjectId};
use pick3d_io::{Loader, Model};

fn load(bytes: impl AsRef<[u8]>) -> Model {
    Loader::new().load_bytes(bytes.as_ref(), "sample").unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_mentions(message: &str, words: &[&str]) {
    for word in words {
        assert!(message.contains(word), "{message:?} does not mention {word:?}");
    }
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    let message = Loader::new().load_bytes(bytes.as_ref(), "sample").expect_err("it loaded").to_string();
    assert!(message.starts_with("sample: "), "{message}");
    assert_mentions(&message, words);
}

fn warnings(model: &Model) -> String {
    model.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

fn names(model: &Model) -> Vec<String> {
    model.scene().objects().map(|id| model.scene().object(id).unwrap().name().to_owned()).collect()
}

fn geometries(model: &Model) -> impl Iterator<Item = (ObjectId, &Geometry)> {
    let scene = model.scene();
    scene
        .objects()
        .filter_map(|id| Some((id, scene.geometry(scene.object(id).unwrap().geometry()?).unwrap())))
}

/// The segments of all polylines, in the file's numbers.
fn lines(model: &Model) -> Vec<[u32; 2]> {
    let polylines = geometries(model).filter(|(_, geometry)| matches!(geometry, Geometry::Polylines(_)));
    let segments = polylines.flat_map(|(id, lines)| {
        let ends = move |edge| lines.edge(edge).unwrap().map(|vertex| model.vertex_number(id, vertex));
        (0..lines.edge_count() as u32).map(ends)
    });
    segments.collect()
}

fn meshes(model: &Model) -> impl Iterator<Item = (ObjectId, &Mesh)> {
    geometries(model).filter_map(|(id, geometry)| match geometry {
        Geometry::Mesh(mesh) => Some((id, mesh)),
        _ => None,
    })
}

/// A triangle in the file's own numbers.
#[derive(Debug, PartialEq)]
struct Triangle {
    face: u32,
    vertices: [u32; 3],
    corners: [[f64; 3]; 3],
    color: Option<[f32; 3]>,
}

/// Every triangle, by object and then by face.
fn triangles(model: &Model) -> Vec<Triangle> {
    let mut all = Vec::new();
    for (id, mesh) in meshes(model) {
        let first = all.len();
        all.extend(mesh.triangles().map(|triangle| Triangle {
            face: model.face_number(id, triangle.face),
            vertices: triangle.vertices.map(|vertex| model.vertex_number(id, vertex)),
            corners: triangle.vertices.map(|vertex| mesh.position(vertex).unwrap()),
            color: model.color(id, triangle.face),
        }));
        all[first..].sort_by_key(|triangle| (triangle.face, triangle.vertices));
    }
    all
}

fn numbers(model: &Model) -> Vec<(u32, [u32; 3])> {
    triangles(model).iter().map(|triangle| (triangle.face, triangle.vertices)).collect()
}

fn corners(model: &Model) -> Vec<[[f64; 3]; 3]> {
    triangles(model).iter().map(|triangle| triangle.corners).collect()
}

/// The shape that every format's sample holds.
const SQUARE: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [1.5, 1.5, 0.0], [0.0, 1.5, 0.0]];
const SQUARE_TRIANGLES: [[[f64; 3]; 3]; 2] =
    [[SQUARE[0], SQUARE[1], SQUARE[2]], [SQUARE[0], SQUARE[2], SQUARE[3]]];

/// `text` as various programs and systems would save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n  ").into(),
        text.replace(' ', "\t").into(),
        format!("{text}\x1A").into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
    ]
}

#[test]
fn text_reads_the_same_however_it_is_saved() {
    for text in [obj::TEXT, stl::TEXT, ply::TEXT, &gltf::square().to_string()] {
        for (variant, bytes) in resaved(text).into_iter().enumerate() {
            let model = load(bytes);
            assert_eq!(corners(&model), SQUARE_TRIANGLES, "variant {variant} of {text}");
            assert_eq!(warnings(&model), "");
        }
    }
}

#[test]
fn names_keep_their_letters_in_every_encoding() {
    let named = |name: &str| obj::TEXT.replace("square", name);
    let marked = format!("\u{FEFF}{}", named("Tür 🚪"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let utf32: Vec<u8> = marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect();
    for bytes in [&utf16, &utf32] {
        assert_eq!(names(&load(bytes)), ["Tür 🚪"]);
        assert_refused(&bytes[..bytes.len() - 1], &[]);
    }
    let windows_1252: Vec<u8> = named("\u{80} \u{9C}uf à").chars().map(|c| c as u8).collect();
    assert_eq!(names(&load(windows_1252)), ["€ œuf à"]);
}

#[test]
fn decimal_commas_do_not_cut_numbers_short() {
    for text in [obj::TEXT, stl::TEXT, ply::TEXT] {
        let model = load(text.replace("1.5", "1,5"));
        assert_eq!(corners(&model), SQUARE_TRIANGLES);
        assert_mentions(&warnings(&model), &["decimal"]);
        assert_refused(text.replacen("1.5", "1,500", 1), &["ambiguous"]);
    }
}

#[test]
fn arrays_hold_the_geometry_and_the_warnings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("square.obj");
    std::fs::write(&path, format!("{}f 4 3 2 1\nl 1 3\np 2\nf 1\n", obj::TEXT)).unwrap();
    let arrays = Loader::new().arrays(&path).unwrap();
    let [mesh] = arrays.meshes() else { panic!("{arrays:?}") };
    assert!(mesh.positions().eq(SQUARE));
    assert!(mesh.faces().eq([&[0, 1, 2][..], &[0, 2, 3], &[3, 2, 1, 0]]));
    assert_eq!((mesh.lines(), mesh.points(), arrays.warnings().len()), (&[[0, 2]][..], &[1][..], 1));
}

#[test]
fn text_coordinates_are_not_rounded_to_f32() {
    for text in [obj::TEXT, stl::TEXT, ply::TEXT] {
        assert_eq!(corners(&load(text.replace("1.5", "5000000.01")))[0][1][0], 5000000.01);
    }
}

#[test]
fn text_is_as_precise_as_its_longest_number_and_baking_keeps_that() {
    let cases = [("1.5", 0.0), ("1.500", 0.0), ("1.5000", 5e-5), ("150.001", 5e-4), ("1.500000e+03", 5e-4)];
    for text in [obj::TEXT, stl::TEXT, ply::TEXT] {
        for (number, precision) in cases {
            let model = load(text.replace("1.5", number));
            for model in [load(baked::baked(&model)), model] {
                assert_eq!(
                    Vec::from_iter(geometries(&model).map(|it| it.1.precision())),
                    [precision],
                    "{number}"
                );
            }
        }
    }
}
