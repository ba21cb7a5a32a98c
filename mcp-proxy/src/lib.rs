//! MCP in, gRPC out. The proxy lists the catalogue's tools by itself and forwards every call to the
//! daemon.

mod handler;
mod roots;
mod stdio;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use fgd_client::{Client, Config, Home, os};
use fgd_proto::rpc::Scope;
use fgd_proto::{VERSION, variables_from_environment};
pub use handler::Handler;

const USAGE: &str = "\
An MCP server on standard input and output, which answers from the fgd daemon and starts it if need be.

Usage: fgd-mcp [--root DIR]

Options:
      --root DIR  The project. Default: FASTGRAPH_ROOT, else the client's roots, else the repository
                  around the working directory
  -h, --help      Print this help
  -V, --version   Print the version";

/// The whole of `fgd-mcp`.
pub fn main() -> ExitCode {
    let root = match parse_arguments(std::env::args_os().skip(1)) {
        Ok(root) => root.or_else(|| std::env::var_os("FASTGRAPH_ROOT").map(PathBuf::from)),
        Err(code) => return code,
    };
    let scope = Scope::here(root.as_deref());
    // A placeholder that the client left unexpanded is reported by each call, where the model can
    // act on it.
    if root.is_some_and(|root| !root.is_dir())
        && !scope.root.is_empty()
        && !scope.root.contains("${")
    {
        eprintln!(
            "fgd-mcp: the root {} is not a folder. Correct --root or FASTGRAPH_ROOT.",
            scope.root
        );
        return ExitCode::FAILURE;
    }
    exit_with_parent();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let served = runtime.map(|runtime| {
        runtime.block_on(stdio::serve(handler(scope)));
        // A thread may still be blocked on standard input.
        runtime.shutdown_background();
    });
    served.map_or_else(
        |error| complain(&error.to_string(), ExitCode::FAILURE),
        |()| ExitCode::SUCCESS,
    )
}

fn handler(scope: Scope) -> Handler {
    let given = variables_from_environment();
    let home = Home::from_environment().map_err(|error| error.to_string());
    match home.and_then(|home| Ok((Config::load(&home)?, home))) {
        Ok((config, home)) => {
            Handler::new(Arc::new(Client::new(home)), scope, config.complete(given)).writing_edits()
        }
        Err(reason) => Handler::broken(reason, given),
    }
}

/// By hand, because one flag is not worth a parser's weight in every client's memory.
fn parse_arguments(
    mut arguments: impl Iterator<Item = OsString>,
) -> Result<Option<PathBuf>, ExitCode> {
    let misuse = |what: &str| complain(&format!("{what}\n\n{USAGE}"), ExitCode::from(2));
    let show = |text: &str| {
        println!("{text}");
        ExitCode::SUCCESS
    };
    let mut root = None;
    while let Some(argument) = arguments.next() {
        root = Some(match &*argument.to_string_lossy() {
            "-h" | "--help" => return Err(show(USAGE)),
            "-V" | "--version" => return Err(show(&format!("fgd-mcp {VERSION}"))),
            "--root" => arguments
                .next()
                .ok_or_else(|| misuse("--root needs a folder"))?
                .into(),
            other => other
                .strip_prefix("--root=")
                .ok_or_else(|| misuse(&format!("unknown argument {other}")))?
                .into(),
        });
    }
    Ok(root)
}

fn complain(message: &str, code: ExitCode) -> ExitCode {
    eprintln!("fgd-mcp: {message}");
    code
}

/// A killed client's input never ends if another process holds the pipe too.
fn exit_with_parent() {
    if let Some(wait) = os::parent_watch() {
        // Without the thread the proxy still exits at the end of its input.
        let _ = std::thread::Builder::new()
            .stack_size(64 << 10)
            .spawn(move || {
                wait();
                fgd_edits::exit_between_writes(0);
            });
    }
}
