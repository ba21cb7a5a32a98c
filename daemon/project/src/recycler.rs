use std::hash::Hash;
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;

/// Finds a value again for as long as someone else holds it.
pub(crate) struct Recycler<K, V>(Mutex<FxHashMap<K, Weak<V>>>);

impl<K, V> Default for Recycler<K, V> {
    fn default() -> Self {
        Recycler(Mutex::default())
    }
}

impl<K: Hash + Eq, V> Recycler<K, V> {
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.0.lock().unwrap().get(key)?.upgrade()
    }

    pub fn get_or_make(&self, key: K, make: impl FnOnce() -> Option<V>) -> Option<Arc<V>> {
        self.get(&key).or_else(|| Some(self.share(key, make()?)))
    }

    pub fn share(&self, key: K, value: V) -> Arc<V> {
        let value = Arc::new(value);
        let mut values = self.0.lock().unwrap();
        if values.len() == values.capacity() {
            values.retain(|_, value| value.strong_count() > 0);
            // Room for half as many again keeps the cost of these passes linear.
            let alive = values.len();
            values.reserve(alive / 2);
        }
        values.insert(key, Arc::downgrade(&value));
        value
    }
}
