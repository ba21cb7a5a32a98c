//! Which files were written between two snapshots.

use std::sync::Arc;

use immutable_chunkmap::map::MapS;

use super::{KeptFile, Snapshot};

/// The list of a snapshot's files, which keeps nothing else of the snapshot in memory.
pub struct FileStates(MapS<Arc<str>, KeptFile>);

impl Snapshot {
    pub fn file_states(&self) -> FileStates {
        FileStates(self.files.clone())
    }

    /// The files that may have been written since `earlier`, even if only with the same content.
    /// `None` if any file has come or gone.
    pub fn written_since(&self, earlier: &FileStates) -> Option<Vec<&str>> {
        if self.files.len() != earlier.0.len() {
            return None;
        }
        let mut written = Vec::new();
        for ((path, file), (old_path, old)) in self.files.into_iter().zip(&earlier.0) {
            if path != old_path {
                return None;
            }
            if file != old || file.stamp.is_none() {
                written.push(&**path);
            }
        }
        Some(written)
    }
}
