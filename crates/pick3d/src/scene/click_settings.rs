//! How an object meets a click: its size in pixels, its priority, and whether it is on top.

use std::collections::BTreeSet;

use super::Scene;
use super::object::Object;
use super::object_mut::ObjectMut;
use super::object_ref::ObjectRef;
use crate::base::{Error, screen_length};
use crate::format::stored_fields;
use crate::geometry::Geometry;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClickSettings {
    line_width: f64,
    click_size: f64,
    priority: i32,
    pub(super) on_top: bool,
}

stored_fields!(ClickSettings { line_width, click_size, priority, on_top }
    if |settings| settings.check().is_ok(), else "an object's size in pixels is out of range");

impl ClickSettings {
    pub(super) const DEFAULT: Self = Self { line_width: 0.0, click_size: 0.0, priority: 0, on_top: false };

    pub(super) fn check(&self) -> Result<(), Error> {
        screen_length(self.line_width, "the line width")?;
        screen_length(self.click_size, "the click size").map(drop)
    }

    /// The width of these lines, or the diameter of these points. Zero for anything else.
    fn size_of(&self, geometry: &Geometry) -> f64 {
        match geometry {
            Geometry::Polylines(_) => self.line_width,
            Geometry::PointCloud(_) => self.click_size,
            Geometry::Mesh(_) | Geometry::Shape(_) | Geometry::Marker(_) => 0.0,
        }
    }
}

impl Object {
    /// Draws its polylines this many logical pixels wide, up to 10,000, with round ends. A click on them then competes
    /// with surfaces by depth. By default they have no width. Children do not inherit it.
    ///
    /// ```
    /// # use pick3d::*;
    /// # let mut scene = Scene::new();
    /// # let view = View::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0], Lens::perspective(1.0, 0.1, 100.0), [800.0, 600.0])?;
    /// let wall = scene.add_geometry(intersect::Plane::new([0.0; 3], [0.0, 0.0, 1.0])?);
    /// scene.add(Object::new(wall))?;
    /// let line = scene.add_geometry(Polylines::new(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]], [[0, 1]])?);
    /// let line = scene.add(Object::new(line).line_width(3.0))?;
    /// assert_eq!(scene.query(&view).click([420.0, 301.0], 0.0)?.unwrap().object, line);
    /// # Ok::<(), pick3d::Error>(())
    /// ```
    #[doc(alias("thickness", "stroke width"))]
    pub fn line_width(self, pixels: f64) -> Self {
        self.with_click(|it| it.line_width = pixels)
    }

    /// The same for the points of its cloud, as discs this many pixels across. They still hide nothing, unless the
    /// query has a [`point_size`](crate::Query::point_size).
    pub fn click_size(self, pixels: f64) -> Self {
        self.with_click(|it| it.click_size = pixels)
    }

    /// Draws it over all that is not on top, as a gizmo is. Picks, clicks and id buffers take it first, and only what is
    /// also on top can hide it. Queries in world space see it where it is. Children do not inherit it.
    #[doc(alias("overlay", "in front", "always on top", "depth test"))]
    pub fn on_top(self, on_top: bool) -> Self {
        self.with_click(|it| it.on_top = on_top)
    }

    /// Among all that is visible and in range of a click or a snap, the highest priority wins, and only then the
    /// nearest. For rays it breaks ties. The default is 0, and children do not inherit it.
    ///
    /// Above 0, a surface is in range of a click that misses it by no more than the radius.
    pub fn priority(self, priority: i32) -> Self {
        self.with_click(|it| it.priority = priority)
    }

    fn with_click(mut self, change: impl FnOnce(&mut ClickSettings)) -> Self {
        let mut settings = *self.click();
        change(&mut settings);
        self.set_click(settings);
        self
    }
}

impl ObjectMut<'_> {
    /// Replaces the width of its lines.
    pub fn set_line_width(&mut self, pixels: f64) -> Result<(), Error> {
        screen_length(pixels, "the line width").map(|pixels| self.change_click(|it| it.line_width = pixels))
    }

    /// Replaces the size of its points.
    pub fn set_click_size(&mut self, pixels: f64) -> Result<(), Error> {
        screen_length(pixels, "the click size").map(|pixels| self.change_click(|it| it.click_size = pixels))
    }

    /// Puts it on top, or not.
    pub fn set_on_top(&mut self, on_top: bool) {
        self.change_click(|it| it.on_top = on_top);
    }

    /// Replaces its priority.
    pub fn set_priority(&mut self, priority: i32) {
        self.change_click(|it| it.priority = priority);
    }

    fn change_click(&mut self, change: impl FnOnce(&mut ClickSettings)) {
        let mut settings = *self.scene.click_settings(self.slot);
        change(&mut settings);
        self.scene.click_index.remove(self.slot);
        self.change(|object| object.set_click(settings));
        self.scene.index_clicks(self.slot);
    }
}

impl ObjectRef<'_> {
    /// The width of its lines, in logical pixels.
    pub fn line_width(&self) -> f64 {
        self.object().click().line_width
    }

    /// The diameter of its points, in logical pixels.
    pub fn click_size(&self) -> f64 {
        self.object().click().click_size
    }

    /// Whether it is drawn over all that is not.
    pub fn is_on_top(&self) -> bool {
        self.object().click().on_top
    }

    /// Its priority in clicks and snaps.
    pub fn priority(&self) -> i32 {
        self.object().click().priority
    }
}

/// What spares a query the work for settings that no object has. Only the sets of slots ever shrink.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClickIndex {
    pub(crate) markers: DrawnObjects,
    /// Those with a line width or a click size.
    pub(crate) lines_and_points: DrawnObjects,
    pub(crate) has_rectangles: bool,
    pub(crate) has_on_top: bool,
    /// No priority is greater. `None` while all are 0.
    pub(crate) highest_priority: Option<i32>,
}

/// Objects that have a size in pixels.
#[derive(Clone, Debug, Default)]
pub(crate) struct DrawnObjects {
    pub(crate) slots: BTreeSet<u32>,
    /// None is drawn more pixels from where its geometry appears.
    pub(crate) reach: f64,
}

impl DrawnObjects {
    fn insert(&mut self, slot: u32, reach: f64) {
        self.slots.insert(slot);
        self.reach = self.reach.max(reach);
    }
}

impl ClickIndex {
    pub(super) fn remove(&mut self, slot: u32) {
        self.markers.slots.remove(&slot);
        self.lines_and_points.slots.remove(&slot);
    }
}

impl Scene {
    pub(super) fn index_clicks(&mut self, slot: u32) {
        let (object, index) = (&self.objects[slot].object, &mut self.click_index);
        let settings = object.click();
        index.has_on_top |= settings.on_top;
        if settings.priority != 0 {
            index.highest_priority = index.highest_priority.max(Some(settings.priority.max(0)));
        }
        match object.picked().map(|id| &self.geometry_entries[id.0.slot].bounded.geometry) {
            Some(Geometry::Marker(marker)) => {
                index.markers.insert(slot, marker.radius());
                index.has_rectangles |= marker.size().is_some();
            }
            Some(geometry) if settings.size_of(geometry) > 0.0 => {
                index.lines_and_points.insert(slot, settings.size_of(geometry) / 2.0);
            }
            _ => {}
        }
    }

    fn click_settings(&self, slot: u32) -> &ClickSettings {
        self.objects[slot].object.click()
    }

    #[inline]
    pub(crate) fn priority(&self, slot: u32) -> i32 {
        self.click_index.highest_priority.map_or(0, |_| self.click_settings(slot).priority)
    }

    /// The width of an object's lines, or the diameter of its points, if this geometry of it has any.
    pub(crate) fn drawn_size(&self, slot: u32, geometry: &Geometry) -> f64 {
        self.click_settings(slot).size_of(geometry)
    }
}
