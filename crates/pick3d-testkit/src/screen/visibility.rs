//! What a camera sees of some bodies, and which of their elements a region selects.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3};

use super::area::{capsule, extent};
use super::shadow_volume::{ShadowVolume, clip_to_frustum, facing_cosine, facing_plane};
use super::spans::{Plane, clip_segment, sides, subtract};
use super::{Area, Body, Bound, Camera};

/// A part of a body, or all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Element {
    /// The whole body.
    Object,
    /// A face, by its number.
    Face(u32),
    /// An edge, by its vertices, the lower first.
    Edge([u32; 2]),
    /// A vertex or point, by its number.
    Vertex(u32),
}

/// How the bodies are looked at.
#[derive(Clone, Copy, Debug)]
pub struct VisibilityOptions {
    /// Hidden parts do not count.
    pub visible_only: bool,
    /// Faces seen from behind are not there. Those seen edge-on are.
    pub cull: bool,
}

/// Bodies before a camera.
pub struct VisibilityReference<'a> {
    pub(super) bodies: &'a [Body],
    pub(super) camera: Camera,
    options: VisibilityOptions,
    bound: Bound,
    pub(super) frustum: Vec<Plane>,
    shadows: Vec<ShadowVolume>,
}

impl<'a> VisibilityReference<'a> {
    /// Every answer will be on this side of the truth.
    pub fn new(bodies: &'a [Body], camera: Camera, options: VisibilityOptions, bound: Bound) -> Self {
        let mut reference =
            Self { bodies, camera, options, bound, frustum: camera.frustum(), shadows: Vec::new() };
        if options.visible_only {
            let triangles =
                bodies.iter().flat_map(|body| reference.faces(body).flat_map(|face| fan(body, face)));
            let occluders =
                triangles.map(Vec::from).chain(bodies.iter().flat_map(|body| reference.discs(body)));
            reference.shadows = occluders
                .filter_map(|corners| ShadowVolume::of(&camera, &reference.frustum, &corners))
                .collect();
        }
        reference
    }

    /// The elements of every kind that touch the area, each with the number of its body.
    pub fn touching(&self, area: &Area) -> BTreeSet<(usize, Element)> {
        let mut found = BTreeSet::new();
        for (number, body) in self.bodies.iter().enumerate() {
            for element in
                self.elements(body).into_iter().filter(|&element| self.touches(area, body, element))
            {
                found.insert((number, element));
                if is_primitive_of(body, element) {
                    found.insert((number, Element::Object));
                }
            }
        }
        found
    }

    /// Those of the touching elements that are wholly in the area and between near and far. That goes for their
    /// hidden and culled parts too, and those outside the viewport.
    pub fn enclosed(&self, area: &Area, touching: &BTreeSet<(usize, Element)>) -> BTreeSet<(usize, Element)> {
        let encloses = |&(body, element): &(usize, Element)| self.encloses(area, &self.bodies[body], element);
        touching.iter().copied().filter(encloses).collect()
    }

    /// The faces that are not culled, their edges and vertices, and all lines and points.
    pub(super) fn elements(&self, body: &Body) -> BTreeSet<Element> {
        let borders = self.faces(body).flat_map(|face| sides(&body.faces[face as usize]));
        let edges = borders.chain(body.segments.iter().copied());
        let mut elements: BTreeSet<_> = edges
            .flat_map(|[a, b]| [Element::Edge([a.min(b), a.max(b)]), Element::Vertex(a), Element::Vertex(b)])
            .collect();
        elements.extend(self.faces(body).map(Element::Face));
        if body.faces.is_empty() {
            elements.extend((0..body.positions.len() as u32).map(Element::Vertex));
        }
        elements
    }

    pub(super) fn faces(&self, body: &Body) -> impl Iterator<Item = u32> {
        (0..body.faces.len() as u32).filter(|&face| {
            let facing_cosine =
                facing_cosine(&self.camera, &fan(body, face).next().expect("a face has three corners"));
            !self.options.cull || facing_cosine >= 0.0
        })
    }

    /// A disc for each point of a cloud, where it starts to hide things.
    fn discs(&self, body: &Body) -> impl Iterator<Item = Vec<DVec3>> {
        let Self { camera, bound, .. } = *self;
        let hides = move |point: &&DVec3| {
            body.point_size > 0.0 && (camera.near..=camera.far).contains(&camera.depth(**point))
        };
        body.positions.iter().filter(hides).map(move |&point| {
            let depth = camera.depth(point);
            let depth = depth + body.point_size * camera.pixel_width(depth) * bound.choose(0.999, 1.001);
            let rim = capsule([camera.project(point); 2], body.point_size / 2.0, 16, bound.opposite());
            rim.into_iter().map(|position| camera.unproject(position, depth)).collect()
        })
    }

    fn touches(&self, area: &Area, body: &Body, element: Element) -> bool {
        let inside = |piece: [DVec3; 2]| {
            let [a, b] = piece.map(|end| self.camera.project(end));
            // An edge seen end-on has a length, but none on the screen.
            let length = piece[0].distance(piece[1]) / self.camera.pixel_width(1.0);
            let length =
                if self.options.visible_only { self.bound.choose(a.distance(b), length) } else { length };
            self.bound.is_significant(area.shares([a, b])[0] * length)
        };
        let edge_touches = |ends| self.visible_pieces(body.at(ends)).into_iter().any(inside);
        match element {
            Element::Vertex(vertex) => {
                let [point] = body.at([vertex]);
                self.is_visible(point) && area.contains(self.camera.project(point))
            }
            Element::Edge(ends) => edge_touches(ends),
            Element::Face(face) => {
                self.bound
                    .is_significant(fan(body, face).map(|triangle| self.visible_area(area, triangle)).sum())
                    || !self.options.visible_only && sides(&body.faces[face as usize]).any(edge_touches)
            }
            Element::Object => unreachable!("it follows from the other elements"),
        }
    }

    fn encloses(&self, area: &Area, body: &Body, element: Element) -> bool {
        let Camera { near, far, .. } = self.camera;
        let holds = |point| {
            (near..=far).contains(&self.camera.depth(point)) && area.contains(self.camera.project(point))
        };
        let is_negligible = |pixels| !self.bound.opposite().is_significant(pixels);
        let encloses = |element| self.encloses(area, body, element);
        match element {
            Element::Vertex(vertex) => holds(body.positions[vertex as usize]),
            Element::Edge(ends) => {
                let [a, b] = body.at(ends).map(|end| self.camera.project(end));
                body.at(ends).into_iter().all(holds) && is_negligible(area.shares([a, b])[1] * a.distance(b))
            }
            Element::Face(face) => {
                let outside =
                    |triangle: [DVec3; 3]| area.areas(&triangle.map(|at| self.camera.project(at)), &[])[1];
                sides(&body.faces[face as usize]).map(Element::Edge).all(encloses)
                    && is_negligible(fan(body, face).map(outside).sum())
            }
            Element::Object => {
                body.positions.iter().copied().all(holds)
                    && body.segments.iter().copied().map(Element::Edge).all(encloses)
                    && (0..body.faces.len() as u32).map(Element::Face).all(encloses)
            }
        }
    }

    pub(super) fn is_visible(&self, point: DVec3) -> bool {
        clip_segment([point; 2], &self.frustum).is_some()
            && self.shadows.iter().all(|shadow| shadow.on_segment([point; 2]).is_none())
    }

    pub(super) fn visible_pieces(&self, [a, b]: [DVec3; 2]) -> Vec<[DVec3; 2]> {
        let Some(in_view) = clip_segment([a, b], &self.frustum) else { return Vec::new() };
        let hidden = self.shadows.iter().filter_map(|shadow| shadow.on_segment([a, b])).collect();
        subtract(in_view, hidden).into_iter().map(|span| span.map(|share| a.lerp(b, share))).collect()
    }

    fn visible_area(&self, area: &Area, triangle: [DVec3; 3]) -> f64 {
        let Some(plane) = facing_plane(&self.camera, &triangle) else { return 0.0 };
        let outline = self.outline(&triangle);
        let unhidden = area.areas(&outline, &[])[0];
        if unhidden == 0.0 || self.shadows.is_empty() {
            return unhidden;
        }
        let extent = extent(&outline);
        let holes = self.shadows.iter().filter_map(|shadow| shadow.on_plane(&self.camera, plane, extent));
        area.areas(&outline, &holes.collect::<Vec<_>>())[0]
    }

    /// The part of a triangle that is in view, on the screen.
    pub(super) fn outline(&self, triangle: &[DVec3; 3]) -> Vec<DVec2> {
        clip_to_frustum(&self.frustum, triangle)
            .into_iter()
            .map(|corner| self.camera.project(corner))
            .collect()
    }
}

impl Body {
    pub(super) fn at<const N: usize>(&self, vertices: [u32; N]) -> [DVec3; N] {
        vertices.map(|vertex| self.positions[vertex as usize])
    }
}

pub(super) fn fan(body: &Body, face: u32) -> impl Iterator<Item = [DVec3; 3]> {
    let corners = &body.faces[face as usize];
    corners[1..].windows(2).map(|side| body.at([corners[0], side[0], side[1]]))
}

/// Whether the body is made of such elements, rather than only bounded by them.
fn is_primitive_of(body: &Body, element: Element) -> bool {
    match element {
        Element::Vertex(_) => body.faces.is_empty() && body.segments.is_empty(),
        Element::Edge(_) => body.faces.is_empty(),
        Element::Face(_) | Element::Object => true,
    }
}
