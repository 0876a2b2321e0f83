//! Draws a view in steps: what each sample sees, its colour, the points and lines, and the overlays on top.

mod false_color;
mod highlights;
mod image;
mod overlay;
mod points_and_lines;
mod proxies;
mod samples;
mod shading;
mod sprites;

use glam::Vec3;
use pick3d::id_buffer::IdBuffer;
use pick3d_io::Model;
use rayon::prelude::*;

pub(crate) use self::highlights::Highlights;
use self::image::{Image, Pixel};
use self::points_and_lines::PointLineRenderer;
use self::samples::{SAMPLES, SAMPLES_PER_SIDE, SampleReader};
use self::shading::Shader;
use crate::arguments::{Camera, HitFilterArguments};
use crate::failure::Failure;
use crate::output::progress::{self, Progress};

/// The most that common viewers open.
const MAX_SIDE: u32 = 16_384;
/// A picture this large takes a third of a gigabyte to draw.
const MAX_PIXELS: u32 = 8192 * 8192;
/// The samples of a whole large picture would take gigabytes, so it is drawn in bands of rows.
const PIXELS_PER_BAND: usize = 1 << 18;

pub(crate) fn ensure_fits([width, height]: [u32; 2], most_pixels: Option<u32>) -> Result<(), Failure> {
    let most = most_pixels.unwrap_or(MAX_PIXELS);
    if width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= most.into() {
        return Ok(());
    }
    Err(Failure::Usage(format!(
        "--size {width}x{height} is too large: a picture has at most {MAX_SIDE} pixels a side, \
         and {most} in all, which --limit pixels=N changes"
    )))
}

pub(crate) fn draw(
    mut model: Model,
    camera: &Camera,
    hit_filter: &HitFilterArguments,
    mut highlights: Highlights,
) -> Result<Image, Failure> {
    let picked = &model.scene().clone();
    proxies::show_real_meshes(model.scene_mut(), &mut highlights)?;
    let (model, highlights) = (&model, &highlights);
    let mut image =
        progress::show("drawing", |progress| shade(model, camera, hit_filter, highlights, progress))?;
    let surfaces = hit_filter.on_screen(model, camera)?;
    overlay::outline_highlighted(&mut image);
    let scale = overlay::scale(&image);
    let renderer = PointLineRenderer {
        scene: model.scene(),
        picked,
        camera,
        highlights,
        point_size: hit_filter.point_size,
        scale,
    };
    progress::show("drawing points and lines", |_| renderer.draw(&mut image, surfaces));
    draw_annotations(&mut image, highlights);
    Ok(image)
}

pub(crate) fn draw_ids(buffer: &IdBuffer, highlights: &Highlights) -> Image {
    let mut image = false_color::image(buffer);
    draw_annotations(&mut image, highlights);
    image
}

fn shade(
    model: &Model,
    camera: &Camera,
    hit_filter: &HitFilterArguments,
    highlights: &Highlights,
    progress: &Progress,
) -> Result<Image, Failure> {
    let mut image = Image::new(camera.size);
    let [width, height] = image.size();
    let fine = camera.supersampled(SAMPLES_PER_SIDE as f64)?;
    let (query, shader) = (hit_filter.on_screen(model, &fine)?, Shader::new(model, camera.axes, highlights));
    let band_height = PIXELS_PER_BAND / width;
    for (band, top) in image.pixels.chunks_mut(band_height * width).zip((0..).step_by(band_height)) {
        let rows = top..height.min(top + band_height);
        let buffer = samples::draw_rows(query, width, rows.clone())?;
        band.par_chunks_mut(width).zip(rows.clone()).try_for_each(|(row, y)| {
            let mut reader = SampleReader::new(query, &buffer);
            let backdrop = shading::backdrop(y as f32 / height as f32);
            for (x, pixel) in row.iter_mut().enumerate() {
                let (mut light, mut highlighted) = (Vec3::ZERO, 0);
                for (sample, surface) in reader.pixel([x, y])?.iter().enumerate() {
                    light += surface.map_or(backdrop, |surface| shader.shade(&surface, sample));
                    highlighted += u8::from(surface.is_some_and(|surface| highlights.tints(&surface)));
                }
                *pixel = Pixel::new(light / SAMPLES as f32, f32::from(highlighted) / SAMPLES as f32);
            }
            Ok::<_, Failure>(())
        })?;
        progress.set(rows.end as f64 / height as f64);
    }
    Ok(image)
}

/// The region, the positions and the snaps.
fn draw_annotations(image: &mut Image, highlights: &Highlights) {
    if let Some(region) = &highlights.region {
        overlay::region(image, region);
    }
    for &position in &highlights.positions {
        overlay::ring(image, position);
    }
    for snapped in &highlights.snaps {
        overlay::dot(image, snapped.position, points_and_lines::HIGHLIGHT_ELEMENT);
    }
}
