//! Clouds of each format, saved with their columns.

use std::fs;

use glam::{DMat4, DVec3};
use pick3d::{Selection, Target};
use pick3d_io::{ErrorCode, Export};

use super::*;

pub(super) fn load_all(bytes: impl AsRef<[u8]>) -> Model {
    let loaded = Loader::new().attributes(true).load_bytes(bytes.as_ref(), "sample");
    loaded.unwrap_or_else(|error| panic!("{error}"))
}

pub(super) fn first_object(model: &Model) -> ObjectId {
    model.scene().objects().next().unwrap()
}

pub(super) fn moved(mut model: Model, transform: DMat4) -> Model {
    let id = first_object(&model);
    model.scene_mut().object_mut(id).unwrap().set_transform(transform.to_cols_array_2d()).unwrap();
    model
}

/// The file, and its warnings.
pub(super) fn save_selection(model: &Model, selection: &Selection, extension: &str) -> (Vec<u8>, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out").with_extension(extension);
    let warnings = Export::new(model, selection).save_with_warnings(&path).unwrap();
    (fs::read(path).unwrap(), warnings.iter().map(|warning| format!("{warning}\n")).collect())
}

pub(super) fn save(model: &Model, extension: &str) -> (Vec<u8>, String) {
    save_selection(model, &Selection::all(model.scene(), Target::Vertex), extension)
}

pub(super) fn save_text(model: &Model, extension: &str) -> (String, String) {
    let (bytes, warnings) = save(model, extension);
    (String::from_utf8(bytes).unwrap(), warnings)
}

pub(super) fn csv(bytes: impl AsRef<[u8]>) -> String {
    save_text(&load_all(bytes), "csv").0
}

pub(super) fn ply_header(bytes: &[u8]) -> &str {
    let end = bytes.windows(10).position(|word| word == b"end_header").unwrap();
    str::from_utf8(&bytes[..end]).unwrap()
}

const SCAN: &str = "ply\nformat ascii 1.0\ncomment EPSG:25832\nelement vertex 2
property float x\nproperty float y\nproperty float z\nproperty float nx\nproperty float ny\nproperty float nz
property uchar red\nproperty uchar green\nproperty uchar blue\nproperty float Time\nproperty short scalar_Intensity
end_header\n1 2 3 1 0 0 255 0 128 1234567.891 -7\n4 5 6 0 0 0.5 0 255 0 0.1 9\n";

#[test]
fn ply_keeps_its_properties_types_and_comments() {
    let (saved, warnings) = save(&load_all(SCAN), "ply");
    assert_eq!(warnings, "");
    let lines =
        ["comment EPSG:25832\n", "float nx\n", "uchar red\n", "double Time\n", "short scalar_Intensity\n"];
    assert_mentions(ply_header(&saved), &lines);
    assert_eq!(
        csv(&saved),
        "x,y,z,nx,ny,nz,red,green,blue,Time,scalar_Intensity
1.0,2.0,3.0,1.0,0.0,0.0,255,0,128,1234567.891,-7\n4.0,5.0,6.0,0.0,0.0,0.5,0,255,0,0.1,9\n"
    );
    assert_eq!(save(&load_all(&saved), "ply").0, saved);
    assert_eq!(save(&load_all(SCAN), "csv").1, "left out of the CSV file: the PLY header's comments\n");
}

#[test]
fn big_endian_ply_keeps_64_bit_integers_and_names_its_lists() {
    let header = "ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty list uchar uchar seen_by
property float x\nproperty float y\nproperty float z\nproperty uint64 id\nend_header\n";
    let position = [0.5f32, 1.0, 2.0].map(f32::to_be_bytes);
    let file =
        [header.as_bytes(), &[2, 7, 7], position.as_flattened(), &(u64::MAX - 1).to_be_bytes()].concat();
    let (saved, warnings) = save(&load_all(file), "ply");
    assert_eq!(warnings, "left out of the PLY file: the list \"seen_by\"\n");
    assert_eq!(csv(saved), "x,y,z,id\n0.5,1.0,2.0,18446744073709551614\n");
}

#[test]
fn colours_and_intensities_are_read_only_on_request() {
    let model = load_all(SCAN);
    let cloud = first_object(&model);
    assert_eq!(model.intensities(cloud), Some(vec![-7.0, 9.0]));
    let [red, green, blue, alpha] = model.appearance(cloud).unwrap().vertex_color(0).unwrap();
    assert_eq!([red, green, (blue * 1000.0).round(), alpha], [1.0, 0.0, 216.0, 1.0]);

    let bare = load(SCAN);
    assert_eq!(bare.intensities(first_object(&bare)), None);
    let (saved, warnings) = save_text(&bare, "csv");
    assert_eq!(saved, "x,y,z\n1.0,2.0,3.0\n4.0,5.0,6.0\n");
    assert_mentions(&warnings, &["only positions", "`attributes`"]);
}

#[test]
fn full_colour_is_the_same_at_every_depth() {
    for full in ["1.0", "255", "65535"] {
        let model = load_all(format!("x,y,z,R,G,B\n0,0,0,{full},0,{full}"));
        assert_eq!(
            model.appearance(first_object(&model)).unwrap().vertex_color(0),
            Some([1.0, 0.0, 1.0, 1.0])
        );
    }
}

#[test]
fn ply_gets_8_bit_colours_and_also_the_values_that_those_round() {
    let (saved, warnings) = save(&load_all("x,y,z,R,G,B\n0,0,0,65535,514,32000"), "ply");
    assert_mentions(
        ply_header(&saved),
        &["uchar red\n", "uchar green\n", "uchar blue\n", "ushort source_blue\n"],
    );
    assert_eq!(csv(saved), "x,y,z,red,green,blue,source_blue\n0.0,0.0,0.0,255,2,125,32000\n");
    assert_mentions(&warnings, &["8 bits", "\"B\" as \"source_blue\""]);

    let las = save(&load_all("x,y,z,red,green,blue\n0,0,0,1,2,255"), "las").0;
    let (saved, warnings) = save(&load_all(las), "ply");
    assert!(csv(saved).ends_with(",1,2,255\n") && warnings.is_empty(), "{warnings}");
}

#[test]
fn the_colours_of_edges_are_named_as_lost_and_lines_and_points_are_one_object() {
    let text = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z
element edge 1\nproperty int vertex1\nproperty int vertex2\nproperty uchar red\nend_header\n0 0 0\n1 0 0\n0 1 0\n0 1 9\n";
    assert_eq!(save(&load_all(text), "obj").1, "left out of the OBJ file: the edges' properties\n");
    assert!(!save(&load_all(text), "csv").1.contains("objects"));
}

#[test]
fn a_moved_cloud_is_saved_where_it_is_and_its_normals_turn() {
    let quarter_turn = DMat4::from_cols(glam::DVec4::Y, glam::DVec4::NEG_X, glam::DVec4::Z, glam::DVec4::W);
    let model = moved(load_all(SCAN), DMat4::from_translation(DVec3::X * 5e6) * quarter_turn);
    for extension in ["csv", "ply"] {
        let saved = csv(save(&model, extension).0).replace("-0.0", "0.0");
        assert_mentions(
            &saved,
            &["\n4999998.0,1.0,3.0,0.0,1.0,0.0,255,", "\n4999995.0,4.0,6.0,0.0,0.0,0.5,0,"],
        );
    }
}

#[test]
fn only_selected_points_are_saved_and_none_of_a_hidden_or_omitted_one() {
    let (mut model, folder) = (load_all("x,y,z,n\n0,0,0,a\n1,0,0,b\n2,0,0,c"), tempfile::tempdir().unwrap());
    let (cloud, path) = (first_object(&model), folder.path().join("out.csv"));
    let mut middle = Selection::new(Target::Vertex);
    middle.insert(cloud, 1).unwrap();
    assert_eq!(save_selection(&model, &middle, "csv").0, b"x,y,z,n\n1.0,0.0,0.0,b\n");
    Export::new(&model, &Selection::all(model.scene(), Target::Object)).without(&middle).save(&path).unwrap();
    let rest = "x,y,z,n\n0.0,0.0,0.0,a\n2.0,0.0,0.0,c\n";
    assert_eq!(fs::read_to_string(&path).unwrap(), rest);

    model.scene_mut().object_mut(cloud).unwrap().set_hidden(true);
    let error = Export::new(&model, &middle).save(&path).unwrap_err();
    assert_eq!(error.code(), ErrorCode::InvalidRequest);
    assert_mentions(&error.to_string(), &["out.csv", "no points"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), rest);
}

#[test]
fn saving_over_the_source_twice_keeps_each_point_with_its_own_values() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["csv", "ply", "las"] {
        let path = folder.path().join("scan").with_extension(extension);
        fs::write(&path, save(&load_all("x,y,z,intensity\n0,0,0,10\n1,0,0,11\n2,0,0,12"), extension).0)
            .unwrap();
        let model = Loader::new().attributes(true).load(&path).unwrap();
        let mut kept = Selection::all(model.scene(), Target::Vertex);
        for (deleted, left) in [(0, &[11.0, 12.0][..]), (1, &[12.0])] {
            kept.remove(first_object(&model), deleted);
            Export::new(&model, &kept).save(&path).unwrap();
            let back = load_all(fs::read(&path).unwrap());
            assert_eq!(back.intensities(first_object(&back)).unwrap(), left, "{extension}");
        }
    }
}

#[test]
fn a_mesh_gives_its_vertices_with_a_warning() {
    let (saved, warnings) = save_text(&load_all(obj::TEXT), "xyz");
    assert_eq!(points::positions(&load(saved)), SQUARE);
    assert_mentions(&warnings, &["faces (only their vertices are saved)"]);
}

#[cfg(feature = "pcd")]
#[test]
fn pcd_keeps_its_fields_in_every_encoding_and_unpacks_its_colours() {
    for data in ["ascii", "binary", "binary_compressed"] {
        let saved = save_text(&moved(load_all(pcd::sample(data)), DMat4::IDENTITY), "csv").0;
        assert_eq!(saved, "tag_0,tag_1,z,x,y\n7,7,3.0,1.5,2.0\n7,7,-6.0,4.0,5.0\n", "{data}");
    }
    for (kind, packed) in [("U", 0x01_02_03.to_string()), ("F", format!("{:e}", f32::from_bits(0x01_02_03)))]
    {
        let text = format!(
            "FIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F {kind}\nCOUNT 1 1 1 1\nWIDTH 1\nHEIGHT 1
VIEWPOINT 0 0 0 1 0 0 0\nPOINTS 1\nDATA ascii\n0 0 0 {packed}\n"
        );
        assert_eq!(csv(text), "x,y,z,red,green,blue\n0.0,0.0,0.0,1,2,3\n");
    }
}

#[cfg(feature = "e57")]
#[test]
fn e57_scans_are_joined_at_their_poses_with_the_fields_of_each() {
    let (saved, warnings) = save_text(&load_all(e57::sample()), "csv");
    assert_mentions(&warnings, &["2 objects", "the notes on the scanner"]);
    let columns = "x,y,z,spherical_range,spherical_azimuth,spherical_elevation\n";
    assert_mentions(&saved, &[columns, ",,,\n", ",2.0,1.5707963267948966,0.0\n"]);
    builder::assert_near(
        &builder::vertices(&load(saved), "sample"),
        &[[5e6 - 2.0, 1.0, 3.0], [0.0, 2.0, 0.0]],
    );
}

#[test]
fn damaged_clouds_load_and_save_or_are_refused_and_never_panic() {
    let listed = "x;y;z;name;r;g;b\n1,5;2;3;\"a\nb\";1;2;3\n4;5;6;;4;5;6\n";
    let mut samples = vec![SCAN.into(), listed.into(), ply::binary("big", "\n"), las::plain(4, 8, 3)];
    samples.extend(["ply", "las"].map(|extension| save(&load_all(listed), extension).0));
    #[cfg(feature = "laz")]
    samples.extend([las::compressed(2, 3, true), las::compressed(4, 7, false)]);
    #[cfg(feature = "pcd")]
    samples.extend(["ascii", "binary"].map(pcd::sample));
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    for sample in samples {
        let mut saves = || {
            let mut bytes = sample.clone();
            let at = random.usize(..bytes.len());
            bytes[at] = if random.bool() { random.u8(..) } else { random.u8(b'+'..=b'9') };
            let Ok(model) = exercise::loader().attributes(true).load_bytes(&bytes, "sample") else {
                return false;
            };
            let path = folder.path().join(["a.csv", "a.xyz", "a.ply", "a.las", "a.laz"][random.usize(..5)]);
            Export::new(&model, &Selection::all(model.scene(), Target::Vertex)).save(path).is_ok()
        };
        assert!((0..200).filter(|_| saves()).count() > 0);
    }
}
