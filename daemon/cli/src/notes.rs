//! `fgd notes`: from its arguments to what the daemon is asked.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Subcommand;
use fgd_proto::rpc::Empty;
use fgd_proto::rpc::memory_request::Action;

#[derive(Subcommand)]
pub enum Notes {
    /// Print every note, orphans included
    List,
    /// Print the notes as text that a team can commit and merge
    Export,
    /// Add the notes of an export that are not here yet
    Import {
        /// The export, or - for standard input
        file: PathBuf,
    },
    /// Copy the notes and checkpoints of another folder, such as a deleted clone
    Adopt {
        /// The number that `recall` gave, or the folder [default: the only one on offer]
        source: Option<String>,
        /// Copy nothing, and stop offering them here
        #[arg(long)]
        decline: bool,
    },
}

impl Notes {
    pub fn action(self) -> anyhow::Result<Action> {
        Ok(match self {
            Notes::List => Action::ListNotes(Empty {}),
            Notes::Export => Action::ExportNotes(Empty {}),
            Notes::Import { file } => Action::ImportNotes(read_text(&file)?),
            Notes::Adopt {
                source,
                decline: false,
            } => Action::AdoptNotes(notebook(source)?),
            Notes::Adopt {
                source,
                decline: true,
            } => Action::DeclineNotes(notebook(source)?),
        })
    }
}

/// A number as it is, and a folder as an absolute path.
fn notebook(source: Option<String>) -> io::Result<String> {
    let Some(source) = source else {
        return Ok(String::new());
    };
    if source.parse::<u64>().is_ok() {
        return Ok(source);
    }
    let folder = dunce::canonicalize(&source).or_else(|_| std::path::absolute(&source))?;
    Ok(folder.to_string_lossy().into_owned())
}

/// A file's text; `-` is standard input.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let name = path.display();
    let source: io::Result<Box<dyn Read>> = if path == "-" {
        Ok(Box::new(io::stdin()))
    } else {
        File::open(path).map(|file| Box::new(file) as _)
    };
    let limit = fgd_proto::MAX_MESSAGE_BYTES;
    let mut bytes = Vec::new();
    let read = source.and_then(|source| source.take(limit as u64).read_to_end(&mut bytes));
    let size = read.with_context(|| format!("cannot read {name}"))?;
    ensure!(
        size < limit,
        "{name} is over the limit of {} MiB. Split it.",
        limit >> 20
    );

    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let line = text
            .lines()
            .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER))
            .count()
            + 1;
        bail!(
            "line {line} of {name} is not {}, so nothing was done. Save it as UTF-8.",
            encoding.name()
        );
    }
    Ok(text.into_owned())
}
