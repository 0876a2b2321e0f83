use super::*;

pub(super) const TEXT: &str = "o square\nv 0 0 0\nv 1.5 0 0\nv 1.5 1.5 0\nf 1 2 3\nv 0 1.5 0\nf 1 3 4\n";
const VERTICES: &str = "v 0 0 0\nv 1.5 0 0\nv 1.5 1.5 0\nv 0 1.5 0\n";

#[test]
fn other_spellings_give_the_same_faces() {
    for (from, to) in [
        ("f 1 2 3", "f -3 -2 -1"),
        ("f 1 2 3", "f 1/1 2//-1 +3/1/1"),
        ("f 1 2 3", "f 1 \\\n2\\ \r\n 3 # comment"),
        ("f 1 2 3", "F 1 2 3#comment"),
        ("f 1 2 3", "vn 0 \\\n 0 1\nf 1 2 3"),
        ("v 1.5 0 0", "v +15e-1 0. .0 1"),
        ("v 1.5 0 0", "v 0.15D+01 0 0 0.2 0.4 0.6"),
        ("v 1.5 0 0", "\u{FEFF}v\u{A0}1.5\u{A0}0 0"),
        ("v 1.5 0 0", "# from C:\\models\\\nv 1.5 0 0"),
        ("v 1.5 0 0", "usemtl odd\\\nv 1.5 0 0"),
        ("v 0 1.5 0\nf 1 3 4", "f 1 3 4\nv 0 1.5 0"),
    ] {
        let model = load(TEXT.replace(from, to));
        assert_eq!((corners(&model), warnings(&model)), (SQUARE_TRIANGLES.into(), String::new()), "{to}");
    }
}

#[test]
fn bad_lines_are_refused_with_their_number() {
    for (line, cause) in [
        ("f 1 2 977", "977"),
        ("f 1 2 4294967297", "4294967297"),
        ("f 1 2 18446744073709551617", "18446744073709551617"),
        ("f 1 2 -5", "-5"),
        ("l 1 977", "977"),
        ("p -5", "-5"),
        ("f 0 1 2", "from 1"),
        ("f 1 2 3.5", "3.5"),
        ("v 1 2", "line ends"),
        ("v 1,2,3", "1,2,3"),
        ("v 1, 2, 3", "1,"),
        ("v 1 2 3v 4 5 6", "3v"),
        ("v1 2 3", "v1"),
        ("\"v 1 2 3\"", "\"v"),
        ("v 1 2 \0\0\n", "zero byte"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_refused(format!("{VERTICES}{line}\n").replace('\n', line_end), &["line 5", cause]);
        }
    }
}

#[test]
fn numbers_count_through_the_file_across_reopened_groups() {
    let model =
        load(format!("{VERTICES}f 1 2 3\ng a\nf 2 3 4\ng b\nf 1 2\nf 1 2 4\ng a\nf 4 3 2\ng empty\n"));
    assert_eq!(names(&model), ["sample", "a", "b"]);
    assert_eq!(numbers(&model), [(0, [0, 1, 2]), (1, [1, 2, 3]), (4, [3, 2, 1]), (3, [0, 1, 3])]);
    assert_mentions(&warnings(&model), &["line 9", "fewer than three"]);
}

#[test]
fn a_polygon_is_one_face() {
    let faces = numbers(&load(format!("{VERTICES}f 1 2 3\nf 1 2 3 4\nf 2 3 4\n")));
    assert_eq!(faces.iter().map(|face| face.0).collect::<Vec<_>>(), [0, 1, 1, 2]);
}

#[test]
fn groups_do_not_split_objects() {
    assert_eq!(names(&load(format!("{VERTICES}o door\ng a\nf 1 2 3\ng b\nf 1 3 4\n"))), ["door"]);
}

#[test]
fn names_keep_their_letters_and_lose_their_comments() {
    for (written, name) in [
        (&b"pi\xE8ce \x80 # note"[..], "pièce €"),
        ("扉 left".as_bytes(), "扉 left"),
        (b"Box #2", "Box #2"),
        (b"long \\\n name", "long name"),
    ] {
        assert_eq!(names(&load([VERTICES.as_bytes(), b"o ", written, b"\nf 1 2 3"].concat())), [name]);
    }
}

#[test]
fn microsofts_infinity_is_not_one_and_a_comment() {
    let model = load(TEXT.replace("v 0 1.5 0", "v 0 1.5 1.#INF"));
    assert_mentions(&warnings(&model), &["vertex 3 is not finite"]);
}

#[test]
fn each_kind_of_skipped_line_makes_one_warning() {
    let model = load(format!("{TEXT}l 1\nl 2\nl\nsurf 0 1\nwhat\x1B[2J\n"));
    assert_eq!(model.warnings().len(), 3);
    assert_mentions(
        &warnings(&model),
        &["line 8", "2 more", "fewer than two", "free-form", "what\\u{1b}[2J"],
    );
}

#[test]
fn colours_come_from_the_libraries_that_are_there() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("square.obj");
    std::fs::write(folder.path().join("my paints.mtl"), "newmtl Paint #1\nKd 1 0,5 0\n").unwrap();
    let faces = "o a\nf 1 2 3\no b\nusemtl Paint #1\nf 1 2 3\nusemtl other\nf 1 3 4\n";
    std::fs::write(&path, format!("mtllib lost.mtl .\\my paints.mtl\n{VERTICES}{faces}")).unwrap();

    let model = pick3d_io::load(&path).unwrap();
    let colors: Vec<_> = triangles(&model).iter().map(|triangle| triangle.color).collect();
    assert_eq!(colors, [None, Some([1.0, 0.5, 0.0]), None]);
    assert_mentions(&warnings(&model), &["lost.mtl"]);
}
