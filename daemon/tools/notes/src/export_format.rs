//! Notes as text that a team can read, commit and merge. Each note is a block of its own, with no
//! id or counter.

use std::borrow::Cow;

use fgd_toolkit::text::clip;
use fgd_toolkit::{Format, Reply};

use crate::{Anchor, Note};
use fgd_store::time;

const TITLE: &str = "# fgd notes, format ";
const FORMAT: &str = "1";
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// Each note under its present anchor, sorted so that two people's additions seldom meet.
pub fn write<'n>(notes: impl Iterator<Item = (&'n Note, &'n Anchor)>) -> String {
    let mut notes: Vec<_> = notes.collect();
    notes.sort_by_cached_key(|&(note, place)| {
        let microseconds = (note.created_at * 1e6).round() as i64;
        (place.path(), place, microseconds, note.identity())
    });
    let mut text = format!("{TITLE}{FORMAT}\n");
    for (note, place) in notes {
        write_note(note, place, &mut text);
    }
    text
}

fn write_note(note: &Note, place: &Anchor, out: &mut String) {
    *out += &format!("\n## {}\n", quoted(&place.to_string()));
    *out += &format!("kind: {}\n", quoted(&note.kind));
    *out += &format!("written: {}\n", time::exact(note.created_at));
    if !note.source.is_empty() {
        *out += &format!("source: {}\n", quoted(&note.source));
    }
    if *place != note.anchor {
        *out += &format!("was: {}\n", quoted(&note.anchor.to_string()));
    }
    if let Some(code) = note.code {
        *out += &format!("code: {code:016x}\n");
    }
    // Git and editors rewrite line endings, so a body with a carriage return cannot be written as
    // lines.
    let needs_escapes = |mark: char| mark.is_control() && mark != '\n' && mark != '\t';
    if note.body.contains(needs_escapes) {
        *out += &format!("body: {}\n", json_string(&note.body));
        return;
    }
    for text in note.body.split('\n') {
        let space = if text.is_empty() { "" } else { " " };
        *out += &format!(">{space}{text}\n");
    }
}

/// A value that would not survive on a line by itself is a JSON string.
fn quoted(value: &str) -> Cow<'_, str> {
    let is_plain =
        value == value.trim() && !value.starts_with('"') && !value.contains(char::is_control);
    if is_plain {
        value.into()
    } else {
        json_string(value).into()
    }
}

/// With every control character escaped, since an export may go to a terminal.
fn json_string(value: &str) -> String {
    Reply::json(&value.into()).into_text(Format::Json)
}

/// All the notes, or the first fault with its line.
pub fn parse(text: &str) -> Result<Vec<Note>, String> {
    let mut blocks = Vec::new();
    for (number, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        read_line(text, number, &mut blocks).map_err(|fault| format!("line {number}: {fault}"))?;
    }
    blocks.into_iter().map(Block::finish).collect()
}

fn read_line(text: &str, number: usize, blocks: &mut Vec<Block>) -> Result<(), String> {
    if text.trim().is_empty() {
        return Ok(());
    }
    if CONFLICT_MARKERS
        .iter()
        .any(|marker| text.starts_with(marker))
    {
        return Err(
            "a merge conflict is still marked here; keep both sides and delete the marks".into(),
        );
    }
    if let Some(heading) = text.strip_prefix("## ") {
        blocks.push(Block {
            line: number,
            place: anchor(heading)?,
            ..Block::default()
        });
        return Ok(());
    }
    match text.strip_prefix(TITLE) {
        Some(format) if format.trim() == FORMAT => Ok(()),
        Some(format) => Err(format!(
            "this is format {:?}, and this fgd reads {FORMAT}",
            clip(format, 20)
        )),
        None => blocks
            .last_mut()
            .ok_or("a note starts with `## ` and its anchor")?
            .read(text),
    }
}

/// The lines of one note, as far as they are read.
#[derive(Default)]
struct Block {
    line: usize,
    place: Anchor,
    was: Option<Anchor>,
    kind: Option<String>,
    source: Option<String>,
    written: Option<f64>,
    code: Option<u64>,
    body: String,
}

impl Block {
    fn read(&mut self, text: &str) -> Result<(), String> {
        if let Some(text) = text.strip_prefix('>') {
            self.body.push_str(text.strip_prefix(' ').unwrap_or(text));
            self.body.push('\n');
            return Ok(());
        }
        // The fields come before the body.
        let field = if self.body.is_empty() {
            text.split_once(':')
        } else {
            None
        };
        match field {
            Some(("kind", value)) => set_once(&mut self.kind, unquoted(value)?),
            Some(("source", value)) => set_once(&mut self.source, unquoted(value)?),
            Some(("was", value)) => set_once(&mut self.was, anchor(value)?),
            Some(("written", value)) => {
                let time =
                    time::parse(value.trim()).ok_or("a time is written as 2027-01-31T12:00:00Z")?;
                set_once(&mut self.written, time)
            }
            Some(("code", value)) => {
                let code =
                    u64::from_str_radix(value.trim(), 16).map_err(|_| "`code` is 16 hex digits")?;
                set_once(&mut self.code, code)
            }
            Some(("body", value)) => {
                self.body = unquoted(value)?;
                Ok(())
            }
            _ => Err(
                "expected `## anchor`, then kind, written, source, was or code, then lines \
                      that start with `>`"
                    .into(),
            ),
        }
    }

    fn finish(self) -> Result<Note, String> {
        let kind = self.kind.unwrap_or_default();
        let source = self.source.unwrap_or_default();
        let mut note = Note::checked(&kind, &self.body, &source).map_err(|error| {
            format!(
                "line {}: {}",
                self.line,
                error.message.trim_end_matches('.')
            )
        })?;
        note.created_at = self.written.unwrap_or_else(time::now);
        note.code = self.code;
        note.anchor = self.was.unwrap_or_else(|| self.place.clone());
        if self.place != note.anchor {
            note.trail.places.push(self.place);
        }
        Ok(note)
    }
}

fn set_once<T>(field: &mut Option<T>, value: T) -> Result<(), String> {
    match field.replace(value) {
        Some(_) => Err("this note has that field already".into()),
        None => Ok(()),
    }
}

fn anchor(value: &str) -> Result<Anchor, String> {
    let expected = "an anchor is project:, module:DIR, file:PATH or symbol:PATH#NAME, with a \
         path below the root";
    Anchor::parse(&unquoted(value)?).ok_or_else(|| expected.to_owned())
}

fn unquoted(value: &str) -> Result<String, String> {
    match value.trim() {
        json if json.starts_with('"') => serde_json::from_str(json)
            .map_err(|_| "a value in quotes must be one JSON string".to_owned()),
        plain => Ok(plain.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anchor::tests::{anchor_like, jumble, rounds};

    const PIECES: [&str; 18] = [
        "word",
        " ",
        "\n",
        "\r",
        "\r\n",
        "\t",
        "\0",
        "\"",
        "\\",
        ">",
        ">>>>>>> ",
        "=======",
        "## project:",
        "kind: todo",
        "é🛒",
        "\u{2028}",
        "\u{feff}",
        TITLE,
    ];

    fn random_note(random: &mut fastrand::Rng) -> Option<Note> {
        let mut note = Note::checked(
            "adr",
            &jumble(&PIECES, 8, random),
            &jumble(&PIECES, 2, random),
        )
        .ok()?;
        note.anchor = Anchor::parse(&anchor_like(random))?;
        note.trail
            .places
            .extend(Anchor::parse(&anchor_like(random)).filter(|place| *place != note.anchor));
        note.created_at = random.u64(..1 << 51) as f64 / 1e6;
        note.code = random.bool().then(|| random.u64(..));
        Some(note)
    }

    fn text_of(notes: &[Note]) -> String {
        write(
            notes
                .iter()
                .map(|note| (note, note.places().last().unwrap())),
        )
    }

    #[test]
    fn any_notes_are_read_back_as_written_with_either_line_ending() {
        for seed in 0..rounds() {
            let random = &mut fastrand::Rng::with_seed(seed);
            let notes: Vec<_> = (0..4).filter_map(|_| random_note(random)).collect();
            let text = if random.bool() {
                text_of(&notes)
            } else {
                text_of(&notes).replace('\n', "\r\n")
            };
            let read = parse(&text).unwrap_or_else(|fault| panic!("{fault} in {text}"));
            assert!(
                read.len() == notes.len() && notes.iter().all(|note| read.contains(note)),
                "{text}"
            );
        }
    }

    #[test]
    fn a_mangled_file_gives_a_line_number_or_notes_that_can_be_written_again() {
        for seed in 0..rounds() {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut text = text_of(
                &(0..4)
                    .filter_map(|_| random_note(random))
                    .collect::<Vec<_>>(),
            );
            let from = text.floor_char_boundary(random.usize(..text.len()));
            text.replace_range(
                from..text.floor_char_boundary(from + random.usize(..30)),
                &jumble(&PIECES, 3, random),
            );
            match parse(&text) {
                Ok(notes) => assert_eq!(
                    parse(&text_of(&notes)).map(|again| again.len()),
                    Ok(notes.len()),
                    "{text}"
                ),
                Err(fault) => assert!(fault.starts_with("line "), "{fault}"),
            }
        }
    }
}
