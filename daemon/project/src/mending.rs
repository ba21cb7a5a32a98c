//! Gets a file that is in the middle of a merge or of an edit to parse, so that one bad place costs
//! no whole class.
//!
//! A mended text has the length and the lines of the original, so every span and line number holds
//! for both.

use std::borrow::Cow;
use std::ops::Range;

use fgd_facts::{Facts, Language, LowerError};

const BRACKETS: [(u8, u8); 3] = [(b'(', b')'), (b'[', b']'), (b'{', b'}')];

/// Blanks the bytes that a parser would take for more than they are.
///
/// One is a NUL, which ends the text for some grammars. The other matters when bytes were
/// `replaced`: in Shift-JIS, GBK and Big5 a character's second byte can be that of `\`, which would
/// escape the quote after it, or join the next line to a comment.
pub(crate) fn without_stray_bytes(text: &str, replaced: bool) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('\0') {
        text = text.replace('\0', " ").into();
    }
    if replaced {
        let mut previous = ' ';
        let blank_second_byte = |character| {
            let follows_non_ascii = !std::mem::replace(&mut previous, character).is_ascii();
            match character {
                '\\' if follows_non_ascii => ' ',
                _ => character,
            }
        };
        text = text.chars().map(blank_second_byte).collect();
    }
    text
}

/// The file's facts. With a syntax error, those of a mended text if there is one; the error is
/// still reported.
pub(crate) fn lower(
    language: &dyn Language,
    text: &str,
    extension: &str,
) -> Result<Facts, LowerError> {
    let facts = language.lower(text, extension)?;
    if facts.syntax_error.is_none() {
        return Ok(facts);
    }
    let lines = lines(text);
    let conflicts = conflicts(&lines);
    let lower_mended = |Mend { bytes, line }| {
        let mut facts = language
            .lower(str::from_utf8(&bytes).ok()?, extension)
            .ok()?;
        Some((facts.syntax_error.replace(line).is_none(), facts))
    };
    let if_clean = |mend| lower_mended(mend).filter(|(is_clean, _)| *is_clean);
    let mended = if conflicts.is_empty() {
        unfinished(text, &lines).and_then(if_clean)
    } else {
        let both_sides = if_clean(merged(text, &conflicts, Conflict::all_but_both_sides));
        both_sides.or_else(|| lower_mended(merged(text, &conflicts, Conflict::all_but_ours)))
    };
    Ok(mended.map_or(facts, |(_, facts)| facts))
}

struct Mend {
    bytes: Vec<u8>,
    /// Where the trouble starts.
    line: u32,
}

#[derive(Clone, Copy)]
struct Line<'t> {
    number: u32,
    start: usize,
    text: &'t str,
}

impl Line<'_> {
    fn end(self) -> usize {
        self.start + self.text.len()
    }

    fn indent(self) -> usize {
        self.text.len() - self.text.trim_ascii_start().len()
    }

    fn starts_with_closer(self) -> bool {
        self.text.trim_ascii_start().starts_with([')', ']', '}'])
    }

    fn is_marker(self, sign: u8) -> bool {
        let rest = self.text.as_bytes().strip_prefix(&[sign; 7]);
        rest.is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
    }
}

/// Those that are not blank.
fn lines(text: &str) -> Vec<Line<'_>> {
    let line = |start: &mut usize, (text, number): (_, u32)| {
        let line = Line {
            number,
            start: *start,
            text,
        };
        *start = line.end();
        Some(line)
    };
    text.split_inclusive('\n')
        .zip(1..)
        .scan(0, line)
        .filter(|line| !line.text.trim_ascii().is_empty())
        .collect()
}

fn blank(bytes: &mut [u8]) {
    bytes
        .iter_mut()
        .filter(|byte| !matches!(byte, b'\n' | b'\r'))
        .for_each(|byte| *byte = b' ');
}

/// The marker lines of one conflict. Our side ends at `base`, which is `middle` unless git wrote
/// the common version.
struct Conflict<'t> {
    first: Line<'t>,
    base: Line<'t>,
    middle: Line<'t>,
    last: Line<'t>,
}

impl Conflict<'_> {
    fn all_but_both_sides(&self) -> Vec<Range<usize>> {
        vec![
            self.first.start..self.first.end(),
            self.base.start..self.middle.end(),
            self.last.start..self.last.end(),
        ]
    }

    fn all_but_ours(&self) -> Vec<Range<usize>> {
        vec![
            self.first.start..self.first.end(),
            self.base.start..self.last.end(),
        ]
    }
}

fn conflicts<'t>(lines: &[Line<'t>]) -> Vec<Conflict<'t>> {
    let mut lines = lines.iter().copied();
    let next = || {
        let first = lines.find(|line| line.is_marker(b'<'))?;
        let base = lines.find(|line| line.is_marker(b'|') || line.is_marker(b'='))?;
        let middle = if base.is_marker(b'=') {
            base
        } else {
            lines.find(|line| line.is_marker(b'='))?
        };
        Some(Conflict {
            first,
            base,
            middle,
            last: lines.find(|line| line.is_marker(b'>'))?,
        })
    };
    std::iter::from_fn(next).collect()
}

fn merged<'t>(
    text: &str,
    conflicts: &[Conflict<'t>],
    left_out: fn(&Conflict<'t>) -> Vec<Range<usize>>,
) -> Mend {
    let mut bytes = text.as_bytes().to_vec();
    conflicts
        .iter()
        .flat_map(left_out)
        .for_each(|range| blank(&mut bytes[range]));
    Mend {
        bytes,
        line: conflicts[0].first.number,
    }
}

/// How many more of each kind of bracket are opened than closed. Those in strings and comments
/// count too: they mostly pair up, and a wrong guess does not parse.
fn surplus(text: &str) -> [isize; 3] {
    let count = |bracket| text.bytes().filter(|&byte| byte == bracket).count() as isize;
    BRACKETS.map(|(opener, closer)| count(opener) - count(closer))
}

/// Mends the line that opens just what the file never closes, and whose indented block ends without
/// a closer.
fn unfinished(text: &str, lines: &[Line<'_>]) -> Option<Mend> {
    let unclosed = surplus(text);
    let kind = unclosed.iter().position(|&count| count > 0)?;
    let (index, end) = block_ends(lines).find(|&(index, end)| {
        !lines
            .get(end)
            .is_some_and(|next| next.starts_with_closer() && next.indent() == lines[index].indent())
            && surplus(lines[index].text) == unclosed
    })?;
    let line = lines[index];
    let mut bytes = text.as_bytes().to_vec();
    if end == index + 1 {
        blank(&mut bytes[line.start..line.end()]);
    } else {
        // The closer takes the place of a space before the next line's text.
        let next = lines.get(end).filter(|next| next.indent() > 0)?;
        bytes[next.start] = BRACKETS[kind].1;
    }
    Some(Mend {
        bytes,
        line: line.number,
    })
}

/// Each line's index with that of the next line that is indented no deeper, inner blocks first.
fn block_ends(lines: &[Line<'_>]) -> impl Iterator<Item = (usize, usize)> {
    let mut open: Vec<usize> = Vec::new();
    let mut ends = Vec::with_capacity(lines.len());
    for end in 0..=lines.len() {
        let indent = lines.get(end).map_or(0, |line| line.indent());
        while let Some(index) = open.pop_if(|index| lines[*index].indent() >= indent) {
            ends.push((index, end));
        }
        open.push(end);
    }
    ends.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_mended_text_is_valid_and_keeps_its_length_and_its_lines() {
        let pieces = [
            "<<<<<<< é\n",
            "||||||| b\n",
            "=======\r\n",
            ">>>>>>> t",
            "\n",
            "\n  ",
            "f(",
            ")",
            "{",
            "}",
            "é",
        ];
        let line_ends = |text: &str| {
            text.match_indices('\n')
                .map(|(at, _)| at)
                .chain([text.len()])
                .collect::<Vec<_>>()
        };
        let mut random = fastrand::Rng::with_seed(1);
        let mut mended = 0;
        for _ in 0..fgd_fixture::fuzz_rounds(3000) {
            let text: String = (0..random.usize(..30))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let lines = lines(&text);
            let mut mends = Vec::new();
            let conflicts = conflicts(&lines);
            mends.extend(unfinished(&text, &lines));
            if !conflicts.is_empty() {
                mends.extend(
                    [Conflict::all_but_ours, Conflict::all_but_both_sides]
                        .map(|it| merged(&text, &conflicts, it)),
                );
            }
            for Mend { bytes, .. } in mends {
                assert_eq!(
                    line_ends(str::from_utf8(&bytes).unwrap()),
                    line_ends(&text),
                    "{text:?}"
                );
                mended += 1;
            }
        }
        assert!(mended > 0);
    }
}
