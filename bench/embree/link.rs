//! The build script of each worker that links Embree.
//!
//! It finds Embree where `bench/run` says it is. Checking the code needs no Embree; only linking does.

fn main() {
    println!("cargo::rerun-if-env-changed=EMBREE_DIR");
    if let Ok(prefix) = std::env::var("EMBREE_DIR") {
        for folder in ["lib", "lib64"] {
            println!("cargo::rustc-link-search=native={prefix}/{folder}");
            println!("cargo::rustc-link-arg=-Wl,-rpath,{prefix}/{folder}");
        }
    }
}
