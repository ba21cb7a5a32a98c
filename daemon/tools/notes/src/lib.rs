//! Notes: which project they belong to, how they stay with their code, and the tools that read and
//! write them.

mod anchor;
mod cache;
mod export_format;
mod following;
mod identity;
mod import;
mod note;
mod notebook;
mod tools;

use std::path::Path;
use std::sync::Mutex;

use fgd_diff::OutlineCache;
use fgd_store::{Store, StoreError};
use fgd_toolkit::ToolError;

pub use self::anchor::Anchor;
use self::cache::NoteCache;
pub use self::identity::Offer;
pub use self::note::Note;
pub use self::notebook::{Notebook, NotebookWriter, PlacedNote};
pub use self::tools::register;

/// One for the whole daemon. Every method blocks.
pub struct Notes {
    cache: NoteCache,
    outlines: OutlineCache,
    /// Writers take turns, as SQLite makes them anyway. No reader takes it.
    writer: Mutex<()>,
}

impl Notes {
    /// Touches nothing: the database is made when the first note or checkpoint is written.
    pub fn open(data_dir: &Path) -> Notes {
        Notes {
            cache: NoteCache::new(Store::new(data_dir)),
            outlines: OutlineCache::default(),
            writer: Mutex::default(),
        }
    }

    pub fn outlines(&self) -> &OutlineCache {
        &self.outlines
    }
}

fn failed(error: StoreError) -> ToolError {
    ToolError::failed(error.to_string())
}
