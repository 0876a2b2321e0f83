//! The choice of instruction set, and the shuffles that several kernels share.

use fearless_simd::{Level, f32x8, f64x4, i32x8, mask32x8, prelude::*};

/// Evaluates an expression compiled for the widest SIMD level that this machine has.
///
/// Whatever it calls with the token must be `#[inline(always)]`, closures included, or it is compiled for the
/// baseline and runs several times slower.
///
/// `fearless_simd::dispatch!` would add a copy of each kernel for SSE4.2, which few machines stop at, and on ARM a
/// portable one for every crate that is built with this one's tests. Each copy takes minutes to optimise.
macro_rules! with_simd {
    ($simd:pat => $body:expr) => {
        match $crate::base::simd::level() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512(token) => $crate::base::with_simd!(@at token, $simd => $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2(token) => $crate::base::with_simd!(@at token, $simd => $body),
            #[cfg(all(test, not(target_arch = "x86_64")))]
            fearless_simd::Level::Fallback(token) => $crate::base::with_simd!(@at token, $simd => $body),
            _ => $crate::base::with_simd!(@at $crate::base::simd::baseline(), $simd => $body),
        }
    };
    (@at $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $body)
    }};
}
pub(crate) use with_simd;

/// The level that every machine of the target has.
#[inline(always)]
pub(crate) fn baseline() -> impl Simd {
    #[cfg(all(target_feature = "sse2", target_feature = "fxsr"))]
    return Level::baseline().as_sse2().expect("the target has it");
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    return Level::baseline().as_neon().expect("the target has it");
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return Level::baseline().as_wasm_simd128().expect("the target has it");
    #[cfg(not(any(
        all(target_feature = "sse2", target_feature = "fxsr"),
        all(target_arch = "aarch64", target_feature = "neon"),
        all(target_arch = "wasm32", target_feature = "simd128"),
    )))]
    fearless_simd::Fallback::new()
}

/// Runs `work` in a function of its own, so that a loop that seldom calls it neither prepares for it nor gives it
/// registers.
#[inline(never)]
pub(crate) fn out_of_line<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

#[inline]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(forced) = *FORCED.read().unwrap() {
        return forced;
    }
    Level::new()
}

/// A bit for each lane. With AVX2, sixteen lanes are two registers, and taking the bits of each is quicker than packing
/// them into one first.
#[inline(always)]
pub(crate) fn bitmask<S: Simd, M: SimdMask<S, Element = i32>>(mask: M) -> u32 {
    if (M::LEN, S::f32s::LEN) != (16, 8) {
        return mask.to_bitmask() as u32;
    }
    let (lanes, mut bits) = (mask.to_vector(), 0);
    for first in [0, 8] {
        let half = i32x8::from_slice(mask.token(), &lanes.as_slice()[first..][..8]);
        bits |= opaque(mask32x8::from_vector(half).to_bitmask() as u32) << first;
    }
    bits
}

/// The bits of one register's mask, hidden from the compiler, which on x86 would pack it with the next register's.
#[inline(always)]
pub(crate) fn opaque(bits: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: there is no instruction.
    unsafe {
        let mut bits = bits;
        std::arch::asm!("/* {:e} */", inout(reg) bits, options(pure, nomem, nostack, preserves_flags));
        bits
    }
    #[cfg(not(target_arch = "x86_64"))]
    bits
}

/// `a.min(b)`. WebAssembly's own minimum takes eight x86 instructions to get NaN and -0 right, and its `pmin` one.
#[inline(always)]
pub(crate) fn least<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    #[cfg(target_feature = "simd128")]
    {
        use std::arch::wasm32::{f32x4, f32x4_extract_lane as lane, f32x4_pmin};
        #[inline(always)]
        fn pmin<S: Simd>(a: fearless_simd::f32x4<S>, b: fearless_simd::f32x4<S>) -> fearless_simd::f32x4<S> {
            let least = f32x4_pmin(f32x4(b[0], b[1], b[2], b[3]), f32x4(a[0], a[1], a[2], a[3]));
            [lane::<0>(least), lane::<1>(least), lane::<2>(least), lane::<3>(least)].simd_into(a.simd)
        }
        let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
        pmin(a_low, b_low).combine(pmin(a_high, b_high))
    }
    #[cfg(not(target_feature = "simd128"))]
    a.min(b)
}

/// `a.max(b)`, as quickly as [`least`].
#[inline(always)]
pub(crate) fn greatest<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    if cfg!(target_feature = "simd128") { -least(-a, -b) } else { a.max(b) }
}

/// The x, y and z of eight four-lane points, given in pairs: the first with the fifth, and so on.
#[inline(always)]
pub(crate) fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 3] {
    let (first_xy, first_z) = zip_halves(a, b);
    let (second_xy, second_z) = zip_halves(c, d);
    let (x, y) = zip_halves::<S, f64x4<S>>(first_xy.bitcast(), second_xy.bitcast());
    let (z, _) = zip_halves::<S, f64x4<S>>(first_z.bitcast(), second_z.bitcast());
    [x.bitcast(), y.bitcast(), z.bitcast()]
}

/// The reverse of [`transpose`]. The fourth lane of each point holds anything.
#[inline(always)]
pub(crate) fn interleave<S: Simd>([x, y, z]: [f32x8<S>; 3]) -> [f32x8<S>; 4] {
    let ((first_xy, second_xy), (first_z, second_z)) = (zip_halves(x, y), zip_halves(z, z));
    let (a, b) = zip_halves::<S, f64x4<S>>(first_xy.bitcast(), first_z.bitcast());
    let (c, d) = zip_halves::<S, f64x4<S>>(second_xy.bitcast(), second_z.bitcast());
    [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()]
}

/// Interleaves within each half, since crossing between halves is slow.
#[inline(always)]
fn zip_halves<S: Simd, V: SimdSplit<S, Split: SimdCombine<S, Combined = V>>>(a: V, b: V) -> (V, V) {
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    (
        a_low.zip_low(b_low).combine(a_high.zip_low(b_high)),
        a_low.zip_high(b_low).combine(a_high.zip_high(b_high)),
    )
}

#[cfg(test)]
static FORCED: std::sync::RwLock<Option<Level>> = std::sync::RwLock::new(None);

/// The result of `run` at every level that this machine has. x86-64 leaves out the portable one, which is the slowest to
/// compile, since it has other levels to compare.
#[cfg(test)]
pub(crate) fn at_every_level<T>(run: impl Fn() -> T) -> Vec<(Level, T)> {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let best = Level::new();
    let levels = [
        #[cfg(not(target_arch = "x86_64"))]
        Some(Level::fallback()),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_sse2().map(Level::Sse2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_avx2().map(Level::Avx2),
        Some(best),
    ];
    let run_at = |level| {
        *FORCED.write().unwrap() = Some(level);
        (level, run())
    };
    levels.into_iter().flatten().map(run_at).collect()
}
