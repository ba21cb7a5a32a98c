//! Accepts clients and counts them.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use fgd_client::os::Listener;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio_stream::Stream;
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::server::Connected;

use super::Daemon;
use super::authority::AuthorityMender;

/// How often the daemon checks that clients can still find it.
const CHECK_INTERVAL: Duration = Duration::from_secs(5);

/// Each open connection holds one of its receivers.
#[derive(Default)]
pub struct Connections(watch::Sender<()>);

impl Connections {
    pub fn count(&self) -> usize {
        self.0.receiver_count()
    }

    pub async fn all_closed(&self) {
        self.0.closed().await;
    }

    pub fn admit<S>(&self, stream: S) -> Connection<S> {
        Connection {
            stream,
            mender: AuthorityMender::default(),
            _counted: self.0.subscribe(),
        }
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
                    Ok(stream) => {
                        let _ = sender.send(Ok(daemon.connections.admit(stream))).await;
                    }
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

pub struct Connection<S> {
    stream: S,
    mender: AuthorityMender,
    _counted: watch::Receiver<()>,
}

impl<S> Connected for Connection<S> {
    type ConnectInfo = ();

    fn connect_info(&self) {}
}

mod forwarding {
    use std::io;
    use std::pin::Pin;
    use std::task::{Context, Poll, ready};

    use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

    use super::Connection;

    impl<S: AsyncRead + Unpin> AsyncRead for Connection<S> {
        fn poll_read(
            mut self: Pin<&mut Self>,
            task: &mut Context,
            into: &mut ReadBuf,
        ) -> Poll<io::Result<()>> {
            let start = into.filled().len();
            ready!(Pin::new(&mut self.stream).poll_read(task, into))?;
            self.mender.mend(&mut into.filled_mut()[start..]);
            Poll::Ready(Ok(()))
        }
    }

    /// Not vectored, so that HTTP/2 gathers a small reply's frames into one write.
    impl<S: AsyncWrite + Unpin> AsyncWrite for Connection<S> {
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
