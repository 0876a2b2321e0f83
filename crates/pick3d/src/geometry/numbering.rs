//! Telling apart the numberings that a mesh has as it is edited.

use super::{Geometry, Mesh};
use crate::base::{Error, Revision, mix};
use crate::format::{Reader, Stored, Writer};

/// What the numbers of a mesh's faces, edges and vertices mean. The default is that of a mesh as it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Numbering {
    /// A hash of the edits that led to it, so that it is the same in any process.
    pub(crate) id: u64,
    /// When the mesh took it.
    pub(crate) since: Revision,
}

impl Numbering {
    /// The numbering after an edit, given as words that tell it from any other.
    pub(crate) fn edited(self, words: impl IntoIterator<Item = u64>) -> Self {
        let hash = words.into_iter().fold(self.id, |hash, word| mix(hash.wrapping_add(1)) ^ word);
        Self::restored(mix(hash) | 1)
    }

    /// An earlier numbering, from now on.
    pub(crate) fn restored(id: u64) -> Self {
        Self { id, since: Revision::next() }
    }
}

impl Stored for Numbering {
    fn write(&self, out: &mut Writer) {
        out.put(&self.id);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Error> {
        input.take().map(|id| if id == 0 { Self::default() } else { Self::restored(id) })
    }
}

impl Geometry {
    /// Names what the numbers of its vertices, edges and faces mean, so that numbers from another time can be told apart.
    ///
    /// It is zero until an [edit](crate::Scene::edit_mesh) adds, removes or sets a vertex or a face, and the inverse edit
    /// restores it. Moves and groups leave it alone. It is a hash of the edits, the same in any process, and is baked.
    pub fn topology_revision(&self) -> u64 {
        self.numbering().id
    }

    pub(crate) fn numbering(&self) -> Numbering {
        self.as_mesh().map_or_else(Numbering::default, Mesh::numbering)
    }
}
