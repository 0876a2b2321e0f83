//! tobj, with the options that ask the least of it.

use std::path::Path;

use anyhow::Result;
use bench_protocol::{Reader, serve_files};
use tobj::{LoadOptions, Model};

struct Tobj;

impl Reader for Tobj {
    type Arrays = Vec<Model>;
    type Scene = ();

    fn read(path: &Path) -> Result<Vec<Model>> {
        Ok(tobj::load_obj(path, &LoadOptions::default())?.0)
    }

    fn corners(models: &Vec<Model>) -> Vec<[f32; 3]> {
        let corners = models.iter().flat_map(|Model { mesh, .. }| {
            mesh.indices.iter().map(|&vertex| mesh.positions.as_chunks().0[vertex as usize])
        });
        corners.collect()
    }
}

fn main() -> Result<()> {
    serve_files::<Tobj>()
}
