//! The one SQLite file that holds every project's notes and checkpoints.
//!
//! It uses a rollback journal, so that at rest the file alone is the whole of the data and can be
//! copied. A connection lasts for one operation, so a file that the user restores or moves aside is
//! seen at once.

mod checkpoints;
mod error;
mod file;
mod notebooks;
mod notes;
pub mod time;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use rusqlite::{Connection, TransactionBehavior};

pub use self::checkpoints::Checkpoint;
use self::error::Fault;
pub use self::error::StoreError;
pub use self::notebooks::{Home, KnownHome, NotebookId};
pub use self::notes::NoteRow;

pub struct Store {
    path: PathBuf,
    migrations: &'static [&'static str],
    /// Held for the whole of a write, syncs included. No read takes it.
    writer: Mutex<()>,
    observed: Mutex<Observed>,
}

/// The file as this daemon last saw it.
#[derive(Default)]
struct Observed {
    stamp: Option<(u64, SystemTime)>,
    epoch: u64,
    is_checked: bool,
    is_being_written: bool,
}

/// An open connection. In a write it is inside a transaction.
pub struct Tables<'c>(&'c Connection);

impl Store {
    pub fn new(data_dir: &Path) -> Store {
        Store {
            path: data_dir.join("notes.sqlite"),
            migrations: file::MIGRATIONS,
            writer: Mutex::default(),
            observed: Mutex::default(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A number that rises when anything but [`Store::write`] changes the file. It never waits for
    /// a write.
    pub fn epoch(&self) -> u64 {
        self.observe().epoch
    }

    fn observe(&self) -> MutexGuard<'_, Observed> {
        let mut observed = self.observed.lock().unwrap_or_else(PoisonError::into_inner);
        let stamp = stamp_of(&self.path);
        if !observed.is_being_written && observed.stamp != stamp {
            observed.stamp = stamp;
            observed.epoch += 1;
            observed.is_checked = false;
        }
        observed
    }

    /// With no file yet, the default.
    pub fn read<T: Default>(
        &self,
        query: impl FnOnce(&Tables<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        let read = || {
            if !self.path.try_exists()? {
                return Ok(T::default());
            }
            let connection = file::connect(&self.path, self.migrations)?;
            Ok(query(&Tables(&connection))?)
        };
        read().map_err(|fault| StoreError::new(&self.path, fault))
    }

    /// All or nothing, and on the disk when it returns.
    pub fn write<T>(
        &self,
        change: impl FnOnce(&Tables<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        let _turn = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let is_checked = {
            let mut observed = self.observe();
            observed.is_being_written = true;
            observed.is_checked
        };
        let outcome = self.transact(is_checked, change);

        let mut observed = self.observe();
        observed.is_being_written = false;
        if outcome.is_ok() {
            observed.stamp = stamp_of(&self.path);
            observed.is_checked = true;
        }
        outcome.map_err(|fault| StoreError::new(&self.path, fault))
    }

    fn transact<T>(
        &self,
        is_checked: bool,
        change: impl FnOnce(&Tables<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, Fault> {
        if !self.path.try_exists()? {
            file::create(&self.path, self.migrations)?;
        }
        let mut connection = file::connect(&self.path, self.migrations)?;
        if !is_checked {
            file::check(&connection)?;
        }
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let value = change(&Tables(&transaction))?;
        transaction.commit()?;
        Ok(value)
    }
}

/// A file's size and the time of its last change.
pub fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    const FIRST: &str = file::MIGRATIONS[0];

    fn store_with(migrations: &'static [&'static str], folder: &TempDir) -> Store {
        Store {
            migrations,
            ..Store::new(folder.path())
        }
    }

    fn folder_with_first_schema() -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        let rows = "INSERT INTO notebooks VALUES (3, '/shop', '1:2', '[5]', 8);
            INSERT INTO notes VALUES (3, 7, 'project:', 'todo', 'kept', '', 1.5, NULL, '{}')";
        store_with(&[FIRST], &folder)
            .write(|tables| tables.0.execute_batch(rows))
            .unwrap();
        folder
    }

    #[test]
    fn an_older_file_is_migrated_with_its_rows_and_then_refused_by_the_older_build() {
        let folder = folder_with_first_schema();
        let store = Store::new(folder.path());
        let homes = store.read(|tables| tables.homes()).unwrap();
        let expected = Home {
            place: "/shop".into(),
            folder_id: Some("1:2".into()),
            commits: Vec::new(),
            sample: "[5]".into(),
        };
        assert_eq!(
            (homes.len(), homes[0].notebook, &homes[0].home),
            (1, 3, &expected)
        );
        assert_eq!(
            store.read(|tables| tables.notes(3)).unwrap()[0].body,
            "kept"
        );
        let next_id = store.write(|tables| tables.add_note(3, &NoteRow::default()));
        assert_eq!(next_id.unwrap(), 8);

        let before = fs::read(store.path()).unwrap();
        let refusal = store_with(&[FIRST], &folder)
            .write(|_| Ok(()))
            .unwrap_err()
            .to_string();
        assert!(
            refusal.contains("newer fgd (schema 2; this one reads 1)"),
            "{refusal}"
        );
        assert_eq!(fs::read(store.path()).unwrap(), before);
    }

    #[test]
    fn a_migration_that_fails_midway_changes_nothing() {
        let folder = folder_with_first_schema();
        let failing = store_with(&[FIRST, "DELETE FROM notes", "NOT SQL"], &folder);
        assert!(failing.read(|tables| tables.notes(3)).is_err());
        let notes = store_with(&[FIRST], &folder).read(|tables| tables.notes(3));
        assert_eq!(notes.unwrap().len(), 1);
    }

    #[test]
    fn the_epoch_is_known_during_a_write_and_rises_only_for_another_writer() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path());
        let first = store.epoch();
        let during = store.write(|tables| {
            tables.add_notebook()?;
            Ok(store.epoch())
        });
        assert_eq!([during.unwrap(), store.epoch()], [first, first]);
        fs::remove_file(store.path()).unwrap();
        assert!(store.epoch() > first);
    }
}
