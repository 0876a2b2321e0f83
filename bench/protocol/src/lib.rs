//! What the benchmark driver and its workers say to each other, and the workers' side of it.
//!
//! Each library runs in a process of its own, with its own compiler flags, heap and threads. The driver sends a
//! [message] and the worker replies with one of the same name. A pass is timed inside the worker.
//!
//! | name | request | reply |
//! |---|---|---|
//! | `positions`, `triangles`, `transforms` | that field of [`Arrays`] | empty |
//! | `rays` | a list of [`Ray`] | empty |
//! | `build` | empty | the seconds from arrays to a first answer |
//! | `memory` | empty | the bytes that a new build retains |
//! | `open-baked` | empty | the seconds from a baked file to a first answer. The opened scene replaces the built one |
//! | `cast` | empty | the seconds to cast every ray |
//! | `cast-p99`, `cast-cold` | empty | the seconds of the slowest ray in a hundred, or of one on empty caches |
//! | `cast-batch` | empty | the seconds to cast every ray in one call |
//! | `answers` | empty | a [`FirstHit`] for each ray |
//! | `move` | a list of [`Move`] | the seconds to make them, each with a ray |
//! | `refit` | new positions | the seconds to take them in and cast a ray |
//! | `snap` | a [`ScreenRequest`] of cursors | [`ScreenReply`]: the nearest visible vertex to each |
//! | `select`, `select-visible` | a [`ScreenRequest`] that is a lasso | [`ScreenReply`]: the faces, or points, that it touches |
//! | `id-buffer` | a [`ScreenRequest`] whose one point is the buffer's size | [`ScreenReply`]: the id of each pixel |
//! | `file` | a path | zero |
//! | `load`, `open` | empty | the seconds from that file to arrays, or to a first answer |
//! | `corners` | empty | the position of each corner of each of its faces |
//! | `peak` | empty | the most bytes that the process has had resident |
//! | `hover` | a [`ScreenRequest`] of cursors | [`ScreenReply`]: the bits of the `f32` depth that each hovers at |

mod edit;
mod files;
mod heap;
mod latency;
pub mod message;
mod screen;
mod serve;

pub use edit::Move;
pub use files::{Reader, serve_files};
pub use heap::count_foreign_bytes;
pub use screen::{Camera, ScreenReply, ScreenRequest};
pub use serve::{Library, serve, wants_all_cores};

/// An origin and a unit direction.
pub type Ray = [[f32; 3]; 2];

/// A mesh and where it stands. With no triangles it is a point cloud.
#[derive(Default)]
pub struct Arrays {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// Four columns for each instance. With none, the mesh stands alone in world space.
    pub transforms: Vec<[[f32; 4]; 4]>,
}

/// A ray's first hit.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct FirstHit {
    pub distance: f32,
    /// Zero for a mesh that stands alone.
    pub instance: u32,
    pub face: u32,
}

impl FirstHit {
    pub const MISS: Self = Self { distance: f32::INFINITY, instance: u32::MAX, face: u32::MAX };

    pub fn is_hit(&self) -> bool {
        self.distance.is_finite()
    }
}

// SAFETY: all its fields are numbers.
unsafe impl bytemuck::Zeroable for FirstHit {}
// SAFETY: it is `repr(C)` with three 4-byte numbers, so it has no padding and any bits are valid.
unsafe impl bytemuck::Pod for FirstHit {}
