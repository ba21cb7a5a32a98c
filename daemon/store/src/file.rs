//! Creating, opening, checking and migrating the database file.

use std::fs;
use std::path::Path;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::error::Fault;

/// Step `n` takes the schema from version `n` to `n + 1`. Steps are only ever appended.
pub const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1_notes.sql"),
    include_str!("migrations/2_homes.sql"),
];
/// "fgdn".
const APPLICATION_ID: i32 = 0x6667_646e;

/// The file appears whole or not at all, so one that is empty has been damaged.
pub fn create(path: &Path, migrations: &[&str]) -> Result<(), Fault> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new()
        .prefix("notes-draft")
        .tempfile_in(folder)?;
    let draft = draft.into_temp_path();
    let mut connection = Connection::open(&draft)?;
    connection.pragma_update(None, "auto_vacuum", "FULL")?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    migrate(&mut connection, migrations)?;
    drop(connection);
    draft
        .persist_noclobber(path)
        .map_err(|failure| failure.error)?;
    Ok(())
}

/// Opens the file, and brings its schema up to date.
pub fn connect(path: &Path, migrations: &[&str]) -> Result<Connection, Fault> {
    let mut connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    if pragma(&connection, "application_id")? != APPLICATION_ID {
        return Err(Fault::Damaged("it is empty, or no notes file".to_owned()));
    }
    let version = pragma(&connection, "user_version")? as usize;
    let supported = migrations.len();
    if version > supported {
        return Err(Fault::Newer { version, supported });
    }
    connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
    if version < supported {
        check(&connection)?;
        migrate(&mut connection, migrations)?;
    }
    Ok(connection)
}

/// Writing to a damaged file would spread the damage.
pub fn check(connection: &Connection) -> Result<(), Fault> {
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Fault::Damaged(verdict.replace('\n', " ")));
    }
    Ok(())
}

fn migrate(connection: &mut Connection, migrations: &[&str]) -> rusqlite::Result<()> {
    // A step may rebuild a table that others refer to.
    connection.pragma_update(None, "foreign_keys", false)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another thread may have migrated the file while this one waited for the lock.
    let version = pragma(&transaction, "user_version")? as usize;
    for step in migrations.iter().skip(version) {
        transaction.execute_batch(step)?;
    }
    transaction.pragma_update(None, "user_version", migrations.len() as i32)?;
    transaction.commit()?;
    connection.pragma_update(None, "foreign_keys", true)
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i32> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}
