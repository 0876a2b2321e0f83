//! The cuts that section planes make, to draw.

use glam::DVec2;

use super::Query;
use crate::scene::{ObjectId, PlacedSlice};

/// Where one section plane cuts one object, or one [separate part](crate::Mesh::with_separate_parts) of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrossSection {
    /// The object.
    pub object: ObjectId,
    /// The caller's own id for the object.
    pub tag: u64,
    /// The part, if the object's groups are separate parts.
    pub group: Option<u32>,
    /// The plane, numbered as in [`Hit::section`](crate::Hit::section).
    pub section: u32,
    /// Polylines in world space. A loop repeats its first point at its end.
    pub outline: Vec<Vec<[f64; 3]>>,
    /// Triangles that fill it, anticlockwise from the side that is cut away. Empty unless a solid is cut.
    pub cap: Vec<[[f64; 3]; 3]>,
}

impl<V> Query<'_, V> {
    /// Where the section planes cut the objects that the query sees, locked ones too, by object, plane and part.
    ///
    /// It does not depend on [`Scene::set_caps`](crate::Scene::set_caps).
    ///
    /// ```
    /// use pick3d::intersect::{Aabb, Plane};
    /// use pick3d::{Object, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let block = scene.add_geometry(Aabb::new([0.0; 3], [8.0, 6.0, 4.0])?);
    /// scene.add(Object::new(block))?;
    /// scene.set_sections(&[Plane::new([0.0, 0.0, 1.0], [0.0, 0.0, -1.0])?]);
    ///
    /// let cuts = scene.query_world().cross_sections();
    /// assert_eq!((cuts[0].outline[0].len(), cuts[0].cap.len()), (5, 2));
    /// assert!(cuts[0].outline[0].contains(&[8.0, 6.0, 1.0]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("slice", "section edges", "contour"))]
    pub fn cross_sections(&self) -> Vec<CrossSection> {
        let context = self.context.with_locked();
        let (scene, tlas, mut all) = (context.scene, context.tlas, Vec::new());
        for record in
            scene.objects().map(|id| context.record(id.0.slot)).filter(|record| context.sees(record))
        {
            let slot = record.id.0.slot;
            let has_parts = tlas.unposed(scene, slot).and_then(|it| it.as_mesh()?.parts()).is_some();
            for &PlacedSlice { section, to_world, ref parts, .. } in tlas.slices(scene, slot) {
                // Adding zero turns -0 into 0.
                let place = |point: &DVec2| (to_world.transform_point3(point.extend(0.0)) + 0.0).to_array();
                all.extend(parts.iter().map(|slice| CrossSection {
                    object: record.id,
                    tag: record.tag,
                    group: has_parts.then_some(slice.part),
                    section,
                    outline: slice.outline.iter().map(|line| line.iter().map(place).collect()).collect(),
                    cap: slice.cap.iter().map(|corners| corners.each_ref().map(place)).collect(),
                }));
            }
        }
        all
    }
}
