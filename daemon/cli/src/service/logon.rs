//! Windows has no services for one user, so the daemon is a program that runs at logon.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{Launch, Manager, run};

const RUN_KEY: &str = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run";

pub struct Logon;

impl Manager for Logon {
    fn name(&self) -> &'static str {
        "Windows"
    }

    fn files(&self, _: &Launch) -> anyhow::Result<Vec<(PathBuf, String)>> {
        Ok(Vec::new())
    }

    fn reach(&self) -> anyhow::Result<()> {
        run("reg", &["query", r"HKCU\Environment"]).map(drop)
    }

    fn enable(&self, launch: &Launch) -> anyhow::Result<()> {
        run(
            "reg",
            &[
                "add",
                RUN_KEY,
                "/v",
                "fgd",
                "/t",
                "REG_SZ",
                "/d",
                &command_line(launch),
                "/f",
            ],
        )?;
        let mut daemon = Command::new(&launch.program);
        daemon
            .args(["serve", "--service"])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Ok(fgd_client::os::spawn_detached(&mut daemon).map(drop)?)
    }

    fn disable(&self) -> anyhow::Result<()> {
        run("reg", &["delete", RUN_KEY, "/v", "fgd", "/f"]).map(drop)
    }

    fn is_enabled(&self) -> bool {
        run("reg", &["query", RUN_KEY, "/v", "fgd"]).is_ok()
    }
}

/// A headless console host keeps a console program from opening a window.
pub(super) fn command_line(launch: &Launch) -> String {
    let home = launch
        .home
        .custom
        .as_ref()
        .map(|home| format!(" --home \"{}\"", home.display()));
    format!(
        "conhost.exe --headless \"{}\" serve --service{}",
        launch.program,
        home.unwrap_or_default()
    )
}
