//! The SQLite file behind the cache: one connection that writes, and a pool that reads.
//!
//! Nothing here waits for the disk. A killed process loses no commit; what a power cut damages
//! fails a checksum.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use r2d2_sqlite::SqliteConnectionManager;
use rusqlite::{Connection, ErrorCode};

use crate::ProjectError;
use crate::private::{create_private_folder, private_file};

const SCHEMA: &str = "
    CREATE TABLE content (key BLOB NOT NULL UNIQUE, value BLOB NOT NULL);
    CREATE TABLE manifest (root TEXT NOT NULL UNIQUE, family TEXT, files BLOB NOT NULL, links BLOB NOT NULL);
    CREATE TABLE collection (bytes_left INTEGER NOT NULL);
    INSERT INTO collection VALUES (0);";

/// With pages of 16 kB, a commit that leaves the log above 64 MB empties it.
const WRITER_SETTINGS: &str = "
    PRAGMA synchronous = OFF; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;
    PRAGMA wal_autocheckpoint = 4096; PRAGMA journal_size_limit = 67108864;";

const MAX_READERS: u32 = 4;

pub(super) struct Database {
    path: PathBuf,
    /// Stored as the file's version. A file with another is discarded.
    version: i32,
    read_only: bool,
    open: RwLock<Option<Connections>>,
    discards: AtomicU64,
}

struct Connections {
    readers: r2d2::Pool<SqliteConnectionManager>,
    writer: Mutex<Connection>,
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

impl Database {
    /// The file is opened on first use, and made anew whenever it turns out damaged.
    pub fn new(path: PathBuf, build: u64, read_only: bool) -> Database {
        Database {
            path,
            version: (build >> 33) as i32 | 1,
            read_only,
            open: RwLock::default(),
            discards: AtomicU64::new(0),
        }
    }

    pub fn read<T>(
        &self,
        query: impl Fn(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, ProjectError> {
        self.run(|open| Ok(query(&*open.readers.get()?)?))
    }

    pub fn write<T>(
        &self,
        change: impl Fn(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, ProjectError> {
        self.run(|open| Ok(change(&mut open.writer.lock().unwrap())?))
    }

    /// How often the file was discarded while in use.
    pub fn discards(&self) -> u64 {
        self.discards.load(Ordering::Relaxed)
    }

    /// Starts over if the user has deleted the file, which an open connection never notices.
    pub fn check_presence(&self) {
        if self.open.read().unwrap().is_some() && !self.path.exists() {
            self.discard(self.discards());
        }
    }

    /// The size of the file and its log.
    pub fn bytes_on_disk(&self) -> u64 {
        self.files()
            .iter()
            .filter_map(|file| file.metadata().ok())
            .map(|metadata| metadata.len())
            .sum()
    }

    fn run<T>(&self, job: impl Fn(&Connections) -> Outcome<T>) -> Result<T, ProjectError> {
        let discards = self.discards();
        let outcome = self.attempt(&job).or_else(|error| {
            if !is_damage(&*error) {
                return Err(error);
            }
            log::warn!("the cache is damaged ({error}) and is made anew");
            self.discard(discards);
            self.attempt(&job)
        });
        outcome.map_err(|error| ProjectError::Storage {
            path: self.path.clone(),
            cause: error.to_string(),
        })
    }

    fn attempt<T>(&self, job: &impl Fn(&Connections) -> Outcome<T>) -> Outcome<T> {
        loop {
            if let Some(open) = &*self.open.read().unwrap() {
                return job(open);
            }
            let mut open = self.open.write().unwrap();
            if open.is_none() {
                *open = Some(self.connect()?);
            }
        }
    }

    /// Does nothing if another thread has discarded the file since `seen`.
    fn discard(&self, seen: u64) {
        let mut open = self.open.write().unwrap();
        if self.discards() == seen {
            *open = None;
            self.delete_files();
            self.discards.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn connect(&self) -> Outcome<Connections> {
        if self.read_only {
            return self.connect_as_guest();
        }
        let folder = self.path.parent().unwrap_or(Path::new(""));
        create_private_folder(folder)?;
        let address = address(&self.path)?;
        let mut writer = Connection::open(&address)?;
        if stored_version(&writer)? != self.version {
            drop(writer);
            self.delete_files();
            // Backup tools, and fgd itself, pass over a folder with this tag.
            std::fs::write(
                folder.join("CACHEDIR.TAG"),
                "Signature: 8a477f597d28d172789f06886806bc55\n",
            )?;
            private_file().write(true).open(&self.path)?;
            writer = Connection::open(&address)?;
            writer.execute_batch(WRITER_SETTINGS)?;
            writer.execute_batch(&format!(
                "BEGIN; {SCHEMA} PRAGMA user_version = {}; COMMIT",
                self.version
            ))?;
        }
        writer.execute_batch(WRITER_SETTINGS)?;
        Ok(Connections::new(writer, address))
    }

    /// Takes no lock and ignores the log, so it also works while a daemon owns the file. A value
    /// that is torn by the daemon's writing fails its checksum. Every write fails.
    fn connect_as_guest(&self) -> Outcome<Connections> {
        let address = with_parameters(&self.path, "mode=ro&immutable=1")?;
        let connection = Connection::open(&address)?;
        if stored_version(&connection)? != self.version {
            return Err("it is from another build of fgd".into());
        }
        Ok(Connections::new(connection, address))
    }

    fn files(&self) -> [PathBuf; 3] {
        ["sqlite-wal", "sqlite-shm", "sqlite"].map(|extension| self.path.with_extension(extension))
    }

    fn delete_files(&self) {
        if self.read_only {
            return;
        }
        for file in self.files() {
            let _ = std::fs::remove_file(file);
        }
    }
}

impl Connections {
    fn new(writer: Connection, address: PathBuf) -> Connections {
        let manager = SqliteConnectionManager::file(address).with_init(|reader| {
            reader.execute_batch("PRAGMA synchronous = OFF; PRAGMA cache_size = -512")
        });
        let readers = r2d2::Pool::builder()
            .max_size(MAX_READERS)
            .min_idle(Some(0))
            .idle_timeout(None)
            .max_lifetime(None)
            .test_on_check_out(false)
            .connection_timeout(Duration::from_secs(5))
            .build_unchecked(manager);
        Connections {
            readers,
            writer: Mutex::new(writer),
        }
    }
}

fn stored_version(connection: &Connection) -> rusqlite::Result<i32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// One daemon owns the file. On Unix it says so, which spares a shared-memory file and two locks
/// for each read.
fn address(path: &Path) -> Outcome<PathBuf> {
    if cfg!(unix) {
        return with_parameters(path, "vfs=unix-excl");
    }
    Ok(path.to_owned())
}

fn with_parameters(path: &Path, parameters: &str) -> Outcome<PathBuf> {
    let uri = url::Url::from_file_path(std::path::absolute(path)?)
        .map_err(|()| "its path is not absolute")?;
    Ok(format!("{uri}?{parameters}").into())
}

fn is_damage(error: &(dyn std::error::Error + 'static)) -> bool {
    // `Unknown` is what a missing table or column gives.
    let code = error
        .downcast_ref::<rusqlite::Error>()
        .and_then(rusqlite::Error::sqlite_error_code);
    matches!(
        code,
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown)
    )
}
