use super::*;

pub(super) const TEXT: &str = "ply\nformat ascii 1.0\nelement vertex 4
property float x\nproperty float y\nproperty float z
element face 2\nproperty list uchar int vertex_indices\nend_header
0 0 0\n1.5 0 0\n1.5 1.5 0\n0 1.5 0\n3 0 1 2\n3 0 2 3\n";

/// The square, among other properties and with its axes out of order. Its first byte is an LF.
pub(super) fn binary(order: &str, line_end: &str) -> Vec<u8> {
    let header = format!(
        "ply\nformat binary_{order}_endian 1.0\nelement vertex 4\nproperty uchar red\nproperty short z
property double x\nproperty float y\nelement face 2\nproperty list uchar float texcoord
property list ushort uint vertex_index\nend_header\n"
    );
    let mut bytes = header.replace('\n', line_end).into_bytes();
    let mut put = |little: &[u8]| match order {
        "little" => bytes.extend(little),
        _ => bytes.extend(little.iter().rev()),
    };
    for [x, y, _] in SQUARE {
        put(b"\n");
        put(&0i16.to_le_bytes());
        put(&x.to_le_bytes());
        put(&(y as f32).to_le_bytes());
    }
    for face in [[0u32, 1, 2], [0, 2, 3]] {
        put(&[1]);
        put(&0.5f32.to_le_bytes());
        put(&3u16.to_le_bytes());
        face.iter().for_each(|vertex| put(&vertex.to_le_bytes()));
    }
    bytes
}

#[test]
fn the_body_starts_right_after_any_line_end_in_either_byte_order() {
    for order in ["little", "big"] {
        for line_end in ["\n", "\r\n", "\r"] {
            let model = load(binary(order, line_end));
            assert_eq!((corners(&model), warnings(&model)), (SQUARE_TRIANGLES.into(), String::new()));
        }
    }
}

#[test]
fn stray_header_lines_and_other_elements_are_skipped_aloud() {
    let extra = "Created by hand\nelement note 1\nproperty list uchar int n\nelement vertex";
    let model = load(TEXT.replace("element vertex", extra).replace("end_header\n", "end_header\n2 7 7\n"));
    assert_eq!(corners(&model), SQUARE_TRIANGLES);
    assert_mentions(&warnings(&model), &["line 3", "Created", "note"]);
}

#[test]
fn strips_keep_their_winding_and_restart() {
    let text = TEXT.replace("face 2", "tristrips 1").replace("3 0 1 2\n3 0 2 3", "8 0 1 3 2 -1 0 1 2");
    assert_eq!(numbers(&load(text)), [(0, [0, 1, 3]), (1, [1, 2, 3]), (2, [0, 1, 2])]);
}

#[test]
fn a_header_that_lies_is_refused_without_being_believed() {
    let vertices_only = TEXT.replace("3 0 1 2\n3 0 2 3\n", "");
    assert_refused(vertices_only.replace("vertex 4", "vertex 4000000000"), &["4 of its 4000000000"]);
    assert_refused(
        TEXT.replace("vertex 4", "vertex 3").replace("\n0 1.5 0", "\n0.5 1.5 0"),
        &["line 13", "face 0"],
    );
    // Where the last vertex reads as a face, the rows are only surplus.
    let shifted = load(TEXT.replace("vertex 4", "vertex 3"));
    assert_mentions(&warnings(&shifted), &["line 13: skipped values", "line 15: skipped data"]);
    assert_refused(TEXT.replace("1.5 0 0", "1.5 0"), &["line 11", "vertex 1"]);
    assert_refused(TEXT.replace("3 0 2 3", "3 0 2 4"), &["line 15", "face 1", "vertex 4"]);
    assert_refused(TEXT.replace("3 0 2 3", "3 0 2 -1"), &["vertex -1"]);
    assert_refused(TEXT.replace("float z", "float w"), &["`z`"]);
    let whole = binary("big", "\n");
    assert_refused(&whole[..whole.len() - 1], &["byte", "face 1", "cut short"]);
    assert_mentions(&warnings(&load(TEXT.replace("face 2", "face 1"))), &["line 15", "skipped data"]);
}

#[test]
fn endless_rows_of_nothing_do_not_hang() {
    let model = load(TEXT.replace("end_header", "element void 4000000000\nend_header"));
    assert_eq!(corners(&model), SQUARE_TRIANGLES);
}

#[test]
fn surplus_values_and_rows_are_skipped_aloud() {
    let model = load(TEXT.replace("3 0 1 2", "3 0 1 2 255 0 0"));
    assert_eq!(corners(&model), SQUARE_TRIANGLES);
    assert_mentions(&warnings(&model), &["line 14", "skipped values"]);

    let row = [1, 2, 3].map(i64::to_le_bytes).concat();
    for (format, rows) in
        [("ascii", b"True 1 2 3\n".to_vec()), ("binary_little_endian", [&[1], &row[..]].concat())]
    {
        let properties = "property bool seen\nproperty int64 x\nproperty uint64 y\nproperty int64 z";
        let header = format!("ply\nformat {format} 1.0\nelement vertex 1\n{properties}\nend_header\n");
        let bytes = [header.as_bytes(), &rows, &rows].concat();
        assert_eq!(points::positions(&load(&bytes)), [[1.0, 2.0, 3.0]]);
        assert_mentions(&warnings(&load(&bytes)), &["skipped data"]);
        if format != "ascii" {
            assert_refused(&bytes[..bytes.len() - 1], &["more data than the header describes"]);
        }
    }
}

#[test]
fn compressed_splats_are_named() {
    assert_refused(TEXT.replace("float x", "uint packed_position"), &["compressed Gaussian splats"]);
}
