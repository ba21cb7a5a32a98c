//! An engine of the client's own, for a sandbox that denies sockets or a writable home. It is the
//! daemon's program, speaking gRPC on its standard streams, and it ends when they close.

use std::error::Error;
use std::io;
use std::process::Stdio;

use fgd_proto::MAX_MESSAGE_BYTES;
use hyper_util::rt::TokioIo;
use tokio::task::spawn_blocking;
use tonic::transport::Endpoint;

use crate::{Home, Rpc, launch, os};

pub(crate) async fn start(home: &Home) -> Result<Rpc, Box<dyn Error + Send + Sync>> {
    let mut child = launch::serve_command(home, "--private")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut pipes = child.stdout.take().zip(child.stdin.take());
    let stderr = child.stderr.take();
    std::thread::spawn(move || child.wait());
    spawn_blocking(move || launch::await_readiness(stderr)).await??;
    // The child's streams make only one connection, so tonic's attempts to reconnect must fail.
    let connector = tower::service_fn(move |_| {
        let stream = match pipes.take() {
            Some((output, input)) => os::join_pipes(output, input),
            None => Err(io::ErrorKind::BrokenPipe.into()),
        };
        std::future::ready(stream.map(TokioIo::new))
    });
    let channel = Endpoint::from_static("http://localhost")
        .connect_with_connector(connector)
        .await?;
    Ok(Rpc::new(channel).max_decoding_message_size(MAX_MESSAGE_BYTES))
}
