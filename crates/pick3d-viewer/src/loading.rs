//! Reads a file and uploads its geometry on another thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Instant;

use crate::document::Document;
use crate::render::GeometryCache;
use crate::result::Result;

/// Dropping one abandons it.
pub(crate) struct Loading {
    pub(crate) path: PathBuf,
    pub(crate) start: Instant,
    /// How many objects have been uploaded, and how many there are.
    counts: Arc<[AtomicUsize; 2]>,
    thread: JoinHandle<Result<(Document, GeometryCache)>>,
}

impl Loading {
    pub(crate) fn start(path: PathBuf, mut geometry_cache: GeometryCache) -> Self {
        let counts = Arc::<[AtomicUsize; 2]>::default();
        let (file, shared) = (path.clone(), Arc::clone(&counts));
        let thread = std::thread::spawn(move || {
            let (document, [done, total]) = (Document::load(&file)?, &*shared);
            total.store(document.objects().count(), Relaxed);
            for object in document.objects() {
                geometry_cache.prepare(&document, object);
                done.fetch_add(1, Relaxed);
            }
            Ok((document, geometry_cache))
        });
        Self { path, start: Instant::now(), counts, thread }
    }

    /// What it is doing, and the share of all the work that is behind it.
    pub(crate) fn progress(&self) -> (&'static str, f32) {
        match self.counts.each_ref().map(|count| count.load(Relaxed) as f32) {
            [_, 0.0] => ("Reading and indexing", 0.1),
            [done, total] => ("Uploading", 0.6 + 0.4 * done / total),
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub(crate) fn finish(self) -> Result<(Document, GeometryCache)> {
        self.thread.join().map_err(|_| format!("{}: the loader crashed", self.path.display()))?
    }
}
