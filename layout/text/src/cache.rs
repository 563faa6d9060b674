//! A memo table that threads share.

use rustc_hash::FxHashMap;
use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Remembers one value per key.
#[derive(Debug)]
pub struct Cache<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    /// The value for `key`. `make` runs unlocked; if two threads race, both get the first result.
    pub fn get_or_make<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: ?Sized + Eq + Hash + ToOwned<Owned = K>,
    {
        if let Some(value) = self.lock().get(key) {
            return value.clone();
        }
        let value = make();
        self.lock().entry(key.to_owned()).or_insert(value).clone()
    }

    /// What `describe` makes of each entry, sorted.
    pub fn report(&self, describe: impl Fn(&K, &V) -> Option<String>) -> Vec<String> {
        let mut lines: Vec<_> = self.lock().iter().filter_map(|(key, value)| describe(key, value)).collect();
        lines.sort();
        lines.dedup();
        lines
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
