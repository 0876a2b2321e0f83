//! Moved vertices, skins and morph targets, against naive references.

mod cost;
mod fixtures;
mod poses;
mod topology;
mod vertices;
