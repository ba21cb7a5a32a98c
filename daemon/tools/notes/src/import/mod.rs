//! Brings notes in from a text file, from another notebook and from FastGraph. An import only adds:
//! it leaves its source as it is, and what was forgotten here stays forgotten.

mod fastgraph;
mod notebooks;

use fgd_store::{Checkpoint, NotebookId, Tables};
use fgd_toolkit::ToolError;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::fastgraph::FastGraphStatus;
use crate::cache::lock;
use crate::note::stable_hash;
use crate::{Note, Notebook, NotebookWriter};

/// What became of the notes of an import.
#[derive(Default, Serialize)]
pub struct Merged {
    pub added: usize,
    pub already_here: usize,
    pub forgotten: usize,
}

/// A checkpoint with its state.
type SavedCheckpoint = (Checkpoint, Vec<u8>);

impl Notebook<'_> {
    /// Whether there is something to import that needs no asking.
    pub(crate) fn has_pending_imports(&self) -> bool {
        let tree = lock(&self.tree);
        !tree.subfolder_notebooks.is_empty()
            || tree.fastgraph.is_outdated(self.context.project.root())
    }

    /// Drops those of the notes that are here already or were forgotten here.
    pub(crate) fn keep_new(&self, notes: &mut Vec<Note>) -> Result<Merged, ToolError> {
        let forgotten = self.read(|tables, id| tables.settled(id))?;
        let mut here: FxHashSet<_> = self
            .notes()
            .iter()
            .map(|placed| placed.note.identity())
            .collect();
        let mut merged = Merged::default();
        notes.retain(|note| {
            let identity = note.identity();
            if here.contains(&identity) {
                merged.already_here += 1;
                return false;
            }
            if forgotten.contains(&identity) {
                merged.forgotten += 1;
                return false;
            }
            here.insert(identity);
            merged.added += 1;
            true
        });
        Ok(merged)
    }
}

impl NotebookWriter<'_> {
    pub(crate) fn import_pending(&mut self) -> Result<(), ToolError> {
        let subfolder_notebooks = lock(&self.tree).subfolder_notebooks.clone();
        for offer in &subfolder_notebooks {
            self.adopt(offer)?;
        }
        lock(&self.tree).subfolder_notebooks.clear();
        self.import_fastgraph()
    }
}

/// Adds those of the checkpoints that no earlier import brought.
fn add_checkpoints(
    tables: &Tables<'_>,
    notebook: NotebookId,
    checkpoints: &[SavedCheckpoint],
) -> rusqlite::Result<()> {
    for (checkpoint, state) in checkpoints {
        let identity = stable_hash(&format!("{}\0{}", checkpoint.label, checkpoint.created_at));
        if tables.settle(notebook, identity)? {
            tables.add_checkpoint(notebook, checkpoint, state)?;
        }
    }
    Ok(())
}
