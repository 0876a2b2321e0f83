//! Moved vertices, skins and morph targets, against naive references.

mod cost;
mod fixtures;
mod mesh_edits;
mod poses;
mod random_edits;
mod topology;
mod vertices;
