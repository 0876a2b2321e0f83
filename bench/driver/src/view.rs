//! Rays through random pixels of a view of the scene.

use anyhow::{Result, ensure};
use bench_protocol::{Answer, Arrays, Ray};
use glam::DVec3;
use pick3d_testkit::Random;

/// Enough that a pass mostly runs after the caches have recovered from the previous library's turn.
pub const RAYS: usize = 500_000;
const PIXELS: usize = 1080;
/// From the middle of the scene to the eye, in radii: oblique, so that no axis is favoured.
const EYE: DVec3 = DVec3::new(1.2, 0.9, 2.0);

/// Zooms the view until about half of its rays hit, according to `cast`.
pub fn half_hitting_rays(
    arrays: &Arrays,
    mut cast: impl FnMut(&[Ray]) -> Result<Vec<Answer>>,
) -> Result<Vec<Ray>> {
    const PROBES: usize = 10_000;
    const HALVINGS: usize = 12;
    let eye = EYE * radius(arrays);
    let (mut narrow, mut wide) = (0.0, 1.0);
    let mut hitting = 0.0;
    for _ in 0..HALVINGS {
        let half_width = (narrow + wide) / 2.0;
        let hits = cast(&pixel_rays(eye, half_width, PROBES))?.into_iter().filter(Answer::is_hit).count();
        hitting = hits as f64 / PROBES as f64;
        if hitting > 0.5 { narrow = half_width } else { wide = half_width }
    }
    if (hitting - 0.5).abs() < 0.05 {
        return Ok(pixel_rays(eye, narrow, RAYS));
    }
    // No zoom fills half the view with a sparse or hollow model, so show all of it.
    let rays = pixel_rays(eye, EYE.length().recip().asin().tan(), RAYS);
    let hits = cast(&rays)?.into_iter().filter(Answer::is_hit).count();
    ensure!(hits > 0, "no ray hits the model");
    eprintln!("Only {hits} of the {RAYS} rays hit this model.");
    Ok(rays)
}

pub fn ray(origin: DVec3, direction: DVec3) -> Ray {
    [origin, direction.normalize()].map(|vector| vector.as_vec3().to_array())
}

/// About how far the scene reaches from the origin, which is its middle.
fn radius(arrays: &Arrays) -> f64 {
    let length = |vector: &[f32]| f64::from(glam::Vec3::from_slice(vector).length());
    let mesh = arrays.positions.iter().map(|position| length(position)).fold(0.0, f64::max);
    mesh + arrays.transforms.iter().map(|[.., translation]| length(translation)).fold(0.0, f64::max)
}

/// `half_width` is the tangent of half the field of view.
fn pixel_rays(eye: DVec3, half_width: f64, count: usize) -> Vec<Ray> {
    let forward = -eye.normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let up = right.cross(forward);
    let mut random = Random::new(2);
    let mut offset = || half_width * ((2 * random.below(PIXELS) + 1) as f64 / PIXELS as f64 - 1.0);
    (0..count).map(|_| ray(eye, forward + right * offset() + up * offset())).collect()
}
