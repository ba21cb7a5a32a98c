//! `fgd notes list`, `export`, `import` and `adopt`. Each gives the text to print.

use std::path::Path;

use fgd_store::KnownHome;
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Context, Document, Format, Reply, ToolError, line};
use serde::Serialize;
use serde_json::json;

use crate::identity::{Evidence, Offer};
use crate::import::Merged;
use crate::{Anchor, Note, Notebook, Notes, export_format, failed};

impl Notes {
    /// Every note, orphans too, newest first. It is not cut to the size of an answer.
    pub fn list_notes(&self, context: &Context<'_>) -> Result<String, ToolError> {
        let notebook = self.notebook(context)?;
        let notes: Vec<_> = notebook
            .newest_first()
            .into_iter()
            .map(|placed| notebook.show(placed))
            .collect();
        let root = context.project.root().to_string_lossy();
        let stored_in = notebook.stored_in().to_string_lossy();
        if context.settings.format == Format::Json {
            let listing = json!({
                "notes": notes,
                "count": notes.len(),
                "root": root,
                "stored_in": stored_in,
                "import_error": notebook.fastgraph_error(),
                "adoptable": notebook.offers()?,
            });
            return Ok(Reply::json(&listing).into_text(Format::Json));
        }
        let out = &mut Document::default();
        context.caveats(false).write(out);
        for note in &notes {
            note.write(out);
        }
        line!(
            out,
            "{} on {root}, kept in {stored_in}",
            counted(notes.len(), "note")
        );
        notebook.elsewhere()?.write(out);
        Ok(out.to_string())
    }

    /// Every note, orphans too, in the format that [`Notes::import_notes`] reads.
    pub fn export_notes(&self, context: &Context<'_>) -> Result<String, ToolError> {
        let notebook = self.notebook(context)?;
        let notes = notebook.notes().iter().map(|placed| {
            let note = &*placed.note;
            // An orphan stays under the last place that it had, where a teammate's branch may still
            // have its code.
            let place = placed.place.as_deref().or(note.trail.places.last());
            (note, place.unwrap_or(&note.anchor))
        });
        Ok(export_format::write(notes))
    }

    /// Adds the notes that the project lacks: all of them, or none if the text has a fault.
    pub fn import_notes(&self, text: &str, context: &Context<'_>) -> Result<String, ToolError> {
        let mut notes = export_format::parse(text)
            .map_err(|fault| ToolError::invalid(format!("Nothing was imported. At {fault}.")))?;
        if was_exported_from_subfolder(&notes, context) {
            for note in &mut notes {
                note.move_below(context.subfolder);
            }
        }
        notes.sort_by(|left, right| left.created_at.total_cmp(&right.created_at));
        let mut notebook = self.notebook_writer(context)?;
        let merged = notebook.keep_new(&mut notes)?;
        if !notes.is_empty() {
            notebook.add(notes, |_, _| Ok(()))?;
        }
        Ok(text_of(&Imported { ok: true, merged }, context))
    }

    /// Copies another notebook here. `source` is its number or the folder that it was written in;
    /// empty, it is the only one on offer.
    pub fn adopt_notes(&self, source: &str, context: &Context<'_>) -> Result<String, ToolError> {
        let mut notebook = self.notebook_writer(context)?;
        let offer = notebook.offer_named(source)?;
        let merged = notebook.adopt(&offer)?;
        Ok(text_of(&Imported { ok: true, merged }, context))
    }

    /// Stops offering another notebook to this project.
    pub fn decline_notes(&self, source: &str, context: &Context<'_>) -> Result<String, ToolError> {
        let mut notebook = self.notebook_writer(context)?;
        let offer = notebook.offer_named(source)?;
        notebook.decline(&offer)?;
        Ok(text_of(
            &Declined {
                ok: true,
                declined: offer,
            },
            context,
        ))
    }
}

impl Notebook<'_> {
    fn offer_named(&self, source: &str) -> Result<Offer, ToolError> {
        if source.is_empty()
            && let [offer] = &self.offers()?[..]
        {
            return Ok(offer.clone());
        }
        let mut homes = self
            .service
            .cache
            .store
            .read(|tables| tables.homes())
            .map_err(failed)?;
        homes.retain(|known| Some(known.notebook) != self.id);
        let is_named = |known: &&KnownHome| {
            source.parse() == Ok(known.notebook)
                || Path::new(source) == Path::new(&known.home.place)
        };
        if let Some(known) = homes.iter().find(is_named) {
            return Ok(Evidence::of(self.context).offer_of(known));
        }
        if homes.is_empty() {
            return Err(ToolError::not_found("No other folder has notes."));
        }
        let choices = homes
            .iter()
            .map(|known| format!("{} ({})", known.notebook, known.home.place));
        Err(ToolError::not_found(format!(
            "Give the number or the folder of one of these: {}",
            joined(choices)
        )))
    }
}

/// Whether the notes' paths start at the subfolder that the call names, as they do if it was a
/// project of its own when they were exported.
fn was_exported_from_subfolder(notes: &[Note], context: &Context<'_>) -> bool {
    let snapshot = context.snapshot();
    let exists =
        |path: &str| snapshot.file(path).is_some() || snapshot.files_in(path).next().is_some();
    let found_below = |folder| {
        let places = notes
            .iter()
            .flat_map(Note::places)
            .filter(|place| **place != Anchor::Project);
        places
            .filter(|place| exists(place.below(folder).path()))
            .count()
    };
    !context.subfolder.is_empty() && found_below(context.subfolder) > found_below("")
}

fn text_of(answer: &impl Answer, context: &Context<'_>) -> String {
    Reply::new(answer, context).into_text(context.settings.format)
}

#[derive(Serialize)]
struct Imported {
    ok: bool,
    #[serde(flatten)]
    merged: Merged,
}

impl Answer for Imported {
    fn write(&self, out: &mut Document) {
        let Merged {
            added,
            already_here,
            forgotten,
        } = self.merged;
        let added = counted(added, "note");
        line!(
            out,
            "imported {added}; {already_here} here already; {forgotten} left out as forgotten here"
        );
    }
}

#[derive(Serialize)]
struct Declined {
    ok: bool,
    declined: Offer,
}

impl Answer for Declined {
    fn write(&self, out: &mut Document) {
        line!(
            out,
            "the notes of {} are kept, and are no longer offered here",
            self.declined.written_in
        );
    }
}
