//! Edits, each timed together with the pick that follows it.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result};

use crate::Library;

/// An instance's number, and then the four columns of its new transform.
pub type Move = [f32; 17];

/// The seconds to make every move, with a ray from the moved instance after each.
pub(crate) fn time_moves<L: Library>(scene: &mut L::Scene, moves: &[Move]) -> Result<f64> {
    let start = Instant::now();
    for [instance, matrix @ ..] in moves {
        let transform: [[f32; 4]; 4] = bytemuck::cast(*matrix);
        let [x, y, z, _] = transform[3];
        L::set_transform(scene, *instance as usize, transform)?;
        cast_from::<L>(scene, [x, y, z])?;
    }
    Ok(start.elapsed().as_secs_f64())
}

/// The seconds to replace every vertex and cast a ray.
pub(crate) fn time_refit<L: Library>(scene: &mut L::Scene, mut positions: Vec<[f32; 3]>) -> Result<f64> {
    let origin = *positions.first().context("the mesh is empty")?;
    positions.reserve(1);
    let start = Instant::now();
    L::set_vertices(scene, &mut positions)?;
    cast_from::<L>(scene, origin)?;
    Ok(start.elapsed().as_secs_f64())
}

pub(crate) fn cast_from<L: Library>(scene: &L::Scene, origin: [f32; 3]) -> Result<()> {
    black_box(L::cast(scene, &L::prepare([origin, [0.0, 0.6, 0.8]])?));
    Ok(())
}
