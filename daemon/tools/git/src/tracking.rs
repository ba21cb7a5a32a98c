//! What git tracks, and the settings that decide what it ignores.

use std::path::PathBuf;

use crate::{Checkout, GitError};

const SUBMODULE_MODE: &str = "160000";

/// An entry of git's index.
pub struct TrackedPath {
    /// From the top of the working tree.
    pub path: String,
    pub is_submodule: bool,
}

#[derive(Default)]
pub struct IgnoreSettings {
    /// `core.excludesFile` as written: it may be relative, or start with `~`.
    pub excludes_file: Option<PathBuf>,
    /// `core.ignoreCase`.
    pub ignores_case: bool,
    /// The files that hold any setting, included ones too.
    pub config_files: Vec<PathBuf>,
}

impl Checkout {
    /// In the order of their bytes.
    pub fn tracked_paths(&self) -> Result<Vec<TrackedPath>, GitError> {
        let output = self.output(&["ls-files", "--stage", "-z"])?;
        let output = output.unwrap_or_default();
        // MODE ID STAGE<tab>PATH
        let parse = |entry: &str| {
            let (details, path) = entry.split_once('\t')?;
            Some(TrackedPath {
                path: path.to_owned(),
                is_submodule: details.starts_with(SUBMODULE_MODE),
            })
        };
        let entries = String::from_utf8_lossy(&output);
        Ok(entries.split('\0').filter_map(parse).collect())
    }

    pub fn ignore_settings(&self) -> Result<IgnoreSettings, GitError> {
        let output = self.output(&["config", "--list", "--show-origin", "-z"])?;
        let output = output.unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let mut settings = IgnoreSettings::default();
        // ORIGIN<nul>KEY<newline>VALUE<nul>, the strongest last.
        let mut fields = output.split('\0');
        while let (Some(origin), Some(setting)) = (fields.next(), fields.next()) {
            if let Some(file) = origin.strip_prefix("file:") {
                settings.config_files.push(self.top.join(file));
            }
            match setting.split_once('\n').unwrap_or((setting, "true")) {
                ("core.excludesfile", file) => settings.excludes_file = Some(file.into()),
                ("core.ignorecase", value) => settings.ignores_case = is_true(value),
                _ => {}
            }
        }
        settings.config_files.dedup();
        Ok(settings)
    }
}

fn is_true(value: &str) -> bool {
    ["true", "yes", "on", "1"].contains(&value.to_ascii_lowercase().as_str())
}
