//! How much a file may ask of the loader.

use std::cell::Cell;
use std::fmt;

use crate::error::{Result, fault};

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
    /// The texels of one image. A larger one cuts no holes, with a warning.
    ImageTexels,
    /// The texels of all images that are decoded and all masks that are made of them. Likewise a warning.
    MaskTexels,
    /// The joint weights and morph offsets of all vertices.
    RigValues,
    /// The joints and morph weights of all objects.
    PoseValues,
}

/// Each limit, in the order of the enum, with its name, what it counts and its default.
const TABLE: [(Limit, &str, &str, u64); 11] = [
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

/// The limits, and how much of each one load has used.
#[derive(Debug)]
pub(crate) struct Budget {
    limits: Limits,
    spent: [Cell<u64>; TABLE.len()],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits([u64; TABLE.len()]);

impl Default for Limits {
    fn default() -> Self {
        Self(TABLE.map(|row| row.3))
    }
}

impl Limits {
    pub(crate) fn set(&mut self, limit: Limit, most: u64) {
        self.0[limit as usize] = most;
    }
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, spent: Default::default() }
    }

    pub(crate) fn left(&self, limit: Limit) -> u64 {
        self.limits.0[limit as usize] - self.spent[limit as usize].get()
    }

    /// Fails if the amount is more than is left.
    pub(crate) fn check(&self, limit: Limit, amount: impl TryInto<u64>) -> Result<u64> {
        amount.try_into().ok().filter(|&amount| amount <= self.left(limit)).ok_or_else(|| {
            let (most, what) = (self.limits.0[limit as usize], TABLE[limit as usize].2);
            fault!("has more than {most} {what}, which is the limit `{limit}`").with_limit(limit)
        })
    }

    /// The same, and leaves that much less.
    pub(crate) fn spend(&self, limit: Limit, amount: impl TryInto<u64>) -> Result<()> {
        let spent = &self.spent[limit as usize];
        self.check(limit, amount).map(|amount| spent.set(spent.get() + amount))
    }

    /// Checks the counts of a whole file, or of as much as has been read.
    pub(crate) fn check_size(&self, vertices: usize, elements: usize) -> Result<()> {
        self.check(Limit::Vertices, vertices).and(self.check(Limit::Elements, elements)).map(drop)
    }

    /// Pays for `count` things of `size` bytes, before they are made.
    pub(crate) fn decode(&self, count: usize, size: usize) -> Result<()> {
        self.spend(Limit::DecodedBytes, count as u128 * size as u128)
    }
}
