//! Damage must give an error or a wrong answer, and nothing worse, even if the checksums were made to fit it.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use pick3d::Scene;
use pick3d_testkit::Random;

use crate::file::{self, baked};
use crate::questions::{answers, edit};
use crate::sample::{sample, sample_with_edits};

/// Many times what the whole sample needs, and far less than one wild number would ask for.
const LARGEST_ALLOCATION: usize = 4 << 20;

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(0) });

struct Watching;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;

/// Returns whether it opened.
fn exercise(mut bytes: Vec<u8>) -> bool {
    file::reseal(&mut bytes);
    LARGEST.set(0);
    let opened = Scene::from_baked(bytes).map(|mut scene| {
        answers(&scene);
        edit(&mut scene);
        answers(&scene);
        let _ = Scene::from_baked(baked(&scene));
    });
    assert!(LARGEST.get() <= LARGEST_ALLOCATION, "{} bytes at once", LARGEST.get());
    opened.is_ok()
}

fn wild_word(random: &mut Random, old: u32) -> u32 {
    // As floats too, and as the upper halves of doubles.
    const ODD: [u32; 9] =
        [0, !0, 1 << 31, !0 >> 1, 0x7f80_0000, 0xff80_0000, 0x7f7f_ffff, 0x7ff0_0000, 0x7fe0_0000];
    match random.below(5) {
        0 => ODD[random.below(ODD.len())],
        1 => random.below(12) as u32,
        2 => random.below(1 << 12) as u32,
        3 => old ^ 1 << random.below(32),
        _ => (random.below(1 << 16) << 16 | random.below(1 << 16)) as u32,
    }
}

/// Damages sections of these kinds, and returns how many of the files opened. `SEEDS` asks for a longer run.
fn mutate(kinds: &[&[u8; 4]], seeds: u64, damage: impl Fn(&mut Random, &mut [u8])) -> u64 {
    let whole = baked(&sample_with_edits(15).unwrap());
    let mut sections = file::sections(&whole);
    sections.retain(|(kind, range)| kinds.contains(&kind) && range.len() >= 4);
    let seeds = std::env::var("SEEDS").map_or(seeds, |count| count.parse().unwrap());
    let opens = |&seed: &u64| {
        println!("seed {seed}");
        let (mut random, mut bytes) = (Random::new(seed), whole.clone());
        for _ in 0..sections.len().div_ceil(6) {
            let range = sections[random.below(sections.len())].1.clone();
            damage(&mut random, &mut bytes[range]);
        }
        exercise(bytes)
    };
    (0..seeds).filter(opens).count() as u64
}

#[test]
fn damaged_arrays_do_no_harm() {
    let opened = mutate(&[b"DATA", b"TREE"], 40, |random, bytes| {
        let share = [0.01, 0.1, 1.0][random.below(3)];
        for at in (0..bytes.len() - 3).step_by(4) {
            if random.chance(share) {
                file::set_word(bytes, at, wild_word(random, file::word(bytes, at)));
            }
        }
    });
    assert!(opened >= 40);
}

#[test]
fn damaged_records_are_refused_or_do_no_harm() {
    let opened = mutate(&[b"SCEN", b"INDX"], 60, |random, bytes| {
        let at = random.below(bytes.len() - 3);
        file::set_word(bytes, at, wild_word(random, file::word(bytes, at)));
    });
    assert!(opened >= 15);
}

/// Each node's eight links lead to one node, and its boxes hold everything.
#[test]
fn cycles_and_shared_children_end() {
    const NODE: usize = 256;
    let whole = baked(&sample(60).unwrap());
    let (_, nodes) = file::sections(&whole).into_iter().find(|(kind, _)| kind == b"TREE").unwrap();
    assert!(nodes.len() >= 20 * NODE);
    for (step, reach, end) in [(0, 2.0, 0), (1, 2.0, 7000), (1, 0.01, u32::MAX), (1, f32::NAN, 7000)] {
        let mut bytes = whole.clone();
        for (index, node) in (0..).zip(bytes[nodes.clone()].chunks_mut(NODE)) {
            let rows = [[(-reach).to_bits(); 3], [reach.to_bits(); 3], [index + step, end, 0]];
            (0..NODE / 4).for_each(|at| file::set_word(node, 4 * at, rows.as_flattened()[at / 8]));
        }
        assert!(exercise(bytes));
    }
}
