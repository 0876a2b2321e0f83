use pick3d::Error;
use pick3d::id_buffer::{Codec, IdFormat, Origin, PixelLayout, Pixels};

use crate::driver::{QUANTIZERS, TARGETS, WIDENINGS, decode, round_trip, top};

/// Spread over all 32 bits.
fn scattered_ids() -> impl Iterator<Item = u32> {
    (0..2000_u32).map(|step| step.wrapping_mul(0x9e37_79b9)).chain([1, 65_535, 65_536, u32::MAX])
}

#[test]
fn every_16_bit_id_survives_a_driver_that_rounds_floors_or_shifts() {
    for (format, bits) in &TARGETS[2..] {
        let (codec, ids) = (Codec::new(*format), Vec::from_iter(0..=65_535));
        for (quantize, widen) in
            QUANTIZERS.into_iter().flat_map(|quantize| WIDENINGS.map(|widen| (quantize, widen)))
        {
            let row = ids.iter().map(|&id| round_trip(codec.color(id, 0), *bits, quantize, widen)).collect();
            assert!(decode(codec, &[row]).unwrap() == ids, "{format:?}");
        }
    }
}

#[test]
fn a_level_is_read_from_another_byte_than_was_written() {
    let codec = Codec::new(IdFormat::Rgb565);
    assert_eq!(codec.bytes(1, 0), [9, 0, 0, 255]);
    assert_eq!(decode(codec, &[vec![[8, 0, 0, 255], [205, 0, 0, 255], [206, 0, 0, 0]]]), Ok(vec![1, 25, 25]));
}

#[test]
fn ids_that_outnumber_a_format_take_more_passes() {
    let passes = [0, 65_535, 65_536, u32::MAX].map(|count| Codec::new(IdFormat::Rgb565).passes(count));
    assert_eq!(passes, [1, 1, 2, 2]);
    let ids = Vec::from_iter(scattered_ids());
    for ((format, bits), check_bits) in TARGETS.into_iter().flat_map(|target| [0, 3, 8].map(|n| (target, n)))
    {
        let codec = Codec::new(format).check_bits(check_bits).unwrap();
        for quantize in QUANTIZERS {
            let row = |pass| {
                ids.iter()
                    .map(|&id| round_trip(codec.color(id, pass), bits, quantize, WIDENINGS[2]))
                    .collect()
            };
            let rows = Vec::from_iter((0..codec.passes(u32::MAX)).map(row));
            assert!(decode(codec, &rows).unwrap() == ids, "{codec:?}");
        }
    }
}

#[test]
fn check_bits_expose_blending_srgb_and_dithering() {
    let to_srgb =
        |value: f32| if value < 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    for (format, bits) in TARGETS {
        let codec = Codec::new(format).check_bits(8).unwrap();
        let stored = |color| round_trip(color, bits, QUANTIZERS[0], WIDENINGS[0]);
        let blend = |a: u32, b: u32, share: f32| {
            let (a, b) = (codec.color(a, 0), codec.color(b, 0));
            stored(std::array::from_fn(|channel| a[channel] * share + b[channel] * (1.0 - share)))
        };
        let curved = |id| {
            let [red, green, blue, alpha] = codec.color(id, 0);
            stored([to_srgb(red), to_srgb(green), to_srgb(blue), alpha])
        };
        // The last cell of a 4 x 4 ordered dither.
        let dither = |value: f64, bits| (value * top(bits) + 15.0 / 16.0).floor() as u32;
        let dithered = |id| round_trip(codec.color(id, 0), bits, dither, WIDENINGS[0]);

        for pixel in [blend(10, 30, 0.5), curved(128)] {
            assert!(matches!(decode(codec, &[vec![pixel]]), Err(Error::CorruptPixel { pixel: [0, 0], .. })));
        }
        let faults: [&dyn Fn(u32) -> [u8; 4]; 4] =
            [&|id| blend(id, id + 20, 0.5), &|id| blend(id, 0, 0.75), &curved, &dithered];
        for fault in faults {
            let misread = |&id: &u32| {
                let drawn = [id, id + 20, 0].map(|id| codec.word(id, 0));
                decode(codec, &[vec![fault(id)]]).is_ok_and(|read| !drawn.contains(&codec.word(read[0], 0)))
            };
            let count = (1..4000).filter(misread).count();
            assert!(count < 80, "{format:?}: {count} of 4000");
        }
    }
}

#[test]
fn padding_and_row_order_are_part_of_a_read() {
    let codec = Codec::new(IdFormat::Rgb888);
    for (stride, origin, rows) in [(12, Origin::BottomLeft, [4, 1]), (256, Origin::TopLeft, [1, 4])] {
        let mut bytes = vec![0xAB; 2 * stride];
        for (row, first) in bytes.chunks_mut(stride).zip(rows) {
            row[..9].copy_from_slice(&[first, 0, 0, first + 1, 0, 0, first + 2, 0, 0]);
        }
        let pixels = Pixels::new(&bytes, [3, 2], PixelLayout::Rgb8).unwrap().origin(origin);
        assert_eq!(codec.decode(&[pixels.stride(stride).unwrap()]), Ok(vec![1, 2, 3, 4, 5, 6]));
        assert!(codec.decode(&[pixels]).is_err(), "the stride was forgotten");
    }
}

#[test]
fn each_layout_has_its_own_order_of_channels() {
    let read =
        |format, bytes: &[u8], layout| Codec::new(format).decode(&[Pixels::new(bytes, [1, 1], layout)?]);
    assert_eq!(
        read(IdFormat::R32Uint, &0x0403_0201_u32.to_ne_bytes(), PixelLayout::R32Uint),
        Ok(vec![0x0403_0201])
    );
    assert_eq!(read(IdFormat::Rgba8, &[3, 2, 1, 4], PixelLayout::Bgra8), Ok(vec![0x0403_0201]));
    assert_eq!(read(IdFormat::Rgba4444, &0x1234_u16.to_ne_bytes(), PixelLayout::Rgba4444), Ok(vec![0x4321]));
    let packed = (1_u16 << 11 | 2 << 5 | 3).to_ne_bytes();
    assert_eq!(read(IdFormat::Rgb565, &packed, PixelLayout::Rgb565), Ok(vec![3 << 11 | 2 << 5 | 1]));
    assert!(read(IdFormat::Rgb888, &packed, PixelLayout::Rgb565).is_err());
    assert!(read(IdFormat::Rgba8, &[1, 2, 3], PixelLayout::Rgb8).is_err());
}

#[test]
fn impossible_reads_are_refused() {
    let pixels = |size| Pixels::new(&[0; 8], size, PixelLayout::Rgba8);
    assert!([[0, 1], [3, 1], [u32::MAX; 2]].into_iter().all(|size| pixels(size).is_err()));
    let (tall, wide) = (pixels([1, 2]).unwrap(), pixels([2, 1]).unwrap());
    assert!([3, 5, usize::MAX].into_iter().all(|stride| tall.stride(stride).is_err()));
    let codec = Codec::new(IdFormat::Rgb888);
    assert!([&[][..], &[tall, wide], &[tall; 3]].into_iter().all(|passes| codec.decode(passes).is_err()));
    assert!(codec.check_bits(9).is_err());
    let too_large = decode(codec, &[vec![[0; 4]], vec![[0, 1, 0, 0]]]);
    assert!(matches!(too_large, Err(Error::CorruptPixel { pass: 1, .. })));
}
