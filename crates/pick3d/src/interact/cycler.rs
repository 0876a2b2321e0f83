//! Reaching what is behind, by clicking again.

use glam::DVec2;

use super::clickable::Clickable;
use crate::base::{Error, Revision, Scalar, finite_vec2, non_negative};
use crate::camera::View;
use crate::scene::ObjectId;
use crate::snap::Snapped;

/// Gives the next candidate of [`Query::click_all`](crate::Query::click_all) for each click in the same place, and wraps round.
///
/// Moving away, or any change of the view or the scene, starts again from the first.
///
/// ```
/// # use pick3d::*;
/// # let mut scene = Scene::new();
/// # let mut ball = |z| {
/// #     let geometry = scene.add_geometry(intersect::Sphere::new([0.0, 0.0, z], 1.0)?);
/// #     scene.add(Object::new(geometry))
/// # };
/// # let (front, back) = (ball(0.0)?, ball(-3.0)?);
/// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
/// let mut cycler = Cycler::new();
/// for expected in [front, back, front] {
///     let clicked = cycler.click(&scene.query(&view), [400.0, 300.0], 8.0)?;
///     assert_eq!(clicked.map(|clicked| clicked.object), Some(expected));
/// }
/// # Ok::<(), pick3d::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cycler {
    slop: f64,
    cycle: Option<Cycle>,
}

#[derive(Clone, Debug)]
struct Cycle {
    /// Of the first click.
    cursor: DVec2,
    view: View,
    revision: Revision,
    /// What it has given since it last wrapped round. A hand that shakes can reorder the candidates.
    given: Vec<ObjectId>,
}

impl Default for Cycler {
    fn default() -> Self {
        Self { slop: 3.0, cycle: None }
    }
}

impl Cycler {
    /// One that takes clicks within 3 pixels of the first to be in the same place.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes clicks within this many pixels of the first to be in the same place.
    pub fn slop(self, pixels: f64) -> Result<Self, Error> {
        Ok(Self { slop: non_negative(pixels, "the slop")?, ..self })
    }

    /// What this click reaches, by rays or [by buffer](crate::Query::by_buffer).
    pub fn click<S: Scalar, Q: Clickable>(
        &mut self,
        query: &Q,
        cursor: impl Into<[S; 2]>,
        radius: f64,
    ) -> Result<Option<Snapped>, Q::Error> {
        let cursor = finite_vec2(cursor, "the cursor")?;
        let (candidates, query) = (query.candidates(cursor.into(), radius)?, query.query());
        let (view, revision) = (*query.view, query.context.scene.revision());
        self.cycle.take_if(|cycle| {
            cycle.cursor.distance(cursor) > self.slop || cycle.view != view || cycle.revision != revision
        });
        let given = &mut self.cycle.get_or_insert(Cycle { cursor, view, revision, given: Vec::new() }).given;
        let next = candidates.iter().find(|candidate| !given.contains(&candidate.object)).or_else(|| {
            given.clear();
            candidates.first()
        });
        given.extend(next.map(|next| next.object));
        Ok(next.copied())
    }

    /// Makes the next click start from the first candidate.
    pub fn reset(&mut self) {
        self.cycle = None;
    }
}
