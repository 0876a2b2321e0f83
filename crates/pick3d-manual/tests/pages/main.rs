//! The manual works as a reader would use it.

mod links;

/// Nothing is in scope here, so the page must import and define all that it uses. It has its own assertions.
#[test]
fn the_tutorial_runs() -> Result<(), Box<dyn std::error::Error>> {
    include!(concat!(env!("OUT_DIR"), "/tutorial.rs"))
}
