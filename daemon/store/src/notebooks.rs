use rusqlite::{Result, params};
use rustc_hash::FxHashSet;

use crate::Tables;

pub type NotebookId = i64;

/// What identifies a project's folder. The schema describes the fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Home {
    pub place: String,
    pub folder_id: Option<String>,
    pub commits: Vec<String>,
    pub sample: String,
}

/// A folder that has written to a notebook, and what that notebook holds.
pub struct KnownHome {
    pub home: Home,
    pub notebook: NotebookId,
    pub notes: u32,
    pub checkpoints: u32,
    /// Another notebook has a copy of all of it.
    pub is_adopted: bool,
}

impl Tables<'_> {
    /// Those of all notebooks, the last to have written first.
    pub fn homes(&self) -> Result<Vec<KnownHome>> {
        let mut query = self.0.prepare(
            "SELECT notebook, place, folder_id, commits, sample, adopted,
                (SELECT count(*) FROM notes WHERE notes.notebook = homes.notebook) AS notes,
                (SELECT count(*) FROM checkpoints WHERE checkpoints.notebook = homes.notebook)
                    AS checkpoints
            FROM homes JOIN notebooks ON notebooks.id = homes.notebook ORDER BY homes.id DESC",
        )?;
        let rows = query.query_map([], |row| {
            let commits: String = row.get("commits")?;
            Ok(KnownHome {
                home: Home {
                    place: row.get("place")?,
                    folder_id: row.get("folder_id")?,
                    commits: commits.split_whitespace().map(str::to_owned).collect(),
                    sample: row.get("sample")?,
                },
                notebook: row.get("notebook")?,
                notes: row.get("notes")?,
                checkpoints: row.get("checkpoints")?,
                is_adopted: row.get("adopted")?,
            })
        });
        rows?.collect()
    }

    pub fn add_notebook(&self) -> Result<NotebookId> {
        self.0.execute("INSERT INTO notebooks DEFAULT VALUES", [])?;
        Ok(self.0.last_insert_rowid())
    }

    /// Replaces what the notebook knew of this folder, and keeps its other homes.
    pub fn record_home(&self, notebook: NotebookId, home: &Home) -> Result<()> {
        self.0.execute(
            "DELETE FROM homes
            WHERE notebook = ? AND (folder_id = ? OR (folder_id IS NULL AND place = ?))",
            params![notebook, home.folder_id, home.place],
        )?;
        self.0.execute(
            "INSERT INTO homes (notebook, place, folder_id, commits, sample) VALUES (?, ?, ?, ?, ?)",
            params![notebook, home.place, home.folder_id, home.commits.join(" "), home.sample],
        )?;
        Ok(())
    }

    pub fn set_adopted(&self, notebook: NotebookId, is_adopted: bool) -> Result<()> {
        let update = "UPDATE notebooks SET adopted = ? WHERE id = ?";
        self.0.execute(update, params![is_adopted, notebook])?;
        Ok(())
    }

    /// The hashes of what an import must not bring in again.
    pub fn settled(&self, notebook: NotebookId) -> Result<FxHashSet<i64>> {
        let mut query = self
            .0
            .prepare("SELECT hash FROM settled WHERE notebook = ?")?;
        query.query_map([notebook], |row| row.get(0))?.collect()
    }

    /// Returns whether it was not settled before.
    pub fn settle(&self, notebook: NotebookId, hash: i64) -> Result<bool> {
        let insert = "INSERT OR IGNORE INTO settled VALUES (?, ?)";
        Ok(self.0.execute(insert, [notebook, hash])? > 0)
    }
}
