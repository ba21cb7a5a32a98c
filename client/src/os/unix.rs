use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::time::Duration;

use rustix::fs::{FlockOperation, Mode, fcntl_lock};
use rustix::io::Errno;
use rustix::process::{self, FlockType, Pid, Resource, Signal};
use tokio::io::Join;
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::net::{UnixListener, UnixStream};

use crate::Home;

/// `sun_path` holds 104 bytes on macOS and 108 on Linux.
const MAX_SOCKET_PATH_BYTES: usize = 100;
/// macOS starts at 256, and refuses more than this whatever its hard limit says.
const MAX_OPEN_FILES: u64 = 10_240;

pub(crate) fn endpoint(home: &Home) -> PathBuf {
    let socket = home.run.join("fgd.sock");
    if socket.as_os_str().len() <= MAX_SOCKET_PATH_BYTES {
        return socket;
    }
    // Not TMPDIR, which differs between clients.
    format!("/tmp/fgd-{}/{}.sock", user_id(), home.fingerprint()).into()
}

pub fn user_id() -> u32 {
    process::geteuid().as_raw()
}

/// Creates a folder that only this user can enter, and refuses one that belongs to someone else.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?;
    if fs::symlink_metadata(folder)?.uid() != user_id() {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it belongs to another user",
        ));
    }
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

pub struct Listener {
    socket: UnixListener,
    /// The socket's file and its inode, unless it is the service manager's.
    owned: Option<(PathBuf, u64)>,
}

impl Listener {
    /// Listens on the endpoint. The caller holds the lock, so a socket file that is there already
    /// is a leftover.
    pub fn bind(home: &Home) -> io::Result<Self> {
        let path = home.endpoint();
        path.parent().map_or(Ok(()), create_private_folder)?;
        let _ = fs::remove_file(&path);
        let socket = UnixListener::bind(&path)?;
        fs::set_permissions(&path, Permissions::from_mode(0o600))?;
        Ok(Self {
            socket,
            owned: Some((path.clone(), fs::metadata(path)?.ino())),
        })
    }

    pub fn inherit(socket: std::os::unix::net::UnixListener) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket: UnixListener::from_std(socket)?,
            owned: None,
        })
    }

    pub async fn accept(&mut self) -> io::Result<UnixStream> {
        Ok(self.socket.accept().await?.0)
    }

    /// False once the socket's file has been deleted or replaced, so that no new client can arrive.
    pub fn is_reachable(&self) -> bool {
        self.owned
            .as_ref()
            .is_none_or(|(path, inode)| fs::metadata(path).is_ok_and(|file| file.ino() == *inode))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some((path, _)) = &self.owned
            && self.is_reachable()
        {
            let _ = fs::remove_file(path);
        }
    }
}

pub async fn connect(endpoint: &Path) -> io::Result<UnixStream> {
    let stream = UnixStream::connect(endpoint).await?;
    // Requests can carry keys, and anyone can create a folder in /tmp.
    if stream.peer_cred()?.uid() != user_id() {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "another user is listening there",
        ));
    }
    Ok(stream)
}

/// A child's standard output and input as one stream.
pub(crate) fn join_pipes(
    output: ChildStdout,
    input: ChildStdin,
) -> io::Result<Join<Receiver, Sender>> {
    let reader = Receiver::from_owned_fd(output.into())?;
    let writer = Sender::from_owned_fd(input.into())?;
    Ok(tokio::io::join(reader, writer))
}

/// Runs a program in place of this one. Returns only if it cannot be started.
pub fn become_program(command: &mut Command) -> io::Error {
    command.exec()
}

/// A record lock and not `flock`, because the kernel says which process holds it.
pub(super) fn try_lock(file: &File) -> io::Result<bool> {
    match fcntl_lock(file, FlockOperation::NonBlockingLockExclusive) {
        Ok(()) => Ok(true),
        Err(Errno::AGAIN | Errno::ACCESS) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// The process that holds the daemon's lock: 0 if it is in another container.
///
/// The holder must not call this, since closing any descriptor of the file drops a record lock.
pub fn lock_holder(home: &Home) -> Option<u32> {
    let file = File::open(home.lock_file()).ok()?;
    let lock = process::fcntl_getlk(file, &FlockType::WriteLock.into()).ok()??;
    Some(Pid::as_raw(lock.pid).unsigned_abs())
}

/// Ends process `pid` if it is still the one that holds the lock.
pub(crate) fn kill_lock_holder(home: &Home, pid: u32) {
    signal_lock_holder(home, pid, Signal::KILL);
}

/// Asks the daemon to exit without using its socket, which a service manager may have taken over.
pub fn terminate_lock_holder(home: &Home) {
    signal_lock_holder(home, lock_holder(home).unwrap_or(0), Signal::TERM);
}

fn signal_lock_holder(home: &Home, pid: u32, signal: Signal) {
    if lock_holder(home) == Some(pid)
        && let Some(pid) = Pid::from_raw(pid.cast_signed())
        && !pid.is_init()
    {
        let _ = process::kill_process(pid, signal);
    }
}

/// Starts a program in a session of its own and as nobody's child, so that it outlives a client
/// whose tree is killed. It gets none of the files that were leaked into this process.
#[expect(
    unsafe_code,
    reason = "the standard library and rustix offer no second fork"
)]
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    let descriptors = open_descriptors();
    // SAFETY: between fork and exec only async-signal-safe functions are called, and fcntl fails
    // harmlessly on a descriptor that has been closed since it was listed.
    unsafe {
        command.pre_exec(move || {
            for &descriptor in &descriptors {
                libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 => Ok(process::setsid().map(drop)?),
                _ => libc::_exit(0),
            }
        })
    };
    let mut child = command.spawn()?;
    // The handle is that of the middle process, which has exited. Its pipes lead to the program.
    child.wait()?;
    Ok(child)
}

/// All but the three standard streams.
fn open_descriptors() -> Vec<RawFd> {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .filter(|descriptor| *descriptor > libc::STDERR_FILENO)
        .collect()
}

/// Makes every file that this process creates owner-only, and lets it open as many as the system
/// allows.
pub fn set_daemon_limits() {
    process::umask(Mode::RWXG | Mode::RWXO);
    let mut files = process::getrlimit(Resource::Nofile);
    let wanted = files.maximum.unwrap_or(u64::MAX).min(MAX_OPEN_FILES);
    files.current = files.current.map(|current| current.max(wanted));
    let _ = process::setrlimit(Resource::Nofile, files);
}

/// Sends standard error to `file`, closing what it was before.
pub fn redirect_stderr(file: &File) {
    let _ = rustix::stdio::dup2_stderr(file);
}

/// Returns a function that blocks until the process that started this one has ended.
pub fn parent_watch() -> Option<impl FnOnce() + Send> {
    let parent = parent_id();
    Some(move || {
        while parent_id() == parent {
            std::thread::sleep(Duration::from_secs(1));
        }
    })
}
