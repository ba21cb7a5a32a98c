//! A connection to the daemon that outlives the daemon: it starts one when none runs, and replaces
//! one that hangs. Where a sandbox allows no daemon, it runs a private engine.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::iter;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use fgd_proto::rpc::daemon_client::DaemonClient;
use fgd_proto::rpc::event::Kind;
use fgd_proto::rpc::{Answer, CallRequest, Empty, Event, Identity};
use fgd_proto::{MAX_MESSAGE_BYTES, catalogue};
use hyper_util::rt::TokioIo;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Response, Status, Streaming};

use crate::{ClientError, Home, launch, os, private};

/// How long a ping may go unanswered before the call is given up and the connection made anew.
const PING_TIME: Duration = Duration::from_secs(5);
/// The daemon's network thread does no other work, so silence for this long is a hang and not load.
const HANG_TIME: Duration = Duration::from_secs(8);
/// How long to wait for a daemon that is starting, or saving its state on the way out.
const TURNOVER_TIME: Duration = Duration::from_secs(20);

pub type Rpc = DaemonClient<Channel>;

pub struct Client {
    home: Home,
    reach: Reach,
    connection: Mutex<Option<Connection>>,
    /// Daemons started since the last answer. Each makes the next start wait longer.
    fruitless_starts: AtomicU32,
}

/// How far a client goes for an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    RunningDaemon,
    NewDaemon,
    PrivateEngine,
}

#[derive(Clone)]
struct Connection {
    rpc: Rpc,
    /// Why the daemon is out of reach, if this leads to a private engine.
    obstacle: Option<String>,
}

/// Why one attempt to reach the daemon failed.
enum Miss {
    Absent,
    Silent,
    Refused(ClientError),
}

impl Client {
    /// A client that starts the daemon when it is absent, and failing that a private engine. It
    /// connects on first use.
    pub fn new(home: Home) -> Self {
        Self {
            home,
            reach: Reach::PrivateEngine,
            connection: Mutex::default(),
            fruitless_starts: AtomicU32::default(),
        }
    }

    /// For work that is not worth indexing a project for, or that must outlast this process.
    pub fn without_private_engine(home: Home) -> Self {
        Self {
            reach: Reach::NewDaemon,
            ..Self::new(home)
        }
    }

    /// A client that only talks to a daemon that runs already.
    pub fn attach(home: Home) -> Self {
        Self {
            reach: Reach::RunningDaemon,
            ..Self::new(home)
        }
    }

    /// Runs a tool. If the daemon dies meanwhile, a read is tried once more; a write is never sent
    /// twice.
    pub async fn call(
        &self,
        request: CallRequest,
        mut on_event: impl FnMut(Kind),
    ) -> Result<Answer, ClientError> {
        let writes = catalogue::find(&request.tool).is_some_and(|tool| tool.writes);
        let send = |mut rpc: Rpc| {
            let request = request.clone();
            async move { rpc.call(request).await }
        };
        if writes {
            // A daemon that died earlier must be noticed before the write leaves, while trying
            // again is still safe.
            let mut rpc = self.connection().await?.rpc;
            if rpc.hello(Empty {}).await.is_err() {
                self.connection.lock().await.take();
            }
        }
        match self.request(send, &mut on_event).await {
            Err(ClientError::Interrupted) if !writes => self.request(send, on_event).await,
            outcome => outcome,
        }
    }

    /// Sends one request, hands its progress and chunks to `on_event`, and returns its answer.
    pub async fn request<Sent: Future<Output = Result<Response<Streaming<Event>>, Status>>>(
        &self,
        send: impl FnOnce(Rpc) -> Sent,
        on_event: impl FnMut(Kind),
    ) -> Result<Answer, ClientError> {
        let Connection { rpc, obstacle } = self.connection().await?;
        match read_answer(send(rpc), on_event).await {
            Ok(answer) => {
                self.fruitless_starts.store(0, Ordering::Relaxed);
                Ok(answer)
            }
            // That is how a private engine declines what only the daemon can do.
            Err(status) if status.code() == Code::FailedPrecondition => {
                Err(ClientError::Unavailable(format!(
                    "{}, and {}",
                    status.message(),
                    obstacle.unwrap_or_default()
                )))
            }
            Err(status) if matches!(status.code(), Code::OutOfRange | Code::Unimplemented) => {
                Err(ClientError::Unavailable(format!(
                    "the daemon refused the request: {}",
                    status.message()
                )))
            }
            Err(_) => {
                self.connection.lock().await.take();
                Err(ClientError::Interrupted)
            }
        }
    }

    /// Who is listening, if anyone. Starts and replaces nothing.
    pub async fn identity(&self) -> Result<Identity, ClientError> {
        self.greet()
            .await
            .map(|(_, identity)| identity)
            .map_err(ClientError::from)
    }

    /// Stops the daemon, by force if it hangs, and returns once it has gone. False if none was
    /// running.
    pub async fn stop(&self) -> Result<bool, ClientError> {
        let mut pause = Pause::new();
        while let Some(holder) = os::lock_holder(&self.home) {
            match self.greet().await {
                Ok((rpc, identity)) => return self.dismiss(rpc, identity.pid).await.map(|()| true),
                Err(Miss::Refused(error)) => return Err(error),
                Err(Miss::Absent) if pause.wait().await => {}
                Err(Miss::Absent | Miss::Silent) => return self.kill(holder).await.map(|()| true),
            }
        }
        Ok(false)
    }

    async fn connection(&self) -> Result<Connection, ClientError> {
        let mut slot = self.connection.lock().await;
        if let Some(connection) = &*slot {
            return Ok(connection.clone());
        }
        let daemon = match self.reach {
            Reach::RunningDaemon => Ok(self.greet().await?.0),
            Reach::NewDaemon | Reach::PrivateEngine => self.find_or_start().await,
        };
        let connection = match daemon {
            Err(error) if self.reach == Reach::PrivateEngine => Connection {
                obstacle: Some(error.to_string()),
                rpc: private::start(&self.home).await.map_err(|_| error)?,
            },
            daemon => Connection {
                rpc: daemon?,
                obstacle: None,
            },
        };
        Ok(slot.insert(connection).clone())
    }

    async fn find_or_start(&self) -> Result<Rpc, ClientError> {
        let mut pause = Pause::new();
        let mut may_replace = true;
        loop {
            let holder = os::lock_holder(&self.home);
            match (self.greet().await, holder) {
                (Ok((rpc, identity)), _) if may_replace && launch::is_superseded(&identity) => {
                    may_replace = false;
                    self.dismiss(rpc, identity.pid).await?;
                }
                (Ok((rpc, _)), _) => return Ok(rpc),
                (Err(Miss::Silent), Some(holder)) if may_replace => {
                    may_replace = false;
                    self.kill(holder).await?;
                }
                (Err(Miss::Absent), None) if !pause.is_over() => self.start().await?,
                // A daemon holds the lock and does not listen: it is on its way in or out.
                (Err(Miss::Absent), Some(_)) if pause.wait().await => {}
                (Err(Miss::Absent), _) => {
                    return Err(ClientError::Unavailable(format!(
                        "no daemon came to listen on {}. Run `fgd logs` for the cause, and \
                         `fgd stop` to start afresh.",
                        self.home.endpoint().display()
                    )));
                }
                (Err(miss), _) => return Err(miss.into()),
            }
        }
    }

    async fn start(&self) -> Result<(), ClientError> {
        let earlier = self.fruitless_starts.load(Ordering::Relaxed);
        if earlier > 0 {
            sleep(Duration::from_millis(25 << earlier.min(6))).await;
        }
        let home = self.home.clone();
        let started = timeout(
            TURNOVER_TIME,
            spawn_blocking(move || launch::start_daemon(&home)),
        )
        .await;
        started
            .map_err(|_| Miss::Silent)?
            .map_err(|_| ClientError::Interrupted)??;
        self.fruitless_starts.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    async fn greet(&self) -> Result<(Rpc, Identity), Miss> {
        let endpoint = self.home.endpoint();
        let connector = tower::service_fn(move |_| {
            let endpoint = endpoint.clone();
            async move { os::connect(&endpoint).await.map(TokioIo::new) }
        });
        let greeting = async {
            // Pings go out only during a call, and notice a daemon that has stopped responding.
            let channel = Endpoint::from_static("http://localhost")
                .http2_keep_alive_interval(Duration::from_secs(2))
                .keep_alive_timeout(PING_TIME)
                .connect_with_connector(connector)
                .await
                .map_err(|error| self.classify(&error))?;
            let mut rpc = DaemonClient::new(channel).max_decoding_message_size(MAX_MESSAGE_BYTES);
            let asked = Instant::now();
            // An unanswered ping breaks the connection just as an exit does, only later.
            let miss = |_| {
                if asked.elapsed() >= PING_TIME {
                    Miss::Silent
                } else {
                    Miss::Absent
                }
            };
            let identity = rpc.hello(Empty {}).await.map_err(miss)?.into_inner();
            Ok((rpc, identity))
        };
        timeout(HANG_TIME, greeting)
            .await
            .unwrap_or(Err(Miss::Silent))
    }

    fn classify(&self, error: &(dyn Error + 'static)) -> Miss {
        let mut causes = iter::successors(Some(error), |&error| error.source());
        match causes.find_map(|cause| cause.downcast_ref::<io::Error>()) {
            Some(cause)
                if matches!(
                    cause.kind(),
                    ErrorKind::PermissionDenied | ErrorKind::Unsupported
                ) =>
            {
                Miss::Refused(ClientError::Unavailable(format!(
                    "cannot connect to the daemon at {}: {cause}. Allow that socket, or move \
                     it by setting FGD_HOME to a folder that this process may use.",
                    self.home.endpoint().display()
                )))
            }
            _ => Miss::Absent,
        }
    }

    async fn dismiss(&self, mut rpc: Rpc, pid: u32) -> Result<(), ClientError> {
        let holder = os::lock_holder(&self.home).unwrap_or(pid);
        // The daemon may exit before it has sent its reply.
        let _ = timeout(HANG_TIME, rpc.stop(Empty {})).await;
        if self.wait_until_gone(holder).await {
            Ok(())
        } else {
            self.kill(holder).await
        }
    }

    async fn kill(&self, pid: u32) -> Result<(), ClientError> {
        os::kill_lock_holder(&self.home, pid);
        if self.wait_until_gone(pid).await {
            Ok(())
        } else {
            Err(Miss::Silent.into())
        }
    }

    async fn wait_until_gone(&self, pid: u32) -> bool {
        let mut pause = Pause::new();
        while os::lock_holder(&self.home) == Some(pid) {
            if !pause.wait().await {
                return false;
            }
        }
        true
    }
}

async fn read_answer(
    sent: impl Future<Output = Result<Response<Streaming<Event>>, Status>>,
    mut on_event: impl FnMut(Kind),
) -> Result<Answer, Status> {
    let mut events = sent.await?.into_inner();
    let mut answer = None;
    // Reading to the end spares the daemon a reset of the stream.
    while let Some(event) = events.message().await? {
        match event.kind {
            Some(Kind::Answer(last)) => answer = Some(last),
            Some(other) => on_event(other),
            None => {}
        }
    }
    answer.ok_or_else(|| Status::aborted("the stream ended without an answer"))
}

/// Pauses that grow with the time waited so far, so that they add at most about a tenth to it.
struct Pause(Instant);

impl Pause {
    fn new() -> Self {
        Self(Instant::now())
    }

    fn is_over(&self) -> bool {
        self.0.elapsed() > TURNOVER_TIME
    }

    /// False when patience has run out.
    async fn wait(&mut self) -> bool {
        sleep((self.0.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(100)))
            .await;
        !self.is_over()
    }
}

impl From<Miss> for ClientError {
    fn from(miss: Miss) -> Self {
        match miss {
            Miss::Absent => Self::NotRunning,
            Miss::Silent => {
                Self::Unavailable("the daemon does not respond. `fgd stop` ends it.".into())
            }
            Miss::Refused(error) => error,
        }
    }
}
