#![allow(unsafe_code)]

use std::fs::{self, File, TryLockError};
use std::os::windows::io::{AsRawHandle, FromRawHandle, IntoRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use std::{io, mem, ptr};

use tokio::io::Join;
use tokio::net::windows::named_pipe::{
    ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions,
};
use windows_sys::Win32::Foundation::{
    CloseHandle, ERROR_PIPE_BUSY, HANDLE, HANDLE_FLAG_INHERIT, INVALID_HANDLE_VALUE, LocalFree,
    SetHandleInformation,
};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::System::Console::{
    GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Pipes::GetNamedPipeServerProcessId;
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, INFINITE, OpenProcess,
    OpenProcessToken, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_TERMINATE,
    TerminateProcess, WaitForSingleObject,
};

use crate::Home;

pub(crate) fn endpoint(home: &Home) -> PathBuf {
    format!(r"\\.\pipe\fgd-{}", home.fingerprint()).into()
}

/// Folders in a user's profile inherit its owner-only access list.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

pub struct Listener {
    name: PathBuf,
    /// The instance that the next client will get. One always exists, so the name is never free for
    /// others.
    waiting: NamedPipeServer,
}

impl Listener {
    pub fn bind(home: &Home) -> io::Result<Self> {
        let name = home.endpoint();
        Ok(Self {
            waiting: create_pipe(&name, true)?,
            name,
        })
    }

    pub async fn accept(&mut self) -> io::Result<NamedPipeServer> {
        let connected = self.waiting.connect().await;
        let pipe = mem::replace(&mut self.waiting, create_pipe(&self.name, false)?);
        connected.map(|()| pipe)
    }

    /// Nobody can delete a pipe from under its server.
    pub fn is_reachable(&self) -> bool {
        true
    }
}

/// An instance of the pipe that only this user can open.
fn create_pipe(name: &Path, first: bool) -> io::Result<NamedPipeServer> {
    let rules = format!("D:P(A;;GA;;;{})\0", user_of(std::process::id())?);
    let rules: Vec<u16> = rules.encode_utf16().collect();
    let mut descriptor = ptr::null_mut();
    // SAFETY: the rules end in a NUL, and the descriptor is freed only after the pipe has copied
    // it.
    unsafe {
        check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rules.as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor,
            ptr::null_mut(),
        ))?;
        let mut attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor,
            bInheritHandle: 0,
        };
        let pipe = ServerOptions::new()
            .first_pipe_instance(first)
            .create_with_security_attributes_raw(name, (&raw mut attributes).cast());
        LocalFree(descriptor);
        pipe
    }
}

/// The security identifier, as text, of the user that a process runs as.
fn user_of(pid: u32) -> io::Result<String> {
    let process = open_process(pid, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let mut token = ptr::null_mut();
    let mut text = ptr::null_mut();
    let mut length = 0;
    let mut user = [0u64; 32];
    // SAFETY: the buffer is aligned for a TOKEN_USER and larger than one with the longest
    // identifier. The text ends in a NUL and is freed after it has been copied.
    unsafe {
        check(OpenProcessToken(
            process.as_raw_handle(),
            TOKEN_QUERY,
            &mut token,
        ))?;
        let token = own(token)?;
        let size = size_of_val(&user) as u32;
        check(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            user.as_mut_ptr().cast(),
            size,
            &mut length,
        ))?;
        check(ConvertSidToStringSidW(
            (*user.as_ptr().cast::<TOKEN_USER>()).User.Sid,
            &mut text,
        ))?;
        let units: Vec<u16> = (0..)
            .map(|index| *text.add(index))
            .take_while(|unit| *unit != 0)
            .collect();
        LocalFree(text.cast());
        Ok(String::from_utf16_lossy(&units))
    }
}

/// The process behind the pipe when this one last connected, as the system named it.
static LAST_SERVER: AtomicU32 = AtomicU32::new(0);

pub async fn connect(endpoint: &Path) -> io::Result<NamedPipeClient> {
    let pipe = loop {
        match ClientOptions::new().open(endpoint) {
            Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY as i32) => {
                tokio::time::sleep(Duration::from_millis(1)).await;
            }
            opened => break opened?,
        }
    };
    let mut server = 0;
    // SAFETY: the handle is an open pipe.
    check(unsafe { GetNamedPipeServerProcessId(pipe.as_raw_handle(), &mut server) })?;
    // Requests can carry keys, and anyone can create a pipe of this name while no daemon runs.
    if user_of(server)? != user_of(std::process::id())? {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "another user is listening there",
        ));
    }
    LAST_SERVER.store(server, Ordering::Relaxed);
    Ok(pipe)
}

/// A child's standard output and input as one stream.
pub(crate) fn join_pipes(
    output: ChildStdout,
    input: ChildStdin,
) -> io::Result<Join<tokio::process::ChildStdout, tokio::process::ChildStdin>> {
    let reader = tokio::process::ChildStdout::from_std(output)?;
    let writer = tokio::process::ChildStdin::from_std(input)?;
    Ok(tokio::io::join(reader, writer))
}

/// Runs a program and exits as it does. Returns only if it cannot be started.
pub fn become_program(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

pub(super) fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// The process that holds the daemon's lock: 0 until this process has connected to it.
pub fn lock_holder(home: &Home) -> Option<u32> {
    let file = File::open(home.lock_file()).ok()?;
    if file.try_lock_shared().is_ok() {
        let _ = file.unlock();
        return None;
    }
    Some(LAST_SERVER.load(Ordering::Relaxed))
}

/// Ends process `pid` if it is still the one that holds the lock.
pub(crate) fn kill_lock_holder(home: &Home, pid: u32) {
    if lock_holder(home) == Some(pid)
        && let Ok(process) = open_process(pid, PROCESS_TERMINATE)
    {
        // SAFETY: the handle is open.
        unsafe { TerminateProcess(process.as_raw_handle(), 1) };
    }
}

/// Starts a program with no window and none of this process's pipes, outside the client's job if
/// that is allowed.
///
/// Its console is hidden, not absent, so that the programs that it starts open no window either.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: both functions fail harmlessly on a missing stream.
        unsafe { SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0) };
    }
    let flags = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP;
    command
        .creation_flags(flags | CREATE_BREAKAWAY_FROM_JOB)
        .spawn()
        .or_else(|_| command.creation_flags(flags).spawn())
}

/// Windows has neither a creation mask nor a low limit on handles.
pub fn set_daemon_limits() {}

/// Sends standard error to `file`, closing what it was before.
pub fn redirect_stderr(file: &File) {
    let Ok(file) = file.try_clone() else { return };
    // SAFETY: the standard library looks the handle up on each write, so nothing refers to the old
    // one.
    unsafe {
        let old = GetStdHandle(STD_ERROR_HANDLE);
        SetStdHandle(STD_ERROR_HANDLE, file.into_raw_handle());
        CloseHandle(old);
    }
}

/// Returns a function that blocks until the process that started this one has ended.
pub fn parent_watch() -> Option<impl FnOnce() + Send> {
    let parent = open_process(parent_id()?, PROCESS_SYNCHRONIZE).ok()?;
    Some(move || {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(parent.as_raw_handle(), INFINITE) };
    })
}

fn parent_id() -> Option<u32> {
    let mut entry = PROCESSENTRY32W {
        dwSize: size_of::<PROCESSENTRY32W>() as u32,
        ..Default::default()
    };
    // SAFETY: the snapshot is open while it is read, and the entry states its own size.
    unsafe {
        let processes = own(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0)).ok()?;
        check(Process32FirstW(processes.as_raw_handle(), &mut entry)).ok()?;
        while entry.th32ProcessID != std::process::id() {
            check(Process32NextW(processes.as_raw_handle(), &mut entry)).ok()?;
        }
    }
    Some(entry.th32ParentProcessID)
}

fn open_process(pid: u32, rights: u32) -> io::Result<OwnedHandle> {
    // SAFETY: OpenProcess takes no pointers and returns a new handle.
    unsafe { own(OpenProcess(rights, 0, pid)) }
}

/// # Safety
/// `handle` is a failure value or has no other owner.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: by the caller's promise.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
