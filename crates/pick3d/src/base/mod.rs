//! What every other folder stands on: errors, argument checks, containers, SIMD and threads.

mod argument;
mod bit_set;
mod bits;
mod buffer;
mod csr;
mod error;
mod error_code;
mod memory;
mod progress;
mod revision;
pub(crate) mod simd;
mod sort;
mod strided;
mod threads;
mod union_find;
pub(crate) mod visits;

pub use argument::{Index, Scalar};
pub(crate) use argument::{
    MAX_ELEMENTS, check_count, finite_vec2, finite_vec3, index_below, non_negative, screen_length, vec2,
    vec3, vertex_index,
};
pub(crate) use bit_set::{BitSet, SetBits};
pub(crate) use bits::{hash_point, mix, set_bits, transposed_bits};
pub(crate) use buffer::{Buffer, SharedBytes};
pub(crate) use csr::Csr;
pub use error::Error;
pub use error_code::ErrorCode;
pub(crate) use memory::{collect_in_huge_pages, prefetch, prefetch_bytes, prefetch_whole, vec_in_huge_pages};
pub(crate) use progress::{Progress, ProgressFn};
pub(crate) use revision::Revision;
pub(crate) use simd::{
    baseline, bitmask, greatest, interleave, least, opaque, out_of_line, transpose, with_simd,
};
pub(crate) use sort::{partition_by_blocks, sort_indirectly};
pub(crate) use strided::strided_elements;
pub use strided::{Component, Strided};
pub(crate) use threads::Threads;
pub(crate) use union_find::UnionFind;
pub(crate) use visits::count_visits;
