//! How much a file may ask of the loader.

use std::fmt;

/// Something that a file may have only so much of. [`Loader::limit`](crate::Loader::limit) says how much.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes of the model's file and of the files that it names.
    FileBytes,
    /// The bytes that decompression makes, and those of glTF's accessors and names, each time that they are used.
    DecodedBytes,
    /// Vertices. Those of a mesh that several objects share count once.
    Vertices,
    /// Faces, line segments and points, counted likewise.
    Elements,
    /// Objects, instances included.
    Objects,
    /// The objects that glTF's GPU instancing makes.
    Instances,
    /// The levels of the hierarchy.
    Depth,
    /// The texels of one image. A larger one cuts no holes, with a warning, and cannot be decoded.
    ImageTexels,
    /// The texels of all images that are decoded and all masks that are made of them. Likewise a warning.
    MaskTexels,
    /// The joint weights and morph offsets of all vertices.
    RigValues,
    /// The joints and morph weights of all objects.
    PoseValues,
}

/// Each limit, in the order of the enum, with its name, what it counts and its default.
pub(crate) const TABLE: [(Limit, &str, &str, u64); 11] = [
    (Limit::FileBytes, "file-bytes", "bytes", 32 << 30),
    (Limit::DecodedBytes, "decoded-bytes", "bytes of decoded data", 8 << 30),
    (Limit::Vertices, "vertices", "vertices", 500_000_000),
    (Limit::Elements, "elements", "faces, lines and points", 500_000_000),
    (Limit::Objects, "objects", "objects", 10_000_000),
    (Limit::Instances, "instances", "instances", 5_000_000),
    (Limit::Depth, "depth", "levels of hierarchy", 1_000_000),
    (Limit::ImageTexels, "image-texels", "texels", 1 << 28),
    (Limit::MaskTexels, "mask-texels", "texels in all of the file's masks", 1 << 31),
    (Limit::RigValues, "rig-values", "joint weights and morph offsets", 1 << 29),
    (Limit::PoseValues, "pose-values", "joints and morph weights in all", 1 << 23),
];

impl Limit {
    /// Every limit.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    /// Its value, unless a loader is given another.
    pub fn default_value(self) -> u64 {
        TABLE[self as usize].3
    }
}

/// Its name, such as `decoded-bytes`.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(TABLE[*self as usize].1)
    }
}
