//! Draws a view in steps: what each sample sees, its colour, the points and lines, and the overlays on top.

mod dabs;
mod false_color;
mod image;
mod marks;
mod overlay;
mod proxies;
mod shading;
mod sight;
mod wires;

use glam::Vec3;
use pick3d::id_buffer::IdBuffer;
use pick3d_io::Model;
use rayon::prelude::*;

use self::image::{Image, Pixel};
pub(crate) use self::marks::Marks;
use self::shading::Shader;
use self::sight::{SAMPLES, SAMPLES_A_SIDE, Sight};
use self::wires::Wires;
use crate::arguments::{Camera, RuleArguments};
use crate::failure::Failure;
use crate::output::progress::{self, Progress};

/// The most that common viewers open.
const LONGEST_SIDE: u32 = 16_384;
/// A picture this large takes a third of a gigabyte to draw.
const MOST_PIXELS: u32 = 8192 * 8192;
/// The samples of a whole large picture would take gigabytes, so it is drawn in bands of rows.
const PIXELS_A_BAND: usize = 1 << 18;

pub(crate) fn ensure_fits([width, height]: [u32; 2], most_pixels: Option<u32>) -> Result<(), Failure> {
    let most = most_pixels.unwrap_or(MOST_PIXELS);
    if width.max(height) <= LONGEST_SIDE && u64::from(width) * u64::from(height) <= most.into() {
        return Ok(());
    }
    Err(Failure::Usage(format!(
        "--size {width}x{height} is too large: a picture has at most {LONGEST_SIDE} pixels a side, \
         and {most} in all, which --limit pixels=N changes"
    )))
}

pub(crate) fn draw(
    mut model: Model,
    camera: &Camera,
    rules: &RuleArguments,
    mut marks: Marks,
) -> Result<Image, Failure> {
    let picked = &model.scene().clone();
    proxies::show_real_meshes(model.scene_mut(), &mut marks)?;
    let (model, marks) = (&model, &marks);
    let mut image = progress::show("drawing", |progress| shade(model, camera, rules, marks, progress))?;
    let surfaces = rules.on_screen(model, camera)?;
    overlay::outline_marked(&mut image);
    let scale = overlay::scale(&image);
    let wires = Wires { scene: model.scene(), picked, camera, marks, point_size: rules.point_size, scale };
    progress::show("drawing points and lines", |_| wires.draw(&mut image, surfaces));
    point_out(&mut image, marks);
    Ok(image)
}

pub(crate) fn draw_ids(buffer: &IdBuffer, marks: &Marks) -> Image {
    let mut image = false_color::image(buffer);
    point_out(&mut image, marks);
    image
}

fn shade(
    model: &Model,
    camera: &Camera,
    rules: &RuleArguments,
    marks: &Marks,
    progress: &Progress,
) -> Result<Image, Failure> {
    let mut image = Image::new(camera.size);
    let [width, height] = image.size();
    let fine = camera.supersampled(SAMPLES_A_SIDE as f64)?;
    let (query, shader) = (rules.on_screen(model, &fine)?, Shader::new(model, camera.axes, marks));
    let band_height = PIXELS_A_BAND / width;
    for (band, top) in image.pixels.chunks_mut(band_height * width).zip((0..).step_by(band_height)) {
        let rows = top..height.min(top + band_height);
        let buffer = sight::draw_rows(query, width, rows.clone())?;
        band.par_chunks_mut(width).zip(rows.clone()).try_for_each(|(row, y)| {
            let mut sight = Sight::new(query, &buffer);
            let backdrop = shading::backdrop(y as f32 / height as f32);
            for (x, pixel) in row.iter_mut().enumerate() {
                let (mut light, mut marked) = (Vec3::ZERO, 0);
                for (sample, seen) in sight.pixel([x, y])?.iter().enumerate() {
                    light += seen.map_or(backdrop, |seen| shader.shade(&seen, sample));
                    marked += u8::from(seen.is_some_and(|seen| marks.tints(&seen)));
                }
                *pixel = Pixel::new(light / SAMPLES as f32, f32::from(marked) / SAMPLES as f32);
            }
            Ok::<_, Failure>(())
        })?;
        progress.set(rows.end as f64 / height as f64);
    }
    Ok(image)
}

/// The region, the positions and the snaps.
fn point_out(image: &mut Image, marks: &Marks) {
    if let Some(region) = &marks.region {
        overlay::region(image, region);
    }
    for &position in &marks.positions {
        overlay::ring(image, position);
    }
    for snapped in &marks.snaps {
        overlay::dot(image, snapped.position, wires::MARKED_ELEMENT);
    }
}
