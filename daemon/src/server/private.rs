//! The engine as one client's own process, on standard input and output. It takes no lock, opens no
//! socket, keeps no log, and only reads the cache and the list of projects.

use std::convert::Infallible;
use std::io::{self, Write};

use fgd_client::{Config, Home, LISTENING, Mode};
use tokio_stream::StreamExt;
use tonic::transport::Server;

use super::{Daemon, identify, rpc};

pub async fn run(home: Home, config: Config) -> anyhow::Result<()> {
    let daemon = Daemon::new(home, config, Mode::Private, identify(Mode::Private));
    let streams = tokio::io::join(tokio::io::stdin(), tokio::io::stdout());
    let connection = Ok::<_, Infallible>(daemon.connections.admit(streams));
    // The server would stop at the end of its list of connections.
    let incoming = tokio_stream::once(connection).chain(tokio_stream::pending());
    io::stderr().write_all(&[LISTENING])?;
    tokio::select! {
        served = Server::builder().serve_with_incoming(rpc::service(&daemon), incoming) => served?,
        () = daemon.connections.all_closed() => {}
    }
    // There is nothing to save, and nobody to finish the work for.
    std::process::exit(0)
}
