//! The functions of `pick3d::intersect`, against references that share no formula with them.

mod arguments;
mod closest;
mod frustum;
mod planes;
mod reference;
mod solids;
