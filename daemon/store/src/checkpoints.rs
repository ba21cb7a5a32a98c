use rusqlite::{Result, params};
use serde::Serialize;

use crate::{NotebookId, Tables};

#[derive(Clone, Default, Serialize)]
pub struct Checkpoint {
    pub id: i64,
    pub label: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub created_at: f64,
    pub symbols: u32,
    pub edges: u32,
    pub cycles: u32,
    /// The working tree that it is of.
    #[serde(rename = "taken_in")]
    pub root: String,
}

impl Tables<'_> {
    /// Newest first, in the order of storing rather than by time, because a clock can step back.
    pub fn checkpoints(&self, notebook: NotebookId) -> Result<Vec<Checkpoint>> {
        let mut query = self.0.prepare(
            "SELECT id, label, ref, created_at, symbols, edges, cycles, root FROM checkpoints
            WHERE notebook = ? ORDER BY id DESC",
        )?;
        let rows = query.query_map([notebook], |row| {
            Ok(Checkpoint {
                id: row.get("id")?,
                label: row.get("label")?,
                reference: row.get("ref")?,
                created_at: row.get("created_at")?,
                symbols: row.get("symbols")?,
                edges: row.get("edges")?,
                cycles: row.get("cycles")?,
                root: row.get("root")?,
            })
        });
        rows?.collect()
    }

    pub fn state(&self, checkpoint: i64) -> Result<Vec<u8>> {
        let query = "SELECT state FROM checkpoints WHERE id = ?";
        self.0.query_row(query, [checkpoint], |row| row.get(0))
    }

    /// Returns its id.
    pub fn add_checkpoint(
        &self,
        notebook: NotebookId,
        checkpoint: &Checkpoint,
        state: &[u8],
    ) -> Result<i64> {
        self.0.execute(
            "INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                notebook,
                checkpoint.root,
                checkpoint.label,
                checkpoint.reference,
                checkpoint.created_at,
                checkpoint.symbols,
                checkpoint.edges,
                checkpoint.cycles,
                state,
            ],
        )?;
        Ok(self.0.last_insert_rowid())
    }

    pub fn remove_checkpoint(&self, checkpoint: i64) -> Result<()> {
        self.0
            .execute("DELETE FROM checkpoints WHERE id = ?", [checkpoint])?;
        Ok(())
    }
}
