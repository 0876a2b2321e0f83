//! Id buffers, as far as they need no GPU.

mod codecs;
mod driver;
mod own_pipeline;
