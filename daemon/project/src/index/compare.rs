//! How a listing of the disk differs from a snapshot.

use std::collections::BTreeMap;
use std::sync::Arc;

use fgd_graph::Languages;
use rustc_hash::FxHashMap;

use super::advance::Update;
use super::reading::Job;
use crate::cache::is_wanted;
use crate::disk::stamp::Stamp;
use crate::disk::tree::{Dirty, PathRange, Survey, at_and_below};
use crate::disk::walk::{Listed, Omission};
use crate::snapshot::{TextOnlyFile, Unindexed, Words};
use crate::{KeptFile, MAX_FILE_BYTES, Skip, Snapshot};

pub(super) struct Difference {
    /// What is known without reading a file.
    pub updates: Vec<Update>,
    pub jobs: Vec<Job>,
    /// The snapshot's own, if nothing in it has changed.
    pub unindexed: Arc<Unindexed>,
}

impl Snapshot {
    /// A file named in `dirty` is read whatever its stamp says.
    pub(super) fn compare(&self, survey: Survey, dirty: &Dirty) -> Difference {
        let ranges: Vec<PathRange> = survey.scopes.iter().flat_map(at_and_below).collect();
        let mut difference = Difference {
            updates: Vec::new(),
            jobs: Vec::new(),
            unindexed: self.unindexed.clone(),
        };
        difference.replace_omissions(&ranges, survey.listing.omissions);
        difference.replace_text_only_files(&ranges, survey.listing.text_only_files, dirty);

        let languages = self.graph.languages();
        let mut listed: FxHashMap<_, _> = survey.listing.files.into_iter().collect();
        for range in ranges {
            for (path, old) in self.files.range::<Arc<str>, _>(range) {
                match listed.remove(path) {
                    None => difference.updates.push(Update::removal(path.clone())),
                    Some(now) if is_unchanged(path, now, old.stamp, dirty) => {}
                    Some(now) => difference.add(languages, path.clone(), now, Some(old)),
                }
            }
        }
        for (path, now) in listed {
            difference.add(languages, path, now, None);
        }
        difference
    }
}

impl Difference {
    fn add(&mut self, languages: Languages, path: Arc<str>, now: Listed, old: Option<&KeptFile>) {
        let is_wanted = is_wanted(languages, &path);
        if is_wanted && now.size <= MAX_FILE_BYTES {
            return self.jobs.push(Job {
                path,
                size: now.size,
                old: old.cloned(),
            });
        }
        let file = KeptFile {
            size: now.size,
            hash: None,
            skip: is_wanted.then_some(Skip::TooLarge),
            stamp: now.stamp,
            weight: 0,
        };
        self.updates.push(Update::without_content(path, file));
    }

    fn replace_omissions(&mut self, ranges: &[PathRange], listed: Vec<(Arc<str>, Omission)>) {
        let known = &self.unindexed.omissions;
        let old: BTreeMap<_, _> = ranges
            .iter()
            .flat_map(|range| known.range(range.clone()))
            .map(|(path, omission)| (path.clone(), omission.clone()))
            .collect();
        let new: BTreeMap<_, _> = listed.into_iter().collect();
        if new != old {
            let omissions = Arc::make_mut(&mut Arc::make_mut(&mut self.unindexed).omissions);
            omissions.retain(|path, _| !old.contains_key(path));
            omissions.extend(new);
        }
    }

    fn replace_text_only_files(
        &mut self,
        ranges: &[PathRange],
        listed: Vec<(Arc<str>, Listed)>,
        dirty: &Dirty,
    ) {
        let known = &self.unindexed.text_only_files;
        let mut listed: FxHashMap<_, _> = listed.into_iter().collect();
        let mut changes = Vec::new();
        for range in ranges {
            for (path, old) in known.range::<Arc<str>, _>(range.clone()) {
                let now = listed.remove(path);
                if !now.is_some_and(|now| is_unchanged(path, now, old.stamp, dirty)) {
                    changes.push((path.clone(), now));
                }
            }
        }
        changes.extend(listed.into_iter().map(|(path, now)| (path, Some(now))));
        if changes.is_empty() {
            return;
        }
        let updated = known.update_many(changes, |path, now: Option<Listed>, _| {
            let Listed { size, stamp, .. } = now?;
            let words = Words::new();
            Some((path, Arc::new(TextOnlyFile { size, stamp, words })))
        });
        Arc::make_mut(&mut self.unindexed).text_only_files = updated;
    }
}

fn is_unchanged(path: &str, now: Listed, old: Option<Stamp>, dirty: &Dirty) -> bool {
    now.stamp.is_some() && now.stamp == old && !dirty.contains(path)
}
