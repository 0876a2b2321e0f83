//! Finding the centroid of the flat surface under the cursor.

use glam::DVec3;

use super::order::sort_best_first;
use super::search::SnapSearch;
use super::{Feature, Snapped};
use crate::base::{Progress, UnionFind};
use crate::geometry::{CONTACT_FACTOR, Geometry, Mesh, Surface, SurfaceKind};
use crate::math::{length, unit};
use crate::screen::Screen;
use crate::traverse::{CHORD_ERROR, Instance};
use crate::visibility::{Occludee, VisibilityTester};

impl SnapSearch<'_> {
    /// Those that are in range, the best first. With x-ray, every surface along the cursor's ray is under it.
    pub(super) fn face_centres(&self) -> Vec<Snapped> {
        let (screen, progress) = (Screen::of(self.view), Progress::new(None));
        let mut tester = VisibilityTester::new(&self.context, screen, &self.options, &progress);
        let hits = self.surfaces_under_cursor(tester.sees_through);
        let centre_of = |hit: Snapped| {
            let Feature::Surface { face, normal } = hit.feature else { return None };
            let instance = &self.instance_of_surface(&hit)?;
            let local = self.centroid(instance, face, hit.point.into(), normal.into())?;
            let centre = instance.transform.transform_point3(local);
            let position = screen.shown(centre, &instance.sections)?;
            let pixels = Some(position.distance(self.cursor)).filter(|&pixels| pixels <= self.radius)?;
            // A surface is flat only within its precision, so its centroid may be just under its own faces. A ray that
            // stops short of them, by more than a tree's f32 boxes can tell, also spares testing all of a fan at its hub.
            const CLEARANCE_PIXELS: f64 = 0.02;
            let clearance = CLEARANCE_PIXELS * screen.pixel_size()(screen.depth(centre));
            let lift = DVec3::from(normal)
                * clearance.max(CONTACT_FACTOR * length(instance.precision_at(&[centre])));
            let lifted =
                if lift.dot(screen.view_ray(position).1) < 0.0 { centre + lift } else { centre - lift };
            let occludee = Occludee { instance, prim_index: None, corners: &[lifted] };
            tester.is_point_visible(&occludee, screen.position(lifted)).then(|| Snapped {
                feature: Feature::FaceCenter { face, normal },
                point: self.context.geometry_to_world(instance.slot()).transform_point3(local).into(),
                position: position.into(),
                pixels,
                distance: screen.distance(centre),
                ..hit
            })
        };
        let mut found: Vec<Snapped> = hits.into_iter().filter_map(centre_of).collect();
        sort_best_first(&mut found, CHORD_ERROR);
        found
    }

    /// In the geometry's space, that of the surface at a point of the world. `None` unless it is flat and bounded.
    fn centroid(
        &self,
        instance: &Instance<'_>,
        face: Option<u32>,
        point: DVec3,
        normal: DVec3,
    ) -> Option<DVec3> {
        let (to_world, to_object) =
            (self.context.geometry_to_world(instance.slot()), &instance.record.world_to_object);
        let of_surface = |Surface { kind, area, centroid, .. }| {
            (kind == SurfaceKind::Plane && area.is_finite())
                .then(|| to_object.point_to_object(centroid.into()))
        };
        match (&instance.bounded.geometry, face) {
            (Geometry::Mesh(mesh), Some(face)) if instance.filters_prims() => {
                mesh.plane_centroid(face)?;
                of_surface(mesh.surface_in_world(face, &to_world, |prim_index| instance.keeps(prim_index))?)
            }
            (Geometry::Mesh(mesh), Some(face)) => mesh.plane_centroid(face),
            (Geometry::Mesh(flat), None) => island_centroid(flat, to_object.point_to_object(point)),
            (Geometry::Shape(shape), _) => {
                let normal = unit(to_world.matrix3.transpose_mul_vec3(normal))?;
                of_surface(shape.surface_in_world(to_object.point_to_object(point), normal, &to_world))
            }
            _ => None,
        }
    }
}

/// That of the connected piece, of a cap or a flattened shape, that holds a point.
fn island_centroid(flat: &Mesh, point: DVec3) -> Option<DVec3> {
    let (prim_indices, mut islands) = (flat.prim_indices(), UnionFind::new(flat.welded_count()));
    let scale = flat.blas().tree.frame.scale;
    let corners = |prim_index: u32| flat.blas().points(prim_index).map(|corner| (corner - point) * scale);
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length();
    let (mut least, mut inside) = (f64::INFINITY, 0);
    for prim_index in prim_indices.clone() {
        let ([a, b, c], [first, second, third]) = (corners(prim_index), flat.welded_corners(prim_index));
        islands.union(first, second);
        islands.union(first, third);
        // It is 1 for the triangle that holds the point, and more for the others.
        let excess = (a.cross(b).length() + b.cross(c).length() + c.cross(a).length()) / area([a, b, c]);
        if excess < least {
            (least, inside) = (excess, first);
        }
    }
    let island = islands.find(inside);
    let own = prim_indices.filter(|&it| islands.find(flat.welded_corners(it)[0]) == island).map(corners);
    let (moment, total) = own.fold((DVec3::ZERO, 0.0), |(moment, total), it| {
        (moment + it.iter().sum::<DVec3>() * area(it), total + area(it))
    });
    Some(point + moment / (3.0 * total * scale)).filter(|centroid| centroid.is_finite())
}
