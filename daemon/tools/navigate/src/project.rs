//! `activate_project` and `reindex`.

use std::time::Instant;

use fgd_project::{Refresh, Skip, Wait};
use fgd_toolkit::catalogue::{ActivateProject, Reindex};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Caller, Context, Document, Reply, ToolError, line};
use serde::Serialize;

const LARGE_FILES: usize = 20;

#[derive(Serialize)]
struct Activated {
    ok: bool,
    active_root: String,
}

impl Answer for Activated {
    fn write(&self, out: &mut Document) {
        line!(out, "active root: {}", self.active_root);
    }
}

/// Checks that `root` can be a project and starts indexing it. The caller keeps it as the
/// connection's root.
pub fn activate(_: ActivateProject, caller: &Caller<'_>) -> Result<Reply, ToolError> {
    let opened = caller
        .projects
        .open_project(caller.folder.map_err(ToolError::clone)?)
        .map_err(|error| ToolError::invalid(error.to_string()))?;
    let mut folder = opened.project.root().to_owned();
    folder.extend(opened.subfolder.split('/').filter(|part| !part.is_empty()));
    let answer = Activated {
        ok: true,
        active_root: folder.display().to_string(),
    };
    let mut reply = Reply::standalone(&answer, caller.settings);
    reply.active_root = Some(folder);
    Ok(reply)
}

#[derive(Serialize)]
struct Reindexed<'c> {
    ok: bool,
    rebuilt: bool,
    files: usize,
    symbols: usize,
    parsed: usize,
    /// Source files that are skipped or only partly parsed.
    errors: usize,
    duration_ms: u64,
    pending_files: usize,
    /// Calls are linked before a snapshot is published.
    pending_edges: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    large_files: Vec<&'c str>,
}

impl Answer for Reindexed<'_> {
    fn write(&self, out: &mut Document) {
        let files = counted(self.files, "source file");
        let symbols = counted(self.symbols, "symbol");
        let done = if self.rebuilt {
            "rebuilt"
        } else {
            "up to date"
        };
        line!(
            out,
            "{done}: {files}, {symbols}; {} parsed in {} ms",
            self.parsed,
            self.duration_ms
        );
        if !self.large_files.is_empty() {
            line!(out, "too large: {}", joined(&self.large_files));
        }
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}

pub fn reindex(arguments: Reindex, context: &Context<'_>) -> Result<Reply, ToolError> {
    let started = Instant::now();
    // The barrier before this call may already have done the work.
    let before = match context.view.refresh {
        Some(refresh) if !arguments.full => refresh,
        _ => Refresh::default(),
    };
    let mut view = context.project.reindex(
        arguments.full,
        &Wait {
            deadline: None,
            ..context.wait
        },
    )?;
    view.notices.extend(context.view.notices.iter().cloned());
    let context = context.with_view(view);
    let snapshot = context.snapshot();
    let parsed = context.view.refresh.unwrap_or_default().parsed;
    let large = snapshot
        .skipped()
        .filter(|(_, reason)| *reason == Skip::TooLarge)
        .map(|(path, _)| path);
    let answer = Reindexed {
        ok: true,
        rebuilt: arguments.full,
        files: snapshot.counts.source_files,
        symbols: snapshot.counts.symbols,
        parsed: before.parsed + parsed,
        errors: snapshot.counts.skipped + snapshot.counts.partly_parsed,
        duration_ms: before.refresh_ms + started.elapsed().as_millis() as u64,
        pending_files: context.view.pending_files,
        pending_edges: 0,
        large_files: large.take(LARGE_FILES).collect(),
    };
    Ok(Reply::new(&answer, &context))
}
