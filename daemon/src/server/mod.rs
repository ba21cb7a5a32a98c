//! The daemon's life: becoming the only one, listening, and leaving in good order.
//!
//! One thread does all the network work and nothing else. Each request runs on a blocking thread.

mod authority;
mod connections;
mod job;
mod logging;
mod platform;
mod private;
mod rpc;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use fgd_client::os::{self, DaemonLock, Listener};
use fgd_client::{Config, Home, Mode};
use fgd_proto::VERSION;
use fgd_proto::rpc::Identity;
use tokio::sync::watch;
use tonic::transport::Server;

use self::connections::Connections;
use crate::engine::Engine;

/// How long calls that are under way may take to finish once the daemon has been asked to stop.
const DRAIN_TIME: Duration = Duration::from_secs(2);
/// How long the service waits for the daemon that it replaces.
const TAKEOVER_TIME: Duration = Duration::from_secs(30);

/// What every request can reach.
pub struct Daemon {
    pub home: Home,
    pub config: Config,
    pub engine: Engine,
    pub page: crate::web::Listener,
    mode: Mode,
    identity: Identity,
    started: Instant,
    connections: Connections,
    stopping: watch::Sender<bool>,
}

/// Runs the daemon. Returns only if it could not start, or need not.
pub fn serve(home: Home, mode: Mode) -> anyhow::Result<()> {
    let inherited = platform::take_inherited_socket()?;
    os::set_daemon_limits();
    // A working directory would keep a project's folder busy for as long as the daemon lives.
    let _ = home.run.ancestors().last().map(std::env::set_current_dir);
    let config = Config::load(&home).map_err(anyhow::Error::msg)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_name("fgd-call")
        .thread_stack_size(8 << 20)
        .thread_keep_alive(Duration::from_secs(300))
        .build()?;
    match mode {
        Mode::Private => runtime.block_on(private::run(home, config)),
        _ => runtime.block_on(run(home, config, mode, inherited)),
    }
}

async fn run(
    home: Home,
    config: Config,
    mode: Mode,
    inherited: Option<platform::Socket>,
) -> anyhow::Result<()> {
    let identity = identify(mode);
    let refused = |what: &str, path: &std::path::Path| {
        format!(
            "cannot {what} {} (set FGD_HOME to a folder that fgd may use)",
            path.display()
        )
    };
    let Some(_lock) = become_the_daemon(&home, mode)
        .await
        .with_context(|| refused("write in", &home.run))?
    else {
        return step_aside(mode);
    };
    let listener = match inherited {
        Some(socket) => platform::listen_on(socket)?,
        // Someone listens without the lock: a service manager, which will start the daemon for the
        // client.
        None if os::connect(&home.endpoint()).await.is_ok() => return step_aside(mode),
        None => Listener::bind(&home).with_context(|| refused("listen on", &home.endpoint()))?,
    };
    logging::start(&home, config.daemon.log_level, mode)
        .with_context(|| refused("write", &home.log_file()))?;
    log::info!(
        "fgd {VERSION} (pid {}) listens on {}",
        std::process::id(),
        home.endpoint().display()
    );

    let daemon = Daemon::new(home, config, mode, identity);
    platform::announce_ready();
    daemon.engine.projects.load_registered();
    answer_until_stopped(&daemon, listener).await;

    // A home that was deleted is not brought back.
    if daemon.home.run.exists() {
        daemon.engine.projects.flush();
    }
    log::info!("stopped");
    // Freeing the indexes would only take time, and the lock must be the last thing to go.
    std::process::exit(0)
}

fn identify(mode: Mode) -> Identity {
    let program = std::env::current_exe().unwrap_or_default();
    Identity {
        version: VERSION.into(),
        pid: std::process::id(),
        program: program.to_string_lossy().into_owned(),
        service: mode == Mode::Service,
        program_modified_ms: fgd_client::modified_ms(&program),
    }
}

async fn become_the_daemon(home: &Home, mode: Mode) -> std::io::Result<Option<DaemonLock>> {
    let deadline = Instant::now() + TAKEOVER_TIME;
    loop {
        let lock = DaemonLock::acquire(home)?;
        if lock.is_some() || mode != Mode::Service || Instant::now() > deadline {
            return Ok(lock);
        }
        platform::dismiss_running_daemon(home).await;
    }
}

fn step_aside(mode: Mode) -> anyhow::Result<()> {
    if mode != Mode::OnDemand {
        bail!("a daemon is running already. `fgd status` shows it and `fgd stop` ends it.");
    }
    Ok(())
}

async fn answer_until_stopped(daemon: &Arc<Daemon>, listener: Listener) {
    let service = rpc::service(daemon);
    let (incoming, accepting) = connections::accept(listener, daemon.clone());
    let server =
        Server::builder().serve_with_incoming_shutdown(service, incoming, daemon.stopped());
    let signalled = async {
        tokio::select! {
            () = platform::termination() => daemon.stop("a signal arrived"),
            () = daemon.stopped() => {}
        }
        tokio::time::sleep(DRAIN_TIME).await;
    };
    tokio::select! {
        result = server => result.unwrap_or_else(|error| log::error!("the server failed: {error}")),
        () = signalled => {}
    }
    accepting.abort();
    let _ = accepting.await;
}

impl Daemon {
    fn new(home: Home, config: Config, mode: Mode, identity: Identity) -> Arc<Daemon> {
        Arc::new(Daemon {
            engine: Engine::new(&home, &config.daemon, mode),
            home,
            config,
            page: Default::default(),
            mode,
            identity,
            started: Instant::now(),
            connections: Connections::default(),
            stopping: watch::Sender::new(false),
        })
    }

    fn stop(&self, reason: &str) {
        if !self.stopping.send_replace(true) {
            log::info!("stopping: {reason}");
        }
    }

    /// Completes when the daemon has been asked to stop.
    pub async fn stopped(&self) {
        let _ = self
            .stopping
            .subscribe()
            .wait_for(|stopping| *stopping)
            .await;
    }
}
