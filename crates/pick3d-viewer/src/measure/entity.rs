//! What can be measured: a point, an edge, a surface or an object, with its sizes.

use std::f64::consts::PI;

use glam::DVec3;
use pick3d::{
    Curve, Feature, ObjectId, Pose, Query, Scene, Selection, Snap, Snapped, Surface, SurfaceKind, Target,
};

use crate::document::Document;
use crate::picking::PICK_RADIUS;
use crate::quantity::Quantity;
use crate::quantity::Value::{Degrees, Size, Vector};
use crate::result::Result;
use crate::settings::Measured;

/// In logical pixels. It is under the radius of a click, so that a narrow surface has room between its edges.
const SNAP_RADIUS: f64 = 6.0;

/// What distances and angles are taken from. It passes through the entity's anchor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Datum {
    Point,
    /// With its unit direction.
    Line(DVec3),
    /// With its unit normal.
    Plane(DVec3),
    Object,
}

#[derive(Debug)]
pub(crate) struct Entity {
    pub(crate) object: ObjectId,
    name: &'static str,
    /// The most telling first.
    pub(crate) sizes: Vec<Quantity>,
    pub(super) datum: Datum,
    /// The point of the datum that is nearest to where the cursor was.
    pub(crate) anchor: DVec3,
    pub(crate) outlines: Vec<Vec<[f64; 3]>>,
    pub(crate) faces: Selection,
    pub(crate) snapped: Snapped,
    /// Where its object was.
    transform: [[f64; 4]; 4],
    pose: Option<Pose>,
}

impl Entity {
    pub(super) fn at(
        scene: &Scene,
        query: Query<'_>,
        cursor: [f64; 2],
        measured: Measured,
    ) -> Result<Option<Self>> {
        let features = Snap::CORNER | Snap::INTERSECTION | Snap::CENTER | Snap::MIDPOINT | Snap::EDGE;
        let snapped = match measured {
            Measured::Features => query.snap(cursor, SNAP_RADIUS, features)?,
            Measured::Points => query.snap(cursor, SNAP_RADIUS, Snap::VERTEX)?,
            Measured::Objects => None,
        };
        let Some(snapped) = snapped.map_or_else(|| query.click(cursor, PICK_RADIUS), |it| Ok(Some(it)))?
        else {
            return Ok(None);
        };
        let (object, anchor) = (scene.object(snapped.object)?, DVec3::from(snapped.point));
        let mut entity = Self {
            object: snapped.object,
            name: "Point",
            sizes: vec![("at", Vector(anchor))],
            datum: Datum::Point,
            anchor,
            outlines: Vec::new(),
            faces: Selection::new(Target::Face),
            snapped,
            transform: object.world_transform(),
            pose: object.pose().cloned(),
        };
        match (measured, snapped.feature) {
            (Measured::Points, _) => {}
            (Measured::Objects, _) => {
                let size = object.bounds().map(|it| DVec3::from(it.max()) - DVec3::from(it.min()));
                entity.sizes = size.map(|size| ("box", Vector(size))).into_iter().collect();
                (entity.name, entity.datum) = ("Object", Datum::Object);
            }
            (Measured::Features, Feature::Surface { .. }) => {
                let hit = query.pick(cursor)?.filter(|hit| hit.object == snapped.object);
                if let Some(surface) = hit.map(|hit| query.surface(&hit)).transpose()?.flatten() {
                    entity.describe_surface(surface)?;
                }
            }
            (Measured::Features, _) => entity.describe_snap(snapped.curves(scene)),
        }
        Ok(Some(entity))
    }

    fn describe_snap(&mut self, curves: Vec<Curve>) {
        let length = curves.first().map_or(0.0, |curve| curve.length);
        match self.snapped.feature {
            Feature::Corner { .. } => self.name = "Corner",
            Feature::Intersection { .. } => self.name = "Intersection",
            Feature::Midpoint(_) => {
                self.name = "Midpoint";
                self.sizes.insert(0, ("edge length", Size(length)));
            }
            Feature::Center { radius, .. } => {
                let center = ("centre", Vector(self.anchor));
                (self.name, self.sizes) = match length > 1.99 * PI * radius {
                    true => ("Circle", vec![("diameter", Size(2.0 * radius)), center]),
                    false => ("Arc", vec![("radius", Size(radius)), center, ("length", Size(length))]),
                };
            }
            Feature::Edge(_) => {
                let ends = curves.first().and_then(|curve| curve.points.first().zip(curve.points.last()));
                let chord = ends.map_or(DVec3::ZERO, |(&start, &end)| DVec3::from(end) - DVec3::from(start));
                self.name = "Curve";
                self.sizes.insert(0, ("length", Size(length)));
                if chord.length() > length * (1.0 - 1e-6) {
                    (self.name, self.datum) = ("Edge", Datum::Line(chord.normalize()));
                    self.sizes[1] = ("", Vector(chord.abs()));
                }
            }
            _ => return,
        }
        self.outlines = curves.into_iter().map(|curve| curve.points).collect();
    }

    fn describe_surface(&mut self, surface: Surface) -> Result {
        for &face in &surface.faces {
            self.faces.insert(self.object, face)?;
        }
        let [center, axis, normal] =
            [surface.center, surface.axis, surface.normal].map(|it| DVec3::from(it.unwrap_or_default()));
        let [radius, length, major_radius, half_angle] =
            [surface.radius, surface.length, surface.major_radius, surface.half_angle]
                .map(Option::unwrap_or_default);
        let (centroid, is_concave) = (DVec3::from(surface.centroid), surface.is_concave == Some(true));
        // As on a drawing, what goes well over half way round has a diameter. Its centroid is then near its axis.
        let is_round = (centroid - center).reject_from_normalized(axis).length() < radius / 2.0;
        let width = if is_round { ("diameter", Size(2.0 * radius)) } else { ("radius", Size(radius)) };
        let on_axis = (Datum::Line(axis), center + (self.anchor - center).project_onto_normalized(axis));
        let at_center = (Datum::Point, center);
        let [center, area] = [("centre", Vector(center)), ("area", Size(surface.area))];
        (self.name, self.sizes, (self.datum, self.anchor)) = match surface.kind {
            SurfaceKind::Plane => {
                let anchor = centroid + (self.anchor - centroid).reject_from_normalized(normal);
                ("Plane", vec![area, ("normal", Vector(normal))], (Datum::Plane(normal), anchor))
            }
            SurfaceKind::Cylinder if is_round && is_concave => {
                ("Hole", vec![width, ("depth", Size(length)), center, area], on_axis)
            }
            SurfaceKind::Cylinder => {
                ("Cylinder", vec![width, ("length", Size(length)), center, area], on_axis)
            }
            SurfaceKind::Cone => {
                let angle = ("angle", Degrees(2.0 * half_angle.to_degrees()));
                ("Cone", vec![width, angle, ("length", Size(length)), area], on_axis)
            }
            SurfaceKind::Sphere => {
                ("Sphere", vec![("diameter", Size(2.0 * radius)), center, area], at_center)
            }
            SurfaceKind::Torus => {
                let radii = [("radius", Size(radius)), ("major radius", Size(major_radius))];
                ("Torus", [radii, [center, area]].concat(), at_center)
            }
            // A scan's outline is thousands of ragged loops, so it is not drawn.
            _ => {
                self.name = "Free surface";
                self.sizes.insert(0, area);
                return Ok(());
            }
        };
        self.outlines = surface.outline;
        Ok(())
    }

    pub(crate) fn is_object(&self) -> bool {
        self.datum == Datum::Object
    }

    /// Wherever on it the cursor was.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        (self.object, self.name, &self.sizes, &self.outlines)
            == (other.object, other.name, &other.sizes, &other.outlines)
    }

    pub(super) fn has_moved(&self, scene: &Scene) -> bool {
        let now = scene.object(self.object);
        !now.is_ok_and(|now| now.world_transform() == self.transform && now.pose() == self.pose.as_ref())
    }

    pub(crate) fn title(&self, document: &Document) -> String {
        match self.datum {
            Datum::Object => format!("“{}”", document.name(self.object)),
            _ => self.name.into(),
        }
    }
}
