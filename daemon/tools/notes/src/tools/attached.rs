//! The notes that other tools' answers carry.

use fgd_graph::Symbol;
use fgd_toolkit::{Context, FoundNotes, NoteSource, ToolError};

use crate::cache::lock;
use crate::{Anchor, Note, Notes};

impl NoteSource for Notes {
    fn notes_on(
        &self,
        context: &Context<'_>,
        symbols: &[Symbol<'_>],
    ) -> Result<FoundNotes, ToolError> {
        let is_on = |place: &Anchor| {
            let mut in_file = symbols
                .iter()
                .filter(|symbol| place.path() == symbol.file.path());
            in_file.any(|symbol| place.name().is_empty() || place.name() == symbol.qualified_name())
        };
        let notebook = self.notebook_in_passing(context)?;
        let mut found = FoundNotes::default();
        for placed in notebook.notes().iter().rev() {
            if placed.place.as_deref().is_some_and(is_on) {
                found.notes.push(notebook.show(placed).note);
            }
        }
        found
            .notes
            .sort_by(|left, right| right.created_at.total_cmp(&left.created_at));

        // An offer is worth a line here only if it has a note on this very code.
        for offer in notebook.known_offers()? {
            let bears_on_it = |note: &Note| {
                note.places()
                    .any(|place| is_on(&place.below(&offer.subfolder)))
            };
            let offered = self.cache.notes(offer.notebook)?;
            if lock(&offered).values().any(|note| bears_on_it(note)) {
                found.adoptable.push(offer.sentence());
            }
        }
        Ok(found)
    }
}
