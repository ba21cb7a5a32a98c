//! Copies another notebook into a project's own.

use fgd_diff::State;
use fgd_store::{NotebookId, Tables};
use fgd_toolkit::ToolError;

use super::{Merged, SavedCheckpoint, add_checkpoints};
use crate::cache::lock;

use crate::identity::Offer;
use crate::{Note, NotebookWriter, failed};

#[derive(Default)]
struct Content {
    notes: Vec<Note>,
    /// Oldest first.
    checkpoints: Vec<SavedCheckpoint>,
    settled: Vec<i64>,
}

impl NotebookWriter<'_> {
    /// The other notebook keeps everything, so its folder still has its notes if it comes back.
    pub(crate) fn adopt(&mut self, offer: &Offer) -> Result<Merged, ToolError> {
        let store = &self.service.cache.store;
        let mut content = store
            .read(|tables| Content::of(tables, offer.notebook))
            .map_err(failed)?;
        if !offer.subfolder.is_empty() {
            content.move_below(&offer.subfolder);
        }
        let merged = self.keep_new(&mut content.notes)?;
        self.add(content.notes, |tables, id| {
            add_checkpoints(tables, id, &content.checkpoints)?;
            for hash in content.settled.into_iter().chain([offer.marker()]) {
                tables.settle(id, hash)?;
            }
            tables.set_adopted(offer.notebook, true)
        })?;
        lock(&self.tree).offers = None;
        Ok(merged)
    }

    pub(crate) fn decline(&mut self, offer: &Offer) -> Result<(), ToolError> {
        self.write(|tables, id| tables.settle(id, offer.marker()))?;
        lock(&self.tree).offers = None;
        Ok(())
    }
}

impl Content {
    fn of(tables: &Tables<'_>, notebook: NotebookId) -> rusqlite::Result<Content> {
        let mut checkpoints = Vec::new();
        for checkpoint in tables.checkpoints(notebook)?.into_iter().rev() {
            let state = tables.state(checkpoint.id)?;
            checkpoints.push((checkpoint, state));
        }
        Ok(Content {
            notes: tables
                .notes(notebook)?
                .into_iter()
                .map(Note::from_row)
                .collect(),
            checkpoints,
            settled: tables.settled(notebook)?.into_iter().collect(),
        })
    }

    /// Rewrites paths that start at a subfolder so that they start at the root.
    fn move_below(&mut self, subfolder: &str) {
        for note in &mut self.notes {
            note.move_below(subfolder);
        }
        for (_, bytes) in &mut self.checkpoints {
            if let Some(state) = State::from_bytes(bytes) {
                *bytes = state.below(subfolder).to_bytes();
            }
        }
    }
}
