//! Turns the places in an answer into `path:line`, which terminals and editors can open.
//!
//! A tool names a file once, relative to the root, and lists numbered rows under it, because a
//! model pays for each word. A person wants the path on each row, and relative to where they stand.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::output::PLACE;

pub struct Places {
    root: PathBuf,
    working_directory: PathBuf,
}

impl Places {
    pub fn of_project(root: &str) -> Places {
        Places {
            root: root.into(),
            working_directory: std::env::current_dir().unwrap_or_default(),
        }
    }

    pub fn link(&self, answer: &str) -> String {
        let mut out = String::new();
        // The file that the last heading named, and the one that the whole answer is about.
        let (mut file, mut subject) = (None, None);
        // A cycle's rows leave out the folder that all its files share.
        let mut folder = "";
        let mut lines = answer.lines().peekable();
        while let Some(line) = lines.next() {
            if let (Some(path), Some((indent, number, rest))) =
                (file.as_ref().or(subject.as_ref()), numbered_row(line))
            {
                // Under a subject, a row is an import, and starts with the imported file.
                let (head, tail) = rest.split_at(if file.is_some() {
                    0
                } else {
                    first_column(rest)
                });
                let _ = writeln!(
                    out,
                    "{indent}{PLACE}{path}:{number}{PLACE:#} {}{tail}",
                    self.words(head, "").0
                );
                continue;
            }
            if let Some(path) = self.shown(line) {
                if lines
                    .peek()
                    .is_some_and(|next| numbered_row(next).is_some())
                {
                    file = Some(path);
                } else {
                    let _ = writeln!(out, "{PLACE}{path}{PLACE:#}");
                    (file, subject) = (None, Some(path));
                }
                continue;
            }
            let is_heading = !line.starts_with(' ');
            if is_heading {
                folder = shared_folder(line);
            }
            // A heading may end in a place. On a row only the first column holds places: source
            // text comes last.
            let end = if !is_heading {
                first_column(line)
            } else if folder.is_empty() {
                line.len()
            } else {
                0
            };
            let (head, named) = self.words(&line[..end], folder);
            file = named;
            let _ = writeln!(out, "{head}{}", &line[end..]);
        }
        out
    }

    /// The text with its places rewritten, and the first file that it names without a line.
    fn words(&self, text: &str, folder: &str) -> (String, Option<String>) {
        let (mut out, mut named) = (String::new(), None);
        for word in text.split_inclusive([' ', ',']) {
            let place = word.trim_end_matches([' ', ',']);
            let path = without_lines(place);
            match self.shown(&format!("{folder}{path}")) {
                Some(shown) => {
                    let _ = write!(
                        out,
                        "{PLACE}{shown}{}{PLACE:#}{}",
                        &place[path.len()..],
                        &word[place.len()..]
                    );
                    named = named.or((path == place).then_some(shown));
                }
                None => out.push_str(word),
            }
        }
        (out, named)
    }

    /// How to write `path` here, if it is a file of the project.
    pub fn shown(&self, path: &str) -> Option<String> {
        let file = path
            .contains(['.', '/'])
            .then(|| self.root.join(path))
            .filter(|file| file.is_file())?;
        let shared = self
            .working_directory
            .ancestors()
            .enumerate()
            .take_while(|(_, folder)| folder.starts_with(&self.root));
        let mut relative = shared.filter_map(|(up, folder)| {
            Some(PathBuf::from("../".repeat(up)).join(file.strip_prefix(folder).ok()?))
        });
        Some(
            relative
                .next()
                .unwrap_or_else(|| file.clone())
                .display()
                .to_string(),
        )
    }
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
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '-')
        .strip_suffix(':')
        .unwrap_or(place)
}

/// `shop/`, of `2 files in shop/: a.py, b.py`.
fn shared_folder(heading: &str) -> &str {
    let folder = heading
        .split_once(" files in ")
        .and_then(|(_, rest)| rest.split_once(": "));
    folder
        .map(|(folder, _)| folder)
        .filter(|folder| folder.ends_with('/'))
        .unwrap_or_default()
}

/// The indent, the line or range of lines, and the rest. A bare number at the margin is a count.
fn numbered_row(line: &str) -> Option<(&str, &str, &str)> {
    let row = line.trim_start();
    let (number, rest) = row.split_once(' ')?;
    let indent = &line[..line.len() - row.len()];
    let is_number = number.split('-').all(|part| part.parse::<u32>().is_ok());
    (is_number && (!indent.is_empty() || number.contains('-'))).then_some((indent, number, rest))
}

/// Where a row's first column ends: at two spaces after its indent.
fn first_column(row: &str) -> usize {
    let indent = row.len() - row.trim_start().len();
    row[indent..]
        .find("  ")
        .map_or(row.len(), |column| indent + column)
}
