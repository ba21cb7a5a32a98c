//! `remember` and `forget`.

use fgd_facts::DeclKind;
use fgd_store::time;
use fgd_toolkit::catalogue::{Forget, Remember};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Context, Document, Reply, ToolError, line};
use serde::Serialize;

use super::lookup::find_anchors;
use super::shown::ShownNote;
use crate::{Anchor, Note, Notes, PlacedNote};

const CANDIDATES_SHOWN: usize = 10;

impl Notes {
    pub(super) fn remember(
        &self,
        arguments: Remember,
        context: &Context<'_>,
    ) -> Result<Reply, ToolError> {
        let kind = arguments.kind.word();
        let mut note = Note::checked(kind, &arguments.body, &arguments.source.unwrap_or_default())?;
        let anchor = only(find_anchors(arguments.anchor.trim(), context)?)?;
        note.anchor = anchor.clone();
        note.created_at = time::now();

        let mut notebook = self.notebook_writer(context)?;
        let is_same = |other: &&PlacedNote| {
            other.note.body == note.body
                && other.note.kind == kind
                && other.place.as_deref() == Some(&anchor)
        };
        let known_id = notebook
            .notes()
            .iter()
            .find(is_same)
            .map(|known| known.note.id);
        let id = match known_id {
            Some(id) => id,
            None => {
                notebook.tracker.sight(&mut note, &anchor);
                notebook.add(vec![note], |_, _| Ok(()))?
            }
        };
        let declarations = declarations_of(&anchor, context);
        let answer = Remembered {
            ok: true,
            id,
            anchor: anchor.to_string(),
            kind,
            stored_in: notebook.stored_in().to_string_lossy().into_owned(),
            anchor_matches: (declarations > 1).then_some(declarations),
            deduped: known_id.is_some(),
        };
        Ok(Reply::new(&answer, context))
    }

    pub(super) fn forget(
        &self,
        Forget { id, .. }: Forget,
        context: &Context<'_>,
    ) -> Result<Reply, ToolError> {
        let mut notebook = self.notebook_writer(context)?;
        let Some(placed) = notebook
            .notes()
            .iter()
            .find(|placed| usize::try_from(placed.note.id) == Ok(id))
        else {
            return Err(ToolError::not_found(format!(
                "This project has no note {id}. recall shows the ids."
            )));
        };
        let removed = notebook.show(placed);
        let note = placed.note.clone();
        notebook.remove(&note)?;
        let answer = Forgotten {
            ok: true,
            removed,
            remaining: notebook.notes().len(),
            hint: "remember it again to undo this",
        };
        Ok(Reply::new(&answer, context))
    }
}

fn only(mut anchors: Vec<Anchor>) -> Result<Anchor, ToolError> {
    if anchors.len() == 1 {
        return Ok(anchors.remove(0));
    }
    let candidates: Vec<_> = anchors
        .iter()
        .take(CANDIDATES_SHOWN)
        .map(Anchor::to_string)
        .collect();
    let message = format!(
        "{} symbols have that name, so nothing was stored. Give one, such as: {}",
        anchors.len(),
        joined(&candidates)
    );
    Err(ToolError::invalid(message).with("candidates", candidates))
}

/// How many declarations an anchor names. Overloads share one.
fn declarations_of(anchor: &Anchor, context: &Context<'_>) -> usize {
    let Some(file) = context.graph().file(anchor.path()) else {
        return 0;
    };
    let symbols = file
        .symbols()
        .filter(|symbol| symbol.kind() != DeclKind::Extension);
    symbols
        .filter(|symbol| symbol.qualified_name() == anchor.name())
        .count()
}

#[derive(Serialize)]
struct Remembered {
    ok: bool,
    id: i64,
    anchor: String,
    kind: &'static str,
    stored_in: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor_matches: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    deduped: bool,
}

impl Answer for Remembered {
    fn write(&self, out: &mut Document) {
        let Remembered {
            id, kind, anchor, ..
        } = self;
        let verb = if self.deduped {
            "already had"
        } else {
            "stored"
        };
        let shared = self
            .anchor_matches
            .map(|count| format!(", which names {count} declarations"));
        out.line((format!("{verb} note {id} ({kind}) on {anchor}"), shared));
    }
}

#[derive(Serialize)]
struct Forgotten {
    ok: bool,
    removed: ShownNote,
    remaining: usize,
    hint: &'static str,
}

impl Answer for Forgotten {
    fn write(&self, out: &mut Document) {
        line!(
            out,
            "forgot this, leaving {}; {}",
            counted(self.remaining, "note"),
            self.hint
        );
        self.removed.write(out);
    }
}
