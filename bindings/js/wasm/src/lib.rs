//! The WebAssembly module inside the npm package. Its only caller is the TypeScript in `../src`.
//!
//! A call's arguments and its reply are each a run of `f64` words, which both sides read in an agreed order. That needs
//! no generated glue, and JavaScript holds no pointer but a scene's.

mod arguments;
mod call;
mod cast_faces;
mod geometry;
mod object;
mod query;
mod reply;
mod results;
mod scene;
mod selection;
mod view;
