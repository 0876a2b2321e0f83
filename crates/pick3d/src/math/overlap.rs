//! Where a box lies with respect to a region or a volume.

/// A conservative verdict: `Partly` is never wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Outside,
    Partly,
    Inside,
}

impl Overlap {
    /// The verdict if being inside is not enough to skip what is in the box.
    pub(crate) fn at_most_partly(self) -> Self {
        if self == Self::Inside { Self::Partly } else { self }
    }
}
