//! Spreading over faces up to the feature edges.

use std::collections::{HashMap, HashSet};

use super::convert::ObjectSelection;
use super::paged_set::PagedSet;
use super::shown::linear_to_world;
use super::{Selection, Target};
use crate::base::{Error, count_visits};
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
        let (mesh, mut pending) = (self.mesh, Vec::from_iter(reached.iter()));
        while let Some(face) = pending.pop() {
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
                        pending.push(other);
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

    /// Goes through the slivers at an edge and all that join them, since a T-junction may be sealed by a chain of them.
    fn link_across_slivers(&mut self, ends: [u32; 2]) {
        let (mesh, mut pending) = (self.mesh, vec![ends]);
        let smooth_faces = |ends| mesh.winged_edge(ends).smooth_faces(sorted(ends), &self.test);
        let mut link = |[a, b]: [u32; 2]| {
            self.links.entry(a).or_default().push(b);
            self.links.entry(b).or_default().push(a);
        };
        while let Some(ends) = pending.pop() {
            if !self.edges.insert(sorted(ends)) {
                continue;
            }
            smooth_faces(ends).into_iter().for_each(&mut link);
            for (sliver, _) in mesh.welded_sides_between(ends).filter(|side| mesh.is_sliver(side.0)) {
                pending.extend(mesh.welded_sides(sliver).into_iter().filter(|[a, b]| a != b));
                // A face with no area goes with one region that it lies in. Joining it to two would make a leak.
                let (face, prims) = (mesh.face_at(sliver), mesh.prims_of_face(mesh.face_at(sliver)));
                if self.faces.insert(face) && prims.iter().all(|&prim_index| mesh.is_sliver(prim_index)) {
                    let first = pending.len();
                    pending
                        .extend(prims.iter().flat_map(|&it| mesh.welded_sides(it)).filter(|[a, b]| a != b));
                    if let Some([other, _]) = pending[first..].iter().copied().find_map(smooth_faces) {
                        link([face, other]);
                    }
                }
            }
        }
    }
}
