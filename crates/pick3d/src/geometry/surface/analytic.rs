//! The surfaces of analytic shapes, which are known and need no recovering.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::primitive::{Primitive, Profile};
use super::{Surface, SurfaceKind};
use crate::intersect::Shape;
use crate::math::{greatest_stretch, length, unit};

/// How many sides stand for a circle in an outline.
const CIRCLE_SIDES: u32 = 128;

impl Shape {
    /// The surface that has a point of it, where its front has a normal. Both are in its own space.
    pub(crate) fn surface_in_world(&self, point: DVec3, normal: DVec3, to_world: &DAffine3) -> Surface {
        let placement = Placement::new(to_world);
        match self {
            Self::Plane(plane) => {
                placement.plane(plane.origin().into(), plane.normal().into(), f64::INFINITY)
            }
            Self::Rectangle(rectangle) => {
                let [u, v] = rectangle.edges().map(|edge| DVec3::from(edge) / 2.0);
                placement.parallelogram(
                    DVec3::from(rectangle.corner()) + u + v,
                    [u, v],
                    rectangle.plane().normal().into(),
                )
            }
            Self::Aabb(aabb) => {
                let (min, max) = (DVec3::from(aabb.min()), DVec3::from(aabb.max()));
                placement.box_side(min.midpoint(max), DVec3::AXES, ((max - min) / 2.0).into(), normal)
            }
            Self::OrientedBox(solid) => placement.box_side(
                solid.center().into(),
                solid.axes().map(DVec3::from),
                solid.half_size(),
                normal,
            ),
            Self::Sphere(sphere) => placement.ball(sphere.center().into(), sphere.radius(), None),
            Self::Cylinder(cylinder) => {
                let (ends, axis) = (cylinder.ends().map(DVec3::from), DVec3::from(cylinder.axis()));
                match normal.dot(axis) {
                    along if along.abs() < 0.5 => placement.tube(ends, axis, cylinder.radius()),
                    along => placement.disc(
                        ends[usize::from(along > 0.0)],
                        axis * along.signum(),
                        cylinder.radius(),
                    ),
                }
            }
            Self::Capsule(capsule) => {
                let (ends @ [start, end], radius) = (capsule.ends().map(DVec3::from), capsule.radius());
                match unit(end - start) {
                    None => placement.ball(start, radius, None),
                    Some(axis) if axis.dot(point - start) < 0.0 => placement.ball(start, radius, Some(-axis)),
                    Some(axis) if axis.dot(point - end) > 0.0 => placement.ball(end, radius, Some(axis)),
                    Some(axis) => placement.tube(ends, axis, radius),
                }
            }
        }
    }
}

/// A shape's transform.
struct Placement<'a> {
    to_world: &'a DAffine3,
    stretch: f64,
    /// Takes a vector area to the world, over the square of `stretch`. It keeps the front in a mirror.
    cofactors: DMat3,
}

impl<'a> Placement<'a> {
    fn new(to_world: &'a DAffine3) -> Self {
        let stretch = greatest_stretch(to_world.matrix3);
        let linear @ DMat3 { x_axis: x, y_axis: y, z_axis: z } = to_world.matrix3 / stretch;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * linear.determinant().signum();
        Self { to_world, stretch, cofactors }
    }

    fn point(&self, point: DVec3) -> DVec3 {
        self.to_world.transform_point3(point)
    }

    fn plane(&self, centroid: DVec3, normal: DVec3, area: f64) -> Surface {
        let normal = self.cofactors * normal;
        let surface =
            Surface::free(area * length(normal) * self.stretch * self.stretch, self.point(centroid));
        Surface {
            kind: SurfaceKind::Plane,
            normal: unit(normal).map(|normal| (normal + 0.0).into()),
            ..surface
        }
    }

    fn parallelogram(&self, centre: DVec3, [u, v]: [DVec3; 2], normal: DVec3) -> Surface {
        let area = 4.0 * u.cross(v).dot(normal);
        let v = v * area.signum();
        let corners = [-u - v, u - v, u + v, v - u, -u - v].map(|corner| self.point(centre + corner).into());
        Surface { outline: vec![corners.into()], ..self.plane(centre, normal, area.abs()) }
    }

    fn box_side(&self, centre: DVec3, axes: [DVec3; 3], half_size: [f64; 3], normal: DVec3) -> Surface {
        let along = DVec3::from(axes.map(|axis| axis.dot(normal)));
        let at = along.abs().max_position();
        let normal = axes[at] * along[at].signum();
        let sides = [1, 2].map(|next| axes[(at + next) % 3] * half_size[(at + next) % 3]);
        self.parallelogram(centre + normal * half_size[at], sides, normal)
    }

    /// Anticlockwise about the axis.
    fn circle(&self, centre: DVec3, axis: DVec3, radius: f64) -> Vec<[f64; 3]> {
        let turns =
            (0..=CIRCLE_SIDES).map(|corner| f64::from(corner % CIRCLE_SIDES) / f64::from(CIRCLE_SIDES));
        turns.map(|turn| self.point(centre + around(axis, turn) * radius).into()).collect()
    }

    fn disc(&self, centre: DVec3, normal: DVec3, radius: f64) -> Surface {
        Surface {
            outline: vec![self.circle(centre, normal, radius)],
            ..self.plane(centre, normal, PI * radius * radius)
        }
    }

    fn tube(&self, [start, end]: [DVec3; 2], axis: DVec3, radius: f64) -> Surface {
        let (height, origin) = (length(end - start), start.midpoint(end));
        let normals = (0..CIRCLE_SIDES).map(|step| around(axis, f64::from(step) / f64::from(CIRCLE_SIDES)));
        let growth =
            normals.map(|normal| length(self.cofactors * normal)).sum::<f64>() / f64::from(CIRCLE_SIDES);
        let surface = Surface {
            outline: vec![self.circle(start, axis, radius), self.circle(end, -axis, radius)],
            ..Surface::free(TAU * radius * height * growth * self.stretch * self.stretch, self.point(origin))
        };
        self.curved(surface, Primitive { origin, axis, profile: Profile::Cylinder { radius } }, height / 2.0)
    }

    /// A sphere, or the half of it round a pole.
    fn ball(&self, origin: DVec3, radius: f64, pole: Option<DVec3>) -> Surface {
        let (axis, halves) = pole.map_or((DVec3::Z, 2.0), |pole| (pole, 1.0));
        let sphere = Primitive { origin, axis, profile: Profile::Sphere { radius } };
        // Slices of equal height have equal areas. A few samples are exact unless it has become an ellipsoid.
        let steps = if sphere.transformed(&self.to_world.matrix3).is_some() { 2 } else { 64 };
        let (mut growth, mut moment) = (0.0, DVec3::ZERO);
        for step in 0..steps * steps {
            let [turn, height] =
                [step % steps, step / steps].map(|at| (f64::from(at) + 0.5) / f64::from(steps));
            let normal = around(axis, turn) * (1.0 - height * height).sqrt() + axis * height;
            let weight = length(self.cofactors * normal) / f64::from(steps * steps);
            (growth, moment) = (growth + weight, moment + normal * weight);
        }
        let centroid = pole.map_or(origin, |_| origin + moment / growth * radius);
        let surface = Surface {
            outline: pole.map(|pole| self.circle(origin, pole, radius)).into_iter().collect(),
            ..Surface::free(
                halves * TAU * radius * radius * growth * self.stretch * self.stretch,
                self.point(centroid),
            )
        };
        self.curved(surface, sphere, radius)
    }

    fn curved(&self, surface: Surface, primitive: Primitive, half_height: f64) -> Surface {
        let Some(moved) = primitive.transformed(&self.to_world.matrix3) else { return surface };
        let half_height = half_height * length(self.to_world.matrix3 * primitive.axis);
        surface.on(&moved.placed(1.0, self.to_world.translation), [-half_height, half_height], false)
    }
}

/// A unit vector square to an axis, so many turns round it.
fn around(axis: DVec3, turn: f64) -> DVec3 {
    let (first, direction) = (axis.any_orthonormal_vector(), DVec2::from_angle(TAU * turn));
    first * direction.x + axis.cross(first) * direction.y
}
