//! Writes several files, all or none.
//!
//! Everything that needs room or can be refused happens first, in hidden files beside the real
//! ones. Only then is each file swapped by a rename, which another rename can undo.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fgd_proto::rpc::FileEdit;
use tempfile::{Builder, TempPath};
use xxhash_rust::xxh3::xxh3_64;

use crate::interruptions::Interruptions;
use crate::{Failure, Revision, changed};

const PREFIX: &str = ".fgd-rename-";

pub fn write(root: &Path, edits: &[FileEdit]) -> Result<(), Failure> {
    // It is dropped last, so the hidden files are gone before a signal takes effect.
    let interruptions = Interruptions::defer();
    write_unless(root, edits, &|| interruptions.check())
}

/// `check` is asked before each step, and can stop the work.
fn write_unless(
    root: &Path,
    edits: &[FileEdit],
    check: &dyn Fn() -> io::Result<()>,
) -> Result<(), Failure> {
    let failure = |edit: &FileEdit, cause| Failure {
        path: edit.path.clone(),
        cause,
        not_restored: Vec::new(),
    };
    let mut staged = Vec::new();
    for edit in edits {
        let outcome = check().and_then(|()| Staged::new(root, edit));
        staged.push(outcome.map_err(|cause| failure(edit, cause))?);
    }
    let mut swapped = Vec::new();
    for (edit, staged) in edits.iter().zip(staged) {
        if let Err(cause) = check().and_then(|()| staged.swap(edit.hash, &mut swapped)) {
            return Err(Failure {
                not_restored: swapped
                    .into_iter()
                    .filter_map(|original| original.undo().err())
                    .collect(),
                ..failure(edit, cause)
            });
        }
    }
    Ok(())
}

/// A file whose new content is on disk, and not yet in its place.
struct Staged {
    content: TempPath,
    original: Original,
}

struct Original {
    file: PathBuf,
    /// Differs from `file` if it moves.
    destination: PathBuf,
    backup: TempPath,
}

impl Staged {
    fn new(root: &Path, edit: &FileEdit) -> io::Result<Staged> {
        let Revision { file, new, .. } = Revision::of(root, edit)?;
        let metadata = fs::metadata(&file)?;
        if metadata.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        // A rename would replace even a file that this user may not write.
        OpenOptions::new().write(true).open(&file)?;
        let folder = file.parent().unwrap_or(root);
        let mut content = Builder::new().prefix(PREFIX).tempfile_in(folder)?;
        content.as_file_mut().write_all(&new)?;
        keep_owner(content.as_file(), &metadata);
        content.as_file().set_permissions(metadata.permissions())?;
        content.as_file().sync_all()?;
        // Not every file system has hard links.
        let backup = Builder::new().prefix(PREFIX).make_in(folder, |backup| {
            fs::hard_link(&file, backup).or_else(|error| match error.kind() {
                io::ErrorKind::AlreadyExists => Err(error),
                _ => fs::copy(&file, backup)
                    .map(drop)
                    .inspect_err(|_| _ = fs::remove_file(backup)),
            })
        })?;
        let new_name = Path::new(&edit.new_path).file_name();
        Ok(Staged {
            content: content.into_temp_path(),
            original: Original {
                destination: new_name.map_or_else(|| file.clone(), |name| folder.join(name)),
                file,
                backup: backup.into_temp_path(),
            },
        })
    }

    /// Puts the new content in place, and adds what it takes to undo that to `swapped`.
    fn swap(self, hash: u64, swapped: &mut Vec<Original>) -> io::Result<()> {
        let Staged { content, original } = self;
        if xxh3_64(&fs::read(&original.file)?) != hash {
            return Err(changed());
        }
        if original.destination == original.file {
            content.persist(&original.file)?;
            swapped.push(original);
            return Ok(());
        }
        content.persist_noclobber(&original.destination)?;
        let removed = fs::remove_file(&original.file);
        swapped.push(original);
        removed
    }
}

impl Original {
    /// The error says where the old content is.
    fn undo(self) -> Result<(), String> {
        if self.destination != self.file {
            // At worst a copy stays behind, and nothing is lost.
            let _ = fs::remove_file(&self.destination);
        }
        self.backup.persist(&self.file).map_err(|mut failure| {
            failure.path.disable_cleanup(true);
            format!(
                "{} (its old content is in {})",
                self.file.display(),
                failure.path.display()
            )
        })
    }
}

/// As an editor does, it keeps the owner and the group where this user may.
#[cfg(unix)]
fn keep_owner(file: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, None, Some(original.gid()));
    let _ = fchown(file, Some(original.uid()), None);
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::collections::BTreeMap;

    use fgd_proto::rpc::Splice;

    use super::*;

    /// Three files that say `old`, and the edits that make them say `new`. The second one moves.
    fn project() -> (tempfile::TempDir, Vec<FileEdit>) {
        let root = tempfile::tempdir().unwrap();
        let edit = |(path, new_path): (&str, &str)| {
            fs::write(root.path().join(path), "an old name").unwrap();
            FileEdit {
                path: path.into(),
                hash: xxh3_64(b"an old name"),
                splices: vec![Splice {
                    offset: 3,
                    length: 3,
                    replacement: "new".into(),
                }],
                new_path: new_path.into(),
            }
        };
        let edits = [("a", ""), ("b", "moved"), ("c", "")].map(edit).into();
        (root, edits)
    }

    fn tree(root: &Path) -> BTreeMap<String, String> {
        let entries = fs::read_dir(root).unwrap().map(Result::unwrap);
        entries
            .map(|entry| {
                (
                    entry.file_name().into_string().unwrap(),
                    fs::read_to_string(entry.path()).unwrap(),
                )
            })
            .collect()
    }

    /// Writes, and runs `action` before the step with this number.
    fn write_with(
        root: &Path,
        edits: &[FileEdit],
        step: usize,
        action: impl Fn() -> io::Result<()>,
    ) -> Result<(), Failure> {
        let steps = Cell::new(0);
        write_unless(root, edits, &|| {
            if steps.replace(steps.get() + 1) == step {
                action()
            } else {
                Ok(())
            }
        })
    }

    #[test]
    fn an_interruption_at_any_step_leaves_the_tree_as_it_was() {
        let (root, edits) = project();
        let before = tree(root.path());
        for step in 0..2 * edits.len() {
            write_with(root.path(), &edits, step, || {
                Err(io::ErrorKind::Interrupted.into())
            })
            .unwrap_err();
            assert_eq!(tree(root.path()), before, "step {step}");
        }
        write(root.path(), &edits).unwrap();
        let after = ["a", "c", "moved"].map(|name| (name.to_owned(), "an new name".to_owned()));
        assert_eq!(tree(root.path()), after.into());
    }

    #[test]
    fn an_edit_by_someone_else_at_any_step_is_kept_and_stops_the_rest() {
        for step in 0..6 {
            let (root, edits) = project();
            let mut expected = tree(root.path());
            expected.insert("c".into(), "theirs".into());
            let failure = write_with(root.path(), &edits, step, || {
                fs::write(root.path().join("c"), "theirs")
            });
            assert!(
                failure
                    .unwrap_err()
                    .to_string()
                    .contains("c: it has changed")
            );
            assert_eq!(tree(root.path()), expected, "step {step}");
        }
    }

    #[test]
    fn a_move_replaces_no_file() {
        let (root, edits) = project();
        fs::write(root.path().join("moved"), "theirs").unwrap();
        let before = tree(root.path());
        write(root.path(), &edits).unwrap_err();
        assert_eq!(tree(root.path()), before);
    }
}
