//! Bakes the model, so that the program reads no glTF and builds no index.

use std::path::Path;

const MODEL: &str = "../../samples/chess.glb";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={MODEL}");
    for warning in pick3d_io::bake(MODEL, Path::new(&std::env::var("OUT_DIR")?).join("chess.baked"))? {
        println!("cargo::warning={warning}");
    }
    Ok(())
}
