use rusqlite::{Result, params};
use serde::Serialize;

use super::{NotebookId, Tables};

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
    /// Newest first.
    pub fn checkpoints(&self, notebook: NotebookId) -> Result<Vec<Checkpoint>> {
        let mut query = self.0.prepare(
            "SELECT id, label, ref, created_at, symbols, edges, cycles, root FROM checkpoints \
             WHERE notebook = ? ORDER BY created_at DESC, id DESC",
        )?;
        let rows = query.query_map([notebook], |row| {
            let (id, label, reference, created_at, symbols, edges, cycles, root) =
                row.try_into()?;
            Ok(Checkpoint {
                id,
                label,
                reference,
                created_at,
                symbols,
                edges,
                cycles,
                root,
            })
        });
        rows?.collect()
    }

    pub fn state(&self, checkpoint: i64) -> Result<Vec<u8>> {
        self.0.query_row(
            "SELECT state FROM checkpoints WHERE id = ?",
            [checkpoint],
            |row| row.get(0),
        )
    }

    /// Returns its id.
    pub fn add_checkpoint(
        &self,
        notebook: NotebookId,
        checkpoint: &Checkpoint,
        state: &[u8],
    ) -> Result<i64> {
        let Checkpoint {
            label,
            reference,
            created_at,
            symbols,
            edges,
            cycles,
            root,
            ..
        } = checkpoint;
        let values = params![
            notebook, root, label, reference, created_at, symbols, edges, cycles, state
        ];
        self.0.execute(
            "INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            values,
        )?;
        Ok(self.0.last_insert_rowid())
    }

    pub fn remove_checkpoint(&self, checkpoint: i64) -> Result<()> {
        self.0
            .execute("DELETE FROM checkpoints WHERE id = ?", [checkpoint])
            .map(drop)
    }
}
