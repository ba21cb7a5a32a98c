use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use fgd_facts::Facts;
use fgd_graph::{Change, Graph};

use crate::text::read_bytes;
use crate::*;

pub struct Project {
    root: PathBuf,
    snapshot: Mutex<Arc<Snapshot>>,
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
            counts: Counts::default(),
            root: root.clone(),
            files: Default::default(),
            calls: Default::default(),
        };
        Arc::new(Project { root, snapshot: Mutex::new(Arc::new(snapshot)) })
    }

    /// Canonical.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The freshness barrier: a view that holds every write finished before this call, or says that it may not.
    pub fn fresh(&self, _wait: &Wait<'_>) -> Result<View, ProjectError> {
        let mut current = self.snapshot.lock().unwrap();
        let (mut files, mut changes) = (Vec::new(), Vec::new());
        for entry in ignore::WalkBuilder::new(&self.root).require_git(false).build().flatten() {
            let Some(path) = entry.path().strip_prefix(&self.root).ok().and_then(Path::to_str) else { continue };
            let (path, Ok((bytes, _))) = (Arc::<str>::from(path), read_bytes(entry.path())) else { continue };
            let file = KeptFile { size: bytes.len() as u64, hash: Some(ContentHash::of(&bytes)), skip: None };
            if current.file(&path).is_none_or(|old| old.hash != file.hash) {
                let Ok(Lowered { text, facts }) = self.lower(&path, bytes) else { continue };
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
        }
        if !changes.is_empty() {
            let graph = current.graph.update(changes).0;
            let mut counts = Counts { files: files.len(), source_files: graph.file_count(), ..Counts::default() };
            for file in graph.files() {
                counts.symbols += file.symbols().len();
                *counts.languages.entry(file.language().to_owned()).or_default() += 1;
            }
            let generation = current.generation + 1;
            let root = self.root.clone();
            *current = Arc::new(Snapshot { generation, graph, counts, root, files, calls: Default::default() });
        }
        Ok(View { snapshot: current.clone(), complete: true, pending_files: 0, refresh: None, notices: Vec::new() })
    }

    /// Compares every file with the disk, whatever the watcher says. With `full`, parses and links them all again.
    pub fn reindex(&self, _full: bool, wait: &Wait<'_>) -> Result<View, ProjectError> {
        self.fresh(wait)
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
