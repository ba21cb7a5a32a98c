//! The loopback HTTP listener: the page, the JSON that it reads, and MCP over Streamable HTTP. It
//! is off until asked for.

mod api;
mod assets;
mod guard;
mod mcp;
mod place;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};

use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use fgd_proto::reports::Address;
use fgd_proto::rpc::Answer;
use fgd_toolkit::ToolError;

use crate::engine::json_answer;
use crate::server::Daemon;

/// Where the daemon listens, once it does.
#[derive(Default)]
pub struct Listener(Mutex<Option<Address>>);

/// Starts listening unless the daemon does already, and answers with the [`Address`]. Port 0 is the
/// configured one, or else any that is free.
pub fn open(daemon: &Arc<Daemon>, port: u32) -> Result<Answer, ToolError> {
    let port = u16::try_from(port)
        .map_err(|_| ToolError::invalid(format!("{port} is no port: the highest is 65535.")))?;
    let mut current = daemon.page.0.lock().unwrap_or_else(PoisonError::into_inner);
    let address = match &*current {
        Some(address) if port == 0 || port == address.port => address,
        Some(Address { port: open, .. }) => {
            return Err(ToolError::invalid(format!(
                "The page is on port {open} already. `fgd stop` closes it."
            )));
        }
        None => current.insert(listen(
            daemon,
            if port == 0 {
                daemon.config.daemon.http_port
            } else {
                port
            },
        )?),
    };
    json_answer(address)
}

fn listen(daemon: &Arc<Daemon>, port: u16) -> Result<Address, ToolError> {
    let bind = || {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        socket.set_nonblocking(true)?;
        Ok((
            socket.local_addr()?.port(),
            tokio::net::TcpListener::from_std(socket)?,
        ))
    };
    let (port, socket) = bind().map_err(|error: std::io::Error| {
        ToolError::failed(format!(
            "Cannot listen on 127.0.0.1:{port}: {error}. Choose another port with --port."
        ))
    })?;
    let token = random_token()?;
    let private = Router::new()
        .route("/", get(assets::page))
        .merge(api::routes(daemon.clone()))
        .merge(place::routes(&daemon.home.cache))
        .merge(mcp::routes(daemon.clone()));
    let routes = private
        .route_layer(middleware::from_fn_with_state(
            Arc::<str>::from(token.as_str()),
            guard::require_token,
        ))
        .route("/healthz", get(|| async { "ok\n" }))
        .fallback(get(assets::file))
        .layer(middleware::from_fn_with_state(
            port,
            guard::require_loopback,
        ));
    // An event stream is several small writes, which must not wait for each other's
    // acknowledgement.
    let socket = socket.tap_io(|stream| _ = stream.set_nodelay(true));
    tokio::spawn(axum::serve(socket, routes).into_future());
    log::info!("the page and MCP over HTTP are on 127.0.0.1:{port}");
    let origin = format!("http://127.0.0.1:{port}");
    Ok(Address {
        page_url: format!("{origin}/?token={token}"),
        mcp_url: format!("{origin}/mcp"),
        token,
        port,
    })
}

fn random_token() -> Result<String, ToolError> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| ToolError::failed(format!("Cannot make a random token: {error}.")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
