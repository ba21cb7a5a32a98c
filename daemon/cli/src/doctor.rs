//! `fgd doctor`: what is wrong, and the cure for each.

use std::path::Path;
use std::process::Command;

use clap::ValueEnum;
use fgd_client::{Config, UserFolders, sibling_program};
use fgd_project::Status;
use fgd_proto::VERSION;
use fgd_proto::rpc::StatusRequest;
use serde::Serialize;

use super::installation::Installation;
use super::output::{BAD, GOOD, WARNING, say};
use super::session::{Refusal, Session};
use super::setup::{self, Client};
use super::{FAILURE, service, status};
use crate::status::Report;

/// Enough for a few large repositories beside an editor's own watches.
const AMPLE_WATCHES: u64 = 65_536;
const LISTED_MODULE_PROBLEMS: usize = 5;

#[derive(Serialize)]
struct Finding {
    level: Level,
    topic: &'static str,
    finding: String,
    cure: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    /// fgd works, and could work better.
    Note,
    Fail,
}

impl Level {
    fn found(
        self,
        topic: &'static str,
        finding: impl Into<String>,
        cure: impl Into<String>,
    ) -> Finding {
        Finding {
            level: self,
            topic,
            finding: finding.into(),
            cure: cure.into(),
        }
    }
}

pub fn run(session: &Session) -> anyhow::Result<()> {
    let mut findings = vec![configuration(session), proxy()];
    findings.extend(daemon(session));
    findings.extend(watch_limit());
    findings.extend([git(), service(session)?]);
    let user = UserFolders::from_environment()?;
    let own_proxy = Installation::locate(&session.home)?.program("fgd-mcp");
    for installed in setup::installed_clients(&user) {
        findings.push(client(installed, &user, &own_proxy));
    }
    if session.json {
        say!("{}", serde_json::to_string(&findings)?)?;
    } else {
        findings.iter().try_for_each(show)?;
    }
    if findings.iter().any(|finding| finding.level == Level::Fail) {
        return Err(Refusal {
            text: String::new(),
            code: FAILURE,
        }
        .into());
    }
    Ok(())
}

fn show(
    Finding {
        level,
        topic,
        finding,
        cure,
    }: &Finding,
) -> anyhow::Result<()> {
    let (style, word) = match level {
        Level::Ok => (GOOD, "ok"),
        Level::Note => (WARNING, "note"),
        Level::Fail => (BAD, "FAIL"),
    };
    say!("{style}{word:4}{style:#}  {topic:14}  {finding}")?;
    if cure.is_empty() {
        Ok(())
    } else {
        say!("{:22}{cure}", "")
    }
}

fn configuration(session: &Session) -> Finding {
    let file = session.home.config_file();
    match Config::load(&session.home) {
        Ok(_) if file.exists() => Level::Ok.found("configuration", file.to_string_lossy(), ""),
        Ok(_) => Level::Ok.found(
            "configuration",
            format!("the defaults; there is no {}", file.display()),
            "",
        ),
        Err(error) => Level::Fail.found("configuration", error, ""),
    }
}

/// What a program prints for `--version`.
fn version_of(program: &Path) -> Option<String> {
    let output = Command::new(program)
        .arg("--version")
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn proxy() -> Finding {
    let program = sibling_program("fgd-mcp");
    let cure = "Install fgd and fgd-mcp together, in one folder.";
    match version_of(&program) {
        Some(version) if version == format!("fgd-mcp {VERSION}") => {
            Level::Ok.found("proxy", program.to_string_lossy(), "")
        }
        Some(version) => Level::Fail.found(
            "proxy",
            format!("{} is {version}; fgd is {VERSION}", program.display()),
            cure,
        ),
        None => Level::Fail.found("proxy", format!("{} does not run", program.display()), cure),
    }
}

/// Does what a client does, starting the daemon if need be.
fn daemon(session: &Session) -> Vec<Finding> {
    let answer =
        session.request(|mut rpc| async move { rpc.status(StatusRequest::default()).await });
    let report: Report = match answer.and_then(|answer| Ok(serde_json::from_str(&answer.text)?)) {
        Ok(report) => report,
        Err(error) => return vec![Level::Fail.found("daemon", format!("{error:#}"), "")],
    };
    let mut findings = vec![Level::Ok.found("socket", report.endpoint.to_string_lossy(), "")];
    findings.push(if report.version == VERSION {
        Level::Ok.found("daemon", status::describe_daemon(&report), "")
    } else {
        let finding = format!("the daemon is {}; this fgd is {VERSION}", report.version);
        Level::Note.found(
            "daemon",
            finding,
            "Keep one installation of fgd, then run `fgd stop`.",
        )
    });
    for project in &report.projects {
        let root = project.root.display();
        if let Some(error) = &project.error {
            findings.push(Level::Fail.found(
                "project",
                error,
                format!("If it is not wanted: `fgd remove {root}`."),
            ));
        } else if cfg!(target_os = "linux")
            && let Some(reason) = &project.sweep_reason
        {
            let finding = format!("{root} is swept before each answer, which is slower: {reason}");
            findings.push(Level::Note.found("project", finding, ""));
        }
        findings.extend(module_problems(project));
    }
    findings
}

/// Broken build files come first, since they are what leaves most imports unresolved.
fn module_problems(project: &Status) -> Vec<Finding> {
    let root = project.root.display();
    let problems = &project.module_problems;
    let mut findings: Vec<_> = problems
        .iter()
        .take(LISTED_MODULE_PROBLEMS)
        .map(|problem| {
            Level::Note.found(
                "modules",
                format!("{root}: {} {}", problem.path, problem.reason),
                "",
            )
        })
        .collect();
    if let Some(last) = findings.last_mut() {
        last.cure = "Calls through these imports are only guessed.".to_owned();
        if problems.len() > LISTED_MODULE_PROBLEMS {
            last.cure += &format!(" `fgd status {root}` lists more.");
        }
    }
    findings
}

fn watch_limit() -> Option<Finding> {
    let limit: u64 = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches")
        .ok()?
        .trim()
        .parse()
        .ok()?;
    let finding = format!("up to {limit} folders");
    Some(if limit >= AMPLE_WATCHES {
        Level::Ok.found("watches", finding, "")
    } else {
        Level::Note.found(
            "watches",
            finding,
            "For large projects: `sudo sysctl fs.inotify.max_user_watches=524288`.",
        )
    })
}

fn git() -> Finding {
    match version_of(Path::new("git")) {
        Some(version) => Level::Ok.found("git", version, ""),
        None => Level::Note.found(
            "git",
            "not found",
            "Install git, so that `changes` can compare with a commit.",
        ),
    }
}

fn service(session: &Session) -> anyhow::Result<Finding> {
    let (finding, cure) = service::state(&session.home)?.describe();
    Ok(if cure.is_empty() {
        Level::Ok
    } else {
        Level::Note
    }
    .found("service", finding, cure))
}

fn client(client: Client, user: &UserFolders, own_proxy: &Path) -> Finding {
    let topic = client.title();
    let name = client.to_possible_value().unwrap_or_default();
    let cure = format!("Run `fgd setup {}`.", name.get_name());
    let file = client.servers_file(user);
    let program = match setup::configured_program(client, &file) {
        Ok(program) => program,
        Err(error) => {
            return Level::Fail.found(
                topic,
                format!("{error:#}"),
                format!("Correct the file. {cure}"),
            );
        }
    };
    let file = file.display();
    match program {
        None => Level::Note.found(
            topic,
            format!("{file} has no entry that runs fgd-mcp"),
            cure,
        ),
        Some(program) if program.is_absolute() && !program.exists() => Level::Fail.found(
            topic,
            format!("{file} runs {}, which is not there", program.display()),
            cure,
        ),
        Some(program) if program == own_proxy => Level::Ok.found(topic, file.to_string(), ""),
        Some(program) => Level::Note.found(
            topic,
            format!("{file} runs another copy, {}", program.display()),
            cure,
        ),
    }
}
