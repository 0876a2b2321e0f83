//! What a renderer keeps on the GPU between plans.

use std::collections::HashMap;
use std::hash::Hash;

/// What this many plans in a row have not used is dropped: about a minute of hovering.
const MAX_IDLE_PLANS: u64 = 4096;
/// How many plans there are between two searches for idle entries. A search on every hover would be too slow.
const SWEEP_INTERVAL: u64 = 256;

/// A renderer's uploaded meshes or masks, by [key](super::Drawable::key). The least recently used are dropped first.
///
/// ```
/// let mut cache = pick3d::id_buffer::UploadCache::new();
/// for key in [1, 2, 3] {
///     if cache.get(&key).is_none() {
///         cache.insert(key, "a vertex buffer", 400);
///     }
///     cache.end_plan(1000);
/// }
/// assert_eq!((cache.bytes(), cache.get(&1)), (800, None));
/// ```
#[derive(Debug)]
#[doc(alias("LRU cache", "buffer cache"))]
pub struct UploadCache<K, V> {
    entries: HashMap<K, CacheEntry<V>>,
    plan: u64,
    bytes: u64,
}

#[derive(Debug)]
struct CacheEntry<V> {
    value: V,
    bytes: u64,
    last_plan: u64,
}

impl<K: Clone + Eq + Hash, V> UploadCache<K, V> {
    /// An empty one.
    pub fn new() -> Self {
        Self { entries: HashMap::new(), plan: 0, bytes: 0 }
    }

    /// The size of all that it holds.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The key's value, which now counts as used by this plan.
    pub fn get(&mut self, key: &K) -> Option<&V> {
        let entry = self.entries.get_mut(key)?;
        entry.last_plan = self.plan;
        Some(&entry.value)
    }

    /// Adds or replaces a value that takes this many bytes. It counts as used by this plan.
    pub fn insert(&mut self, key: K, value: V, bytes: u64) {
        let replaced = self.entries.insert(key, CacheEntry { value, bytes, last_plan: self.plan });
        self.bytes = self.bytes.saturating_sub(replaced.map_or(0, |old| old.bytes)).saturating_add(bytes);
    }

    /// Call it after each plan. It drops what about 4,000 plans have not used, and then the least recently used until
    /// at most `budget` bytes are left. What this plan used always stays.
    pub fn end_plan(&mut self, budget: u64) {
        let plan = self.plan;
        self.plan += 1;
        // Age alone would not do: an animated mesh leaves a copy behind in every frame.
        if self.bytes <= budget && !plan.is_multiple_of(SWEEP_INTERVAL) {
            return;
        }
        let idle = self.entries.iter().filter(|(_, entry)| entry.last_plan < plan);
        let mut idle: Vec<_> = idle.map(|(key, entry)| (entry.last_plan, entry.bytes, key.clone())).collect();
        idle.sort_unstable_by_key(|&(last_plan, ..)| last_plan);
        for (last_plan, bytes, key) in idle {
            if self.bytes <= budget && plan - last_plan < MAX_IDLE_PLANS {
                break;
            }
            self.entries.remove(&key);
            self.bytes = self.bytes.saturating_sub(bytes);
        }
    }
}

impl<K: Clone + Eq + Hash, V> Default for UploadCache<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_long_unused_is_dropped() {
        let mut cache = UploadCache::new();
        cache.insert("used", (), 1);
        cache.insert("unused", (), 10);
        for plan in 0..=MAX_IDLE_PLANS {
            assert_eq!(cache.bytes(), 11, "before plan {plan}");
            cache.get(&"used").unwrap();
            cache.end_plan(u64::MAX);
        }
        assert_eq!(cache.bytes(), 1);
    }

    #[test]
    fn the_least_recently_used_goes_first_and_the_last_plan_stays() {
        let mut cache = UploadCache::new();
        for key in 0..5 {
            cache.insert(key, (), 10);
            cache.get(&0).unwrap();
            cache.end_plan(30);
        }
        assert_eq!([0, 1, 2, 3, 4].map(|key| cache.get(&key).is_some()), [true, false, false, true, true]);
        cache.end_plan(0);
        assert_eq!(cache.bytes(), 30);
    }

    #[test]
    fn a_replaced_value_no_longer_counts() {
        let mut cache = UploadCache::new();
        cache.insert(0, "old", 10);
        cache.insert(0, "new", 3);
        assert_eq!((cache.bytes(), cache.get(&0)), (3, Some(&"new")));
    }
}
