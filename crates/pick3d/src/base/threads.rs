//! Work on all cores with the `rayon` feature, and on this one without.

/// Whether work may leave the calling thread.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Threads {
    /// Under a lock that other queries wait for: a waiting rayon worker takes up other jobs, and one of those
    /// could ask for the same lock.
    One,
    All,
}

impl Threads {
    pub(crate) fn count(self) -> usize {
        #[cfg(test)]
        if super::visits::VISITS.get().is_some() {
            return 1;
        }
        #[cfg(feature = "rayon")]
        if self == Self::All {
            return rayon::current_num_threads();
        }
        1
    }

    /// The results of `work`, in the order of the jobs.
    pub(crate) fn map<T: Send, R: Send>(self, jobs: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
        #[cfg(feature = "rayon")]
        if jobs.len() > 1 && self.count() > 1 {
            use rayon::prelude::*;
            return jobs.into_par_iter().with_max_len(1).map(work).collect();
        }
        jobs.into_iter().map(work).collect()
    }

    /// Calls `work` on runs of the items, each with the index at which it starts.
    pub(crate) fn for_chunks<T: Send>(self, items: &mut [T], work: impl Fn(usize, &mut [T]) + Sync + Send) {
        const RUN: usize = 1 << 15;
        self.map(items.chunks_mut(RUN).enumerate().collect(), |(index, run)| work(index * RUN, run));
    }
}
