//! What is in a volume of the world, and what bones pull on.

use glam::{DAffine3, DVec3, DVec4};

use super::Query;
use super::gather::{Sweep, Zone};
use super::instance::Instance;
use crate::bvh::{Frame, Node, WIDTH};
use crate::intersect::Shape;
use crate::math::{Bounds, Overlap};
use crate::view::clipped;
use crate::{Bone, Error, Influence, Mode, ObjectId, Selection, Target, Volume, Weights};

impl<V> Query<'_, V> {
    /// The objects, faces, edges or vertices that a volume touches or, by [`mode`](Self::mode), encloses.
    ///
    /// A mesh is a surface, and an analytic shape is a solid. The view, culling and visibility play no part.
    ///
    /// ```
    /// use pick3d::{Mesh, Object, Scene, Target, intersect::Sphere};
    ///
    /// let corners = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]];
    /// let mut scene = Scene::new();
    /// let mesh = scene.add_geometry(Mesh::new(&corners, &[[0, 1, 2]])?);
    /// scene.add(Object::new(mesh))?;
    ///
    /// let ball = Sphere::new([0.0, 0.0, 0.5], 1.0)?;
    /// assert_eq!(scene.query_world().select_volume(ball, Target::Face).len(), 1);
    /// assert!(scene.query_world().select_volume(ball, Target::Edge).is_empty());
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn select_volume(&self, volume: impl Into<Volume>, target: Target) -> Selection {
        let volume: Volume = volume.into();
        self.scope.gather(&volume, target, self.manner.mode)
    }

    /// How strongly each bone pulls on each of an object's vertices, where they are in the world.
    ///
    /// An object that the query does not see, or that has no vertices, gets no weights.
    ///
    /// ```
    /// use pick3d::{Bone, Object, PointCloud, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let skin = scene.add_geometry(PointCloud::new(&[[0.2, 0.5, 0.0], [0.2, 1.0, 0.0]])?);
    /// let arm = scene.add(Object::new(skin))?;
    ///
    /// let [shoulder, elbow, wrist] = [0.0, 1.0, 2.0].map(|y| [0.0, y, 0.0]);
    /// let bones = [Bone::new(shoulder, elbow, 0.4)?, Bone::new(elbow, wrist, 0.4)?];
    /// let weights = scene.query_world().vertex_weights(arm, &bones)?.strongest(4).normalized();
    /// let pulls: Vec<_> = weights.influences().iter().map(|on| (on.vertex, on.bone, on.weight)).collect();
    /// assert_eq!(pulls, [(0, 0, 1.0), (1, 0, 0.5), (1, 1, 0.5)]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn vertex_weights(&self, object: ObjectId, bones: &[Bone]) -> Result<Weights, Error> {
        let Some(instance) = &self.scope.instance(self.scope.scene.slot(object)?, DVec3::ZERO) else {
            return Ok(Weights::default());
        };
        let mut influences = Vec::new();
        for (number, bone) in (0..).zip(bones) {
            let sweep = Sweep { zone: &bone.volume(), instance, mode: Mode::Touch };
            influences.extend(sweep.elements(Target::Vertex, None).iter().filter_map(|vertex| {
                let point =
                    instance.transform.transform_point3(instance.asset.geometry.position(vertex)?.into());
                Some(Influence { vertex, bone: number, weight: bone.weight(point) as f32 })
            }));
        }
        Ok(Weights::new(influences))
    }
}

impl Zone for Volume {
    fn origin(&self) -> DVec3 {
        DVec3::ZERO
    }

    fn judge(
        &self,
        frame: &Frame,
        transform: &DAffine3,
        sections: &[DVec4],
    ) -> impl FnMut(&Node) -> [Overlap; WIDTH] {
        let (anchor, unit, transform) = (frame.anchor, frame.scale.recip(), *transform);
        move |node| {
            std::array::from_fn(|lane| {
                let [min, max] = [0, 3].map(|first| {
                    DVec3::from_array([0, 1, 2].map(|axis| node.planes[first + axis][lane].into()))
                });
                if min.x > max.x {
                    return Overlap::Outside;
                }
                let overlap =
                    self.overlap(&Bounds { min: anchor + min * unit, max: anchor + max * unit }, &transform);
                if sections.is_empty() { overlap } else { overlap.doubted() }
            })
        }
    }

    #[inline]
    fn touches(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        if instance.sections.is_empty() {
            return self.touches(corners);
        }
        match &clipped(corners, instance.sections.iter().copied())[..] {
            [first, rest @ ..] if rest.len() > 2 => {
                rest.windows(2).any(|side| self.touches(&[*first, side[0], side[1]]))
            }
            kept => self.touches(kept),
        }
    }

    #[inline]
    fn spills(&self, instance: &Instance<'_>, corners: &[DVec3]) -> bool {
        if instance.sections.is_empty() {
            return !self.encloses(corners);
        }
        !self.encloses(&clipped(corners, instance.sections.iter().copied()))
    }

    fn touches_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        self.touches_shape(shape, &instance.transform)
            && (instance.is_kept_by(&instance.sections, shape)
                || any_triangle(instance, shape, |corners| Zone::touches(self, instance, corners)))
    }

    fn spills_shape(&self, instance: &Instance<'_>, shape: &Shape) -> bool {
        !self.encloses_shape(shape, &instance.transform)
            && (instance.is_kept_by(&instance.sections, shape)
                || any_triangle(instance, shape, |corners| self.spills(instance, corners)))
    }
}

/// A shape that is cut open is no longer a solid, so its surface is tested, to a ten-thousandth of its radius.
fn any_triangle(instance: &Instance<'_>, shape: &Shape, test: impl Fn(&[DVec3]) -> bool) -> bool {
    const FINENESS: f64 = 1e-4;
    let mut pending = instance.panels(shape, DVec3::ZERO, 0.0);
    while let Some(panel) = pending.pop() {
        if let Some(halves) = panel.halves().filter(|_| panel.bulge() > FINENESS * instance.asset.radius()) {
            pending.extend(halves);
        } else {
            let [a, b, c, d] = panel.corners(false).map(|corner| instance.transform.transform_point3(corner));
            if test(&[a, b, c]) || test(&[a, c, d]) {
                return true;
            }
        }
    }
    false
}
