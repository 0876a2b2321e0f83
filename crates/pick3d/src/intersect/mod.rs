//! Rays against single shapes, with no scene.

pub(crate) mod ray;
