//! Why a search through a model gave no answer.

use fgd_toolkit::text::clip;
use serde::ser::{Serialize, SerializeStruct, Serializer};

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub code: Code,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    PayloadTooLarge,
    Timeout,
    Auth,
    RateLimited,
    Server,
    Network,
    NoAnswer,
    Cancelled,
}

impl Failure {
    /// A server's words are kept to one short line. Take keys out of them first.
    pub fn new(code: Code, message: &str) -> Failure {
        let words: Vec<_> = message.split_whitespace().take(100).collect();
        Failure {
            code,
            message: clip(&words.join(" "), 300).into_owned(),
        }
    }

    pub fn cancelled() -> Failure {
        Failure::new(Code::Cancelled, "the call was cancelled")
    }
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::PayloadTooLarge => "PAYLOAD_TOO_LARGE",
            Self::Timeout => "TIMEOUT",
            Self::Auth => "AUTH_ERROR",
            Self::RateLimited => "RATE_LIMITED",
            Self::Server => "SERVER_ERROR",
            Self::Network => "NETWORK_ERROR",
            Self::NoAnswer => "NO_ANSWER",
            Self::Cancelled => "CANCELLED",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::PayloadTooLarge => {
                "Lower tree_depth or max_turns, add exclude_paths, or narrow project_path."
            }
            Self::Timeout => {
                "Lower tree_depth or max_turns, add exclude_paths, narrow project_path, or \
                 raise FC_TIMEOUT_MS."
            }
            Self::Auth => {
                "Set a fresh key: FC_API_KEY for openai; for windsurf, WINDSURF_API_KEY or a \
                 new sign-in."
            }
            Self::RateLimited => "Wait a little, then ask again.",
            Self::Server => {
                "Check the server and the model's name, lower tree_depth, or add exclude_paths."
            }
            Self::Network => {
                "Check the address, the network and FC_CA_FILE, lower tree_depth, or add \
                 exclude_paths."
            }
            Self::NoAnswer => "Raise max_turns, or choose a model that can call tools.",
            Self::Cancelled => "Ask again.",
        }
    }
}

impl Serialize for Failure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Failure", 3)?;
        fields.serialize_field("code", self.code.name())?;
        fields.serialize_field("message", &self.message)?;
        fields.serialize_field("hint", self.code.hint())?;
        fields.end()
    }
}
