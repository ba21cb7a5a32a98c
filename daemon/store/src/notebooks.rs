use rusqlite::{Result, params};
use rustc_hash::FxHashSet;

use super::Tables;

pub type NotebookId = i64;

/// What tells a project's folder, also after it was moved.
#[derive(Clone, Default, PartialEq)]
pub struct Home {
    pub place: String,
    pub folder_id: Option<String>,
    pub sample: String,
}

impl Tables<'_> {
    pub fn notebooks(&self) -> Result<Vec<(NotebookId, Home)>> {
        let mut query = self
            .0
            .prepare("SELECT id, place, folder_id, sample FROM notebooks")?;
        let rows = query.query_map([], |row| {
            Ok((
                row.get(0)?,
                Home {
                    place: row.get(1)?,
                    folder_id: row.get(2)?,
                    sample: row.get(3)?,
                },
            ))
        });
        rows?.collect()
    }

    pub fn add_notebook(&self, home: &Home) -> Result<NotebookId> {
        self.0.execute(
            "INSERT INTO notebooks (place, sample) VALUES (?, '')",
            [&home.place],
        )?;
        let notebook = self.0.last_insert_rowid();
        self.set_home(notebook, home).map(|()| notebook)
    }

    pub fn set_home(&self, notebook: NotebookId, home: &Home) -> Result<()> {
        let values = params![home.place, home.folder_id, home.sample, notebook];
        self.0
            .execute(
                "UPDATE notebooks SET place = ?, folder_id = ?, sample = ? WHERE id = ?",
                values,
            )
            .map(drop)
    }

    pub fn settled(&self, notebook: NotebookId) -> Result<FxHashSet<i64>> {
        self.0
            .prepare("SELECT hash FROM settled WHERE notebook = ?")?
            .query_map([notebook], |row| row.get(0))?
            .collect()
    }

    /// Whether it was not settled before.
    pub fn settle(&self, notebook: NotebookId, hash: i64) -> Result<bool> {
        Ok(self.0.execute(
            "INSERT OR IGNORE INTO settled VALUES (?, ?)",
            [notebook, hash],
        )? > 0)
    }
}
