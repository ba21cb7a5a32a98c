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
            let mut unused = Vec::new();
            let mut select = transaction.prepare("SELECT rowid, key FROM content")?;
            for row in select.query_map([], |row| {
                Ok((row.get::<_, i64>(0)?, row.get(1).map(Key).ok()))
            })? {
                let (id, key) = row?;
                unused.extend(key.is_none_or(|key| !used.contains(&key)).then_some(id));
            }
            drop(select);
            unused.sort_unstable();
            let mut room = spared_bytes;
            for id in unused.iter().rev() {
                let size = "SELECT length(value) FROM content WHERE rowid = ?";
                room -= transaction
                    .prepare_cached(size)?
                    .query_row([id], |row| row.get::<_, i64>(0))?;
                if room <= 0 {
                    transaction
                        .prepare_cached("DELETE FROM content WHERE rowid = ?")?
                        .execute([id])?;
                }
            }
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
        let (mut used, mut orphans) = (FxHashSet::default(), Vec::new());
        let mut select = connection.prepare("SELECT root, files, links FROM manifest")?;
        for row in select.query_map([], |row| {
            Ok((row.get::<_, String>(0)?, self.decode_manifest(row, false)))
        })? {
            let (root, manifest) = row?;
            match manifest.filter(|_| is_registered(Path::new(&root))) {
                Some(Manifest { files, links, .. }) => {
                    used.extend(
                        files
                            .iter()
                            .filter_map(|(path, file)| Some(self.key(path, file.hash?))),
                    );
                    used.extend(links.pages);
                }
                None => orphans.push(root),
            }
        }
        for root in orphans {
            connection.execute("DELETE FROM manifest WHERE root = ?", [root])?;
        }
        Ok(used)
    }
}

fn used_bytes(connection: &Connection) -> rusqlite::Result<i64> {
    let query = "SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    connection.query_row(query, [], |row| row.get(0))
}
