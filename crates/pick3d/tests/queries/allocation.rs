#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use pick3d_testkit::Random;

use crate::fixtures::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_pick_allocates_nothing() {
    let ((scene, _), view) = (random_scene(&mut Random::new(1), 50), wide_view(100.0));
    let query = scene.query(&view);
    let before = ALLOCATIONS.get();
    assert!((0..1000).filter(|&x| query.pick([f64::from(x), 500.0]).unwrap().is_some()).count() > 100);
    assert_eq!(ALLOCATIONS.get(), before);
}
