use std::io::{Cursor, Write};

use pick3d_io::{Format, Limit};

use super::builder::{assert_near, vertices};
use super::*;

const RELATIONSHIPS: &str = r#"<Relationships><Relationship Target="/3D/3dmodel.model"
  Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
/// As slicers write it: the mesh is in another part, under the same id as its assembly.
const ROOT: &str = r#"<?xml version="1.0"?><model unit="millimeter"><resources><object id="1"><components>
  <component p:path="/3D/My%20Part.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/>
</components></object></resources>
<build><item objectid="1"/><item objectid="1" transform="1 0 0 0 1 0 0 0 1 5000000.01 0 0"/></build></model>"#;
const PART: &str = r#"<model><resources><object id="1" name="nut &amp; bolt"><mesh><vertices>
  <vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex z="0" y="2" x="0"/>
</vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources></model>"#;

fn package(root: &str, part: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in
        [("_rels/.rels", RELATIONSHIPS), ("3D/3dmodel.model", root), ("3D/my part.model", part)]
    {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub(super) fn sample() -> Vec<u8> {
    package(ROOT, PART)
}

#[test]
fn items_and_components_share_a_mesh_under_their_transforms() {
    for root in [ROOT.into(), format!("\u{FEFF}{ROOT}")] {
        let model = load(package(&root, PART));
        assert_eq!((model.format(), warnings(&model)), (Format::ThreeMf, String::new()));
        assert_eq!(names(&model), ["object 1", "nut & bolt", "object 1", "nut & bolt"]);
        let corners = [[0.0, 0.0], [0.0, 1.0], [-2.0, 0.0]];
        let expected = corners.map(|[x, y]| [[x, y, 5.0], [x + 5000000.01, y, 5.0]]);
        assert_near(&vertices(&model, "nut & bolt"), expected.as_flattened());
    }
}

#[test]
fn faults_are_named_with_their_part() {
    let in_part = |from, to| package(ROOT, &PART.replace(from, to));
    assert_refused(in_part(r#"v3="2""#, r#"v3="3""#), &["my part.model", "byte", "vertex 3"]);
    assert_refused(in_part(r#"x="1""#, r#"x="1,5""#), &["`x`", "1,5"]);
    assert_refused(in_part("</model>", ""), &["cut short"]);
    assert_refused(in_part(r#"id="1""#, r#"id="2""#), &["object 1", "not there"]);
    assert_refused(package(&ROOT.replace("My%20Part", "3dmodel"), PART), &["component of itself"]);
    assert_refused(package(&ROOT.replace("My%20Part", "lost"), PART), &["lost.model", "not in the archive"]);
    assert_refused(&sample()[..400], &["cut short"]);
    assert_mentions(&warnings(&load(in_part("</mesh>", "<b:beamlattice/></mesh>"))), &["beamlattice"]);
}

#[test]
fn the_limits_hold() {
    for limit in [Limit::DecodedBytes, Limit::Objects, Limit::Vertices, Limit::Depth] {
        let error = Loader::new().limit(limit, 1).load_bytes(&sample(), "sample").unwrap_err();
        assert_eq!(error.limit(), Some(limit));
    }
}
