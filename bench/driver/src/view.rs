//! A view of the scene, and rays through random pixels of it.

use anyhow::{Result, ensure};
use bench_protocol::{Arrays, Camera, FirstHit, Ray};
use glam::{DVec2, DVec3};
use pick3d_testkit::Random;

/// Enough that a pass mostly runs after the caches have recovered from the previous library's turn.
pub const RAYS: usize = 500_000;
const PIXELS: usize = 1080;
/// From the middle of the scene to the eye, in radii: oblique, so that no axis is favoured.
const EYE: DVec3 = DVec3::new(1.2, 0.9, 2.0);

/// Zooms the view until about half of its rays hit, according to `cast`.
pub fn half_filled(arrays: &Arrays, mut cast: impl FnMut(&[Ray]) -> Result<Vec<FirstHit>>) -> Result<Camera> {
    const PROBES: usize = 10_000;
    const HALVINGS: usize = 12;
    let whole = whole(arrays);
    let (mut narrow, mut wide) = (0.0, 1.0);
    let mut hitting = 0.0;
    for _ in 0..HALVINGS {
        let half_width = (narrow + wide) / 2.0;
        let rays = pixel_rays(&Camera { half_width, ..whole }, PROBES);
        hitting = cast(&rays)?.into_iter().filter(FirstHit::is_hit).count() as f64 / PROBES as f64;
        if hitting > 0.5 { narrow = half_width } else { wide = half_width }
    }
    if (hitting - 0.5).abs() < 0.05 {
        return Ok(Camera { half_width: narrow, ..whole });
    }
    // No zoom fills half the view with a sparse or hollow model, so show all of it.
    let hits = cast(&pixel_rays(&whole, RAYS))?.into_iter().filter(FirstHit::is_hit).count();
    ensure!(hits > 0, "no ray hits the model");
    eprintln!("Only {hits} of the {RAYS} rays hit this model.");
    Ok(whole)
}

/// The view that just holds the sphere round the scene.
pub fn whole(arrays: &Arrays) -> Camera {
    let radius = radius(arrays);
    let half_width = EYE.length().recip().asin().tan();
    Camera { eye: (EYE * radius).into(), half_width, near: radius / 100.0, pixels: PIXELS as f64 }
}

/// The centres of random pixels. A shorter list is the start of a longer one.
pub fn pixels(count: usize) -> Vec<[f64; 2]> {
    let mut random = Random::new(2);
    (0..count).map(|_| [(); 2].map(|()| random.below(PIXELS) as f64 + 0.5)).collect()
}

/// The rays through [`pixels`].
pub fn pixel_rays(camera: &Camera, count: usize) -> Vec<Ray> {
    pixels(count).into_iter().map(|pixel| ray(camera.eye.into(), direction(camera, pixel))).collect()
}

/// From the eye through a position on the screen.
pub fn direction(camera: &Camera, [x, y]: [f64; 2]) -> DVec3 {
    let [right, down, forward] = axes(camera);
    let offset = |pixel: f64| camera.half_width * (2.0 * pixel / camera.pixels - 1.0);
    forward + right * offset(x) + down * offset(y)
}

/// Where a point appears.
pub fn project(camera: &Camera, point: DVec3) -> DVec2 {
    let [x, y, depth] = axes(camera).map(|axis| axis.dot(point - DVec3::from(camera.eye)));
    (DVec2::new(x, y) / (depth * camera.half_width) + 1.0) * camera.pixels / 2.0
}

/// Right, down and forward.
fn axes(camera: &Camera) -> [DVec3; 3] {
    let forward = -DVec3::from(camera.eye).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    [right, forward.cross(right), forward]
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
