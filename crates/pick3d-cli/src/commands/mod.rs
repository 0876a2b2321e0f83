//! One module for each command, with its `Arguments` and its `run`.

pub(crate) mod bake;
pub(crate) mod completions;
pub(crate) mod distance;
pub(crate) mod info;
pub(crate) mod nearest;
pub(crate) mod pick;
pub(crate) mod render;
pub(crate) mod select;
