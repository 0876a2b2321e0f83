//! Spreading over faces up to the feature edges.

use std::collections::{HashMap, HashSet, VecDeque};

use super::convert::ObjectSelection;
use super::paged_set::PagedSet;
use super::shown::linear_to_world;
use super::{Selection, Target};
use crate::base::{Error, UnionFind, count_visits};
use crate::geometry::{CreaseTest, Mesh, WingedEdge, sorted};
use crate::scene::Scene;

impl Selection {
    /// With the faces that can be reached without crossing a feature edge: a crease above `angle`, in radians and
    /// measured in the world, or an edge where more than two faces meet.
    ///
    /// The selection must be of faces, and the angle finite and not negative. Once the tables are built, the cost follows
    /// the answer.
    #[doc(alias("flood fill", "select linked flat"))]
    pub fn flooded(&self, scene: &Scene, angle: f64) -> Result<Self, Error> {
        Error::unless(self.target == Target::Face, "the selection to flood", "must be of faces")?;
        check_crease_angle(angle)?;
        self.check(scene)?;
        Ok(self.mapped(scene, Target::Face, |ObjectSelection { object, geometry, selected }| {
            let Some(mesh) = geometry.as_mesh() else { return selected };
            let test = CreaseTest::new(mesh.welded_positions(), angle, &linear_to_world(object));
            Flood { mesh, test, edges: HashSet::new(), faces: PagedSet::default(), links: HashMap::new() }
                .spread(selected)
        }))
    }
}

pub(super) fn check_crease_angle(angle: f64) -> Result<(), Error> {
    Error::unless_finite(angle.is_finite(), "the crease angle")?;
    Error::unless(angle >= 0.0, "the crease angle", "must not be negative")
}

struct Flood<'a> {
    mesh: &'a Mesh,
    test: CreaseTest<'a>,
    /// The welded edges and the faces of the slivers that have been looked at.
    edges: HashSet<[u32; 2]>,
    faces: PagedSet,
    /// For each face at those edges, the faces that it meets smoothly there. They need share no edge with it.
    links: HashMap<u32, Vec<u32>>,
}

impl Flood<'_> {
    fn spread(mut self, mut reached: PagedSet) -> PagedSet {
        let (mesh, mut pending) = (self.mesh, VecDeque::from_iter(reached.iter()));
        // Beyond this, one pass over all the edges is quicker.
        let (mut done, most) = (0, 64 + mesh.face_count() / 8);
        // Breadth first, so that the tables of the next faces are still in the cache.
        while let Some(face) = pending.pop_front() {
            if done + pending.len() > most {
                return self.spread_everywhere(&reached);
            }
            done += 1;
            for &prim_index in mesh.prims_of_face(face) {
                count_visits(1);
                for ends in mesh.welded_sides(prim_index).map(sorted) {
                    let winged @ WingedEdge { wings: [a, b], has_sliver, .. } = mesh.winged_edge(ends);
                    let other = if a.face == face { b.face } else { a.face };
                    if has_sliver {
                        self.link_across_slivers(ends);
                    } else if [a.face, b.face].contains(&face)
                        && !reached.contains(other)
                        && winged.smooth_faces(ends, &self.test).is_some()
                    {
                        reached.insert(other);
                        pending.push_back(other);
                    }
                }
            }
            if !self.links.is_empty() {
                pending
                    .extend(self.links.remove(&face).into_iter().flatten().filter(|&it| reached.insert(it)));
            }
        }
        reached
    }

    fn spread_everywhere(&self, reached: &PagedSet) -> PagedSet {
        let (mesh, edges) = (self.mesh, self.mesh.winged_edges());
        let mut regions = UnionFind::new(mesh.face_count());
        count_visits(edges.by_edge.len());
        for (&ends, winged) in edges.graph.ends.iter().zip(&edges.by_edge) {
            if !winged.wings.iter().all(|wing| reached.contains(wing.face))
                && let Some([a, b]) = winged.smooth_faces(ends, &self.test)
            {
                regions.union(a, b);
            }
        }
        for face in
            edges.slivers.iter().map(|prim_index| mesh.face_at(prim_index)).collect::<PagedSet>().iter()
        {
            self.host_of(face).into_iter().for_each(|host| regions.union(face, host));
        }
        let reached: PagedSet = reached.iter().map(|face| regions.find(face)).collect();
        (0..mesh.face_count() as u32).filter(|&face| reached.contains(regions.find(face))).collect()
    }

    /// Goes through the slivers at an edge and all that join them, since a T-junction may be sealed by a chain of them.
    fn link_across_slivers(&mut self, ends: [u32; 2]) {
        let (mesh, mut pending) = (self.mesh, vec![ends]);
        while let Some(ends) = pending.pop() {
            if !self.edges.insert(ends) {
                continue;
            }
            self.smooth_faces(ends).into_iter().for_each(|faces| self.link(faces));
            for (sliver, _) in mesh.welded_sides_between(ends).filter(|side| mesh.is_sliver(side.0)) {
                pending.extend(edges_of(mesh, &[sliver]));
                let face = mesh.face_at(sliver);
                if self.faces.insert(face)
                    && let Some(host) = self.host_of(face)
                {
                    pending.extend(edges_of(mesh, mesh.prims_of_face(face)));
                    self.link([face, host]);
                }
            }
        }
    }

    fn link(&mut self, [a, b]: [u32; 2]) {
        self.links.entry(a).or_default().push(b);
        self.links.entry(b).or_default().push(a);
    }

    /// A face with no area goes with one face that it lies beside. Joining it to two would make a leak.
    fn host_of(&self, face: u32) -> Option<u32> {
        let prims = self.mesh.prims_of_face(face);
        prims.iter().all(|&prim_index| self.mesh.is_sliver(prim_index)).then_some(())?;
        edges_of(self.mesh, prims).find_map(|ends| self.smooth_faces(ends)).map(|[host, _]| host)
    }

    fn smooth_faces(&self, ends: [u32; 2]) -> Option<[u32; 2]> {
        self.mesh.winged_edge(ends).smooth_faces(ends, &self.test)
    }
}

/// The welded sides and diagonals that have a length.
fn edges_of(mesh: &Mesh, prims: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    prims.iter().flat_map(|&prim_index| mesh.welded_sides(prim_index)).filter(|[a, b]| a != b).map(sorted)
}
