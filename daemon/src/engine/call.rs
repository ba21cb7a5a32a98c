//! One tool call.

use std::path::PathBuf;
use std::time::Instant;

use fgd_project::Wait;
use fgd_proto::catalogue::{Family, Profile, Tool};
use fgd_proto::rpc::{Answer, CallRequest, Scope};
use fgd_registry::Caller;
use fgd_toolkit::{Settings, ToolError};
use serde_json::{Map, Value};

use super::{Engine, failure, roots};

impl Engine {
    /// Checks the call against the catalogue and runs it. A failure is an answer too, in the
    /// caller's format.
    pub fn call(&self, request: CallRequest, wait: Wait) -> Answer {
        let started = Instant::now();
        let profile = Profile::from_variables(&request.variables);
        let settings = Settings::from_vars(request.variables.into_iter().collect());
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

    fn dispatch(
        &self,
        tool: &Tool,
        mut arguments: Map<String, Value>,
        scope: &Scope,
        settings: &Settings,
        wait: Wait,
    ) -> Result<Answer, ToolError> {
        let named = arguments
            .remove("root")
            .or_else(|| arguments.remove("project_path"));
        let named = named.as_ref().and_then(Value::as_str);
        let folder = named.map_or_else(
            || roots::of_scope(scope),
            |root| roots::of_argument(root, scope),
        );
        let arguments = Value::Object(arguments);
        match (tool.family(), tool.name) {
            (Family::Registry, name) => {
                let caller = Caller {
                    settings,
                    folder: folder.as_deref().ok(),
                    cancelled: wait.cancelled,
                };
                self.registry
                    .call(name, arguments, &caller)
                    .map(Answer::success)
            }
            (_, "extract_windsurf_key") => {
                fgd_find::extract_windsurf_key(settings).map(Answer::success)
            }
            (_, "activate_project") => {
                let (opened, text) = fgd_navigate::activate_project(
                    &self.projects,
                    &folder?.to_string_lossy(),
                    settings,
                )?;
                let folder: PathBuf = opened
                    .project
                    .root()
                    .join(&opened.subfolder)
                    .components()
                    .collect();
                Ok(Answer {
                    active_root: folder.to_string_lossy().into_owned(),
                    ..Answer::success(text)
                })
            }
            (family, name) => self.with_context(&folder?, settings, wait, |mut context| {
                let root = context.project.root();
                context.other_root =
                    named.is_some() && !roots::of_scope(scope).is_ok_and(|own| own == root);
                let text = match family {
                    Family::History => self.changes.call(name, arguments, &context),
                    Family::Context => self.search.call(name, arguments, &context),
                    _ => fgd_navigate::call(name, arguments, &context),
                }?;
                Ok(Answer {
                    root: root.to_string_lossy().into_owned(),
                    ..Answer::success(text)
                })
            }),
        }
    }
}
