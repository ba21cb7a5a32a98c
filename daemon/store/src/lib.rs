//! The one SQLite file that holds every project's notes and checkpoints.
//!
//! It uses a rollback journal, so that at rest the file alone is the whole of the data and can be
//! copied. A connection lasts for one operation, so a file that the user restores or moves aside is
//! seen at once.

mod checkpoints;
mod notebooks;
mod notes;
pub mod time;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

pub use self::checkpoints::Checkpoint;
pub use self::notebooks::{Home, NotebookId};
pub use self::notes::NoteRow;

/// Step `n` takes the schema from version `n` to `n + 1`. Steps are only ever appended.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];
/// "fgdn".
const APPLICATION_ID: i32 = 0x6667_646e;

pub struct Store {
    path: PathBuf,
    migrations: &'static [&'static str],
    /// The file as this daemon last left it.
    stamp: Option<(u64, SystemTime)>,
    is_checked: bool,
}

/// A connection inside a transaction.
pub struct Tables<'c>(&'c Connection);

/// Why the file cannot be used, and what the user can do about it.
#[derive(Debug)]
pub struct StoreError(String);

impl std::fmt::Display for StoreError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Error for StoreError {}

enum Fault {
    Damaged(String),
    Newer(usize),
    Other(Box<dyn Error>),
}

impl Store {
    pub fn new(data_dir: &Path) -> Store {
        Store {
            path: data_dir.join("notes.sqlite"),
            migrations: MIGRATIONS,
            stamp: None,
            is_checked: false,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether anything but this daemon has touched the file since the last call.
    pub fn was_touched(&mut self) -> bool {
        let stamp = stamp_of(&self.path);
        let differs = std::mem::replace(&mut self.stamp, stamp) != stamp;
        self.is_checked &= !differs;
        differs
    }

    /// With no file yet, the default.
    pub fn read<T: Default>(
        &mut self,
        query: impl FnOnce(Tables<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        let read = || {
            if self.path.try_exists()? {
                Ok(query(Tables(&self.connect()?))?)
            } else {
                Ok(T::default())
            }
        };
        read().map_err(|fault| self.explain(fault))
    }

    /// All or nothing, and on the disk when it returns.
    pub fn write<T>(
        &mut self,
        change: impl FnOnce(Tables<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        let write = || {
            if !self.path.try_exists()? {
                self.create()?;
            }
            let mut connection = self.connect()?;
            if !self.is_checked {
                check(&connection)?;
            }
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = change(Tables(&transaction))?;
            transaction.commit()?;
            Ok(value)
        };
        let value = write().map_err(|fault| self.explain(fault))?;
        (self.stamp, self.is_checked) = (stamp_of(&self.path), true);
        Ok(value)
    }

    /// The file appears whole or not at all, so one that is empty has been damaged.
    fn create(&self) -> Result<(), Fault> {
        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new()
            .prefix("notes-draft")
            .tempfile_in(folder)?
            .into_temp_path();
        let mut connection = Connection::open(&draft)?;
        connection.execute_batch(&format!(
            "PRAGMA auto_vacuum = FULL; PRAGMA application_id = {APPLICATION_ID}"
        ))?;
        migrate(&mut connection, 0, self.migrations)?;
        drop(connection);
        Ok(draft
            .persist_noclobber(&self.path)
            .map_err(|failure| failure.error)?)
    }

    fn connect(&self) -> Result<Connection, Fault> {
        let mut connection =
            Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let number = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        let version = number("user_version")? as usize;
        if number("application_id")? != APPLICATION_ID {
            return Err(Fault::Damaged("it is empty, or no notes file".to_owned()));
        }
        if version > self.migrations.len() {
            return Err(Fault::Newer(version));
        }
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
        if version < self.migrations.len() {
            check(&connection)?;
            migrate(&mut connection, version, self.migrations)?;
        }
        Ok(connection)
    }

    fn explain(&self, fault: Fault) -> StoreError {
        let path = self.path.display();
        StoreError(match fault {
            Fault::Damaged(cause) => format!(
                "The notes file {path} is damaged ({cause}). It was left as it is. Restore it \
                 from a backup or with sqlite3's `.recover`, or move it aside to start with no \
                 notes."
            ),
            Fault::Newer(version) => format!(
                "The notes file {path} was written by a newer fgd (schema {version}; this one \
                 reads {}). It was left as it is. Upgrade fgd.",
                self.migrations.len()
            ),
            Fault::Other(cause) => format!(
                "Cannot use the notes file {path}: {cause}. Nothing was stored. Free space or \
                 fix the permissions there, or set FGD_HOME to another folder."
            ),
        })
    }
}

pub fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Writing to a damaged file would spread the damage.
fn check(connection: &Connection) -> Result<(), Fault> {
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" {
        Ok(())
    } else {
        Err(Fault::Damaged(verdict.replace('\n', " ")))
    }
}

fn migrate(
    connection: &mut Connection,
    version: usize,
    migrations: &[&str],
) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    migrations[version..]
        .iter()
        .try_for_each(|step| transaction.execute_batch(step))?;
    transaction.pragma_update(None, "user_version", migrations.len() as i32)?;
    transaction.commit()
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Fault {
        match error.sqlite_error_code() {
            // With no code, a stored value was not of its column's type.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Fault::Damaged(error.to_string())
            }
            Some(_) => Fault::Other(error.into()),
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Fault {
        Fault::Other(error.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = MIGRATIONS[0];

    fn store_with(migrations: &'static [&'static str], folder: &tempfile::TempDir) -> Store {
        Store {
            migrations,
            ..Store::new(folder.path())
        }
    }

    fn folder_with_a_notebook() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let home = Home {
            place: "/shop".into(),
            ..Home::default()
        };
        store_with(&[FIRST], &folder)
            .write(|tables| tables.add_notebook(&home))
            .unwrap();
        folder
    }

    #[test]
    fn an_older_file_is_migrated_with_its_rows_and_then_refused_by_the_older_build() {
        let folder = folder_with_a_notebook();
        let mut newer = store_with(
            &[FIRST, "ALTER TABLE notebooks ADD colour TEXT DEFAULT 'red'"],
            &folder,
        );
        let row = newer.read(|tables| {
            tables
                .0
                .query_row("SELECT place || colour FROM notebooks", [], |row| {
                    row.get::<_, String>(0)
                })
        });
        assert_eq!(row.unwrap(), "/shopred");

        let before = fs::read(newer.path()).unwrap();
        let refusal = store_with(&[FIRST], &folder)
            .write(|tables| tables.add_notebook(&Home::default()))
            .unwrap_err();
        assert!(
            refusal
                .to_string()
                .contains("newer fgd (schema 2; this one reads 1)"),
            "{refusal}"
        );
        assert_eq!(fs::read(newer.path()).unwrap(), before);
    }

    #[test]
    fn a_migration_that_fails_midway_changes_nothing() {
        let folder = folder_with_a_notebook();
        assert!(
            store_with(&[FIRST, "DELETE FROM notebooks", "NOT SQL"], &folder)
                .read(|tables| tables.notebooks())
                .is_err()
        );
        assert_eq!(
            store_with(&[FIRST], &folder)
                .read(|tables| tables.notebooks())
                .unwrap()
                .len(),
            1
        );
    }
}
