use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use fgd_client::{Home, os};
use fgd_proto::variables_from_environment;
use serde_json::Value;
use tempfile::TempDir;

use super::{Mcp, eventually, scratch_folder};

pub const FGD: &str = env!("CARGO_BIN_EXE_fgd");
pub const FGD_MCP: &str = env!("CARGO_BIN_EXE_fgd-mcp");

/// The two programs, with a private `FGD_HOME` and `HOME`. Dropping it stops its daemon.
pub struct Fgd {
    _folder: TempDir,
    home: PathBuf,
    user_home: PathBuf,
    environment: Vec<(OsString, OsString)>,
}

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Fgd {
    pub fn new() -> Fgd {
        let (folder, path) = scratch_folder();
        let home = path.join("fgd");
        let user_home = path.join("user");
        std::fs::create_dir(&user_home).unwrap();
        Fgd {
            _folder: folder,
            home,
            user_home,
            environment: Vec::new(),
        }
    }

    /// Sets a variable for every program started from now on, and so for a daemon that one of them
    /// starts.
    pub fn with_env(mut self, name: &str, value: impl AsRef<OsStr>) -> Fgd {
        self.environment.push((name.into(), value.as_ref().into()));
        self
    }

    /// Moves `FGD_HOME` to a folder below its usual place.
    pub fn with_home_below(mut self, folder: &str) -> Fgd {
        self.home.push(folder);
        self
    }

    /// Writes the configuration file.
    pub fn configure(&self, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.paths().config).unwrap();
        std::fs::write(self.paths().config_file(), text).unwrap();
    }

    /// `FGD_HOME`, with `cache/` and `data/` below it once a daemon has run.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// What the programs see as the user's home directory. They also start in it.
    pub fn user_home(&self) -> &Path {
        &self.user_home
    }

    /// Copies both programs to a folder below the user's home, as an installer would just now, and
    /// returns the copy of `fgd`.
    pub fn install_in(&self, folder: &str) -> PathBuf {
        let folder = self.user_home.join(folder);
        std::fs::create_dir_all(&folder).unwrap();
        // By another process: a file that this one has open for writing leaks into the other
        // tests' children, and cannot be run meanwhile.
        let copied = Command::new("cp")
            .args([FGD, FGD_MCP])
            .arg(&folder)
            .status();
        assert!(copied.unwrap().success());
        folder.join(Path::new(FGD).file_name().unwrap())
    }

    pub fn paths(&self) -> Home {
        Home::at(&self.home)
    }

    /// A program in this fgd's environment: none of the user's settings, and no registry to reach.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let folders = [
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
            "XDG_CACHE_HOME",
            "CODEX_HOME",
            "CLAUDE_CONFIG_DIR",
            "GEMINI_CLI_HOME",
        ];
        let session = [
            "XDG_RUNTIME_DIR",
            "DBUS_SESSION_BUS_ADDRESS",
            "CLICOLOR_FORCE",
            "NO_COLOR",
        ];
        for name in variables_from_environment()
            .keys()
            .map(String::as_str)
            .chain(folders)
            .chain(session)
        {
            command.env_remove(name);
        }
        command
            .env("FGD_HOME", &self.home)
            .envs(["HOME", "USERPROFILE"].map(|name| (name, &self.user_home)));
        command.env("APPDATA", self.user_home.join("AppData/Roaming"));
        command.env("LOCALAPPDATA", self.user_home.join("AppData/Local"));
        command.env(
            "UNDERSTAND_QUICKLY_REGISTRY",
            self.user_home.join("no-registry.json"),
        );
        command.env(
            "UNDERSTAND_QUICKLY_STATS",
            self.user_home.join("no-stats.json"),
        );
        command
            .envs(self.environment.iter().cloned())
            .current_dir(&self.user_home)
            .stdin(Stdio::null());
        command
    }

    /// Runs `fgd`, which may fail.
    pub fn try_run(&self, arguments: &[&str]) -> Run {
        self.try_run_in(&self.user_home, arguments)
    }

    pub fn try_run_in(&self, folder: &Path, arguments: &[&str]) -> Run {
        Run::of(self.command(FGD).current_dir(folder).args(arguments))
    }

    /// Runs `fgd`, which must succeed, and returns its standard output.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        self.run_in(&self.user_home, arguments)
    }

    #[track_caller]
    pub fn run_in(&self, folder: &Path, arguments: &[&str]) -> String {
        let run = self.try_run_in(folder, arguments);
        assert_eq!(run.code, Some(0), "fgd {arguments:?}: {run:?}");
        run.stdout
    }

    /// A connection through `fgd-mcp --root ROOT`, after the handshake.
    pub fn mcp(&self, root: &Path) -> Mcp {
        self.mcp_with(root, &[])
    }

    pub fn mcp_with(&self, root: &Path, variables: &[(&str, &str)]) -> Mcp {
        Mcp::connect(
            self.command(FGD_MCP)
                .arg("--root")
                .arg(root)
                .envs(variables.iter().copied()),
        )
    }

    /// A connection whose answers are JSON, for [`Mcp::json`].
    pub fn mcp_json(&self, root: &Path) -> Mcp {
        self.mcp_with(root, &[("FASTGRAPH_FORMAT", "json")])
    }

    /// `fgd status --json`.
    pub fn status(&self) -> Value {
        serde_json::from_str(&self.run(&["status", "--json"])).unwrap()
    }

    /// The running daemon's process id.
    pub fn pid(&self) -> Option<u32> {
        self.status()["pid"].as_u64().map(|pid| pid as u32)
    }

    pub fn stop(&self) {
        self.run(&["stop"]);
    }

    /// Ends the daemon as `kill -9` does, and waits until it has gone. Does nothing when none runs.
    pub fn kill(&self) {
        let holder = os::lock_holder(&self.paths());
        // Windows names the daemon only to a process that has connected to it.
        let Some(pid) = holder.filter(|pid| *pid != 0).or_else(|| self.pid()) else {
            return;
        };
        if cfg!(windows) {
            Command::new("taskkill")
                .args(["/F", "/PID", &pid.to_string()])
                .output()
                .unwrap();
        } else {
            Fgd::signal(pid, "KILL");
        }
        eventually("the daemon has gone", || {
            os::lock_holder(&self.paths()) != holder
        });
    }

    /// Sends a Unix signal, such as `STOP`, to a process that the test started.
    pub fn signal(pid: u32, signal: &str) {
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {pid}")])
            .output()
            .unwrap();
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.paths().log_file()).unwrap_or_default()
    }
}

impl Drop for Fgd {
    fn drop(&mut self) {
        let _ = self
            .command(FGD)
            .current_dir(std::env::temp_dir())
            .arg("stop")
            .output();
        if std::thread::panicking() {
            let log = self.log();
            eprintln!(
                "the end of the daemon's log:\n{}",
                &log[log.floor_char_boundary(log.len().saturating_sub(4000))..]
            );
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
        Run {
            code: status.code(),
            stdout: text(stdout),
            stderr: text(stderr),
        }
    }
}
