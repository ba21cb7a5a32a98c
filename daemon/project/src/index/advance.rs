//! From one snapshot to the next: what differs from the disk, and the snapshot once those files are
//! read.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fgd_graph::{Change, Graph, Languages};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::reading::Job;
use crate::cache::{Cache, Content, Manifest, is_wanted};
use crate::disk::tree::{Dirty, Survey, at_and_below};
use crate::disk::walk::{Aside, Listed};
use crate::{Counts, KeptFile, MAX_FILE_BYTES, Refresh, Skip, Snapshot};

/// What the tables take for each file, whatever it holds.
const FILE_WEIGHT: usize = 400;

static GENERATIONS: AtomicU64 = AtomicU64::new(1);

/// The new state of one path.
pub(super) struct Update {
    pub path: Arc<str>,
    /// `None` when it is gone.
    pub file: Option<KeptFile>,
    /// Set when the file was read and its content is new.
    pub content: Option<Content>,
    pub was_parsed: bool,
}

impl Update {
    pub fn without_content(path: Arc<str>, file: Option<KeptFile>) -> Update {
        Update {
            path,
            file,
            content: None,
            was_parsed: false,
        }
    }
}

/// How a survey differs from a snapshot.
#[derive(Default)]
pub(super) struct Difference {
    /// What is known without reading a file.
    pub updates: Vec<Update>,
    pub jobs: Vec<Job>,
    pub asides: Arc<BTreeMap<Arc<str>, Aside>>,
}

impl Snapshot {
    pub(super) fn empty(root: &Path, languages: Languages) -> Snapshot {
        Snapshot {
            generation: 0,
            graph: Graph::new(languages),
            search: Default::default(),
            counts: Counts::default(),
            root: root.into(),
            files: Default::default(),
            asides: Arc::default(),
            weight: 0,
            memos: Arc::default(),
            doubted: Arc::default(),
        }
    }

    /// The snapshot that a manifest was saved from, if the cache still has all of its contents.
    pub(super) fn restore(root: &Path, manifest: &Manifest, cache: &Cache) -> Option<Snapshot> {
        let load = |(path, file): &(Arc<str>, KeptFile)| {
            let mut update = Update::without_content(path.clone(), Some(file.clone()));
            if let (Some(hash), None) = (file.hash, file.skip) {
                update.content = Some(cache.find(cache.key(path, hash), path)?.ok()?);
            }
            Some(update)
        };
        let updates = manifest
            .files
            .par_iter()
            .with_max_len(64)
            .map(load)
            .collect::<Option<_>>()?;
        let link = |changes| {
            Graph::restore(cache.languages, changes, &manifest.links, |&page| {
                cache.load_page(page)
            })
        };
        Snapshot::empty(root, cache.languages).apply(updates, &Arc::default(), link)
    }

    /// A file named in `dirty` is read whatever its stamp says.
    pub(super) fn compare(&self, survey: Survey, dirty: &Dirty) -> Difference {
        let mut difference = Difference {
            asides: self.asides.clone(),
            ..Difference::default()
        };
        let mut listed: FxHashMap<Arc<str>, Listed> = survey.files.into_iter().collect();
        let mut old_asides = BTreeMap::new();
        for range in survey.scopes.iter().flat_map(at_and_below) {
            old_asides.extend(
                self.asides
                    .range(range.clone())
                    .map(|(path, aside)| (path.clone(), *aside)),
            );
            for (path, old) in self.files.range::<Arc<str>, _>(range) {
                match listed.remove(path) {
                    None => difference
                        .updates
                        .push(Update::without_content(path.clone(), None)),
                    Some(now)
                        if now.stamp.is_some()
                            && now.stamp == old.stamp
                            && !dirty.contains(path) => {}
                    Some(now) => {
                        difference.add(self.graph.languages(), path.clone(), now, Some(old))
                    }
                }
            }
        }
        listed
            .into_iter()
            .for_each(|(path, now)| difference.add(self.graph.languages(), path, now, None));
        let new_asides: BTreeMap<_, _> = survey.asides.into_iter().collect();
        if new_asides != old_asides {
            let asides = Arc::make_mut(&mut difference.asides);
            asides.retain(|path, _| !old_asides.contains_key(path));
            asides.extend(new_asides);
        }
        difference
    }

    /// The snapshot after `updates`, made on the current rayon pool. The work is added to
    /// `refresh`.
    pub(super) fn advance(
        self: &Arc<Self>,
        mut updates: Vec<Update>,
        asides: &Arc<BTreeMap<Arc<str>, Aside>>,
        refresh: &mut Refresh,
    ) -> Arc<Snapshot> {
        updates.retain(|update| update.file.as_ref() != self.file(&update.path));
        if updates.is_empty() && Arc::ptr_eq(asides, &self.asides) {
            return self.clone();
        }
        for Update {
            path,
            file,
            content,
            was_parsed,
        } in &updates
        {
            let is_skipped = file
                .as_ref()
                .is_some_and(|file| file.skip.is_some() && self.is_source(path));
            let is_broken = content
                .as_ref()
                .and_then(|content| content.facts.as_ref()?.syntax_error)
                .is_some();
            refresh.parsed += usize::from(*was_parsed);
            refresh.deleted += usize::from(file.is_none());
            refresh.errors += usize::from(is_skipped || is_broken);
        }
        updates.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let link = |changes: Vec<Change>| {
            if changes.is_empty() {
                return Some(self.graph.clone());
            }
            let (graph, work) = self.graph.update(changes);
            refresh.resolved += work.files_resolved;
            if work.faults > 0 {
                log::error!(
                    "{}: linking failed in {} files, whose calls are unknown",
                    self.root.display(),
                    work.faults
                );
            }
            Some(graph)
        };
        Arc::new(
            self.apply(updates, asides, link)
                .expect("an update always gives a graph"),
        )
    }

    fn apply(
        &self,
        updates: Vec<Update>,
        asides: &Arc<BTreeMap<Arc<str>, Aside>>,
        link: impl FnOnce(Vec<Change>) -> Option<Graph> + Send,
    ) -> Option<Snapshot> {
        let (mut changes, mut documents, mut files) =
            (Vec::new(), Vec::new(), Vec::with_capacity(updates.len()));
        for Update {
            path,
            file,
            content,
            ..
        } in updates
        {
            if let Some(Content {
                facts,
                document,
                config,
                ..
            }) = content
            {
                changes.extend(config.map(|text| Change::Config {
                    path: path.clone(),
                    text,
                }));
                changes.extend(facts.map(|facts| Change::Source {
                    path: path.clone(),
                    facts,
                }));
                documents.push((path.clone(), Some(document)));
            } else if self.file(&path).is_some_and(KeptFile::is_indexed)
                && !file.as_ref().is_some_and(KeptFile::is_indexed)
            {
                changes.push(Change::Removed { path: path.clone() });
                documents.push((path.clone(), None));
            }
            files.push((path, file));
        }
        // A new stamp on the same content changes nothing that an answer can show.
        let looks_the_same = |(path, new): &(Arc<str>, Option<KeptFile>)| {
            self.file(path).zip(new.as_ref()).is_some_and(|(old, new)| {
                *old == KeptFile {
                    stamp: old.stamp,
                    ..*new
                }
            })
        };
        let is_same = self.generation > 0
            && Arc::ptr_eq(asides, &self.asides)
            && files.iter().all(looks_the_same);
        let tables = || {
            let entries = files
                .iter()
                .map(|(path, file)| (path.clone(), file.clone()));
            (
                self.search.update(documents),
                self.files
                    .update_many(entries, |path, file, _| Some((path, file?))),
            )
        };
        let (graph, (search, table)) = rayon::join(|| link(changes), tables);
        let mut next = Snapshot {
            generation: if is_same {
                self.generation
            } else {
                GENERATIONS.fetch_add(1, Ordering::Relaxed)
            },
            graph: graph?,
            search,
            counts: self.counts.clone(),
            root: self.root.clone(),
            files: table,
            asides: asides.clone(),
            weight: self.weight,
            memos: if is_same {
                self.memos.clone()
            } else {
                Arc::default()
            },
            doubted: self.doubted.clone(),
        };
        let (mut counts, mut weight) = (self.counts.clone(), self.weight);
        for (path, _) in &files {
            self.tally(path, &mut counts, &mut weight, |total, part| *total -= part);
            next.tally(path, &mut counts, &mut weight, |total, part| *total += part);
        }
        if !Arc::ptr_eq(asides, &self.asides) {
            counts.skipped = counts.skipped + next.skipped_asides() - self.skipped_asides();
        }
        counts.languages.retain(|_, files| *files > 0);
        (next.counts, next.weight) = (counts, weight);
        Some(next)
    }

    /// Folds one file's share of each total into that total.
    fn tally(
        &self,
        path: &str,
        counts: &mut Counts,
        weight: &mut usize,
        fold: fn(&mut usize, usize),
    ) {
        let Some(file) = self.file(path) else { return };
        fold(&mut counts.files, 1);
        fold(
            &mut counts.skipped,
            usize::from(file.skip.is_some() && self.is_source(path)),
        );
        fold(weight, FILE_WEIGHT + file.weight as usize);
        let Some(source) = self.graph.file(path) else {
            return;
        };
        fold(&mut counts.source_files, 1);
        fold(&mut counts.symbols, source.symbols().len());
        fold(
            &mut counts.partly_parsed,
            usize::from(source.facts().syntax_error.is_some()),
        );
        fold(
            counts
                .languages
                .entry(source.language().to_owned())
                .or_default(),
            1,
        );
    }

    fn skipped_asides(&self) -> usize {
        self.asides
            .values()
            .filter(|aside| {
                matches!(
                    aside,
                    Aside::Skipped {
                        may_hold_code: true,
                        ..
                    }
                )
            })
            .count()
    }
}

impl Difference {
    fn add(
        &mut self,
        languages: Languages,
        path: Arc<str>,
        Listed { size, stamp }: Listed,
        old: Option<&KeptFile>,
    ) {
        let skip = match is_wanted(languages, &path) {
            true if size <= MAX_FILE_BYTES => {
                return self.jobs.push(Job {
                    path,
                    size,
                    old: old.cloned(),
                });
            }
            true => Some(Skip::TooLarge),
            false => None,
        };
        self.updates.push(Update::without_content(
            path,
            Some(KeptFile {
                size,
                hash: None,
                skip,
                stamp,
                weight: 0,
            }),
        ));
    }
}
