//! Nearness: the nearest point, the first contact of a moving ball, and the distance between objects.

mod by_sbvh;
mod collector;
mod element;
mod hit;
mod leaf;
mod obb_tree;
mod pair;
mod prefilter;
mod probe;
mod probe_vertices;
mod refine;
mod search;
#[cfg(test)]
mod tests;
mod triangle_bounds;
mod walk;

pub use hit::{ProximityHit, Separation};
