//! Picking by colour: each thing is drawn in an id of its own, and the pixels are read back.

mod buffer;
mod by_buffer;
mod codec;
mod cpu;
mod drawable;
mod frame_queue;
mod marquee;
mod owner;
mod pixels;
mod plan;
mod planner;
mod resolve;
mod shader;
mod table;
mod upload_cache;

pub use buffer::{IdBuffer, IdPixel};
pub use by_buffer::ByBuffer;
pub use codec::{Codec, IdFormat};
pub use cpu::CpuRenderer;
pub use drawable::{Draw, Drawable, Masks, Primitive, Run, Winding};
pub use frame_queue::{AsyncIdRenderer, FrameQueue};
pub use owner::Owner;
pub use pixels::{Origin, PixelLayout, Pixels};
pub use plan::{Area, Granularity, IdRenderer, Plan};
pub use shader::GlslDialect;
pub use table::{IdTable, Named, Part};
pub use upload_cache::UploadCache;
