//! Writes the edits that an answer carries. This runs in the client's process and never in the
//! daemon's, so a sandbox around the client holds.

mod interruptions;
mod transaction;

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use fgd_client::Client;
use fgd_proto::document::escape_controls;
use fgd_proto::rpc::{Answer, FileEdit, WrittenRequest};
use fgd_proto::{Format, Settings, Variables};
use xxhash_rust::xxh3::xxh3_64;

pub use crate::interruptions::exit_between_writes;

/// Writes the answer's edits, if it has any, and gives the answer that says how that went.
pub async fn complete(mut answer: Answer, client: &Client, variables: Variables) -> Answer {
    let Some(edits) = answer.edits.take() else {
        return answer;
    };
    let format = Settings::from_variables(&variables).format;
    // It blocks on purpose: nothing may cancel it half way.
    if let Err(failure) = transaction::write(Path::new(&answer.root), &edits.files) {
        return failed(&failure.to_string(), false, format);
    }
    let request = WrittenRequest {
        root: answer.root,
        summary_json: edits.summary_json,
        variables,
    };
    let report = client.request(|mut rpc| async move { rpc.written(request).await }, drop);
    report.await.unwrap_or_else(|error| {
        failed(
            &format!("The edits were written, but could not be checked: {error}"),
            true,
            format,
        )
    })
}

fn failed(message: &str, applied: bool, format: Format) -> Answer {
    let message = escape_controls(message);
    Answer::error(match format {
        Format::Json => {
            serde_json::json!({"ok": false, "applied": applied, "error": message}).to_string()
        }
        Format::Text | Format::Document => message.into_owned(),
    })
}

/// One file, as it is and as it will be.
pub struct Revision {
    /// With links resolved.
    pub file: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

impl Revision {
    /// Fails if the file is outside `root`, or is not the one that the edit was made for.
    pub fn of(root: &Path, edit: &FileEdit) -> io::Result<Revision> {
        let file = root.join(&edit.path).canonicalize()?;
        if !file.starts_with(root.canonicalize()?) {
            return Err(io::Error::other("it is outside the project"));
        }
        let old = fs::read(&file)?;
        if xxh3_64(&old) != edit.hash {
            return Err(changed());
        }
        let mut new = Vec::with_capacity(old.len());
        let mut copied = 0;
        for splice in &edit.splices {
            new.extend(
                old.get(copied..splice.offset as usize)
                    .ok_or_else(changed)?,
            );
            new.extend(&splice.replacement);
            copied = splice.offset.saturating_add(splice.length) as usize;
        }
        new.extend(old.get(copied..).ok_or_else(changed)?);
        Ok(Revision { file, old, new })
    }
}

fn changed() -> io::Error {
    io::Error::other("it has changed since it was read; ask again")
}

/// Why the edits were not written.
#[derive(Debug)]
struct Failure {
    path: String,
    cause: io::Error,
    /// The files that could not be put back, each with where its old content is kept.
    not_restored: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Failure { path, cause, .. } = self;
        if self.not_restored.is_empty() {
            return write!(out, "Nothing was written. Cannot write {path}: {cause}.");
        }
        let files = self.not_restored.join(", ");
        write!(
            out,
            "Cannot write {path}: {cause}. These files could not be put back: {files}."
        )
    }
}
