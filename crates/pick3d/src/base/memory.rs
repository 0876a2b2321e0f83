//! Hints that shorten the wait for memory. They change no result.

const LINE: usize = 64;

/// Asks for the memory at an address, which need not be valid, and does not wait for it.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    #[allow(unsafe_code)]
    // SAFETY: a prefetch neither reads nor faults. Its intrinsic is not stable.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Asks for every cache line that holds one of these bytes.
#[inline(always)]
pub(crate) fn prefetch_bytes<T>(start: *const T, length: usize) {
    for line in 0..length.div_ceil(LINE) {
        prefetch(start.wrapping_byte_add(line * LINE));
    }
    prefetch(start.wrapping_byte_add(length - 1));
}

/// Asks for all of a value that is aligned to cache lines.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(address: *const T) {
    for line in 0..size_of::<T>().div_ceil(LINE) {
        prefetch(address.wrapping_byte_add(line * LINE));
    }
}

/// An empty vector with this much room, in huge pages where the system has them.
///
/// They take fewer faults to fill, and fewer address translations to read at random.
pub(crate) fn vec_in_huge_pages<T>(capacity: usize) -> Vec<T> {
    let vector = Vec::<T>::with_capacity(capacity);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = vector.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let length = (capacity * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            let start = vector.as_ptr().wrapping_byte_add(skipped);
            #[allow(unsafe_code)]
            // SAFETY: the pages are the vector's own, and this advice leaves their contents alone.
            unsafe {
                libc::madvise(start.cast_mut().cast(), length, libc::MADV_HUGEPAGE);
            }
        }
    }
    vector
}

/// The items, in a [`vec_in_huge_pages`] vector.
pub(crate) fn collect_in_huge_pages<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut vector = vec_in_huge_pages(items.len());
    vector.extend(items);
    vector
}
