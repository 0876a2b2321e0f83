//! Checks an edit against its mesh, and works out the triangles that go and come.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::{Corners, Elements, MeshEdit, Prim, Renumbering};
use crate::base::{Error, check_count, prefetch, vertex_index};
use crate::geometry::cutout::Cutout;
use crate::geometry::mesh::{Mesh, PolygonSplitter};
use crate::geometry::numbering::Numbering;

/// An edit that fits its mesh.
pub(crate) struct EditPlan<'a> {
    pub(super) edit: &'a MeshEdit,
    pub(crate) vertices: Renumbering,
    pub(crate) faces: Renumbering,
    /// The old numbers of the vertices that stay, and move.
    pub(crate) moved_vertices: Vec<u32>,
    /// With their old numbers, ascending by prim index.
    pub(in crate::geometry) removed: Vec<Prim>,
    /// With their new numbers, and no prim indices yet.
    pub(in crate::geometry) added: Vec<Prim>,
    /// The group of each face among those, by its new number.
    pub(in crate::geometry) groups: BTreeMap<u32, u32>,
}

fn unless(holds: bool, what: &'static str, number: u32, why: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::InvalidElement { what, number, why }) }
}

fn check_below(
    count: usize,
    what: &'static str,
    numbers: impl IntoIterator<Item = u32>,
) -> Result<(), Error> {
    numbers
        .into_iter()
        .try_for_each(|number| unless((number as usize) < count, what, number, "is not in the mesh"))
}

impl<T> Elements<T> {
    fn renumbering(&self, what: &'static str, all: &'static str) -> Result<Renumbering, Error> {
        check_count(self.count(), all)?;
        check_below(self.count(), what, self.values.keys().copied())?;
        self.check_old(what, self.removed.iter().copied())?;
        Ok(Renumbering::swap_removing(
            self.old_count,
            self.added_count,
            self.removed.iter().copied().collect(),
        ))
    }

    fn check_old(&self, what: &'static str, mut numbers: impl Iterator<Item = u32>) -> Result<(), Error> {
        numbers.try_for_each(|number| {
            check_below(self.count(), what, [number])?;
            unless(
                (number as usize) < self.old_count,
                what,
                number,
                "is new in this edit, so it cannot be removed or copied from",
            )
        })
    }

    /// Those that are added or changed, and not removed.
    pub(super) fn kept(&self) -> impl Iterator<Item = (u32, &T)> + Clone {
        self.values
            .iter()
            .filter(|(number, _)| !self.removed.contains(number))
            .map(|(&number, it)| (number, it))
    }
}

impl Corners {
    pub(super) fn vertices(&self) -> Vec<u32> {
        match self {
            Self::Polygon(vertices) => vertices.clone(),
            Self::Triangles(triangles) => triangles.iter().flat_map(|it| it.0).collect(),
        }
    }
}

impl<'a> EditPlan<'a> {
    pub(crate) fn new(edit: &'a MeshEdit, mesh: &Mesh, cutout: Option<&Cutout>) -> Result<Self, Error> {
        let fits = (edit.revision, edit.vertices.old_count, edit.faces.old_count)
            == (mesh.numbering().id, mesh.vertex_count(), mesh.face_count());
        Error::unless(fits, "the edit", "was made for another mesh, or for another revision of this one")?;
        let (vertices, faces) = match &edit.undo {
            Some(undo) => (undo.vertices.clone(), undo.faces.clone()),
            None => (
                edit.vertices.renumbering("vertex", "the vertices")?,
                edit.faces.renumbering("face", "the faces")?,
            ),
        };
        let moved = edit.vertices.kept().map(|(vertex, _)| vertex);
        let moved_vertices = moved.filter(|&vertex| (vertex as usize) < mesh.vertex_count()).collect();
        let (removed, added, groups) = Default::default();
        let mut plan = Self { edit, vertices, faces, moved_vertices, removed, added, groups };
        plan.find_triangles(mesh)?;
        plan.check_uvs(mesh, cutout.is_some())?;
        Ok(plan)
    }

    fn find_triangles(&mut self, mesh: &Mesh) -> Result<(), Error> {
        let edit = self.edit;
        let regrouped = edit.groups.keys().chain(edit.sources.keys()).copied();
        check_below(edit.faces.count(), "face", regrouped.clone())?;
        edit.faces.check_old("face", edit.sources.values().copied())?;
        let folded = self.folded_polygons(mesh);
        let changed = edit.faces.values.keys().chain(&edit.faces.removed).chain(folded.keys()).copied();
        let (mut splitter, mut ungrouped) = (PolygonSplitter::default(), Vec::new());
        for face in changed.chain(regrouped).collect::<BTreeSet<u32>>() {
            let first = self.removed.len();
            self.removed.extend(mesh.prims_of_old_face(face));
            let Some(new_face) = self.faces.get(face) else { continue };
            let mut triangles = Vec::new();
            match edit.faces.values.get(&face).or(folded.get(&face)) {
                None => {
                    triangles.extend(self.removed[first..].iter().map(|prim| (prim.vertices, prim.sides)))
                }
                Some(Corners::Triangles(given)) => triangles.clone_from(given),
                Some(Corners::Polygon(vertices)) => {
                    for &vertex in vertices {
                        vertex_index(vertex, face as usize, edit.vertices.count())?;
                    }
                    let point = |vertex| self.point(mesh, vertex);
                    splitter.split(face as usize, vertices, point, |corners, sides| {
                        triangles.push((corners, sides))
                    })?;
                }
            }
            for (mut vertices, sides) in triangles {
                for vertex in &mut vertices {
                    *vertex = self.vertices.get(*vertex).ok_or_else(|| still_used(*vertex))?;
                }
                self.added.push(Prim { index: 0, face: new_face, vertices, sides });
            }
            // An inverse names every group that it wants.
            let source = edit.sources.get(&face).copied().or(edit.undo.is_none().then_some(face));
            match edit.groups.get(&face).copied().or_else(|| mesh.group_of(source?)) {
                Some(group) => _ = self.groups.insert(new_face, group),
                None => ungrouped.push(face),
            }
        }
        self.check_groups(mesh, &ungrouped)?;
        check_count(mesh.triangle_count() + self.added.len(), "the triangles")?;
        self.removed.sort_unstable_by_key(|prim| prim.index);
        let mut gone = self.vertices.removed().iter();
        let is_used = |vertex| mesh.prims_at_vertex(vertex).iter().any(|&prim_index| self.keeps(prim_index));
        gone.find(|&&vertex| is_used(vertex)).map_or(Ok(()), |&vertex| Err(still_used(vertex)))
    }

    /// Every face must be left with a group, or none. Only an inverse may take them all away.
    fn check_groups(&self, mesh: &Mesh, ungrouped: &[u32]) -> Result<(), Error> {
        let count = self.faces.new_count();
        if mesh.group_table().is_none() {
            let why = "gives groups to only some faces of a mesh that has none";
            return Error::unless([0, count].contains(&self.groups.len()), "the edit", why);
        }
        let may_lack = self.edit.undo.is_some() && ungrouped.len() == count;
        let why = "is given no group, but the mesh has groups";
        ungrouped.first().map_or(Ok(()), |&face| unless(may_lack, "face", face, why))
    }

    /// The outlines of the polygons in which a moved vertex turns a triangle over.
    fn folded_polygons(&self, mesh: &Mesh) -> BTreeMap<u32, Corners> {
        if self.edit.undo.is_some() || mesh.triangle_count() == mesh.face_count() {
            return BTreeMap::new();
        }
        let prim_indices = mesh.prims_at_vertices(&self.moved_vertices);
        prim_indices.iter().for_each(|&[_, at]| prefetch(&mesh.blas().indices[at as usize]));
        let mut faces: Vec<u32> =
            prim_indices.iter().map(|&[_, prim_index]| mesh.face_at(prim_index)).collect();
        faces.sort_unstable();
        faces.dedup();
        let mut normals = Vec::new();
        faces.retain(|&face| {
            normals.clear();
            normals.extend(mesh.prims_of_old_face(face).map(|prim| {
                let [a, b, c] = prim.vertices.map(|vertex| self.point(mesh, vertex));
                (b - a).cross(c - a)
            }));
            let mean: DVec3 = normals.iter().sum();
            normals.iter().any(|normal| normal.dot(mean) < 0.0) || normals.len() > 1 && mean == DVec3::ZERO
        });
        let outline = |face| {
            let corners = mesh.corners_of_face(face).into_iter();
            corners.map(|(prim_index, corner)| mesh.blas().indices_at(prim_index)[corner]).collect()
        };
        faces.into_iter().map(|face| (face, Corners::Polygon(outline(face)))).collect()
    }

    fn check_uvs(&self, mesh: &Mesh, has_cutout: bool) -> Result<(), Error> {
        let MeshEdit { cutout, undo, vertices, faces, .. } = self.edit;
        // An inverse holds even if the cut-out has been taken away since.
        if undo.is_some() || cutout.uvs.is_empty() && cutout.corners.is_empty() {
            return Ok(());
        }
        Error::unless(has_cutout, "the edit", "sets texture coordinates, but the mesh has no cut-out")?;
        check_below(vertices.count(), "vertex", cutout.uvs.keys().copied())?;
        check_below(faces.count(), "face", cutout.corners.keys().map(|&[face, _]| face))?;
        let corners = cutout.corners.iter().filter_map(|(&corner, &uv)| Some((corner, uv?)));
        for (vertex, uv) in corners.clone().map(|([_, vertex], uv)| (vertex, uv)).chain(cutout.uvs.clone()) {
            let is_finite = uv.iter().all(|value| value.is_finite());
            unless(is_finite, "vertex", vertex, "is given texture coordinates that are not finite")?;
        }
        corners.filter(|&([face, _], _)| !faces.removed.contains(&face)).try_for_each(
            |([face, vertex], _)| {
                let why = "is given texture coordinates for a vertex that it does not have";
                unless(self.vertices_after(mesh, face).contains(&vertex), "face", face, why)
            },
        )
    }

    /// Those that a face will have, by the edit's numbers.
    pub(in crate::geometry) fn vertices_after(&self, mesh: &Mesh, face: u32) -> Vec<u32> {
        self.edit.faces.values.get(&face).map_or_else(|| mesh.vertices_of_old_face(face), Corners::vertices)
    }

    /// Whether the triangle at an old prim index stays.
    pub(super) fn keeps(&self, prim_index: u32) -> bool {
        self.removed.binary_search_by_key(&prim_index, |prim| prim.index).is_err()
    }

    /// Where a vertex will be.
    fn point(&self, mesh: &Mesh, vertex: u32) -> DVec3 {
        self.edit.vertices.values.get(&vertex).copied().unwrap_or_else(|| mesh.blas().positions.get(vertex))
    }

    /// The vertices that are added or moved, by their new numbers.
    pub(crate) fn points(&self) -> impl Iterator<Item = (u32, DVec3)> + Clone {
        self.edit
            .vertices
            .values
            .iter()
            .filter_map(|(&vertex, &point)| Some((self.vertices.get(vertex)?, point)))
    }

    /// What the mesh's numbers will mean.
    pub(super) fn numbering(&self, before: Numbering) -> Numbering {
        let MeshEdit { vertices, faces, undo, .. } = self.edit;
        match undo {
            Some(undo) if undo.revision == before.id => return before,
            Some(undo) => return Numbering::restored(undo.revision),
            None if self.vertices.is_identity() && self.faces.is_identity() && faces.values.is_empty() => {
                return before;
            }
            None => {}
        }
        let counts = [vertices.added_count, vertices.removed.len(), faces.removed.len()];
        let mut words = counts.map(|count| count as u32).to_vec();
        words.extend(vertices.removed.iter().chain(&faces.removed));
        for (face, corners) in faces.kept() {
            let vertices = corners.vertices();
            words.extend([face, vertices.len() as u32].into_iter().chain(vertices));
        }
        before.edited(words.into_iter().map(u64::from))
    }
}

fn still_used(vertex: u32) -> Error {
    Error::InvalidElement { what: "vertex", number: vertex, why: "is removed, but a face still uses it" }
}

impl Mesh {
    /// None for a face that an edit is yet to add.
    fn prims_of_old_face(&self, face: u32) -> impl Iterator<Item = Prim> {
        let prim_indices = if (face as usize) < self.face_count() { self.prims_of_face(face) } else { &[] };
        prim_indices.iter().map(move |&index| Prim {
            index,
            face,
            vertices: self.blas().indices_at(index),
            sides: self.sides(index),
        })
    }

    /// Some of them more than once.
    pub(in crate::geometry) fn vertices_of_old_face(&self, face: u32) -> Vec<u32> {
        self.prims_of_old_face(face).flat_map(|prim| prim.vertices).collect()
    }

    /// Each of these vertices with each prim index that uses it.
    pub(in crate::geometry) fn prims_at_vertices(&self, vertices: &[u32]) -> Vec<[u32; 2]> {
        // In a loop of their own, these look-ups miss the cache side by side.
        let lists: Vec<&[u32]> = vertices.iter().map(|&vertex| self.prims_at_vertex(vertex)).collect();
        lists.iter().for_each(|list| prefetch(list.as_ptr()));
        vertices
            .iter()
            .zip(lists)
            .flat_map(|(&vertex, list)| list.iter().map(move |&at| [vertex, at]))
            .collect()
    }
}
