//! The page's files, which are inside the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("assets", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "/api.js",
    "/app.js",
    "/connection.js",
    "/dom.js",
    "/graph.js",
    "/icon.svg",
    "/lists.js",
    "/patch.js",
    "/route.js",
    "/search-box.js",
    "/source.js",
    "/style.css",
    "/tokens.js",
    "/vendor/dagre.esm.js",
    "/vendor/dagre.esm.js.LEGAL.txt",
    "/views/changes.js",
    "/views/cycles.js",
    "/views/file.js",
    "/views/flow.js",
    "/views/index.js",
    "/views/map.js",
    "/views/neighbours.js",
    "/views/notes.js",
    "/views/projects.js",
    "/views/references.js",
    "/views/routes.js",
    "/views/search.js",
    "/views/symbol.js",
    "/views/tree.js",
    "/views/unused.js",
    "/visit.js",
];

pub async fn page() -> Html<&'static str> {
    Html(include_str!("assets/index.html"))
}

/// These hold nothing of the user's, so they need no token.
pub async fn file(uri: Uri) -> Response {
    let Some((name, content)) = FILES.iter().find(|(name, _)| *name == uri.path()) else {
        return (
            StatusCode::NOT_FOUND,
            "There is nothing here. `fgd ui` prints the page's address.\n",
        )
            .into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media_type)], *content).into_response()
}
