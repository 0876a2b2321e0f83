//! The distance or the angle between two entities, or the size of one.

use std::sync::Arc;

use glam::DVec3;
use pick3d::Query;

use super::entity::{Datum, Entity};
use crate::document::Document;
use crate::quantity::Value::{Degrees, Size, Vector};
use crate::quantity::{Precision, Quantity};
use crate::result::Result;

/// Directions are parallel if the sine between them is less. It is 0.03 degrees, which covers the rounding in a file.
const PARALLEL: f64 = 5e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dimension {
    Distance([DVec3; 2]),
    /// Each leg reaches from the vertex as far as its entity.
    Angle {
        vertex: DVec3,
        legs: [DVec3; 2],
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Measurement {
    pub(crate) entities: Vec<Arc<Entity>>,
    /// There is none for the size of one entity.
    pub(crate) dimension: Option<Dimension>,
}

impl Measurement {
    pub(super) fn between(query: Query<'_>, from: &Arc<Entity>, to: &Arc<Entity>) -> Result<Option<Self>> {
        if from.is_same(to) {
            return Ok(Some(Self { entities: vec![from.clone()], dimension: None }));
        }
        let nearest = |object: &Entity, other: &Entity| -> Result<_> {
            let hit = query.within(object.object)?.nearest(other.anchor, f64::INFINITY)?;
            Ok(hit.map(|hit| DVec3::from(hit.point)))
        };
        let dimension = match (from.datum, to.datum) {
            (Datum::Object, Datum::Object) => {
                let gap = query.distance(from.object, to.object, f64::INFINITY)?;
                gap.map(|gap| Dimension::Distance([gap.from.point.into(), gap.to.point.into()]))
            }
            (Datum::Object, _) => nearest(from, to)?.map(|point| Dimension::Distance([point, to.anchor])),
            (_, Datum::Object) => nearest(to, from)?.map(|point| Dimension::Distance([from.anchor, point])),
            _ => Some(angle(from, to).unwrap_or_else(|| distance(from, to))),
        };
        Ok(dimension.map(|it| Self { entities: vec![from.clone(), to.clone()], dimension: Some(it) }))
    }

    /// Such as "Hole to plane".
    pub(crate) fn title(&self, document: &Document) -> String {
        let mut titles: Vec<_> = self.entities.iter().map(|entity| entity.title(document)).collect();
        titles[1..].iter_mut().filter_map(|title| title.get_mut(..1)).for_each(str::make_ascii_lowercase);
        titles.join(" to ")
    }

    pub(crate) fn quantities(&self) -> Vec<Quantity> {
        match self.dimension {
            Some(Dimension::Distance([from, to])) => {
                vec![("distance", Size(from.distance(to))), ("", Vector((to - from).abs()))]
            }
            Some(Dimension::Angle { legs: [a, b], .. }) => {
                vec![("angle", Degrees(a.cross(b).length().atan2(a.dot(b)).to_degrees()))]
            }
            None => self.entities[0].sizes.clone(),
        }
    }

    /// Whether one of its objects is no longer where it was measured.
    pub(crate) fn is_stale(&self, document: &Document) -> bool {
        self.entities.iter().any(|entity| entity.has_moved(document.scene()))
    }

    /// One line, for the clipboard.
    pub(crate) fn text(&self, document: &Document) -> String {
        let precision = Precision::of(document);
        let quantities: Vec<_> = self.quantities().iter().map(|it| precision.quantity(it)).collect();
        let remark = if self.is_stale(document) { " (moved since)" } else { "" };
        format!("{}: {}{remark}", self.title(document), quantities.join(", "))
    }
}

/// At right angles to a plane if there is one, and else to a line.
fn distance(from: &Entity, to: &Entity) -> Dimension {
    let (a, b) = (from.anchor, to.anchor);
    Dimension::Distance(match (from.datum, to.datum) {
        (_, Datum::Plane(normal)) => [a, a + (b - a).project_onto_normalized(normal)],
        (Datum::Plane(normal), _) => [b + (a - b).project_onto_normalized(normal), b],
        (_, Datum::Line(direction)) => [a, a + (b - a).reject_from_normalized(direction)],
        (Datum::Line(direction), _) => [b + (a - b).reject_from_normalized(direction), b],
        _ => [a, b],
    })
}

/// Of the angles between two lines or planes, the one that opens towards where they were clicked. A point has none,
/// and nor have parallels.
fn angle(from: &Entity, to: &Entity) -> Option<Dimension> {
    // Each is reduced to a line through its anchor.
    let [u, v] = match (from.datum, to.datum) {
        (Datum::Line(u), Datum::Line(v)) => [u, v],
        (Datum::Plane(m), Datum::Plane(n)) => {
            let hinge = m.cross(n).try_normalize()?;
            [hinge.cross(m), hinge.cross(n)]
        }
        (Datum::Line(u), Datum::Plane(normal)) => [u, shadow(u, normal, to.anchor - from.anchor)],
        (Datum::Plane(normal), Datum::Line(v)) => [shadow(v, normal, from.anchor - to.anchor), v],
        _ => return None,
    };
    let (across, gap) = (u.cross(v), to.anchor - from.anchor);
    if across.length() < PARALLEL {
        return None;
    }
    // How far each anchor is beyond the point where the lines come nearest. One that is on it still needs a leg.
    let [s, t] = [v, u].map(|other| -gap.cross(other).dot(across) / across.length_squared());
    let least = if gap == DVec3::ZERO { 1.0 } else { gap.length() * 1e-3 };
    let legs = [(u, s), (v, t)].map(|(direction, reach)| direction * reach.abs().max(least).copysign(reach));
    let is_on_first = !matches!((from.datum, to.datum), (Datum::Plane(_), Datum::Line(_)));
    Some(Dimension::Angle { vertex: if is_on_first { from.anchor - u * s } else { to.anchor - v * t }, legs })
}

/// The direction in a plane that is nearest to a line's. For a line along the normal any will do, so it is `otherwise`.
fn shadow(direction: DVec3, normal: DVec3, otherwise: DVec3) -> DVec3 {
    let is_upright = direction.cross(normal).length() < 1e-6;
    let shadow = if is_upright { otherwise } else { direction }.reject_from_normalized(normal);
    shadow.normalize_or(normal.any_orthonormal_vector())
}
