//! The daemon as a process, and the command line that drives it.

mod any_arguments;
mod command_line;
mod configuration;
mod large_answers;
mod life_cycle;
#[cfg(unix)]
mod recovery;
mod sandbox;
#[cfg(unix)]
pub mod scripted;
#[cfg(target_os = "linux")]
mod service;
