use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use fgd_facts::{Facts, Name};

use crate::disk::rules;
use crate::disk::stamp::since_1970;
use crate::index::{Depth, Session, pool};
use crate::projects::Shared;
use crate::registry::Entry;
use crate::{
    ContentHash, MAX_FILE_BYTES, ProjectError, Skip, Snapshot, State, Status, Text, View, Wait,
};

/// A registered root. Its index is loaded on use, and unloaded when memory is short.
pub struct Project {
    root: PathBuf,
    shared: Arc<Shared>,
    slot: Mutex<Slot>,
    /// In milliseconds since 1970.
    last_used: AtomicU64,
    /// It has been loaded before, so finding no saved index is worth a notice.
    is_known: AtomicBool,
}

enum Slot {
    Unloaded,
    Loaded(Arc<Session>),
    /// The project was removed, or the daemon is stopping.
    Closed,
}

/// A file's content as the index would see it.
pub struct Lowered {
    pub text: Text,
    /// `None` in a language without a graph.
    pub facts: Option<Arc<Facts>>,
}

impl Project {
    /// Canonical.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The freshness barrier: a view that holds every write finished before this call, or says that
    /// it may not.
    pub fn fresh(&self, wait: &Wait<'_>) -> Result<View, ProjectError> {
        self.view(Depth::Current, wait)
    }

    /// Compares every file with the disk, whatever the watcher says. With `full`, parses and links
    /// them all again.
    pub fn reindex(&self, full: bool, wait: &Wait<'_>) -> Result<View, ProjectError> {
        self.view(if full { Depth::Rebuild } else { Depth::Sweep }, wait)
    }

    /// `view` with the dependencies that the project's uses of `names` lead to. The index reads
    /// only those that bear on its links, so this is how the declarations of the others are found.
    pub fn with_dependencies_of(
        &self,
        view: &View,
        names: &[Name],
        wait: &Wait<'_>,
    ) -> Result<View, ProjectError> {
        let Shared { cache, options, .. } = &*self.shared;
        let budget = options.dependency_budget;
        let snapshot = view
            .snapshot
            .with_libraries_of(names, cache, budget, &|| (wait.cancelled)());
        Ok(View {
            snapshot: Arc::new(snapshot.ok_or(ProjectError::Cancelled)?),
            ..view.clone()
        })
    }

    /// Outside git, the first complete snapshot since the project was loaded: after a restart, the
    /// one that was saved.
    pub fn baseline(&self) -> Option<Arc<Snapshot>> {
        self.session()?.baseline()
    }

    /// The one `T` of this project, which is dropped when its index is unloaded.
    pub fn memo<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let session = self.session();
        session.map_or_else(Arc::default, |session| session.memos.get(T::default))
    }

    /// Returns when the latest snapshot is on disk.
    pub fn persist(&self) -> Result<(), ProjectError> {
        self.session().map_or(Ok(()), |session| session.save())
    }

    pub fn status(&self) -> Status {
        if let Some(session) = self.session() {
            return session.status();
        }
        let mut status = Status {
            root: self.root.clone(),
            ..Status::default()
        };
        if !self.root.exists() {
            status.state = State::Failed;
            status.error = Some(ProjectError::Missing(self.root.clone()).to_string());
        }
        status
    }

    /// Whether its index is loaded and has been completed. It never waits.
    pub fn is_ready(&self) -> bool {
        self.session().is_some_and(|session| session.is_ready())
    }

    /// Whether the rules keep a file at this root-relative path out of the index. It need not
    /// exist.
    pub fn excludes(&self, path: &str) -> bool {
        let is_kept = self
            .session()
            .is_some_and(|session| session.snapshot().file(path).is_some());
        !is_kept && !rules::keeps(&self.root, path, false, self.shared.cache.languages)
    }

    /// Content from elsewhere, such as an old version from git, as the index would see it at
    /// `path`.
    pub fn lower(&self, path: &str, bytes: Vec<u8>) -> Result<Lowered, Skip> {
        let cache = &self.shared.cache;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Skip::TooLarge);
        }
        let mut facts = None;
        if cache.languages.may_read(path) {
            let key = cache.key(path, ContentHash::of(&bytes));
            // The caller's stack may be too small for lowering.
            let lower = || {
                pool(1, false)
                    .map(|pool| pool.install(|| cache.load(key, path, &bytes, true).content))
            };
            facts = cache
                .find(key, path)
                .unwrap_or_else(|| lower().unwrap_or(Err(Skip::Crashed)))?
                .facts;
            cache.write_if_full();
        }
        Ok(Lowered {
            text: Text::decode(path, bytes)?,
            facts,
        })
    }

    pub(crate) fn new(entry: Entry, is_known: bool, shared: &Arc<Shared>) -> Arc<Project> {
        Arc::new(Project {
            root: entry.root,
            shared: shared.clone(),
            slot: Mutex::new(Slot::Unloaded),
            last_used: AtomicU64::new(entry.last_used_ms),
            is_known: AtomicBool::new(is_known),
        })
    }

    pub(crate) fn entry(&self) -> Entry {
        Entry {
            root: self.root.clone(),
            last_used_ms: self.last_used(),
        }
    }

    pub(crate) fn last_used(&self) -> u64 {
        self.last_used.load(Ordering::Relaxed)
    }

    pub(crate) fn touch(&self) {
        self.last_used.store(
            since_1970(Ok(SystemTime::now())).as_millis() as u64,
            Ordering::Relaxed,
        );
    }

    /// Whether the loaded index has files in this folder, which spares asking the rules.
    pub(crate) fn has_files_in(&self, folder: &str) -> bool {
        let snapshot = self.session().map(|session| session.snapshot());
        snapshot.is_some_and(|snapshot| snapshot.files_in(folder).next().is_some())
    }

    pub(crate) fn session(&self) -> Option<Arc<Session>> {
        if let Slot::Loaded(session) = &*self.slot.lock().unwrap() {
            Some(session.clone())
        } else {
            None
        }
    }

    pub(crate) fn load(&self) -> Result<Arc<Session>, ProjectError> {
        let mut slot = self.slot.lock().unwrap();
        match &*slot {
            Slot::Loaded(session) => Ok(session.clone()),
            Slot::Closed => Err(ProjectError::Closed),
            Slot::Unloaded => {
                let session = Session::start(
                    &self.root,
                    &self.shared,
                    self.is_known.swap(true, Ordering::Relaxed),
                )?;
                *slot = Slot::Loaded(session.clone());
                Ok(session)
            }
        }
    }

    /// Saves the index and frees it. The next call loads it again.
    pub(crate) fn unload(&self) {
        // The session reports a failure to save, and the index can be made again.
        let _ = self.persist();
        let mut slot = self.slot.lock().unwrap();
        if let Slot::Loaded(session) = &*slot {
            session.stop();
            *slot = Slot::Unloaded;
        }
    }

    /// Stops indexing for good, and returns the session that was running.
    pub(crate) fn close(&self) -> Option<Arc<Session>> {
        let Slot::Loaded(session) =
            std::mem::replace(&mut *self.slot.lock().unwrap(), Slot::Closed)
        else {
            return None;
        };
        session.stop();
        Some(session)
    }

    fn view(&self, depth: Depth, wait: &Wait<'_>) -> Result<View, ProjectError> {
        self.touch();
        loop {
            match self.load()?.view(depth, wait) {
                // It was unloaded meanwhile.
                Err(ProjectError::Closed) => {}
                outcome => return outcome,
            }
        }
    }
}
