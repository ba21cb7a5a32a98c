//! Gives callers the text of files, and nothing that is secret or outside the root.

use std::path::Path;

use super::{ContentHash, Snapshot};
use crate::disk::text::{ReadFailure, read_bytes};
use crate::disk::{roots, rules};
use crate::{MAX_FILE_BYTES, ReadError, Text};

impl Snapshot {
    /// The text of a file that the snapshot knows, from the disk, by its exact path. See
    /// [`Text::changed`].
    pub fn text(&self, path: &str) -> Result<Text, ReadError> {
        self.text_up_to(path, MAX_FILE_BYTES)
    }

    /// The text of any file that the rules permit, by a path as a user gives it: relative to the
    /// root or absolute.
    pub fn read(&self, path: &str) -> Result<Text, ReadError> {
        let path = self.locate(path)?;
        // Hidden folders and logs hold tools' tokens, so only source is given whole from there.
        let is_hidden_source = self.is_text_only(&path) && self.is_source(&path);
        if self.file(&path).is_some() || is_hidden_source {
            self.text(&path)
        } else if self.root.join(&path).is_dir() {
            Err(ReadError::Folder)
        } else if rules::keeps(&self.root, &path, false, self.graph.languages()) {
            Text::decode(&path, self.bytes(&path, MAX_FILE_BYTES)?).map_err(ReadError::Skipped)
        } else {
            Err(ReadError::Ignored)
        }
    }

    /// The root-relative path of the file or folder that a user's path leads to, unless that is
    /// outside or secret. The refusal is the same whether or not something is there.
    pub fn locate(&self, path: &str) -> Result<String, ReadError> {
        let given = self.root.join(path);
        let resolve_up_to = |step: &Path| {
            let rest = given.strip_prefix(step).ok()?;
            Some(dunce::canonicalize(step).ok()?.join(rest))
        };
        let found = dunce::canonicalize(&given).ok();
        let exists = found.is_some();
        let target = found.or_else(|| given.ancestors().skip(1).find_map(resolve_up_to));
        let target = roots::without_dots(&target.unwrap_or_default());
        let inside = roots::relative(&self.root, &target).ok_or(ReadError::Outside)?;
        if rules::is_secret(path) || rules::is_secret(&inside) {
            return Err(ReadError::Secret);
        }
        exists.then_some(inside).ok_or(ReadError::NotFound)
    }

    pub(super) fn text_up_to(&self, path: &str, limit: u64) -> Result<Text, ReadError> {
        let indexed_hash = match self.file(path) {
            Some(file) => file.hash,
            None if self.is_text_only(path) => None,
            None => return Err(ReadError::NotFound),
        };
        let bytes = self.bytes(path, limit)?;
        let is_as_indexed = indexed_hash.is_some_and(|hash| hash == ContentHash::of(&bytes));
        // Other bytes may have come through a folder that has been replaced by a link.
        if !is_as_indexed && self.locate(path)? != path {
            return Err(ReadError::NotFound);
        }
        let changed = indexed_hash.is_some() && !is_as_indexed;
        if changed {
            self.stale_paths.lock().unwrap().insert(path.into());
        }
        Ok(Text {
            changed,
            ..Text::decode(path, bytes).map_err(ReadError::Skipped)?
        })
    }

    fn is_text_only(&self, path: &str) -> bool {
        self.unindexed.text_only_files.get(path).is_some()
    }

    fn bytes(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        match read_bytes(&self.root.join(path), limit) {
            Ok((bytes, _)) => Ok(bytes),
            Err(ReadFailure::Gone) => Err(ReadError::NotFound),
            Err(ReadFailure::Skipped(reason)) => Err(ReadError::Skipped(reason)),
        }
    }
}
