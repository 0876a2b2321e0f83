//! Picking by colour: each thing is drawn in an id of its own, and the pixels are read back.

mod buffer;
mod cpu;
mod drawable;
mod plan;
mod planner;
mod table;

pub use buffer::IdBuffer;
pub use cpu::CpuRenderer;
pub use drawable::{Draw, Drawable, Masks, Primitive, Run, Winding};
pub use plan::{Area, Granularity, IdRenderer, Plan};
pub use table::IdTable;
