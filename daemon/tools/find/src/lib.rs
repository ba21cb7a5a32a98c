//! `fast_context_search`: a question in plain words, answered with files and lines.
//!
//! The index answers alone unless the user has chosen a model backend. Only [`backend`] opens a
//! connection or a credential file, and it is reached only through that choice.

mod backend;
mod cache;
mod failure;
mod local;
mod model;
mod options;
mod report;
mod scope;

use fgd_search::Query;
use fgd_toolkit::catalogue::FastContextSearch;
use fgd_toolkit::{Context, Reply, ToolError, Toolbox, WithSource};

use crate::backend::{Backends, extract_windsurf_key};
use crate::cache::Cache;
use crate::failure::Code;
use crate::model::Exploration;
use crate::options::Options;
use crate::report::{Findings, ModelRun, Report};
use crate::scope::Scope;

pub fn register(tools: &mut Toolbox) {
    let search = ContextSearch::default();
    tools.add(move |request, context| search.run(request, context));
    tools.add_standalone(extract_windsurf_key);
}

/// Holds what outlives a call: cached answers, connections and session tokens.
#[derive(Default)]
struct ContextSearch {
    cache: Cache,
    backends: Backends,
}

impl ContextSearch {
    /// Blocks. With a model backend it must run inside a tokio runtime's context, off its async
    /// threads.
    fn run(
        &self,
        mut request: FastContextSearch,
        context: &Context<'_>,
    ) -> Result<Reply, ToolError> {
        request.exclude_paths.sort();
        let scope = Scope::new(context, &request.exclude_paths)?;
        let options = Options::read(context.settings, request.max_turns)?;
        let query = Query::question(&request.query, &request.names);
        let local = local::search(&scope, &query, request.max_results);
        let report = match options {
            Some(options) if !request.query.trim().is_empty() => {
                let (findings, run) = self.ask_model(&scope, &request, &options, local)?;
                Report::new(context, &request, findings, Some(run))
            }
            _ => Report::new(context, &request, local, None),
        };
        let answer = WithSource::new(report, Report::passages, request.source_bytes, context);
        Ok(Reply::new(&answer, context))
    }

    fn ask_model(
        &self,
        scope: &Scope<'_>,
        request: &FastContextSearch,
        options: &Options,
        local: Findings,
    ) -> Result<(Findings, ModelRun), ToolError> {
        let context = scope.context;
        let key = cache::key(context, request, options);
        if let Some((findings, run)) = self.cache.get(&key, options.cache) {
            return Ok((
                findings,
                ModelRun {
                    cache_hit: true,
                    ..run
                },
            ));
        }
        let backend = self.backends.open(options, context.wait.cancelled)?;
        let mut exploration = Exploration::new(scope, request, options, &local);
        let outcome = exploration.explore(&*backend);
        let run = exploration.into_run();
        match outcome {
            Ok(findings) => {
                if context.view.complete && !run.salvaged && !findings.files.is_empty() {
                    self.cache
                        .put(key, (findings.clone(), run.clone()), options.cache);
                }
                Ok((findings, run))
            }
            Err(failure) if failure.code == Code::Cancelled => {
                Err(fgd_project::ProjectError::Cancelled.into())
            }
            Err(failure) => Ok((
                local,
                ModelRun {
                    error: Some(failure),
                    ..run
                },
            )),
        }
    }
}
