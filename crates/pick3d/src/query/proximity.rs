//! Nearest points, distances and moving balls, one at a time and in batches.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::Query;
use super::batch::{HitColumns, Lists, fill, fill_by, rays_in};
use crate::base::{Error, Scalar, Strided, check_count, finite_vec3, non_negative};
use crate::intersect::Ray;
use crate::proximity::{ProximityHit, Separation};
use crate::scene::ObjectId;

/// These work in world space, and see surfaces, lines, points and markers alike. A `limit` is the greatest distance
/// that counts. It may be infinite, and a small one is quicker.
impl<V> Query<'_, V> {
    /// The point of the scene that is nearest to this one. A solid counts as its surface, also from inside.
    ///
    /// A long run of these pauses once to [optimize](crate::Scene::optimize) the scene.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// let floor = Mesh::new(&[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]], &[[0, 1, 2]])?;
    /// let floor = scene.add_geometry(floor);
    /// scene.add(Object::new(floor))?;
    /// let hit = scene.query_world().nearest([1.0, 1.0, 3.0], f64::INFINITY)?.unwrap();
    /// assert_eq!((hit.point, hit.distance, hit.face), ([1.0, 1.0, 0.0], 3.0, Some(0)));
    /// assert_eq!(scene.query_world().nearest([1.0, 1.0, 3.0], 2.0)?, None);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("closest point", "project point", "point query", "proximity"))]
    #[inline]
    pub fn nearest<S: Scalar>(
        &self,
        point: impl Into<[S; 3]>,
        limit: f64,
    ) -> Result<Option<ProximityHit>, Error> {
        self.context.count_points(1, limit);
        Ok(self.context.nearest(finite_vec3(point, "the point")?, checked_limit(limit)?))
    }

    /// Up to `count` points of clouds and markers, nearest first. Ties go by object, and then by point.
    ///
    /// With a count of `usize::MAX`, it lists all within the limit.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// let cloud = scene.add_geometry(PointCloud::new(&[[3.0, 0.0, 0.0], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]])?);
    /// scene.add(Object::new(cloud))?;
    /// let found = scene.query_world().nearest_points([0.0; 3], 2, f64::INFINITY)?;
    /// assert!(found.iter().map(|hit| hit.vertex).eq([Some(1), Some(2)]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("knn", "k nearest neighbours", "radius search"))]
    pub fn nearest_points<S: Scalar>(
        &self,
        point: impl Into<[S; 3]>,
        count: usize,
        limit: f64,
    ) -> Result<Vec<ProximityHit>, Error> {
        Ok(self.context.nearest_points(finite_vec3(point, "the point")?, count, checked_limit(limit)?))
    }

    /// The gap between two different objects, each with its descendants. If one is under the other, it is left out of
    /// that one. Surfaces that cross are 0 apart, and one that is inside another without touching it is not.
    ///
    /// `None` if the gap is above the limit, or the query sees nothing of one of them.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// let mut add_ball = |x: f64| {
    ///     let ball = scene.add_geometry(intersect::Sphere::new([x, 0.0, 0.0], 1.0)?);
    ///     scene.add(Object::new(ball))
    /// };
    /// let (left, right) = (add_ball(0.0)?, add_ball(4.0)?);
    /// let gap = scene.query_world().distance(left, right, f64::INFINITY)?.unwrap();
    /// assert_eq!((gap.distance, gap.from.point, gap.to.point), (2.0, [1.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("clearance", "clash", "closest points", "minimum distance"))]
    pub fn distance(&self, from: ObjectId, to: ObjectId, limit: f64) -> Result<Option<Separation>, Error> {
        let scene = self.context.scene;
        let roots = [scene.slot(from)?, scene.slot(to)?];
        Error::unless(from != to, "the two objects", "must be different")?;
        Ok(self.context.separation(roots, checked_limit(limit)?))
    }

    /// Whether a point is in a solid that the query sees, or on its surface, and the sections keep it.
    ///
    /// A solid is a mesh or a [separate part](crate::Mesh::with_separate_parts) that is closed once equal positions are
    /// welded, or a shape other than a plane or a rectangle. Inside is by non-zero winding. An open mesh contains
    /// nothing. To ask about one object, use [`within`](Self::within).
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// let ball = scene.add_geometry(intersect::Sphere::new([0.0; 3], 2.0)?);
    /// scene.add(Object::new(ball))?;
    /// assert!(scene.query_world().contains([0.5, 0.0, 0.0])?);
    /// assert_eq!(scene.query_world().signed_distance([0.5, 0.0, 0.0], f64::INFINITY)?.unwrap().distance, -1.5);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("inside", "point in mesh", "occupancy"))]
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Result<bool, Error> {
        Ok(self.context.contains(finite_vec3(point, "the point")?))
    }

    /// The [nearest](Self::nearest) point, with a distance that is negative if a solid [contains](Self::contains) this
    /// one. Nothing is culled. Where solids overlap, the nearest surface may be inside another.
    #[doc(alias("sdf"))]
    pub fn signed_distance<S: Scalar>(
        &self,
        point: impl Into<[S; 3]>,
        limit: f64,
    ) -> Result<Option<ProximityHit>, Error> {
        self.context.count_points(1, limit);
        Ok(self.context.signed_distance(finite_vec3(point, "the point")?, checked_limit(limit)?))
    }

    /// What a ball first touches as its centre moves along a ray.
    ///
    /// The hit's `distance` is how far the centre travelled, and its `point` is the contact. A ball that starts in
    /// contact has 0, and the point nearest to its centre. One that first touches a locked object finds nothing.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// let wire = scene.add_geometry(Polylines::new(&[[0.0, -1.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1]])?);
    /// scene.add(Object::new(wire))?;
    /// let ray = Ray::new([3.0, 0.0, 10.0], [0.0, 0.0, -1.0])?;
    /// let hit = scene.query_world().sweep(&ray, 5.0)?.unwrap();
    /// assert_eq!((hit.distance, hit.point, hit.edge), (6.0, [0.0; 3], Some([0, 1])));
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("sphere cast", "shape cast", "thick ray"))]
    pub fn sweep(&self, ray: &Ray, radius: f64) -> Result<Option<ProximityHit>, Error> {
        self.sweep_cone(ray, radius, 0.0)
    }

    /// The same for a ball that grows as it goes, so that it fills a cone. That forgives an unsteady hand as much far
    /// away as near by.
    ///
    /// The half angle is in radians, and less than a right angle. After travelling `t`, the ball's radius is
    /// `radius + t * half_angle.sin()`.
    #[doc(alias("cone cast", "controller ray"))]
    pub fn sweep_cone(&self, ray: &Ray, radius: f64, half_angle: f64) -> Result<Option<ProximityHit>, Error> {
        let [radius, spread] = checked_cone(radius, half_angle)?;
        Ok(self.context.sweep(ray, radius, spread))
    }
}

/// The batches. Like [`cast_into`](Self::cast_into), they use all cores with the `rayon` feature, report progress and can
/// be cancelled. After an error, the columns are partly filled.
impl<V> Query<'_, V> {
    /// What [`nearest`](Self::nearest) gives for each point.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let ball = scene.add_geometry(intersect::Sphere::new([0.0; 3], 1.0)?);
    /// # scene.add(Object::new(ball))?;
    /// let (points, mut distances) = ([[0.0, 2.0, 0.0], [0.0, 8.0, 0.0]], [0.0; 2]);
    /// let mut columns = HitColumns::default();
    /// columns.distance = Some(&mut distances);
    /// scene.query_world().nearest_into(points[..].into(), 5.0, columns)?;
    /// assert_eq!(distances, [1.0, f64::INFINITY]);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn nearest_into(
        &self,
        points: Strided<'_>,
        limit: f64,
        columns: HitColumns<'_>,
    ) -> Result<(), Error> {
        let (context, point, limit) = (&self.context, points_in(points)?, checked_limit(limit)?);
        context.count_points(points.count, limit);
        fill(columns, points.count, context.progress, point, |&point| Ok(context.nearest(point, limit)))
    }

    /// What [`nearest_points`](Self::nearest_points) gives for each point. The columns have `count` rows for each in
    /// turn, which end in misses if fewer are found.
    pub fn nearest_points_into(
        &self,
        points: Strided<'_>,
        count: usize,
        limit: f64,
        columns: HitColumns<'_>,
    ) -> Result<(), Error> {
        let (context, point, limit) = (&self.context, points_in(points)?, checked_limit(limit)?);
        check_count(count, "the points for each query")?;
        fill(Lists(columns, count), points.count, context.progress, point, |&point| {
            Ok(context.nearest_points(point, count, limit))
        })
    }

    /// What [`distance`](Self::distance) gives for each pair.
    pub fn distance_batch(
        &self,
        pairs: &[[ObjectId; 2]],
        limit: f64,
    ) -> Result<Vec<Option<Separation>>, Error> {
        let (context, options, limit) = (self.context, self.options, checked_limit(limit)?);
        let (query, mut gaps) = (Query { context, view: (), options }, vec![None; pairs.len()]);
        // One pair is work enough for a core.
        fill_by(
            1,
            &mut gaps[..],
            pairs.len(),
            context.progress,
            |row| Ok(pairs[row]),
            |_, _, _| {},
            |&[from, to]| query.distance(from, to, limit),
        )?;
        Ok(gaps)
    }

    /// What [`contains`](Self::contains) gives for each point.
    pub fn contains_into(&self, points: Strided<'_>, is_inside: &mut [bool]) -> Result<(), Error> {
        let (context, point) = (&self.context, points_in(points)?);
        fill(is_inside, points.count, context.progress, point, |&point| Ok(context.contains(point)))
    }

    /// What [`signed_distance`](Self::signed_distance) gives for each point.
    pub fn signed_distance_into(
        &self,
        points: Strided<'_>,
        limit: f64,
        columns: HitColumns<'_>,
    ) -> Result<(), Error> {
        let (context, point, limit) = (&self.context, points_in(points)?, checked_limit(limit)?);
        context.count_points(points.count, limit);
        fill(columns, points.count, context.progress, point, |&point| {
            Ok(context.signed_distance(point, limit))
        })
    }

    /// What [`sweep_cone`](Self::sweep_cone) gives for each ray of this length. A half angle of 0 makes it a
    /// [`sweep`](Self::sweep).
    pub fn sweep_cone_into(
        &self,
        origins: Strided<'_>,
        directions: Strided<'_>,
        length: f64,
        radius: f64,
        half_angle: f64,
        columns: HitColumns<'_>,
    ) -> Result<(), Error> {
        let (context, ray) = (&self.context, rays_in(origins, directions, length)?);
        let [radius, spread] = checked_cone(radius, half_angle)?;
        fill(columns, origins.count, context.progress, ray, |ray| Ok(context.sweep(ray, radius, spread)))
    }
}

fn checked_limit(limit: f64) -> Result<f64, Error> {
    // Adding zero turns -0 into 0.
    Error::unless(limit >= 0.0, "the limit", "must be zero or more").map(|()| limit + 0.0)
}

/// The radius, and how much it grows for each unit travelled.
fn checked_cone(radius: f64, half_angle: f64) -> Result<[f64; 2], Error> {
    let (radius, half_angle) =
        (non_negative(radius, "the radius")?, non_negative(half_angle, "the half angle")?);
    Error::unless(half_angle < FRAC_PI_2, "the half angle", "must be less than a right angle")?;
    Ok([radius, half_angle.sin()])
}

/// The point in each row of the caller's array, once that is checked.
fn points_in(points: Strided<'_>) -> Result<impl Fn(usize) -> Result<DVec3, Error> + Sync, Error> {
    points.check::<3>("the points")?;
    Ok(move |row| finite_vec3(points.get::<3>(row), "the point"))
}
