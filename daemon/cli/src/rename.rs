//! `fgd rename --diff`: edits as a patch that `git apply` takes.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::Context;
use clap::{Arg, ArgAction};
use fgd_edits::Revision;
use fgd_proto::document::escape_controls;
use fgd_proto::rpc::{Answer, FileEdit};
use serde_json::{Map, Value};
use similar::TextDiff;

use super::output::{notice, print, say};
use super::session::Session;

pub const TOOL: &str = "rename";

pub fn diff_switch() -> Arg {
    Arg::new("diff")
        .long("diff")
        .action(ArgAction::SetTrue)
        .conflicts_with_all(["apply", "limit", "offset", "json"])
        .help("Print a patch that `git apply` takes, and write nothing")
}

/// Asks for the edits as if to write them. A patch can be read first, so left-overs do not stop it.
pub fn print_diff(mut arguments: Map<String, Value>, session: &Session) -> anyhow::Result<()> {
    arguments.insert("apply".into(), true.into());
    arguments.entry("include").or_insert("none".into());
    print_edits(&session.plan(TOOL, Value::from(arguments).to_string())?)
}

fn print_edits(answer: &Answer) -> anyhow::Result<()> {
    let mut patch = Vec::new();
    for edit in answer.edits.iter().flat_map(|edits| &edits.files) {
        let revision = Revision::of(Path::new(&answer.root), edit)
            .with_context(|| format!("cannot read {}", escape_controls(&edit.path)))?;
        write_file(edit, &revision, &mut patch)?;
    }
    let left_over = answer.edits.as_ref().map_or(0, |edits| edits.left_over);
    if left_over > 0 {
        notice(format_args!(
            "The patch leaves out {left_over} of the name's occurrences that may be uses. \
             Without --diff they are listed."
        ));
    }
    if !io::stdout().is_terminal() {
        return Ok(print(&patch)?);
    }
    let text = String::from_utf8_lossy(&patch);
    text.lines()
        .try_for_each(|line| say!("{}", escape_controls(line)))
}

fn write_file(edit: &FileEdit, revision: &Revision, out: &mut Vec<u8>) -> io::Result<()> {
    let moves = !edit.new_path.is_empty();
    let new_path = if moves { &edit.new_path } else { &edit.path };
    let old_name = quoted(&format!("a/{}", edit.path));
    let new_name = quoted(&format!("b/{new_path}"));
    writeln!(out, "diff --git {old_name} {new_name}")?;
    if moves {
        writeln!(out, "rename from {}", quoted(&edit.path))?;
        writeln!(out, "rename to {}", quoted(new_path))?;
    }
    writeln!(out, "--- {old_name}\n+++ {new_name}")?;
    // Only a line feed ends a line for git.
    let old_lines = Vec::from_iter(revision.old.split_inclusive(|&byte| byte == b'\n'));
    let new_lines = Vec::from_iter(revision.new.split_inclusive(|&byte| byte == b'\n'));
    let diff = TextDiff::configure()
        .newline_terminated(true)
        .diff_slices(&old_lines, &new_lines);
    diff.unified_diff().to_writer(out)
}

/// The path as git writes it: in C's notation if it holds a character that would mislead.
fn quoted(path: &str) -> String {
    let is_special = |byte: u8| byte.is_ascii_control() || b"\"\\ ".contains(&byte);
    if !path.bytes().any(is_special) {
        return path.to_owned();
    }
    let escape = |byte: u8| match byte {
        _ if is_special(byte) || !byte.is_ascii() => format!("\\{byte:03o}"),
        _ => char::from(byte).into(),
    };
    format!("\"{}\"", String::from_iter(path.bytes().map(escape)))
}
