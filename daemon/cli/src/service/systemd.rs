use std::path::PathBuf;

use super::{Launch, Manager, one_line, run, user_folders};

const SERVICE: &str = include_str!("../../../../systemd/fgd.service");
const SOCKET: &str = include_str!("../../../../systemd/fgd.socket");

pub struct Systemd;

impl Manager for Systemd {
    fn name(&self) -> &'static str {
        "systemd"
    }

    fn files(&self, launch: &Launch) -> anyhow::Result<Vec<(PathBuf, String)>> {
        let folder = user_folders()?.config_dir().join("systemd/user");
        let variables: Vec<_> = launch
            .environment
            .iter()
            .map(|(name, value)| quote(&format!("{name}={value}")))
            .collect();
        let service = SERVICE
            .replace(
                "Environment=",
                &format!("Environment={}", variables.join(" ")),
            )
            .replacen("%h/.cargo/bin/fgd", &quote(&launch.program), 1);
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
