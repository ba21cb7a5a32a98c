//! From one snapshot to the next, once the files that differ have been read.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fgd_graph::{Change, Graph, Languages};
use fgd_search::Document;
use rayon::prelude::*;

use crate::cache::{Cache, Content, Manifest};
use crate::libraries::Libraries;
use crate::snapshot::{Unindexed, Words};
use crate::{Counts, KeptFile, Refresh, Skip, Snapshot};

/// What the tables take for each file, whatever it holds.
const FILE_WEIGHT: usize = 500;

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
    pub fn removal(path: Arc<str>) -> Update {
        Update {
            path,
            file: None,
            content: None,
            was_parsed: false,
        }
    }

    pub fn without_content(path: Arc<str>, file: KeptFile) -> Update {
        Update {
            file: Some(file),
            ..Update::removal(path)
        }
    }
}

/// Updates, sorted out by the part of a snapshot that they change. `None` removes a path.
#[derive(Default)]
struct Edits {
    graph: Vec<Change>,
    documents: Vec<(Arc<str>, Option<Arc<Document>>)>,
    words: Vec<(Arc<str>, Option<Arc<Words>>)>,
    files: Vec<(Arc<str>, Option<KeptFile>)>,
}

impl Snapshot {
    pub(super) fn empty(root: &Path, languages: Languages) -> Snapshot {
        Snapshot {
            generation: 0,
            files_revision: 0,
            graph: empty_graph(languages),
            search: Default::default(),
            counts: Counts::default(),
            root: root.into(),
            files: Default::default(),
            words: Default::default(),
            unindexed: Arc::default(),
            libraries: Arc::default(),
            lacking: Default::default(),
            weight: 0,
            memos: Arc::default(),
            stale_paths: Arc::default(),
        }
    }

    /// The snapshot that a manifest was saved from, if the cache still has all of its contents.
    pub(super) fn restore(root: &Path, manifest: &Manifest, cache: &Cache) -> Option<Snapshot> {
        let load = |(path, file): &(Arc<str>, KeptFile)| {
            let mut update = Update::without_content(path.clone(), file.clone());
            if let (Some(hash), None) = (file.hash, file.skip) {
                update.content = Some(cache.find(cache.key(path, hash), path)?.ok()?);
            }
            Some(update)
        };
        let files = manifest.files.par_iter().with_max_len(64);
        // The clock may have been wrong about a file, so the next listing finds it as a new one.
        let files = files.filter(|(_, file)| file.skip != Some(Skip::TimedOut));
        let updates = files.map(load).collect::<Option<_>>()?;
        let library_changes = manifest.libraries.replay(cache)?;
        let link = |mut changes: Vec<Change>| {
            changes.extend(library_changes);
            let load_page = |&page: &_| cache.load_page(page);
            empty_graph(cache.languages).restore(changes, &manifest.links, load_page)
        };
        let empty = Snapshot {
            libraries: manifest.libraries.clone(),
            weight: manifest.libraries.weight(),
            ..Snapshot::empty(root, cache.languages)
        };
        empty.apply(updates, &Arc::default(), link)
    }

    /// The same files with other libraries. `graph` is `None` if those changed nothing in it.
    pub(crate) fn with_graph(&self, graph: Option<Graph>, libraries: Libraries) -> Snapshot {
        let revision = GENERATIONS.fetch_add(1, Ordering::Relaxed);
        Snapshot {
            generation: if graph.is_some() {
                revision
            } else {
                self.generation
            },
            files_revision: revision,
            memos: if graph.is_some() {
                Arc::default()
            } else {
                self.memos.clone()
            },
            graph: graph.unwrap_or_else(|| self.graph.clone()),
            search: self.search.clone(),
            counts: self.counts.clone(),
            root: self.root.clone(),
            files: self.files.clone(),
            words: self.words.clone(),
            unindexed: self.unindexed.clone(),
            weight: self.weight - self.libraries.weight() + libraries.weight(),
            libraries: Arc::new(libraries),
            lacking: Default::default(),
            stale_paths: self.stale_paths.clone(),
        }
    }

    /// The snapshot after `updates`, made on the current rayon pool. The work is added to
    /// `refresh`.
    pub(super) fn advance(
        self: &Arc<Self>,
        mut updates: Vec<Update>,
        unindexed: &Arc<Unindexed>,
        refresh: &mut Refresh,
    ) -> Arc<Snapshot> {
        updates.retain(|update| {
            let new = update.file.as_ref();
            new != self.file(&update.path) || new.is_some_and(KeptFile::may_differ_unseen)
        });
        if updates.is_empty() && Arc::ptr_eq(unindexed, &self.unindexed) {
            return self.clone();
        }
        for update in &updates {
            refresh.parsed += usize::from(update.was_parsed);
            refresh.deleted += usize::from(update.file.is_none());
            refresh.errors += usize::from(self.is_faulty_source(update));
        }
        updates.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        let mut lacking = Vec::new();
        let link = |changes: Vec<Change>| {
            if changes.is_empty() {
                return Some(self.graph.clone());
            }
            let (graph, work) = self.graph.update(changes);
            refresh.resolved += work.files_resolved;
            lacking = work.lacking;
            if work.faults > 0 {
                log::error!(
                    "{}: linking failed in {} files, whose calls are unknown",
                    self.root.display(),
                    work.faults
                );
            }
            Some(graph)
        };
        let next = self.apply(updates, unindexed, link);
        let mut next = next.expect("an update always gives a graph");
        next.lacking.extend(lacking);
        Arc::new(next)
    }

    fn is_faulty_source(&self, update: &Update) -> bool {
        let is_skipped = update.file.as_ref().is_some_and(|file| file.skip.is_some());
        let content = update.content.as_ref();
        let syntax_error = content.and_then(|content| content.facts.as_ref()?.syntax_error);
        syntax_error.is_some() || (is_skipped && self.is_source(&update.path))
    }

    fn apply(
        &self,
        updates: Vec<Update>,
        unindexed: &Arc<Unindexed>,
        link: impl FnOnce(Vec<Change>) -> Option<Graph> + Send,
    ) -> Option<Snapshot> {
        let edits = self.sort_out(updates);
        let update_tables = || {
            let search = self.search.update(edits.documents);
            let words = self
                .words
                .update_many(edits.words, |path, words, _| Some((path, words?)));
            let files = edits.files.iter().cloned();
            let files = self
                .files
                .update_many(files, |path, file, _| Some((path, file?)));
            (search, words, files)
        };
        let (graph, (search, words, files)) = rayon::join(|| link(edits.graph), update_tables);
        let mut next = Snapshot {
            generation: self.generation,
            files_revision: self.files_revision,
            graph: graph?,
            search,
            counts: self.counts.clone(),
            root: self.root.clone(),
            files,
            words,
            unindexed: unindexed.clone(),
            libraries: self.libraries.clone(),
            lacking: self.lacking.clone(),
            weight: self.weight,
            memos: self.memos.clone(),
            stale_paths: self.stale_paths.clone(),
        };
        if !edits.files.is_empty() {
            next.files_revision = GENERATIONS.fetch_add(1, Ordering::Relaxed);
        }
        let has_same_omissions = Arc::ptr_eq(&unindexed.omissions, &self.unindexed.omissions);
        let mut files = edits.files.iter();
        let has_same_files = files.all(|(path, file)| self.has_same_content(path, file.as_ref()));
        if self.generation == 0 || !has_same_omissions || !has_same_files {
            next.generation = GENERATIONS.fetch_add(1, Ordering::Relaxed);
            next.memos = Arc::default();
        }

        let mut totals = Totals {
            counts: self.counts.clone(),
            weight: self.weight,
        };
        for (path, _) in &edits.files {
            totals.fold_file(self, path, |total, part| *total -= part);
            totals.fold_file(&next, path, |total, part| *total += part);
        }
        if !has_same_omissions {
            totals.counts.skipped += unindexed.skipped_code_count();
            totals.counts.skipped -= self.unindexed.skipped_code_count();
        }
        totals.counts.languages.retain(|_, files| *files > 0);
        next.counts = totals.counts;
        next.weight = totals.weight;
        Some(next)
    }

    fn sort_out(&self, updates: Vec<Update>) -> Edits {
        let mut edits = Edits::default();
        for update in updates {
            let path = update.path;
            if let Some(content) = update.content {
                // A script that loses its `#!` line is source no longer.
                if content.facts.is_none() && self.graph.file(&path).is_some() {
                    edits.graph.push(Change::Removed { path: path.clone() });
                }
                edits.add_content(&path, content);
            } else if !update.file.as_ref().is_some_and(KeptFile::is_indexed) {
                if self.file(&path).is_some_and(KeptFile::is_indexed) {
                    edits.graph.push(Change::Removed { path: path.clone() });
                    edits.documents.push((path.clone(), None));
                }
                let unread_words = update.file.is_some().then(Arc::default);
                edits.words.push((path.clone(), unread_words));
            }
            edits.files.push((path, update.file));
        }
        edits
    }

    /// A new stamp on the same content changes nothing that an answer can show.
    fn has_same_content(&self, path: &str, new: Option<&KeptFile>) -> bool {
        let (Some(old), Some(new)) = (self.file(path), new) else {
            return false;
        };
        old.hash == new.hash && old.size == new.size && old.skip == new.skip
    }
}

impl Edits {
    fn add_content(&mut self, path: &Arc<str>, content: Content) {
        if let Some(text) = content.config {
            let path = path.clone();
            self.graph.push(Change::Config { path, text });
        }
        if let Some(facts) = content.facts {
            let path = path.clone();
            self.graph.push(Change::Source { path, facts });
        }
        self.documents.push((path.clone(), content.document));
        self.words.push((path.clone(), Some(content.words)));
    }
}

struct Totals {
    counts: Counts,
    weight: usize,
}

impl Totals {
    /// Folds one file's share of each total into that total.
    fn fold_file(&mut self, snapshot: &Snapshot, path: &str, fold: fn(&mut usize, usize)) {
        let Some(file) = snapshot.file(path) else {
            return;
        };
        let counts = &mut self.counts;
        let is_skipped_source = file.skip.is_some() && snapshot.is_source(path);
        fold(&mut counts.files, 1);
        fold(&mut counts.skipped, usize::from(is_skipped_source));
        fold(&mut self.weight, FILE_WEIGHT + file.weight as usize);
        let Some(source) = snapshot.graph.file(path) else {
            return;
        };
        let is_partly_parsed = source.facts().syntax_error.is_some();
        let language = source.language().to_owned();
        fold(&mut counts.source_files, 1);
        fold(&mut counts.symbols, source.symbols().len());
        fold(&mut counts.partly_parsed, usize::from(is_partly_parsed));
        fold(counts.languages.entry(language).or_default(), 1);
    }
}

fn empty_graph(languages: Languages) -> Graph {
    Graph::new(languages).with_frameworks(&fgd_frameworks::BuiltIn)
}
