//! Vertices, in the precision in which they came.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, f64x4, i32x8, prelude::*};
use glam::DVec3;

use super::edit::Renumbering;
use crate::base::{
    Buffer, Error, Scalar, Strided, check_count, collect_in_huge_pages, count_visits, least, prefetch,
    vec_in_huge_pages, with_simd,
};
use crate::bvh::{BvhFrame, PrimRef};
use crate::math::{Bounds, ROUNDING};

/// Three coordinates for each vertex and a spare one at the end, so that any vertex loads as four lanes.
#[derive(Clone, Debug)]
pub(crate) enum Positions {
    F32(Buffer<f32>),
    F64(Buffer<f64>),
}

/// Evaluates an expression with the coordinates as a slice of their own type.
macro_rules! with_coordinates {
    ($positions:expr, $coordinates:ident => $body:expr) => {
        match $positions {
            $crate::geometry::Positions::F32($coordinates) => $body,
            $crate::geometry::Positions::F64($coordinates) => $body,
        }
    };
}
pub(crate) use with_coordinates;

impl Positions {
    pub(crate) fn new<S: Scalar>(points: &[impl Copy + Into<[S; 3]>]) -> Self {
        fn flatten<S: Scalar, C: Coordinate>(points: &[impl Copy + Into<[S; 3]>]) -> Buffer<C> {
            let mut flat = collect_in_huge_pages(std::iter::repeat_n(C::default(), 3 * points.len() + 1));
            store(&mut flat, points);
            flat.into()
        }
        if S::IS_DOUBLE { Self::F64(flatten(points)) } else { Self::F32(flatten(points)) }
    }

    pub(crate) fn from_strided(points: Strided<'_>) -> Result<Self, Error> {
        fn flatten<C: Coordinate>(points: Strided<'_>) -> Buffer<C> {
            let mut flat = vec_in_huge_pages(3 * points.count + 1);
            (0..points.count).for_each(|vertex| flat.extend(points.get::<3>(vertex).map(C::narrow)));
            flat.push(C::default());
            flat.into()
        }
        check_count(points.count, "the vertices")?;
        points.check::<3>("the positions")?;
        Ok(if points.fits_f32() { Self::F32(flatten(points)) } else { Self::F64(flatten(points)) })
    }

    /// From three coordinates for each vertex.
    pub(crate) fn of_doubles(mut coordinates: Vec<f64>) -> Self {
        coordinates.push(0.0);
        Self::F64(coordinates.into())
    }

    /// Replaces some vertices, which must exist. None is rounded: a whole new set brings its own precision, and a
    /// part that `f32` cannot hold makes all of them `f64`.
    pub(super) fn write<S: Scalar>(&mut self, first: usize, points: &[impl Copy + Into<[S; 3]>]) {
        if points.len() == self.len() && S::IS_DOUBLE != matches!(self, Self::F64(_)) {
            *self = Self::new(points);
            return;
        }
        if S::IS_DOUBLE {
            self.widen_for(points.iter().flat_map(|&point| point.into()).map(|value: S| value.into()));
        }
        with_coordinates!(self, coordinates => store(&mut coordinates.make_mut()[3 * first..], points));
    }

    /// Follows an edit, given the vertices that it adds or moves. None is rounded.
    pub(super) fn mend(
        &mut self,
        vertices: &Renumbering,
        points: impl Iterator<Item = (u32, DVec3)> + Clone,
    ) {
        fn mend<C: Coordinate>(coordinates: &mut Buffer<C>, count: usize, points: Vec<(u32, DVec3)>) {
            coordinates.resize(3 * count + 1, C::default());
            let targets = coordinates.make_mut().as_chunks_mut::<3>().0;
            points
                .into_iter()
                .for_each(|(vertex, point)| targets[vertex as usize] = point.to_array().map(C::narrow));
        }
        self.widen_for(points.clone().flat_map(|(_, point)| point.to_array()));
        let points =
            vertices.renumbered().iter().map(|&[old, new]| (new, self.get(old))).chain(points).collect();
        with_coordinates!(self, coordinates => mend(coordinates, vertices.new_count(), points));
    }

    /// Turns all into `f64`, if `f32` cannot hold one of these.
    fn widen_for(&mut self, mut values: impl Iterator<Item = f64>) {
        if let Self::F32(coordinates) = self
            && values.any(|value| f64::from(value as f32) != value && !value.is_nan())
        {
            *self = Self::F64(coordinates.iter().map(|&value| value.into()).collect());
        }
    }

    /// Makes this `count` vertices long, and copies each `[to, from]` from a source of the same precision.
    pub(super) fn copy_from(&mut self, source: &Self, count: usize, pairs: impl Iterator<Item = [u32; 2]>) {
        fn copy<C: Coordinate>(
            target: &mut Buffer<C>,
            source: &Positions,
            count: usize,
            pairs: impl Iterator<Item = [u32; 2]>,
        ) {
            target.resize(3 * count + 1, C::default());
            let points = target.make_mut().as_chunks_mut::<3>().0;
            pairs.for_each(|[to, from]| points[to as usize] = source.get(from).to_array().map(C::narrow));
        }
        with_coordinates!(self, target => copy(target, source, count, pairs));
    }

    /// Starts to fetch scattered vertices, so that the waits overlap.
    pub(super) fn fetch(&self, vertices: impl Iterator<Item = u32>) {
        with_coordinates!(self, all => vertices.for_each(|it| prefetch(all.as_ptr().wrapping_add((it as usize).wrapping_mul(3)))));
    }

    pub(super) fn has_precision_of(&self, other: &Self) -> bool {
        self.rounding() == other.rounding()
    }

    /// Whether the two are one array.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        let address =
            |positions: &Self| with_coordinates!(positions, coordinates => coordinates.as_ptr().addr());
        address(self) == address(other)
    }

    /// How far storing a vertex may have moved it, relative to the size of each coordinate.
    #[inline]
    pub(crate) fn rounding(&self) -> f64 {
        match self {
            Self::F32(_) => f32::EPSILON.into(),
            Self::F64(_) => f64::EPSILON,
        }
    }

    pub(crate) fn len(&self) -> usize {
        with_coordinates!(self, coordinates => coordinates.len() / 3)
    }

    /// NaN for a vertex that does not exist.
    #[inline]
    pub(crate) fn get(&self, vertex: u32) -> DVec3 {
        with_coordinates!(self, coordinates => Coordinate::point(coordinates, vertex))
    }

    #[inline(never)]
    pub(super) fn three(&self, [a, b, c]: [u32; 3]) -> [DVec3; 3] {
        [self.get(a), self.get(b), self.get(c)]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = DVec3> {
        (0..self.len() as u32).map(|vertex| self.get(vertex))
    }

    /// Whether each of these vertices enters the frame unrounded. An f32 does unless it underflows.
    pub(super) fn are_exact_in(&self, vertices: Range<usize>, frame: &BvhFrame) -> bool {
        let Self::F32(coordinates) = self else { return false };
        let least = (f64::from(f32::MIN_POSITIVE) / frame.scale) as f32;
        size_range(&coordinates[3 * vertices.start..3 * vertices.end])[0] >= least
    }

    /// How far a vertex may be from where it was meant to be, relative to the size of its coordinates. It allows for
    /// the few operations that placed it, as well as for the last.
    pub(crate) fn epsilon(&self) -> f64 {
        match self {
            Self::F32(_) => 4.0 * f64::from(f32::EPSILON),
            Self::F64(_) => ROUNDING,
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        count_visits(self.len());
        with_coordinates!(self, coordinates => coordinates.iter().fold(true, |all, value| all & value.is_finite()))
    }

    /// A frame that holds every finite vertex.
    pub(crate) fn frame(&self) -> BvhFrame {
        match self {
            // With no anchor, f32 vertices enter the frame unrounded, as long as its scale is an f32 too.
            Self::F32(coordinates) => {
                let bounds = Bounds::of([DVec3::splat(size_range(coordinates)[1].into())]);
                let BvhFrame { anchor, scale } = BvhFrame::new(&bounds, DVec3::ZERO);
                BvhFrame { anchor, scale: scale.min(1.0 / f64::from(f32::MIN_POSITIVE)) }
            }
            Self::F64(_) => BvhFrame::new(
                &Bounds::of(self.iter()),
                BvhFrame::anchor_among(self.len(), |at| self.get(at as u32)),
            ),
        }
    }
}

fn store<S: Scalar, C: Coordinate>(coordinates: &mut [C], points: &[impl Copy + Into<[S; 3]>]) {
    for (target, &point) in coordinates.as_chunks_mut::<3>().0.iter_mut().zip(points) {
        *target = point.into().map(|coordinate| C::narrow(coordinate.into()));
    }
}

/// The least absolute value that is not zero, or else infinity, and the greatest that is finite, or else zero.
///
/// It compares their bits as integers, which keeps their order and puts NaN last.
fn size_range(values: &[f32]) -> [f32; 2] {
    const INFINITY: i32 = f32::INFINITY.to_bits() as i32;
    let ((chunks, rest), mut last) = (values.as_chunks(), [0.0; 8]);
    last[..rest.len()].copy_from_slice(rest);
    with_simd!(simd => {
        let (zero, infinity) = (i32x8::splat(simd, 0), i32x8::splat(simd, INFINITY));
        let (mut least, mut greatest) = (infinity, zero);
        for chunks in [chunks, &[last]] {
            for chunk in chunks {
                let sizes = f32x8::load_array_ref(simd, chunk).abs().bitcast::<i32x8<_>>();
                least = least.min(sizes.simd_eq(0).select(infinity, sizes));
                greatest = greatest.max(sizes.simd_lt(infinity).select(sizes, zero));
            }
        }
        [least.reduce_min(), greatest.reduce_max()].map(|bits| f32::from_bits(bits as u32))
    })
}

/// `f32` or `f64`, as stored.
pub(super) trait Coordinate: bytemuck::Pod + Default + Into<f64> {
    const MISSING: &'static [Self; 4];
    /// The relative error of a vertex in its frame.
    const ROUNDING: f32;

    fn narrow(value: f64) -> Self;

    /// Two vertices in the frame. The fourth lane of each means nothing.
    fn pair<S: Simd>(simd: S, vertices: [&[Self; 4]; 2], frame: &BvhFrame) -> f32x8<S>;

    #[inline(always)]
    fn lanes(coordinates: &[Self], vertex: u32) -> &[Self; 4] {
        // A branch that is never taken costs less than choosing between two addresses.
        let Some(last) = coordinates.len().checked_sub(4) else { return Self::MISSING };
        let start = (vertex as usize).saturating_mul(3);
        if start > last {
            return missing();
        }
        coordinates[start..].first_chunk().unwrap_or(Self::MISSING)
    }

    #[inline(always)]
    fn point(coordinates: &[Self], vertex: u32) -> DVec3 {
        let &[x, y, z, _] = Self::lanes(coordinates, vertex);
        DVec3::new(x.into(), y.into(), z.into())
    }

    /// The box round some vertices, which is empty if any of them is not finite.
    #[inline(always)]
    fn enclose<S: Simd>(simd: S, coordinates: &[Self], vertices: &[u32], frame: &BvhFrame) -> PrimRef {
        let mirror = f32x8::load_array(simd, [1.0, 1.0, 1.0, 0.0, -1.0, -1.0, -1.0, 0.0]);
        let empty = f32x8::load_array(simd, PrimRef::EMPTY.0);
        let (mut bounds, mut sum) = (empty, f32x8::splat(simd, 0.0));
        for &vertex in vertices {
            let point = Self::pair(simd, [Self::lanes(coordinates, vertex); 2], frame) * mirror;
            (bounds, sum) = (least(bounds, point), sum + point);
        }
        if Self::ROUNDING > 0.0 {
            bounds -= bounds.abs() * Self::ROUNDING;
        }
        let is_finite = sum.is_finite().to_bitmask() & 0b111 == 0b111;
        PrimRef(if is_finite { mirror.simd_eq(0.0).select(empty, bounds) } else { empty }.to_array())
    }
}

#[cold]
fn missing<C: Coordinate>() -> &'static [C; 4] {
    C::MISSING
}

impl Coordinate for f32 {
    const MISSING: &'static [Self; 4] = &[Self::NAN; 4];
    const ROUNDING: f32 = 0.0;

    #[inline(always)]
    fn narrow(value: f64) -> Self {
        value as Self
    }

    #[inline(always)]
    fn pair<S: Simd>(simd: S, [a, b]: [&[Self; 4]; 2], frame: &BvhFrame) -> f32x8<S> {
        let a = f32x4::load_array_ref(simd, a);
        let b = f32x4::load_array_ref(simd, b);
        a.combine(b) * frame.scale as f32
    }
}

impl Coordinate for f64 {
    const MISSING: &'static [Self; 4] = &[Self::NAN; 4];
    const ROUNDING: f32 = f32::EPSILON;

    #[inline(always)]
    fn narrow(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn pair<S: Simd>(simd: S, [a, b]: [&[Self; 4]; 2], frame: &BvhFrame) -> f32x8<S> {
        let anchor = f64x4::load_array(simd, frame.anchor.extend(0.0).to_array());
        let a = (f64x4::load_array_ref(simd, a) - anchor) * frame.scale;
        let b = (f64x4::load_array_ref(simd, b) - anchor) * frame.scale;
        simd.narrow_f64x4(a, b)
    }
}
