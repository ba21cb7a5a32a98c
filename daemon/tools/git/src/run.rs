//! The one place where git is started.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fmt, thread};

use crate::Checkout;

const TIME_LIMIT: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub enum GitError {
    NotInstalled,
    TimedOut,
    UnknownRevision(String),
    NoMergeBase { branch: String, is_shallow: bool },
    Failed(String),
}

impl fmt::Display for GitError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInstalled => out
                .write_str("git was not found. Install it, or put it on the PATH of fgd's daemon."),
            Self::TimedOut => {
                write!(
                    out,
                    "git gave no answer within {} s. See whether `git status` works.",
                    TIME_LIMIT.as_secs()
                )
            }
            Self::UnknownRevision(name) => {
                write!(
                    out,
                    "git knows no revision `{name:.200}`. Give a branch, tag or commit of \
                     this repository, or a range of two."
                )
            }
            Self::NoMergeBase { branch, is_shallow } => {
                let cause = if *is_shallow {
                    "in this shallow clone. Fetch more history with `git fetch --unshallow`, or give"
                } else {
                    "because their histories are unrelated. Give"
                };
                write!(
                    out,
                    "The merge base with `{branch}` cannot be found {cause} `{branch}..` to compare with its tip."
                )
            }
            Self::Failed(cause) => write!(out, "git failed: {cause}"),
        }
    }
}

impl std::error::Error for GitError {}

impl From<io::Error> for GitError {
    fn from(error: io::Error) -> GitError {
        if error.kind() == io::ErrorKind::NotFound {
            Self::NotInstalled
        } else {
            Self::Failed(error.to_string())
        }
    }
}

impl Checkout {
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new("git");
        // A daemon that was started from a git hook inherits variables that name another
        // repository.
        for (name, _) in env::vars_os() {
            if name
                .to_str()
                .is_some_and(|name| name.starts_with("GIT_") && !name.starts_with("GIT_CONFIG_"))
            {
                command.env_remove(name);
            }
        }
        // With no protocol allowed, a partial clone cannot start a transport of its choice to fetch
        // a missing object.
        command
            .env("GIT_ALLOW_PROTOCOL", "none")
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("LC_ALL", "C");
        command
            .arg("-C")
            .arg(&self.top)
            .args(["--no-pager", "--no-optional-locks"]);
        command.args(["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            0x0800_0000, /* CREATE_NO_WINDOW */
        );
        command
    }

    pub(crate) fn output(&self, arguments: &[&str]) -> Result<Option<Vec<u8>>, GitError> {
        let mut command = self.command();
        command.args(arguments);
        output_of(command)
    }

    pub(crate) fn line(&self, arguments: &[&str]) -> Result<Option<String>, GitError> {
        Ok(self
            .output(arguments)?
            .map(|output| String::from_utf8_lossy(&output).trim().to_owned()))
    }
}

pub(crate) fn output_of(command: Command) -> Result<Option<Vec<u8>>, GitError> {
    output_with_input(command, String::new())
}

pub(crate) fn output_with_input(
    command: Command,
    input: String,
) -> Result<Option<Vec<u8>>, GitError> {
    run(command, input, |out| {
        let mut output = Vec::new();
        out.read_to_end(&mut output).map(|_| output)
    })
}

/// What `read` makes of the command's output. `None` when it exits with 1, which is git's "no".
pub(crate) fn run<T: Send + 'static>(
    mut command: Command,
    input: String,
    read: impl FnOnce(&mut dyn BufRead) -> io::Result<T> + Send + 'static,
) -> Result<Option<T>, GitError> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        unreachable!("all three are piped")
    };
    if !input.is_empty() {
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }
    let complaints = thread::spawn(move || {
        let mut complaints = Vec::new();
        stderr.read_to_end(&mut complaints).map(|_| complaints)
    });
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        sender
            .send((read(&mut BufReader::new(stdout)), complaints.join()))
            .is_ok()
    });
    let Ok((output, complaints)) = receiver.recv_timeout(TIME_LIMIT) else {
        child.kill()?;
        child.wait()?;
        return Err(GitError::TimedOut);
    };
    match child.wait()?.code() {
        Some(0) => Ok(Some(output?)),
        Some(1) => Ok(None),
        _ => {
            let complaints = complaints.ok().and_then(Result::ok).unwrap_or_default();
            Err(GitError::Failed(format!(
                "{:.1000}",
                String::from_utf8_lossy(&complaints).trim()
            )))
        }
    }
}
