//! What the page reads: the tools' JSON views, the projects' state, and what only it shows.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use fgd_navigate::page;
use fgd_project::Wait;
use fgd_proto::Variables;
use fgd_proto::rpc::{Answer, CallRequest, Outcome};
use fgd_toolkit::{Context, Format, Settings, ToolError};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::engine::{failure, json_answer};
use crate::server::Daemon;

/// The page shows what there is after this long, and draws again when indexing ends.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
struct Root {
    #[serde(default)]
    root: PathBuf,
}

type Shared = State<Arc<Daemon>>;

pub fn routes(daemon: Arc<Daemon>) -> Router {
    let sightings = Arc::new(page::Sightings::default());
    Router::new()
        .route("/api/projects", get(projects).post(register))
        .route("/api/map", reader(page::map))
        .route("/api/entries", reader(page::entries))
        .route("/api/file", reader(page::file))
        .route(
            "/api/symbol",
            reader(move |query, context| sightings.locate(query, context)),
        )
        .route("/api/tools/{tool}", post(tool))
        .with_state(daemon)
}

/// Every project's state. The one at `root` is brought up to date first: a swept project learns of
/// edits no other way.
async fn projects(State(daemon): Shared, Query(Root { root }): Query<Root>) -> Response {
    respond(move || {
        // The error is dropped: the project's state shows it, or the project is missing from the
        // list.
        let _ = daemon
            .engine
            .with_context(&root, &Settings::default(), briefly(), |_| Ok(()));
        json_answer(&daemon.engine.statuses(None)?)
    })
    .await
}

/// The only request that registers a project. It answers with the project's own root, and the
/// folder in it that was named.
async fn register(State(daemon): Shared, Query(Root { root }): Query<Root>) -> Response {
    respond(move || {
        if !root.is_absolute() {
            return Err(ToolError::invalid("Give an absolute `root`."));
        }
        let opened = daemon.engine.projects.open_project(&root)?;
        let root = opened.project.root().to_string_lossy();
        json_answer(&json!({"root": root, "folder": opened.subfolder}))
    })
    .await
}

/// A GET that answers its query from the project at `root`.
fn reader<Q: DeserializeOwned + Send + 'static>(
    read: impl Fn(Q, &Context<'_>) -> Result<Value, ToolError> + Clone + Send + Sync + 'static,
) -> MethodRouter<Arc<Daemon>> {
    get(
        move |State(daemon): Shared, Query(Root { root }): Query<Root>, Query(query): Query<Q>| {
            respond(move || {
                let answer = |context: Context<'_>| json_answer(&read(query, &context)?);
                let settings = Settings::default();
                daemon
                    .engine
                    .with_context(&root, &settings, briefly(), answer)
            })
        },
    )
}

/// The body is the tool's arguments, `root` among them.
async fn tool(State(daemon): Shared, Path(tool): Path<String>, arguments_json: String) -> Response {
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
            briefly(),
        ))
    })
    .await
}

fn briefly() -> Wait<'static> {
    Wait {
        deadline: Some(Instant::now() + PATIENCE),
        is_observer: true,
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
