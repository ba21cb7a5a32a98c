//! How a person is shown an answer: each place as `path:line` from where they stand, which
//! terminals and editors can open, and each hint as a command or a flag.

use std::path::{Path, PathBuf};

use fgd_proto::catalogue;
use fgd_proto::document::{Document, Hint, Place, Style, escape_controls};
use fgd_proto::rpc::Answer;

use super::output::PLACE;

pub struct Terminal {
    root: PathBuf,
    working_directory: PathBuf,
}

impl Terminal {
    pub fn of_project(root: &str) -> Terminal {
        Terminal {
            root: root.into(),
            working_directory: std::env::current_dir().unwrap_or_default(),
        }
    }

    /// The text of an answer that was asked for as a document. One that is JSON, or a failure of
    /// the server itself, is no document and stays as it is.
    pub fn text_of(answer: &Answer) -> String {
        match serde_json::from_str::<Document>(&answer.text) {
            Ok(document) => document.lay_out(&Terminal::of_project(&answer.root)),
            Err(_) => answer.text.clone(),
        }
    }

    /// How to write a path of the project here: relative inside the project, else absolute.
    pub fn path(&self, path: &str) -> String {
        let file = self.root.join(path);
        let mut shared_folders = self
            .working_directory
            .ancestors()
            .take_while(|folder| folder.starts_with(&self.root))
            .enumerate();
        let relative = shared_folders.find_map(|(levels_up, folder)| {
            let below = file.strip_prefix(folder).ok()?;
            Some(PathBuf::from("../".repeat(levels_up)).join(below))
        });
        escape_controls(&relative.unwrap_or(file).to_string_lossy()).into_owned()
    }
}

impl Style for Terminal {
    const GROUPS_ROWS: bool = false;

    fn place(&self, place: &Place) -> String {
        let colon = if place.lines.is_empty() { "" } else { ":" };
        let path = self.path(&place.path);
        format!("{PLACE}{path}{colon}{}{PLACE:#}", place.lines)
    }

    fn hint(&self, hint: &Hint) -> String {
        let tool = hint.tool.as_deref().and_then(catalogue::find);
        let is_positional = |name: &str| {
            let mut parameters = tool.into_iter().flat_map(|tool| tool.parameters);
            parameters.any(|parameter| parameter.name == name && parameter.positional)
        };
        let argument = |(name, value): &(String, String)| {
            let flag = format!("--{}", name.replace('_', "-"));
            match value.as_str() {
                "" | "true" => flag,
                value if is_positional(name) => quoted(value),
                value => format!("{flag} {}", quoted(value)),
            }
        };
        let arguments = Vec::from_iter(hint.arguments.iter().map(argument)).join(" ");
        match tool {
            Some(tool) if arguments.is_empty() => format!("`fgd {}`", tool.command),
            Some(tool) => format!("`fgd {} {arguments}`", tool.command),
            None => arguments,
        }
    }
}

/// A value as a shell must be given it, so that a hint can be pasted.
fn quoted(value: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-./:#,".contains(character);
    if value.chars().all(is_plain) {
        return value.to_owned();
    }
    format!("'{}'", value.replace('\'', r"'\''"))
}

/// An argument as the daemon must see it. A path is taken from where the user stands, if it leads
/// into `project` from there, so that a printed place can be pasted back.
pub fn from_here(argument: &str, project: &Path) -> String {
    let path = without_lines(argument.split_once('#').map_or(argument, |(path, _)| path));
    let is_inside = |found: &PathBuf| {
        dunce::canonicalize(project).is_ok_and(|project| found.starts_with(project))
    };
    // A bare word is a symbol's name, even beside a folder of that name.
    let found = path
        .contains(['.', '/', '\\'])
        .then(|| dunce::canonicalize(path).ok())
        .flatten()
        .filter(is_inside);
    found.map_or_else(
        || argument.into(),
        |found| format!("{}{}", found.display(), &argument[path.len()..]),
    )
}

/// `a.py`, of `a.py:3` or `a.py:3-9`.
fn without_lines(place: &str) -> &str {
    place
        .trim_end_matches(|character: char| character.is_ascii_digit() || character == '-')
        .strip_suffix(':')
        .unwrap_or(place)
}
