//! The files that one search may see: the index's own, inside the call's folder, less
//! `exclude_paths`.

use fgd_toolkit::{Context, Patterns, ToolError};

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
