//! What the page reads: the tools' JSON views, the projects' state, and the folder map.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use fgd_project::Wait;
use fgd_proto::Variables;
use fgd_proto::rpc::{Answer, CallRequest, Outcome};
use fgd_toolkit::{Format, Settings, ToolError};
use serde::Deserialize;

use crate::engine::{failure, json_answer};
use crate::server::Daemon;

/// The page shows what there is after this long, and draws again when indexing ends.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
struct Place {
    root: Option<PathBuf>,
}

pub fn routes(daemon: Arc<Daemon>) -> Router {
    Router::new()
        .route("/api/projects", get(projects))
        .route("/api/folders", get(folders))
        .route("/api/tools/{tool}", post(tool))
        .with_state(daemon)
}

/// Every project's state. The one at `root` is brought up to date first: a swept project learns of
/// edits no other way.
async fn projects(
    State(daemon): State<Arc<Daemon>>,
    Query(Place { root }): Query<Place>,
) -> Response {
    respond(move || {
        if let Some(root) = root.filter(|root| daemon.engine.projects.status_of(root).is_some()) {
            // A failure shows in the project's own state.
            let _ = daemon
                .engine
                .with_context(&root, &Settings::default(), briefly(), |_| Ok(()));
        }
        json_answer(&daemon.engine.statuses(None)?)
    })
    .await
}

async fn folders(
    State(daemon): State<Arc<Daemon>>,
    Query(Place { root }): Query<Place>,
) -> Response {
    respond(move || {
        let root = root
            .filter(|root| root.is_absolute())
            .ok_or_else(|| ToolError::invalid("Give an absolute `root`."))?;
        daemon
            .engine
            .with_context(&root, &Settings::default(), briefly(), |context| {
                json_answer(&fgd_navigate::folder_map(&context))
            })
    })
    .await
}

/// The body is the tool's arguments, `root` among them.
async fn tool(
    State(daemon): State<Arc<Daemon>>,
    Path(tool): Path<String>,
    arguments_json: String,
) -> Response {
    let given = [
        ("FASTGRAPH_FORMAT", "json".to_owned()),
        ("FASTGRAPH_INDEX_BUDGET_S", PATIENCE.as_secs().to_string()),
    ];
    let variables = daemon.config.complete(Variables::from_iter(
        given.map(|(name, value)| (name.to_owned(), value)),
    ));
    // A lean profile spares a model's tokens; the page needs every tool.
    let variables = variables
        .into_iter()
        .filter(|(name, _)| name != "FASTGRAPH_PROFILE")
        .collect();
    respond(move || {
        Ok(daemon.engine.call(
            CallRequest {
                tool,
                arguments_json,
                scope: None,
                variables,
            },
            Wait::FOREVER,
        ))
    })
    .await
}

fn briefly() -> Wait<'static> {
    Wait {
        deadline: Some(Instant::now() + PATIENCE),
        ..Wait::FOREVER
    }
}

/// Runs `work` off the network thread.
async fn respond(work: impl FnOnce() -> Result<Answer, ToolError> + Send + 'static) -> Response {
    let panicked = |_| {
        Err(ToolError::failed(
            "fgd failed on this request. `fgd logs` shows where.",
        ))
    };
    let answer = tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(panicked);
    let answer = answer.unwrap_or_else(|error| failure(&error, Format::Json));
    let status = match answer.outcome() {
        Outcome::Ok => StatusCode::OK,
        Outcome::NotFound => StatusCode::NOT_FOUND,
        Outcome::Invalid => StatusCode::BAD_REQUEST,
        Outcome::Failed => StatusCode::INTERNAL_SERVER_ERROR,
    };
    (
        status,
        [(header::CONTENT_TYPE, "application/json")],
        answer.text,
    )
        .into_response()
}
