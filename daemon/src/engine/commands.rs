//! What the command line asks for besides tools. None of it has a time budget.

use std::io::Write;

use fgd_navigate::ExportOptions;
use fgd_project::{Status, Wait};
use fgd_proto::rpc::memory_request::Action;
use fgd_proto::rpc::{Answer, ExportRequest, MemoryRequest, Scope};
use fgd_toolkit::{Format, Settings, ToolError};

use super::{Engine, json_answer, roots};

impl Engine {
    pub fn index(&self, scope: &Scope, wait: Wait) -> Result<Answer, ToolError> {
        self.with_context(
            &roots::of_scope(scope)?,
            &Settings::default(),
            wait,
            |context| {
                context.project.persist()?;
                let mut status = context.project.status();
                status
                    .notices
                    .retain(|notice| !context.view.notices.contains(notice));
                status.notices.extend(context.view.notices);
                json_answer(&status)
            },
        )
    }

    /// Starts to index a project, and says whether its index is complete.
    pub fn prepare(&self, scope: &Scope) -> Result<Answer, ToolError> {
        let opened = self.projects.open_project(&roots::of_scope(scope)?)?;
        json_answer(&opened.project.is_ready())
    }

    pub fn broken(&self, scope: &Scope, wait: Wait) -> Result<Answer, ToolError> {
        let folder = roots::of_scope(scope)?;
        self.with_context(&folder, &Settings::default(), wait, |context| {
            json_answer(&self.changes.proved_broken(&context)?)
        })
    }

    pub fn export(
        &self,
        request: ExportRequest,
        wait: Wait,
        out: &mut dyn Write,
    ) -> Result<Answer, ToolError> {
        let ExportRequest {
            scope,
            format,
            symbol,
            depth,
        } = request;
        self.with_context(
            &roots::of_scope(&scope.unwrap_or_default())?,
            &Settings::default(),
            wait,
            |context| {
                let mut notices = context.view.notices.clone();
                if format == "code-review-graph" {
                    notices.push(fgd_registry::export_graph(&context, out)?);
                } else {
                    let options = ExportOptions {
                        symbol: Some(symbol).filter(|name| !name.is_empty()),
                        depth: depth.max(1),
                    };
                    fgd_navigate::export(&format, &options, &context, out)?;
                }
                Ok(Answer::success(notices.join("\n")))
            },
        )
    }

    pub fn memory(
        &self,
        request: MemoryRequest,
        wait: Wait,
        out: &mut dyn Write,
    ) -> Result<Answer, ToolError> {
        let settings = Settings {
            format: if request.json {
                Format::Json
            } else {
                Format::Text
            },
            ..Settings::default()
        };
        let action = request
            .action
            .ok_or_else(|| ToolError::invalid("The request names no action."))?;
        self.with_context(
            &roots::of_scope(&request.scope.unwrap_or_default())?,
            &settings,
            wait,
            |context| {
                let mut text = match action {
                    Action::ListNotes(_) => self.notes.list_notes(&context),
                    Action::ExportNotes(_) => self.notes.export_notes(&context),
                    Action::ImportNotes(text) => self.notes.import_notes(&text, &context),
                    Action::AdoptNotes(source) => self.notes.adopt_notes(&source, &context),
                    Action::DeclineNotes(source) => self.notes.decline_notes(&source, &context),
                    Action::ListCheckpoints(_) => self.changes.list_checkpoints(&context),
                    Action::DeleteCheckpoint(label) => {
                        self.changes.delete_checkpoint(&label, &context)
                    }
                }?;
                if !text.is_empty() && !text.ends_with('\n') {
                    text.push('\n');
                }
                out.write_all(text.as_bytes())
                    .map_err(|error| ToolError::failed(error.to_string()))?;
                Ok(Answer::default())
            },
        )
    }

    /// The files with a test that the changes since `base` reach, one to a line.
    pub fn tests(&self, scope: &Scope, base: &str, wait: Wait) -> Result<Answer, ToolError> {
        self.with_context(
            &roots::of_scope(scope)?,
            &Settings::default(),
            wait,
            |context| {
                let tests = self.changes.files_to_test(base, &context)?;
                let mut notices = tests.notices;
                let mut files = String::new();
                for path in tests.paths {
                    if path.contains(char::is_control) {
                        notices.push(format!("run this one too, whose name fits no line: {path}"));
                    } else {
                        files.extend([&path, "\n"]);
                    }
                }
                Ok(Answer {
                    root: context.project.root().to_string_lossy().into_owned(),
                    notices,
                    ..Answer::success(files)
                })
            },
        )
    }

    /// One project with the list of its problem files, or all of them without.
    pub fn statuses(&self, scope: Option<&Scope>) -> Result<Vec<Status>, ToolError> {
        let Some(scope) = scope else {
            return Ok(self
                .projects
                .list()
                .into_iter()
                .map(|status| Status {
                    problems: Vec::new(),
                    ..status
                })
                .collect());
        };
        let folder = roots::of_scope(scope)?;
        let unknown = || {
            ToolError::not_found(format!(
                "{} is in no registered project. `fgd index` registers it.",
                folder.display()
            ))
        };
        Ok(vec![self.projects.status_of(&folder).ok_or_else(unknown)?])
    }

    pub fn remove(&self, scope: &Scope) -> Result<Answer, ToolError> {
        let folder = roots::of_scope(scope)?;
        if !self.projects.remove(&folder)? {
            let message = format!(
                "{} is not a project's root. `fgd status` lists the projects.",
                folder.display()
            );
            return Err(ToolError::not_found(message));
        }
        Ok(Answer::success(format!(
            "Removed {}. Its notes are kept.",
            folder.display()
        )))
    }
}
