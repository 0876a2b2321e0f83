//! The choice of instruction set, and the shuffles that several kernels share.

use fearless_simd::{Level, f32x8, prelude::*};

/// Evaluates an expression compiled for the widest SIMD level that this machine has.
///
/// Whatever it calls with the token must be `#[inline(always)]`, closures included, or it is compiled for the
/// baseline and runs several times slower.
macro_rules! with_simd {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::math::simd::level(), $simd => $body)
    };
}
pub(crate) use with_simd;

#[inline]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(forced) = *FORCED.read().unwrap() {
        return forced;
    }
    Level::new()
}

/// The x, y and z of eight four-lane points, given in pairs.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(pairs: [f32x8<S>; 4]) -> [f32x8<S>; 3] {
    let (first_xz, first_y) = pairs[0].deinterleave(pairs[1]);
    let (second_xz, second_y) = pairs[2].deinterleave(pairs[3]);
    let (x, z) = first_xz.deinterleave(second_xz);
    [x, first_y.unzip_low(second_y), z]
}

#[cfg(test)]
static FORCED: std::sync::RwLock<Option<Level>> = std::sync::RwLock::new(None);

/// The result of `run` at every level that this machine has, the portable one included.
#[cfg(test)]
pub(crate) fn at_every_level<T>(run: impl Fn() -> T) -> Vec<(Level, T)> {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let best = Level::new();
    let levels = [
        Some(Level::fallback()),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_sse2().map(Level::Sse2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        best.as_sse4_2().map(Level::Sse4_2),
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
