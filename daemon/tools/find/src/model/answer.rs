//! The files and ranges that a model claims, checked against the project.

use std::sync::LazyLock;

use fgd_search::mask_credentials;
use fgd_toolkit::text::{QUOTE_WIDTH, clip};
use regex::Regex;
use serde_json::Value;

use super::commands::number;
use super::reply::pattern;
use super::workspace::Workspace;
use crate::report::{FoundFile, Quote};

const MOST_CLAIMS: usize = 200;
const RANGES_PER_FILE: usize = 12;
const QUOTES_PER_FILE: usize = 3;

#[derive(Debug, PartialEq)]
pub(super) struct Claim {
    /// As the model wrote it.
    pub path: String,
    pub ranges: Vec<(u32, u32)>,
}

impl Claim {
    pub fn of_command(command: &Value) -> Option<Claim> {
        let range = number(&command["end_line"])
            .map(|last| (number(&command["start_line"]).unwrap_or(1), last));
        Some(Claim {
            path: command["file"].as_str()?.to_owned(),
            ranges: range.into_iter().collect(),
        })
    }
}

/// The `<file>` elements of an answer.
pub(super) fn claims(answer: &str) -> Vec<Claim> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^\s+path\s*=\s*(?:"([^"]+)"|'([^']+)')"#));
    static RANGE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"<range>\s*L?([0-9]+)(?:\s*-\s*L?([0-9]+))?\s*</range>"));
    let range = |found: regex::Captures<'_>| {
        let first: u32 = found[1].parse().ok()?;
        let last: u32 = found.get(2).or(found.get(1))?.as_str().parse().ok()?;
        Some((first.min(last), first.max(last)))
    };
    let claim = |element: &str| {
        let (_, [path]) = PATH.captures(element)?.extract();
        Some(Claim {
            path: path.to_owned(),
            ranges: RANGE.captures_iter(element).filter_map(range).collect(),
        })
    };
    answer
        .split("<file")
        .skip(1)
        .take(MOST_CLAIMS)
        .filter_map(claim)
        .collect()
}

/// Whether the model says that nothing fits.
pub(super) fn is_empty(answer: &str) -> bool {
    let compact: String = answer.split_whitespace().collect();
    compact.is_empty() || compact.contains("<ANSWER></ANSWER>") || compact.contains("<ANSWER/>")
}

/// The files that a text names in passing.
pub(super) fn mentions(text: &str) -> Vec<Claim> {
    static MENTION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"/codebase/[^\s"'`<>():,]+\.[A-Za-z0-9]+"#));
    MENTION
        .find_iter(text)
        .take(MOST_CLAIMS)
        .map(|path| Claim {
            path: path.as_str().into(),
            ranges: Vec::new(),
        })
        .collect()
}

/// The first `limit` of the files that exist and are permitted, each once, with the ranges that lie
/// in it.
pub(super) fn verify(workspace: Workspace<'_>, claims: &[Claim], limit: usize) -> Vec<FoundFile> {
    let mut merged: Vec<Claim> = Vec::new();
    for claim in claims {
        let Ok(path) = workspace.resolve(&claim.path) else {
            continue;
        };
        match merged.iter_mut().find(|known| known.path == path) {
            Some(known) => known.ranges.extend(&claim.ranges),
            None => merged.push(Claim {
                path,
                ranges: claim.ranges.clone(),
            }),
        }
    }
    merged
        .iter()
        .filter_map(|claim| describe(workspace, claim))
        .take(limit)
        .collect()
}

fn describe(workspace: Workspace<'_>, Claim { path, ranges }: &Claim) -> Option<FoundFile> {
    let file = workspace.read_unmasked(path).ok()?;
    let text = mask_credentials(path, &file.text);
    let lines: Vec<_> = text.lines().collect();
    let ranges = ranges
        .iter()
        .map(|&(first, last)| (first.max(1), last.min(lines.len() as u32)));
    let ranges = ranges
        .filter(|(first, last)| first <= last)
        .take(RANGES_PER_FILE);
    let mut found = FoundFile::new(path, ranges.collect(), Vec::new());

    // The index's lines do not fit a file that has changed since the search began.
    let source = if file.changed {
        None
    } else {
        workspace.scope.context.graph().file(path)
    };
    for &(first, last) in found.ranges.iter().take(QUOTES_PER_FILE) {
        let symbols = || source.iter().flat_map(|source| source.symbols());
        let declared = symbols().find(|symbol| (first..=last).contains(&symbol.detail().line));
        let around = || {
            symbols().rfind(|symbol| {
                (symbol.detail().first_line..=symbol.detail().last_line).contains(&first)
            })
        };
        let text_of = |line: u32| lines.get(line as usize - 1).map_or("", |text| text.trim());
        let line = declared
            .map(|symbol| symbol.detail().line)
            .or((first..=last).find(|&line| !text_of(line).is_empty()));
        let symbol = declared
            .or_else(around)
            .map(|symbol| symbol.qualified_name());
        found.quotes.extend(line.map(|line| Quote {
            symbol,
            line,
            text: clip(text_of(line), QUOTE_WIDTH).into_owned(),
        }));
    }
    Some(found)
}
