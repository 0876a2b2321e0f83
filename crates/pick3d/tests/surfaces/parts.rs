//! Parts made by turning or extruding a profile, with the surface that each triangle came from.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3, dvec2};
use pick3d::{Geometry, Mesh, Object, ObjectId, Scene, Surface, SurfaceKind};
use pick3d_testkit::Random;

/// A line or an arc of a profile, as the points that stand for it.
pub(crate) struct Segment {
    points: Vec<DVec2>,
    /// The centre and the radius.
    arc: Option<(DVec2, f64)>,
}

pub(crate) fn line(from: [f64; 2], to: [f64; 2]) -> Segment {
    Segment { points: vec![from.into(), to.into()], arc: None }
}

/// The angles are in quarter turns.
pub(crate) fn arc(centre: [f64; 2], radius: f64, [from, to]: [f64; 2], steps: u32) -> Segment {
    let angles =
        (0..=steps).map(|step| FRAC_PI_2 * (from + (to - from) * f64::from(step) / f64::from(steps)));
    let points = angles.map(|angle| DVec2::from(centre) + DVec2::from_angle(angle) * radius);
    Segment { points: points.collect(), arc: Some((centre.into(), radius)) }
}

#[derive(Clone, Default)]
pub(crate) struct Part {
    /// The corners of each triangle, and its index among the surfaces.
    pub(crate) triangles: Vec<([DVec3; 3], usize)>,
    /// The kind of each, and its radius unless it is a plane or a cone.
    pub(crate) surfaces: Vec<(SurfaceKind, Option<f64>)>,
}

impl Part {
    /// A profile in (x, z), with the solid on its left, turned about z.
    pub(crate) fn turned(profile: &[Segment], steps: u32) -> Self {
        let place = |point: DVec2, step: u32| {
            (DVec2::from_angle(TAU * f64::from(step % steps) / f64::from(steps)) * point.x).extend(point.y)
        };
        Self::swept(profile, steps, place, |segment| {
            match (segment.arc, segment.points[1] - segment.points[0]) {
                (Some((centre, radius)), _) if centre.x == 0.0 => (SurfaceKind::Sphere, Some(radius)),
                (Some((_, radius)), _) => (SurfaceKind::Torus, Some(radius)),
                (None, along) if along.y == 0.0 => (SurfaceKind::Plane, None),
                (None, along) if along.x == 0.0 => (SurfaceKind::Cylinder, Some(segment.points[0].x)),
                (None, _) => (SurfaceKind::Cone, None),
            }
        })
    }

    /// A profile in (x, z), drawn along y in steps of 1. Its ends are open.
    pub(crate) fn extruded(profile: &[Segment], steps: u32) -> Self {
        let place = |point: DVec2, step: u32| DVec3::new(point.x, step.into(), point.y);
        Self::swept(profile, steps, place, |segment| match segment.arc {
            Some((_, radius)) => (SurfaceKind::Cylinder, Some(radius)),
            None => (SurfaceKind::Plane, None),
        })
    }

    fn swept(
        profile: &[Segment],
        steps: u32,
        place: impl Fn(DVec2, u32) -> DVec3,
        truth: impl Fn(&Segment) -> (SurfaceKind, Option<f64>),
    ) -> Self {
        // The ends of neighbouring segments must be equal to the bit.
        let exact = |point: DVec2| (point * 1e12).round() / 1e12 + 0.0;
        let mut part = Self { surfaces: profile.iter().map(truth).collect(), ..Self::default() };
        for (surface, segment) in profile.iter().enumerate() {
            for (ends, step) in
                segment.points.windows(2).flat_map(|ends| (0..steps).map(move |step| (ends, step)))
            {
                let [a, b, c, d] =
                    [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(end, next)| place(exact(ends[end]), step + next));
                let proper =
                    [[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c && c != a);
                part.triangles.extend(proper.map(|corners| (corners, surface)));
            }
        }
        part
    }

    /// A hub with a bore, a countersink, an inside and an outside fillet, and a shallow taper.
    pub(crate) fn flange(around: u32, across: u32) -> Self {
        let profile = [
            line([4.0, 0.0], [20.0, 0.0]),
            line([20.0, 0.0], [20.0, 3.0]),
            arc([18.0, 3.0], 2.0, [0.0, 1.0], across),
            line([18.0, 5.0], [13.0, 5.0]),
            arc([13.0, 8.0], 3.0, [3.0, 2.0], across),
            line([10.0, 8.0], [10.0, 15.0]),
            line([10.0, 15.0], [9.0, 20.0]),
            line([9.0, 20.0], [6.0, 20.0]),
            line([6.0, 20.0], [4.0, 18.0]),
            line([4.0, 18.0], [4.0, 0.0]),
        ];
        Self::turned(&profile, around)
    }

    pub(crate) fn map(mut self, mut moved: impl FnMut(DVec3) -> DVec3) -> Self {
        self.triangles.iter_mut().for_each(|(corners, _)| *corners = corners.map(&mut moved));
        self
    }

    /// With its triangles in another order, and each starting at any corner.
    pub(crate) fn shuffled(mut self, random: &mut Random) -> Self {
        for at in 0..self.triangles.len() {
            self.triangles[at].0.rotate_left(random.below(3));
            self.triangles.swap(at, random.below(at + 1));
        }
        self
    }

    pub(crate) fn mesh(&self) -> Mesh {
        Mesh::unindexed(&self.triangles.iter().flat_map(|(corners, _)| *corners).collect::<Vec<_>>()).unwrap()
    }

    pub(crate) fn mesh_f32(&self) -> Mesh {
        let corners = self.triangles.iter().flat_map(|(corners, _)| corners.map(|corner| corner.as_vec3()));
        Mesh::unindexed(&corners.collect::<Vec<_>>()).unwrap()
    }

    pub(crate) fn faces_of(&self, surface: usize) -> Vec<u32> {
        (0..)
            .zip(&self.triangles)
            .filter(|(_, triangle)| triangle.1 == surface)
            .map(|(face, _)| face)
            .collect()
    }

    /// Checks that a mesh of it has exactly its surfaces, when it is so many times as large as it was made.
    pub(crate) fn assert_recovered(&self, mesh: impl Into<Geometry>, scale: f64) {
        let (scene, object) = scene_of(mesh);
        for (at, &(kind, radius)) in self.surfaces.iter().enumerate() {
            let faces = self.faces_of(at);
            let found = surface_of(&scene, object, faces[0]);
            assert_eq!((found.kind, found.faces.len()), (kind, faces.len()), "surface {at}");
            assert_eq!(found.faces, faces, "surface {at}");
            if let Some(radius) = radius {
                assert_near([found.radius.unwrap() / scale], [radius], 2e-3);
            }
        }
    }
}

/// The sides of a wavy prism, which is nothing simple.
pub(crate) fn wave(steps: u32) -> Part {
    let point = |step: u32| dvec2(f64::from(step), (0.15 * f64::from(step)).sin() * 2.0).into();
    Part::extruded(&(0..steps).map(|step| line(point(step), point(step + 1))).collect::<Vec<_>>(), 1)
}

pub(crate) fn scene_of(geometry: impl Into<Geometry>) -> (Scene, ObjectId) {
    let mut scene = Scene::new();
    let geometry = scene.add_geometry(geometry);
    let object = scene.add(Object::new(geometry)).unwrap();
    (scene, object)
}

pub(crate) fn surface_of(scene: &Scene, object: ObjectId, face: u32) -> Surface {
    scene.query_world().surface_of(object, face).unwrap().unwrap()
}

#[track_caller]
pub(crate) fn assert_near<const N: usize>(
    found: impl Into<[f64; N]>,
    expected: impl Into<[f64; N]>,
    tolerance: f64,
) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance),
        "{found:?} is not {expected:?}"
    );
}
