use super::*;

pub(super) const TEXT: &str = "solid square
facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 1.5 1.5 0\nendloop\nendfacet
facet normal 0 0 1\nouter loop\nvertex -0 0 0\nvertex 1.5 1.5 0\nvertex 0 1.5 0\nendloop\nendfacet
endsolid square\n";

pub(super) fn binary(header: &str, count: u32) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend(count.to_le_bytes());
    for triangle in SQUARE_TRIANGLES {
        bytes.extend([0; 12]);
        bytes.extend(triangle.as_flattened().iter().flat_map(|&x| (x as f32).to_le_bytes()));
        bytes.extend([0; 2]);
    }
    bytes
}

#[test]
fn a_welded_vertex_has_the_number_of_its_first_corner() {
    for bytes in [TEXT.into(), binary("", 2)] {
        assert_eq!(numbers(&load(bytes)), [(0, [0, 1, 2]), (1, [0, 2, 5])]);
    }
}

#[test]
fn solids_are_objects_and_numbers_count_through_them() {
    let model = load(TEXT.replacen("endfacet\n", "endfacet\nendsolid\nsolid\n", 1).to_uppercase());
    assert_eq!(names(&model), ["SQUARE", "sample"]);
    assert_eq!(numbers(&model), [(0, [0, 1, 2]), (1, [0, 2, 5])]);
}

#[test]
fn normals_are_ignored_however_they_are_spelled() {
    for normal in ["", "normal -1.#IND00 nan INF", "normal 0,5 +1 .5"] {
        assert_eq!(corners(&load(TEXT.replace("normal 0 0 1", normal))), SQUARE_TRIANGLES);
    }
}

#[test]
fn a_binary_header_may_look_like_any_format() {
    for header in ["solid square", "ply", "<html>", "{", "glTF"] {
        for trailing in [0, 2] {
            assert_eq!(corners(&load([binary(header, 2), vec![b'\n'; trailing]].concat())), SQUARE_TRIANGLES);
        }
    }
}

#[test]
fn a_count_that_does_not_match_the_size_is_never_silent() {
    let padded = load([binary("solid", 2), vec![0; 7]].concat());
    assert_eq!(corners(&padded), SQUARE_TRIANGLES);
    assert_mentions(&warnings(&padded), &["7 bytes"]);
    for trailer in [[0; 100], [b'a'; 100]] {
        let model = Loader::new().load_bytes(&[binary("", 2), trailer.into()].concat(), "a.stl").unwrap();
        assert_eq!(corners(&model), SQUARE_TRIANGLES);
    }
    for count in [0, 1, 3, u32::MAX] {
        let model = load(binary("solid", count));
        assert_eq!(corners(&model), SQUARE_TRIANGLES);
        assert_mentions(&warnings(&model), &[&format!("counts {count} triangles"), "holds 2"]);
    }
    assert_refused(&binary("solid", u32::MAX)[..183], &["byte 183", "1 of its 4294967295"]);
}

#[test]
fn an_end_keyword_may_be_two_words() {
    let model = load(TEXT.replace("end", "End "));
    assert_eq!((corners(&model), warnings(&model)), (SQUARE_TRIANGLES.into(), String::new()));
}

#[test]
fn broken_text_is_never_silent() {
    assert_refused(&TEXT[..TEXT.rfind("endloop").unwrap()], &["line 14", "cut short"]);
    assert_refused(TEXT.replace("vertex 1.5 0 0\n", ""), &["fewer than three"]);
    assert_refused(TEXT.replace("vertex 1.5 0 0", "vertex 1 5 0 0"), &["line 5"]);
    assert_refused(TEXT.replacen("endfacet\n", "", 1), &["line 8", "endfacet"]);
    assert_refused(TEXT.replace('\n', " "), &["line end"]);
    assert_mentions(&warnings(&load(TEXT.replace("endsolid square", ""))), &["cut short"]);
}
