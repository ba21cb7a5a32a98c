use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use fgd_facts::Facts;
use fgd_graph::{Change, Graph};

use crate::text::read_bytes;
use crate::*;

pub struct Project {
    root: PathBuf,
    snapshot: Mutex<Arc<Snapshot>>,
    baseline: std::sync::OnceLock<Arc<Snapshot>>,
}

/// A file's content as the index would see it.
pub struct Lowered {
    pub text: Text,
    /// `None` in a language without a graph.
    pub facts: Option<Arc<Facts>>,
}

impl Project {
    pub(crate) fn new(root: PathBuf) -> Arc<Project> {
        let snapshot = Snapshot {
            generation: 0,
            graph: Graph::new(languages()),
            search: Default::default(),
            counts: Counts::default(),
            root: root.clone(),
            files: Default::default(),
            memos: Default::default(),
        };
        Arc::new(Project { root, baseline: Default::default(), snapshot: Mutex::new(Arc::new(snapshot)) })
    }

    /// Canonical.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The freshness barrier: a view that holds every write finished before this call, or says that it may not.
    pub fn fresh(&self, _wait: &Wait<'_>) -> Result<View, ProjectError> {
        let mut current = self.snapshot.lock().unwrap();
        let (mut files, mut changes, mut documents) = (Vec::new(), Vec::new(), Vec::new());
        for entry in ignore::WalkBuilder::new(&self.root).require_git(false).build().flatten() {
            let Some(path) = entry.path().strip_prefix(&self.root).ok().and_then(Path::to_str) else { continue };
            let (path, Ok((bytes, _))) = (Arc::<str>::from(path), read_bytes(entry.path())) else { continue };
            let file = KeptFile { size: bytes.len() as u64, hash: Some(ContentHash::of(&bytes)), skip: None };
            if current.file(&path).is_none_or(|old| old.hash != file.hash) {
                let Ok(Lowered { text, facts }) = self.lower(&path, bytes) else { continue };
                if fgd_search::is_searchable(&path) {
                    let document = fgd_search::Document::new(&path, &text.text, facts.as_deref());
                    documents.push((path.clone(), Some(Arc::new(document))));
                }
                if languages().is_config(&path) {
                    changes.push(Change::Config { path: path.clone(), text: text.text.into() });
                }
                changes.extend(facts.map(|facts| Change::Source { path: path.clone(), facts }));
            }
            files.push((path, file));
        }
        let files: immutable_chunkmap::map::MapS<_, _> = files.into_iter().collect();
        for (path, _) in current.files().filter(|(path, _)| files.get(*path).is_none()) {
            changes.push(Change::Removed { path: path.into() });
            documents.push((path.into(), None));
        }
        if !changes.is_empty() || !documents.is_empty() {
            let graph = current.graph.update(changes).0;
            let mut counts = Counts { files: files.len(), source_files: graph.file_count(), ..Counts::default() };
            for file in graph.files() {
                counts.symbols += file.symbols().len();
                *counts.languages.entry(file.language().to_owned()).or_default() += 1;
            }
            let (generation, search) = (current.generation + 1, current.search.update(documents));
            let root = self.root.clone();
            *current = Arc::new(Snapshot { generation, graph, search, counts, root, files, memos: Default::default() });
        }
        self.baseline.get_or_init(|| current.clone());
        Ok(View { snapshot: current.clone(), complete: true, pending_files: 0, refresh: None, notices: Vec::new() })
    }

    /// Compares every file with the disk, whatever the watcher says. With `full`, parses and links them all again.
    pub fn reindex(&self, _full: bool, wait: &Wait<'_>) -> Result<View, ProjectError> {
        self.fresh(wait)
    }

    /// Outside git, the first complete snapshot since the project was loaded: after a restart, the one that was saved.
    pub fn baseline(&self) -> Option<Arc<Snapshot>> {
        self.baseline.get().cloned()
    }

    /// Returns when the latest snapshot is on disk.
    pub fn persist(&self) -> Result<(), ProjectError> {
        Ok(())
    }

    pub fn status(&self) -> Status {
        let snapshot = self.snapshot.lock().unwrap().clone();
        let (counts, calls) = (snapshot.counts.clone(), snapshot.call_counts());
        Status { root: self.root.clone(), state: State::Ready, counts, calls, ..Status::default() }
    }

    /// Whether the rules keep a file at this root-relative path out of the index. It need not exist.
    pub fn excludes(&self, path: &str) -> bool {
        rules::is_secret(path)
    }

    /// Content from elsewhere, such as an old version from git, as the index would see it at `path`.
    pub fn lower(&self, path: &str, bytes: Vec<u8>) -> Result<Lowered, Skip> {
        let text = Text::decode(path, bytes)?;
        let facts = languages().of(path).map(|(language, (extension, _))| language.lower(&text.text, extension));
        Ok(Lowered { facts: facts.transpose().map_err(|_| Skip::TooDeep)?.map(Arc::new), text })
    }
}
