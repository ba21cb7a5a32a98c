//! The files that one search may see: the index's own, inside the call's folder, less
//! `exclude_paths`.

use fgd_toolkit::{Context, ToolError};
use globset::{GlobBuilder, GlobSet};

pub(crate) struct Scope<'c> {
    pub context: &'c Context<'c>,
    excluded: Patterns,
}

impl<'c> Scope<'c> {
    pub fn new(context: &'c Context<'c>, exclude_paths: &[String]) -> Result<Scope<'c>, ToolError> {
        let root = format!(
            "{}/",
            context.project.root().to_string_lossy().replace('\\', "/")
        );
        let relative = |written: &String| {
            let written = written.replace('\\', "/");
            written.strip_prefix(&root).unwrap_or(&written).to_owned()
        };
        let excluded = Patterns::new(exclude_paths.iter().map(relative)).map_err(|error| {
            ToolError::invalid(format!(
                "exclude_paths: {error}. Give names or globs, such as dist or *.min.js."
            ))
        })?;
        Ok(Scope { context, excluded })
    }

    /// `path` is relative to the project's root.
    pub fn includes(&self, path: &str) -> bool {
        self.context.in_scope(path) && !self.excluded.matches(path)
    }

    /// The files below a folder of the project, in order.
    pub fn files_in(&self, folder: &str) -> impl Iterator<Item = &'c str> {
        self.context
            .snapshot()
            .files_in(folder)
            .map(|(path, _)| path)
            .filter(|path| self.includes(path))
    }
}

/// Globs that each match a file or a folder at any depth.
pub(crate) struct Patterns(GlobSet);

impl Patterns {
    pub fn new(
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Patterns, globset::Error> {
        let mut set = GlobSet::builder();
        for pattern in patterns {
            let pattern = pattern
                .as_ref()
                .trim()
                .trim_start_matches("./")
                .trim_start_matches("**/")
                .trim_matches('/');
            if !pattern.is_empty() {
                for glob in [format!("**/{pattern}"), format!("**/{pattern}/**")] {
                    set.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
                }
            }
        }
        set.build().map(Patterns)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        !self.is_empty() && self.0.is_match(path)
    }
}
