//! Writes a model file's triangles in world space, as the messages `positions` (f64) and `triangles`.
//!
//! This is apart from the driver so that a change to pick3d rebuilds neither the driver nor the file readers.

use std::io;

use anyhow::{Context, Result};
use bench_protocol::message;
use glam::DMat4;
use pick3d::Geometry;

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).context("usage: bench-flatten FILE")?;
    let scene = pick3d_io::load(path)?.into_scene();
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for id in scene.objects() {
        let object = scene.object(id)?;
        let Some(geometry) = object.geometry() else { continue };
        let Geometry::Mesh(mesh) = scene.geometry(geometry)? else { continue };
        let to_world = DMat4::from_cols_array_2d(&object.world_transform());
        let first = u32::try_from(positions.len())?;
        let vertices = (0..).map_while(|vertex| mesh.position(vertex));
        positions.extend(vertices.map(|position| to_world.transform_point3(position.into()).to_array()));
        triangles.extend(mesh.triangles().map(|triangle| triangle.vertices.map(|vertex| first + vertex)));
    }
    let mut output = io::stdout().lock();
    message::write(&mut output, "positions", &positions)?;
    message::write(&mut output, "triangles", &triangles)
}
