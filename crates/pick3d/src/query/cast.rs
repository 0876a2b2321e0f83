//! The ray queries, by world ray and by cursor.

use std::ops::ControlFlow;

use glam::DVec2;

use super::hit::Contact;
use super::options::Scope;
use super::ties::{settle, tie_limit};
use super::{Hit, Query};
use crate::bvh::{STOP, Visits};
use crate::math::{Scalar, Threads, finite_vec2};
use crate::scene::Role;
use crate::{Error, Ray};

impl<'a, V> Query<'a, V> {
    /// The first hit along a ray. It allocates nothing.
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.scope.first(ray, &mut Visits::default())
    }

    /// What [`cast`](Self::cast) gives for each ray, in their order. With the `rayon` feature it uses all cores.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let ball = scene.add_geometry(intersect::Sphere::new([0.0; 3], 1.0)?);
    /// # scene.add(Object::new(ball))?;
    /// let down = [0.0, -1.0, 0.0];
    /// let hits = scene.query_world().cast_batch(&[Ray::new([0.0, 5.0, 0.0], down)?, Ray::new([2.0, 5.0, 0.0], down)?]);
    /// assert_eq!(hits[0].map(|hit| hit.distance), Some(4.0));
    /// assert_eq!(hits[1], None);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    pub fn cast_batch(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        // Enough that handing a job to another core costs little beside it.
        const RAYS_PER_JOB: usize = 256;
        let scope = &self.scope;
        let mut hits = vec![None; rays.len()];
        let jobs = hits.chunks_mut(RAYS_PER_JOB).zip(rays.chunks(RAYS_PER_JOB)).collect();
        Threads::All.map(jobs, |(hits, rays): (&mut [Option<Hit>], &[Ray])| {
            for (hit, ray) in hits.iter_mut().zip(rays) {
                *hit = scope.first(ray, &mut Visits::default());
            }
        });
        hits
    }

    /// One hit for each crossing of a surface, from near to far. Ties go by object, and then by face.
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        let mut contacts = Vec::new();
        self.scope.trace(ray, &mut |contact: &Contact<'a>| {
            contacts.push(*contact);
            f64::INFINITY
        });
        settle(&mut contacts, ray);
        contacts.iter().map(|contact| contact.hit(ray)).collect()
    }

    /// Whether the ray hits anything, which is the quickest test of a line of sight. A locked wall counts.
    pub fn cast_any(&self, ray: &Ray) -> bool {
        let mut found = false;
        self.scope.with_walls().trace(ray, &mut |_: &Contact<'a>| {
            found = true;
            STOP
        });
        found
    }

    /// Shows `visit` the hits of [`cast_all`](Self::cast_all), unsorted, until it breaks. Returns what it broke with.
    pub fn cast_each<B>(&self, ray: &Ray, mut visit: impl FnMut(Hit) -> ControlFlow<B>) -> Option<B> {
        let mut on_borders = Vec::new();
        let mut result = None;
        self.scope.trace(ray, &mut |contact: &Contact<'a>| {
            if contact.is_on_border() {
                on_borders.push(*contact);
            } else {
                result = visit(contact.hit(ray)).break_value();
            }
            if result.is_some() { STOP } else { f64::INFINITY }
        });
        result.or_else(|| {
            settle(&mut on_borders, ray);
            on_borders.iter().try_for_each(|contact| visit(contact.hit(ray))).break_value()
        })
    }
}

/// These see what lies between the near and far planes, and nothing outside the viewport. Their only error is a
/// cursor that is not finite.
impl Query<'_> {
    /// What is under the cursor. It allocates nothing.
    pub fn pick<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Option<Hit>, Error> {
        Ok(self.ray_under(cursor)?.and_then(|ray| self.cast(&ray)))
    }

    /// Everything under the cursor, as [`cast_all`](Self::cast_all) lists it.
    pub fn pick_all<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Vec<Hit>, Error> {
        Ok(self.ray_under(cursor)?.map_or_else(Vec::new, |ray| self.cast_all(&ray)))
    }

    /// Whether anything is under the cursor.
    pub fn pick_any<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<bool, Error> {
        Ok(self.ray_under(cursor)?.is_some_and(|ray| self.cast_any(&ray)))
    }

    /// Visits what is under the cursor, as [`cast_each`](Self::cast_each) does.
    pub fn pick_each<S: Scalar, B>(
        &self,
        cursor: impl Into<[S; 2]>,
        visit: impl FnMut(Hit) -> ControlFlow<B>,
    ) -> Result<Option<B>, Error> {
        Ok(self.ray_under(cursor)?.and_then(|ray| self.cast_each(&ray, visit)))
    }

    pub(super) fn ray_under<S: Scalar>(&self, cursor: impl Into<[S; 2]>) -> Result<Option<Ray>, Error> {
        Ok(self.ray_at(finite_vec2(cursor, "the cursor")?))
    }

    pub(super) fn ray_at(&self, cursor: DVec2) -> Option<Ray> {
        if self.view.viewport.contains(cursor) { self.view.ray_through(cursor) } else { None }
    }
}

impl<'a> Scope<'a> {
    /// The farthest that a hit can be along a ray, and not be behind an object in one of these roles.
    #[inline(never)]
    pub(super) fn open_distance(&self, ray: &Ray, roles: Role) -> f64 {
        let mut open = ray.length;
        self.among(roles).trace(ray, &mut |contact: &Contact<'a>| {
            open = open.min(tie_limit(ray, contact.distance()));
            open
        });
        open
    }

    pub(super) fn first(&self, ray: &Ray, visits: &mut Visits) -> Option<Hit> {
        let mut nearest: Option<Contact<'a>> = None;
        let mut tied = false;
        *visits += self.trace(ray, &mut |contact: &Contact<'a>| {
            let (distance, least) =
                (contact.distance(), nearest.as_ref().map_or(f64::INFINITY, Contact::distance));
            tied = least <= tie_limit(ray, distance);
            if distance < least {
                nearest = Some(*contact);
            }
            tie_limit(ray, distance.min(least))
        });
        // Only now is it known which contacts tie with the nearest. That is rare, so they are found again, not kept.
        if let Some(best) = nearest.as_mut().filter(|_| tied) {
            let (distance, limit) = (best.distance(), tie_limit(ray, best.distance()));
            *visits += self.trace(ray, &mut |contact: &Contact<'a>| {
                if contact.distance() <= limit && contact.rank() < best.rank() {
                    *best = *contact;
                }
                limit
            });
            best.passage.distance = distance;
        }
        Some(nearest.as_ref()?.hit(ray))
    }
}
