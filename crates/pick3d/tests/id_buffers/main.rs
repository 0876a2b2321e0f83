//! Id buffers, as far as they need no renderer.

mod codecs;
mod driver;
