//! The disposable cache that all projects share: what was made of each file's content, and each
//! project's manifest.

mod collect;
mod content;
mod crashes;
mod database;
mod interfaces;
mod manifest;
mod sealed;

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, RwLock};

use fgd_facts::Facts;
use fgd_graph::Languages;
use fgd_search::Document;
use rusqlite::OptionalExtension;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::content::{Content, Key, Loaded, is_wanted};
use self::crashes::Crashes;
use self::database::Database;
pub(crate) use self::interfaces::Interface;
pub(crate) use self::manifest::Manifest;
use crate::ProjectError;
use crate::recycler::Recycler;
use crate::snapshot::Words;

/// Values are written together once this many bytes are waiting.
const BATCH_BYTES: usize = 2 << 20;

pub(crate) struct Cache {
    pub languages: Languages,
    /// Stands for the code that made the values. It is part of every key and checksum.
    build: u64,
    database: Database,
    /// Values that are not written yet.
    waiting: Mutex<Waiting>,
    /// Held from taking a batch until it is committed.
    writing: Mutex<()>,
    /// How often a write failed or a collection ran.
    losses: AtomicU64,
    crashes: Crashes,
    /// Content on which a thread of this process is stuck.
    timed_out: RwLock<FxHashSet<Key>>,
    /// Projects with the same files, such as worktrees, share these in memory too.
    facts: Recycler<Key, Facts>,
    documents: Recycler<Key, Document>,
    words: Recycler<Key, Words>,
}

#[derive(Default)]
struct Waiting {
    values: FxHashMap<Key, Arc<Vec<u8>>>,
    bytes: usize,
}

impl Cache {
    pub fn new(folder: &Path, languages: Languages, read_only: bool) -> Cache {
        let build = build_id();
        Cache {
            languages,
            build,
            database: Database::new(folder.join("index.sqlite"), build, read_only),
            waiting: Mutex::default(),
            writing: Mutex::default(),
            losses: AtomicU64::new(0),
            crashes: Crashes::open(folder),
            timed_out: RwLock::default(),
            facts: Recycler::default(),
            documents: Recycler::default(),
            words: Recycler::default(),
        }
    }

    /// Changes whenever values that were stored may be gone.
    pub fn losses(&self) -> u64 {
        self.database.check_presence();
        self.losses.load(Ordering::Relaxed) + self.database.discards()
    }

    /// Writes what is waiting if it makes a batch and no other thread is writing, or if far too
    /// much is waiting.
    pub fn write_if_full(&self) {
        let bytes = self.waiting.lock().unwrap().bytes;
        if bytes >= 8 * BATCH_BYTES || (bytes >= BATCH_BYTES && self.writing.try_lock().is_ok()) {
            // A failure counts as a loss, which the next save repairs or reports.
            let _ = self.write_waiting();
        }
    }

    pub fn write_waiting(&self) -> Result<(), ProjectError> {
        let _writing = self.writing.lock().unwrap();
        let Waiting { values, .. } = std::mem::take(&mut *self.waiting.lock().unwrap());
        if values.is_empty() {
            return Ok(());
        }
        let written = self.database.write(|connection| {
            let transaction = connection.transaction()?;
            let mut insert =
                transaction.prepare_cached("INSERT OR REPLACE INTO content VALUES (?, ?)")?;
            for (key, value) in &values {
                insert.execute((key.0, &**value))?;
            }
            drop(insert);
            transaction.commit()
        });
        if written.is_err() {
            self.losses.fetch_add(1, Ordering::Relaxed);
        }
        written
    }

    /// Moves the write-ahead log into the database and gives back its space.
    pub fn tidy(&self) -> Result<(), ProjectError> {
        self.database.write(|connection| {
            connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory")
        })
    }

    fn put(&self, key: Key, value: Vec<u8>) {
        let mut waiting = self.waiting.lock().unwrap();
        waiting.bytes += value.len();
        waiting.values.insert(key, Arc::new(value));
    }

    fn get(&self, key: Key) -> Option<Arc<Vec<u8>>> {
        let waiting = self.waiting.lock().unwrap().values.get(&key).cloned();
        let query = |connection: &rusqlite::Connection| {
            let mut select =
                connection.prepare_cached("SELECT value FROM content WHERE key = ?")?;
            select.query_row([key.0], |row| row.get(0)).optional()
        };
        waiting.or_else(|| self.database.read(query).ok()?.map(Arc::new))
    }

    pub fn is_written(&self, key: Key) -> bool {
        let query = "SELECT 1 FROM content WHERE key = ?";
        self.database
            .read(|connection| connection.prepare_cached(query)?.exists([key.0]))
            .unwrap_or(false)
    }
}

/// Differs between any two binaries, so that no change to a lowering or a format needs a version
/// number raised.
fn build_id() -> u64 {
    let binary = std::env::current_exe().and_then(|path| path.metadata());
    let stamp = binary.and_then(|metadata| Ok((metadata.len(), metadata.modified()?)));
    // A binary that cannot be told from others shares no cache with them.
    let stamp = stamp.unwrap_or((0, std::time::SystemTime::now()));
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    fgd_search::VERSION.hash(&mut hasher);
    stamp.hash(&mut hasher);
    hasher.finish()
}
