//! What can be wrong with a caller's input.

use std::fmt;
use std::ops::Range;

/// Input that pick3d refuses, and which part of it is wrong.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// The argument that holds it.
        what: &'static str,
    },
    /// A value is outside the range in which it has a meaning.
    #[non_exhaustive]
    Invalid {
        /// The argument that holds it.
        what: &'static str,
        /// The rule that it breaks.
        why: &'static str,
    },
    /// One row of a batch is not finite, or is outside the range in which it has a meaning.
    #[non_exhaustive]
    InvalidRow {
        /// Which, from 0.
        row: usize,
        /// The argument that holds it.
        what: &'static str,
        /// The rule that it breaks.
        why: &'static str,
    },
    /// Something is past a limit that the caller can change.
    #[non_exhaustive]
    TooLarge {
        /// The thing.
        what: &'static str,
        /// What it has too many of.
        unit: &'static str,
        /// How many it has.
        count: u64,
        /// How many it may have.
        most: u64,
    },
    /// An element names a vertex that does not exist.
    #[non_exhaustive]
    VertexOutOfRange {
        /// The number of the face or line.
        element: usize,
        /// The vertex that it names.
        vertex: i128,
        /// How many vertices there are.
        vertex_count: usize,
    },
    /// A polygon has fewer than three corners.
    #[non_exhaustive]
    TooFewCorners {
        /// The number of the polygon.
        face: usize,
        /// How many corners it has.
        corners: usize,
    },
    /// An [edit](crate::MeshEdit) does something to a vertex or a face that cannot be done.
    #[non_exhaustive]
    InvalidElement {
        /// `vertex` or `face`.
        what: &'static str,
        /// Its number within the edit.
        number: u32,
        /// The rule that it breaks.
        why: &'static str,
    },
    /// A pixel of an id buffer has a colour that no id was drawn with.
    #[non_exhaustive]
    CorruptPixel {
        /// Its column, and its row from the top.
        pixel: [u32; 2],
        /// The pass, from 0.
        pass: u32,
    },
    /// An [`ObjectId`](crate::ObjectId) names nothing in this scene.
    UnknownObject,
    /// A [`GeometryId`](crate::GeometryId) names nothing in this scene.
    UnknownGeometry,
    /// A [selection](crate::Selection::check) has numbers from before or after an edit of a mesh.
    #[non_exhaustive]
    StaleSelection {
        /// The [index](crate::ObjectId::index) of an object that has the mesh.
        object: usize,
    },
    /// The caller's [progress](crate::Query::progress) function asked to stop.
    Cancelled,
    /// The bytes do not begin as a [baked](crate::Baked) scene does.
    NotBaked,
    /// A baked scene is in a format from after this release.
    #[non_exhaustive]
    NewerFormat {
        /// The version of its format.
        version: u32,
        /// The newest that this release reads.
        newest: u32,
    },
    /// A baked scene has lost its end.
    #[non_exhaustive]
    Truncated {
        /// How many bytes there are.
        length: u64,
        /// How many there should be, at least.
        expected: u64,
    },
    /// A baked scene is not as it was written.
    #[non_exhaustive]
    Damaged {
        /// The damage is among these.
        bytes: Range<usize>,
        /// How it shows.
        why: &'static str,
    },
}

impl Error {
    /// The same, for one row of a batch.
    pub(crate) fn at(self, row: usize) -> Self {
        match self {
            Self::NotFinite { what } => Self::InvalidRow { row, what, why: "is not finite" },
            Self::Invalid { what, why } => Self::InvalidRow { row, what, why },
            other => other,
        }
    }
    /// Passes if `holds`; otherwise says that `what` breaks the rule `why`.
    pub(crate) fn unless(holds: bool, what: &'static str, why: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Invalid { what, why }) }
    }

    pub(crate) fn unless_within(
        count: u64,
        most: u64,
        what: &'static str,
        unit: &'static str,
    ) -> Result<(), Self> {
        if count <= most { Ok(()) } else { Err(Self::TooLarge { what, unit, count, most }) }
    }

    pub(crate) fn unless_finite(finite: bool, what: &'static str) -> Result<(), Self> {
        if finite { Ok(()) } else { Err(Self::NotFinite { what }) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite { what } => write!(f, "{what} is not finite"),
            Self::Invalid { what, why } => write!(f, "{what} {why}"),
            Self::InvalidRow { row, what, why } => write!(f, "row {row}: {what} {why}"),
            Self::TooLarge { what, unit, count, most } => {
                write!(f, "{what} has {count} {unit}, and the limit is {most}")
            }
            Self::VertexOutOfRange { element, vertex, vertex_count } => {
                write!(f, "element {element} names vertex {vertex}, but there are only {vertex_count}")
            }
            Self::TooFewCorners { face, corners } => {
                write!(f, "face {face} has {corners} corners, but needs at least 3")
            }
            Self::InvalidElement { what, number, why } => write!(f, "{what} {number} {why}"),
            Self::CorruptPixel { pixel: [x, y], pass } => write!(
                f,
                "pixel ({x}, {y}) of pass {pass} holds no id: turn off blending, dithering, multisampling and sRGB"
            ),
            Self::StaleSelection { object } => write!(
                f,
                "the selection is stale in object {object}: it must follow each edit of the mesh once, in order"
            ),
            Self::Cancelled => f.write_str("the query was cancelled"),
            Self::NotBaked => f.write_str("the bytes are not a baked scene"),
            Self::NewerFormat { version, newest } => write!(
                f,
                "the baked scene is in format {version}, but this version of pick3d reads only up to {newest}; use a newer one"
            ),
            Self::Truncated { length, expected } => {
                write!(f, "the baked scene is truncated: it has {length} bytes of {expected}")
            }
            Self::Damaged { bytes, why } => {
                write!(f, "bytes {} to {}: the baked scene is damaged: {why}", bytes.start, bytes.end)
            }
            Self::UnknownObject => f.write_str("the object is not in this scene"),
            Self::UnknownGeometry => f.write_str("the geometry is not in this scene"),
        }
    }
}

impl std::error::Error for Error {}
