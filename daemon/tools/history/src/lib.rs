//! What changed and what was learnt: `changes`, checkpoints and notes.
//!
//! All three rest on `shapes`, which tells a symbol by its text whatever it is called and wherever
//! it stands. Notes and checkpoints are the user's data, and live in `store`, apart from every
//! cache.

mod changes;
mod checkpoints;
mod memo;
mod notes;
mod shapes;
mod store;
mod time;

use std::path::Path;

use fgd_graph::Symbol;
use fgd_toolkit::{Context, Note, NoteSource, ToolError, parse_arguments};
use serde_json::Value;

use crate::changes::OldVersions;
use crate::notes::Shelf;
use crate::shapes::Outlines;
use crate::store::Store;

/// One for the whole daemon. Every method blocks.
pub struct History {
    shelf: std::sync::Mutex<Shelf>,
    outlines: Outlines,
    old_versions: OldVersions,
}

impl History {
    /// Touches nothing: the database is made when the first note or checkpoint is written.
    pub fn open(data_dir: &Path) -> History {
        let shelf = Shelf::new(Store::new(data_dir)).into();
        History {
            shelf,
            outlines: Outlines::default(),
            old_versions: OldVersions::default(),
        }
    }

    pub fn call(
        &self,
        tool: &str,
        arguments: Value,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        match tool {
            "changes" => self.changes(parse_arguments(arguments)?, context),
            "checkpoint" => self.checkpoint(parse_arguments(arguments)?, context),
            "remember" => self.remember(parse_arguments(arguments)?, context),
            "recall" => self.recall(parse_arguments(arguments)?, context),
            "forget" => self.forget(parse_arguments(arguments)?, context),
            _ => Err(ToolError::invalid(format!(
                "There is no history tool `{tool}`."
            ))),
        }
    }
}

impl NoteSource for History {
    fn notes_on(
        &self,
        context: &Context<'_>,
        symbols: &[Symbol<'_>],
    ) -> Result<Vec<Note>, ToolError> {
        self.attached_notes(context, symbols)
    }
}
