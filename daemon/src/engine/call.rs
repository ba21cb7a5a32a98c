//! One tool call.

use std::path::Path;
use std::time::Instant;

use fgd_project::Wait;
use fgd_proto::catalogue::{Meaning, Tool};
use fgd_proto::rpc::{Answer, CallRequest, Scope, WrittenRequest};
use fgd_toolkit::{Caller, Handler, Settings, ToolError};
use serde_json::{Map, Value};

use super::{Engine, failure, roots};

impl Engine {
    /// Checks the call against the catalogue and runs it. A failure is an answer too, in the
    /// caller's format.
    pub fn call(&self, request: CallRequest, wait: Wait) -> Answer {
        let started = Instant::now();
        let settings = Settings::from_variables(&request.variables);
        let profile = settings.profile;
        let wait = Wait {
            deadline: Some(started + settings.budget),
            ..wait
        };
        let answer = profile
            .tool(&request.tool)
            .map_err(ToolError::invalid)
            .and_then(|tool| {
                let arguments = tool
                    .check_arguments(&request.arguments_json, profile)
                    .map_err(ToolError::invalid)?;
                let answer = self.dispatch(
                    tool,
                    arguments,
                    &request.scope.unwrap_or_default(),
                    &settings,
                    wait,
                );
                let ending = || {
                    if (wait.cancelled)() {
                        "was cancelled after"
                    } else {
                        "took"
                    }
                };
                log::debug!("{} {} {:.2?}", tool.name, ending(), started.elapsed());
                answer
            });
        answer.unwrap_or_else(|error| failure(&error, settings.format))
    }

    /// Says what a rename has done, now that the client has written it.
    pub fn written(&self, request: &WrittenRequest, wait: Wait) -> Result<Answer, ToolError> {
        let settings = Settings::from_variables(&request.variables);
        self.with_context(Path::new(&request.root), &settings, wait, |context| {
            let broken = self.changes.broken(&context);
            let reply = fgd_refactor::report_written(&request.summary_json, broken, &context)?;
            Ok(Answer {
                root: request.root.clone(),
                ..Answer::success(reply.into_text(settings.format))
            })
        })
    }

    fn dispatch(
        &self,
        tool: &Tool,
        mut arguments: Map<String, Value>,
        scope: &Scope,
        settings: &Settings,
        wait: Wait,
    ) -> Result<Answer, ToolError> {
        let named = tool
            .parameters
            .iter()
            .find(|parameter| parameter.meaning == Meaning::Root)
            .and_then(|parameter| Some(arguments.get(parameter.name)?.as_str()?.to_owned()));
        let named = named.as_deref();
        let mut folder = named.map_or_else(
            || roots::of_scope(scope),
            |root| roots::of_argument(root, scope),
        );
        let is_in_worktree = folder
            .as_mut()
            .is_ok_and(|folder| roots::follow_into_worktree(folder, &mut arguments));
        let arguments = Value::Object(arguments);
        let Some(handler) = self.tools.handler(tool) else {
            return Err(ToolError::failed(format!(
                "No code answers `{}`.",
                tool.name
            )));
        };
        match handler {
            Handler::Standalone(run) => {
                let caller = Caller {
                    settings,
                    folder: folder.as_deref(),
                    projects: &self.projects,
                    cancelled: wait.cancelled,
                };
                let mut reply = run(arguments, &caller)?;
                let active_root = reply.active_root.take().unwrap_or_default();
                Ok(Answer {
                    active_root: active_root.to_string_lossy().into_owned(),
                    ..Answer::success(reply.into_text(settings.format))
                })
            }
            Handler::OnProject(run) => {
                self.with_context(&folder?, settings, wait, |mut context| {
                    let root = context.project.root();
                    context.other_root = (named.is_some() || is_in_worktree)
                        && !roots::of_scope(scope).is_ok_and(|own| own == root);
                    let mut reply = run(arguments, &context)?;
                    Ok(Answer {
                        root: root.to_string_lossy().into_owned(),
                        edits: reply.edits.take(),
                        ..Answer::success(reply.into_text(settings.format))
                    })
                })
            }
        }
    }
}
