//! What a program needs to reach a daemon: the user's folders and configuration, the local
//! transport, and launching.
//!
//! Nothing here parses source code or opens a database, which keeps the proxy small.

mod client;
mod config;
mod error;
mod home;
mod launch;
pub mod os;
mod private;
mod user;

pub use client::{Client, Rpc};
pub use config::{Config, DaemonConfig, LogLevel, line_at};
pub use error::ClientError;
pub use home::Home;
pub use launch::{LISTENING, Mode, modified_ms, sibling_program};
pub use user::{UserFolders, folder_in};
