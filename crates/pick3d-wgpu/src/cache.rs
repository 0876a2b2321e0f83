//! Keeps what was uploaded until it has long been unused.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

/// What has been left out of this many plans in a row is dropped.
const MAX_IDLE_PLANS: u64 = 4096;

#[derive(Debug)]
struct Slot<V> {
    value: Arc<V>,
    bytes: u64,
    last_plan: u64,
}

#[derive(Debug)]
pub(crate) struct Cache<K, V> {
    slots: HashMap<K, Slot<V>>,
    plan: u64,
    bytes: u64,
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    pub(crate) fn new() -> Self {
        Self { slots: HashMap::new(), plan: 0, bytes: 0 }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn get(&mut self, key: &K) -> Option<Arc<V>> {
        let slot = self.slots.get_mut(key)?;
        slot.last_plan = self.plan;
        Some(slot.value.clone())
    }

    /// Adds what [`get`](Self::get) did not find.
    pub(crate) fn insert(&mut self, key: K, value: Arc<V>, bytes: u64) {
        self.bytes += bytes;
        self.slots.insert(key, Slot { value, bytes, last_plan: self.plan });
    }

    /// Drops what is old, and then the least recently used until `budget` is met. What this plan used stays.
    ///
    /// Age alone would not do: an animated mesh leaves a copy behind in every frame.
    pub(crate) fn end_plan(&mut self, budget: u64) {
        let plan = self.plan;
        self.plan += 1;
        // Looking at every slot is too slow for every hover in a large scene.
        if self.bytes <= budget && !plan.is_multiple_of(MAX_IDLE_PLANS / 16) {
            return;
        }
        let idle = self.slots.iter().filter(|(_, slot)| slot.last_plan < plan);
        let mut idle: Vec<_> = idle.map(|(key, slot)| (slot.last_plan, slot.bytes, key.clone())).collect();
        idle.sort_unstable_by_key(|&(last_plan, ..)| last_plan);
        for (last_plan, bytes, key) in idle {
            if self.bytes <= budget && plan - last_plan < MAX_IDLE_PLANS {
                break;
            }
            self.slots.remove(&key);
            self.bytes -= bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_long_unused_is_dropped() {
        let mut cache = Cache::new();
        cache.insert("used", Arc::new(()), 1);
        cache.insert("unused", Arc::new(()), 10);
        for plan in 0..=MAX_IDLE_PLANS {
            assert_eq!(cache.bytes(), 11, "before plan {plan}");
            cache.get(&"used").unwrap();
            cache.end_plan(u64::MAX);
        }
        assert_eq!(cache.bytes(), 1);
    }

    #[test]
    fn the_least_recently_used_goes_first_and_the_last_plan_stays() {
        let mut cache = Cache::new();
        for key in 0..5 {
            cache.insert(key, Arc::new(()), 10);
            cache.get(&0).unwrap();
            cache.end_plan(30);
        }
        assert_eq!([0, 1, 2, 3, 4].map(|key| cache.get(&key).is_some()), [true, false, false, true, true]);
        cache.end_plan(0);
        assert_eq!(cache.bytes(), 30);
    }
}
