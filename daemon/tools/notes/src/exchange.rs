//! `fgd notes list`, `export` and `import`.

use fgd_toolkit::text::counted;
use fgd_toolkit::{Answer, Context, Format, ToolError, line, render};
use serde::Serialize;
use serde_json::json;

use super::cache::Merged;
use super::file;
use crate::Notes;

impl Notes {
    /// Every note, orphans too, newest first. It is not cut to the size of an answer.
    pub fn list_notes(&self, context: &Context<'_>) -> Result<String, ToolError> {
        self.with_notebook(context, |notebook| {
            let mut notes: Vec<_> = notebook.notes().rev().collect();
            notes.sort_by(|a, b| b.0.created_at.total_cmp(&a.0.created_at));
            let notes: Vec<_> = notes.into_iter().map(|(note, place)| notebook.show(note, place)).collect();
            let (root, stored_in) = (context.project.root().to_string_lossy(), notebook.stored_in().to_string_lossy());
            if context.settings.format == Format::Json {
                let import_error = notebook.fastgraph_error();
                return Ok(json!({"notes": notes, "count": notes.len(), "root": root, "stored_in": stored_in, "import_error": import_error}).to_string());
            }
            let mut out = String::new();
            context.write_caveats(&mut out, false);
            notebook.fastgraph_error().inspect(|error| line!(&mut out, "{error}"));
            notes.iter().for_each(|note| note.write_text(&mut out));
            Ok(format!("{out}{} on {root}, kept in {stored_in}", counted(notes.len(), "note")))
        })
    }

    /// Every note, orphans too, in the format that [`Notes::import_notes`] reads.
    pub fn export_notes(&self, context: &Context<'_>) -> Result<String, ToolError> {
        self.with_notebook(context, |notebook| {
            // An orphan stays under the last place that it had, where a teammate's branch may still
            // have its code.
            let notes = notebook.notes().map(|(note, place)| {
                (
                    note,
                    place.or(note.trail.places.last()).unwrap_or(&note.anchor),
                )
            });
            Ok(file::write(notes))
        })
    }

    /// Adds the notes that the project lacks: all of them, or none if the text has a fault.
    pub fn import_notes(&self, text: &str, context: &Context<'_>) -> Result<String, ToolError> {
        let mut notes = file::parse(text)
            .map_err(|fault| ToolError::invalid(format!("Nothing was imported. At {fault}.")))?;
        notes.sort_by(|a, b| a.created_at.total_cmp(&b.created_at));
        let merged = self.with_notebook(context, |notebook| {
            let merged = notebook.keep_new(&mut notes)?;
            if !notes.is_empty() {
                notebook.add(notes, |_, _| Ok(()))?;
            }
            Ok(merged)
        })?;
        Ok(render(&Imported { ok: true, merged }, context))
    }
}

#[derive(Serialize)]
struct Imported {
    ok: bool,
    #[serde(flatten)]
    merged: Merged,
}

impl Answer for Imported {
    fn write_text(&self, out: &mut String) {
        let Merged {
            added,
            already_here,
            forgotten,
        } = self.merged;
        line!(
            out,
            "imported {}; {already_here} here already; {forgotten} left out as forgotten here",
            counted(added, "note")
        );
    }
}
