//! The plugin in a headless `App`, with Bevy's own transforms, visibility, hovering and events.

mod cad;
mod cameras;
mod deformation;
mod entities;
mod meshes;
mod parity;
mod picker;
mod test_app;
