//! Who may talk to the listener. Any web site that the user visits can send requests to loopback,
//! and so can any other user of the machine.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

/// The page runs its own scripts only, talks to this listener only, and is never framed.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
     connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Refuses a request that names another host, as after DNS rebinding, or that another site's page
/// has sent.
pub async fn require_loopback(State(port): State<u16>, request: Request, next: Next) -> Response {
    let given = request.headers();
    let values = |name| {
        given
            .get_all(name)
            .iter()
            .map(|value| value.to_str().unwrap_or_default())
    };
    let refusal = |reason: String| (StatusCode::FORBIDDEN, reason).into_response();
    let is_our_host = |host: &str| is_ours(host, port);
    let is_our_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_our_host);
    if !given.contains_key(header::HOST) || !values(header::HOST).all(is_our_host) {
        return refusal(format!(
            "The Host header must be 127.0.0.1:{port} or localhost:{port}.\n"
        ));
    }
    if !values(header::ORIGIN).all(is_our_origin) {
        return refusal("Pages from another origin may not use fgd.\n".into());
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn is_ours(authority: &str, port: u16) -> bool {
    let (host, named_port) = authority.rsplit_once(':').unwrap_or((authority, "80"));
    (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost"))
        && named_port.parse() == Ok(port)
}

/// Wants the token as `Authorization: Bearer`, or as the query parameter `token`.
pub async fn require_token(
    State(token): State<Arc<str>>,
    request: Request,
    next: Next,
) -> Response {
    let credentials = request
        .headers()
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    let bearer = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, given)| given.trim());
    let in_query = request.uri().query().and_then(|query| {
        query
            .split('&')
            .find_map(|pair| pair.strip_prefix("token="))
    });
    if bearer
        .or(in_query)
        .is_some_and(|given| given.as_bytes().ct_eq(token.as_bytes()).into())
    {
        return next.run(request).await;
    }
    let message =
        "The token is missing or out of date. `fgd ui` prints the address with the current one.\n";
    (
        StatusCode::UNAUTHORIZED,
        [(header::WWW_AUTHENTICATE, "Bearer")],
        message,
    )
        .into_response()
}
