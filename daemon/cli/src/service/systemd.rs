use std::path::PathBuf;

use fgd_client::UserFolders;

use super::{Launch, Manager, one_line, run};

const SERVICE: &str = include_str!("../../../../systemd/fgd.service");
const SOCKET: &str = include_str!("../../../../systemd/fgd.socket");

pub struct Systemd;

impl Manager for Systemd {
    fn name(&self) -> &'static str {
        "systemd"
    }

    fn files(&self, launch: &Launch) -> anyhow::Result<Vec<(PathBuf, String)>> {
        let folder = unit_folder()?;
        let variables: String = launch
            .environment
            .iter()
            .map(|(name, value)| format!("Environment={}\n", quote(&format!("{name}={value}"))))
            .collect();
        let service = SERVICE.replace("Environment=\n", &variables).replacen(
            "%h/.cargo/bin/fgd",
            &quote(&launch.program),
            1,
        );
        let endpoint = one_line(launch.home.endpoint())?.replace('%', "%%");
        let socket = SOCKET.replace("%h/.local/state/fgd/fgd.sock", &endpoint);
        Ok(vec![
            (folder.join("fgd.service"), service),
            (folder.join("fgd.socket"), socket),
        ])
    }

    fn reach(&self) -> anyhow::Result<()> {
        systemctl(&["show", "--property=Version"])
    }

    fn enable(&self, _: &Launch) -> anyhow::Result<()> {
        systemctl(&["daemon-reload"])?;
        // An earlier installation may be running another program, on another socket.
        systemctl(&["stop", "fgd.service", "fgd.socket"])?;
        systemctl(&["enable", "--now", "fgd.socket", "fgd.service"])
    }

    fn disable(&self) -> anyhow::Result<()> {
        systemctl(&["disable", "--now", "fgd.service", "fgd.socket"])
    }

    fn is_enabled(&self) -> bool {
        systemctl(&["is-enabled", "fgd.service"]).is_ok()
    }
}

/// Where the manager looks for the user's own units. That follows the `XDG_CONFIG_HOME` that it was
/// started with, which is often not the shell's.
fn unit_folder() -> anyhow::Result<PathBuf> {
    let question = ["--user", "show", "--property=UnitPath", "--value"];
    let searched = shlex::split(&run("systemctl", &question).unwrap_or_default());
    // The list starts with `CONFIG/systemd/user.control`, the sibling of the folder that we want.
    match searched.unwrap_or_default().first().map(PathBuf::from) {
        Some(first) if first.ends_with("systemd/user.control") => Ok(first.with_file_name("user")),
        _ => Ok(UserFolders::from_environment()?
            .home
            .join(".config/systemd/user")),
    }
}

fn systemctl(arguments: &[&str]) -> anyhow::Result<()> {
    run("systemctl", &[&["--user"], arguments].concat()).map(drop)
}

/// One word of a unit's setting.
fn quote(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('%', "%%")
    )
}
