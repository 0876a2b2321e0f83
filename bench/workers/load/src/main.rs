//! pick3d-io, through its public API and on one thread.

use std::path::Path;

use anyhow::{Context, Result};
use bench_protocol::{Reader, serve_files};
use pick3d::Ray;
use pick3d_io::{Arrays, Loader, Model};

struct Pick3d;

impl Reader for Pick3d {
    type Arrays = Arrays;
    type Scene = Model;

    fn read(path: &Path) -> Result<Arrays> {
        Ok(Loader::new().arrays(path)?)
    }

    fn corners(arrays: &Arrays) -> Vec<[f32; 3]> {
        let of_mesh = |mesh: &pick3d_io::MeshArrays| -> Vec<_> {
            let positions: Vec<_> = mesh.positions().map(|position| position.map(|x| x as f32)).collect();
            mesh.faces().flatten().map(|&vertex| positions[vertex as usize]).collect()
        };
        arrays.meshes().iter().flat_map(of_mesh).collect()
    }

    fn open(path: &Path) -> Result<Model> {
        let model = pick3d_io::load(path)?;
        let ray = Ray::new([0.0; 3], [0.0, 0.6, 0.8])?;
        std::hint::black_box(model.scene().query_world().cast(&ray));
        model.scene().bounds().context("the model is empty")?;
        Ok(model)
    }
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(serve_files::<Pick3d>)
}
