//! An id buffer as a picture. A colour depends on what an id names, so it is the same in every view.

use glam::Vec3;
use pick3d::id_buffer::{IdBuffer, Named, Part};
use rayon::prelude::*;

use super::image::{Image, Pixel};

/// Multiples of these spread evenly over 0 to 1, and neighbours land far apart.
const GOLDEN: f64 = 0.618_033_988_749_895;
const PLASTIC: [f64; 2] = [0.754_877_666_246_693, 0.569_840_290_998_053];
/// The share of the colour wheel that one object's elements take.
const HUE_SPREAD: f64 = 0.16;

/// The background is black.
pub(super) fn image(buffer: &IdBuffer) -> Image {
    let mut image = Image::new(buffer.size());
    let color_of = |id| buffer.table().name(id).map_or(Vec3::ZERO, color);
    (image.pixels.par_iter_mut().zip(buffer.ids()))
        .for_each(|(pixel, &id)| *pixel = Pixel::new(color_of(id), 0.0));
    image
}

/// Each object has a hue, and its elements vary round that.
fn color(named: Named) -> Vec3 {
    let element = match named.part {
        Part::Face(number) | Part::Edge(number) | Part::Vertex(number) => number,
        _ => 0,
    };
    let [turn, shade] = PLASTIC.map(|step| (0.5 + f64::from(element) * step).fract());
    let hue = named.object.map_or(0, |object| object.index()) as f64 * GOLDEN + turn * HUE_SPREAD;
    let wave =
        |phase: f64| (0.6 + 0.4 * ((hue + phase / 3.0) * std::f64::consts::TAU).cos()) * (0.6 + 0.4 * shade);
    Vec3::from([0.0, 1.0, 2.0].map(|phase| wave(phase).powf(2.2) as f32))
}
