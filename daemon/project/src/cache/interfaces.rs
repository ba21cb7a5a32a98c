//! What is made of a dependency's file: only the facts of its declarations.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fgd_facts::Facts;

use super::sealed::{seal, unseal};
use super::{Cache, Key};

pub(crate) struct Interface {
    pub key: Key,
    pub facts: Arc<Facts>,
    /// An estimate of its size in memory, in bytes.
    pub weight: u32,
}

impl Interface {
    fn new(key: Key, facts: Arc<Facts>, stored: &[u8]) -> Interface {
        // Decoded facts take about three times the bytes of stored ones.
        let weight = 3 * stored.len() as u32;
        Interface { key, facts, weight }
    }
}

impl Cache {
    /// The interface from the cache, or else made now and stored. Needs the stack of an indexing
    /// thread.
    pub fn load_interface(&self, path: &str, text: &str) -> Option<Interface> {
        let (language, (extension, _)) = self.languages.of(path)?;
        // The seed sets these keys apart from those of the same content in a project.
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(extension.as_bytes(), self.build);
        let key = Key(xxhash_rust::xxh3::xxh3_128_with_seed(text.as_bytes(), seed).to_le_bytes());
        if self.crashes.contains(key) {
            return None;
        }
        if let Some(known) = self.find_interface(key) {
            return Some(known);
        }
        let lower = || {
            catch_unwind(AssertUnwindSafe(|| {
                language.lower_interface(text, extension)
            }))
        };
        let facts = self.crashes.guard(key, lower).ok()?.ok()?;
        let stored = facts.to_bytes();
        self.put(key, seal(key.seed(), [&stored]));
        self.write_if_full();
        Some(Interface::new(key, self.facts.share(key, facts), &stored))
    }

    pub fn find_interface(&self, key: Key) -> Option<Interface> {
        let value = self.get(key)?;
        let [stored] = unseal(key.seed(), &value)?;
        let facts = self.facts.get_or_make(key, || Facts::from_bytes(stored))?;
        Some(Interface::new(key, facts, stored))
    }
}
