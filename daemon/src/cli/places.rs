//! Turns the places in an answer into `path:line`, which terminals and editors can open.
//!
//! A tool names a file once, relative to the root, and lists numbered rows under it, because a model pays for each
//! word. A person wants the path on each row, and relative to where they stand.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::output::PLACE;

pub struct Places<'a> {
    pub root: &'a Path,
    pub working_directory: &'a Path,
}

impl Places<'_> {
    pub fn link(&self, answer: &str) -> String {
        let mut out = String::new();
        // The file that numbered rows belong to.
        let mut file = None;
        let mut lines = answer.lines().peekable();
        while let Some(line) = lines.next() {
            if let (Some(file), Some((indent, number, rest))) = (&file, numbered_row(line)) {
                let _ = writeln!(out, "{indent}{PLACE}{file}:{number}{PLACE:#} {rest}");
                continue;
            }
            file = self.shown(line);
            if file.is_some() && lines.peek().is_some_and(|next| numbered_row(next).is_some()) {
                continue;
            }
            // Two spaces end a column, and only the first columns hold places: source text comes last.
            let (head, tail) = line.split_at(end_of_places(line));
            for word in head.split_inclusive([' ', ',']) {
                let place = word.trim_end_matches([' ', ',']);
                let path =
                    place.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').strip_suffix(':').unwrap_or(place);
                match self.shown(path) {
                    Some(shown) => {
                        let _ = write!(out, "{PLACE}{shown}{}{PLACE:#}{}", &place[path.len()..], &word[place.len()..]);
                        file = file.or((path == place).then_some(shown));
                    }
                    None => out.push_str(word),
                }
            }
            let _ = writeln!(out, "{tail}");
        }
        out
    }

    /// How to write `path` here, if it is a file of the project.
    fn shown(&self, path: &str) -> Option<String> {
        let file = path.contains(['.', '/']).then(|| self.root.join(path)).filter(|file| file.is_file())?;
        let shared =
            self.working_directory.ancestors().enumerate().take_while(|(_, folder)| folder.starts_with(self.root));
        let mut relative = shared
            .filter_map(|(up, folder)| Some(PathBuf::from("../".repeat(up)).join(file.strip_prefix(folder).ok()?)));
        Some(relative.next().unwrap_or_else(|| file.clone()).display().to_string())
    }
}

/// The indent, the line or range of lines, and the rest. A bare number at the margin is a count.
fn numbered_row(line: &str) -> Option<(&str, &str, &str)> {
    let row = line.trim_start();
    let (number, rest) = row.split_once(' ')?;
    let indent = &line[..line.len() - row.len()];
    let is_number = number.split('-').all(|part| part.parse::<u32>().is_ok());
    (is_number && (!indent.is_empty() || number.contains('-'))).then_some((indent, number, rest))
}

/// A heading at the margin may end in a place. On an indented row, places come in the first column.
fn end_of_places(line: &str) -> usize {
    let indent = line.len() - line.trim_start().len();
    line[indent..].find("  ").filter(|_| indent > 0).map_or(line.len(), |column| indent + column)
}
