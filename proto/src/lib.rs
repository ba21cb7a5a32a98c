//! The contract between the daemon and its clients: the gRPC service and the tool catalogue.

pub mod catalogue;
pub mod document;
pub mod reports;
mod settings;
mod variables;

pub use settings::{Format, Settings};
pub use tonic;
pub use variables::{Proxy, Variables, is_setting, variables_from_environment};

/// The messages and the service of `fgd.proto`.
pub mod rpc {
    tonic::include_proto!("fgd.v1");

    impl Answer {
        pub fn success(text: String) -> Self {
            Self {
                text,
                ..Self::default()
            }
        }

        pub fn error(text: String) -> Self {
            Self {
                text,
                outcome: Outcome::Failed.into(),
                ..Self::default()
            }
        }

        pub fn is_error(&self) -> bool {
            self.outcome != i32::from(Outcome::Ok)
        }
    }

    impl Scope {
        /// The scope of this process: `root` if there is one, else the repository around the
        /// working directory.
        pub fn here(root: Option<&std::path::Path>) -> Self {
            let text = |path: &std::path::Path| path.to_string_lossy().into_owned();
            let mounts = std::fs::read("/proc/self/mountinfo").unwrap_or_default();
            Self {
                root: root.map(text).unwrap_or_default(),
                working_directory: std::env::current_dir()
                    .as_deref()
                    .map(text)
                    .unwrap_or_default(),
                mount_namespace: text(&std::fs::read_link("/proc/self/ns/mnt").unwrap_or_default()),
                mounts: String::from_utf8_lossy(&mounts).into_owned(),
            }
        }
    }
}

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The largest gRPC message, in either direction. Larger output travels in chunks.
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
