//! Baked scenes: whole, old, cut short and damaged.

mod damage;
mod file;
mod questions;
mod refusals;
mod round_trip;
mod sample;
