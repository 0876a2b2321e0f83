//! A snap as an element of a selection.

use super::{Feature, Snapped};
use crate::scene::Scene;
use crate::selection::Target;

impl Snapped {
    /// The number by which a [`Selection`](crate::Selection) of this target knows the group, face, edge or vertex that
    /// was found. A marker is vertex 0. Whatever was found on an edge gives that edge, and [`curves`](Self::curves)
    /// gives the rest of its run or arc.
    ///
    /// `None` if what was found is of another kind, as it always is for [`Target::Object`], if it is on a cap or
    /// the outline of a cut, or if the object has left the scene.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let mesh = scene.add_geometry(Mesh::new(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?);
    /// # scene.add(Object::new(mesh))?;
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let mut edges = Selection::new(Target::Edge);
    /// if let Some(found) = scene.query(&view).snap([400.0, 303.0], 8.0, Snap::EDGE)?
    ///     && let Some(edge) = found.element(&scene, Target::Edge)
    /// {
    ///     edges.insert(found.object, edge)?;
    /// }
    /// assert_eq!(edges.len(), 1);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn element(&self, scene: &Scene, target: Target) -> Option<u32> {
        let geometry =
            scene.object(self.object).ok()?.picked_geometry().filter(|_| self.section.is_none())?;
        let side = || geometry.edge_between(self.source.sides[0]);
        match (self.feature, target) {
            (Feature::Vertex(vertex), Target::Vertex) => Some(vertex),
            (Feature::Corner { vertex }, Target::Vertex) => vertex,
            (Feature::Marker, Target::Vertex) => Some(0),
            (Feature::Midpoint(ends) | Feature::Edge(ends), Target::Edge) => {
                geometry.edge_between(ends).or_else(side)
            }
            (_, Target::Edge) => side(),
            (Feature::Surface { face, .. } | Feature::FaceCenter { face, .. }, Target::Face) => face,
            (Feature::Surface { face, .. } | Feature::FaceCenter { face, .. }, Target::Group) => {
                geometry.as_mesh()?.group_of(face?)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::camera::{Lens, View};
    use crate::geometry::{Marker, Mesh};
    use crate::scene::Object;
    use crate::snap::Snap;

    #[test]
    fn each_feature_is_an_element_of_its_own_target_only() {
        let mut scene = Scene::new();
        let corners = [[1.0, 1.0, 0.0], [3.0, 1.0, 0.0], [3.0, 3.0, 0.0], [1.0, 3.0, 0.0]];
        let square = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap());
        let marker = scene.add_geometry(Marker::new(4.0).unwrap());
        let objects = [square, marker].map(|geometry| scene.add(Object::new(geometry)).unwrap());
        let lens = Lens::orthographic(10.0, 1.0, 9.0);
        let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], lens, [100.0; 2]).unwrap();
        let top = scene.geometry(square).unwrap().edge_between([2, 3]);
        assert!(top > Some(0));

        let targets = [Target::Object, Target::Face, Target::Edge, Target::Vertex];
        let found = [
            ([64.0, 25.0], Snap::FACE, [None, Some(1), None, None]),
            ([65.0, 19.0], Snap::EDGE, [None, None, top, None]),
            ([70.0, 19.0], Snap::MIDPOINT, [None, None, top, None]),
            ([81.0, 19.0], Snap::VERTEX, [None, None, None, Some(2)]),
            ([51.0, 50.0], Snap::VERTEX, [None, None, None, Some(0)]),
        ]
        .map(|(cursor, kind, expected)| {
            let found = scene.query(&view).snap(cursor, 3.0, kind).unwrap().unwrap();
            assert_eq!(targets.map(|target| found.element(&scene, target)), expected, "{found:?}");
            found
        });

        objects.into_iter().for_each(|object| scene.remove(object).unwrap());
        assert!(found.iter().all(|found| targets.map(|target| found.element(&scene, target)) == [None; 4]));
    }
}
