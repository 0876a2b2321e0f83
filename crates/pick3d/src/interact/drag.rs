//! From a press and a cursor to a motion.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3};

use super::constraint::{Constraint, ConstraintKind};
use super::drag_projection::DragProjection;
use super::dragged_objects::DraggedObjects;
use super::motion::Motion;
use super::snapping::{Snapping, stepped};
use crate::base::{Error, Scalar, finite_vec2, finite_vec3};
use crate::camera::View;
use crate::query::Query;
use crate::scene::{ObjectId, ObjectRef, Scene};
use crate::snap::Snapped;

/// Where the cursor gives no lever of its own, this many pixels turn by a radian, or double the size.
const LEVER: f64 = 80.0;
/// A ring or a surface is edge-on if the cosine between its normal and the line of sight is less than this.
const EDGE_ON: f64 = 0.2;

/// One drag, from the press to the release. Drop it to keep what it did, or [`cancel`](Self::cancel) it.
///
/// The *anchor* is the point of the world that follows the cursor, at the offset that it had at the press, or about
/// which things turn and scale. The [module](super) has an example.
#[derive(Clone, Debug)]
pub struct Drag {
    kind: ConstraintKind,
    press: DVec2,
    /// Where the anchor appeared at the press.
    origin: DVec2,
    /// The way in which the near side of a ring goes, if that was edge-on at the press.
    tangent: Option<DVec2>,
    /// Round the axis, of the first cursor that was off the centre.
    first_bearing: Option<f64>,
    /// Before steps.
    angle: f64,
    snapping: Snapping,
    snapped: Option<Snapped>,
    /// Its pivot is the anchor.
    motion: Motion,
    dragged: DraggedObjects,
}

impl Drag {
    /// Starts at a press. The anchor is usually the point that was hit, or an object's origin.
    pub fn new<S: Scalar, T: Scalar>(
        view: &View,
        press: impl Into<[S; 2]>,
        anchor: impl Into<[T; 3]>,
        constraint: Constraint,
    ) -> Result<Self, Error> {
        let (press, anchor) = (finite_vec2(press, "the cursor")?, finite_vec3(anchor, "the anchor")?);
        let projection = DragProjection::of(view, anchor)
            .ok_or(Error::Invalid { what: "the anchor", why: "is not in front of the eye" })?;
        let axis = if let ConstraintKind::Round(axis) = constraint.0 { Some(axis) } else { None };
        let edge_on = axis.filter(|axis| axis.dot(projection.away).abs() < EDGE_ON);
        Ok(Self {
            kind: constraint.0,
            press,
            origin: projection.position,
            tangent: edge_on.map(|axis| projection.velocity(projection.away.cross(axis)).normalize()),
            first_bearing: axis.and_then(|axis| projection.bearing(axis, press)),
            angle: 0.0,
            snapping: Snapping::new(),
            snapped: None,
            motion: Motion::none(anchor),
            dragged: DraggedObjects::default(),
        })
    }

    /// Makes it move these objects, whatever their parents' transforms. One that is under another moves only once.
    ///
    /// Each starts from where it is now, and a motion counts from the press. So before you change the objects of a drag
    /// that is under way, put the [`originals`](Self::originals) back.
    pub fn carry(self, scene: &Scene, objects: impl IntoIterator<Item = ObjectId>) -> Result<Self, Error> {
        Ok(Self { dragged: DraggedObjects::of(scene, objects)?, ..self })
    }

    /// Changes the steps and the snapping from the next update on, as when a key goes down.
    pub fn set_snapping(&mut self, snapping: Snapping) {
        self.snapping = snapping;
    }

    /// Moves the carried objects after the cursor: [`aim`](Self::aim), and then [`place`](Self::place).
    pub fn update<S: Scalar>(
        &mut self,
        scene: &mut Scene,
        view: &View,
        cursor: impl Into<[S; 2]>,
    ) -> Result<Motion, Error> {
        let motion = self.aim(&scene.query(view), cursor)?;
        self.place(scene, motion).map(|()| motion)
    }

    /// The motion that the cursor asks for. Surfaces and features are those that the query sees, less the carried.
    ///
    /// The view may have changed since the press. While the anchor is behind the eye, the motion stays as it was.
    pub fn aim<S: Scalar>(&mut self, query: &Query<'_>, cursor: impl Into<[S; 2]>) -> Result<Motion, Error> {
        let cursor = finite_vec2(cursor, "the cursor")?;
        let Some(projection) = DragProjection::of(query.view, self.motion.pivot) else {
            return Ok(self.motion);
        };
        let none = Motion::none(self.motion.pivot);
        self.motion = match self.kind {
            ConstraintKind::Round(axis) => {
                self.angle = self.turned(&projection, axis, cursor);
                let angle = stepped(self.angle, self.snapping.angle);
                Motion { angle, linear: DMat3::from_axis_angle(axis, angle), ..none }
            }
            ConstraintKind::Scale(directions) => {
                let scale = self.scaled(directions, cursor);
                Motion { scale, linear: DMat3::IDENTITY + directions * (scale - 1.0), ..none }
            }
            _ => {
                let (translation, snapped) = self.shifted(query, &projection, cursor)?;
                self.snapped = snapped;
                Motion { translation, ..none }
            }
        };
        Ok(self.motion)
    }

    /// Puts the carried objects where a motion takes them from where they began. On an error none moves.
    pub fn place(&self, scene: &mut Scene, motion: Motion) -> Result<(), Error> {
        scene.set_transforms(self.dragged.moved(motion))
    }

    /// Gives the carried objects that are still in the scene exactly the transforms that they had.
    pub fn cancel(self, scene: &mut Scene) -> Result<(), Error> {
        let remaining: Vec<_> = self.originals().filter(|&(id, _)| scene.object(id).is_ok()).collect();
        scene.set_transforms(remaining)
    }

    /// The objects that it moves and the transforms that they had. [`Scene::set_transforms`] undoes the drag with them.
    pub fn originals(&self) -> impl ExactSizeIterator<Item = (ObjectId, [[f64; 4]; 4])> {
        self.dragged.originals()
    }

    /// What the cursor last asked for.
    pub fn motion(&self) -> Motion {
        self.motion
    }

    /// The feature that it is snapped to, for a marker.
    pub fn snapped(&self) -> Option<Snapped> {
        self.snapped
    }

    fn turned(&mut self, projection: &DragProjection, axis: DVec3, cursor: DVec2) -> f64 {
        if let Some(tangent) = self.tangent {
            return (cursor - self.press).dot(tangent) / LEVER;
        }
        let Some(bearing) = projection.bearing(axis, cursor) else { return self.angle };
        let angle = bearing - *self.first_bearing.get_or_insert(bearing);
        angle + stepped(self.angle - angle, TAU)
    }

    fn scaled(&self, directions: DMat3, cursor: DVec2) -> f64 {
        // Passing the anchor must neither flatten nor mirror.
        const LEAST: f64 = 0.01;
        let mut lever = self.press - self.origin;
        if lever.length() < LEVER / 4.0 {
            // From the middle, even scaling grows to the right, and any other outward.
            let is_even = directions == DMat3::IDENTITY;
            lever = LEVER * if is_even { DVec2::X } else { lever.normalize_or(DVec2::X) };
        }
        let inflation = (cursor - self.press).dot(lever) / lever.length_squared();
        let step = self.snapping.scale;
        let least = if step > 0.0 { LEAST - 1.0 - (LEAST - 1.0) % step } else { LEAST - 1.0 };
        1.0 + stepped(inflation, step).max(least)
    }

    fn shifted(
        &self,
        query: &Query<'_>,
        projection: &DragProjection,
        cursor: DVec2,
    ) -> Result<(DVec3, Option<Snapped>), Error> {
        let (dragged, theirs) = (&self.dragged, query.context.filter);
        let is_other =
            |object: ObjectRef| !dragged.holds(object.id()) && theirs.is_none_or(|sees| sees(object));
        let mut others = query.filter(&is_other);
        others.options.perpendicular_from.get_or_insert(self.motion.pivot);
        let snapped = match self.snapping.features {
            Some((kinds, radius)) => others.snap(cursor, radius, kinds)?,
            None => None,
        };
        let to_feature = snapped.map(|snapped| DVec3::from(snapped.point) - self.motion.pivot);
        let grid = if snapped.is_some() { 0.0 } else { self.snapping.grid };
        let in_steps = |shift: DVec3, axes: &[DVec3]| -> DVec3 {
            axes.iter().map(|&axis| axis * stepped(shift.dot(axis), grid)).sum()
        };
        let pixels = (cursor - self.press) + (self.origin - projection.position);
        let shift = match (self.kind, to_feature) {
            (ConstraintKind::Axis(axis), _) => {
                in_steps(to_feature.unwrap_or(axis * projection.along(axis, pixels)), &[axis])
            }
            (ConstraintKind::Plane(axes), _) => {
                in_steps(to_feature.unwrap_or(projection.within(axes, pixels)), &axes)
            }
            (_, Some(to_feature)) => to_feature,
            (ConstraintKind::Surfaces, None)
                if pixels != DVec2::ZERO || self.motion.translation != DVec3::ZERO =>
            {
                let (shift, up) = self.landing(&others, projection.position + pixels)?;
                shift + (in_steps(shift, &DVec3::AXES) - shift).reject_from_normalized(up)
            }
            (_, None) => in_steps(projection.across(pixels), &DVec3::AXES),
        };
        Ok((shift, snapped))
    }

    /// The shift that shows the anchor at a position, with the dragged objects resting on the surface there; and its normal.
    fn landing(&self, others: &Query<'_>, position: DVec2) -> Result<(DVec3, DVec3), Error> {
        let (view, anchor) = (others.view, self.motion.pivot);
        // A floor is often locked, and must bear things all the same.
        let Some(hit) = Query { context: others.context.with_locked(), ..*others }.pick(position)? else {
            let depth = view.forward.dot(anchor - view.eye + self.motion.translation);
            return Ok((DVec3::from(view.unproject(position, depth)?) - anchor, view.forward));
        };
        let (back, normal) = (-view.sight_line(position).1.normalize(), DVec3::from(hit.normal));
        let up = normal * normal.dot(back).signum();
        // Backing along the line of sight keeps the anchor under the cursor, but is endless on a grazed surface.
        let (height, cosine) = (self.dragged.reach_below(anchor, up), up.dot(back));
        let retreat = height / cosine.max(EDGE_ON);
        Ok((DVec3::from(hit.point) - anchor + back * retreat + up * (height - retreat * cosine), up))
    }
}
