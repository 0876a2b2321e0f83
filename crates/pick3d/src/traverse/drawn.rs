//! Objects that have a size in pixels, and so reach beyond their boxes in the scene's tree.

use std::sync::LazyLock;

use glam::{DAffine3, DVec2, DVec3};

use super::cone::ConeTraversal;
use super::context::{Cuts, QueryContext};
use super::instance::Instance;
use super::overlap::break_if;
use crate::base::count_visits;
use crate::geometry::Mesh;
use crate::scene::{BoundedGeometry, DrawnObjects};
use crate::screen::{Screen, ScreenRect};

impl<'a> QueryContext<'a> {
    /// Those of some objects that may be drawn within `radius` pixels of a position, in no particular order.
    pub(crate) fn drawn_near(
        &self,
        objects: &DrawnObjects,
        screen: &Screen<'_>,
        position: DVec2,
        radius: f64,
    ) -> impl Iterator<Item = Instance<'a>> {
        let (mut slots, mut visits) = (Vec::new(), 0);
        if !objects.slots.is_empty() {
            let (context, radius) =
                (Self { cuts: Cuts::None, ..*self }, radius + objects.reach + screen.epsilon);
            ConeTraversal::new(&context, screen, position, radius).objects(&mut |slot| {
                slots.extend(objects.slots.get(&slot));
                visits += 1;
                break_if(visits > objects.slots.len())
            });
        }
        // One wide label can put a whole scene in the cone, and then it is quicker to try them all.
        if visits > objects.slots.len() {
            slots = Vec::from_iter(objects.slots.iter().copied());
        }
        count_visits(visits + slots.len());
        let eye = screen.view.eye;
        slots.into_iter().filter_map(move |slot| self.instance(slot, eye))
    }
}

/// A rectangular marker, as a view shows it.
pub(crate) struct Billboard<'a> {
    pub(crate) rectangle: ScreenRect,
    /// Two triangles at the anchor's depth, in place of the marker's point.
    pub(crate) instance: Instance<'a>,
}

impl Billboard<'_> {
    /// Its corners, in order round it.
    pub(crate) fn outline(&self) -> [DVec2; 4] {
        let [min, max] = self.rectangle;
        [min, min.with_x(max.x), max, min.with_y(max.y)]
    }
}

impl<'a> Instance<'a> {
    /// `None` unless it is a rectangular marker, whose anchor the query sees. That may be outside the viewport.
    pub(crate) fn billboard(&self, screen: &Screen<'_>) -> Option<Billboard<'a>> {
        static UNIT_SQUARE: LazyLock<BoundedGeometry> = LazyLock::new(|| {
            let corners = [DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y, DVec3::Y];
            BoundedGeometry::new(Mesh::new(&corners, &[[0, 1, 2], [0, 2, 3]]).expect("it is sound").into())
        });
        let (marker, anchor) = (self.bounded.geometry.as_marker()?, self.transform.translation);
        let rectangle @ [min, max] = marker.rectangle_at(screen.uncut(anchor, &self.sections)?)?;
        let [origin, right, below] = [min, min.with_x(max.x), min.with_y(max.y)]
            .map(|corner| screen.point(corner, screen.depth(anchor)));
        let (x, y) = (right - origin, below - origin);
        let transform = DAffine3::from_cols(x, y, screen.view.forward * x.abs().max_element(), origin);
        (transform.is_finite() && self.keeps(0))
            .then(|| Billboard { rectangle, instance: self.replaced_by(&UNIT_SQUARE, transform) })
    }
}
