//! Writes the Rust code of each page to a file of its own, for `src/lib.rs` and the tests to include.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The first is a doc test of `bevy_pick3d`, which alone depends on Bevy. The second is run by `tests/pages`.
const COMPILED_ELSEWHERE: [&str; 2] = ["bevy", "tutorial"];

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
        fs::write(out.join(format!("{name}.rs")), format!("{{\n{code}Ok(())\n}}"))?;
        if !code.is_empty() && !COMPILED_ELSEWHERE.contains(&name.as_str()) {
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
