//! Starting a daemon, and telling whether a newer one is installed.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, Command, Stdio};
use std::time::UNIX_EPOCH;

use fgd_proto::rpc::Identity;
use fgd_proto::{VERSION, is_setting};

use crate::{ClientError, Home, os};

/// Who started the daemon.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A user, in a terminal.
    Foreground,
    /// A client, which waits for word on standard error.
    OnDemand,
    /// A service manager. Any other daemon gives way.
    Service,
    /// A client that can reach no daemon, for itself alone.
    Private,
}

/// What a daemon that a client started writes to its standard error once it listens.
pub const LISTENING: u8 = 0;

/// One of fgd's two programs: the one beside the running program, else the bare name for a search
/// of `PATH`.
pub fn sibling_program(name: &str) -> PathBuf {
    let name = format!("{name}{EXE_SUFFIX}");
    let beside = std::env::current_exe().map(|program| program.with_file_name(&name));
    beside
        .ok()
        .filter(|program| program.is_file())
        .unwrap_or_else(|| name.into())
}

/// Starts a daemon and returns once it listens, or has found that another was quicker.
pub(crate) fn start_daemon(home: &Home) -> Result<(), ClientError> {
    let mut command = serve_command(home, "--on-demand");
    command.stdin(Stdio::null()).stdout(Stdio::null());
    let child = os::spawn_detached(&mut command).map_err(|error| {
        ClientError::Unavailable(format!(
            "cannot start the daemon, {}: {error}. Install fgd beside fgd-mcp. If a sandbox \
             forbids starting programs, run `fgd serve` outside it, with FGD_HOME set to a \
             folder that both sides can reach.",
            command.get_program().display()
        ))
    })?;
    await_readiness(child.stderr)
}

pub(crate) fn serve_command(home: &Home, mode: &str) -> Command {
    let mut command = Command::new(sibling_program("fgd"));
    command.args(["serve", mode]).stderr(Stdio::piped());
    for (name, _) in std::env::vars_os().filter(|(name, _)| belongs_to_client(name)) {
        command.env_remove(name);
    }
    if let Some(folder) = &home.custom {
        command.env("FGD_HOME", folder);
    }
    command
}

/// The daemon says on its standard error that it listens, so nobody polls. Other text there is its
/// reason for failing.
pub(crate) fn await_readiness(stderr: Option<ChildStderr>) -> Result<(), ClientError> {
    let mut complaint = Vec::new();
    if let Some(stderr) = stderr {
        // The pipe need not end then: another process may have inherited it.
        let _ = BufReader::new(stderr).read_until(LISTENING, &mut complaint);
    }
    if complaint.ends_with(&[LISTENING]) {
        return Ok(());
    }
    match String::from_utf8_lossy(&complaint)
        .trim()
        .trim_start_matches("fgd: ")
    {
        "" => Ok(()),
        reason => Err(ClientError::Unavailable(format!(
            "the daemon did not start: {reason}"
        ))),
    }
}

/// Settings, the repository of a git hook, and what a service manager told the client.
fn belongs_to_client(name: &OsStr) -> bool {
    let prefixes = ["GIT_", "LISTEN_", "NOTIFY_SOCKET"];
    is_setting(name)
        || prefixes
            .iter()
            .any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
}

/// Whether stopping this daemon would bring up a higher version, or a later build of the same one.
/// Clients never replace a daemon with an older one, so two cannot keep restarting it.
pub(crate) fn is_superseded(daemon: &Identity) -> bool {
    let successor = if daemon.service {
        PathBuf::from(&daemon.program)
    } else {
        sibling_program("fgd")
    };
    let running = (version_numbers(&daemon.version), daemon.program_modified_ms);
    let modified = modified_ms(&successor);
    // The installed daemon nearly always has this program's version, which spares running it to
    // ask.
    (version_numbers(VERSION), modified) > running
        && (installed_version(&successor), modified) > running
}

/// When a file was last written, in milliseconds since 1970; 0 if that is not known.
pub fn modified_ms(file: &Path) -> u64 {
    let modified = file.metadata().and_then(|metadata| metadata.modified());
    let age = modified
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    age.map_or(0, |age| age.as_millis() as u64)
}

fn installed_version(program: &Path) -> Vec<u64> {
    let output = Command::new(program)
        .arg("--version")
        .stdin(Stdio::null())
        .output();
    output
        .map(|output| version_numbers(&String::from_utf8_lossy(&output.stdout)))
        .unwrap_or_default()
}

fn version_numbers(text: &str) -> Vec<u64> {
    text.split(|character: char| !character.is_ascii_digit())
        .filter_map(|number| number.parse().ok())
        .take(3)
        .collect()
}
