//! How a route's handler is reached: the lines that register it, and the requests that are sent.

use fgd_graph::{Site, Symbol};

use crate::Hint;

/// Enough for the flow of most requests.
const TRACE_BYTES: usize = 12_000;

/// The one call that follows a handler down to the storage.
pub fn trace_hint(handler: &str) -> Hint {
    Hint::tool("call_graph")
        .with("symbol", handler)
        .with("direction", "out")
        .with("source_bytes", TRACE_BYTES)
}

/// Whether `site` sends a request, or names a route to send one to.
pub fn is_request(site: Site<'_>) -> bool {
    let mut requests = site.file.wiring().into_iter().flat_map(|it| &it.requests);
    requests.any(|request| request.site == site.id)
}

/// Whether `site` may be the `show` of `app.get("/cart", show)`.
pub fn registers(site: Site<'_>, handler: Symbol<'_>) -> bool {
    let mut routes = site.file.wiring().into_iter().flat_map(|it| &it.routes);
    !is_request(site) && routes.any(|route| route.handler == handler.id())
}
