//! Draws clouds, polylines and markers, and on top of them the vertices and edges that are marked.

use glam::{DMat4, DVec3};
use pick3d::{Feature, Geometry, ObjectId, Query, Scene, Target};

use super::dabs::{Brush, Dabs};
use super::image::Image;
use super::marks::Marks;
use crate::arguments::Camera;
use crate::geometry;

const PLAIN: [u8; 3] = [214, 222, 235];
const MARKER: [u8; 3] = [90, 200, 255];
const HIDDEN_MARKER: [u8; 3] = [50, 110, 160];
const MARKED_OBJECT: [u8; 3] = [255, 140, 40];
const HIDDEN_MARKED: [u8; 3] = [150, 100, 30];
pub(super) const MARKED_ELEMENT: [u8; 3] = [255, 235, 60];

// Radii, in pixels of a picture of ordinary size.
const POINT: f32 = 1.5;
const LINE: f32 = 0.7;
const MARKED_VERTEX: f32 = 2.2;
const MARKED_EDGE: f32 = 0.9;

/// An object's geometry, in the world.
struct Placed<'a> {
    geometry: &'a Geometry,
    to_world: DMat4,
}

impl<'a> Placed<'a> {
    fn new(scene: &'a Scene, object: ObjectId) -> Option<Self> {
        let to_world = DMat4::from_cols_array_2d(&scene.object(object).ok()?.world_transform());
        Some(Self { geometry: geometry::of(scene, object)?, to_world })
    }

    fn vertex(&self, vertex: u32) -> DVec3 {
        self.geometry.position(vertex).map_or(DVec3::NAN, |own| self.to_world.transform_point3(own.into()))
    }

    fn edge(&self, edge: u32) -> [DVec3; 2] {
        self.geometry.edge(edge).map_or([DVec3::NAN; 2], |ends| ends.map(|vertex| self.vertex(vertex)))
    }
}

pub(super) struct Wires<'a> {
    pub(super) scene: &'a Scene,
    /// The scene that the marks are from, which may have proxies.
    pub(super) picked: &'a Scene,
    pub(super) camera: &'a Camera,
    pub(super) marks: &'a Marks,
    pub(super) point_size: Option<f64>,
    /// How much larger than in a picture of ordinary size things are drawn.
    pub(super) scale: f32,
}

impl Wires<'_> {
    pub(super) fn draw(&self, image: &mut Image, surfaces: Query) {
        self.objects().paint(image, surfaces);
        self.marked_elements().paint(image, surfaces);
    }

    fn objects(&self) -> Dabs<'_> {
        let mut dabs = Dabs::new(self.camera, self.scene.sections());
        for id in self.scene.objects() {
            let Some(placed) = Placed::new(self.scene, id) else { continue };
            let is_marked = self.marks.objects.contains(&id);
            let color = if is_marked { MARKED_OBJECT } else { PLAIN };
            let radius = self.vertex_radius(placed.geometry);
            let brush = Brush { color, hidden_color: None, radius, darkens_with_depth: true };
            match placed.geometry {
                Geometry::PointCloud(_) => (0..placed.geometry.vertex_count() as u32)
                    .for_each(|vertex| dabs.point(placed.vertex(vertex), brush)),
                Geometry::Polylines(_) => (0..placed.geometry.edge_count() as u32).for_each(|edge| {
                    dabs.line(placed.edge(edge), Brush { radius: LINE * self.scale, ..brush })
                }),
                // Joints are inside their mesh, so markers show through.
                Geometry::Marker(_) => {
                    let colors =
                        if is_marked { [MARKED_OBJECT, HIDDEN_MARKED] } else { [MARKER, HIDDEN_MARKER] };
                    dabs.point(placed.vertex(0), showing_through(colors, radius));
                }
                _ => {}
            }
        }
        dabs
    }

    fn marked_elements(&self) -> Dabs<'_> {
        let mut dabs = Dabs::new(self.camera, self.scene.sections());
        let brush = |radius| showing_through([MARKED_ELEMENT, HIDDEN_MARKED], radius);
        let edge_brush = brush(MARKED_EDGE * self.scale);
        for snapped in &self.marks.snaps {
            if let Feature::Edge(ends) | Feature::Midpoint(ends) = snapped.feature
                && let Some(placed) = Placed::new(self.picked, snapped.object)
            {
                dabs.line(ends.map(|vertex| placed.vertex(vertex)), edge_brush);
            }
        }
        let Some(selection) = &self.marks.elements else { return dabs };
        for id in selection.objects() {
            let Some(placed) = Placed::new(self.picked, id) else { continue };
            let darkens_with_depth = matches!(placed.geometry, Geometry::PointCloud(_));
            let vertex_brush = Brush { darkens_with_depth, ..brush(self.vertex_radius(placed.geometry)) };
            let elements = selection.elements(id);
            match selection.target() {
                Target::Vertex => elements.for_each(|vertex| dabs.point(placed.vertex(vertex), vertex_brush)),
                Target::Edge => elements.for_each(|edge| dabs.line(placed.edge(edge), edge_brush)),
                _ => {}
            }
        }
        dabs
    }

    fn vertex_radius(&self, geometry: &Geometry) -> f32 {
        match geometry {
            Geometry::Marker(marker) => marker.radius() as f32,
            Geometry::PointCloud(_) => self.point_size.map_or(POINT * self.scale, |size| size as f32 / 2.0),
            _ => MARKED_VERTEX * self.scale,
        }
    }
}

fn showing_through([color, hidden]: [[u8; 3]; 2], radius: f32) -> Brush {
    Brush { color, hidden_color: Some(hidden), radius, darkens_with_depth: false }
}
