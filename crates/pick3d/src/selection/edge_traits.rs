//! Sharp and non-manifold edges.

use super::flood::check_crease_angle;
use super::shown::linear_to_world;
use super::{Mode, Selection, Target};
use crate::base::Error;
use crate::geometry::{CreaseTest, WingedEdge};
use crate::scene::Scene;

impl Selection {
    /// Among the edges of whatever is selected, those whose two faces turn by more than `angle`, in radians and measured in
    /// the world. They are the creases at which a [flood](Self::flooded) stops.
    ///
    /// Equal positions are welded, and every copy of an edge is selected. Once the tables are built, the cost follows the
    /// number of edges that it looks at.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Scene, Selection, Target};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// let mut scene = Scene::new();
    /// let folded = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [1, 0, 3]])?);
    /// scene.add(Object::new(folded))?;
    ///
    /// let everything = Selection::all(&scene, Target::Object);
    /// assert_eq!(everything.sharp_edges(&scene, 30_f64.to_radians())?.len(), 1);
    /// assert_eq!(everything.non_manifold_edges(&scene)?.len(), 4);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("creases", "hard edges"))]
    pub fn sharp_edges(&self, scene: &Scene, angle: f64) -> Result<Self, Error> {
        check_crease_angle(angle)?;
        let edges = self.converted(scene, Target::Edge, Mode::Touch);
        edges.mapped_where_shown(scene, [Target::Edge; 2], |shown, edges| {
            let Some(mesh) = shown.geometry.as_mesh() else { return Default::default() };
            let test = CreaseTest::new(mesh.welded_positions(), angle, &linear_to_world(shown.object));
            let is_sharp = |&ends: &[u32; 2]| {
                let winged @ WingedEdge { wings, wing_count: 2, .. } = mesh.winged_edge(ends) else {
                    return false;
                };
                winged.smooth_faces(ends, &test).is_none()
                    && !wings.iter().any(|wing| shown.is_hidden(wing.face))
            };
            shown.edges(shown.geometry.welded_edges(edges.iter()).into_iter().filter(is_sharp))
        })
    }

    /// Among the edges of whatever is selected, those that have one face, more than two, or two whose windings disagree.
    ///
    /// Subtract their [`boundary_loops`](Self::boundary_loops) to leave out the borders. All else is as for
    /// [`sharp_edges`](Self::sharp_edges).
    pub fn non_manifold_edges(&self, scene: &Scene) -> Result<Self, Error> {
        let edges = self.converted(scene, Target::Edge, Mode::Touch);
        edges.mapped_where_shown(scene, [Target::Edge; 2], |shown, edges| {
            let is_faulty = |&ends: &[u32; 2]| {
                let mut sides = shown.half_edges_along(ends).filter(|half_edge| half_edge.face.is_some());
                match [(); 3].map(|()| sides.next()) {
                    [Some(first), Some(second), None] => first.ends == second.ends,
                    [first, ..] => first.is_some(),
                }
            };
            shown.edges(shown.geometry.welded_edges(edges.iter()).into_iter().filter(is_faulty))
        })
    }
}
