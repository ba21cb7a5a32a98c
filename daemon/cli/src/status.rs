//! `fgd index`, `fgd status` and `fgd gc`.

use std::time::{Duration, Instant, SystemTime};

use fgd_client::{Client, ClientError, os};
use fgd_project::{CallCounts, Collected, Dependencies, Freshness, State, Status};
use fgd_proto::VERSION;
use fgd_proto::rpc::{Empty, IndexRequest, StatusRequest};
use indicatif::{HumanBytes, HumanCount, HumanDuration};

use super::output::{BAD, HEADING, PLACE, WARNING, counted, notice, say, table};
use super::session::{Session, succeeded};

pub type Report = fgd_proto::reports::Report<Status>;

pub fn index(session: &Session) -> anyhow::Result<()> {
    let started = Instant::now();
    let request = IndexRequest {
        scope: Some(session.scope()),
    };
    let answer = session.request(|mut rpc| async move { rpc.index(request).await })?;
    if session.json {
        return say!("{}", answer.text);
    }
    let Status {
        root,
        counts,
        calls,
        notices,
        ..
    } = serde_json::from_str(&answer.text)?;
    notices.iter().for_each(notice);
    if let Some(problems) = problems(counts.skipped, counts.partly_parsed) {
        notice(format_args!(
            "{problems}: `fgd status {}` says why.",
            root.display()
        ));
    }
    say!(
        "Indexed {} in {:.2} s: {}, {}, {}.",
        root.display(),
        started.elapsed().as_secs_f64(),
        counted(counts.source_files, "source file"),
        counted(counts.symbols, "symbol"),
        counted(calls.resolved_calls, "call edge")
    )
}

pub fn collect(session: &Session) -> anyhow::Result<()> {
    let answer = session.request(|mut rpc| async move { rpc.collect(Empty {}).await })?;
    if session.json {
        return say!("{}", answer.text);
    }
    let Collected {
        projects,
        freed_bytes,
    } = serde_json::from_str(&answer.text)?;
    projects
        .iter()
        .try_for_each(|root| say!("Removed {}, which is gone.", root.display()))?;
    say!("Freed {} of cache.", HumanBytes(freed_bytes))
}

/// The daemon's report, on one project or on all. Starts no daemon.
pub fn report(one_project: bool, session: &Session) -> anyhow::Result<Report> {
    let absent = || Report {
        version: VERSION.into(),
        endpoint: session.home.endpoint(),
        ..Report::default()
    };
    // Merely connecting would start the daemon if systemd holds the socket.
    if os::lock_holder(&session.home).is_none() {
        return Ok(absent());
    }
    let request = StatusRequest {
        scope: one_project.then(|| session.scope()),
    };
    let client = Client::attach(session.home.clone());
    match session.block_on(client.request(|mut rpc| async move { rpc.status(request).await }, drop))
    {
        Err(ClientError::NotRunning) => Ok(absent()),
        answer => Ok(serde_json::from_str(&succeeded(answer)?.text)?),
    }
}

pub fn show(one_project: bool, session: &Session) -> anyhow::Result<()> {
    let report = report(one_project, session)?;
    if session.json {
        return say!("{}", serde_json::to_string(&report)?);
    }
    if !report.running {
        return say!("The daemon is not running. `fgd index` or any tool call starts it.");
    }
    if one_project {
        return report.projects.iter().try_for_each(show_project);
    }
    say!("{}", describe_daemon(&report))?;
    if report.projects.is_empty() {
        return say!("No projects yet. `fgd index DIR` or any tool call registers one.");
    }
    let heading = [
        "PROJECT",
        "STATE",
        "FILES",
        "SYMBOLS",
        "EDGES",
        "RESOLVED",
        "FRESHNESS",
        "UPDATED",
        "SKIPPED",
    ];
    let rows: Vec<_> = [heading.map(String::from)]
        .into_iter()
        .chain(report.projects.iter().map(row))
        .collect();
    say!("")?;
    table(&rows, &[2, 3, 4, 5, 8])
}

pub fn describe_daemon(report: &Report) -> String {
    let memory = report
        .resident_bytes
        .map(|bytes| format!(", {} resident", HumanBytes(bytes)))
        .unwrap_or_default();
    format!(
        "fgd {}{}, pid {}, up {}{memory}, {}",
        report.version,
        if report.service { " as a service" } else { "" },
        report.pid.unwrap_or_default(),
        HumanDuration(Duration::from_secs(report.uptime_s)),
        counted(report.clients, "client")
    )
}

fn row(project: &Status) -> [String; 9] {
    let if_loaded = |text: String| {
        if project.state == State::Unloaded {
            "-".into()
        } else {
            text
        }
    };
    let number = |count: usize| if_loaded(HumanCount(count as u64).to_string());
    [
        project.root.display().to_string(),
        state(project),
        number(project.counts.source_files),
        number(project.counts.symbols),
        number(project.calls.resolved_calls),
        share_resolved(project.calls),
        if_loaded(freshness(project).into()),
        age(project),
        number(project.counts.skipped),
    ]
}

fn show_project(project: &Status) -> anyhow::Result<()> {
    let Status { counts, calls, .. } = project;
    let languages: Vec<_> = counts
        .languages
        .iter()
        .map(|(name, files)| format!("{name} {files}"))
        .collect();
    let reason = project
        .sweep_reason
        .as_ref()
        .map(|reason| format!(": {reason}"))
        .unwrap_or_default();
    say!("{HEADING}{}{HEADING:#}", project.root.display())?;
    say!("  state      {}, updated {}", state(project), age(project))?;
    if project.state != State::Unloaded {
        say!(
            "  files      {} kept, {} in the graph ({})",
            counts.files,
            counts.source_files,
            languages.join(", ")
        )?;
        say!("  symbols    {}", counts.symbols)?;
        let all = calls.calls;
        let linked = calls.resolved_calls;
        let share = share_resolved(*calls);
        say!(
            "  calls      {all}, {share} resolved: {linked} to the project, {} unknown",
            calls.unknown_calls
        )?;
        say!("  freshness  {}{reason}", freshness(project))?;
        say!("  overflows  {}", project.overflows)?;
        say!("  memory     about {}", HumanBytes(project.memory_bytes))?;
        show_dependencies(&project.dependencies)?;
    }
    project
        .error
        .iter()
        .try_for_each(|error| say!("{BAD}{error}{BAD:#}"))?;
    project
        .notices
        .iter()
        .try_for_each(|notice| say!("{WARNING}{notice}{WARNING:#}"))?;
    problems(counts.skipped, counts.partly_parsed)
        .iter()
        .try_for_each(|problems| say!("{problems}"))?;
    project
        .problems
        .iter()
        .chain(&project.module_problems)
        .try_for_each(|problem| say!("  {PLACE}{}{PLACE:#}  {}", problem.path, problem.reason))
}

fn show_dependencies(dependencies: &Dependencies) -> anyhow::Result<()> {
    if dependencies.stores.is_empty() {
        say!("  libraries  none read")?;
    }
    for store in &dependencies.stores {
        let files = counted(store.files, "file");
        say!(
            "  libraries  {files} in {PLACE}{}{PLACE:#}: {}",
            store.path,
            store.packages.join(", ")
        )?;
    }
    if !dependencies.left_out.is_empty() {
        say!(
            "  libraries  too large or past the budget, so not read in full: {}",
            dependencies.left_out.join(", ")
        )?;
    }
    Ok(())
}

fn problems(skipped: usize, partly_parsed: usize) -> Option<String> {
    let present = [(skipped, "skipped"), (partly_parsed, "partly parsed")]
        .into_iter()
        .filter(|(count, _)| *count > 0);
    present
        .map(|(count, what)| format!("{} {what}", counted(count, "file")))
        .reduce(|list, next| format!("{list}, {next}"))
}

fn state(project: &Status) -> String {
    match (project.state, project.progress) {
        (State::Indexing, Some(progress)) if progress.total > 0 => {
            format!("indexing {}%", 100 * progress.done / progress.total)
        }
        (State::Indexing, _) => "indexing".into(),
        (State::Unloaded, _) => "unloaded".into(),
        (State::Ready, _) => "ready".into(),
        (State::Failed, _) => "failed".into(),
    }
}

fn freshness(project: &Status) -> &'static str {
    if project.freshness == Freshness::Watched {
        "watched"
    } else {
        "swept"
    }
}

/// The calls whose target is known, in the project or outside it.
fn share_resolved(
    CallCounts {
        calls,
        unknown_calls,
        ..
    }: CallCounts,
) -> String {
    (100 * calls.saturating_sub(unknown_calls))
        .checked_div(calls)
        .map_or("-".into(), |share| format!("{share}%"))
}

fn age(project: &Status) -> String {
    let updated = project
        .updated_at
        .map(|seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
    updated.map_or("-".into(), |time| {
        format!(
            "{:#} ago",
            HumanDuration(time.elapsed().unwrap_or_default())
        )
    })
}
