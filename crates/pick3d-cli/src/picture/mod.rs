//! Draws a view in three steps: what each sample sees, its colour, and the overlays on top.

mod image;
mod overlay;
mod shading;
mod sight;

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use pick3d::ObjectId;
use pick3d_io::Model;
use rayon::prelude::*;

use self::image::{Image, Pixel};
use self::shading::Shader;
use self::sight::{SAMPLES, Sight};
use crate::arguments::{Camera, RuleArguments};
use crate::failure::Failure;
use crate::output::notice;

/// The most that common viewers open.
const LONGEST_SIDE: u32 = 16_384;
/// A picture this large takes a third of a gigabyte to draw.
const MOST_PIXELS: u64 = 8192 * 8192;

/// What a picture points out.
#[derive(Default)]
pub(crate) struct Marks {
    /// Tinted and outlined.
    pub(crate) objects: HashSet<ObjectId>,
    /// Filled. These are the meshes' face numbers, not the file's.
    pub(crate) faces: HashSet<(ObjectId, u32)>,
    /// Ringed.
    pub(crate) positions: Vec<[f64; 2]>,
}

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
    model: &Model,
    camera: &Camera,
    rules: &RuleArguments,
    marks: &Marks,
) -> Result<Image, Failure> {
    let mut image = Image::new(camera.size);
    let [width, height] = image.size();
    let rows_done = AtomicUsize::new(0);
    let status = || format!("drawing: {}%", rows_done.load(Ordering::Relaxed) * 100 / height);
    notice::with_progress(status, || {
        image.pixels.par_chunks_mut(width).enumerate().try_for_each(|(y, row)| {
            let sight = Sight::new(rules.apply(model.scene().query(&camera.view)));
            let shader = Shader::new(model, camera.axes, marks);
            let backdrop = shading::backdrop(y as f32 / height as f32);
            for (x, pixel) in row.iter_mut().enumerate() {
                let (mut light, mut marked) = (Vec3::ZERO, 0);
                for (sample, seen) in sight.pixel([x, y])?.iter().enumerate() {
                    light += seen.map_or(backdrop, |seen| shader.shade(&seen, sample));
                    marked += u8::from(seen.is_some_and(|seen| marks.objects.contains(&seen.object)));
                }
                *pixel = Pixel::new(light / SAMPLES as f32, f32::from(marked) / SAMPLES as f32);
            }
            rows_done.fetch_add(1, Ordering::Relaxed);
            Ok::<_, Failure>(())
        })
    })?;
    overlay::outline_marked(&mut image);
    for &position in &marks.positions {
        overlay::ring(&mut image, position);
    }
    Ok(image)
}
