//! Writes the Rust code of each page to a file of its own, for `src/lib.rs` to include.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// `bevy_pick3d` has this page as a doc test, because only it depends on Bevy.
const COMPILED_ELSEWHERE: &str = "bevy";

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (readme, docs) = (Path::new("../../README.md"), Path::new("../../docs"));
    println!("cargo::rerun-if-changed={}", readme.display());
    println!("cargo::rerun-if-changed={}", docs.display());

    let mut pages = vec![readme.to_owned()];
    for entry in fs::read_dir(docs)? {
        pages.push(entry?.path());
    }
    let mut roll_call = String::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        let code = rust_in(&fs::read_to_string(page)?);
        if !code.is_empty() && name != COMPILED_ELSEWHERE {
            fs::write(out.join(format!("{name}.rs")), format!("{{\n{code}Ok(())\n}}"))?;
            roll_call += &format!("use self::{name} as _;\n");
        }
    }
    fs::write(out.join("roll_call.rs"), roll_call)?;
    // The page on baking embeds this file.
    Ok(fs::write(out.join("level.baked"), [])?)
}

fn rust_in(page: &str) -> String {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix("rust")).collect()
}
