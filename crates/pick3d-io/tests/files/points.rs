use pick3d_io::{ErrorCode, Format};

use super::*;

const POINTS: [[f64; 3]; 3] = [[0.5, 1.25, -3.0], [1.0, 2.0, 0.0], [512345.67, 5400000.01, 12.0]];

/// Those points as they may be saved, and a word of the warning that each form gives.
pub(super) const LISTS: [(&str, &str); 41] = [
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
    ("2\n0.5 1.25 -3 9 255 0 0\n1 2 0 9 0 0 0\n1\n512345.67 5400000.01 12 9 0 0 0\n", "x is column 1"),
    ("P1 0.5 1.25 -3\nP2 1 2 0\nP3 512345.67 5400000.01 12\n", ""),
    ("x,y,z\n0.5,1.25,-3\n1,2,0\n\u{FEFF}z,y,x\n12,5400000.01,512345.67\n", ""),
    ("id,x,y,z\n1,0.5,1.25,-3\n2,1,2,0\n3,512345.67,5400000.01,12\nTotal,1,2,3\n", "totals"),
    ("2024,5,17\nx,y,z\n0.5,1.25,-3\n1,2,0\n512345.67,5400000.01,12\nChecked by me\n", "title"),
    (
        "Rechts;Hoch;Höhe\n0,5;1,25;-3\n1;2;0\n512345,67;5400000,01;12\n",
        "x is column 1, y is column 2, z is column 3",
    ),
    ("0.5,1.25,-3,9\n1,2,0,9\n512345.67,5400000.01,12,9\n", "so x is column 1"),
    ("0.5 1.25 -3 9\n1 2 0 9\n512345.67 5400000.01 12 9\n", "so x is column 1"),
    ("a,b,c,d\n0.5,1.25,-3,9\n1,2,0,9\n512345.67,5400000.01,12,9\n", "no header names"),
    (
        "# ID, X, Y, Z, TRACK[]\n7 0.5 1.25 -3 1 5\n3 1 2 0 1 5 2 6\n9 512345.67 5400000.01 12 1 5\n",
        "x is column 2",
    ),
    ("# Format: x y z\n0.5 1.25 -3 9\n1 2 0 9\n512345.67 5400000.01 12 9\n", "x is column 1"),
    ("0,1,2\n0.5,1.25,-3\n1,2,0\n512345.67,5400000.01,12\n", "as the numbers of the columns"),
    (",0,1,2\n0,0.5,1.25,-3\n1,1,2,0\n2,512345.67,5400000.01,12\n", "as the numbers of the columns"),
    ("ID,X_UTME,Y_UTMN,Z_TVDSS\n1,0.5,1.25,-3\n2,1,2,0\n3,512345.67,5400000.01,12\n", "x is column 2"),
    ("%time,field.z,field.y,field.x\n1,-3,1.25,0.5\n2,0,2,1\n3,12,5400000.01,512345.67\n", "x is column 4"),
    ("x_error,x,y,z\n1,0.5,1.25,-3\n2,1,2,0\n3,512345.67,5400000.01,12\n", ""),
    ("array([[0.5, 1.25, -3],\n [1, 2, 0],\n [512345.67, 5400000.01, 12]])\n", ""),
    ("# columns x y z\n0.5 1.25 -3 9\n1 2 0 9\n512345.67 5400000.01 12 9\n", "x is column 1"),
    ("# id x y z\n9 0.5 1.25 -3\n9 1 2 0\n9 512345.67 5400000.01 12\n", "x is column 2"),
    ("% x y z\n0.5 1.25 -3\n1 2 0\n512345.67 5400000.01 12\n", ""),
    ("# scan\n0 1 2\n0.5 1.25 -3\n1 2 0\n0 1 2\n512345.67 5400000.01 12\n", "as the numbers of the columns"),
    ("0,1,2,label\n0.5,1.25,-3,a\n1,2,0,b\n512345.67,5400000.01,12,c\n", "as the numbers of the columns"),
    (",V1,V2,V3\n1,0.5,1.25,-3\n2,1,2,0\n3,512345.67,5400000.01,12\n", "x is column 2"),
    (
        "a.turn.x,a.pos.x,a.pos.y,a.pos.z\n1,0.5,1.25,-3\n2,1,2,0\n3,512345.67,5400000.01,12\n",
        "x is column 2",
    ),
    ("{0.5, 1.25, -3}\n{1, 2, 0}\n{512345.67, 5400000.01, 12}\n", ""),
    ("[[0.5, 1.25, -3],\n [1, 2, 0],\n [512345.67, 5400000.01, 12]]\n", ""),
    ("[[ 0.5 1.25 -3. ]\n [1. 2. 0.]\n [ 512345.67 5400000.01 12. ]]\n", ""),
    ("2\n0.5 1.25 -3 9 255 0 0\n1 2 0 9 0 0 0\n1\n512345.67 5400000.01 12 9\n", "x is column 1"),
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
        ("x,y,z\n(1.5),2,(3.5)\n", &["line 2", "(1.5)"]),
        ("1 2 3\n1 2 -1.797e308\n", &["line 2", "out of range"]),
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
        ("x,y,name,error_z\n1,2,a,9\n", [1.0, 2.0, 0.0], "z = 0"),
        ("5,67 400,01\n", [5.0, 67400.0, 1.0], "commas are read as separators"),
        ("lat,lon,alt\n50,8,99\n", [8.0, 50.0, 99.0], "degrees"),
        ("1,250 2,500 3,000\n", [1.25, 2.5, 3.0], "decimal mark"),
        ("512345,67 400,01 125,5\n", [512345.67, 400.01, 125.5], "commas are read as decimal marks"),
        ("#x,y,z\n1,5 400,25 300,5\n", [1.5, 400.25, 300.5], "commas are read as decimal marks"),
        ("101 5000.25 1000.5 12.5\n", [101.0, 5000.25, 1000.5], "`columns`"),
    ] {
        let model = load(text);
        assert_eq!(positions(&model), [point]);
        assert_mentions(&warnings(&model), &[warning]);
    }
    let whole = load("0,1,2\n3,4,5\n");
    assert_eq!(positions(&whole), [[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]);
    assert_mentions(&warnings(&whole), &["is read as a point"]);
    assert_mentions(&warnings(&load("x,y,z\n")), &["nothing to pick"]);
}

#[test]
fn a_label_does_not_make_a_list_an_obj_file() {
    let model = Loader::new().load_bytes(b"name z y x\nv 1 2 3\n", "marks.txt").unwrap();
    assert_eq!(positions(&model), [[3.0, 2.0, 1.0]]);
}

#[test]
fn the_caller_settles_the_columns() {
    let load = |text: &str, columns| Loader::new().columns(columns).load_bytes(text.as_bytes(), "sample");
    for (text, columns) in [
        ("7 1 2 3\n", ["2", "3", "4"]),
        ("x;y;z;w\n9;3;2;1\n", ["4", "3", "2"]),
        ("Survey\nNr,Höhe,Rechts,Hoch\n7,3,1,2\n", ["rechts", "4", "HÖHE"]),
        ("# id u v w\n7 1 2 3\n", ["u", "v", "w"]),
    ] {
        let model = load(text, columns).unwrap();
        assert_eq!((positions(&model), warnings(&model)), (vec![[1.0, 2.0, 3.0]], String::new()), "{text}");
    }
    for columns in [["0", "1", "2"], ["2", "3", "4"], ["x", "y", "w"], ["1", "1", "2"]] {
        assert_eq!(
            load("x y z\n1 2 3\n", columns).unwrap_err().code(),
            ErrorCode::InvalidRequest,
            "{columns:?}"
        );
    }
    assert_mentions(&warnings(&load(obj::TEXT, ["1", "2", "3"]).unwrap()), &["for point lists"]);
}

#[test]
fn a_zero_byte_is_named_wherever_it_is() {
    let error = Loader::new().load_bytes(b"1 2 3\n\0\n4 5 6\n", "scan.xyz").unwrap_err();
    assert_mentions(&error.to_string(), &["line 2", "zero byte"]);
}
