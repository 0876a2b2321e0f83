//! Selecting with regions of the screen, through the public API.

mod contact;
mod degenerate;
#[path = "../fixtures/mod.rs"]
pub mod fixtures;
mod long_runs;
mod occluders;
mod pitfalls;
mod random_scenes;

use pick3d::{ObjectId, Query, Region, Target};

fn rectangle(a: [f64; 2], b: [f64; 2]) -> Region {
    Region::rectangle(a, b).unwrap()
}

/// More than any viewport of these tests.
fn everywhere() -> Region {
    rectangle([-1e5; 2], [1e5; 2])
}

fn objects(query: Query, region: &Region) -> Vec<ObjectId> {
    query.select(region, Target::Object).unwrap().objects().collect()
}

fn elements(query: Query, region: &Region, target: Target, object: ObjectId) -> Vec<u32> {
    query.select(region, target).unwrap().elements(object).collect()
}
