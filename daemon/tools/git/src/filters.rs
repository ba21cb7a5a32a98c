//! Files that git stores in another form than the disk has, as git-crypt and git-lfs make it do.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::UNIX_EPOCH;

use crate::checkout::fields;
use crate::differences::Files;
use crate::run::output_with_input;
use crate::{Checkout, GitError};

/// The names of the configured filter drivers.
#[derive(Default)]
pub(crate) struct Filters {
    all: BTreeSet<String>,
    /// Those that the repository's own configuration defines, which must not run.
    untrusted: BTreeSet<String>,
}

impl Checkout {
    pub(crate) fn filters(&self) -> Result<Filters, GitError> {
        let question = [
            "config",
            "-z",
            "--show-scope",
            "--name-only",
            "--get-regexp",
            r"^filter\.",
        ];
        let output =
            String::from_utf8(self.output(&question)?.unwrap_or_default()).map_err(|_| {
                GitError::Failed(
                    "the name of a filter in .git/config is not UTF-8; rename it".to_owned(),
                )
            })?;
        let settings: Vec<_> = output.split('\0').collect();
        let mut filters = Filters::default();
        for &[scope, key] in settings.as_chunks().0 {
            // `filter.crypt.clean`
            let Some((name, _)) = key
                .strip_prefix("filter.")
                .and_then(|rest| rest.rsplit_once('.'))
            else {
                continue;
            };
            filters.all.insert(name.to_owned());
            if !matches!(scope, "system" | "global") {
                filters.untrusted.insert(name.to_owned());
            }
        }
        Ok(filters)
    }

    /// A git command that runs none of the repository's own filters.
    pub(crate) fn command_without(&self, filters: &Filters) -> Command {
        let mut command = self.command();
        for name in &filters.untrusted {
            for setting in ["clean", "process", "required"] {
                command.arg(format!("--config-env=filter.{name}.{setting}=FGD_NOTHING"));
            }
        }
        command.env("FGD_NOTHING", "");
        command
    }

    /// Sets `is_filtered` on the files that a configured filter applies to.
    pub(crate) fn mark_filtered(
        &self,
        files: &mut Files,
        filters: &Filters,
    ) -> Result<(), GitError> {
        if filters.all.is_empty() || files.is_empty() {
            return Ok(());
        }
        let mut command = self.command();
        command.args(["check-attr", "-z", "--stdin", "filter"]);
        let paths = files.keys().map(|path| format!("{}{path}\0", self.prefix));
        let output = output_with_input(command, paths.collect())?.unwrap_or_default();
        for &[path, _, filter] in fields(&output).collect::<Vec<_>>().as_chunks().0 {
            if let Some(file) = path
                .strip_prefix(&self.prefix)
                .and_then(|path| files.get_mut(path))
            {
                file.is_filtered = filters.all.contains(filter);
            }
        }
        Ok(())
    }

    /// Whether a file has the size and the time, to the nanosecond, that the index noted for it.
    ///
    /// Git reads a file that is as new as the index, to be sure. With its filter off, it then takes
    /// an untouched file for a modified one.
    pub(crate) fn is_untouched(&self, path: &str) -> Result<bool, GitError> {
        let path = format!("{}{path}", self.prefix);
        let Ok(metadata) = self.top.join(&path).symlink_metadata() else {
            return Ok(false);
        };
        let Some(time) = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        else {
            return Ok(false);
        };
        let noted = self.line(&["ls-files", "--debug", "--", &format!(":(literal){path}")])?;
        let noted = noted.unwrap_or_default();
        Ok(noted.contains(&format!(
            "mtime: {}:{}\n",
            time.as_secs(),
            time.subsec_nanos()
        )) && noted.contains(&format!("size: {}\t", metadata.len())))
    }
}
