//! Draws clouds, polylines and markers, and on top of them the vertices and edges that are highlighted.

use glam::{DMat4, DVec3};
use pick3d::{Feature, Geometry, ObjectId, Query, Scene, Target};

use super::highlights::Highlights;
use super::image::Image;
use super::sprites::{SpriteBatch, SpriteStyle};
use crate::arguments::Camera;
use crate::geometry;

const PLAIN: [u8; 3] = [214, 222, 235];
const MARKER: [u8; 3] = [90, 200, 255];
const HIDDEN_MARKER: [u8; 3] = [50, 110, 160];
const HIGHLIGHT_OBJECT: [u8; 3] = [255, 140, 40];
const HIDDEN_HIGHLIGHT: [u8; 3] = [150, 100, 30];
pub(super) const HIGHLIGHT_ELEMENT: [u8; 3] = [255, 235, 60];

// Radii, in pixels of a picture of the reference size.
const POINT: f32 = 1.5;
const LINE: f32 = 0.7;
const HIGHLIGHT_VERTEX: f32 = 2.2;
const HIGHLIGHT_EDGE: f32 = 0.9;

/// An object's geometry, in the world.
struct WorldGeometry<'a> {
    geometry: &'a Geometry,
    to_world: DMat4,
}

impl<'a> WorldGeometry<'a> {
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

pub(super) struct PointLineRenderer<'a> {
    pub(super) scene: &'a Scene,
    /// The scene that the highlights are from, which may have proxies.
    pub(super) picked: &'a Scene,
    pub(super) camera: &'a Camera,
    pub(super) highlights: &'a Highlights,
    pub(super) point_size: Option<f64>,
    /// How much larger than in a picture of the reference size things are drawn.
    pub(super) scale: f32,
}

impl PointLineRenderer<'_> {
    pub(super) fn draw(&self, image: &mut Image, surfaces: Query) {
        self.objects().paint(image, surfaces);
        self.highlighted_elements().paint(image, surfaces);
    }

    fn objects(&self) -> SpriteBatch<'_> {
        let mut sprites = SpriteBatch::new(self.camera, self.scene.sections());
        for id in self.scene.objects() {
            let Some(world) = WorldGeometry::new(self.scene, id) else { continue };
            let is_highlighted = self.highlights.objects.contains(&id);
            let color = if is_highlighted { HIGHLIGHT_OBJECT } else { PLAIN };
            let radius = self.vertex_radius(world.geometry);
            let style = SpriteStyle { color, hidden_color: None, radius, darkens_with_depth: true };
            match world.geometry {
                Geometry::PointCloud(_) => (0..world.geometry.vertex_count() as u32)
                    .for_each(|vertex| sprites.point(world.vertex(vertex), style)),
                Geometry::Polylines(_) => (0..world.geometry.edge_count() as u32).for_each(|edge| {
                    sprites.line(world.edge(edge), SpriteStyle { radius: LINE * self.scale, ..style })
                }),
                // Joints are inside their mesh, so markers show through.
                Geometry::Marker(_) => {
                    let colors = if is_highlighted {
                        [HIGHLIGHT_OBJECT, HIDDEN_HIGHLIGHT]
                    } else {
                        [MARKER, HIDDEN_MARKER]
                    };
                    sprites.point(world.vertex(0), x_ray_style(colors, radius));
                }
                // Every other kind is a surface, which has been shaded.
                _ => {}
            }
        }
        sprites
    }

    fn highlighted_elements(&self) -> SpriteBatch<'_> {
        let mut sprites = SpriteBatch::new(self.camera, self.scene.sections());
        let style = |radius| x_ray_style([HIGHLIGHT_ELEMENT, HIDDEN_HIGHLIGHT], radius);
        let edge_style = style(HIGHLIGHT_EDGE * self.scale);
        let on_edges = self.highlights.snaps.iter().filter(|it| !matches!(it.feature, Feature::Vertex(_)));
        for curve in on_edges.flat_map(|snapped| snapped.curves(self.picked)) {
            curve
                .points
                .windows(2)
                .for_each(|ends| sprites.line([ends[0].into(), ends[1].into()], edge_style));
        }
        let Some(selection) = &self.highlights.elements else { return sprites };
        for id in selection.objects() {
            let Some(world) = WorldGeometry::new(self.picked, id) else { continue };
            let darkens_with_depth = matches!(world.geometry, Geometry::PointCloud(_));
            let vertex_style =
                SpriteStyle { darkens_with_depth, ..style(self.vertex_radius(world.geometry)) };
            let elements = selection.elements(id);
            match selection.target() {
                Target::Vertex => {
                    elements.for_each(|vertex| sprites.point(world.vertex(vertex), vertex_style))
                }
                Target::Edge => elements.for_each(|edge| sprites.line(world.edge(edge), edge_style)),
                _ => {}
            }
        }
        sprites
    }

    fn vertex_radius(&self, geometry: &Geometry) -> f32 {
        match geometry {
            // Of a rectangle, only the anchor is drawn.
            Geometry::Marker(marker) if marker.size().is_none() => marker.radius() as f32,
            Geometry::PointCloud(_) => self.point_size.map_or(POINT * self.scale, |size| size as f32 / 2.0),
            _ => HIGHLIGHT_VERTEX * self.scale,
        }
    }
}

fn x_ray_style([color, hidden]: [[u8; 3]; 2], radius: f32) -> SpriteStyle {
    SpriteStyle { color, hidden_color: Some(hidden), radius, darkens_with_depth: false }
}
