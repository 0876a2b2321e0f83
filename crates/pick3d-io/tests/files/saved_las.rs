//! LAS and LAZ, saved from themselves and from other formats.

use glam::{DMat4, DVec3};
use pick3d::{Selection, Target};

use super::las::{plain, put};
use super::points::positions;
use super::saved_points::{csv, first_object, load_all, moved, save, save_selection, save_text};
use super::*;

fn uint(file: &[u8], at: usize, size: usize) -> usize {
    file[at..at + size].iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte))
}

fn records(file: &[u8], count: usize) -> Vec<&[u8]> {
    file[uint(file, 96, 4)..].chunks_exact(uint(file, 105, 2)).take(count).collect()
}

fn vlr(user: &str, number: u16, data: &[u8], is_extended: bool) -> Vec<u8> {
    let mut header = vec![0; if is_extended { 60 } else { 54 }];
    put(&mut header, 2, user.as_bytes());
    put(&mut header, 18, [number, data.len() as u16].map(u16::to_le_bytes).as_flattened());
    [header, data.into()].concat()
}

/// Twenty points with random fields, and records before and after them.
fn survey(format: u8) -> Vec<u8> {
    let (mut file, mut random) = (plain(4, format, 20), fastrand::Rng::with_seed(format.into()));
    let size = uint(&file, 105, 2);
    file[375..].chunks_exact_mut(size).for_each(|record| {
        random.fill(&mut record[12..]);
        // Times and waveforms stay positive, since the `laz` crate subtracts them with overflow checks here.
        record[20..].iter_mut().for_each(|byte| *byte &= 0x3F);
    });
    let mut depth = [0; 192];
    put(&mut depth, 2, b"\x04\x08depth");
    put(&mut depth, 112, &0.5f64.to_le_bytes());
    let vlrs = [
        vlr("copc", 1, b"stale", false),
        vlr("LASF_Projection", 2112, b"PROJCS[]", false),
        vlr("LASF_Spec", 4, &depth, false),
    ];
    file.splice(375..375, vlrs.concat());
    put(&mut file, 96, [375 + vlrs.concat().len() as u32, 3].map(u32::to_le_bytes).as_flattened());
    let end = file.len() as u32;
    put(&mut file, 235, [end, 0, 1].map(u32::to_le_bytes).as_flattened());
    [file, vlr("vendor", 7, b"notes", true)].concat()
}

#[test]
fn records_are_kept_bit_for_bit_with_the_grid_and_the_vlrs() {
    for format in 0..=8 {
        let source = survey(format);
        let model = load_all(&source);
        let mut odd = Selection::new(Target::Vertex);
        (1..20).step_by(2).for_each(|point| _ = odd.insert(first_object(&model), point).unwrap());
        let (saved, lost) = save_selection(&model, &odd, "las");
        assert_eq!(lost, "");
        assert!(records(&saved, 10).into_iter().eq(records(&source, 20).into_iter().skip(1).step_by(2)));
        assert_eq!(saved[131..179], source[131..179]);
        assert_eq!([uint(&saved, 247, 8), uint(&saved, 107, 4)], [10, if format < 6 { 10 } else { 0 }]);
        assert!(saved[375..].starts_with(&vlr("LASF_Projection", 2112, b"PROJCS[]", false)));
        assert_eq!(saved[uint(&saved, 235, 8)..], vlr("vendor", 7, b"notes", true));
        assert_eq!(warnings(&load(&saved)), "");
        #[cfg(feature = "laz")]
        assert_eq!(save(&load_all(save_selection(&model, &odd, "laz").0), "las").0, saved, "format {format}");
    }
}

#[test]
fn waveforms_follow_the_points_once_and_the_header_finds_them() {
    let waveforms = vlr("LASF_Spec", 65535, b"samples", true);
    for (minor, counted) in [(3, 0), (4, 0), (4, 1)] {
        let mut source = plain(4, 4, 2);
        let end = source.len() as u32;
        (source[6], source[25], source[107]) = (2, minor, 2);
        put(&mut source, 227, [end, 0, end, 0, counted].map(u32::to_le_bytes).as_flattened());
        let model = load_all([source, waveforms.clone()].concat());
        let mut first = Selection::new(Target::Vertex);
        first.insert(first_object(&model), 0).unwrap();
        let saved = save_selection(&model, &first, "las").0;
        assert_eq!(saved[uint(&saved, 227, 8)..], waveforms);
        assert_eq!(uint(&saved, 227, 8), 375 + uint(&saved, 105, 2));
    }
}

#[test]
fn fields_become_columns_and_the_coordinate_system_gets_a_warning() {
    let mut source = survey(2);
    let first = uint(&source, 96, 4);
    put(&mut source, first, [678, -1, 1].map(i32::to_le_bytes).as_flattened());
    put(&mut source, first + 12, &[1, 1, 0b1001_1010, 0b0010_0110, 255, 4, 5, 0, 6, 0, 7, 0, 8, 0, 253, 255]);
    let (saved, warnings) = save_text(&load_all(source), "csv");
    let start = "x,y,z,intensity,return_number,number_of_returns,scan_direction_flag,edge_of_flight_line,\
classification,synthetic,key_point,withheld,scan_angle_rank,user_data,point_source_id,red,green,blue,depth
500000.678,5399999.999,0.001,257,2,3,0,1,6,1,0,0,-1,4,5,6,7,8,-1.5\n";
    assert!(saved.starts_with(start), "{saved}");
    assert_eq!(warnings, "left out of the CSV file: the LAS record \"vendor\"; the coordinate system\n");
}

#[test]
fn a_shift_changes_only_the_offset_and_a_turn_only_the_coordinates() {
    let source = survey(7);
    for (turn, kept_from) in [(0.0, 0), (0.3, 12)] {
        let transform =
            DMat4::from_translation(DVec3::new(0.12345, -7.0, 1e4)) * DMat4::from_rotation_z(turn);
        let saved = save(&moved(load_all(&source), transform), "las").0;
        let pairs = records(&saved, 20).into_iter().zip(records(&source, 20));
        pairs.for_each(|(saved, source)| assert_eq!(saved[kept_from..], source[kept_from..]));
        for (found, own) in positions(&load(saved)).into_iter().zip(positions(&load(&source))) {
            assert!(transform.transform_point3(own.into()).distance(found.into()) < 1e-7);
        }
    }
}

#[test]
fn other_formats_fill_the_standard_fields_and_put_the_rest_in_extra_bytes() {
    let list = "x,y,z,Intensity,Classification,GPS Time,r,g,b,user_data,id,Tür
512345.6789,5400000.01,-3,7,2,1.25,255,0,1,300,18446744073709551615,offen
512346,5400001,12.5,8,6,2.5,0,0,0,-1,2,zu";
    let (saved, warnings) = save(&load_all(list), "las");
    assert_mentions(&warnings, &["\"user_data\" as \"source_user_data\""]);
    assert!(!warnings.contains("rounded"), "{warnings}");
    assert_eq!((&saved[24..26], saved[104]), (&[1, 4][..], 7));
    let back = csv(saved);
    let first = "gps_time,red,green,blue,source_user_data,id,Tür
512345.6789,5400000.01,-3.0,7,1,1,0,0,0,0,0,0,0,2,0,0,0,1.25,65535,0,257,300,18446744073709551615,offen\n";
    assert_mentions(&back, &[first, ",-1,2,zu\n"]);
}

#[test]
fn an_intensity_that_does_not_fit_is_stretched_and_also_kept() {
    let back = load_all(save(&load_all("x,y,z,intensity\n0,0,0,0.25\n0,0,1,0.75"), "las").0);
    assert_eq!(back.intensities(first_object(&back)), Some(vec![0.0, 65535.0]));
    assert_mentions(&save_text(&back, "csv").0, &["source_intensity\n", ",0.25\n", ",0.75\n"]);
}

#[test]
fn no_length_of_text_can_be_taken_for_the_flag_of_a_scale_or_an_offset() {
    for (longest, length) in [(7, 7), (8, 32), (24, 32), (231, 231)] {
        let saved = save(&load_all(format!("x,y,z,name\n0,0,0,{}", "a".repeat(longest))), "las").0;
        assert_eq!(saved[375 + 54 + 2..][..2], [0, length]);
    }
}

#[test]
fn what_las_cannot_hold_is_named() {
    let list = format!("x,y,z,essay\n0.123456789012345,0,0,{}\nnan,0,0,\n1000,0,0,", "a".repeat(256));
    let (saved, warnings) = save(&load_all(list), "las");
    assert_mentions(&warnings, &["point 1: left out", "\"essay\"", "rounded coordinates by up to 2e-7"]);
    assert_eq!(positions(&load(saved)).len(), 2);
}

#[cfg(feature = "laz")]
#[test]
fn waveform_packets_have_the_only_version_that_laszip_reads() {
    let saved = save(&load_all(plain(3, 4, 2)), "laz").0;
    let settings = laz::LazVlr::from_buffer(&saved[227 + 54..]).unwrap();
    assert_eq!(Vec::from_iter(settings.items().iter().map(laz::LazItem::version)), [2, 2, 1, 2]);
}

#[cfg(feature = "laz")]
#[test]
fn a_layer_of_times_that_never_ends_is_refused() {
    let mut file = save(&load_all(survey(6)), "laz").0;
    let sizes = uint(&file, 96, 4) + 8 + uint(&file, 105, 2) + 4;
    let times = sizes + 4 * 11 + (0..8).map(|layer| uint(&file, sizes + 4 * layer, 4)).sum::<usize>();
    put(&mut file, times, &[0xFF; 16]);
    assert_eq!(positions(&load(&file)).len(), 20);
    let error = Loader::new().attributes(true).load_bytes(&file, "sample").unwrap_err();
    assert_mentions(&error.to_string(), &["has no end"]);
}
