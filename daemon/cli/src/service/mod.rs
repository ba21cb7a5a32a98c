//! `fgd service`: starting the daemon at login.
//!
//! Each manager is driven through its own command, so all three compile, and their files are
//! tested, everywhere.

mod launchd;
mod logon;
mod systemd;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fs, io};

use anyhow::{Context, bail};
use fgd_client::Home;
use serde::Serialize;

use super::output::say;
use super::session::Session;
use super::status;
use crate::installation::{Installation, search_path};

const ON_DEMAND: &str = "fgd works without the service: the first client starts the daemon.";

/// What the service runs.
struct Launch {
    program: String,
    home: Home,
    /// The variables that decide where the daemon keeps its state, and `PATH`, by which it finds
    /// git and what git runs, such as git-lfs.
    environment: Vec<(&'static str, String)>,
}

trait Manager {
    fn name(&self) -> &'static str;
    /// The files that define the service, with their content.
    fn files(&self, launch: &Launch) -> anyhow::Result<Vec<(PathBuf, String)>>;
    /// Fails if there is no such manager to talk to.
    fn reach(&self) -> anyhow::Result<()>;
    /// Starts the service now and at each login.
    fn enable(&self, launch: &Launch) -> anyhow::Result<()>;
    fn disable(&self) -> anyhow::Result<()>;
    fn is_enabled(&self) -> bool;
}

#[derive(Serialize)]
pub struct State {
    /// `None` when no manager answers.
    pub manager: Option<&'static str>,
    pub enabled: bool,
    /// The installed files are those that installing would write now.
    pub current: bool,
}

fn manager() -> &'static dyn Manager {
    if cfg!(windows) {
        &logon::Logon
    } else if cfg!(target_os = "macos") {
        &launchd::Launchd
    } else {
        &systemd::Systemd
    }
}

pub fn install(home: &Home) -> anyhow::Result<()> {
    let manager = manager();
    let launch = Launch::of_this_program(home)?;
    Installation::locate(home)?.complete()?;
    for (path, text) in manager.files(&launch)? {
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, text));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        say!("Wrote {}", path.display())?;
    }
    if let Err(error) = manager.reach() {
        bail!("no service manager answers, so the service is not enabled ({error:#}). {ON_DEMAND}");
    }
    manager.enable(&launch)?;
    say!(
        "The daemon runs now, and {} starts it at login.",
        manager.name()
    )
}

pub fn uninstall(home: &Home) -> anyhow::Result<()> {
    let manager = manager();
    let mut was_there = manager.is_enabled();
    if was_there {
        manager.disable()?;
    }
    for (path, _) in manager.files(&Launch::of_this_program(home)?)? {
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            removed => removed.with_context(|| format!("cannot remove {}", path.display()))?,
        }
        was_there = true;
        say!("Removed {}", path.display())?;
    }
    let outcome = if was_there {
        "is uninstalled; notes and indexes are kept"
    } else {
        "was not installed"
    };
    say!("The service {outcome}. {ON_DEMAND}")
}

pub fn is_enabled() -> bool {
    manager().is_enabled()
}

pub fn state(home: &Home) -> anyhow::Result<State> {
    let manager = manager();
    let files = manager.files(&Launch::of_this_program(home)?)?;
    Ok(State {
        manager: manager.reach().is_ok().then(|| manager.name()),
        enabled: manager.is_enabled(),
        current: files.iter().all(|(path, text)| {
            fs::read_to_string(path)
                .is_ok_and(|found| settled_lines(&found).eq(settled_lines(text)))
        }),
    })
}

/// A definition's lines but for `PATH`, which differs from shell to shell.
fn settled_lines(definition: &str) -> impl Iterator<Item = &str> {
    let sets_path = |line: &str| line.contains("\"PATH=") || line.contains("<key>PATH<");
    definition.lines().filter(move |line| !sets_path(line))
}

pub fn show(session: &Session) -> anyhow::Result<()> {
    let state = state(&session.home)?;
    if session.json {
        return say!("{}", serde_json::to_string(&state)?);
    }
    let (finding, cure) = state.describe();
    say!("{}", format!("The service is {finding}. {cure}").trim_end())?;
    match status::report(false, session)? {
        report if report.running => say!("{}", status::describe_daemon(&report)),
        _ => say!("The daemon is not running."),
    }
}

impl State {
    /// What completes "the service is", and the next step if there is one.
    pub fn describe(&self) -> (String, &'static str) {
        match self.manager {
            None => (
                "not available: no service manager answers".into(),
                ON_DEMAND,
            ),
            Some(_) if !self.enabled => (
                "not installed".into(),
                "`fgd service install` starts the daemon at login.",
            ),
            Some(_) if !self.current => (
                "enabled for another copy of fgd or another FGD_HOME".into(),
                "Run `fgd service install` again.",
            ),
            Some(manager) => (format!("enabled in {manager}"), ""),
        }
    }
}

impl Launch {
    fn of_this_program(home: &Home) -> anyhow::Result<Launch> {
        let mut folders: Vec<(&str, PathBuf)> = match &home.custom {
            Some(folder) => vec![("FGD_HOME", folder.clone())],
            None => ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"]
                .into_iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?.into())))
                .collect(),
        };
        let path = std::env::join_paths(search_path())?;
        if !path.is_empty() {
            folders.push(("PATH", path.into()));
        }
        let environment = folders
            .into_iter()
            .map(|(name, folder)| Ok((name, one_line(folder)?)));
        Ok(Launch {
            program: one_line(Installation::locate(home)?.program("fgd"))?,
            home: home.clone(),
            environment: environment.collect::<anyhow::Result<_>>()?,
        })
    }
}

/// A path as text that a service's definition can hold.
fn one_line(path: PathBuf) -> anyhow::Result<String> {
    let text = path
        .to_str()
        .filter(|text| !text.contains(char::is_control));
    text.map(String::from)
        .with_context(|| format!("a service cannot use the path {path:?}. Choose a plainer one."))
}

/// Runs a manager's command and returns its output, or its complaint as an error.
fn run(program: &str, arguments: &[&str]) -> anyhow::Result<String> {
    let output = Command::new(program)
        .args(arguments)
        .stdin(Stdio::null())
        .output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    if !output.status.success() {
        bail!(
            "`{program} {}` failed: {}",
            arguments.join(" "),
            String::from_utf8_lossy(&output.stderr).trim()
        );
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn awkward_launch() -> Launch {
        let home = Home::at("/state of <100%>".as_ref());
        Launch {
            program: "/R&D tools/fgd".into(),
            home,
            environment: vec![("FGD_HOME", "/state of <100%>".into())],
        }
    }

    #[test]
    fn paths_stay_text_in_a_launch_agent() {
        let (_, plist) = launchd::Launchd.files(&awkward_launch()).unwrap().remove(0);
        assert!(
            plist.contains("<string>/R&amp;D tools/fgd</string>"),
            "{plist}"
        );
        assert!(
            plist.contains("<key>FGD_HOME</key><string>/state of &lt;100%&gt;</string>"),
            "{plist}"
        );
    }

    #[test]
    fn the_logon_entry_quotes_its_paths() {
        let expected =
            r#"conhost.exe --headless "/R&D tools/fgd" serve --service --home "/state of <100%>""#;
        assert_eq!(logon::command_line(&awkward_launch()), expected);
    }
}
