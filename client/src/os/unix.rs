#![allow(unsafe_code)]

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use tokio::net::{UnixListener, UnixStream};

use crate::Home;

/// `sun_path` holds 104 bytes on macOS and 108 on Linux.
const MAX_SOCKET_PATH_BYTES: usize = 100;

pub(crate) fn endpoint(home: &Home) -> PathBuf {
    let socket = home.run.join("fgd.sock");
    if socket.as_os_str().len() <= MAX_SOCKET_PATH_BYTES {
        return socket;
    }
    // Not TMPDIR, which differs between clients.
    format!("/tmp/fgd-{}/{}.sock", user_id(), home.fingerprint()).into()
}

pub fn user_id() -> u32 {
    // SAFETY: geteuid has no preconditions and cannot fail.
    unsafe { libc::geteuid() }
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
        if let Some((path, _)) = self.owned.as_ref().filter(|_| self.is_reachable()) {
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

/// A record lock and not `flock`, because the kernel says which process holds it.
fn whole_file_lock(file: &File, command: libc::c_int) -> io::Result<libc::flock> {
    // SAFETY: flock is plain data; zero for its start and length means the whole file.
    let mut lock: libc::flock = unsafe { std::mem::zeroed() };
    lock.l_type = libc::F_WRLCK as _;
    // SAFETY: the descriptor is open, and both commands that we use take a pointer to a flock.
    match unsafe { libc::fcntl(file.as_raw_fd(), command, &mut lock) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(lock),
    }
}

pub(super) fn try_lock(file: &File) -> io::Result<bool> {
    match whole_file_lock(file, libc::F_SETLK) {
        Ok(_) => Ok(true),
        Err(error) if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)) => {
            Ok(false)
        }
        Err(error) => Err(error),
    }
}

/// The process that holds the daemon's lock: 0 if it is in another container.
///
/// The holder must not call this, since closing any descriptor of the file drops a record lock.
pub fn lock_holder(home: &Home) -> Option<u32> {
    let lock = whole_file_lock(&File::open(home.lock_file()).ok()?, libc::F_GETLK).ok()?;
    (lock.l_type != libc::F_UNLCK as libc::c_short).then(|| lock.l_pid.try_into().unwrap_or(0))
}

/// Ends process `pid` if it is still the one that holds the lock.
pub(crate) fn kill_lock_holder(home: &Home, pid: u32) {
    signal_lock_holder(home, pid, libc::SIGKILL);
}

/// Asks the daemon to exit without using its socket, which a service manager may have taken over.
pub fn terminate_lock_holder(home: &Home) {
    signal_lock_holder(home, lock_holder(home).unwrap_or(0), libc::SIGTERM);
}

fn signal_lock_holder(home: &Home, pid: u32, signal: libc::c_int) {
    if pid > 1 && lock_holder(home) == Some(pid) {
        // SAFETY: kill takes no pointers, and the kernel has just named this process as our daemon.
        unsafe { libc::kill(pid as libc::pid_t, signal) };
    }
}

/// Starts a program in a session of its own and as nobody's child, so that it outlives a client
/// whose tree is killed.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // SAFETY: between fork and exec only async-signal-safe functions are called.
    unsafe {
        command.pre_exec(|| match libc::fork() {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                libc::setsid();
                Ok(())
            }
            _ => libc::_exit(0),
        })
    };
    let mut child = command.spawn()?;
    // The handle is that of the middle process, which has exited. Its pipes lead to the program.
    child.wait()?;
    Ok(child)
}

/// Closes what the client that started this process leaked into it.
///
/// # Safety
/// Call it before this process opens anything.
pub unsafe fn close_inherited_files() {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> = entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for descriptor in open
        .into_iter()
        .filter(|descriptor| *descriptor > libc::STDERR_FILENO)
    {
        // SAFETY: by the caller's promise, nothing in this process owns the descriptor.
        unsafe { libc::close(descriptor) };
    }
}

/// Makes every file that this process creates owner-only, and lets it open as many as the system
/// allows.
pub fn set_daemon_limits() {
    let mut files = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the pointers are to a live rlimit, and umask cannot fail.
    unsafe {
        libc::umask(0o077);
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut files) == 0 {
            // macOS starts at 256, and refuses more than this whatever its hard limit says.
            files.rlim_cur = files.rlim_cur.max(files.rlim_max.min(10_240));
            libc::setrlimit(libc::RLIMIT_NOFILE, &files);
        }
    }
}

/// Sends standard error to `file`, closing what it was before.
pub fn redirect_stderr(file: &File) {
    // SAFETY: both descriptors are open, and standard error stays so.
    unsafe { libc::dup2(file.as_raw_fd(), libc::STDERR_FILENO) };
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
