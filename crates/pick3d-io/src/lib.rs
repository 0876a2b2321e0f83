//! Reads OBJ, STL, PLY, glTF, 3MF, CSV, LAS, PCD and E57 files into a [`pick3d::Scene`].
//!
//! ```
//! use pick3d::Ray;
//!
//! let obj = "o sail\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
//! let model = pick3d_io::Loader::new().load_bytes(obj.as_bytes(), "boat.obj")?;
//!
//! let ray = Ray::new([0.25, 0.25, 5.0], [0.0, 0.0, -1.0])?;
//! let hit = model.scene().query_world().cast(&ray).expect("the ray meets the sail");
//! assert_eq!(model.scene().object(hit.object)?.name(), "sail");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The format is recognised by content. What cannot be read right is an [`Error`], and what is left out
//! is a [`Warning`]. The cargo features `3mf`, `pcd`, `e57`, `laz`, `draco` and `meshopt` add those readers.

mod alpha;
mod appearance;
mod arrays;
mod budget;
mod description;
#[cfg(feature = "e57")]
mod e57;
mod error;
mod error_code;
mod export;
mod format;
mod geometry;
mod gltf;
mod image;
mod las;
mod limits;
mod loader;
mod model;
mod obj;
#[cfg(feature = "pcd")]
mod pcd;
mod ply;
mod points;
mod progress;
mod proxies;
mod read;
mod replace;
mod scalar;
mod source;
mod srgb;
mod stl;
mod table;
mod text;
#[cfg(feature = "3mf")]
mod three_mf;
mod warning;

pub use appearance::{Appearance, Material, Texture};
pub use arrays::{Arrays, MeshArrays};
pub use description::Animation;
pub use error::Error;
pub use error_code::ErrorCode;
pub use export::{Export, Listed, Listing};
pub use format::Format;
pub use image::Image;
pub use limits::Limit;
pub use loader::{Loader, bake, load};
pub use model::{Model, PoseError};
pub use replace::replace_file;
pub use warning::Warning;
