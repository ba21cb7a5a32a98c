use rusqlite::{Result, params};

use crate::{NotebookId, Tables};

/// A note as it is stored. The columns are described in the schema.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NoteRow {
    pub id: i64,
    pub anchor: String,
    pub kind: String,
    pub body: String,
    pub source: String,
    pub created_at: f64,
    pub code: Option<u64>,
    pub trail: String,
}

impl Tables<'_> {
    /// In the order of their ids.
    pub fn notes(&self, notebook: NotebookId) -> Result<Vec<NoteRow>> {
        let mut query = self.0.prepare(
            "SELECT id, anchor, kind, body, source, created_at, code, trail FROM notes \
             WHERE notebook = ? ORDER BY id",
        )?;
        let rows = query.query_map([notebook], |row| {
            Ok(NoteRow {
                id: row.get("id")?,
                anchor: row.get("anchor")?,
                kind: row.get("kind")?,
                body: row.get("body")?,
                source: row.get("source")?,
                created_at: row.get("created_at")?,
                code: row.get::<_, Option<i64>>("code")?.map(i64::cast_unsigned),
                trail: row.get("trail")?,
            })
        });
        rows?.collect()
    }

    /// Returns the note's id. It keeps its own if the notebook has never used that, and otherwise
    /// gets a new one.
    pub fn add_note(&self, notebook: NotebookId, note: &NoteRow) -> Result<i64> {
        let id = self.reserve_id(notebook, note.id)?;
        let mut insert = self
            .0
            .prepare_cached("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![
            notebook,
            id,
            note.anchor,
            note.kind,
            note.body,
            note.source,
            note.created_at,
            note.code.map(u64::cast_signed),
            note.trail,
        ])?;
        Ok(id)
    }

    /// The lowest unused id that is at least `wanted`. No id up to it is given out again.
    fn reserve_id(&self, notebook: NotebookId, wanted: i64) -> Result<i64> {
        let mut update = self.0.prepare_cached(
            "UPDATE notebooks SET next_note = max(next_note, ?) + 1 WHERE id = ? \
             RETURNING next_note - 1",
        )?;
        update.query_row([wanted, notebook], |row| row.get(0))
    }

    /// Uses up the ids below `next`.
    pub fn skip_ids(&self, notebook: NotebookId, next: i64) -> Result<()> {
        let update = "UPDATE notebooks SET next_note = max(next_note, ?) WHERE id = ?";
        self.0.execute(update, [next, notebook])?;
        Ok(())
    }

    pub fn save_trail(&self, notebook: NotebookId, note: &NoteRow) -> Result<()> {
        let mut update = self
            .0
            .prepare_cached("UPDATE notes SET code = ?, trail = ? WHERE notebook = ? AND id = ?")?;
        let code = note.code.map(u64::cast_signed);
        update.execute(params![code, note.trail, notebook, note.id])?;
        Ok(())
    }

    pub fn remove_note(&self, notebook: NotebookId, note: i64) -> Result<()> {
        let delete = "DELETE FROM notes WHERE notebook = ? AND id = ?";
        self.0.execute(delete, [notebook, note])?;
        Ok(())
    }
}
