//! Rays timed one by one, as a user waits for them.

use std::hint::black_box;
use std::time::Instant;

use crate::Library;

/// Several times the last cache level of a desktop processor.
const SWEPT_BYTES: usize = 128 << 20;
const CACHE_LINE: usize = 64;
const COLD_RAYS: usize = 200;

/// The seconds of the slowest ray in a hundred, with one reading of the clock.
pub(crate) fn slowest_percentile<L: Library>(scene: &L::Scene, rays: &[L::Ray]) -> f64 {
    let mut seconds: Vec<_> = rays.iter().map(|ray| time_one::<L>(scene, ray)).collect();
    let rank = seconds.len() * 99 / 100;
    *seconds.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// The median seconds of a ray that hits, when other work has just emptied the caches.
pub(crate) fn cold<L: Library>(scene: &L::Scene, rays: &[L::Ray]) -> f64 {
    let mut other_work = vec![0_u8; SWEPT_BYTES];
    let hitting = rays.iter().filter(|ray| L::cast(scene, ray).is_hit()).take(COLD_RAYS);
    let mut seconds: Vec<_> = hitting
        .map(|ray| {
            black_box(&mut other_work).iter_mut().step_by(CACHE_LINE).for_each(|byte| *byte ^= 1);
            time_one::<L>(scene, ray)
        })
        .collect();
    seconds.sort_by(f64::total_cmp);
    seconds.get(seconds.len() / 2).copied().unwrap_or(f64::NAN)
}

fn time_one<L: Library>(scene: &L::Scene, ray: &L::Ray) -> f64 {
    let start = Instant::now();
    black_box(L::cast(black_box(scene), ray));
    start.elapsed().as_secs_f64()
}
