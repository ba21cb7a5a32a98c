//! What the daemon and its clients share: the gRPC contract, the local transport and the tool catalogue.
//!
//! Nothing here parses source code or opens a database, which keeps the proxy small.

pub mod catalogue;
mod client;
mod config;
mod home;
mod launch;
pub mod os;
mod variables;

pub use client::{Client, ClientError};
pub use config::{Config, DaemonConfig, LogLevel, line_at};
pub use home::Home;
pub use launch::{LISTENING, sibling_program};
pub use tonic;
pub use variables::{Variables, variables_from_environment};

/// The messages and the service of `fgd.proto`.
pub mod rpc {
    tonic::include_proto!("fgd.v1");

    impl Answer {
        pub fn success(text: String) -> Self {
            Self { text, ..Self::default() }
        }

        pub fn error(text: String) -> Self {
            Self { text, outcome: Outcome::Failed.into(), ..Self::default() }
        }

        pub fn is_error(&self) -> bool {
            self.outcome != i32::from(Outcome::Ok)
        }
    }

    impl Scope {
        /// The scope of this process: `root` if there is one, else the repository around the working directory.
        pub fn here(root: Option<&std::path::Path>) -> Self {
            let text = |path: &std::path::Path| path.to_string_lossy().into_owned();
            Self {
                root: root.map(text).unwrap_or_default(),
                working_directory: std::env::current_dir().as_deref().map(text).unwrap_or_default(),
            }
        }
    }
}

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The largest gRPC message, in either direction. Larger output travels in chunks.
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
