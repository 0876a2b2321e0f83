//! A count of the work that queries do, so that tests of cost need no clock.

#[cfg(test)]
thread_local! {
    /// `None` unless a test is counting.
    pub(super) static VISITS: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) };
}

/// Notes a visit to so many nodes, primitives or blocks of cells. Outside tests it does nothing.
#[inline(always)]
pub(crate) fn count_visits(_count: usize) {
    #[cfg(test)]
    VISITS.set(VISITS.get().map(|visits| visits + _count));
}

/// How many visits some work makes. It all stays on this thread.
#[cfg(test)]
pub(crate) fn visits_of(work: impl FnOnce()) -> usize {
    VISITS.set(Some(0));
    work();
    VISITS.take().unwrap_or(0)
}
