//! Point lists, saved with their cells as they were typed.

use pick3d::{Selection, Target};
use pick3d_io::{Export, Limit};

use super::saved_points::{csv, load_all, ply_header, save, save_text};
use super::*;

#[test]
fn cells_and_names_stay_as_typed() {
    let list = ",Nr,Northing,Easting,Höhe (m),z,Note,Note
0,007,5400000.01,512345.123456789,1.50,-3.0,\"a, \"\"b\"\"\nc\", padded \n1,1E5,2.0,1.0,,0.0,\"\"\"quoted\"\"\",1/2/24\n";
    assert_eq!(save_text(&load_all(list), "csv"), (list.into(), String::new()));
}

#[test]
fn a_blank_after_every_comma_is_not_part_of_a_cell() {
    assert_eq!(csv("x, y, z, tree\n1, 2, 3, \"oak\"\n"), "x,y,z,tree\n1.0,2.0,3.0,oak\n");
}

#[test]
fn every_form_of_list_is_read_back_from_every_form_of_text() {
    for (list, _) in points::LISTS {
        let model = load_all(list);
        for extension in ["csv", "xyz"] {
            let saved = save_text(&model, extension).0;
            let back = Loader::new().attributes(true).load_bytes(saved.as_bytes(), format!("a.{extension}"));
            let back = back.unwrap_or_else(|error| panic!("{error}: {list:?} as {saved:?}"));
            assert_eq!(points::positions(&back), points::positions(&model), "{list:?} as {saved:?}");
            assert_eq!(save_text(&back, extension).0, saved, "{list:?}");
        }
    }
}

#[test]
fn saving_a_list_over_itself_keeps_its_titles_and_its_separator() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("survey.csv");
    let saved_over = |list: &str| {
        std::fs::write(&path, list).unwrap();
        let model = Loader::new().attributes(true).load(&path).unwrap();
        let all = Selection::all(model.scene(), Target::Vertex);
        let warnings = Export::new(&model, &all).save_with_warnings(&path).unwrap();
        (
            std::fs::read_to_string(&path).unwrap(),
            Vec::from_iter(warnings.iter().map(ToString::to_string)).concat(),
        )
    };
    for list in [
        "Survey 12\nx|y|z|tree\nm|m|m|\n1.5|2.5|3.5|oak\n",
        "# EPSG 25832\n# x y z\n1.5 2.5 3.5\n",
        "1.5,2.5,3.5,7\n",
    ] {
        assert_eq!(saved_over(list), (list.into(), String::new()));
    }
    let (saved, warnings) = saved_over("=A1\nx,y,z\n1.5,2.5,3.5\n# end");
    assert_eq!(saved, "x,y,z\n1.5,2.5,3.5\n");
    assert_mentions(&warnings, &["comment in line 1", "not a point in line 4"]);
    for (list, _) in points::LISTS {
        let saved = saved_over(list).0;
        assert_eq!(
            points::positions(&pick3d_io::load(&path).unwrap()),
            points::positions(&load(list)),
            "{saved:?}"
        );
    }
}

#[test]
fn semicolons_and_decimal_commas_are_kept() {
    let list = "X;Y;Z;Temp\n0,5;1,25;-3,0;-1.234,5\n";
    assert_eq!(csv(list), list);
    assert_eq!(csv(save(&load_all(list), "ply").0), "x,y,z,Temp\n0.5,1.25,-3.0,-1234.5\n");
}

#[test]
fn formulas_become_text_once_and_numbers_stay_numbers() {
    let cells =
        ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "-nan(1)+A1", "-5", "+1.5e-3", "-", "a=b", "'=A1"];
    let list = |name: &str, cells: [String; 11]| {
        format!("x,y,z,{name}\n{}", cells.map(|cell| format!("-1.0,0.0,0.0,{cell}\n")).concat())
    };
    let guarded = std::array::from_fn(|row| format!("{}{}", if row < 6 { "'" } else { "" }, cells[row]));
    let (once, warnings) = save_text(&load_all(list("=name", cells.map(String::from))), "csv");
    assert_eq!(once, list("'=name", guarded));
    assert_mentions(&warnings, &["formula", "\"=name\""]);
    assert_eq!(save_text(&load_all(&once), "csv"), (once, String::new()));
}

#[test]
fn joined_files_are_matched_by_name() {
    let list = "x,y,z,a,b\n1,2,3,a1,b1\nB,z,y,x,c\nb2,6,5,4,c2\n";
    assert_eq!(csv(list), "x,y,z,a,b,c\n1.0,2.0,3.0,a1,b1,\n4.0,5.0,6.0,,b2,c2\n");
}

#[test]
fn a_header_is_found_in_a_comment_or_above_columns_that_were_chosen_by_number() {
    assert_eq!(csv("# z, y, x, class\n3 2 1 7\n"), "z,y,x,class\n3.0,2.0,1.0,7\n");
    assert_eq!(csv("x y z remark\n1 2 3 old oak\n"), "x,y,z,remark\n1.0,2.0,3.0,old oak\n");
    let loader = Loader::new().attributes(true).columns(["2", "3", "4"]);
    let model = loader.load_bytes(b"Nr,Rechts,Hoch,Tief\n9,1,2,3\n", "a.csv").unwrap();
    assert_eq!(save_text(&model, "csv"), ("Nr,Rechts,Hoch,Tief\n9,1.0,2.0,3.0\n".into(), String::new()));
}

#[test]
fn columns_with_no_header_are_named_as_in_pts_and_xyz_stays_without_one() {
    let pts = "1\n1.5 2.5 3.5 -1200 255 0 9\n";
    assert_eq!(csv(pts), "x,y,z,intensity,red,green,blue\n1.5,2.5,3.5,-1200,255,0,9\n");
    assert_eq!(save_text(&load_all(pts), "xyz"), (pts[2..].into(), String::new()));
    assert_eq!(csv("1.5 2.5 3.5 0.5 oak\n"), "x,y,z,column_4,column_5\n1.5,2.5,3.5,0.5,oak\n");
}

#[test]
fn a_colour_is_found_where_only_some_scans_have_one_and_before_an_opaque_alpha() {
    let saved = save(&load_all("1\n1.5 0 0 -7 10 20 30\n1\n2.5 0 0 -8\n"), "ply").0;
    assert_mentions(ply_header(&saved), &["uchar red\n"]);
    assert_eq!(csv(saved), "x,y,z,intensity,red,green,blue\n1.5,0.0,0.0,-7,10,20,30\n2.5,0.0,0.0,-8,0,0,0\n");
    assert!(csv("1.5 0 0 10.00 20.00 30.00 255.00").starts_with("x,y,z,red,green,blue,alpha\n"));
}

#[test]
fn what_is_left_out_or_renamed_is_named() {
    let list = "Survey 12\nx,y,z,code,count,depth (m),id,R,G,B\n1,2,3,007,\"1,234\",,9007199254740993,1,2,3\n4,5,6,8,5,2,1,4,5,6";
    let (saved, warnings) = save(&load_all(list), "ply");
    assert_mentions(
        &warnings,
        &["line 1", "text column \"code\"; the text column \"count\"", "as \"depth_(m)\""],
    );
    assert_mentions(ply_header(&saved), &["double depth_(m)\n", "int64 id\n", "uchar red\n"]);
    assert_mentions(&csv(saved), &["3.0,NaN,9007199254740993,1,2,3\n"]);
}

#[test]
fn one_very_wide_row_cannot_fill_the_memory() {
    let list = format!("1,2,3{}\n{}", ",a".repeat(1000), "1,2,3\n".repeat(1000));
    let loader = Loader::new().limit(Limit::DecodedBytes, 1 << 20);
    assert!(loader.load_bytes(list.as_bytes(), "a.csv").is_ok());
    let error = loader.attributes(true).load_bytes(list.as_bytes(), "a.csv").unwrap_err();
    assert_eq!(error.limit(), Some(Limit::DecodedBytes));
}

#[test]
fn excel_shows_the_same_letters_as_in_the_source() {
    let saved = "x,y,z,Höhe\n0.0,0.0,0.0,1\n";
    let marked = format!("\u{feff}{saved}");
    assert_eq!(csv(saved), saved);
    assert_eq!(csv(&marked), marked);
    assert_eq!(csv(b"x,y,z,H\xF6he\n0,0,0,1\n"), marked);
}

#[test]
fn a_lost_column_needs_no_name() {
    assert_mentions(&save(&load_all("0 0 0 5 6"), "obj").1, &["the columns that have no name"]);
}
