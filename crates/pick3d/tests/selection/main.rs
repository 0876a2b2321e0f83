//! Selections and the geometry that they number, against naive references.

mod algebra;
mod fixtures;
mod geometry;
mod history;
#[cfg(feature = "serde")]
mod stored;
mod topology;
