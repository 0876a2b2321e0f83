//! Makes the Rust side of the boundary from `pick3d.h`, so that the two cannot differ.

mod glue;
mod header;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=include/pick3d.h");
    let text = fs::read_to_string("include/pick3d.h")?;
    for part in ["MAJOR", "MINOR", "PATCH"] {
        let own = header::defined(&text, &format!("PICK3D_VERSION_{part}"));
        assert_eq!(
            own,
            env::var(format!("CARGO_PKG_VERSION_{part}"))?,
            "the header's version is not the crate's"
        );
    }
    let none = header::defined(&text, "PICK3D_NONE").trim_end_matches('u');
    let code = format!("pub(crate) const NONE: u32 = {none};\n{}", glue::rust(&header::declarations(&text)));
    fs::write(Path::new(&env::var("OUT_DIR")?).join("pick3d.rs"), code)?;

    // The 0 is the version of the ABI, which only ever grows. `install` gives the file this name.
    match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "windows" => {}
        "macos" | "ios" => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libpick3d.0.dylib")
        }
        // The worker threads outlive `dlclose`, so their code must too.
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libpick3d.so.0,-z,nodelete"),
    }
    Ok(())
}
