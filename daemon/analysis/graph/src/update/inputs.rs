//! Tells whether an update would give a graph that is already at hand.

use std::collections::BTreeMap;
use std::sync::Arc;

use fgd_facts::Facts;

use crate::{Change, Graph};

impl Graph {
    /// Whether `other` was made from the very same facts, configuration and libraries as this graph
    /// would be after `changes`. Its file ids may differ all the same.
    pub fn would_become(&self, changes: &[Change], other: &Graph) -> bool {
        let has_same_libraries = Arc::ptr_eq(&self.libraries, &other.libraries)
            && Arc::ptr_eq(&self.located, &other.located);
        let mut sources = BTreeMap::from_iter(self.sources());
        let mut configs = BTreeMap::from_iter(self.configs.iter());
        for change in changes {
            match change {
                Change::Source { path, facts } => _ = sources.insert(path, facts),
                Change::Config { path, text } => _ = configs.insert(path, text),
                Change::Removed { path } => {
                    sources.remove(path);
                    configs.remove(path);
                }
                _ => return false,
            }
        }
        let is_same = |((path, facts), (other_path, other_facts))| {
            path == other_path && Arc::ptr_eq(facts, other_facts)
        };
        has_same_libraries
            && configs.into_iter().eq(other.configs.iter())
            && sources.len() == other.ids.len()
            && sources.into_iter().zip(other.sources()).all(is_same)
    }

    fn sources(&self) -> impl Iterator<Item = (&Arc<str>, &Arc<Facts>)> {
        let files = self.ids.iter();
        files.filter_map(|(path, &id)| Some((path, &self.unit(id)?.source.facts)))
    }
}
