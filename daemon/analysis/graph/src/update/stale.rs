//! The third step of an update: finds the files that must be resolved again.

use std::sync::Arc;

use fgd_facts::FileId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::placing::Changed;
use crate::Graph;
use crate::fingerprint::changed_keys;
use crate::unit::Unit;

const FEW_FILES: usize = 1000;

impl Graph {
    /// The changed files, and those whose links rest on something that changed.
    pub(super) fn stale_files(&self, before: &Graph, changed: &Changed) -> Vec<FileId> {
        let mut is_stale = vec![false; self.units.len()];
        for file in &changed.files {
            is_stale[file.index()] = true;
        }
        if changed.files.len() > FEW_FILES.max(self.ids.len() / 2) {
            // Finding the few files that are spared would cost more than resolving them.
            for file in self.ids.values() {
                is_stale[file.index()] = true;
            }
        } else if self.ids.values().any(|file| !is_stale[file.index()]) {
            self.mark_includers(before, &changed.files, &mut is_stale);
            self.mark_dependents(before, changed, &mut is_stale);
        }
        let files = (0..self.units.len() as u32).map(FileId);
        files.filter(|file| is_stale[file.index()]).collect()
    }

    fn mark_dependents(&self, before: &Graph, changed: &Changed, is_stale: &mut [bool]) {
        let mut keys: Vec<u32> = changed
            .files
            .par_iter()
            .flat_map_iter(|&file| changed_keys(before.unit(file), self.unit(file)))
            .collect();
        keys.extend(changed.keys.iter().map(|key| key.short()));
        if self.has_other_layout_than(before) {
            keys.push(crate::postings::key::LAYOUT.short());
        }
        if keys.is_empty() {
            return;
        }
        keys.sort_unstable();
        let files = is_stale.par_iter_mut().zip(&self.links);
        files.with_min_len(1024).for_each(|(is_stale, links)| {
            if !*is_stale && let Some(links) = links {
                *is_stale = links.depends_on_any(&keys);
            }
        });
    }

    fn has_other_layout_than(&self, before: &Graph) -> bool {
        let mut pairs = self.module_resolvers.iter().zip(&before.module_resolvers);
        pairs.any(|pair| match pair {
            (Some(now), Some(then)) => !Arc::ptr_eq(now, then),
            (now, then) => now.is_some() != then.is_some(),
        })
    }

    /// What a file sees depends on every include below it: too many keys to record, so the graph is
    /// walked instead.
    fn mark_includers(&self, before: &Graph, changed: &[FileId], is_stale: &mut [bool]) {
        let mut queue = changed.to_vec();
        queue.retain(|&file| !includes(before, file).eq(includes(self, file)));
        if queue.is_empty() {
            return;
        }
        let mut includers: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
        for unit in self.units.iter().flatten() {
            for header in unit.includes() {
                includers.entry(header).or_default().push(unit.id);
            }
        }
        while let Some(file) = queue.pop() {
            is_stale[file.index()] = true;
            queue.extend(includers.remove(&file).unwrap_or_default());
        }
    }
}

fn includes(graph: &Graph, file: FileId) -> impl Iterator<Item = FileId> {
    graph.unit(file).into_iter().flat_map(Unit::includes)
}
