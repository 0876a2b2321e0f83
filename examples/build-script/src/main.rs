//! Picks in a scene that `build.rs` has baked into this program.

use pick3d::{Ray, Scene};

/// Bytes that start on a multiple of 64 are used where they lie.
#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>(Bytes);

static CHESS: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/chess.baked")));

fn main() -> Result<(), pick3d::Error> {
    let scene = Scene::from_baked(&CHESS.0)?;
    let hit =
        scene.query_world().cast(&Ray::new([0.0, 10.0, 0.0], [0.0, -1.0, 0.0])?).expect("the board is below");
    let name = scene.object(hit.object)?.name();
    println!("the {name} is in the middle of the board, and {:.2} high", hit.point[1]);
    assert_eq!(name, "white queen");
    Ok(())
}
