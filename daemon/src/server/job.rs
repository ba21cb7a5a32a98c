//! Runs one request on a blocking thread and turns what it does into a stream of events.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use fgd_project::{Progress, Wait};
use fgd_proto::rpc::event::Kind;
use fgd_proto::rpc::{self, Answer, Event};
use tokio::sync::{mpsc, watch};
use tokio_stream::Stream;
use tonic::Status;

/// Well under the 4 MB that gRPC libraries accept by default.
const CHUNK_BYTES: usize = 256 << 10;
const PANICKED: &str = "fgd failed on this request through a fault of its own; other requests \
     are unaffected. `fgd logs` shows where, which is worth a bug report.";

/// A running request's channel to its client. Writing to it sends chunks.
pub struct Job {
    events: mpsc::Sender<Kind>,
    stopping: watch::Receiver<bool>,
}

/// Starts `work` and returns when it has something to say, so that a quick answer leaves in a
/// single write.
pub async fn run(
    stopping: watch::Receiver<bool>,
    work: impl FnOnce(&Job) -> Answer + Send + 'static,
) -> Events {
    let (events, mut rest) = mpsc::channel(4);
    tokio::task::spawn_blocking(move || {
        let job = Job { events, stopping };
        let answer = catch_unwind(AssertUnwindSafe(|| work(&job)))
            .unwrap_or_else(|_| Answer::error(PANICKED.into()));
        // Work that the daemon's own exit cut short gets no answer, so that the client asks the
        // next daemon.
        if !(answer.is_error() && job.is_cancelled()) {
            let _ = job.events.blocking_send(Kind::Answer(answer));
        }
    });
    Events {
        first: rest.recv().await,
        rest,
        ended: false,
    }
}

impl Job {
    /// Runs `work` with a wait that reports progress to the client and ends when the client loses
    /// interest.
    pub fn waiting<T>(&self, work: impl FnOnce(Wait) -> T) -> T {
        work(Wait {
            deadline: None,
            progress: &|progress| self.report(progress),
            cancelled: &|| self.is_cancelled(),
            is_observer: false,
        })
    }

    /// Runs `work` with a writer whose bytes reach the client as chunks.
    pub fn streaming<T>(&self, work: impl FnOnce(&mut dyn io::Write) -> T) -> T {
        // Dropping the buffer flushes it, and a failure means that nobody is left to tell.
        work(&mut io::BufWriter::with_capacity(CHUNK_BYTES, self))
    }

    fn is_cancelled(&self) -> bool {
        self.events.is_closed() || *self.stopping.borrow()
    }

    fn report(&self, Progress { done, total }: Progress) {
        let message = match total {
            0 => "listing files",
            _ if done < total => "reading",
            _ => "finishing",
        };
        // A client that lags misses a report, and holds up no work.
        let _ = self.events.try_send(Kind::Progress(rpc::Progress {
            done: done as u64,
            total: total as u64,
            message: message.into(),
        }));
    }
}

impl io::Write for &Job {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.events
            .blocking_send(Kind::Chunk(chunk.to_vec()))
            .map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Ends with the answer, without waiting for the job's thread. Dropping it cancels the job.
pub struct Events {
    first: Option<Kind>,
    rest: mpsc::Receiver<Kind>,
    ended: bool,
}

impl Stream for Events {
    type Item = Result<Event, Status>;

    fn poll_next(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<Option<Self::Item>> {
        if self.ended {
            return Poll::Ready(None);
        }
        let kind = match self.first.take() {
            None => ready!(self.rest.poll_recv(task)),
            first => first,
        };
        self.ended = matches!(kind, None | Some(Kind::Answer(_)));
        let event = kind.is_some().then_some(Event { kind });
        Poll::Ready(Some(
            event.ok_or_else(|| Status::unavailable("the daemon is stopping")),
        ))
    }
}

#[cfg(test)]
mod tests {
    use tokio_stream::StreamExt;

    use super::*;

    async fn kinds(work: impl FnOnce(&Job) -> Answer + Send + 'static) -> Vec<Kind> {
        run(watch::channel(false).1, work)
            .await
            .map(|event| event.unwrap().kind.unwrap())
            .collect()
            .await
    }

    #[tokio::test]
    async fn a_panic_costs_one_answer() {
        assert_eq!(
            kinds(|_| panic!("a fault")).await,
            [Kind::Answer(Answer::error(PANICKED.into()))]
        );
        let answer = || Answer::success("fine".into());
        assert_eq!(kinds(move |_| answer()).await, [Kind::Answer(answer())]);
    }

    #[tokio::test]
    async fn dropping_the_stream_cancels_the_work() {
        let (noticed, notice) = tokio::sync::oneshot::channel();
        let events = run(watch::channel(false).1, |job| {
            job.waiting(|wait| {
                assert!(!(wait.cancelled)());
                (wait.progress)(Progress::default());
                while !(wait.cancelled)() {
                    std::thread::yield_now();
                }
            });
            noticed.send(()).unwrap();
            Answer::default()
        });
        drop(events.await);
        notice.await.unwrap();
    }
}
