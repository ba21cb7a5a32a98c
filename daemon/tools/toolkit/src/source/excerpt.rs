//! Some lines of a file, with credentials masked, cut to a size.

use std::ops::RangeInclusive;

use fgd_search::mask_part;
use serde::Serialize;

use crate::{Document, Format, Place, escape_controls, line};

/// What follows a text's last newline counts as a line, even when it is empty.
#[derive(Serialize)]
pub struct Excerpt {
    pub start_line: usize,
    pub end_line: usize,
    pub content: String,
    pub truncated: bool,
    /// Its only line is too long to give whole.
    #[serde(skip)]
    pub is_clipped: bool,
    /// How many bytes of the answer it takes.
    #[serde(skip)]
    pub size: usize,
}

/// The most that an excerpt may hold.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub lines: usize,
    pub bytes: usize,
    /// The view in which the bytes are counted.
    pub format: Format,
}

impl Allowance {
    fn cost(self, number: usize, line: &str) -> usize {
        let line = escape_controls(line);
        match self.format {
            Format::Json => serde_json::json!(line).to_string().len(),
            Format::Text | Format::Document => numbered(number, &line).len() + 1,
        }
    }
}

fn numbered(number: usize, line: &str) -> String {
    format!("{number}\t{line}")
}

impl Excerpt {
    /// As many of the `wanted` lines as the allowance has room for, and at least a part of one.
    pub fn of(
        file: &str,
        text: &str,
        wanted: RangeInclusive<usize>,
        allowance: Allowance,
    ) -> Excerpt {
        let start_line = *wanted.start();
        let count = allowance.lines.min(wanted.end() + 1 - start_line);
        let start = after_lines(text, start_line - 1);
        let end = start + after_lines(&text[start..], count);
        let end = text.floor_char_boundary(end.min(start + 2 * super::MAX_SOURCE_BYTES));
        let masked = mask_part(file, text, start..end);
        let mut kept = Vec::new();
        let mut room = allowance.bytes;
        let mut is_clipped = false;
        for (number, line) in (start_line..).zip(masked.split('\n').take(count)) {
            let line = line.strip_suffix('\r').unwrap_or(line);
            let cost = allowance.cost(number, line);
            if cost > room {
                is_clipped = kept.is_empty();
                if is_clipped {
                    kept.push(&line[..line.floor_char_boundary(line.len() * room / cost)]);
                    room = 0;
                }
                break;
            }
            room -= cost;
            kept.push(line);
        }
        let end_line = start_line + kept.len() - 1;
        Excerpt {
            start_line,
            end_line,
            content: kept.join("\n"),
            truncated: is_clipped || end_line < *wanted.end(),
            is_clipped,
            size: allowance.bytes - room,
        }
    }

    /// Writes its lines up to `last_wanted`, each after its number, and where the rest is.
    pub fn write(&self, out: &mut Document, file: &str, last_wanted: usize) {
        let lines = (self.start_line..=last_wanted).zip(self.content.split('\n'));
        let lines = Vec::from_iter(lines.map(|(number, line)| numbered(number, line)));
        out.verbatim(lines.join("\n"));
        if self.is_clipped {
            let bytes = self.content.len();
            line!(out, "(line {} is cut after {bytes} bytes)", self.start_line);
        }
        if self.end_line < last_wanted {
            let rest = Place::at(file, format!("{}-{last_wanted}", self.end_line + 1));
            out.line(("(cut; the rest is ", rest, ")"));
        }
    }
}

/// The offset after the first `count` lines.
fn after_lines(text: &str, count: usize) -> usize {
    text.split_inclusive('\n').take(count).map(str::len).sum()
}
