use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

const MAX_BYTES: usize = 32 << 20;

/// Remembers what never changes for its key, and starts afresh when it holds too much.
pub struct Memo<K, V>(Mutex<(FxHashMap<K, Arc<V>>, usize)>);

impl<K: Hash + Eq, V> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .0
            .get(key)
            .cloned()
    }

    pub fn insert(&self, key: K, value: V, bytes: usize) -> Arc<V> {
        let (values, held) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *held + bytes > MAX_BYTES {
            (*values, *held) = Default::default();
        }
        *held += bytes;
        values.entry(key).or_insert(Arc::new(value)).clone()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}
