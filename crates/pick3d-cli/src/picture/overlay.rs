//! Flat marks on top of the shaded picture. Lengths are in pixels of a picture of the reference size.

use glam::{DVec2, Vec2};
use pick3d::Region;
use rayon::prelude::*;

use super::image::Image;
use super::samples::{SAMPLES, sample_positions};

/// In a picture whose shorter side is longer than this, marks grow with it.
const REFERENCE_SIDE: f32 = 600.0;

const OUTLINE: [u8; 3] = [255, 176, 46];
const OUTLINE_WIDTH: f32 = 2.0;

const REGION: [u8; 3] = [255, 255, 255];
const REGION_WIDTH: f32 = 1.5;
/// How much the inside of a region is lightened.
const REGION_FILL_ALPHA: f32 = 0.08;

const DARK: [u8; 3] = [16, 18, 24];
const DOT_RADIUS: f32 = 3.0;
const DOT_RIM: f32 = 1.2;

const RING_RADIUS: f32 = 11.0;
/// The four ticks run outwards from the ring, which leaves the picked face in plain sight.
const TICK_END: f32 = 20.0;
/// Colours and half widths: a white line on a dark one shows against anything.
const RING_STROKES: [([u8; 3], f32); 2] = [(DARK, 2.2), ([255, 255, 255], 1.0)];

pub(super) fn scale(image: &Image) -> f32 {
    let [width, height] = image.size();
    (width.min(height) as f32 / REFERENCE_SIDE).max(1.0)
}

/// Draws a line round the highlighted surfaces.
pub(super) fn outline_highlighted(image: &mut Image) {
    let coverage: Vec<_> = image.pixels.iter().map(|pixel| pixel.highlighted()).collect();
    outline(image, &coverage, OUTLINE, OUTLINE_WIDTH);
}

/// Lightens what the region contains, and draws a line round it.
pub(super) fn region(image: &mut Image, region: &Region) {
    let [width, _] = image.size();
    let share_inside = |i: usize| {
        let samples = sample_positions([i % width, i / width]);
        (samples.into_iter().filter(|&sample| region.contains(sample)).count() * 255 / SAMPLES) as u8
    };
    let coverage: Vec<_> = (0..image.pixels.len()).into_par_iter().map(share_inside).collect();
    for (pixel, &share) in image.pixels.iter_mut().zip(&coverage) {
        pixel.blend(REGION, REGION_FILL_ALPHA * f32::from(share) / 255.0);
    }
    outline(image, &coverage, DARK, REGION_WIDTH + 1.0);
    outline(image, &coverage, REGION, REGION_WIDTH);
}

/// Draws a line round the outside of a shape, given how much of each pixel it covers, out of 255.
fn outline(image: &mut Image, coverage: &[u8], color: [u8; 3], line_width: f32) {
    let [width, height] = image.size();
    let line_width = line_width * scale(image);
    let inside = |i: usize| f32::from(coverage[i]) / 255.0;
    let mut shares = vec![0_u8; coverage.len()];
    for i in (0..coverage.len()).filter(|&i| coverage[i] > 0) {
        let centre = DVec2::new((i % width) as f64, (i / width) as f64) + 0.5;
        if pixels_near([width, height], centre, 1.0).all(|(near, _)| coverage[near] == u8::MAX) {
            continue;
        }
        for (near, offset) in pixels_near([width, height], centre, line_width + 1.0) {
            // The more of a pixel is covered, the farther out the shape's edge lies.
            let share = line_width + inside(i) - offset.length();
            shares[near] = shares[near].max((share * 255.0) as u8);
        }
    }
    for (i, (pixel, share)) in image.pixels.iter_mut().zip(shares).enumerate() {
        pixel.blend(color, f32::from(share) / 255.0 * (1.0 - inside(i)));
    }
}

/// Draws a dot with a dark rim, which shows against anything.
pub(super) fn dot(image: &mut Image, position: [f64; 2], color: [u8; 3]) {
    let scale = scale(image);
    disc(image, position.into(), (DOT_RADIUS + DOT_RIM) * scale, DARK);
    disc(image, position.into(), DOT_RADIUS * scale, color);
}

/// Its radius is in this picture's own pixels.
pub(super) fn disc(image: &mut Image, centre: DVec2, radius: f32, color: [u8; 3]) {
    for (i, offset) in pixels_near(image.size(), centre, radius + 0.5) {
        image.pixels[i].blend(color, radius - offset.length() + 0.5);
    }
}

/// Draws a ring with four ticks round a screen position.
pub(super) fn ring(image: &mut Image, position: [f64; 2]) {
    let scale = scale(image);
    let reach = (TICK_END + RING_STROKES[0].1 + 1.0) * scale;
    for (i, offset) in pixels_near(image.size(), position.into(), reach) {
        // Folding the plane into one eighth puts all four ticks on the x axis.
        let folded = Vec2::new(offset.abs().max_element(), offset.abs().min_element()) / scale;
        let to_tick = folded.distance(Vec2::new(folded.x.clamp(RING_RADIUS, TICK_END), 0.0));
        let to_line = to_tick.min((folded.length() - RING_RADIUS).abs());
        for (color, half_width) in RING_STROKES {
            image.pixels[i].blend(color, (half_width - to_line) * scale + 0.5);
        }
    }
}

/// The index of each pixel in a square round a position, and its centre's offset from there.
fn pixels_near(size: [usize; 2], position: DVec2, reach: f32) -> impl Iterator<Item = (usize, Vec2)> {
    let [columns, rows] = [0, 1].map(|axis| {
        let [first, last] = [-reach, reach].map(|step| position[axis] + f64::from(step));
        first as usize..(last.ceil() as usize).min(size[axis])
    });
    rows.flat_map(move |y| {
        let offset = move |x| (DVec2::new(x as f64, y as f64) + 0.5 - position).as_vec2();
        columns.clone().map(move |x| (y * size[0] + x, offset(x)))
    })
}
