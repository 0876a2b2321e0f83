//! What every reader produces: a model in plain arrays, with nothing of its format left in it.

mod attributes;
mod elements;
mod grouping;
pub(crate) mod motion;
mod polygons;
mod runs;
mod split;
mod subset;
mod track;

pub(crate) use attributes::{Attributes, Influence, Mask};
pub(crate) use elements::Elements;
pub(crate) use grouping::{FaceGroups, Grouping, GroupingKind};
pub use motion::Animation;
pub(crate) use motion::Motion;
pub(crate) use polygons::{Polygons, TOO_FEW_CORNERS};
pub(crate) use runs::{Colors, SourceIndexMap};
pub(crate) use split::ObjectRanges;

use std::sync::Arc;

use crate::appearance::FileAppearance;
use crate::budget::Budget;
use crate::error::{Result, diagnostic};
use crate::limits::Limit;
use crate::table::Table;

/// Queries multiply three coordinates, which must not overflow.
pub(crate) const MAX_COORDINATE: f64 = 1e90;

#[derive(Debug, Default)]
pub(crate) struct Description {
    pub(crate) meshes: Vec<MeshData>,
    /// Parents come before their children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) animations: Vec<Animation>,
    pub(crate) motion: Motion,
    pub(crate) grouping: Grouping,
    /// Only if attributes were asked for.
    pub(crate) appearance: Option<Box<FileAppearance>>,
}

impl Description {
    /// Gives its only mesh the columns of the file.
    pub(crate) fn with_table(mut self, table: Option<Table>) -> Self {
        if let [mesh] = &mut self.meshes[..] {
            mesh.metadata.table = table.map(Arc::new);
        }
        self
    }

    /// The last word on the limits. Readers check what they can sooner.
    pub(crate) fn check(&self, budget: &Budget) -> Result<()> {
        let sum = |count: fn(&MeshData) -> usize| self.meshes.iter().map(count).sum();
        budget.check_size(sum(|mesh| mesh.positions.len()), sum(|mesh| mesh.elements.len()))?;
        budget.check(Limit::Objects, self.nodes.len())?;
        let mut depths: Vec<usize> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            depths.push(1 + node.parent.map_or(0, |parent| depths[parent]));
        }
        budget.check(Limit::Depth, depths.into_iter().max().unwrap_or(0)).map(drop)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    /// Columns, relative to the parent.
    pub(crate) transform: Option<[[f64; 4]; 4]>,
    pub(crate) mesh: Option<usize>,
    /// Whether it is a camera, a light or a joint.
    pub(crate) has_marker: bool,
    pub(crate) flags: NodeFlags,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NodeFlags {
    /// Its descendants are hidden with it.
    pub(crate) is_hidden: bool,
    /// Queries pass through it. Each descendant says so for itself.
    pub(crate) is_unselectable: bool,
}

/// Readers check that every corner is one of the positions.
#[derive(Debug)]
pub(crate) struct MeshData {
    pub(crate) positions: Positions,
    /// How far the file's rounding may have moved a coordinate, besides that of `f32` or `f64`.
    pub(crate) precision: f64,
    pub(crate) elements: Elements,
    pub(crate) metadata: SourceMetadata,
    pub(crate) attributes: Attributes,
}

impl MeshData {
    /// A mesh that is exact, rigid and has no holes.
    pub(crate) fn new(positions: Positions, elements: Elements, metadata: SourceMetadata) -> Self {
        Self { positions, precision: 0.0, elements, metadata, attributes: Attributes::default() }
    }

    pub(crate) fn with_precision(self, precision: f64) -> Self {
        Self { precision, ..self }
    }
}

/// Positions in the precision in which they came.
#[derive(Debug)]
pub(crate) enum Positions {
    Single(Vec<[f32; 3]>),
    Double(Vec<[f64; 3]>),
}

impl Positions {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Single(all) => all.len(),
            Self::Double(all) => all.len(),
        }
    }

    pub(crate) fn get(&self, vertex: u32) -> [f64; 3] {
        match self {
            Self::Single(all) => all[vertex as usize].map(f64::from),
            Self::Double(all) => all[vertex as usize],
        }
    }

    /// The first that is not finite, or is past [`MAX_COORDINATE`].
    pub(crate) fn first_out_of_range(&self) -> Option<usize> {
        match self {
            Self::Single(all) => all.iter().position(|p| !p.iter().all(|x| x.is_finite())),
            Self::Double(all) => all.iter().position(|p| !p.iter().all(|x| x.abs() <= MAX_COORDINATE)),
        }
    }

    /// How far being an `f32` may have moved a finite coordinate.
    pub(crate) fn f32_rounding(&self) -> f64 {
        let Self::Single(all) = self else { return 0.0 };
        let sizes = all.as_flattened().iter().map(|x| x.abs()).filter(|size| size.is_finite());
        f64::from(sizes.fold(0.0, f32::max) * f32::EPSILON)
    }

    fn select(&self, vertices: &[u32]) -> Self {
        match self {
            Self::Single(all) => Self::Single(vertices.iter().map(|&v| all[v as usize]).collect()),
            Self::Double(all) => Self::Double(vertices.iter().map(|&v| all[v as usize]).collect()),
        }
    }
}

/// What a file says about a mesh's elements that the scene does not keep.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceMetadata {
    pub(crate) faces: SourceIndexMap,
    pub(crate) vertices: SourceIndexMap,
    pub(crate) colors: Colors,
    /// By the file's vertex numbers.
    pub(crate) table: Option<Arc<Table>>,
}

/// Narrows a count or a number of elements to the 32 bits that a scene has for it.
#[inline]
pub(crate) fn element_number(count: usize) -> Result<u32> {
    u32::try_from(count)
        .map_err(|_| diagnostic!("{count} elements are more than the {} that a mesh can hold", u32::MAX))
}
