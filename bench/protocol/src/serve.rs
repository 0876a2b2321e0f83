//! A worker's loop. Every library is timed by this same code.

use std::hint::black_box;
use std::io;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail};

use crate::{Arrays, FirstHit, Ray, ScreenReply, ScreenRequest, edit, heap, latency, message};

/// A library under measurement.
pub trait Library {
    type Scene;
    type Ray;

    /// Converts a ray to the library's own type. This is not timed.
    fn prepare(ray: Ray) -> Result<Self::Ray>;

    /// Makes a queryable scene. A library that can adopt the arrays takes them, and so pays for no copy.
    fn build(&self, arrays: &mut Arrays) -> Result<Self::Scene>;

    fn cast(scene: &Self::Scene, ray: &Self::Ray) -> FirstHit;

    /// Casts all the rays in one call, and consumes the hits.
    fn cast_batch(_scene: &Self::Scene, _rays: &[Self::Ray]) -> Result<()> {
        bail!("this library has no batch call")
    }

    /// Moves an instance, and leaves the scene queryable.
    fn set_transform(_scene: &mut Self::Scene, _instance: usize, _transform: [[f32; 4]; 4]) -> Result<()> {
        bail!("this library does not move instances")
    }

    /// Likewise replaces every vertex. A library that can adopt the array, which has room for one more, takes it.
    fn set_vertices(_scene: &mut Self::Scene, _positions: &mut Vec<[f32; 3]>) -> Result<()> {
        bail!("this library does not refit")
    }

    /// The vertex that each cursor snaps to.
    fn snap(_scene: &Self::Scene, _cursors: &ScreenRequest) -> Result<Vec<u32>> {
        bail!("this library does not snap")
    }

    /// The faces, or a cloud's points, that the lasso touches.
    fn select(_scene: &Self::Scene, _lasso: &ScreenRequest, _visible_only: bool) -> Result<Vec<u32>> {
        bail!("this library has no lasso")
    }

    fn bake(_scene: &Self::Scene, _path: &Path) -> Result<()> {
        bail!("this library does not bake")
    }

    fn open_baked(_path: &Path) -> Result<Self::Scene> {
        bail!("this library does not bake")
    }
}

/// Whether the driver started this worker to use every core, and not one.
pub fn wants_all_cores() -> bool {
    std::env::args().any(|argument| argument == "--all-cores")
}

/// Answers the driver's requests until it hangs up.
pub fn serve<L: Library>(library: &L) -> Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut arrays = Arrays::default();
    let mut rays = Vec::new();
    let mut scene = None;
    while let Some(request) = message::read(&mut input)? {
        let name = request.name.as_str();
        let mut figure = None;
        match name {
            "positions" => arrays.positions = request.items()?,
            "triangles" => arrays.triangles = request.items()?,
            "transforms" => arrays.transforms = request.items()?,
            "rays" => rays = request.items()?.into_iter().map(L::prepare).collect::<Result<_>>()?,
            "build" => {
                drop(scene.take());
                let mut arrays = padded_copy(&arrays);
                let start = Instant::now();
                scene = Some(build_and_cast(library, &mut arrays)?);
                figure = Some(start.elapsed().as_secs_f64());
            }
            "memory" => {
                drop(scene.take());
                let (built, bytes) = heap::retained_by(|| build_and_cast(library, &mut padded_copy(&arrays)));
                scene = Some(built?);
                figure = Some(bytes as f64);
            }
            "cast" | "cast-p99" | "cast-cold" | "cast-batch" => {
                let scene = scene.as_ref().context("nothing is built")?;
                figure = Some(match name {
                    "cast" => time_casts::<L>(scene, &rays),
                    "cast-p99" => latency::slowest_percentile::<L>(scene, &rays),
                    "cast-cold" => latency::cold::<L>(scene, &rays),
                    _ => {
                        let start = Instant::now();
                        L::cast_batch(scene, &rays)?;
                        start.elapsed().as_secs_f64()
                    }
                });
            }
            "move" | "refit" => {
                let scene = scene.as_mut().context("nothing is built")?;
                figure = Some(match name {
                    "move" => edit::time_moves::<L>(scene, &request.items()?)?,
                    _ => edit::time_refit::<L>(scene, request.items()?)?,
                });
            }
            "open-baked" => {
                let path = std::env::temp_dir().join(format!("bench-{}.baked", std::process::id()));
                L::bake(&scene.take().context("nothing is built")?, &path)?;
                let ray = L::prepare([[0.0; 3], [0.0, 0.6, 0.8]])?;
                let start = Instant::now();
                let opened = L::open_baked(&path).inspect(|scene| _ = black_box(L::cast(scene, &ray)));
                figure = Some(start.elapsed().as_secs_f64());
                std::fs::remove_file(path)?;
                scene = Some(opened?);
            }
            "answers" => {
                let scene = scene.as_ref().context("nothing is built")?;
                let answers: Vec<_> = rays.iter().map(|ray| L::cast(scene, ray)).collect();
                message::write(&mut output, name, &answers)?;
                continue;
            }
            "snap" | "select" | "select-visible" => {
                let scene = scene.as_ref().context("nothing is built")?;
                let screen_request = ScreenRequest::from_numbers(&request.items()?)?;
                let start = Instant::now();
                let elements = match name {
                    "snap" => L::snap(scene, &screen_request)?,
                    _ => L::select(scene, &screen_request, name == "select-visible")?,
                };
                let found = ScreenReply { seconds: start.elapsed().as_secs_f64(), elements };
                message::write(&mut output, name, &found.to_numbers())?;
                continue;
            }
            _ => bail!("there is no request `{name}`"),
        }
        message::write(&mut output, name, figure.as_slice())?;
    }
    Ok(())
}

/// A copy with room for one more vertex, which Embree needs in order to share the buffer.
fn padded_copy(arrays: &Arrays) -> Arrays {
    let mut positions = Vec::with_capacity(arrays.positions.len() + 1);
    positions.extend_from_slice(&arrays.positions);
    Arrays { positions, triangles: arrays.triangles.clone(), transforms: arrays.transforms.clone() }
}

/// Casts one ray from the mesh too, so that work put off until the first query counts as building.
fn build_and_cast<L: Library>(library: &L, arrays: &mut Arrays) -> Result<L::Scene> {
    let first = arrays.triangles.first().map_or(0, |[first, ..]| *first as usize);
    let origin = *arrays.positions.get(first).context("the mesh is empty")?;
    let scene = library.build(arrays)?;
    edit::cast_from::<L>(&scene, origin)?;
    Ok(scene)
}

// Not inlined, so that a profiler shows it by name.
#[inline(never)]
fn time_casts<L: Library>(scene: &L::Scene, rays: &[L::Ray]) -> f64 {
    let start = Instant::now();
    for ray in rays {
        // The scene is opaque too, so that no set-up is hoisted out of the loop.
        black_box(L::cast(black_box(scene), ray));
    }
    start.elapsed().as_secs_f64()
}
