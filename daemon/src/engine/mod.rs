//! From a request to the crate that answers it. Everything here blocks, and knows nothing of the
//! network.

mod call;
mod commands;
mod mounts;
mod roots;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fgd_changes::Changes;
use fgd_client::{DaemonConfig, Home, Mode};
use fgd_notes::Notes;
use fgd_project::{Dirs, Options, Projects, Wait};
use fgd_proto::rpc::{Answer, Outcome};
use fgd_toolkit::{Context, ErrorKind, Format, Settings, ToolError, Toolbox};
use serde::Serialize;

pub struct Engine {
    pub projects: Projects,
    notes: Arc<Notes>,
    changes: Arc<Changes>,
    tools: Toolbox,
}

impl Engine {
    pub fn new(home: &Home, config: &DaemonConfig, mode: Mode) -> Engine {
        let notes = Arc::new(Notes::open(&home.data));
        let changes = Arc::new(Changes::new(notes.clone()));
        let mut tools = Toolbox::default();
        fgd_find::register(&mut tools);
        fgd_navigate::register(&mut tools);
        fgd_refactor::register(&mut tools);
        fgd_changes::register(&mut tools, &changes);
        fgd_notes::register(&mut tools, &notes);
        fgd_registry::register(&mut tools, &home.cache);
        Engine {
            projects: Projects::open(
                Dirs {
                    cache: home.cache.clone(),
                    data: home.data.clone(),
                },
                options(config, mode),
            ),
            changes,
            notes,
            tools,
        }
    }

    /// Passes the freshness barrier of the project at `folder`, and runs `work` on what comes out.
    pub fn with_context<T>(
        &self,
        folder: &Path,
        settings: &Settings,
        wait: Wait,
        work: impl FnOnce(Context) -> Result<T, ToolError>,
    ) -> Result<T, ToolError> {
        let opened = if wait.is_observer {
            self.projects.registered(folder).ok_or_else(|| {
                ToolError::not_found(format!("{} is no registered project.", folder.display()))
            })?
        } else {
            self.projects.open_project(folder)?
        };
        let mut context = Context::new(
            &opened.project,
            opened.project.fresh(&wait)?,
            settings,
            wait,
        );
        context.subfolder = &opened.subfolder;
        if settings.profile.memory {
            context.notes = Some(&*self.notes);
        }
        work(context)
    }
}

fn options(config: &DaemonConfig, mode: Mode) -> Options {
    let default = Options::default();
    Options {
        memory_budget: config
            .memory_budget_mb
            .map_or(default.memory_budget, |size| u64::from(size.get()) << 20),
        dependency_budget: config
            .dependency_budget_mb
            .map_or(default.dependency_budget, |size| u64::from(size) << 20),
        max_files: config.max_files.map_or(default.max_files, usize::from),
        threads: config.threads.map_or(default.threads, usize::from),
        always_sweep: config.always_sweep.unwrap_or(default.always_sweep),
        max_watches: config.max_watches.unwrap_or(default.max_watches),
        sweep_interval: config
            .sweep_interval_s
            .map_or(default.sweep_interval, |seconds| {
                Duration::from_secs(seconds.get().into())
            }),
        read_only: mode == Mode::Private,
        ..default
    }
}

pub fn failure(error: &ToolError, format: Format) -> Answer {
    let outcome = match error.kind {
        ErrorKind::NotFound => Outcome::NotFound,
        ErrorKind::Invalid => Outcome::Invalid,
        ErrorKind::Failed => Outcome::Failed,
    };
    Answer {
        text: error.render(format),
        outcome: outcome.into(),
        ..Answer::default()
    }
}

pub fn json_answer(value: &impl Serialize) -> Result<Answer, ToolError> {
    let json = serde_json::to_string(value);
    json.map(Answer::success)
        .map_err(|error| ToolError::failed(format!("Cannot write the answer as JSON: {error}.")))
}
