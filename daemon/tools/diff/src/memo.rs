use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

const MAX_BYTES: usize = 32 << 20;

/// Remembers what never changes for its key, and starts afresh when it holds too much.
pub struct Memo<K, V>(Mutex<Entries<K, V>>);

struct Entries<K, V> {
    values: FxHashMap<K, Arc<V>>,
    bytes: usize,
}

impl<K: Hash + Eq, V> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        let entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.values.get(key).cloned()
    }

    pub fn insert(&self, key: K, value: V, bytes: usize) -> Arc<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if entries.bytes + bytes > MAX_BYTES {
            entries.values = FxHashMap::default();
            entries.bytes = 0;
        }
        entries.bytes += bytes;
        entries.values.entry(key).or_insert(Arc::new(value)).clone()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::new(Entries {
            values: FxHashMap::default(),
            bytes: 0,
        }))
    }
}
