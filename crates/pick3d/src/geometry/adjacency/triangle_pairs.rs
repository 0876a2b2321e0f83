//! Finds again the quads of a mesh that was stored as triangles.

use std::collections::HashMap;

use glam::DVec3;

use super::half_edges::HalfEdge;
use crate::geometry::mesh::Mesh;
use crate::geometry::topology::sorted;
use crate::math::unit;

/// The cosine of 60 degrees. No quad folds by more, so an edge that does is a crease.
const LEAST_FLATNESS: f64 = 0.5;
/// The cosines of 35 and 15 degrees: the sharpest corner of a quad, and of one that the order of the faces vouches for.
const SHARPEST: [f64; 2] = [0.819, 0.966];
/// How many pairs before and after two faces must look like quads too, for their order to vouch for them.
const RUN: u32 = 4;
/// Short of that, two consecutive faces still win over a pair that is this much squarer.
const CONSECUTIVE: f64 = 4.0;

/// Each triangle chooses a neighbour, and two that choose each other are a quad. So no answer depends on an earlier one.
///
/// It reads the vertices as they were first given, so a pose changes nothing.
pub(crate) struct TrianglePairs<'a> {
    mesh: &'a Mesh,
    choices: HashMap<u32, Option<u32>>,
}

impl<'a> TrianglePairs<'a> {
    pub(crate) fn new(mesh: &'a Mesh) -> Self {
        Self { mesh, choices: HashMap::new() }
    }

    /// The other half of a triangle's quad.
    pub(crate) fn partner(&mut self, face: u32) -> Option<u32> {
        self.choice(face).filter(|&other| self.choice(other) == Some(face))
    }

    /// Whether the two triangles at an edge fold by more than a quad could.
    pub(crate) fn is_crease(&self, [first, second]: [HalfEdge; 2]) -> bool {
        flatness(self.corners([first, second])).is_some_and(|cosine| cosine < LEAST_FLATNESS)
    }

    fn choice(&mut self, face: u32) -> Option<u32> {
        if let Some(&known) = self.choices.get(&face) {
            return known;
        }
        let mesh = self.mesh;
        let options = mesh.half_edges_of_face(face).take(3).filter_map(|own| {
            let mut along = mesh.half_edges_along(own.ends).filter(|&it| !mesh.is_collapsed(it));
            let mut pair = [along.next()?, along.next().filter(|_| along.next().is_none())?];
            pair.sort_by_key(|half_edge| half_edge.face);
            let faces = [pair[0].face?, pair[1].face?];
            let is_plain = faces.contains(&face) && pair.iter().all(|&it| mesh.is_side_of_triangle(it));
            (is_plain && mesh.group_of(faces[0]) == mesh.group_of(faces[1])).then_some(())?;
            Some((self.cost(pair, faces)?, sorted(own.ends), faces[usize::from(faces[0] == face)]))
        });
        let choice = options.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|option| option.2);
        self.choices.insert(face, choice);
        choice
    }

    /// How far two triangles are from a flat rectangle, or `None` if they are no quad.
    fn cost(&self, pair: [HalfEdge; 2], [first, second]: [u32; 2]) -> Option<f64> {
        let corners = self.corners(pair);
        let flatness = flatness(corners).filter(|&cosine| cosine >= LEAST_FLATNESS)?;
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| unit(corners[(at + 1) % 4] - corners[at]));
        let [a, b, c, d] = [a?, b?, c?, d?];
        let cosines = [a.dot(b), b.dot(c), c.dot(d), d.dot(a)].map(f64::abs);
        let is_convex = b.cross(c).dot(d.cross(a)) > 0.0;
        let is_within = |limit| is_convex && cosines.iter().all(|&cosine| cosine <= limit);
        let is_consecutive = first + 1 == second;
        if is_consecutive && is_within(SHARPEST[1]) && self.starts_a_pair_in_a_run(first) {
            return Some(-1.0);
        }
        let cost = cosines.iter().sum::<f64>() + (1.0 - flatness);
        is_within(SHARPEST[0]).then_some(if is_consecutive { cost / CONSECUTIVE } else { cost })
    }

    /// Exporters write a quad's triangles one after the other. Unlike in a strip or a fan, the faces before and after then
    /// seldom touch them.
    fn starts_a_pair_in_a_run(&self, face: u32) -> bool {
        let corners = |face| self.mesh.prims_of_face(face).first().map(|&it| self.mesh.welded_corners(it));
        // `None` beyond the first and last face.
        let touches_next = |face: Option<u32>| {
            let (own, next) = (corners(face?)?, corners(face? + 1)?);
            Some(own.iter().filter(|corner| next.contains(corner)).count() >= 2)
        };
        let around = |offset| [face.checked_sub(offset), Some(face + offset)].map(touches_next);
        !around(1).contains(&Some(true)) && (1..=RUN).all(|pair| !around(2 * pair).contains(&Some(false)))
    }

    /// Of the quad, from one end of its diagonal.
    fn corners(&self, pair: [HalfEdge; 2]) -> [DVec3; 4] {
        let [a, c] = sorted(pair[0].ends).map(|welded| self.mesh.vertex_of_welded(welded));
        let [b, d] = pair.map(|half_edge| self.mesh.tip_of(half_edge));
        [a, b, c, d].map(|vertex| self.mesh.topology().original.get(vertex))
    }
}

/// The cosine of a quad's fold along the diagonal from its first corner.
fn flatness([a, b, c, d]: [DVec3; 4]) -> Option<f64> {
    Some(unit((b - a).cross(c - a))?.dot(unit((c - a).cross(d - a))?))
}
