//! The read-only commands that a model may run. All run in this process, on the files of the
//! [`Workspace`].

mod contents;
mod index;
mod listings;

use fgd_toolkit::text::clip;
use serde_json::Value;

use super::prompt;
use super::workspace::{VIRTUAL_ROOT, Workspace};
use crate::options::Limits;

const NO_MATCHES: &str = "(no matches)";
const KEYWORD_LENGTHS: std::ops::RangeInclusive<usize> = 3..=200;
const MOST_KEYWORDS: usize = 12;

/// A command's output, or what was wrong with it.
type Output = Result<String, String>;

#[derive(Clone, Copy)]
struct Command<'a> {
    workspace: Workspace<'a>,
    arguments: &'a Value,
    /// Output past this is cut, so a command can stop there.
    most_lines: usize,
}

/// Runs a round's commands side by side, and adds each `rg` pattern that matched to `keywords`.
pub(super) fn run_all(
    workspace: Workspace<'_>,
    commands: &[(String, Value)],
    limits: Limits,
    keywords: &mut Vec<String>,
) -> String {
    let mut outputs = std::thread::scope(|threads| {
        let commands = commands.iter().take(limits.commands);
        let commands = commands.map(|(_, arguments)| Command {
            workspace,
            arguments,
            most_lines: limits.result_lines,
        });
        let running: Vec<_> = commands
            .map(|command| threads.spawn(move || command.run()))
            .collect();
        let finished = running.into_iter().map(|thread| {
            thread
                .join()
                .unwrap_or_else(|_| Err("the command failed".into()))
        });
        finished.collect::<Vec<_>>()
    });
    outputs.resize(
        commands.len(),
        Err(format!("a round runs {} commands at most", limits.commands)),
    );

    let mut reply = String::new();
    for ((key, arguments), output) in commands.iter().zip(outputs) {
        let has_matched =
            arguments["type"] == "rg" && output.as_ref().is_ok_and(|output| output != NO_MATCHES);
        if has_matched
            && let Some(pattern) = arguments["pattern"].as_str()
            && KEYWORD_LENGTHS.contains(&pattern.len())
            && !keywords.iter().any(|known| known == pattern)
        {
            keywords.push(pattern.to_owned());
        }
        let output = output.unwrap_or_else(|error| format!("Error: {error}"));
        reply += &format!(
            "<{key}_result>\n{}\n</{key}_result>",
            truncate(&output, limits)
        );
    }
    keywords.truncate(MOST_KEYWORDS);
    if reply.is_empty() {
        prompt::NO_COMMAND.to_owned()
    } else {
        reply
    }
}

fn truncate(output: &str, limits: Limits) -> String {
    let mut lines = output.lines();
    let mut kept: Vec<_> = lines
        .by_ref()
        .take(limits.result_lines)
        .map(|line| clip(line, limits.line_chars))
        .collect();
    kept.extend(lines.next().map(|_| "... (lines truncated) ...".into()));
    kept.join("\n")
}

impl<'a> Command<'a> {
    fn run(self) -> Output {
        let output = match self.text("type")? {
            "rg" => contents::rg(self),
            "readfile" => contents::readfile(self),
            "tree" => listings::tree(self),
            "ls" => listings::ls(self),
            "glob" => listings::glob(self),
            "symbol" => index::symbol(self),
            "callers" => index::callers(self),
            "search" => index::search(self),
            other => Err(format!("there is no command {other:?}")),
        }?;
        Ok(if output.is_empty() {
            NO_MATCHES.to_owned()
        } else {
            output
        })
    }

    fn text(self, name: &str) -> Result<&'a str, String> {
        self.arguments[name]
            .as_str()
            .ok_or_else(|| format!("`{name}` is required, as a string"))
    }

    /// A list of strings, or one alone.
    fn texts(self, name: &str) -> impl Iterator<Item = &'a str> {
        let value = &self.arguments[name];
        value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
            .iter()
            .filter_map(Value::as_str)
    }

    /// The root-relative `path` argument; the whole workspace if there is none.
    fn path(self) -> Result<String, String> {
        self.workspace
            .resolve(self.text("path").unwrap_or(VIRTUAL_ROOT))
    }
}

/// Models also write numbers as strings.
pub(super) fn number(value: &Value) -> Option<u32> {
    value
        .as_u64()
        .map(|number| number.min(u32::MAX.into()) as u32)
        .or_else(|| value.as_str()?.parse().ok())
}
