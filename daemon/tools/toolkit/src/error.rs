use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Document, Format, MAX_ANSWER_BYTES, Reply};

/// Why a tool gave no answer. The message names the cause and the next step.
#[derive(Clone, Debug)]
pub struct ToolError {
    pub kind: ErrorKind,
    /// The compact text of `document`.
    pub message: String,
    document: Document,
    /// Further keys of the JSON view. Whatever a reader of the text view needs is in the message
    /// too.
    details: Box<Map<String, Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The question was sound, and what it names is not there.
    NotFound,
    /// An argument is wrong, ambiguous or refused.
    Invalid,
    /// The tool could not do its work.
    Failed,
}

impl ToolError {
    pub fn not_found(message: impl Into<Document>) -> ToolError {
        ToolError::new(ErrorKind::NotFound, message).with("found", false)
    }

    pub fn invalid(message: impl Into<Document>) -> ToolError {
        ToolError::new(ErrorKind::Invalid, message)
    }

    pub fn failed(message: impl Into<Document>) -> ToolError {
        ToolError::new(ErrorKind::Failed, message)
    }

    fn new(kind: ErrorKind, message: impl Into<Document>) -> ToolError {
        let mut document = message.into();
        document.truncate(MAX_ANSWER_BYTES / 4);
        ToolError {
            kind,
            message: document.to_string(),
            document,
            details: Box::default(),
        }
    }

    /// Adds a key to the JSON view, or replaces one.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Serialize) -> ToolError {
        self.details.insert(
            key.to_owned(),
            serde_json::to_value(value).unwrap_or_default(),
        );
        self
    }

    /// The message, or a JSON object with `ok: false`, `error` and the further keys.
    pub fn render(&self, format: Format) -> String {
        if format != Format::Json {
            return Reply::document(self.document.clone()).into_text(format);
        }
        let mut object = Map::from_iter([
            ("ok".into(), false.into()),
            ("error".into(), self.message.as_str().into()),
        ]);
        object.extend(*self.details.clone());
        Reply::json(&Value::Object(object)).into_text(format)
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ToolError {}

impl From<fgd_project::ProjectError> for ToolError {
    fn from(error: fgd_project::ProjectError) -> ToolError {
        use fgd_project::ProjectError::{Missing, NotAFolder, Refused};
        match error {
            Missing(_) | NotAFolder(_) | Refused { .. } => ToolError::invalid(error.to_string()),
            _ => ToolError::failed(error.to_string()),
        }
    }
}
