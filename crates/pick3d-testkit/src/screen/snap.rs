//! How far everything is from a cursor.

use glam::{DVec2, DVec3};

use super::shadow_volume::facing_cosine;
use super::spans::sides;
use super::visibility::fan;
use super::{Area, Element, VisibilityReference};

/// What can be snapped to, in order of preference. Edges are named by their vertices, the lower first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SnapKind {
    /// A vertex, point or marker.
    Vertex(u32),
    /// The middle of an edge.
    Midpoint([u32; 2]),
    /// Anywhere on an edge.
    Edge([u32; 2]),
    /// Anywhere on a body's faces, hidden or not. The nearest of these is never hidden by another.
    Surface,
}

/// Something that a cursor could snap to.
#[derive(Clone, Copy, Debug)]
pub struct SnapCandidate {
    /// The number of its body.
    pub body: usize,
    /// What it is.
    pub kind: SnapKind,
    /// How far it is from the cursor.
    pub pixels: f64,
}

/// A piece of an edge that is shorter than this in the world is left by rounding, where the edge goes out of sight.
const SHORTEST_PIECE: f64 = 1e-7;

impl VisibilityReference<'_> {
    /// For each cursor, everything within the radius.
    pub fn near(&self, cursors: &[DVec2], radius: f64) -> Vec<Vec<SnapCandidate>> {
        let mut found = vec![Vec::new(); cursors.len()];
        for (number, body) in self.bodies.iter().enumerate() {
            let mut offer = |kind, outlines: Vec<Vec<DVec2>>| {
                for (&cursor, found) in cursors.iter().zip(&mut found) {
                    let pixels =
                        outlines.iter().map(|outline| distance(cursor, outline)).fold(f64::MAX, f64::min);
                    found.extend((pixels <= radius).then_some(SnapCandidate { body: number, kind, pixels }));
                }
            };
            let dot =
                |point| Vec::from_iter(self.is_visible(point).then(|| vec![self.camera.project(point)]));
            for element in self.elements(body) {
                match element {
                    Element::Vertex(vertex) => {
                        offer(SnapKind::Vertex(vertex), dot(body.positions[vertex as usize]))
                    }
                    Element::Edge(ends) => {
                        let [a, b] = body.at(ends);
                        offer(SnapKind::Midpoint(ends), dot(a.midpoint(b)));
                        let pieces = self.visible_pieces([a, b]).into_iter();
                        let pieces = pieces.filter(|[a, b]: &[DVec3; 2]| a.distance(*b) > SHORTEST_PIECE);
                        let on_screen = pieces.map(|piece| piece.map(|end| self.camera.project(end)).into());
                        offer(SnapKind::Edge(ends), on_screen.collect());
                    }
                    Element::Face(_) | Element::Object => {}
                }
            }
            let triangles = self.faces(body).flat_map(|face| fan(body, face));
            let triangles = triangles.filter(|triangle| facing_cosine(&self.camera, triangle) != 0.0);
            offer(SnapKind::Surface, triangles.map(|triangle| self.outline(&triangle)).collect());
        }
        found
    }
}

/// To a point, a segment or a polygon.
fn distance(cursor: DVec2, outline: &[DVec2]) -> f64 {
    if outline.len() > 2 && Area::lasso(outline).contains(cursor) {
        return 0.0;
    }
    let to_side = |[a, b]: [DVec2; 2]| {
        let share = if a == b { 0.0 } else { (cursor - a).dot(b - a) / a.distance_squared(b) };
        cursor.distance(a.lerp(b, share.clamp(0.0, 1.0)))
    };
    sides(outline).map(to_side).fold(f64::MAX, f64::min)
}
