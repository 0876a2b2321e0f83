//! The groups of its mesh that an object hides.

use super::object::Object;
use super::object_mut::ObjectMut;
use super::object_ref::ObjectRef;
use crate::base::BitSet;
use crate::format::stored_fields;
use crate::geometry::Mesh;

/// It goes by the caller's numbers, so it holds for any geometry that the object is given.
#[derive(Clone, Debug, Default)]
pub(crate) struct HiddenGroups {
    /// Ascending, each once.
    listed: Vec<u32>,
    /// Whether those are the only ones shown.
    is_isolating: bool,
}

stored_fields!(HiddenGroups { listed, is_isolating }
    if |hidden| hidden.listed.is_sorted_by(|a, b| a < b), else "hidden groups are out of order");

impl HiddenGroups {
    pub(super) const NONE: Self = Self { listed: Vec::new(), is_isolating: false };

    fn new(groups: impl IntoIterator<Item = u32>, is_isolating: bool) -> Self {
        let mut listed: Vec<u32> = groups.into_iter().collect();
        listed.sort_unstable();
        listed.dedup();
        Self { listed, is_isolating }
    }

    /// Whether it hides nothing of any mesh.
    pub(crate) fn is_empty(&self) -> bool {
        self.listed.is_empty() && !self.is_isolating
    }

    pub(crate) fn contains(&self, group: u32) -> bool {
        self.listed.binary_search(&group).is_ok() != self.is_isolating
    }

    fn set(&mut self, group: u32, hidden: bool) {
        match (self.listed.binary_search(&group), hidden != self.is_isolating) {
            (Err(at), true) => self.listed.insert(at, group),
            (Ok(at), false) => _ = self.listed.remove(at),
            _ => {}
        }
    }

    /// A bit for each prim index that it hides of a mesh, unless there are none.
    pub(crate) fn prims_of(&self, mesh: &Mesh) -> Option<BitSet> {
        let groups = mesh.group_table().filter(|_| !self.is_empty())?;
        let ranks = self.listed.iter().filter_map(|&group| groups.rank(group));
        Some(mesh.prims_in(ranks, self.is_isolating)).filter(|prims| !prims.is_empty())
    }
}

impl Object {
    /// [Groups](Mesh::with_groups) of its mesh that no query or id buffer sees: they are neither hit nor hide anything.
    /// A number that no face has does nothing. Children do not inherit them.
    pub fn hidden_groups(self, groups: impl IntoIterator<Item = u32>) -> Self {
        self.hiding(HiddenGroups::new(groups, false))
    }

    /// [Hides](Self::hidden_groups) every group but these. Geometry that has no groups stays whole.
    pub fn isolated_groups(self, groups: impl IntoIterator<Item = u32>) -> Self {
        self.hiding(HiddenGroups::new(groups, true))
    }

    pub(crate) fn hiding(mut self, groups: HiddenGroups) -> Self {
        self.extras_mut().hidden_groups = groups;
        self
    }
}

impl ObjectMut<'_> {
    /// Hides these groups, and shows all others. No index is built again.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Ray, Scene};
    ///
    /// let slab = |z| [[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z]];
    /// let (roof, floor) = (20, 10);
    /// let mut scene = Scene::new();
    /// let house = scene.add_geometry(Mesh::unindexed(&[slab(3.0), slab(0.0)].concat())?.with_groups(&[roof, floor])?);
    /// let house = scene.add(Object::new(house))?;
    ///
    /// scene.object_mut(house)?.set_hidden_groups([roof]);
    /// let hit = scene.query_world().cast(&Ray::new([0.2, 0.2, 9.0], [0.0, 0.0, -1.0])?).unwrap();
    /// assert_eq!(hit.group, Some(floor));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn set_hidden_groups(&mut self, groups: impl IntoIterator<Item = u32>) {
        self.change(|object| object.extras_mut().hidden_groups = HiddenGroups::new(groups, false));
    }

    /// Shows these groups, and hides all others.
    pub fn set_isolated_groups(&mut self, groups: impl IntoIterator<Item = u32>) {
        self.change(|object| object.extras_mut().hidden_groups = HiddenGroups::new(groups, true));
    }

    /// Hides or shows one group, and leaves the others as they are.
    pub fn set_group_hidden(&mut self, group: u32, hidden: bool) {
        self.change(|object| object.extras_mut().hidden_groups.set(group, hidden));
    }
}

impl<'a> ObjectRef<'a> {
    /// Whether it hides the faces of a group.
    pub fn is_group_hidden(&self, group: u32) -> bool {
        self.object().extras().hidden_groups.contains(group)
    }

    /// The groups of its [picked geometry](Self::picked_geometry_id) that it hides, ascending.
    pub fn hidden_groups(&self) -> impl Iterator<Item = u32> + use<'a> {
        let geometry = self.picked_geometry_id().and_then(|id| self.scene.geometry(id).ok());
        let groups = geometry.and_then(|it| it.as_mesh()).map_or(&[][..], Mesh::groups);
        let hidden = &self.object().extras().hidden_groups;
        groups.iter().copied().filter(|&group| hidden.contains(group))
    }
}
