//! A memo table of bounded size that threads share.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Remembers the values of the keys that were asked for last. Their weights add up to about twice `LIMIT` at most.
pub struct Recent<K, V, const LIMIT: usize>(Mutex<Generations<K, V>>);

/// When the young entries reach the limit, they replace the old ones. An old entry that is used is young again.
struct Generations<K, V> {
    young: FxHashMap<K, Arc<OnceLock<V>>>,
    old: FxHashMap<K, Arc<OnceLock<V>>>,
    weight: usize,
}

impl<K, V, const LIMIT: usize> Default for Recent<K, V, LIMIT> {
    fn default() -> Self {
        Self(Mutex::new(Generations { young: FxHashMap::default(), old: FxHashMap::default(), weight: 0 }))
    }
}

impl<K: Eq + Hash, V: Clone, const LIMIT: usize> Recent<K, V, LIMIT> {
    /// The value for `key`. Threads that want the same one wait for the first to `make` it.
    pub fn get_or_make(&self, key: K, weight: usize, make: impl FnOnce() -> V) -> V {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = all.young.get(&key).cloned().unwrap_or_else(|| {
            let slot = all.old.remove(&key).unwrap_or_default();
            if all.weight + weight > LIMIT {
                (all.old, all.weight) = (std::mem::take(&mut all.young), 0);
            }
            all.weight += weight;
            all.young.insert(key, slot.clone());
            slot
        });
        drop(all);
        slot.get_or_init(make).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::Recent;

    #[test]
    fn keeps_what_is_in_use_and_forgets_the_rest() {
        let recent = Recent::<u32, u32, 4>::default();
        for key in 1..100 {
            assert_eq!(recent.get_or_make(0, 1, || key), 1);
            assert_eq!(recent.get_or_make(key, 1, || key), key);
        }
        assert_eq!(recent.get_or_make(1, 1, || 7), 7);
    }
}
