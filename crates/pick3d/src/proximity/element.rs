//! A primitive or a shape as convex pieces, which are split until sections, cut-outs and curves are settled.

use std::ops::Range;

use glam::{DVec3, DVec4};

use super::hit::{Site, Spot};
use crate::geometry::{AlphaMask, TessPatch};
use crate::intersect::Shape;
use crate::math::{ROUNDING, clipped, greatest_stretch, length, plane_distance, unit, weight_gradients};
use crate::traverse::{Instance, QueryContext};

/// One primitive of an instance, or all of its shape.
pub(super) struct Element<'a> {
    pub(super) instance: &'a Instance<'a>,
    kind: ElementKind<'a>,
}

enum ElementKind<'a> {
    Primitive {
        index: u32,
        corners: &'a [DVec3],
    },
    Masked {
        index: u32,
        corners: [DVec3; 3],
        mask: &'a AlphaMask,
        /// The texel coordinates of each corner, and as functions of position.
        axes: [(DVec3, DVec4); 2],
    },
    Shape {
        shape: &'a Shape,
        /// Of the instance.
        origin: DVec3,
        stretch: f64,
    },
}

/// Part of an element: all of it that the sections keep lies within `margin` of a convex polygon.
pub(super) struct Piece {
    /// There may be just one or two.
    pub(super) corners: Vec<DVec3>,
    pub(super) margin: f64,
    kind: PieceKind,
}

enum PieceKind {
    Exact,
    /// The part of a triangle that shows these texels.
    Texels([Range<f64>; 2]),
    /// A whole sphere or capsule, whose surface is just the margin away.
    Round,
    Patch(TessPatch),
}

/// What an element makes of the point of one of its pieces that a search has come to.
pub(super) enum Verdict {
    Found(Spot),
    Split(Vec<Piece>),
}

impl Piece {
    pub(super) fn point(point: DVec3) -> Self {
        Self { corners: vec![point], margin: 0.0, kind: PieceKind::Exact }
    }

    pub(super) fn is_round(&self) -> bool {
        matches!(self.kind, PieceKind::Round)
    }

    /// Shows `visit` the point, the segment or the triangles that make it up.
    pub(super) fn for_each_simplex(&self, mut visit: impl FnMut(&[DVec3])) {
        match &self.corners[..] {
            [first, rest @ ..] if rest.len() > 2 => {
                rest.windows(2).for_each(|side| visit(&[*first, side[0], side[1]]))
            }
            simplex => visit(simplex),
        }
    }
}

impl<'a> Element<'a> {
    /// `corners` are in the instance's world.
    pub(super) fn primitive(
        context: &QueryContext<'a>,
        instance: &'a Instance<'a>,
        index: u32,
        corners: &'a [DVec3],
    ) -> Self {
        let masked = || {
            let masked = context.triangle_mask(instance.record, || instance.primitives()?.triangle(index))?;
            let corners: [DVec3; 3] = corners.try_into().ok()?;
            let [_, second, third] = weight_gradients(corners);
            let axes = masked.corners.map(|at| {
                let gradient = second * (at.y - at.x) + third * (at.z - at.x);
                (at, gradient.extend(at.x - gradient.dot(corners[0])))
            });
            Some(ElementKind::Masked { index, corners, mask: masked.mask, axes })
        };
        Self { instance, kind: masked().unwrap_or(ElementKind::Primitive { index, corners }) }
    }

    pub(super) fn shape(instance: &'a Instance<'a>, shape: &'a Shape, origin: DVec3) -> Self {
        let stretch = greatest_stretch(instance.transform.matrix3);
        Self { instance, kind: ElementKind::Shape { shape, origin, stretch } }
    }

    /// Its prim index and corners, if it is a primitive from which nothing is taken.
    #[inline]
    pub(super) fn as_whole(&self) -> Option<(u32, &'a [DVec3])> {
        let ElementKind::Primitive { index, corners } = self.kind else { return None };
        corners.iter().all(|&corner| self.keeps(corner)).then_some((index, corners))
    }

    #[inline]
    fn keeps(&self, point: DVec3) -> bool {
        self.instance.sections.iter().all(|&plane| plane_distance(plane, point) >= 0.0)
    }

    /// A margin below this is as good as none.
    pub(super) fn tolerance(&self) -> f64 {
        4.0 * self.instance.error_bound
    }

    pub(super) fn pieces(&self) -> Vec<Piece> {
        match self.kind {
            ElementKind::Primitive { corners, .. } => Vec::from_iter(self.flat(corners, PieceKind::Exact)),
            ElementKind::Masked { corners, axes, .. } => {
                let texels = axes.map(|(at, _)| {
                    let first = at.min_element().floor();
                    first..at.max_element().ceil().max(first + 1.0)
                });
                Vec::from_iter(self.flat(&corners, PieceKind::Texels(texels)))
            }
            ElementKind::Shape { .. } => self.round().map_or_else(|| self.patches(), |round| vec![round]),
        }
    }

    fn flat(&self, corners: &[DVec3], kind: PieceKind) -> Option<Piece> {
        let kept = clipped(corners, self.instance.sections.iter().copied());
        let is_left = !kept.is_empty() && !self.instance.only_meets_a_section(corners);
        is_left.then_some(Piece { corners: kept, margin: 0.0, kind })
    }

    /// `None` unless it is a sphere or a capsule, and its transform leaves it one.
    fn round(&self) -> Option<Piece> {
        let (core, radius, stretch) = match self.kind {
            ElementKind::Shape { shape: Shape::Sphere(it), stretch, .. } => {
                (vec![it.center()], it.radius(), stretch)
            }
            ElementKind::Shape { shape: Shape::Capsule(it), stretch, .. } => {
                (it.ends().into(), it.radius(), stretch)
            }
            _ => return None,
        };
        let transform = &self.instance.transform;
        let is_uniform = 1.0 - (transform.matrix3 / stretch).determinant().abs() <= 4.0 * ROUNDING;
        is_uniform.then(|| Piece {
            corners: core.into_iter().map(|end| transform.transform_point3(end.into())).collect(),
            margin: radius * stretch,
            kind: PieceKind::Round,
        })
    }

    /// The coarsest tessellation of a shape.
    pub(super) fn patches(&self) -> Vec<Piece> {
        let ElementKind::Shape { shape, origin, .. } = self.kind else { return Vec::new() };
        let patches = self.instance.tess_patches(shape, origin, 0.0);
        let (Shape::Plane(_), [whole]) = (shape, &patches[..]) else { return self.pieces_of(patches) };
        // A plane's square is so large that it would round what is near. So it is a small one with rings round it.
        let (mut outer, focus) =
            (whole.corners(), self.instance.record.world_to_object.point_to_object(origin));
        let (half_side, mut rings) = (length(outer[1] - outer[0]) / 2.0, Vec::new());
        for inner in
            [1e-3, 1e-6].into_iter().flat_map(|share| TessPatch::all_of(shape, focus, share * half_side))
        {
            let inner = inner.corners();
            rings.extend(
                [[0, 1], [1, 2], [2, 3], [3, 0]].map(|[a, b]| [inner[a], outer[a], outer[b], inner[b]]),
            );
            outer = inner;
        }
        self.pieces_of(rings.into_iter().chain([outer]).map(TessPatch::Flat))
    }

    /// `None` unless it is a patch that can be made finer.
    pub(super) fn halves(&self, piece: &Piece) -> Option<Vec<Piece>> {
        let PieceKind::Patch(patch) = &piece.kind else { return None };
        patch.halves().filter(|_| piece.margin > self.tolerance()).map(|halves| self.pieces_of(halves))
    }

    fn pieces_of(&self, patches: impl IntoIterator<Item = TessPatch>) -> Vec<Piece> {
        let ElementKind::Shape { stretch, .. } = self.kind else { return Vec::new() };
        let piece = |patch: TessPatch| {
            let margin = patch.deviation() * stretch;
            let planes = self.instance.sections.iter().map(|plane| plane.with_w(plane.w + margin));
            let corners = clipped(&self.corners_of(&patch), planes);
            (!corners.is_empty()).then_some(Piece { corners, margin, kind: PieceKind::Patch(patch) })
        };
        patches.into_iter().filter_map(piece).collect()
    }

    fn corners_of(&self, patch: &TessPatch) -> [DVec3; 4] {
        patch.corners().map(|corner| self.instance.transform.transform_point3(corner))
    }

    /// How far a piece reaches along a unit vector. A shape is convex, so none of it is beyond its support.
    pub(super) fn reach(&self, piece: &Piece, dir: DVec3) -> f64 {
        let own = piece.corners.iter().map(|corner| corner.dot(dir)).fold(f64::MIN, f64::max) + piece.margin;
        let ElementKind::Shape { shape, .. } = self.kind else { return own };
        own.min(self.instance.support(shape, dir).dot(dir))
    }

    /// `point` is on the piece's polygon. For a round piece, `outward` leads from there to the surface, if that is known.
    pub(super) fn judge(&self, piece: &Piece, point: DVec3, outward: Option<DVec3>) -> Verdict {
        let found = |point, site| Verdict::Found(Spot { point, site });
        match (&piece.kind, &self.kind) {
            (PieceKind::Texels(texels), &ElementKind::Masked { index, mask, axes, .. }) => {
                let functions = axes.map(|(_, function)| function);
                let block = mask.block([0, 1].map(|axis| {
                    let Range { start, end } = texels[axis];
                    plane_distance(functions[axis], point).floor().min(end - 1.0).max(start)
                }));
                if block.is_opaque {
                    return found(point, Site::Primitive(index));
                }
                Verdict::Split(outside_block(&piece.corners, functions, texels.clone(), &block.texels))
            }
            (PieceKind::Round, _) => {
                let on_surface = outward.map(|normal| (point + normal * piece.margin, normal));
                match on_surface.filter(|&(point, _)| self.keeps(point)) {
                    Some((point, normal)) => found(point, Site::Shape { normal }),
                    None => Verdict::Split(self.patches()),
                }
            }
            (PieceKind::Patch(patch), _) => self.halves(piece).map_or_else(
                || {
                    let [a, b, c, d] = patch.corners();
                    let normal = self.instance.record.world_to_object.normal_to_world((c - a).cross(d - b));
                    found(point, Site::Shape { normal: unit(normal).unwrap_or_default() })
                },
                Verdict::Split,
            ),
            (_, &(ElementKind::Primitive { index, .. } | ElementKind::Masked { index, .. })) => {
                found(point, Site::Primitive(index))
            }
            (_, ElementKind::Shape { .. }) => Verdict::Split(Vec::new()),
        }
    }
}

/// What is left of a polygon that shows some texels, once a block of them is taken out.
fn outside_block(
    corners: &[DVec3],
    functions: [DVec4; 2],
    mut texels: [Range<f64>; 2],
    block: &[Range<f64>; 2],
) -> Vec<Piece> {
    let (mut pieces, mut rest) = (Vec::new(), corners.to_vec());
    for axis in 0..2 {
        let from = |texel: f64| functions[axis] - DVec4::W * texel;
        let Range { start, end } = texels[axis];
        let inner = block[axis].start.max(start)..block[axis].end.min(end);
        for (range, plane) in [(start..inner.start, -from(inner.start)), (inner.end..end, from(inner.end))] {
            if !range.is_empty() {
                texels[axis] = range;
                let kind = PieceKind::Texels(texels.clone());
                pieces.push(Piece { corners: clipped(&rest, [plane]), margin: 0.0, kind });
                rest = clipped(&rest, [-plane]);
            }
        }
        texels[axis] = inner;
    }
    pieces.retain(|piece| !piece.corners.is_empty());
    pieces
}

/// Whether a primitive can be met at all: it is finite, and has area if it is a triangle.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn is_sound(corners: &[DVec3]) -> bool {
    match *corners {
        [a, b, c] => (f64::MIN_POSITIVE..=f64::MAX).contains(&(b - a).cross(c - a).abs().element_sum()),
        _ => corners.iter().all(|corner| corner.is_finite()),
    }
}
