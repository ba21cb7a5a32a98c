//! Accepts clients and counts them.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use fgd_client::os::Listener;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_stream::Stream;
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::server::Connected;

use super::Daemon;

/// How often the daemon checks that clients can still find it.
const CHECK_INTERVAL: Duration = Duration::from_secs(5);

/// Each open connection holds a clone.
#[derive(Clone, Default)]
pub struct Connections(Arc<()>);

impl Connections {
    pub fn count(&self) -> usize {
        Arc::strong_count(&self.0) - 1
    }
}

/// The connections that arrive until the daemon stops, and the task at whose end the endpoint goes
/// away.
pub fn accept(
    mut listener: Listener,
    daemon: Arc<Daemon>,
) -> (
    impl Stream<
        Item = Result<impl AsyncRead + AsyncWrite + Connected + Unpin + Send + 'static, Infallible>,
    >,
    JoinHandle<()>,
) {
    let (sender, receiver) = mpsc::channel(1);
    let task = tokio::spawn(async move {
        let mut checks = tokio::time::interval(CHECK_INTERVAL);
        checks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                () = daemon.stopped() => break,
                _ = checks.tick() => if !listener.is_reachable() {
                    daemon.stop("its socket was deleted or replaced");
                },
                accepted = listener.accept() => match accepted {
                    Ok(stream) => drop(sender.send(Ok(Counted { stream, _count: daemon.connections.clone() })).await),
                    Err(error) => {
                        // Most likely out of descriptors, which trying again at once would not
                        // cure.
                        log::warn!("cannot accept a client: {error}");
                        tokio::time::sleep(Duration::from_millis(100)).await;
                    }
                },
            }
        }
    });
    (ReceiverStream::new(receiver), task)
}

struct Counted<S> {
    stream: S,
    _count: Connections,
}

impl<S> Connected for Counted<S> {
    type ConnectInfo = ();

    fn connect_info(&self) {}
}

mod forwarding {
    use std::io;
    use std::pin::Pin;
    use std::task::{Context, Poll};

    use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

    use super::Counted;

    impl<S: AsyncRead + Unpin> AsyncRead for Counted<S> {
        fn poll_read(
            mut self: Pin<&mut Self>,
            task: &mut Context,
            into: &mut ReadBuf,
        ) -> Poll<io::Result<()>> {
            Pin::new(&mut self.stream).poll_read(task, into)
        }
    }

    /// Not vectored, so that HTTP/2 gathers a small reply's frames into one write.
    impl<S: AsyncWrite + Unpin> AsyncWrite for Counted<S> {
        fn poll_write(
            mut self: Pin<&mut Self>,
            task: &mut Context,
            bytes: &[u8],
        ) -> Poll<io::Result<usize>> {
            Pin::new(&mut self.stream).poll_write(task, bytes)
        }

        fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
            Pin::new(&mut self.stream).poll_flush(task)
        }

        fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
            Pin::new(&mut self.stream).poll_shutdown(task)
        }
    }
}
