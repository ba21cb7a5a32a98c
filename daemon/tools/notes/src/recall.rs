//! `recall`, and the notes that other answers carry.

use fgd_graph::Symbol;
use fgd_toolkit::text::{clip, counted, joined};
use fgd_toolkit::{Answer, Context, ErrorKind, ToolError, line, render_page};
use serde::{Deserialize, Serialize};

use super::lookup::find_anchors;
use super::{Anchor, Note, Notebook, known_kind};
use crate::Notes;
use fgd_store::time;

const ANCHORS_SHOWN: usize = 10;
/// More than fit one answer.
const LONGEST_PAGE: usize = 1000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Recall {
    anchor: String,
    kind: String,
    query: String,
    include_orphans: bool,
    limit: Option<usize>,
    offset: usize,
}

/// Which notes an anchor asks for.
enum Scope {
    All,
    Code(Vec<Anchor>),
    /// It names no code, so it may name what a note used to be on. The error is for when it does
    /// not.
    Gone(String, ToolError),
}

/// Judges a note by itself and its place.
type Filter<'s> = Box<dyn Fn(&Note, Option<&Anchor>) -> bool + 's>;

impl Scope {
    fn of(written: &str, context: &Context<'_>) -> Result<Scope, ToolError> {
        match (!written.is_empty()).then(|| find_anchors(written, context)) {
            None => Ok(Scope::All),
            Some(Ok(anchors)) => Ok(Scope::Code(anchors)),
            Some(Err(error)) if error.kind == ErrorKind::NotFound => {
                Ok(Scope::Gone(written.to_owned(), error))
            }
            Some(Err(error)) => Err(error),
        }
    }

    fn filter<'s>(&'s self, context: &'s Context<'_>) -> Filter<'s> {
        match self {
            Scope::All => Box::new(|note, place| {
                let path = place.unwrap_or(&note.anchor).path();
                path.is_empty() || path == context.subfolder || context.in_scope(path)
            }),
            Scope::Code(anchors) => Box::new(|note, place| {
                anchors
                    .iter()
                    .any(|anchor| anchor.covers(place.unwrap_or(&note.anchor)))
            }),
            Scope::Gone(written, _) => {
                let spelled = ["", "file:", "module:"]
                    .map(|prefix| Anchor::parse(&format!("{prefix}{written}")));
                let ends_so = move |place: &Anchor| {
                    place
                        .to_string()
                        .strip_suffix(written.as_str())
                        .is_some_and(|start| start.ends_with([':', '/', '#', '.']))
                };
                Box::new(move |note, _| {
                    note.places().any(|place| {
                        ends_so(place)
                            || spelled.iter().flatten().any(|anchor| anchor.covers(place))
                    })
                })
            }
        }
    }
}

impl Notes {
    pub(crate) fn recall(
        &self,
        arguments: Recall,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        let kind = Some(arguments.kind.trim())
            .filter(|kind| !kind.is_empty())
            .map(known_kind)
            .transpose()?;
        let query = arguments.query.to_lowercase();
        let scope = Scope::of(arguments.anchor.trim(), context)?;
        let is_in_scope = scope.filter(context);
        let limit = arguments.limit.unwrap_or(50).clamp(1, LONGEST_PAGE);
        let (shown, total, orphans, import_error) = self.with_notebook(context, |notebook| {
            let mut found: Vec<_> = notebook
                .notes()
                .rev()
                .filter(|(note, place)| is_in_scope(note, *place))
                .collect();
            if let (Scope::Gone(_, error), true) = (&scope, found.is_empty()) {
                return Err(error.clone());
            }
            found.retain(|(note, _)| {
                kind.is_none_or(|kind| note.kind == kind) && mentions(note, &query)
            });
            let with_orphans = found.len();
            found.retain(|(_, place)| {
                place.is_some() || arguments.include_orphans || matches!(scope, Scope::Gone(..))
            });
            found.sort_by(|a, b| b.0.created_at.total_cmp(&a.0.created_at));
            let shown: Vec<_> = found
                .iter()
                .skip(arguments.offset)
                .take(limit)
                .map(|(note, place)| notebook.show(note, *place))
                .collect();
            Ok((
                shown,
                found.len(),
                with_orphans - found.len(),
                notebook.fastgraph_error(),
            ))
        })?;
        let (described, matched) = match &scope {
            Scope::All => ("all notes".to_owned(), &[][..]),
            Scope::Code(anchors) if anchors.len() == 1 => (anchors[0].to_string(), &[][..]),
            Scope::Code(anchors) => (counted(anchors.len(), "symbol").to_string(), &anchors[..]),
            Scope::Gone(written, _) => (clip(written, 300).into_owned(), &[][..]),
        };
        Ok(render_page(limit, context, |limit| {
            let notes = &shown[..shown.len().min(limit)];
            let next_offset =
                Some(arguments.offset.saturating_add(notes.len())).filter(|&next| next < total);
            Recalled {
                ok: true,
                notes,
                count: notes.len(),
                total,
                scope: &described,
                truncated: next_offset.is_some(),
                next_offset,
                orphans_hidden: orphans,
                ambiguous_anchor: !matched.is_empty(),
                matched_anchors: matched
                    .iter()
                    .take(ANCHORS_SHOWN)
                    .map(Anchor::to_string)
                    .collect(),
                anchor_unresolved: matches!(scope, Scope::Gone(..)),
                import_error: import_error.as_deref(),
            }
        }))
    }

    pub(crate) fn attached_notes(
        &self,
        context: &Context<'_>,
        symbols: &[Symbol<'_>],
    ) -> Result<Vec<fgd_toolkit::Note>, ToolError> {
        self.with_notebook(context, |notebook| {
            let is_on = |place: &Anchor, symbol: &Symbol<'_>| {
                place.path() == symbol.file.path()
                    && (place.name().is_empty() || place.name() == symbol.qualified_name())
            };
            let found = notebook.notes().rev().filter(|(_, place)| {
                place.is_some_and(|place| symbols.iter().any(|symbol| is_on(place, symbol)))
            });
            let mut notes: Vec<_> = found
                .map(|(note, place)| notebook.show(note, place).note)
                .collect();
            notes.sort_by(|a, b| b.created_at.total_cmp(&a.created_at));
            Ok(notes)
        })
    }
}

/// Whether each word of the lower-case query is in the note's body or source.
fn mentions(note: &Note, query: &str) -> bool {
    let mut words = query.split_whitespace().peekable();
    words.peek().is_none() || {
        let (body, source) = (note.body.to_lowercase(), note.source.to_lowercase());
        words.all(|word| body.contains(word) || source.contains(word))
    }
}

/// A note as answers give it.
#[derive(Serialize)]
pub struct Shown {
    #[serde(flatten)]
    note: fgd_toolkit::Note,
    anchor_resolved: bool,
    /// Its first anchor, when it has followed its code to another.
    #[serde(skip_serializing_if = "Option::is_none")]
    written_on: Option<String>,
}

impl Notebook<'_> {
    pub(super) fn show(&self, note: &Note, place: Option<&Anchor>) -> Shown {
        let anchor = place.unwrap_or(&note.anchor);
        let code = note
            .code
            .zip(place.and_then(|place| self.tracker.code(place)));
        Shown {
            note: fgd_toolkit::Note {
                id: note.id,
                anchor: anchor.to_string(),
                anchor_type: anchor.type_name().to_owned(),
                kind: note.kind.clone(),
                body: note.body.clone(),
                source: note.source.clone(),
                created_at: note.created_at,
                code_changed: code.is_some_and(|(then, now)| then != now),
            },
            anchor_resolved: place.is_some(),
            written_on: note
                .trail
                .places
                .contains(anchor)
                .then(|| note.anchor.to_string()),
        }
    }
}

impl Shown {
    pub fn write_text(&self, out: &mut String) {
        let fgd_toolkit::Note {
            id,
            anchor,
            kind,
            body,
            source,
            created_at,
            code_changed,
            ..
        } = &self.note;
        let remarks = [
            (!source.is_empty()).then(|| format!("  source {}", source.replace(['\n', '\r'], " "))),
            self.written_on
                .as_ref()
                .map(|first| format!("  [followed from {first}]")),
            code_changed.then(|| "  [code changed since]".to_owned()),
            (!self.anchor_resolved).then(|| "  [orphan: its code is not here]".to_owned()),
        ];
        line!(
            out,
            "note {id} ({kind}) on {anchor}  {:.10}{}",
            time::short(*created_at),
            remarks.into_iter().flatten().collect::<String>()
        );
        body.lines().for_each(|text| line!(out, "  {text}"));
    }
}

#[derive(Serialize)]
struct Recalled<'a> {
    ok: bool,
    notes: &'a [Shown],
    count: usize,
    total: usize,
    scope: &'a str,
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    orphans_hidden: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ambiguous_anchor: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    matched_anchors: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    anchor_unresolved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    import_error: Option<&'a str>,
}

impl Answer for Recalled<'_> {
    fn write_text(&self, out: &mut String) {
        self.import_error.inspect(|error| line!(out, "{error}"));
        let notes = counted(self.total, "note");
        match self.scope {
            "all notes" => line!(out, "{notes}"),
            scope if self.anchor_unresolved => {
                line!(out, "{notes} written on {scope}, which names no code now")
            }
            scope if self.ambiguous_anchor => {
                line!(
                    out,
                    "{notes} on {scope} of that name, such as {}",
                    joined(&self.matched_anchors)
                )
            }
            scope => line!(out, "{notes} on {scope}"),
        }
        if self.orphans_hidden > 0 {
            line!(
                out,
                "{} not shown, whose code is not here: ask with include_orphans",
                counted(self.orphans_hidden, "orphan")
            );
        }
        self.notes.iter().for_each(|note| note.write_text(out));
        if let Some(next) = self.next_offset {
            line!(out, "{} shown; more with offset={next}", self.count);
        }
    }
}
