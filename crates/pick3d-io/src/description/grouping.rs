//! What the groups of a file's faces stand for.

/// It is one thing for a whole file, so that a number means the same in every object.
#[derive(Debug, Default)]
pub(crate) struct Grouping {
    pub(crate) kind: GroupingKind,
    /// Each has a name for each group from 0, which may be empty.
    pub(crate) name_tables: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum GroupingKind {
    #[default]
    Materials,
    /// Things that were merged into one mesh, which may be asked for as separate parts.
    Elements,
}

/// The groups of one mesh's faces.
#[derive(Debug, Default)]
pub(crate) struct FaceGroups {
    /// One for each polygon, or none.
    pub(crate) by_face: Vec<u32>,
    /// Among [`Grouping::name_tables`].
    pub(crate) name_table: Option<usize>,
}
