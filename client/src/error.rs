//! Why a request got no answer.

use std::error::Error;
use std::fmt;

#[derive(Debug)]
pub enum ClientError {
    /// No daemon runs, and this client starts none.
    NotRunning,
    /// The request was not carried out.
    Unavailable(String),
    /// The connection broke, so the request may or may not have been carried out.
    Interrupted,
}

impl fmt::Display for ClientError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NotRunning => {
                "the daemon is not running. `fgd index` or any tool call starts it."
            }
            Self::Unavailable(reason) => reason,
            Self::Interrupted => {
                "the daemon stopped before it answered, so a write may or may not have been \
                 stored. Check, then try again; `fgd logs` may show the cause."
            }
        })
    }
}

impl Error for ClientError {}
