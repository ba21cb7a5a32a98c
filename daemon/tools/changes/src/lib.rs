//! `changes`: compares the index with the graph that the project had before its edits.

mod affected;
mod answer;
mod before;
mod broken;
mod checkpoints;
mod comparison;

use std::collections::BTreeSet;
use std::sync::Arc;

use fgd_facts::path::{self, Role};
use fgd_graph::{File, Symbol};
use fgd_toolkit::{Context, ToolError, parse_arguments, render_page};
use serde::Deserialize;
use serde_json::Value;

use self::affected::Affected;
use self::answer::Report;
use self::before::Before;
use self::before::{OldVersions, changed_files};
use self::broken::Findings;
use self::comparison::Comparison;
use fgd_notes::Notes;

/// One for the whole daemon. Every method blocks.
pub struct Changes {
    notes: Arc<Notes>,
    old_versions: OldVersions,
}

/// How many symbols an answer follows in search of tests.
const TEST_SEARCH: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    base: String,
    since: String,
    to: String,
    limit: Option<usize>,
    offset: usize,
}

/// The same part of each of an answer's lists.
#[derive(Clone, Copy)]
struct Page {
    pub offset: usize,
    pub limit: usize,
}

impl Page {
    pub fn of<T>(self, list: &[T]) -> &[T] {
        let rest = list.get(self.offset..).unwrap_or_default();
        &rest[..rest.len().min(self.limit)]
    }

    /// Where the next page starts, if the longest list has one.
    pub fn next(self, longest: usize) -> Option<usize> {
        Some(self.offset.saturating_add(self.limit)).filter(|&next| next < longest)
    }
}

impl Changes {
    pub fn new(notes: Arc<Notes>) -> Changes {
        Changes {
            notes,
            old_versions: OldVersions::default(),
        }
    }

    pub fn call(
        &self,
        tool: &str,
        arguments: Value,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        match tool {
            "changes" => self.changes(parse_arguments(arguments)?, context),
            "checkpoint" => self.checkpoint(parse_arguments(arguments)?, context),
            _ => self.notes.call(tool, arguments, context),
        }
    }

    fn changes(&self, arguments: Arguments, context: &Context<'_>) -> Result<String, ToolError> {
        let page = Page {
            offset: arguments.offset,
            limit: arguments.limit.unwrap_or(50).max(1),
        };
        if !arguments.since.trim().is_empty() {
            return self.changes_since(arguments.since.trim(), arguments.to.trim(), page, context);
        }
        let before = Before::of(arguments.base.trim(), self, context)?;
        let comparison = Comparison::new(&before, context.graph());
        let findings = Findings::of(&comparison, context)?;
        let affected = Affected::of(&comparison, &findings, TEST_SEARCH, context)?;
        let (files, comparison, findings, affected) = (
            &before.statuses(&comparison.pairing),
            &comparison,
            &findings,
            &affected,
        );
        Ok(render_page(page.limit, context, |limit| Report {
            files,
            comparison,
            findings,
            affected,
            page: Page { limit, ..page },
            context,
        }))
    }

    /// Every file with a test that the changes reach, one to a line, for a test runner. Takes the
    /// arguments of `changes`.
    pub fn files_to_test(
        &self,
        arguments: Value,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        let Arguments { base, since, .. } = parse_arguments(arguments)?;
        if !since.is_empty() {
            return Err(ToolError::invalid(
                "The tests to run are found against a git revision. Give --base, not --since.",
            ));
        }
        if let Some(reason) = context.view.incompleteness() {
            return Err(ToolError::failed(format!("The index is {reason}")));
        }
        let before = Before::of(base.trim(), self, context)?;
        let comparison = Comparison::new(&before, context.graph());
        let affected = Affected::of(
            &comparison,
            &Findings::of(&comparison, context)?,
            usize::MAX,
            context,
        )?;
        let holds_tests = |file: &File<'_>| {
            path::role(path::file_name(file.path())) == Role::Test
                || file.symbols().any(Symbol::is_test)
        };
        let possible = affected.possible_tests.iter().copied().filter(holds_tests);
        let files: BTreeSet<_> = affected
            .tests
            .iter()
            .map(|test| test.file)
            .chain(possible)
            .map(File::path)
            .collect();
        Ok(files.into_iter().flat_map(|file| [file, "\n"]).collect())
    }
}
