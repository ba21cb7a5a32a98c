//! `activate_project` and `reindex`.

use std::path::Path;
use std::time::Instant;

use fgd_project::{Opened, Projects, Refresh, Skip, Wait};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Context, Settings, ToolError, line, render, render_plain};
use serde::{Deserialize, Serialize};

const LARGE_FILES: usize = 20;

#[derive(Serialize)]
struct Activated {
    ok: bool,
    active_root: String,
}

impl Answer for Activated {
    fn write_text(&self, out: &mut String) {
        line!(out, "active root: {}", self.active_root);
    }
}

/// Checks that `root` can be a project and starts indexing it. The caller keeps it as the
/// connection's root.
pub fn activate_project(
    projects: &Projects,
    root: &str,
    settings: &Settings,
) -> Result<(Opened, String), ToolError> {
    if root.trim().is_empty() {
        return Err(ToolError::invalid(
            "`root` is blank. Give the absolute path of a project's folder.",
        ));
    }
    let opened = projects
        .open_project(Path::new(root))
        .map_err(|error| ToolError::invalid(error.to_string()))?;
    let mut folder = opened.project.root().to_owned();
    folder.extend(opened.subfolder.split('/').filter(|part| !part.is_empty()));
    let answer = render_plain(
        &Activated {
            ok: true,
            active_root: folder.display().to_string(),
        },
        settings,
    );
    Ok((opened, answer))
}

#[derive(Deserialize)]
pub struct Arguments {
    #[serde(default)]
    full: bool,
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
    fn write_text(&self, out: &mut String) {
        let (files, symbols) = (
            counted(self.files, "source file"),
            counted(self.symbols, "symbol"),
        );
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

pub fn reindex(arguments: &Arguments, context: &Context<'_>) -> Result<String, ToolError> {
    let started = Instant::now();
    // The barrier before this call may already have done the work.
    let before = context
        .view
        .refresh
        .filter(|_| !arguments.full)
        .unwrap_or_default();
    let mut view = context.project.reindex(
        arguments.full,
        &Wait {
            deadline: None,
            ..context.wait
        },
    )?;
    view.notices.extend(context.view.notices.iter().cloned());
    let context = context.with_view(view);
    let (snapshot, Refresh { parsed, .. }) =
        (context.snapshot(), context.view.refresh.unwrap_or_default());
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
    Ok(render(&answer, &context))
}
