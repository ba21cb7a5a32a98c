use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use fgd_client::UserFolders;

use super::{Launch, Manager, one_line, run};

const LABEL: &str = "dev.fgd.daemon";
const AGENT: &str = include_str!("../../../../launchd/dev.fgd.daemon.plist");

/// launchd kills a service that has not left after 20 seconds.
const EXIT_TIME: Duration = Duration::from_secs(30);

pub struct Launchd;

impl Manager for Launchd {
    fn name(&self) -> &'static str {
        "launchd"
    }

    fn files(&self, launch: &Launch) -> anyhow::Result<Vec<(PathBuf, String)>> {
        let entry = |(name, value): &(&str, String)| {
            format!("    <key>{name}</key><string>{}</string>\n", escape(value))
        };
        let variables: String = launch.environment.iter().map(entry).collect();
        let agent = AGENT.replace("/usr/local/bin/fgd", &escape(&launch.program));
        Ok(vec![(
            agent_file()?,
            agent.replace("<dict/>", &format!("<dict>\n{variables}  </dict>")),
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
        let service = service()?;
        boot_out(|verb| launchctl(verb, &service))
    }

    fn is_enabled(&self) -> bool {
        service()
            .and_then(|service| launchctl("print", &service))
            .is_ok()
    }
}

/// `bootout` returns while the daemon is still saving, and until it has gone `bootstrap` fails.
fn boot_out(mut launchctl: impl FnMut(&str) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let asked = Instant::now();
    launchctl("bootout")?;
    while launchctl("print").is_ok() {
        ensure!(
            asked.elapsed() < EXIT_TIME,
            "launchd has not unloaded the running service. Run `fgd stop`, then try again."
        );
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(())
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
    Ok(UserFolders::from_environment()?
        .home
        .join(format!("Library/LaunchAgents/{LABEL}.plist")))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn booting_out_waits_until_launchd_has_forgotten_the_service() {
        let mut verbs = Vec::new();
        let outcome = boot_out(|verb| {
            verbs.push(verb.to_owned());
            ensure!(verbs.len() < 4, "no such service");
            Ok(())
        });
        assert!(outcome.is_ok());
        assert_eq!(verbs, ["bootout", "print", "print", "print"]);
    }
}
