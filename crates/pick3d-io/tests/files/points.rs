use pick3d_io::Format;

use super::*;

const POINTS: [[f64; 3]; 3] = [[0.5, 1.25, -3.0], [1.0, 2.0, 0.0], [512345.67, 5400000.01, 12.0]];

/// Those points as they may be saved, and a word of the warning that each form gives.
pub(super) const LISTS: [(&str, &str); 20] = [
    ("x,y,z\n0.5,1.25,-3\n1,2,0\n512345.67,5400000.01,12\n", ""),
    ("0.5 1.25 -3\n1 2 0\n512345.67 5400000.01 12\n", ""),
    ("0.5, 1.25, -3\n1, 2, 0\n512345.67, 5400000.01, 12\n", ""),
    ("0,5 1,25 -3\n1 2 0\n512345,67 5400000,01 12\n", ""),
    ("sep=;\nSurvey 12;;\n;;\nX;Y;Z\n0,5;1,25;-3\n;;\n1;2;0\n512345,67;5400000,01;12\n;;\n", ""),
    ("Z (m),Name,Pos_Y,x coord\n-3,\"a, \"\"b\"\"\nc\",1.25,0.5\n0,v,2,1\n12,#3,5400000.01,512345.67\n", ""),
    (
        "Point\tNorthing\tEasting\tElevation\tCode\n1\t1.25\t0.5\t-3\t\n2\t2\t1\t0\tbig tree\n3\t5400000.01\t512345.67\t12",
        "",
    ),
    ("\"x\",\"y\",\"z\"\n\"0,5\",\"1,25\",\"-3\"\n1,2,0\n\"512345,67\",\"5400000,01\",12\n", ""),
    ("x,y,z\nm,m,m\n0.5,1.25,−3\n1,2,0\n\"512,345.67\",\"5,400,000.01\",12\n", ""),
    ("x;y;z\n0,5;1,25;-3\n1;2;0\n512.345,67;5\u{A0}400\u{A0}000,01;12\n", ""),
    ("//X,Y,Z,R\n3\n0.5,1.25,-3,9\n1,2,0,9\n512345.67,5400000.01,12,9\n", ""),
    ("# z, y, x\n-3 1.25 0.5\n# 7 7 7\n0 2 1\n12 5400000.01 512345.67\n", ""),
    ("# x y z of the scan\n0.5 1.25 -3\n1 2 0\n512345.67 5400000.01 12\n", ""),
    ("2\n0.5 1.25 -3 9 255 0 0\n1 2 0 9 0 0 0\n1\n512345.67 5400000.01 12 9 0 0 0\n", ""),
    ("P1 0.5 1.25 -3\nP2 1 2 0\nP3 512345.67 5400000.01 12\n", ""),
    ("x,y,z\n0.5,1.25,-3\n1,2,0\n\u{FEFF}z,y,x\n12,5400000.01,512345.67\n", ""),
    ("id,x,y,z\n1,0.5,1.25,-3\n2,1,2,0\n3,512345.67,5400000.01,12\nTotal,1,2,3\n", "totals"),
    ("2024,5,17\nx,y,z\n0.5,1.25,-3\n1,2,0\n512345.67,5400000.01,12\nChecked by me\n", "title"),
    ("Rechts;Hoch;Höhe\n0,5;1,25;-3\n1;2;0\n512345,67;5400000,01;12\n", "in that order"),
    ("0.5,1.25,-3,9\n1,2,0,9\n512345.67,5400000.01,12,9\n", "first three of 4"),
];

pub(super) fn positions(model: &Model) -> Vec<[f64; 3]> {
    let (_, cloud) = geometries(model).next().expect("there is a cloud");
    assert!(matches!(cloud, Geometry::PointCloud(_)));
    (0..).map_while(|vertex| cloud.position(vertex)).collect()
}

#[test]
fn a_list_reads_the_same_however_it_is_laid_out() {
    for (text, warning) in LISTS {
        let model = Loader::new().load_bytes(text.as_bytes(), text).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!((model.format(), positions(&model)), (Format::Points, POINTS.into()), "{text}");
        assert_eq!(warnings(&model).is_empty(), warning.is_empty(), "{text}{}", warnings(&model));
        assert_mentions(&warnings(&model), &[warning]);
    }
}

#[test]
fn a_list_reads_the_same_however_it_is_saved() {
    for bytes in LISTS[..5].iter().flat_map(|list| resaved(list.0)) {
        assert_eq!(positions(&load(&bytes)), POINTS, "{}", bytes.escape_ascii());
    }
}

#[test]
fn what_could_be_misread_is_refused_with_the_cause() {
    for (text, mentions) in [
        ("x,y,z\n1,2,3\n1,,3\n", &["line 3", "no y"][..]),
        ("x,y,z\n1,,\n1,2,3\n", &["line 2", "no y"]),
        ("x,y,z\r\n1,2,3\r\n\r\n#N/A,2,3\r\n", &["line 4", "#N/A"]),
        ("x,y,z\n0,5,1,25,0\n", &["line 2", "5 cells", "quote"]),
        ("1.5,abc,3\n1,2,3\n1,2,4\n", &["line 1", "abc"]),
        ("1 2 3\n1 2 3\n1 2\n", &["line 3", "no z"]),
        ("1 2 3 9 9\n1 2 3 9 9\n1 2 9 9\n", &["line 3", "4 numbers"]),
        ("x y z r\n1 2 3 9\n1 2 9\n", &["line 3", "3 cells"]),
        ("x;y;z\n1.5;2;3\n1,234;2;3\n", &["line 3", "ambiguous"]),
        ("x,y,z\n\"1,234\",2,3\n", &["line 2", "1,234", "ambiguous"]),
        ("x;y;z\n1.234;2;3\n", &["line 2", "1.234", "ambiguous"]),
        ("1,0.5,2,3\n2,0.7,2,3\n", &["id", "names the columns"]),
        ("a,b,c,d\n0.5,1,2,3\n", &["line 1", "which of 4"]),
        ("x,y,z,X\n1,2,3,4\n", &["two columns for x"]),
        ("x,y,depth\n1,2,3\n", &["no z"]),
        ("x,y,z,note\n1,2,3,\"open\n4,5,6,b\n", &["line 2", "quotation mark"]),
        ("x,y,z,note\n1,2,3,\"open\n4,5,6,\"b\n7,8,9,c\n", &["line 2", "quotation mark"]),
    ] {
        assert_refused(text, mentions);
    }
}

#[test]
fn what_is_assumed_is_said() {
    for (text, point, warning) in [
        ("id,x,y\n7,1,2\n", [1.0, 2.0, 0.0], "z = 0"),
        ("lat,lon,alt\n50,8,99\n", [8.0, 50.0, 99.0], "degrees"),
        ("1,250 2,500 3,000\n", [1.25, 2.5, 3.0], "decimal mark"),
    ] {
        let model = load(text);
        assert_eq!(positions(&model), [point]);
        assert_mentions(&warnings(&model), &[warning]);
    }
    assert_mentions(&warnings(&load("x,y,z\n")), &["nothing to pick"]);
}

#[test]
fn a_label_does_not_make_a_list_an_obj_file() {
    let model = Loader::new().load_bytes(b"name z y x\nv 1 2 3\n", "marks.txt").unwrap();
    assert_eq!(positions(&model), [[3.0, 2.0, 1.0]]);
}
