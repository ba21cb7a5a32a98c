//! Notes as text that a team can read, commit and merge. Each note is a block of its own, with no
//! id or counter.

use std::borrow::Cow;

use fgd_toolkit::line;
use fgd_toolkit::text::clip;

use super::{Anchor, Note};
use fgd_store::time;

const TITLE: &str = "# fgd notes, format ";
const FORMAT: &str = "1";

/// Each note under its present anchor, sorted so that two people's additions seldom meet.
pub fn write<'n>(notes: impl Iterator<Item = (&'n Note, &'n Anchor)>) -> String {
    let mut notes: Vec<_> = notes.collect();
    notes.sort_by_cached_key(|&(note, place)| {
        (
            place.path(),
            place,
            (note.created_at * 1e6).round() as i64,
            note.identity(),
        )
    });
    let mut text = format!("{TITLE}{FORMAT}\n");
    let out = &mut text;
    for (note, place) in notes {
        line!(
            out,
            "\n## {}\nkind: {}\nwritten: {}",
            quoted(&place.to_string()),
            quoted(&note.kind),
            time::exact(note.created_at)
        );
        if !note.source.is_empty() {
            line!(out, "source: {}", quoted(&note.source));
        }
        if *place != note.anchor {
            line!(out, "was: {}", quoted(&note.anchor.to_string()));
        }
        note.code.inspect(|code| line!(out, "code: {code:016x}"));
        // Git and editors rewrite line endings, so a body with a carriage return cannot be written
        // as lines.
        if note
            .body
            .contains(|mark: char| mark.is_control() && mark != '\n' && mark != '\t')
        {
            line!(out, "body: {}", serde_json::json!(note.body));
        } else {
            note.body
                .split('\n')
                .for_each(|text| line!(out, ">{}{text}", if text.is_empty() { "" } else { " " }));
        }
    }
    text
}

/// A value that would not survive on a line by itself is a JSON string.
fn quoted(value: &str) -> Cow<'_, str> {
    let is_plain =
        value == value.trim() && !value.starts_with('"') && !value.contains(char::is_control);
    if is_plain {
        value.into()
    } else {
        serde_json::json!(value).to_string().into()
    }
}

/// All the notes, or the first fault with its line.
pub fn parse(text: &str) -> Result<Vec<Note>, String> {
    let mut blocks: Vec<Block> = Vec::new();
    for (number, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let read = match (
            text.strip_prefix("## "),
            text.strip_prefix(TITLE),
            blocks.last_mut(),
        ) {
            _ if text.trim().is_empty() => Ok(()),
            _ if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"]
                .iter()
                .any(|marker| text.starts_with(marker)) =>
            {
                Err(
                    "a merge conflict is still marked here; keep both sides and delete the marks"
                        .to_owned(),
                )
            }
            (Some(heading), ..) => anchor(heading).map(|place| {
                blocks.push(Block {
                    line: number,
                    place,
                    ..Block::default()
                })
            }),
            (_, Some(format), _) if format.trim() == FORMAT => Ok(()),
            (_, Some(format), _) => Err(format!(
                "this is format {:?}, and this fgd reads {FORMAT}",
                clip(format, 20)
            )),
            (.., Some(block)) => block.read(text),
            (.., None) => Err("a note starts with `## ` and its anchor".to_owned()),
        };
        read.map_err(|fault| format!("line {number}: {fault}"))?;
    }
    blocks.into_iter().map(Block::finish).collect()
}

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
            self.body
                .extend([text.strip_prefix(' ').unwrap_or(text), "\n"]);
            return Ok(());
        }
        let is_repeated = match text.split_once(':').filter(|_| self.body.is_empty()) {
            Some(("kind", value)) => self.kind.replace(unquoted(value)?).is_some(),
            Some(("source", value)) => self.source.replace(unquoted(value)?).is_some(),
            Some(("was", value)) => self.was.replace(anchor(value)?).is_some(),
            Some(("written", value)) => self
                .written
                .replace(
                    time::parse(value.trim()).ok_or("a time is written as 2027-01-31T12:00:00Z")?,
                )
                .is_some(),
            Some(("code", value)) => self
                .code
                .replace(
                    u64::from_str_radix(value.trim(), 16).map_err(|_| "`code` is 16 hex digits")?,
                )
                .is_some(),
            Some(("body", value)) => return unquoted(value).map(|body| self.body = body),
            _ => {
                return Err(
                    "expected `## anchor`, then kind, written, source, was or code, then lines \
                     that start with `>`"
                        .to_owned(),
                );
            }
        };
        if is_repeated {
            Err("this note has that field already".to_owned())
        } else {
            Ok(())
        }
    }

    fn finish(self) -> Result<Note, String> {
        let checked = Note::checked(
            &self.kind.unwrap_or_default(),
            &self.body,
            &self.source.unwrap_or_default(),
        );
        let mut note = checked.map_err(|error| {
            format!(
                "line {}: {}",
                self.line,
                error.message.trim_end_matches('.')
            )
        })?;
        (note.created_at, note.code) = (self.written.unwrap_or_else(time::now), self.code);
        note.anchor = self.was.unwrap_or_else(|| self.place.clone());
        note.trail
            .places
            .extend(Some(self.place).filter(|place| *place != note.anchor));
        Ok(note)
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
    use super::super::anchor::tests::{anchor_like, jumble, rounds};
    use super::*;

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
        (note.created_at, note.code) = (
            random.u64(..1 << 51) as f64 / 1e6,
            random.bool().then(|| random.u64(..)),
        );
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
