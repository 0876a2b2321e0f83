//! A first guess at a primitive, in closed form: its axis from the facets' normals, and its profile from the vertices.
//!
//! A facet's normal through its circumcentre meets the axis exactly if two of its vertices are on one circle about
//! that axis. Modellers' tessellations are mostly so, and then the guess is already the answer.

use glam::{DMat3, DVec2, DVec3};

use super::least_squares::{LeastSquares, eigenvectors, outer};
use super::primitive::{Kind, Primitive, Profile};
use super::refine::Fit;

/// Some facets to fit.
#[derive(Default)]
pub(super) struct Sample {
    /// Their vertices, each once.
    pub(super) points: Vec<DVec3>,
    pub(super) normals: Vec<NormalLine>,
    /// The direction that their rims are square to, if that is known.
    pub(super) rim_axis: Option<DVec3>,
}

#[derive(Clone, Copy)]
pub(super) struct NormalLine {
    pub(super) point: DVec3,
    /// A unit vector. Those of neighbours are on the same side.
    pub(super) direction: DVec3,
    pub(super) weight: f64,
}

impl Sample {
    /// The primitive of a kind that has all its points within a tolerance, if one is found.
    pub(super) fn fit(&self, kind: Kind, rounding: f64, tolerance: f64) -> Option<Fit> {
        self.best_fit(kind, rounding, tolerance).filter(|fit| fit.greatest <= tolerance)
    }

    /// The same, or else the nearest that was reached.
    pub(super) fn best_fit(&self, kind: Kind, rounding: f64, tolerance: f64) -> Option<Fit> {
        (self.points.len() >= kind.least_vertices())
            .then(|| self.estimate(kind).refined(&self.points, rounding / 16.0, tolerance))
    }

    /// The same, from a guess.
    pub(super) fn refit(&self, guess: Primitive, rounding: f64, tolerance: f64) -> Option<Fit> {
        Some(guess.refined(&self.points, rounding / 16.0, tolerance)).filter(|fit| fit.greatest <= tolerance)
    }

    /// Its numbers are not finite if the sample has no curvature to go by.
    fn estimate(&self, kind: Kind) -> Primitive {
        let middle = self.points.iter().sum::<DVec3>() / self.points.len() as f64;
        match kind {
            Kind::Cylinder => self.cylinder(middle),
            Kind::Cone => match self.rim_axis {
                Some(axis) => self.nearest([self.cone(middle), self.cone_along(middle, axis)]),
                None => self.cone(middle),
            },
            Kind::Sphere => self.sphere(middle),
            Kind::Torus => self.torus(middle),
        }
    }

    /// The direction along which the normals differ least from a vector.
    fn steadiest_direction(&self, from: DVec3) -> DVec3 {
        let scatter = |line: &NormalLine| outer((line.direction - from) * line.weight, line.direction - from);
        eigenvectors(self.normals.iter().map(scatter).sum())[0]
    }

    fn cylinder(&self, middle: DVec3) -> Primitive {
        let axis = self.steadiest_direction(DVec3::ZERO);
        let (u, v) = axis.any_orthonormal_pair();
        let across = |&point: &DVec3| DVec2::new(u.dot(point - middle), v.dot(point - middle));
        let (centre, radius) = circle(self.points.iter().map(across));
        Primitive {
            origin: middle + u * centre.x + v * centre.y,
            axis,
            profile: Profile::Cylinder { radius },
        }
    }

    fn cone(&self, middle: DVec3) -> Primitive {
        let weight: f64 = self.normals.iter().map(|line| line.weight).sum();
        let mean = self.normals.iter().map(|line| line.direction * line.weight).sum::<DVec3>() / weight;
        let axis = self.steadiest_direction(mean);
        let (u, v) = axis.any_orthonormal_pair();
        let mut crossing = LeastSquares::new();
        for line in &self.normals {
            let sideways = axis.cross(line.direction) * line.weight.sqrt();
            crossing.add([sideways.dot(u), sideways.dot(v)], sideways.dot(line.point - middle));
        }
        let [x, y] = crossing.solve();
        self.cone_about(middle + u * x + v * y, axis)
    }

    /// The triangles of a narrow band lean this way and that, but its rims are usually circles about the axis.
    fn cone_along(&self, middle: DVec3, axis: DVec3) -> Primitive {
        let (u, v) = axis.any_orthonormal_pair();
        let mut system = LeastSquares::new();
        for offset in self.points.iter().map(|&point| point - middle) {
            let across = DVec2::new(u.dot(offset), v.dot(offset));
            let height = axis.dot(offset);
            system.add([1.0, height, across.x, across.y, height * height], across.length_squared());
        }
        let [_, _, x, y, _] = system.solve();
        self.cone_about(middle + (u * x + v * y) / 2.0, axis)
    }

    fn cone_about(&self, origin: DVec3, axis: DVec3) -> Primitive {
        let frame = Primitive { origin, axis, profile: Profile::Sphere { radius: 0.0 } };
        let mut generator = LeastSquares::new();
        for &point in &self.points {
            let place = frame.cylindrical(point).place;
            generator.add([1.0, place.y], place.x);
        }
        let [radius, slope] = generator.solve();
        Primitive { profile: Profile::Cone { radius, slope }, ..frame }
    }

    fn sphere(&self, middle: DVec3) -> Primitive {
        let mut system = LeastSquares::new();
        for offset in self.points.iter().map(|&point| point - middle) {
            system.add([1.0, offset.x, offset.y, offset.z], offset.length_squared());
        }
        let [power, x, y, z] = system.solve();
        let centre = DVec3::new(x, y, z) / 2.0;
        let radius = (power + centre.length_squared()).sqrt();
        Primitive { origin: middle + centre, axis: DVec3::Z, profile: Profile::Sphere { radius } }
    }

    /// The axis is a line that meets all the normals (Pottmann and Randrup 1998). In Plücker coordinates that is linear.
    fn torus(&self, middle: DVec3) -> Primitive {
        let [mut directions, mut mixed, mut moments] = [DMat3::ZERO; 3];
        for &NormalLine { point, direction, weight } in &self.normals {
            let moment = (point - middle).cross(direction);
            directions += outer(direction * weight, direction);
            mixed += outer(direction * weight, moment);
            moments += outer(moment * weight, moment);
        }
        let moment_of = -(directions.inverse() * mixed);
        let [best, next, _] = eigenvectors(moments + mixed.transpose() * moment_of);
        // The normals of a small patch nearly meet the tube's middle too. Both lines are mixtures of the two best
        // solutions: those whose moment is square to their direction.
        let pitch = |a: DVec3, b: DVec3| (a.dot(moment_of * b) + b.dot(moment_of * a)) / 2.0;
        let (a, b, c) = (pitch(best, best), pitch(best, next), pitch(next, next));
        let q = -(b + (b * b - a * c).max(0.0).sqrt().copysign(b));
        self.nearest([best, best * q + next * a, best * c + next * q].map(|axis| {
            let axis = axis.try_normalize().unwrap_or(best);
            self.torus_about(middle + axis.cross(moment_of * axis), axis)
        }))
    }

    fn nearest<const N: usize>(&self, guesses: [Primitive; N]) -> Primitive {
        let guesses = guesses.map(|guess| (guess.deviation(self.points.iter().copied()), guess));
        guesses
            .into_iter()
            .fold(guesses[0], |nearest, other| if other.0 < nearest.0 { other } else { nearest })
            .1
    }

    fn torus_about(&self, origin: DVec3, axis: DVec3) -> Primitive {
        let frame = Primitive { origin, axis, profile: Profile::Sphere { radius: 0.0 } };
        let near = frame.cylindrical(self.points[0]).place;
        let (centre, minor) = circle(self.points.iter().map(|&point| frame.cylindrical(point).place - near));
        let centre = centre + near;
        Primitive {
            origin: origin + axis * centre.y,
            axis,
            profile: Profile::Torus { major: centre.x, minor },
        }
    }
}

/// The centre and radius of the algebraic fit to points near zero (Kåsa 1976).
fn circle(points: impl Iterator<Item = DVec2>) -> (DVec2, f64) {
    let mut system = LeastSquares::new();
    points.for_each(|point| system.add([1.0, point.x, point.y], point.length_squared()));
    let [power, x, y] = system.solve();
    let centre = DVec2::new(x, y) / 2.0;
    (centre, (power + centre.length_squared()).sqrt())
}
