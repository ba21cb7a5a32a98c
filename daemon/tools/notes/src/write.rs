//! `remember` and `forget`.

use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Context, ToolError, line, render};
use serde::{Deserialize, Serialize};

use super::lookup::find_anchors;
use super::recall::Shown;
use super::{Anchor, Note};
use crate::Notes;
use fgd_store::time;

const CANDIDATES: usize = 10;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Remember {
    anchor: String,
    body: String,
    kind: String,
    source: String,
}

#[derive(Deserialize)]
pub struct Forget {
    id: i64,
}

impl Notes {
    pub(crate) fn remember(
        &self,
        arguments: Remember,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        let note = Note::checked(&arguments.kind, &arguments.body, &arguments.source)?;
        let anchor = only(find_anchors(arguments.anchor.trim(), context)?)?;
        let file = context.graph().file(anchor.path());
        let declarations = file.iter().flat_map(|file| file.symbols());
        let declarations = declarations
            .filter(|symbol| {
                symbol.kind() != fgd_facts::DeclKind::Extension
                    && anchor.name().ends_with(symbol.name())
                    && symbol.qualified_name() == anchor.name()
            })
            .count();
        let answer = self.with_notebook(context, |notebook| {
            let is_same = |(other, place): &(&Note, Option<&Anchor>)| {
                other.body == note.body && other.kind == note.kind && *place == Some(&anchor)
            };
            let known = notebook.notes().find(is_same).map(|(known, _)| known.id);
            let kind = note.kind.clone();
            let id = match known {
                Some(id) => id,
                None => {
                    let mut note = Note {
                        anchor: anchor.clone(),
                        created_at: time::now(),
                        ..note
                    };
                    notebook.tracker.sight(&mut note, &anchor);
                    notebook.add(vec![note], |_, _| Ok(()))?
                }
            };
            Ok(Remembered {
                ok: true,
                id,
                anchor: anchor.to_string(),
                kind,
                stored_in: notebook.stored_in().to_string_lossy().into_owned(),
                anchor_matches: (declarations > 1).then_some(declarations),
                deduped: known.map(|_| true),
            })
        })?;
        Ok(render(&answer, context))
    }

    pub(crate) fn forget(
        &self,
        Forget { id }: Forget,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        let answer = self.with_notebook(context, |notebook| {
            let unknown = || {
                ToolError::not_found(format!(
                    "This project has no note {id}. recall shows the ids."
                ))
            };
            let (note, place) = notebook
                .notes()
                .find(|(note, _)| note.id == id)
                .ok_or_else(unknown)?;
            let (removed, note) = (notebook.show(note, place), note.clone());
            notebook.remove(&note)?;
            Ok(Forgotten {
                ok: true,
                removed,
                remaining: notebook.notes().count(),
                hint: "remember it again to undo this",
            })
        })?;
        Ok(render(&answer, context))
    }
}

fn only(mut anchors: Vec<Anchor>) -> Result<Anchor, ToolError> {
    if anchors.len() == 1 {
        return Ok(anchors.remove(0));
    }
    let candidates: Vec<_> = anchors
        .iter()
        .take(CANDIDATES)
        .map(Anchor::to_string)
        .collect();
    let message = format!(
        "{} symbols have that name, so nothing was stored. Give one, such as: {}",
        anchors.len(),
        joined(&candidates)
    );
    Err(ToolError::invalid(message).with("candidates", candidates))
}

#[derive(Serialize)]
struct Remembered {
    ok: bool,
    id: i64,
    anchor: String,
    kind: String,
    stored_in: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor_matches: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deduped: Option<bool>,
}

impl Answer for Remembered {
    fn write_text(&self, out: &mut String) {
        let verb = if self.deduped.is_some() {
            "already had"
        } else {
            "stored"
        };
        let shared = self
            .anchor_matches
            .map(|count| format!(", which names {count} declarations"));
        line!(
            out,
            "{verb} note {} ({}) on {}{}",
            self.id,
            self.kind,
            self.anchor,
            shared.unwrap_or_default()
        );
    }
}

#[derive(Serialize)]
struct Forgotten {
    ok: bool,
    removed: Shown,
    remaining: usize,
    hint: &'static str,
}

impl Answer for Forgotten {
    fn write_text(&self, out: &mut String) {
        line!(
            out,
            "forgot this, leaving {}; {}",
            counted(self.remaining, "note"),
            self.hint
        );
        self.removed.write_text(out);
    }
}
