//! A tool's result in the connection's format, with its caveats and within the size limit.

use std::path::PathBuf;

use fgd_proto::rpc::Edits;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use crate::caveats::Caveats;
use crate::{Context, Document, Format, Settings, Window, line};

/// Gemini CLI cuts an answer at 40,000 characters, and Claude Code refuses one of 25,000 tokens.
pub const MAX_ANSWER_BYTES: usize = 39_000;

/// No row is shorter than this, which bounds how many can fit in an answer.
const SHORTEST_ROW: usize = 24;

/// A tool's typed result. It serialises to a JSON object, and writes itself as a document.
pub trait Answer: Serialize {
    fn write(&self, out: &mut Document);

    /// Whether any skipped or partly parsed file could change it, as it could a list of cycles.
    fn rests_on_every_file(&self) -> bool {
        false
    }
}

/// What a tool returns.
pub struct Reply {
    view: View,
    /// The folder that the connection's later calls are about, if this one changed it.
    pub active_root: Option<PathBuf>,
    /// What the client is asked to write.
    pub edits: Option<Edits>,
}

enum View {
    Json(String),
    /// With its compact text, by which it is measured.
    Text(Document, String),
}

impl Reply {
    /// An answer about a project, with that project's caveats.
    pub fn new(answer: &impl Answer, context: &Context<'_>) -> Reply {
        Draft::new(answer, Some(context), context.settings.format).finish()
    }

    /// An answer that is about no project.
    pub fn standalone(answer: &impl Answer, settings: &Settings) -> Reply {
        Draft::new(answer, None, settings.format).finish()
    }

    /// The answer `page(window)`, for a smaller window if that is too long, so that the offset it
    /// gives for the rest is true.
    pub fn page<A: Answer>(
        mut window: Window,
        context: &Context<'_>,
        page: impl Fn(Window) -> A,
    ) -> Reply {
        window.limit = window.limit.min(MAX_ANSWER_BYTES / SHORTEST_ROW);
        loop {
            let answer = page(window);
            let draft = Draft::new(&answer, Some(context), context.settings.format);
            let size = draft.view.size();
            if size <= MAX_ANSWER_BYTES || window.limit <= 1 {
                return draft.finish();
            }
            window.limit = (window.limit * (MAX_ANSWER_BYTES * 9 / 10) / size).max(1);
        }
    }

    /// JSON that is no object, or that a stranger wrote. The caller keeps it within the limit.
    pub fn json(value: &Value) -> Reply {
        Reply::of(View::json(value))
    }

    /// Text that has no JSON view. The caller keeps it within the limit.
    pub fn document(document: Document) -> Reply {
        Reply::of(View::text(document))
    }

    fn of(view: View) -> Reply {
        Reply {
            view,
            active_root: None,
            edits: None,
        }
    }

    /// What is sent to a client that asked for `format`.
    pub fn into_text(self, format: Format) -> String {
        match self.view {
            View::Text(document, _) if format == Format::Document => to_json(&document),
            View::Text(_, text) | View::Json(text) => text,
        }
    }
}

impl View {
    fn json(value: &impl Serialize) -> View {
        View::Json(to_json(value))
    }

    fn text(document: Document) -> View {
        let text = document.to_string();
        View::Text(document, text)
    }

    fn size(&self) -> usize {
        let (View::Json(text) | View::Text(_, text)) = self;
        text.len()
    }
}

/// JSON in which every control character is an escape. `serde_json` leaves those above U+001F.
fn to_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("an answer's maps have string keys");
    if !json.contains(char::is_control) {
        return json;
    }
    let escape = |character: char| match character.is_control() {
        true => format!("\\u{:04x}", u32::from(character)),
        false => character.into(),
    };
    json.chars().map(escape).collect()
}

/// A view that may still be too long.
struct Draft<'a, A> {
    whole: Whole<'a, A>,
    view: View,
}

#[derive(Serialize)]
struct Whole<'a, A> {
    #[serde(flatten)]
    answer: &'a A,
    /// Last, because serialising the answer can find that a file has changed.
    #[serde(flatten)]
    caveats: Option<Caveats<'a>>,
}

impl<'a, A: Answer> Draft<'a, A> {
    fn new(answer: &'a A, context: Option<&'a Context<'a>>, format: Format) -> Self {
        let caveats = context.map(|context| context.caveats(answer.rests_on_every_file()));
        let whole = Whole { answer, caveats };
        if format == Format::Json {
            let view = View::json(&whole);
            return Draft { whole, view };
        }
        let mut body = Document::default();
        answer.write(&mut body);
        // The caveats come first, where a cut cannot take them.
        let mut document = Document::default();
        if let Some(caveats) = &whole.caveats {
            caveats.write(&mut document);
        }
        document.append(body);
        let view = View::text(document);
        Draft { whole, view }
    }

    /// Cuts what is too long, the last resort for an answer that has no pages.
    fn finish(self) -> Reply {
        let size = self.view.size();
        if size <= MAX_ANSWER_BYTES {
            return Reply::of(self.view);
        }
        let notice =
            format!("cut from {size} bytes; ask with a lower limit or a narrower question");
        let room = MAX_ANSWER_BYTES - 2 * notice.len();
        if let View::Text(mut document, _) = self.view {
            document.truncate(room);
            line!(&mut document, "({notice})");
            return Reply::document(document);
        }
        let mut value = serde_json::json!(self.whole);
        shrink(&mut value, room);
        value["truncated"] = true.into();
        value["cut"] = notice.into();
        Reply::json(&value)
    }
}

/// Drops the ends of the longest lists and strings until the value takes about `room` bytes at
/// most.
fn shrink(value: &mut Value, room: usize) {
    let size = |value: &Value| to_json(value).len();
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
            let mut left = room.saturating_sub(2);
            let mut dropped = FxHashSet::default();
            for (index, (bytes, key)) in sized.iter().enumerate() {
                let entry = &mut entries[key.as_str()];
                let overhead = key.len() + "\"\":,".len();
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
    use serde_json::json;

    use super::*;

    impl Answer for Value {
        fn write(&self, out: &mut Document) {
            for row in self["rows"].as_array().unwrap() {
                out.line(format!("漢字 {row}"));
            }
        }
    }

    fn reply_to_a_long_answer(format: Format) -> String {
        let rows: Vec<_> = (0..20_000).map(|row| json!({"row": row})).collect();
        let files: serde_json::Map<_, _> = (0..9000)
            .map(|file| (format!("src/{file}.py"), "added".into()))
            .collect();
        let inner = json!({"text": "\"é\u{9b}".repeat(60_000)});
        let long = json!({"rows": rows, "inner": inner, "files": files, "total": 20_000});
        let text = Draft::new(&long, None, format).finish().into_text(format);
        assert!(text.len() <= MAX_ANSWER_BYTES, "{}", text.len());
        text
    }

    #[test]
    fn json_that_is_cut_stays_json_and_keeps_its_small_keys() {
        let text = reply_to_a_long_answer(Format::Json);
        let value: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(value["total"], 20_000);
        assert_eq!(value["truncated"], true);
        assert_eq!(value["rows"][9], json!({"row": 9}));
        assert!(text.contains("é\\u009b"));
    }

    #[test]
    fn text_is_cut_at_a_line_and_says_so() {
        assert!(reply_to_a_long_answer(Format::Text).contains("}\n(cut from "));
    }
}
