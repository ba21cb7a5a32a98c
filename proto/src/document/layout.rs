//! From a document to text.

use std::borrow::Cow;
use std::fmt::{self, Display};

use super::{Block, Document, Hint, Place, Span};

/// How one kind of reader is shown places and hints. What it is given holds no control character.
pub trait Style {
    /// Whether a group of rows names its file once, above them, and not on each row.
    const GROUPS_ROWS: bool;

    fn place(&self, place: &Place) -> String;
    fn hint(&self, hint: &Hint) -> String;
}

/// The compact text that a model reads.
struct Compact;

impl Style for Compact {
    const GROUPS_ROWS: bool = true;

    fn place(&self, place: &Place) -> String {
        let path = place.path.get(place.known_prefix..).unwrap_or(&place.path);
        let has_both = !path.is_empty() && !place.lines.is_empty();
        format!("{path}{}{}", if has_both { ":" } else { "" }, place.lines)
    }

    fn hint(&self, hint: &Hint) -> String {
        let argument = |(name, value): &(String, String)| match value.as_str() {
            "" => name.clone(),
            value => format!("{name}={value}"),
        };
        let arguments = Vec::from_iter(hint.arguments.iter().map(argument)).join(", ");
        match &hint.tool {
            Some(tool) if arguments.is_empty() => tool.clone(),
            Some(tool) => format!("{tool}({arguments})"),
            None => arguments,
        }
    }
}

impl Document {
    /// The text, without a final newline.
    pub fn lay_out<S: Style>(&self, style: &S) -> String {
        let mut text = String::with_capacity(2048);
        let mut group = None;
        for block in &self.blocks {
            let previous_group = group.take();
            match block {
                Block::Line(spans) => write_spans(&mut text, spans, style),
                Block::Row(place, spans) => {
                    let mut place = place.escaped();
                    if S::GROUPS_ROWS {
                        if previous_group.as_ref() != Some(&place.path) {
                            text.extend([&place.path, "\n"]);
                        }
                        place.known_prefix = place.path.len();
                    }
                    text.extend(["  ", &style.place(&place), " "]);
                    write_spans(&mut text, spans, style);
                    group = Some(place.path);
                }
                Block::Verbatim(source) => {
                    let lines = Vec::from_iter(source.split('\n').map(escape_controls));
                    text.push_str(&lines.join("\n"));
                }
            }
            text.push('\n');
        }
        text.truncate(text.trim_end_matches('\n').len());
        text
    }

    /// Drops the end, so that the compact text takes at most `bytes`.
    pub fn truncate(&mut self, bytes: usize) {
        let size = |blocks: &[Block]| {
            let blocks = blocks.to_vec();
            Document { blocks }.to_string().len()
        };
        let lengths = Vec::from_iter(1..=self.blocks.len());
        let whole_blocks = lengths.partition_point(|&count| size(&self.blocks[..count]) <= bytes);
        let cut_off = self.blocks.split_off(whole_blocks);
        // One huge block, such as a minified line, is cut inside.
        let room = bytes.saturating_sub(size(&self.blocks) + 1);
        if room > bytes / 2 {
            let blocks = cut_off.into_iter().take(1).collect();
            let text = Document { blocks }.to_string();
            self.verbatim(&text[..text.floor_char_boundary(room)]);
        }
    }
}

impl Display for Document {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.lay_out(&Compact))
    }
}

fn write_spans(text: &mut String, spans: &[Span], style: &impl Style) {
    for span in spans {
        match span {
            Span::Text(words) => text.push_str(&escape_controls(words)),
            Span::Place(place) => text.push_str(&style.place(&place.escaped())),
            Span::Hint(hint) => text.push_str(&escape_controls(&style.hint(hint))),
        }
    }
}

impl Place {
    fn escaped(&self) -> Place {
        let prefix = self.path.get(..self.known_prefix).unwrap_or_default();
        Place {
            path: escape_controls(&self.path).into_owned(),
            lines: escape_controls(&self.lines).into_owned(),
            known_prefix: escape_controls(prefix).len(),
        }
    }
}

/// The text with each character that could end a line or command a terminal written as an escape,
/// such as `\n` or `\u{1b}`. Tabs stay.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| {
        (character.is_control() && character != '\t')
            || matches!(character, '\u{2028}' | '\u{2029}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unsafe(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_one_file_share_a_heading_until_a_line_parts_them() {
        let mut out = Document::default();
        out.row(Place::at("a.py", 1), "one");
        out.row(Place::at("a.py", 2), "two");
        out.line(("more: ", Hint::default().with("offset", 2)));
        out.row(Place::at("a.py", 3), Place::at("x/b.py", 4).under("x/"));
        assert_eq!(
            out.to_string(),
            "a.py\n  1 one\n  2 two\nmore: offset=2\na.py\n  3 b.py:4"
        );
    }

    #[test]
    fn no_part_can_add_a_line_or_command_a_terminal() {
        let hostile = "a\n9 callers\r\u{1b}[2J\u{9b}\u{2028}";
        let mut out = Document::default();
        out.line((hostile, Place::file(hostile), Hint::tool(hostile)));
        out.row(Place::at(hostile, 1), hostile);
        out.verbatim("\tx\u{1b}\ny");
        let text = out.to_string();
        assert_eq!(text.lines().count(), 5, "{text}");
        assert!(!text.contains(['\r', '\u{1b}', '\u{9b}', '\u{2028}']));
        assert!(text.ends_with("\tx\\u{1b}\ny"), "{text}");
    }

    #[test]
    fn a_cut_falls_between_lines_unless_one_is_huge() {
        let mut rows = Document::default();
        (0..100).for_each(|_| rows.line("漢字 row"));
        rows.truncate(30);
        assert_eq!(rows.to_string(), "漢字 row\n漢字 row");
        let mut huge = Document::from("漢".repeat(100));
        huge.truncate(11);
        assert_eq!(huge.to_string(), "漢漢漢");
    }
}
