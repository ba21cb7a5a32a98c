//! `changes` and checkpoints: compares the index with the graph that the project had before its
//! edits, to find what they broke and which tests to run.

mod before;
mod callers;
mod checkpoints;
mod comparison;
mod findings;
mod report;
mod selection;

use std::sync::Arc;

use fgd_notes::Notes;
use fgd_toolkit::{Context, Reply, Selection, ToolError, Toolbox, Window, catalogue};
use serde_json::{Value, json};

use self::before::{Before, Versions};
use self::comparison::Comparison;
pub use self::findings::BrokenUses;
use self::findings::Findings;
use self::report::Report;

/// How many symbols an answer follows in search of tests.
const TEST_SEARCH: usize = 200;

/// How many rows [`Changes::proved_broken`] gives.
const PROVED_BROKEN: usize = 50;

/// One for the whole daemon. Every method blocks.
pub struct Changes {
    notes: Arc<Notes>,
    versions: Versions,
}

/// What to give a test runner.
pub struct TestFiles {
    /// The nearest first.
    pub paths: Vec<String>,
    /// Why tests that are not listed may be affected too.
    pub notices: Vec<String>,
}

pub fn register(tools: &mut Toolbox, changes: &Arc<Changes>) {
    let service = changes.clone();
    tools.add(move |arguments, context| service.changes(arguments, context));
    let service = changes.clone();
    tools.add(move |arguments, context| service.checkpoint(arguments, context));
}

impl Changes {
    pub fn new(notes: Arc<Notes>) -> Changes {
        Changes {
            notes,
            versions: Versions::default(),
        }
    }

    fn changes(
        &self,
        arguments: catalogue::Changes,
        context: &Context<'_>,
    ) -> Result<Reply, ToolError> {
        let window = Window::new(arguments.offset, arguments.limit);
        let since = arguments.since.unwrap_or_default();
        if !since.trim().is_empty() {
            let to = arguments.to.unwrap_or_default();
            return self.changes_since(since.trim(), to.trim(), window, context);
        }
        let before = Before::of(arguments.base.unwrap_or_default().trim(), self, context)?;
        let comparison = Comparison::new(&before, context.graph());
        let findings = Findings::of(&comparison, context)?;
        let callers = callers::of(&comparison, &findings, context)?;
        let starts = selection::starts(&comparison, &findings);
        let selection = Selection::of(starts, TEST_SEARCH, context)?;
        let files = before.statuses(&comparison.pairing);
        Ok(Reply::page(window, context, |window| Report {
            files: &files,
            comparison: &comparison,
            findings: &findings,
            callers: &callers,
            selection: &selection,
            window,
            context,
        }))
    }

    /// The first page of what the edits since HEAD broke, for another tool's answer.
    pub fn broken(&self, context: &Context<'_>) -> Result<BrokenUses, ToolError> {
        let before = Before::of("", self, context)?;
        let comparison = Comparison::new(&before, context.graph());
        Ok(BrokenUses::new(
            &Findings::of(&comparison, context)?,
            &before.doubts,
        ))
    }

    /// The uses that the edits since HEAD are proved to have broken, as JSON: the first of them,
    /// and their number. It is quick enough to follow every edit.
    pub fn proved_broken(&self, context: &Context<'_>) -> Result<Value, ToolError> {
        let before = Before::at_head(self, context)?;
        let comparison = Comparison::new(&before, context.graph());
        let broken = Findings::in_graph(&comparison, context)?.broken;
        Ok(json!({"broken": Window::new(0, PROVED_BROKEN).of(&broken), "total": broken.len()}))
    }

    /// Every file with a test that the changes since `base` may reach.
    pub fn files_to_test(&self, base: &str, context: &Context<'_>) -> Result<TestFiles, ToolError> {
        if let Some(reason) = context.view.incompleteness() {
            return Err(ToolError::failed(format!("The index is {reason}")));
        }
        let before = Before::of(base.trim(), self, context)?;
        let comparison = Comparison::new(&before, context.graph());
        let findings = Findings::of(&comparison, context)?;
        let starts = selection::starts(&comparison, &findings);
        let selection = Selection::of(starts, usize::MAX, context)?;
        Ok(TestFiles {
            paths: selection
                .files()
                .map(|file| file.path().to_owned())
                .collect(),
            notices: before
                .doubts
                .iter()
                .cloned()
                .chain(selection.open_ends())
                .collect(),
        })
    }
}
