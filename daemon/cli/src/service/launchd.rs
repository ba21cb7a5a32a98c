use std::path::PathBuf;

use super::{Launch, Manager, one_line, run, user_folders};

const LABEL: &str = "dev.fgd.daemon";
const AGENT: &str = include_str!("../../../../launchd/dev.fgd.daemon.plist");

pub struct Launchd;

impl Manager for Launchd {
    fn name(&self) -> &'static str {
        "launchd"
    }

    fn files(&self, launch: &Launch) -> anyhow::Result<Vec<(PathBuf, String)>> {
        let entry = |(name, value): &(&str, String)| {
            format!("<key>{name}</key><string>{}</string>", escape(value))
        };
        let variables: String = launch.environment.iter().map(entry).collect();
        let agent = AGENT.replace("/usr/local/bin/fgd", &escape(&launch.program));
        Ok(vec![(
            agent_file()?,
            agent.replace("<dict/>", &format!("<dict>{variables}</dict>")),
        )])
    }

    fn reach(&self) -> anyhow::Result<()> {
        launchctl("print", &domain()?)
    }

    fn enable(&self, _: &Launch) -> anyhow::Result<()> {
        if self.is_enabled() {
            self.disable()?;
        }
        launchctl("enable", &service()?)?;
        run(
            "launchctl",
            &["bootstrap", &domain()?, &one_line(agent_file()?)?],
        )
        .map(drop)
    }

    fn disable(&self) -> anyhow::Result<()> {
        launchctl("bootout", &service()?)
    }

    fn is_enabled(&self) -> bool {
        service()
            .and_then(|service| launchctl("print", &service))
            .is_ok()
    }
}

fn launchctl(verb: &str, target: &str) -> anyhow::Result<()> {
    run("launchctl", &[verb, target]).map(drop)
}

fn domain() -> anyhow::Result<String> {
    Ok(format!("gui/{}", run("id", &["-u"])?))
}

fn service() -> anyhow::Result<String> {
    Ok(format!("{}/{LABEL}", domain()?))
}

fn agent_file() -> anyhow::Result<PathBuf> {
    Ok(user_folders()?
        .home_dir()
        .join(format!("Library/LaunchAgents/{LABEL}.plist")))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
