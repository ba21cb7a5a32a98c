//! The two views of a result, each with the reasons why it may not be the whole truth, and within a
//! size limit.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::{Value, json};

use crate::text::{counted, joined};
use crate::{Context, Format, Settings, line};

/// Well under the 25,000 tokens at which clients refuse an answer.
pub const MAX_ANSWER_BYTES: usize = 48_000;

/// A tool's result. It serialises to a JSON object.
pub trait Answer: Serialize {
    /// Writes the compact text view, a line at a time.
    fn write_text(&self, out: &mut String);

    /// Whether a skipped or partly parsed file could change it, as it could any list of callers.
    fn rests_on_every_file(&self) -> bool {
        false
    }
}

/// The answer in the connection's format, with its root and caveats.
pub fn render(answer: &impl Answer, context: &Context<'_>) -> String {
    cut(
        view(answer, Some(context), context.settings.format),
        context.settings.format,
    )
}

/// Renders an answer that is about no project.
pub fn render_plain(answer: &impl Answer, settings: &Settings) -> String {
    cut(view(answer, None, settings.format), settings.format)
}

/// Renders `page(limit)`, with a lower limit if that is too long, so that the offset it gives for
/// the rest is true.
pub fn render_page<A: Answer>(
    limit: usize,
    context: &Context<'_>,
    page: impl Fn(usize) -> A,
) -> String {
    // No row is shorter than this, so no more can fit.
    let mut limit = limit.min(MAX_ANSWER_BYTES / 24);
    loop {
        let rendered = view(&page(limit), Some(context), context.settings.format);
        if rendered.len() <= MAX_ANSWER_BYTES || limit <= 1 {
            return cut(rendered, context.settings.format);
        }
        limit = (limit * (MAX_ANSWER_BYTES * 9 / 10) / rendered.len()).max(1);
    }
}

fn view(answer: &impl Answer, context: Option<&Context<'_>>, format: Format) -> String {
    #[derive(Serialize)]
    struct Whole<'a, A> {
        #[serde(flatten)]
        answer: &'a A,
        /// Last, because serialising the answer can find that a file has changed.
        #[serde(flatten)]
        caveats: Option<Caveats<'a>>,
    }
    let caveats = context.map(|context| Caveats {
        context,
        every_file: answer.rests_on_every_file(),
    });
    if format == Format::Json {
        return serde_json::to_string(&Whole { answer, caveats })
            .expect("an answer is an object with string keys");
    }
    let mut text = String::with_capacity(2048);
    answer.write_text(&mut text);
    if let Some(Caveats {
        context,
        every_file,
    }) = caveats
    {
        // They come first, where a cut cannot take them.
        let mut head = String::new();
        context.write_caveats(&mut head, every_file);
        text.insert_str(0, &head);
    }
    text.truncate(text.trim_end_matches('\n').len());
    text
}

impl Context<'_> {
    /// The lines that qualify an answer or a miss. `every_file` is [`Answer::rests_on_every_file`].
    pub fn write_caveats(&self, out: &mut String, every_file: bool) {
        let root = self.project.root().display();
        if !self.subfolder.is_empty() {
            line!(out, "root {root} (narrowed to {}/)", self.subfolder);
        } else if self.other_root {
            line!(out, "root {root}");
        }
        self.warnings(every_file)
            .iter()
            .for_each(|warning| line!(out, "{warning}"));
        if self.settings.debug {
            line!(out, "refresh {}", self.refresh());
        }
    }

    fn warnings(&self, every_file: bool) -> Vec<String> {
        let mut warnings: Vec<_> = self
            .view
            .incompleteness()
            .into_iter()
            .chain(self.view.notices.clone())
            .collect();
        let counts = &self.snapshot().counts;
        let gaps = [
            (counts.skipped, "skipped"),
            (counts.partly_parsed, "partly parsed"),
        ];
        let gaps = gaps.iter().filter(|(count, _)| *count > 0);
        if every_file && gaps.clone().next().is_some() {
            let gaps =
                joined(gaps.map(|(count, what)| format!("{} {what}", counted(*count, "file"))));
            warnings.push(format!(
                "{gaps} (see project_overview): uses there may be missing"
            ));
        }
        let changed = self.changed_files();
        if !changed.is_empty() {
            warnings.push(format!(
                "changed during this call, so not quoted; ask again: {}",
                joined(changed.iter().take(5))
            ));
        }
        warnings
    }

    fn refresh(&self) -> Value {
        let mut refresh = json!(self.view.refresh.unwrap_or_default());
        if let Some(hint) = self.view.incompleteness() {
            refresh["pending_files"] = self.view.pending_files.into();
            refresh["hint"] = hint.into();
        }
        refresh
    }
}

struct Caveats<'a> {
    context: &'a Context<'a>,
    every_file: bool,
}

impl Serialize for Caveats<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (context, view) = (self.context, &self.context.view);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("root", &context.project.root().to_string_lossy())?;
        if !context.subfolder.is_empty() {
            map.serialize_entry("subfolder", context.subfolder)?;
        }
        if !view.complete {
            map.serialize_entry("incomplete", &true)?;
        }
        let did_work = view
            .refresh
            .is_some_and(|refresh| refresh.parsed + refresh.deleted + refresh.errors > 0);
        if context.settings.debug || !view.complete || did_work {
            map.serialize_entry("refresh", &context.refresh())?;
        }
        let counts = &view.snapshot.counts;
        for (key, count) in [
            ("skipped_files", counts.skipped),
            ("partly_parsed_files", counts.partly_parsed),
        ] {
            if self.every_file && count > 0 {
                map.serialize_entry(key, &count)?;
            }
        }
        let warnings = context.warnings(self.every_file);
        if !warnings.is_empty() {
            map.serialize_entry("warnings", &warnings)?;
        }
        map.end()
    }
}

/// The last resort for an answer that is too long and has no pages.
fn cut(mut rendered: String, format: Format) -> String {
    if rendered.len() <= MAX_ANSWER_BYTES {
        return rendered;
    }
    let notice = format!(
        "cut from {} bytes; ask with a lower limit or a narrower question",
        rendered.len()
    );
    let room = MAX_ANSWER_BYTES - 2 * notice.len();
    if format == Format::Text {
        let end = rendered.floor_char_boundary(room);
        rendered.truncate(
            rendered[..end]
                .rfind('\n')
                .filter(|&newline| newline > room / 2)
                .unwrap_or(end),
        );
        return format!("{rendered}\n({notice})");
    }
    let mut value: Value = serde_json::from_str(&rendered).expect("it was written as JSON");
    shrink(&mut value, room);
    value["truncated"] = true.into();
    value["cut"] = notice.into();
    value.to_string()
}

/// Drops the ends of the longest lists and strings until the value takes about `room` bytes at
/// most.
fn shrink(value: &mut Value, room: usize) {
    let size = |value: &Value| value.to_string().len();
    match value {
        Value::String(text) => {
            while size(&text.as_str().into()) > room.max(2) {
                text.truncate(text.floor_char_boundary((text.len() * 3 / 4).min(room)));
            }
        }
        Value::Array(items) => {
            let mut used = 2;
            let fitting = items.iter().take_while(|item| {
                used += size(item) + 1;
                used <= room
            });
            let fitting = fitting.count();
            items.truncate(fitting.max(1));
            if let (0, Some(first)) = (fitting, items.first_mut()) {
                shrink(first, room.saturating_sub(2));
            }
        }
        Value::Object(entries) => {
            // Small entries stay whole; the large ones share what is left.
            let mut sized: Vec<_> = entries
                .iter()
                .map(|(key, value)| (size(value), key.clone()))
                .collect();
            sized.sort();
            let (mut left, mut dropped) =
                (room.saturating_sub(2), rustc_hash::FxHashSet::default());
            for (index, (bytes, key)) in sized.iter().enumerate() {
                let (entry, overhead) = (&mut entries[key.as_str()], key.len() + 4);
                let share = (left / (sized.len() - index))
                    .saturating_sub(overhead)
                    .max(256);
                if *bytes > share {
                    shrink(entry, share);
                }
                match left.checked_sub(size(entry) + overhead) {
                    Some(rest) => left = rest,
                    None => _ = dropped.insert(key),
                }
            }
            entries.retain(|key, _| !dropped.contains(key));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_that_is_cut_stays_json_and_keeps_its_small_keys() {
        let rows: Vec<_> = (0..20_000).map(|row| json!({"row": row})).collect();
        let by_path: serde_json::Map<_, _> = (0..9000)
            .map(|file| (format!("src/{file}.py"), "added".into()))
            .collect();
        let long = json!({"rows": rows, "inner": {"text": "\"é".repeat(60_000)}, "files": by_path, "total": 20_000});
        let rendered = cut(long.to_string(), Format::Json);
        assert!(rendered.len() <= MAX_ANSWER_BYTES, "{}", rendered.len());
        let value: Value = serde_json::from_str(&rendered).unwrap();
        assert_eq!(
            (&value["total"], &value["truncated"], &value["rows"][9]),
            (&json!(20_000), &json!(true), &rows[9])
        );
    }

    #[test]
    fn text_is_cut_at_a_line_and_says_so() {
        let rendered = cut("漢字 row\n".repeat(20_000), Format::Text);
        assert!(
            rendered.len() <= MAX_ANSWER_BYTES && rendered.contains(" row\n(cut from 220000 bytes")
        );
    }
}
