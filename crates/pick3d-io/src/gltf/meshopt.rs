//! Buffer views that meshoptimizer has compressed.

use meshoptimizer_rs::{Error, Limits, Workspace, codec};

use super::schema::Meshopt;
use crate::budget::Budget;
use crate::error::{Result, diagnostic};
use crate::text::quote;

/// The best that the codec can do is two bits for 256 bytes.
const BEST_RATIO: usize = 1024;

pub(super) fn decode(compressed: &[u8], view: &Meshopt, budget: &Budget) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    if count.saturating_mul(stride) / BEST_RATIO > compressed.len() {
        return Err(diagnostic!("{} bytes of meshopt data cannot hold {count} elements", compressed.len()));
    }
    budget.spend_decoded(count, stride)?;

    let damaged = |error: Error| diagnostic!("its meshopt data is damaged: {error}");
    let unknown = |what, name: &str| diagnostic!("{} is not a meshopt {what}", quote(name.as_bytes()));
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let mut bytes = match view.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, compressed, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, compressed, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, compressed, workspace),
        other => return Err(unknown("mode", other)),
    }
    .map_err(damaged)?;
    let filter = match view.filter.as_deref() {
        None | Some("NONE") => return Ok(bytes),
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(other) => return Err(unknown("filter", other)),
    };
    filter(&mut bytes, count, stride, workspace).map(|()| bytes).map_err(damaged)
}
