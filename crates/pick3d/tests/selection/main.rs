//! Selections and the geometry that they number, against naive references.

mod algebra;
mod fixtures;
mod follow;
mod geometry;
mod history;
mod loops;
mod models;
mod outlines;
mod paths;
mod similar;
#[cfg(feature = "serde")]
mod stored;
mod topology;
