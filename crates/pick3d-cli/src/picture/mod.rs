//! Draws a view in steps: what each sample sees, its colour, the points and lines, and the overlays on top.

mod dabs;
mod image;
mod marks;
mod overlay;
mod proxies;
mod shading;
mod sight;
mod wires;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use pick3d_io::Model;
use rayon::prelude::*;

use self::image::{Image, Pixel};
pub(crate) use self::marks::Marks;
use self::shading::Shader;
use self::sight::{SAMPLES, Sight};
use self::wires::Wires;
use crate::arguments::{Camera, RuleArguments};
use crate::failure::Failure;
use crate::output::progress;

/// The most that common viewers open.
const LONGEST_SIDE: u32 = 16_384;
/// A picture this large takes a third of a gigabyte to draw.
const MOST_PIXELS: u64 = 8192 * 8192;

pub(crate) fn ensure_fits([width, height]: [u32; 2]) -> Result<(), Failure> {
    if width.max(height) <= LONGEST_SIDE && u64::from(width) * u64::from(height) <= MOST_PIXELS {
        return Ok(());
    }
    Err(Failure::Usage(format!(
        "--size {width}x{height} is too large: a picture has at most {LONGEST_SIDE} pixels a side, \
         and {MOST_PIXELS} in all"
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
    let mut image = Image::new(camera.size);
    let [width, height] = image.size();
    let rows_done = AtomicUsize::new(0);
    let surfaces = rules.on_screen(model, camera)?;
    progress::show("drawing", |progress| {
        image.pixels.par_chunks_mut(width).enumerate().try_for_each(|(y, row)| {
            let sight = Sight::new(surfaces);
            let shader = Shader::new(model, camera.axes, marks);
            let backdrop = shading::backdrop(y as f32 / height as f32);
            for (x, pixel) in row.iter_mut().enumerate() {
                let (mut light, mut marked) = (Vec3::ZERO, 0);
                for (sample, seen) in sight.pixel([x, y])?.iter().enumerate() {
                    light += seen.map_or(backdrop, |seen| shader.shade(&seen, sample));
                    marked += u8::from(seen.is_some_and(|seen| marks.tints(&seen)));
                }
                *pixel = Pixel::new(light / SAMPLES as f32, f32::from(marked) / SAMPLES as f32);
            }
            progress.set(rows_done.fetch_add(1, Ordering::Relaxed) as f64 / height as f64);
            Ok::<_, Failure>(())
        })
    })?;
    overlay::outline_marked(&mut image);
    let scale = overlay::scale(&image);
    let wires = Wires { scene: model.scene(), picked, camera, marks, point_size: rules.point_size, scale };
    progress::show("drawing points and lines", |_| wires.draw(&mut image, surfaces));
    if let Some(region) = &marks.region {
        overlay::region(&mut image, region);
    }
    for &position in &marks.positions {
        overlay::ring(&mut image, position);
    }
    for snapped in &marks.snaps {
        overlay::dot(&mut image, snapped.position, wires::MARKED_ELEMENT);
    }
    Ok(image)
}
