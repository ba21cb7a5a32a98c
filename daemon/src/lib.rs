//! `fgd`: the daemon, and the command line that talks to it.
//!
//! `server` speaks gRPC and owns the process; `engine` turns a request into work on a project;
//! `cli` is a client.

mod cli;
mod engine;
mod server;
mod web;

use std::process::ExitCode;

/// The whole of `fgd`. It must be the first thing that the process does.
pub fn main() -> ExitCode {
    cli::run()
}
