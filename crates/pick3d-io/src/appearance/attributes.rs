//! The values at the vertices, faces and corners of one mesh of a file, by the file's numbers.

use std::fmt;
use std::sync::Arc;

use crate::table::Table;

#[derive(Debug, Default)]
pub(crate) struct MeshAppearance {
    /// In the order of their vertices. Only glTF has more than one.
    pub(crate) primitives: Vec<Primitive>,
    pub(crate) face_materials: MaterialRuns,
    /// For lines and points, which have no numbers of their own.
    pub(crate) vertex_materials: MaterialRuns,
    pub(crate) corners: Corners,
    /// Those of its table's columns that are not positions, normals or texture coordinates.
    pub(crate) other_columns: Vec<usize>,
}

/// A range of vertices that have the same attributes.
#[derive(Debug, Default)]
pub(crate) struct Primitive {
    pub(crate) first_vertex: u32,
    /// The vertices that have a row, counted from the first and increasing, unless all have one.
    pub(crate) kept: Option<Vec<u32>>,
    /// At most [`MAX_ATTRIBUTES`](Self::MAX_ATTRIBUTES).
    pub(crate) attributes: Vec<Attribute>,
}

#[derive(Debug)]
pub(crate) struct Attribute {
    pub(crate) semantic: Semantic,
    pub(crate) domain: Domain,
    /// How many numbers make a row, from 1 to 4.
    pub(crate) width: usize,
    pub(super) values: Values,
}

#[derive(Debug)]
pub(super) enum Values {
    /// A row that is not finite counts as missing.
    Floats(Vec<f32>),
    /// A copy as floats would be several times the size of a cloud's own colours.
    ColorsOf(Arc<Table>),
}

/// What an attribute means, in glTF's conventions: v runs down, and colours are linear. It displays as glTF's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Semantic {
    Normal,
    Tangent,
    Uv(usize),
    Color(usize),
    Custom(String),
}

/// What an attribute has a row for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Vertex,
    Face,
    /// Each of the [`Corners`] names a row, in this one of its slots.
    Corner(usize),
}

/// Each first element of a run, increasing, and the material that it and those after it have.
#[derive(Debug, Default)]
pub(crate) struct MaterialRuns(Vec<(u32, Option<usize>)>);

/// For every face, each of its vertices with two rows of attributes.
#[derive(Debug, Default)]
pub(crate) struct Corners {
    /// Those of one face are sorted by vertex, since a polygon may have very many.
    all: Vec<(u32, [u32; 2])>,
    ends: Vec<usize>,
}

impl MeshAppearance {
    pub(crate) fn primitive_of(&self, vertex: u32) -> Option<usize> {
        self.primitives.partition_point(|primitive| primitive.first_vertex <= vertex).checked_sub(1)
    }

    /// What the row lacks of four numbers is taken from (0, 0, 0, 1).
    pub(crate) fn value(
        &self,
        primitive: &Primitive,
        attribute: &Attribute,
        face: Option<u32>,
        vertex: u32,
    ) -> Option<[f32; 4]> {
        let own = vertex.checked_sub(primitive.first_vertex)?;
        let row = match (attribute.domain, &primitive.kept) {
            (Domain::Vertex, None) => own as usize,
            (Domain::Vertex, Some(kept)) => kept.binary_search(&own).ok()?,
            (Domain::Face, _) => face? as usize,
            (Domain::Corner(slot), _) => self.corners.rows(face?, vertex)?[slot] as usize,
        };
        let floats = match &attribute.values {
            Values::Floats(floats) => floats,
            Values::ColorsOf(table) => return table.color(row as u32),
        };
        let mut value = [0.0, 0.0, 0.0, 1.0];
        value[..attribute.width].copy_from_slice(floats.chunks_exact(attribute.width).nth(row)?);
        value.iter().all(|x| x.is_finite()).then_some(value)
    }
}

impl Primitive {
    /// An export has a bit for each.
    pub(crate) const MAX_ATTRIBUTES: usize = u64::BITS as usize;

    pub(crate) fn attribute(&self, semantic: &Semantic) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.semantic == *semantic)
    }
}

impl Attribute {
    /// Gives nothing if there are no rows.
    pub(crate) fn new<const N: usize>(
        semantic: Semantic,
        domain: Domain,
        rows: Vec<[f32; N]>,
    ) -> Option<Self> {
        (!rows.is_empty()).then(|| Self {
            semantic,
            domain,
            width: N,
            values: Values::Floats(rows.into_flattened()),
        })
    }
}

impl Semantic {
    pub(crate) fn of_gltf(name: &str) -> Self {
        let set = |prefix| name.strip_prefix(prefix)?.parse().ok();
        match (name, set("TEXCOORD_"), set("COLOR_")) {
            ("NORMAL", ..) => Self::Normal,
            ("TANGENT", ..) => Self::Tangent,
            (_, Some(set), _) => Self::Uv(set),
            (_, _, Some(set)) => Self::Color(set),
            _ => Self::Custom(name.into()),
        }
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Normal => f.write_str("NORMAL"),
            Self::Tangent => f.write_str("TANGENT"),
            Self::Uv(set) => write!(f, "TEXCOORD_{set}"),
            Self::Color(set) => write!(f, "COLOR_{set}"),
            Self::Custom(name) => f.write_str(name),
        }
    }
}

impl MaterialRuns {
    /// Gives `element` and those after it a material. Elements are set in order.
    pub(crate) fn set_from(&mut self, element: u32, material: Option<usize>) {
        if self.0.last().and_then(|run| run.1) != material {
            self.0.push((element, material));
        }
    }

    pub(crate) fn get(&self, element: u32) -> Option<usize> {
        self.0[..self.0.partition_point(|run| run.0 <= element)].last()?.1
    }
}

impl Corners {
    /// A row that no attribute has.
    pub(crate) const NONE: u32 = u32::MAX;

    /// Adds a corner to the open face.
    pub(crate) fn push(&mut self, vertex: u32, rows: [u32; 2]) {
        self.all.push((vertex, rows));
    }

    pub(crate) fn close_face(&mut self) {
        self.all[self.ends.last().copied().unwrap_or(0)..].sort_by_key(|corner| corner.0);
        self.ends.push(self.all.len());
    }

    pub(crate) fn face_count(&self) -> usize {
        self.ends.len()
    }

    /// The highest row that a corner names in a slot.
    pub(crate) fn last_row(&self, slot: usize) -> Option<usize> {
        self.all
            .iter()
            .map(|corner| corner.1[slot])
            .filter(|&row| row != Self::NONE)
            .max()
            .map(|row| row as usize)
    }

    fn rows(&self, face: u32, vertex: u32) -> Option<[u32; 2]> {
        let end = *self.ends.get(face as usize)?;
        let corners = &self.all[face.checked_sub(1).map_or(0, |before| self.ends[before as usize])..end];
        let &(found, rows) = corners.get(corners.partition_point(|corner| corner.0 < vertex))?;
        (found == vertex).then_some(rows)
    }
}
