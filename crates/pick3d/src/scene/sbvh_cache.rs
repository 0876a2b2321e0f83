//! When a scene gets its [`SceneSbvh`]: once so many queries have come, with no edit between, that it is likely to pay.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Scene;
use super::scene_sbvh::{SceneSbvh, triangle_count};

/// The build takes about as long as two to six rays for each triangle.
const RAYS_PER_TRIANGLE: usize = 2;
/// Counting triangles visits every object, so it is done only after each so many rays.
const RAYS_PER_COUNT: usize = 1 << 16;
/// With this much, builds add little even to a loop that edits the scene just after each.
const MOST_BACKOFF: u32 = 4;

#[derive(Debug, Default)]
pub(crate) struct SbvhCache {
    /// `None` if the scene is better off without one.
    tree: OnceLock<Option<SceneSbvh>>,
    /// Threads may overwrite each other's counts, which only delays the build.
    rays: AtomicUsize,
    /// How many times the wait has doubled, because edits undid earlier builds.
    backoff: u32,
}

/// A copy of a scene is made to be edited, so it starts with none.
impl Clone for SbvhCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SbvhCache {
    /// In WebAssembly, a call costs more than the tree would save, and leaving its code out keeps the module small.
    const IS_USED: bool = !cfg!(target_family = "wasm");

    #[inline(always)]
    pub(crate) fn get(&self) -> Option<&SceneSbvh> {
        self.tree.get().filter(|_| Self::IS_USED)?.as_ref()
    }

    /// Whether a build may yet come.
    #[inline(always)]
    pub(crate) fn is_pending(&self) -> bool {
        Self::IS_USED && self.tree.get().is_none()
    }

    /// Adds to the count, and says whether it is time to build.
    pub(crate) fn is_due_after(&self, scene: &Scene, rays: usize) -> bool {
        let before = self.rays.load(Ordering::Relaxed);
        let after = before.saturating_add(rays);
        self.rays.store(after, Ordering::Relaxed);
        let [before, after] = [before >> self.backoff, after >> self.backoff];
        before / RAYS_PER_COUNT != after / RAYS_PER_COUNT
            && triangle_count(scene).is_none_or(|count| count * RAYS_PER_TRIANGLE <= after)
    }

    pub(crate) fn fill(&self, build: impl FnOnce() -> Option<SceneSbvh>) {
        if Self::IS_USED {
            self.tree.get_or_init(build);
        }
    }

    /// For an edit of the scene.
    #[inline]
    pub(super) fn clear(&mut self) {
        *self.rays.get_mut() = 0;
        if Self::IS_USED && self.tree.take().is_some() {
            self.backoff = MOST_BACKOFF.min(self.backoff + 2);
        }
    }
}
