//! Where a box lies with respect to a region or a volume.

/// A conservative verdict: `Partly` is never wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Outside,
    Partly,
    Inside,
}
