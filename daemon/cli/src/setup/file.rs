//! One of the user's files that setup edits, and the backup that says what it was before.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

pub struct UserFile {
    pub path: PathBuf,
    /// Empty if there is no such file.
    pub text: String,
    /// The text before fgd was added, if the file was there.
    pub original: Option<String>,
}

impl UserFile {
    pub fn read(path: PathBuf) -> anyhow::Result<UserFile> {
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        Ok(UserFile {
            original: fs::read_to_string(backup_of(&path)).ok(),
            path,
            text,
        })
    }

    /// Makes `edited` the file's text. Once nothing of fgd is left in it, the backup goes, and so
    /// does a file that setup made. `strip` takes all of fgd out of a text.
    pub fn save(
        &self,
        edited: &str,
        strip: impl Fn(&str) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        if strip(edited)? == edited {
            return self.release(edited);
        }
        if edited == self.text {
            return Ok(());
        }
        let users_part = strip(&self.text)?;
        let is_first_edit = users_part == self.text;
        let lacks_backup = self.original.is_none() && !is_blank(&users_part);
        if self.path.exists() && (is_first_edit || lacks_backup) {
            ensure_writable(&self.path)?;
            fs::copy(&self.path, backup_of(&self.path))?;
        }
        replace(&self.path, edited)
    }

    fn release(&self, remainder: &str) -> anyhow::Result<()> {
        match &self.original {
            _ if remainder == self.text => {}
            None if is_blank(remainder) && !self.path.is_symlink() => fs::remove_file(&self.path)?,
            Some(original) if is_blank(remainder) && is_blank(original) => {
                replace(&self.path, original)?;
            }
            _ => replace(&self.path, remainder)?,
        }
        if self.original.is_some() {
            fs::remove_file(backup_of(&self.path))?;
        }
        Ok(())
    }
}

fn backup_of(file: &Path) -> PathBuf {
    file.with_added_extension("fgd-backup")
}

/// Nothing, or an empty JSON object.
fn is_blank(text: &str) -> bool {
    let content: String = text.split_whitespace().collect();
    content.is_empty() || content == "{}"
}

fn ensure_writable(file: &Path) -> anyhow::Result<fs::Permissions> {
    let permissions = fs::metadata(file)?.permissions();
    ensure!(!permissions.readonly(), "it is read-only");
    Ok(permissions)
}

/// Swaps in new content in one step, through a symbolic link if the file is one.
fn replace(file: &Path, text: &str) -> anyhow::Result<()> {
    let target = if file.is_symlink() {
        fs::canonicalize(file)?
    } else {
        file.to_owned()
    };
    let folder = target.parent().context("it is no file")?;
    fs::create_dir_all(folder)?;
    let mut replacement = tempfile::NamedTempFile::new_in(folder)?;
    replacement.write_all(text.as_bytes())?;
    if target.exists() {
        let permissions = ensure_writable(&target)?;
        replacement.as_file().set_permissions(permissions)?;
    }
    replacement.as_file().sync_all()?;
    replacement.persist(&target).map_err(io::Error::from)?;
    Ok(())
}
