use pick3d_io::Format;

use super::builder::{assert_near, vertices};
use super::*;

const POINTS: [[f64; 3]; 2] = [[1.5, 2.0, 3.0], [4.0, 5.0, -6.0]];

/// Turned a quarter round z, and lifted.
pub(super) fn sample(data: &str) -> Vec<u8> {
    let header = format!(
        "VERSION .7\nFIELDS tag z x y\nSIZE 1 2 8 4\nTYPE U I F F\nCOUNT 2 1 1 1\nWIDTH 2\nHEIGHT 1
VIEWPOINT 0 0 10 0.7071068 0 0 0.7071068\nPOINTS 2\nDATA {data}\n"
    );
    let [a, b] = POINTS.map(|[x, y, z]| {
        [vec![7; 2], (z as i16).to_le_bytes().into(), x.to_le_bytes().into(), (y as f32).to_le_bytes().into()]
    });
    let body = match data {
        "ascii" => b"7 7 3 1.5 2\n7 7 -6 4 5\n".to_vec(),
        "binary" => [a, b].concat().concat(),
        // One field after another, as a single run of literal bytes.
        _ => [33, 0, 0, 0, 32, 0, 0, 0, 31]
            .into_iter()
            .chain(a.into_iter().zip(b).flat_map(|(a, b)| [a, b].concat()))
            .collect(),
    };
    [header.into_bytes(), body].concat()
}

#[test]
fn every_encoding_gives_the_points_at_their_viewpoint() {
    let text = String::from_utf8(sample("ascii")).unwrap();
    for bytes in resaved(&text).into_iter().chain(["binary", "binary_compressed"].map(sample)) {
        let model = load(bytes);
        assert_eq!((model.format(), points::positions(&model)), (Format::Pcd, POINTS.into()));
        assert_near(&vertices(&model, "sample"), &[[-2.0, 1.5, 13.0], [-5.0, 4.0, 4.0]]);
        assert_eq!(warnings(&model), "");
    }
}

#[test]
fn a_header_that_lies_is_not_believed() {
    for data in ["ascii", "binary", "binary_compressed"] {
        let mut bytes = sample(data);
        let count = bytes.windows(6).position(|word| word == b"POINTS").unwrap() + 7;
        bytes.splice(count..count, *b"400000000");
        assert_refused(bytes, &["cut short", "4000000002"]);
    }
    let text = String::from_utf8(sample("ascii")).unwrap();
    assert_refused(text.replace(" z ", " w "), &["fields x, y and z"]);
    assert_refused(text.replace("1.5 2", "1.5"), &["point 0", "line 11"]);
    assert_refused(text.replace("ascii", "zip"), &["\"zip\""]);
}
