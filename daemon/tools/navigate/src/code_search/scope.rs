//! The files that a search covers.

use fgd_facts::path;
use fgd_toolkit::text::clip;
use fgd_toolkit::{Context, Patterns, ToolError};

pub struct Scope<'c> {
    context: &'c Context<'c>,
    filter: Option<Filter>,
}

struct Filter {
    /// Taken as it is written too, since a folder can be named `[id]`.
    literal: String,
    globs: Patterns,
    excludes: bool,
}

impl<'c> Scope<'c> {
    /// `written` is a file, a folder or a glob. After `!`, it is what to leave out.
    pub fn new(written: Option<&str>, context: &'c Context<'c>) -> Result<Scope<'c>, ToolError> {
        let mut scope = Scope {
            context,
            filter: None,
        };
        let Some(written) = written.map(str::trim) else {
            return Ok(scope);
        };
        let pattern = written.trim_start_matches('!');
        let located = context.snapshot().locate(pattern);
        let literal = located.unwrap_or_else(|_| pattern.to_owned());
        let globs = Patterns::new([&literal])
            .map_err(|error| ToolError::invalid(format!("`path`: {error}.")))?;
        scope.filter = Some(Filter {
            literal,
            globs,
            excludes: written.starts_with('!'),
        });
        if !context.snapshot().files().any(|(it, _)| scope.includes(it)) {
            return Err(ToolError::invalid(format!(
                "No file fits `{}`. `path` is a file, a folder, or a glob such as *.py.",
                clip(written, 200)
            )));
        }
        Ok(scope)
    }

    pub fn includes(&self, file: &str) -> bool {
        let passes = |filter: &Filter| {
            let fits = file == filter.literal
                || path::is_below(file, &filter.literal)
                || filter.globs.matches(file);
            fits != filter.excludes
        };
        self.context.in_scope(file) && self.filter.as_ref().is_none_or(passes)
    }
}
