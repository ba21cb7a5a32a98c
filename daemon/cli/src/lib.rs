//! The command line. Apart from `serve` it is a client of the daemon, like the proxy.

mod arguments;
mod changes;
mod doctor;
mod hook;
mod installation;
mod logs;
mod notes;
mod output;
mod rename;
mod service;
mod session;
mod setup;
mod status;
mod terminal;
mod tools;
mod ui;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use fgd_client::{Home, Mode};
use fgd_proto::rpc::memory_request::Action;
use fgd_proto::rpc::{Empty, ExportRequest, MemoryRequest};

use self::arguments::{Arguments, Checkpoints, Command, Service};
use self::output::{print, say};
use self::session::{Refusal, Session};

const FAILURE: u8 = 3;

/// Runs the daemon in this process. The program passes it in, so this crate knows no server.
pub type Serve = fn(Home, Mode) -> anyhow::Result<()>;

/// The whole of `fgd`. It must be the first thing that the process does.
pub fn run(serve: Serve) -> ExitCode {
    let Err(error) = dispatch(&command().get_matches(), serve) else {
        return ExitCode::SUCCESS;
    };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let refusal = error.downcast_ref::<Refusal>();
    if refusal.is_none_or(|refusal| !refusal.text.is_empty()) {
        output::notice(format_args!("fgd: {error:#}"));
    }
    ExitCode::from(refusal.map_or(FAILURE, |refusal| refusal.code))
}

/// The tools' commands, then the others.
fn command() -> clap::Command {
    let others = Arguments::command().mut_subcommands(|other| {
        let order = other.get_display_order();
        other.display_order(order + 50)
    });
    others.subcommands(tools::commands())
}

fn dispatch(matches: &ArgMatches, serve: Serve) -> anyhow::Result<()> {
    let home = Home::from_environment()?;
    if let Some((name, matches)) = matches.subcommand()
        && let Some(tool) = tools::find(name)
    {
        let root = matches.get_one::<PathBuf>("root");
        return tool.run(
            matches,
            &Session::new(home, root.cloned(), matches.get_flag("json"))?,
        );
    }
    let Arguments {
        root,
        json,
        command,
    } = Arguments::from_arg_matches(matches)?;
    let session = |dir: Option<_>| Session::new(home.clone(), dir.or(root.clone()), json);
    match command {
        Command::Serve(options) => {
            let mode = options.mode();
            let home = options.home.map_or(home, |folder| Home::at(&folder));
            if mode == Mode::OnDemand {
                // The daemon does not depend on it, and `fgd setup` reports the same failure.
                let _ = installation::renew_copy(&home);
            }
            serve(home, mode)
        }
        Command::Mcp => run_proxy(root),
        Command::Hook { home: folder } => {
            hook::run(&folder.map_or(home, |folder| Home::at(&folder)))
        }
        Command::Stop => stop(&session(None)?),
        Command::Index { dir } => status::index(&session(dir)?),
        Command::Status { dir } => status::show(dir.is_some() || root.is_some(), &session(dir)?),
        Command::Remove { dir } => remove(&session(dir)?),
        Command::Ui { dir, port, no_open } => ui::open(&session(dir)?, port, !no_open),
        Command::Gc => status::collect(&session(None)?),
        Command::Setup(options) => setup::run(options, &session(None)?),
        Command::Service(Service::Install) => service::install(&home),
        Command::Service(Service::Uninstall) => service::uninstall(&home),
        Command::Service(Service::Status) => service::show(&session(None)?),
        Command::Doctor => doctor::run(&session(None)?),
        Command::Logs { lines, follow } => logs::show(&home, lines, follow),
        Command::Call { tool, arguments } => {
            let arguments = if arguments == "-" {
                notes::read_text(Path::new("-"))?
            } else {
                arguments
            };
            say!("{}", session(None)?.call(&tool, arguments)?.text.trim_end())
        }
        Command::Export {
            format,
            symbol,
            depth,
        } => {
            let session = session(None)?;
            let request = ExportRequest {
                scope: Some(session.scope()),
                format,
                symbol: symbol.unwrap_or_default(),
                depth,
            };
            let answer = session.request(|mut rpc| async move { rpc.export(request).await })?;
            answer.text.lines().for_each(output::notice);
            Ok(())
        }
        Command::Notes(command) => memory(&session(None)?, command.action()?),
        Command::Checkpoints(Checkpoints::List) => {
            memory(&session(None)?, Action::ListCheckpoints(Empty {}))
        }
        Command::Checkpoints(Checkpoints::Delete { label }) => {
            memory(&session(None)?, Action::DeleteCheckpoint(label))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut self::command(), "fgd", &mut script);
            Ok(print(&script)?)
        }
    }
}

fn stop(session: &Session) -> anyhow::Result<()> {
    let stopped = session.block_on(session.client.stop())?;
    if session.json {
        return say!("{}", serde_json::json!({"stopped": stopped}));
    }
    say!(
        "{}",
        if stopped {
            "Stopped the daemon."
        } else {
            "The daemon is not running."
        }
    )
}

fn remove(session: &Session) -> anyhow::Result<()> {
    let answer = session.request(|mut rpc| async move { rpc.remove(session.scope()).await })?;
    if session.json {
        say!("{}", serde_json::json!({"removed": true}))
    } else {
        say!("{}", answer.text)
    }
}

fn memory(session: &Session, action: Action) -> anyhow::Result<()> {
    let request = MemoryRequest {
        scope: Some(session.scope()),
        json: session.json,
        action: Some(action),
    };
    session
        .request(|mut rpc| async move { rpc.memory(request).await })
        .map(drop)
}

/// Becomes `fgd-mcp`, for launchers that run only the program with the package's name.
fn run_proxy(root: Option<PathBuf>) -> anyhow::Result<()> {
    let mut proxy = std::process::Command::new(fgd_client::sibling_program("fgd-mcp"));
    if let Some(root) = root {
        proxy.arg("--root").arg(root);
    }
    Err(fgd_client::os::become_program(&mut proxy)).context("cannot run fgd-mcp")
}
