//! `recall`.

use fgd_toolkit::catalogue::Recall;
use fgd_toolkit::text::{clip, counted, joined};
use fgd_toolkit::{
    Answer, Context, Document, ErrorKind, Hint, Reply, Rest, ToolError, Window, line,
};
use serde::Serialize;

use super::lookup::find_anchors;
use super::shown::{Elsewhere, ShownNote};
use crate::{Anchor, Note, Notes, PlacedNote};

const ANCHORS_SHOWN: usize = 10;
const ALL_NOTES: &str = "all notes";

/// Which notes an anchor asks for.
enum Scope {
    All,
    Code(Vec<Anchor>),
    /// It names no code, so it may name what a note used to be on. The error is for when it does
    /// not.
    Gone(String, ToolError),
}

impl Notes {
    pub(super) fn recall(
        &self,
        arguments: Recall,
        context: &Context<'_>,
    ) -> Result<Reply, ToolError> {
        let scope = Scope::of(arguments.anchor.unwrap_or_default().trim(), context)?;
        let notebook = self.notebook(context)?;
        let mut found = notebook.newest_first();
        found.retain(|placed| scope.holds(placed, context));
        if let Scope::Gone(_, error) = &scope
            && found.is_empty()
        {
            return Err(error.clone());
        }
        if let Some(kind) = arguments.kind {
            found.retain(|placed| placed.note.kind == kind.word());
        }
        if let Some(query) = arguments.query {
            found.retain(|placed| has_every_word(&placed.note, &query));
        }
        let is_gone = matches!(scope, Scope::Gone(..));
        let with_orphans = found.len();
        if !arguments.include_orphans && !is_gone {
            found.retain(|placed| placed.place.is_some());
        }

        let elsewhere = notebook.elsewhere()?;
        let matched = match &scope {
            Scope::Code(anchors) if anchors.len() > 1 => &anchors[..],
            _ => &[],
        };
        let window = Window::new(arguments.offset, arguments.limit);
        Ok(Reply::page(window, context, |window| Recalled {
            ok: true,
            notes: window
                .of(&found)
                .iter()
                .map(|placed| notebook.show(placed))
                .collect(),
            count: window.of(&found).len(),
            total: found.len(),
            scope: scope.description(),
            rest: window.rest(found.len()),
            orphans_hidden: with_orphans - found.len(),
            ambiguous_anchor: !matched.is_empty(),
            matched_anchors: matched
                .iter()
                .take(ANCHORS_SHOWN)
                .map(Anchor::to_string)
                .collect(),
            anchor_unresolved: is_gone,
            elsewhere: &elsewhere,
        }))
    }
}

impl Scope {
    fn of(written: &str, context: &Context<'_>) -> Result<Scope, ToolError> {
        if written.is_empty() {
            return Ok(Scope::All);
        }
        match find_anchors(written, context) {
            Ok(anchors) => Ok(Scope::Code(anchors)),
            Err(error) if error.kind == ErrorKind::NotFound => {
                Ok(Scope::Gone(written.to_owned(), error))
            }
            Err(error) => Err(error),
        }
    }

    fn holds(&self, placed: &PlacedNote, context: &Context<'_>) -> bool {
        match self {
            Scope::All => {
                let path = placed.anchor().path();
                path.is_empty() || path == context.subfolder || context.in_scope(path)
            }
            Scope::Code(anchors) => anchors.iter().any(|anchor| anchor.covers(placed.anchor())),
            Scope::Gone(written, _) => placed
                .note
                .places()
                .any(|place| is_named_by(place, written)),
        }
    }

    fn description(&self) -> String {
        match self {
            Scope::All => ALL_NOTES.to_owned(),
            Scope::Code(anchors) if anchors.len() == 1 => anchors[0].to_string(),
            Scope::Code(anchors) => counted(anchors.len(), "symbol").to_string(),
            Scope::Gone(written, _) => clip(written, 300).into_owned(),
        }
    }
}

/// `symbol:shop/cart.py#Cart.total` is named by `total`, by `cart.py#Cart.total` and by `shop`.
fn is_named_by(place: &Anchor, written: &str) -> bool {
    let spelling = place.to_string();
    let is_tail = spelling
        .strip_suffix(written)
        .is_some_and(|start| start.ends_with([':', '/', '#', '.']));
    let readings =
        ["", "file:", "module:"].map(|prefix| Anchor::parse(&format!("{prefix}{written}")));
    is_tail || readings.iter().flatten().any(|anchor| anchor.covers(place))
}

/// Whether each word of the query is in the note's body or source, in any case.
fn has_every_word(note: &Note, query: &str) -> bool {
    let text = format!("{}\n{}", note.body, note.source).to_lowercase();
    query
        .to_lowercase()
        .split_whitespace()
        .all(|word| text.contains(word))
}

#[derive(Serialize)]
struct Recalled<'a> {
    ok: bool,
    notes: Vec<ShownNote>,
    count: usize,
    total: usize,
    scope: String,
    #[serde(flatten)]
    rest: Rest,
    orphans_hidden: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ambiguous_anchor: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    matched_anchors: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    anchor_unresolved: bool,
    #[serde(flatten)]
    elsewhere: &'a Elsewhere,
}

impl Answer for Recalled<'_> {
    fn write(&self, out: &mut Document) {
        let notes = counted(self.total, "note");
        let scope = &self.scope;
        if self.anchor_unresolved {
            line!(out, "{notes} written on {scope}, which names no code now");
        } else if self.ambiguous_anchor {
            line!(
                out,
                "{notes} on {scope} of that name, such as {}",
                joined(&self.matched_anchors)
            );
        } else if scope == ALL_NOTES {
            line!(out, "{notes}");
        } else {
            line!(out, "{notes} on {scope}");
        }
        self.elsewhere.write(out);
        if self.orphans_hidden > 0 {
            let orphans = counted(self.orphans_hidden, "orphan");
            out.line((
                format!("{orphans} not shown, whose code is not here: ask with "),
                Hint::parameter("include_orphans"),
            ));
        }
        for note in &self.notes {
            note.write(out);
        }
        self.rest.write(out);
    }
}
