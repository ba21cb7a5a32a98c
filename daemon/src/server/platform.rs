//! What a service manager and the system say to the daemon.

pub use imp::*;

#[cfg(unix)]
mod imp {
    use std::io;
    use std::time::Duration;

    use fgd_client::Home;
    use fgd_client::os::{self, Listener};
    use tokio::signal::unix::{SignalKind, signal};

    pub type Socket = std::os::unix::net::UnixListener;

    /// The socket of systemd's socket activation. This edits the environment, so it comes before
    /// any thread.
    pub fn take_inherited_socket() -> io::Result<Option<Socket>> {
        listenfd::ListenFd::from_env().take_unix_listener(0)
    }

    pub fn listen_on(socket: Socket) -> io::Result<Listener> {
        Listener::inherit(socket)
    }

    pub fn announce_ready() {
        if let Err(error) = sd_notify::notify(&[sd_notify::NotifyState::Ready]) {
            log::warn!("cannot tell systemd that the daemon is ready: {error}");
        }
    }

    pub async fn dismiss_running_daemon(home: &Home) {
        os::terminate_lock_holder(home);
        tokio::time::sleep(Duration::from_millis(5)).await;
    }

    /// Completes on SIGTERM, SIGINT or SIGHUP. Where a sandbox allows no handlers, they end the
    /// daemon outright.
    pub async fn termination() {
        let arrival = async |kind| match signal(kind) {
            Ok(mut signals) => signals.recv().await,
            Err(_) => std::future::pending().await,
        };
        tokio::select! {
            _ = arrival(SignalKind::terminate()) => {}
            _ = arrival(SignalKind::interrupt()) => {}
            _ = arrival(SignalKind::hangup()) => {}
        }
    }
}

#[cfg(windows)]
mod imp {
    use std::io;
    use std::time::Duration;

    use fgd_client::os::Listener;
    use fgd_client::{Client, Home};

    /// Windows has no socket activation.
    pub enum Socket {}

    pub fn take_inherited_socket() -> io::Result<Option<Socket>> {
        Ok(None)
    }

    pub fn listen_on(socket: Socket) -> io::Result<Listener> {
        match socket {}
    }

    pub fn announce_ready() {}

    pub async fn dismiss_running_daemon(home: &Home) {
        if !matches!(Client::attach(home.clone()).stop().await, Ok(true)) {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    pub async fn termination() {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}
