//! Flat marks on top of the shaded picture. Lengths are in pixels of a picture of ordinary size.

use glam::{DVec2, Vec2};

use super::image::Image;

/// In a picture whose shorter side is longer than this, marks grow with it.
const ORDINARY_SIDE: f32 = 600.0;

const OUTLINE: [u8; 3] = [255, 176, 46];
const OUTLINE_WIDTH: f32 = 2.0;

const RING_RADIUS: f32 = 11.0;
/// The four ticks run outwards from the ring, which leaves the picked face in plain sight.
const TICK_END: f32 = 20.0;
/// Colours and half widths: a white line on a dark one shows against anything.
const RING_STROKES: [([u8; 3], f32); 2] = [([16, 18, 24], 2.2), ([255, 255, 255], 1.0)];

fn scale(image: &Image) -> f32 {
    let [width, height] = image.size();
    (width.min(height) as f32 / ORDINARY_SIDE).max(1.0)
}

/// Draws a line round the outside of what the marked objects cover.
pub(super) fn outline_marked(image: &mut Image) {
    let [width, height] = image.size();
    let line_width = OUTLINE_WIDTH * scale(image);
    let mut shares = vec![0_u8; image.pixels.len()];
    for (i, pixel) in image.pixels.iter().enumerate().filter(|(_, pixel)| pixel.marked() > 0.0) {
        let [x, y] = [i % width, i / width];
        let centre = DVec2::new(x as f64, y as f64) + 0.5;
        let is_full = |(i, _): (usize, Vec2)| image.pixels[i].marked() == 1.0;
        if pixels_near([width, height], centre, 1.0).all(is_full) {
            continue;
        }
        for (near, offset) in pixels_near([width, height], centre, line_width + 1.0) {
            // The more of a pixel is covered, the farther out the object's edge lies.
            let share = line_width + pixel.marked() - offset.length();
            shares[near] = shares[near].max((share * 255.0) as u8);
        }
    }
    for (pixel, share) in image.pixels.iter_mut().zip(shares) {
        pixel.cover(OUTLINE, f32::from(share) / 255.0 * (1.0 - pixel.marked()));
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
            image.pixels[i].cover(color, (half_width - to_line) * scale + 0.5);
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
