//! The servers that run a model, behind one trait.

mod http;
mod openai;
mod windsurf;

use fgd_toolkit::ToolError;
use serde_json::Value;

use self::http::{Clients, Http};
use self::openai::OpenAi;
pub use self::windsurf::extract_windsurf_key;
use self::windsurf::{Tokens, Windsurf};
use crate::failure::Failure;
use crate::options::{Options, Protocol};

pub(crate) trait Backend {
    /// The model's next turn. `functions` is an array of declarations in OpenAI's form.
    fn complete(&self, history: &[Message], functions: &Value) -> Result<Reply, Failure>;
}

pub(crate) enum Message {
    System(String),
    User(String),
    Assistant {
        text: String,
        id: String,
        call: Call,
        /// The turn as the server sent it; null for a backend that has no use for it.
        original: Value,
    },
    Result {
        id: String,
        text: String,
    },
}

pub(crate) struct Call {
    pub name: String,
    /// Meant to be a JSON object.
    pub arguments: String,
}

#[derive(Default)]
pub(crate) struct Reply {
    pub text: String,
    /// Empty if the model wrote its call into the text.
    pub calls: Vec<Call>,
    /// See [`Message::Assistant`].
    pub original: Value,
}

/// What backends keep from one search to the next.
#[derive(Default)]
pub(crate) struct Backends {
    clients: Clients,
    tokens: Tokens,
}

impl Backends {
    pub fn open<'a>(
        &'a self,
        options: &'a Options,
        cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Box<dyn Backend + 'a>, ToolError> {
        let http = Http::new(&self.clients, options, cancelled)?;
        Ok(match &options.protocol {
            Protocol::OpenAi => Box::new(OpenAi { http, options }),
            Protocol::Windsurf {
                app_version,
                server_version,
            } => Box::new(Windsurf::new(
                http,
                options,
                &self.tokens,
                app_version,
                server_version,
            )),
        })
    }
}
