use std::collections::BTreeMap;

use rusqlite::{Result, params};

use super::{NotebookId, Tables};
use crate::notes::{Anchor, Note};

impl Tables<'_> {
    pub fn notes(&self, notebook: NotebookId) -> Result<BTreeMap<i64, Note>> {
        let mut query = self.0.prepare(
            "SELECT id, anchor, kind, body, source, created_at, code, trail FROM notes \
                 WHERE notebook = ?",
        )?;
        let rows = query.query_map([notebook], |row| {
            let anchor = Anchor::parse(&row.get::<_, String>(1)?);
            let note = Note {
                id: row.get(0)?,
                anchor: anchor.ok_or(rusqlite::Error::InvalidColumnType(
                    1,
                    "anchor".into(),
                    rusqlite::types::Type::Text,
                ))?,
                kind: row.get(2)?,
                body: row.get(3)?,
                source: row.get(4)?,
                created_at: row.get(5)?,
                code: row.get::<_, Option<i64>>(6)?.map(i64::cast_unsigned),
                // A trail can be picked up again, so one that does not parse must not cost the
                // note.
                trail: serde_json::from_str(&row.get::<_, String>(7)?).unwrap_or_default(),
            };
            Ok((note.id, note))
        });
        rows?.collect()
    }

    /// Gives the note an id that the notebook has never used: its own, if that is one.
    pub fn add_note(&self, notebook: NotebookId, note: &mut Note) -> Result<()> {
        note.id = self.reserve_id(notebook, note.id)?;
        let (anchor, code, trail) = (
            note.anchor.to_string(),
            note.code.map(u64::cast_signed),
            trail_of(note),
        );
        let values = params![
            notebook,
            note.id,
            anchor,
            note.kind,
            note.body,
            note.source,
            note.created_at,
            code,
            trail
        ];
        self.0
            .prepare_cached("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(values)
            .map(drop)
    }

    /// The lowest unused id that is at least `wish`. No id up to it is given out again.
    fn reserve_id(&self, notebook: NotebookId, wish: i64) -> Result<i64> {
        let update = "UPDATE notebooks SET next_note = max(next_note, ?) + 1 WHERE id = ? \
             RETURNING next_note - 1";
        self.0
            .prepare_cached(update)?
            .query_row([wish, notebook], |row| row.get(0))
    }

    /// Uses up the ids below `next`.
    pub fn skip_ids(&self, notebook: NotebookId, next: i64) -> Result<()> {
        self.0
            .execute(
                "UPDATE notebooks SET next_note = max(next_note, ?) WHERE id = ?",
                [next, notebook],
            )
            .map(drop)
    }

    pub fn save_trail(&self, notebook: NotebookId, note: &Note) -> Result<()> {
        let mut update = self
            .0
            .prepare_cached("UPDATE notes SET code = ?, trail = ? WHERE notebook = ? AND id = ?")?;
        update
            .execute(params![
                note.code.map(u64::cast_signed),
                trail_of(note),
                notebook,
                note.id
            ])
            .map(drop)
    }

    pub fn remove_note(&self, notebook: NotebookId, note: &Note) -> Result<()> {
        self.0.execute(
            "DELETE FROM notes WHERE notebook = ? AND id = ?",
            [notebook, note.id],
        )?;
        self.settle(notebook, note.identity()).map(drop)
    }
}

fn trail_of(note: &Note) -> String {
    serde_json::json!(note.trail).to_string()
}
