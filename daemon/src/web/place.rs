//! Where the page last was. The next daemon has another port, for which the browser remembers
//! nothing, so the place is kept here.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::http::StatusCode;
use axum::routing::post;

/// A POST takes the place that an earlier daemon left, which only the first page gets. A PUT keeps
/// one for the next daemon.
pub fn routes(cache: &Path) -> Router {
    let file = cache.join("page-place");
    let earlier = Arc::new(Mutex::new(fs::read_to_string(&file).ok()));
    let take = move || async move {
        let mut earlier = earlier.lock().unwrap_or_else(PoisonError::into_inner);
        earlier.take().unwrap_or_default()
    };
    let keep = move |place: String| async move {
        match tokio::task::spawn_blocking(|| fs::write(file, place)).await {
            Ok(Ok(())) => StatusCode::NO_CONTENT,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        }
    };
    Router::new().route("/api/place", post(take).put(keep))
}
