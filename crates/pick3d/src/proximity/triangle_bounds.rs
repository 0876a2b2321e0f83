//! Lower bounds on the distances of several triangles at once, in f32.
//!
//! Each is the distance of a plane that has a triangle behind it. Rounding can only choose a worse plane.

use fearless_simd::prelude::*;

/// Bounds the error of a transformed vertex and then of its distance from a plane, relative to the terms' lengths.
pub(super) const ERROR: f32 = 8.0 * f32::EPSILON;

/// How far a ball surely travels before it touches each triangle, by conservative advancement (Mirtich 1996).
#[inline(always)]
pub(super) fn advance<S: Simd, V: SimdFloat<S, Element = f32>>(
    corners: [[V; 3]; 3],
    is_kept: V::Mask,
    [radius, spread]: [f32; 2],
    limit: f32,
    slack: f32,
) -> V {
    const STEPS: usize = 3;
    let [a, b, c] = corners;
    let never = V::splat(a[0].token(), f32::INFINITY);
    let mut travel =
        ((a[2].min(b[2]).min(c[2]) - (radius + slack)) * ((1.0 - ERROR) / (1.0 + spread))).max(0.0);
    // Most pass to one side of the widest that the ball gets.
    let reach = limit * spread * (1.0 + ERROR) + radius + slack;
    for axis in 0..2 {
        let beside = a[axis].min(b[axis]).min(c[axis]).max(-a[axis].max(b[axis]).max(c[axis]));
        travel = beside.simd_gt(reach).select(never, travel);
    }
    let mut is_open = is_kept;
    for _ in 0..STEPS {
        is_open &= !travel.simd_gt(limit);
        if !is_open.any_true() {
            break;
        }
        let mut moved = corners;
        for corner in &mut moved {
            corner[2] -= travel;
        }
        let (towards, distance) = plane_towards(moved);
        let gap = distance - travel.mul_add(spread + ERROR, radius + slack);
        let rate = towards[2] + (spread + ERROR);
        let farther = rate.simd_gt(0.0).select(travel + gap / rate, never);
        travel = gap.simd_gt(0.0).select(farther, travel);
        is_open &= gap.simd_gt(0.0);
    }
    travel
}

/// About the closest point of each triangle to the origin.
pub(super) struct Closest<V> {
    /// At any length. Over a triangle it is the normal, which is more exact than the point.
    pub(super) towards: [V; 3],
    /// However rounding has chosen it, it is on the triangle.
    pub(super) point: [V; 3],
}

impl<V> Closest<V> {
    #[inline(always)]
    pub(super) fn of<S: Simd>([a, b, c]: [[V; 3]; 3]) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        let (u, v) = (difference(b, a), difference(c, a));
        let (uu, uv, vv, au, av) = (dot(u, u), dot(u, v), dot(v, v), dot(a, u), dot(a, v));
        let (zero, one) = (V::splat(uu.token(), 0.0), V::splat(uu.token(), 1.0));
        // On each side, the closest point's share of the way, and how much its squared distance is above the first corner's.
        let ((on_ab, ab), (on_ac, ac)) = (least_between(uu, au), least_between(vv, av));
        let (on_bc, bc) = least_between((uu - uv) + (vv - uv), (av - au) + (uv - uu));
        let (is_ac, is_bc) = (ac.simd_lt(ab), (bc + au.mul_add(2.0, uu)).simd_lt(ab.min(ac)));
        let s = is_bc.select(one - on_bc, is_ac.select(zero, on_ab));
        let t = is_bc.select(on_bc, is_ac.select(on_ac, zero));
        // The weights of the origin's foot, times the normal's squared length.
        let (second, third, normal) = (uv.mul_sub(av, vv * au), uv.mul_sub(au, uu * av), cross(u, v));
        let whole = dot(normal, normal);
        let is_over = second.min(third).min(whole - second - third).simd_gt(f32::MIN_POSITIVE);
        let (mut towards, mut point, share) = (scaled(normal, one.copysign(dot(normal, a))), a, one / whole);
        let (over_s, over_t) = (second * share, third * share);
        for axis in 0..3 {
            let on_side = u[axis].mul_add(s, v[axis].mul_add(t, a[axis]));
            towards[axis] = is_over.select(towards[axis], on_side);
            point[axis] = is_over.select(u[axis].mul_add(over_s, v[axis].mul_add(over_t, a[axis])), on_side);
        }
        Self { towards, point }
    }
}

/// The unit vector towards about the closest point of each triangle, and how far along it the triangle starts.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn plane_towards<S: Simd, V: SimdFloat<S, Element = f32>>([a, b, c]: [[V; 3]; 3]) -> ([V; 3], V) {
    let closest = Closest::of([a, b, c]).towards;
    // Whatever underflow leaves of a direction that is too short, it must not come out longer than 1.
    let squared = dot(closest, closest);
    let scale = squared
        .simd_gt(f32::MIN_POSITIVE / f32::EPSILON)
        .select(squared.sqrt().recip(), V::splat(squared.token(), 0.0));
    (scaled(closest, scale), dot(closest, a).min(dot(closest, b)).min(dot(closest, c)) * scale)
}

/// The `x` from 0 to 1 at which `square * x² + 2 * linear * x` is least, and that value.
#[inline(always)]
fn least_between<S: Simd, V: SimdFloat<S, Element = f32>>(square: V, linear: V) -> (V, V) {
    let x = (-linear / (square + f32::MIN_POSITIVE)).max(0.0).min(1.0);
    (x, x * square.mul_add(x, linear + linear))
}

#[inline(always)]
pub(super) fn dot<S: Simd, V: SimdFloat<S, Element = f32>>(a: [V; 3], b: [V; 3]) -> V {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
fn cross<S: Simd, V: SimdFloat<S, Element = f32>>(a: [V; 3], b: [V; 3]) -> [V; 3] {
    [a[1].mul_sub(b[2], a[2] * b[1]), a[2].mul_sub(b[0], a[0] * b[2]), a[0].mul_sub(b[1], a[1] * b[0])]
}

#[inline(always)]
fn difference<S: Simd, V: SimdFloat<S, Element = f32>>(a: [V; 3], b: [V; 3]) -> [V; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn scaled<S: Simd, V: SimdFloat<S, Element = f32>>(a: [V; 3], factor: V) -> [V; 3] {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}
