//! Selecting with volumes, and bone weights, against brute force.

mod elements;
mod reference;
mod shapes;
mod weights;
