//! MCP over Streamable HTTP. It is the proxy's own handler, and reaches the daemon as the proxy
//! does.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Query, Request};
use axum::http::{Method, StatusCode};
use axum::routing::any;
use fgd_client::Client;
use fgd_mcp_proxy::Handler;
use fgd_proto::Variables;
use fgd_proto::rpc::Scope;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;

use crate::server::Daemon;

/// An agent can be left alone overnight, and should find its session and its root again.
const IDLE_SESSION: Duration = Duration::from_secs(24 * 60 * 60);

/// What the endpoint's query sets, in place of a proxy's flag and environment.
#[derive(Clone, Default, Deserialize)]
struct Connection {
    root: Option<String>,
    format: Option<String>,
    profile: Option<String>,
    memory: Option<String>,
}

tokio::task_local! {
    /// rmcp makes a handler while it handles a request, and does not pass that request on.
    static CONNECTION: Connection;
}

pub fn routes(daemon: Arc<Daemon>) -> Router {
    let client = Arc::new(Client::attach(daemon.home.clone()));
    let handler = move || {
        let Connection {
            root,
            format,
            profile,
            memory,
        } = CONNECTION.try_with(Connection::clone).unwrap_or_default();
        let given = [
            ("FASTGRAPH_FORMAT", format),
            ("FASTGRAPH_PROFILE", profile),
            ("FASTGRAPH_MEMORY", memory),
        ];
        let given: Variables = given
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect();
        let scope = Scope {
            root: root.unwrap_or_default(),
            ..Scope::default()
        };
        Ok(Handler::new(
            client.clone(),
            scope,
            daemon.config.complete(given),
        ))
    };
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(IDLE_SESSION);
    let service = StreamableHttpService::new(
        handler,
        Arc::new(sessions),
        StreamableHttpServerConfig::default(),
    );
    let serve = |Query(connection): Query<Connection>, request: Request| async move {
        let ends_session = request.method() == Method::DELETE;
        let mut response = CONNECTION.scope(connection, service.handle(request)).await;
        // The Python SDK takes rmcp's 202 for a failure.
        if ends_session && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        response
    };
    Router::new().route("/mcp", any(serve))
}
