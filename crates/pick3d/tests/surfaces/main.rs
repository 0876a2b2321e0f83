//! Surfaces, on parts that are generated from known planes, cylinders, cones, spheres and tori.

mod dimensions;
mod parts;
mod recovery;
mod scenes;
mod shapes;
mod untidy;
