//! Values in data whose key is on an earlier line: a parent, a section or a column's heading.

use std::ops::Range;

use fgd_facts::path;

use super::names::{self, Naming, leading_key};
use super::values::is_placeholder;

/// How far above a line its parents are looked for.
const PARENT_REACH: usize = 8192;

pub(super) fn find(path: &str, text: &str, lines: Range<usize>, hidden: &mut Vec<Range<usize>>) {
    match path::extension(path) {
        "csv" => find_in_columns(text, lines, ',', hidden),
        "tsv" => find_in_columns(text, lines, '\t', hidden),
        _ => find_below_parents(text, lines, hidden),
    }
}

/// ```yaml
/// passwords:
///   admin: swordfish
/// ```
fn find_below_parents(text: &str, lines: Range<usize>, hidden: &mut Vec<Range<usize>>) {
    let is_kubernetes_secret =
        text.contains("kind: Secret") || text.contains(r#""kind": "Secret""#);
    let mut in_secret_section = false;
    let mut parent: Option<Parent> = None;
    let start = text.floor_char_boundary(lines.start.saturating_sub(PARENT_REACH));
    for (offset, line) in lines_with_offsets(text, start..lines.end) {
        let content = line.trim_start_matches([' ', '\t', '-']);
        if content.is_empty() {
            continue;
        }
        if let Some(section) = line
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            in_secret_section =
                !section.contains(' ') && names::judge(section) == Naming::Credential;
            continue;
        }
        let depth = line.len() - content.len();
        parent.take_if(|parent| parent.depth >= depth);
        let (key, value_start) = leading_key(line).unwrap_or(("", depth));
        let naming = names::judge(key);
        let value = &line[value_start..];
        let is_block = value.starts_with(['|', '>']);
        let is_inherited = parent
            .as_mut()
            .is_some_and(|parent| parent.covers(depth, key));
        if is_inherited || in_secret_section {
            if naming != Naming::Public && !is_placeholder(value.trim_matches(['"', '\'', ','])) {
                hidden.push(offset + value_start..offset + line.len());
            }
            if is_block && let Some(parent) = &mut parent {
                parent.covers_all = true;
            }
        } else if parent.is_none()
            && (naming == Naming::Credential
                || (naming == Naming::Key && is_block)
                || (is_kubernetes_secret && matches!(key, "data" | "stringData")))
        {
            parent = Some(Parent {
                depth,
                child_depth: None,
                covers_all: is_block || key.ends_with('s'),
            });
        }
    }
}

/// A key that names a credential, and has lines below it.
struct Parent {
    depth: usize,
    child_depth: Option<usize>,
    /// It holds free text, or a collection such as `passwords`, at any depth.
    covers_all: bool,
}

impl Parent {
    /// Whether a line below it holds the credential. Far below, as in the schema of a table called
    /// `apiKey`, keys speak for themselves.
    fn covers(&mut self, depth: usize, key: &str) -> bool {
        let is_child = depth <= *self.child_depth.get_or_insert(depth);
        is_child || self.covers_all || matches!(key, "value" | "default")
    }
}

fn find_in_columns(
    text: &str,
    lines: Range<usize>,
    separator: char,
    hidden: &mut Vec<Range<usize>>,
) {
    let headings = text.lines().next().unwrap_or_default();
    let is_secret = |heading| matches!(names::judge(heading), Naming::Credential | Naming::Key);
    let Some(column) = headings.split(separator).position(is_secret) else {
        return;
    };
    for (offset, row) in lines_with_offsets(text, lines).filter(|(offset, _)| *offset > 0) {
        // A quoted cell may hold the separator, so the rest of the row goes too.
        let rest = row.splitn(column + 1, separator).last().unwrap_or_default();
        hidden.push(offset + row.len() - rest.len()..offset + row.len());
    }
}

/// Each line without its trailing white space.
pub(super) fn lines_with_offsets(
    text: &str,
    range: Range<usize>,
) -> impl Iterator<Item = (usize, &str)> {
    let mut next = range.start;
    text[range].split_inclusive('\n').map(move |line| {
        let offset = next;
        next += line.len();
        (offset, line.trim_end())
    })
}
