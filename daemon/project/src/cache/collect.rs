//! Drops from the cache what no project's manifest names.

use std::path::Path;
use std::sync::atomic::Ordering;

use rusqlite::Connection;
use rustc_hash::FxHashSet;

use super::{Cache, Key, Manifest};
use crate::ProjectError;

/// The cache is collected unasked once it is this much larger than twice what the last collection
/// left.
const SLACK_BYTES: i64 = 128 << 20;
/// Such a collection spares this much of the newest unused contents, which a branch switch may
/// bring back.
const SPARED_BYTES: i64 = 64 << 20;

impl Cache {
    pub fn has_grown(&self) -> Result<bool, ProjectError> {
        self.database.read(|connection| {
            let left: i64 =
                connection.query_row("SELECT bytes_left FROM collection", [], |row| row.get(0))?;
            Ok(used_bytes(connection)? > 2 * left + SLACK_BYTES)
        })
    }

    pub fn collect_older(&self, is_registered: &dyn Fn(&Path) -> bool) -> Result<(), ProjectError> {
        self.collect(is_registered, SPARED_BYTES)
    }

    /// Also shrinks the file. Returns the bytes freed.
    pub fn collect_all(&self, is_registered: &dyn Fn(&Path) -> bool) -> Result<u64, ProjectError> {
        self.write_waiting()?;
        self.tidy()?;
        let before = self.database.bytes_on_disk();
        self.collect(is_registered, 0)?;
        self.database
            .write(|connection| connection.execute_batch("VACUUM"))?;
        self.tidy()?;
        Ok(before.saturating_sub(self.database.bytes_on_disk()))
    }

    fn collect(
        &self,
        is_registered: &dyn Fn(&Path) -> bool,
        spared_bytes: i64,
    ) -> Result<(), ProjectError> {
        let collected = self.database.write(|connection| {
            let transaction = connection.transaction()?;
            let used = self.keys_in_use(&transaction, is_registered)?;
            delete_unused(&transaction, &used, spared_bytes)?;
            transaction.execute(
                "UPDATE collection SET bytes_left = ?",
                [used_bytes(&transaction)?],
            )?;
            transaction.commit()
        });
        // A project may be using contents that its manifest does not name yet.
        self.losses.fetch_add(1, Ordering::Relaxed);
        collected
    }

    /// Deletes the manifests of projects that are no longer registered on the way.
    fn keys_in_use(
        &self,
        connection: &Connection,
        is_registered: &dyn Fn(&Path) -> bool,
    ) -> rusqlite::Result<FxHashSet<Key>> {
        let mut used = FxHashSet::default();
        let mut orphans = Vec::new();
        let mut select = connection.prepare("SELECT root, files, links FROM manifest")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let root: String = row.get("root")?;
            if is_registered(Path::new(&root))
                && let Some(Manifest {
                    files,
                    links,
                    libraries,
                    ..
                }) = self.decode_manifest(row, false)
            {
                for (path, file) in files {
                    used.extend(file.hash.map(|hash| self.key(&path, hash)));
                }
                used.extend(links.pages);
                used.extend(libraries.keys());
            } else {
                orphans.push(root);
            }
        }
        for root in orphans {
            connection.execute("DELETE FROM manifest WHERE root = ?", [root])?;
        }
        Ok(used)
    }
}

/// Deletes the contents that are not `used`, but for the newest `spared_bytes` of them.
fn delete_unused(
    connection: &Connection,
    used: &FxHashSet<Key>,
    spared_bytes: i64,
) -> rusqlite::Result<()> {
    let mut unused: Vec<i64> = Vec::new();
    let mut select = connection.prepare("SELECT rowid, key FROM content")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        if !row.get(1).is_ok_and(|key| used.contains(&Key(key))) {
            unused.push(row.get(0)?);
        }
    }
    unused.sort_unstable();
    let mut select_size =
        connection.prepare("SELECT length(value) FROM content WHERE rowid = ?")?;
    let mut delete = connection.prepare("DELETE FROM content WHERE rowid = ?")?;
    let mut room = spared_bytes;
    for id in unused.iter().rev() {
        room -= select_size.query_row([id], |row| row.get::<_, i64>(0))?;
        if room <= 0 {
            delete.execute([id])?;
        }
    }
    Ok(())
}

fn used_bytes(connection: &Connection) -> rusqlite::Result<i64> {
    let query = "SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    connection.query_row(query, [], |row| row.get(0))
}
