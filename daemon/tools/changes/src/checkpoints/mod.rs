//! Saved states of the graph, and `changes(since, to)`.

mod answer;
mod difference;

use fgd_git::Checkout;
use fgd_toolkit::text::{clip, counted, joined};
use fgd_toolkit::{Answer, Context, ToolError, line, render, render_page};
use serde::{Deserialize, Serialize};

use self::answer::{Since, stale_notes};
use self::difference::Difference;
use crate::Changes;
use crate::{Page, changed_files};
use fgd_diff::State;
use fgd_notes::Notebook;
use fgd_store::Checkpoint;
use fgd_store::time;

const MAX_LABEL_BYTES: usize = 200;
const MAX_SYMBOLS: usize = 1_000_000;
const LABELS_SHOWN: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    label: String,
    #[serde(rename = "ref")]
    reference: String,
}

impl Changes {
    pub(crate) fn checkpoint(
        &self,
        arguments: Arguments,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        let (label, reference) = (
            arguments.label.trim().to_owned(),
            arguments.reference.trim().to_owned(),
        );
        if label.is_empty()
            || [&label, &reference]
                .iter()
                .any(|text| text.len() > MAX_LABEL_BYTES || text.contains(char::is_control))
        {
            return Err(ToolError::invalid(format!(
                "Give a label. A label or a ref is one line of at most {MAX_LABEL_BYTES} bytes."
            )));
        }
        let state = live_state(None, context)?;
        let head = || Checkout::around(context.project.root())?.head().ok()?;
        let reference = Some(reference)
            .filter(|reference| !reference.is_empty())
            .or_else(head)
            .unwrap_or_default();
        let (bytes, (symbols, edges, cycles)) = (state.to_bytes(), state.counts());
        let root = context.project.root().to_string_lossy().into_owned();
        let checkpoint = Checkpoint {
            id: 0,
            label,
            reference,
            created_at: time::now(),
            symbols,
            edges,
            cycles,
            root,
        };
        let checkpoint = self.notes.with_notebook(context, |notebook| {
            // A call that is repeated finds its own work.
            if let Ok((newest, saved)) = load(notebook, &checkpoint.label, context)
                && (&newest.reference, &newest.root, &saved)
                    == (&checkpoint.reference, &checkpoint.root, &bytes)
            {
                return Ok(newest);
            }
            Ok(Checkpoint {
                id: notebook.write(|tables, id| tables.add_checkpoint(id, &checkpoint, &bytes))?,
                ..checkpoint
            })
        })?;
        Ok(render(
            &Saved {
                ok: true,
                hint: format!("compare with changes(since={:?})", checkpoint.label),
                checkpoint,
            },
            context,
        ))
    }

    pub(crate) fn changes_since(
        &self,
        since: &str,
        to: &str,
        page: Page,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        let (from, to) = self.notes.with_notebook(context, |notebook| {
            let from = load(notebook, since, context)?;
            let is_live = to.is_empty() || (to == "live" && load(notebook, to, context).is_err());
            Ok((
                from,
                (!is_live)
                    .then(|| load(notebook, to, context))
                    .transpose()?,
            ))
        })?;
        let read = |(checkpoint, bytes): &(Checkpoint, Vec<u8>)| {
            let unreadable = || {
                ToolError::failed(format!(
                    "Checkpoint `{}` is damaged, or from a newer fgd. Take a new one.",
                    checkpoint.label
                ))
            };
            State::from_bytes(bytes).ok_or_else(unreadable)
        };
        let old = read(&from)?;
        let new = to
            .as_ref()
            .map_or_else(|| live_state(Some(&old), context), read)?;
        let difference = &Difference::between(&old, &new, context);
        let (from, to) = (&from.0, to.as_ref().map(|(checkpoint, _)| checkpoint));
        let (mut findings, mut stale, mut git) = Default::default();
        if to.is_none() {
            findings = difference.findings(context);
            stale = self
                .notes
                .with_notebook(context, |notebook| Ok(stale_notes(notebook, difference)))?;
            git = Some(&from.reference)
                .filter(|reference| !reference.is_empty())
                .and_then(|reference| changed_files(reference, context));
        }
        let (findings, stale_notes, git) = (&findings, &stale[..], git.as_deref());
        Ok(render_page(page.limit, context, |limit| Since {
            from,
            to,
            difference,
            findings,
            stale_notes,
            git,
            page: Page { limit, ..page },
        }))
    }

    /// Newest first, those of the repository's other worktrees too.
    pub fn list_checkpoints(&self, context: &Context<'_>) -> Result<String, ToolError> {
        let checkpoints = self.notes.with_notebook(context, |notebook| {
            notebook.read(|tables, id| tables.checkpoints(id))
        })?;
        Ok(render(
            &Listed {
                verb: "",
                count: checkpoints.len(),
                checkpoints,
            },
            context,
        ))
    }

    /// Deletes every checkpoint with the label, or else the one with this id.
    pub fn delete_checkpoint(
        &self,
        label: &str,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        let checkpoints = self.notes.with_notebook(context, |notebook| {
            let all = notebook.read(|tables, id| tables.checkpoints(id))?;
            let is_label = all.iter().any(|checkpoint| checkpoint.label == label);
            let is_named = |checkpoint: &&Checkpoint| {
                if is_label {
                    checkpoint.label == label
                } else {
                    label.parse() == Ok(checkpoint.id)
                }
            };
            let named: Vec<_> = all.iter().filter(is_named).cloned().collect();
            if named.is_empty() {
                return Err(unknown(label, &all));
            }
            notebook.write(|tables, _| {
                named
                    .iter()
                    .try_for_each(|checkpoint| tables.remove_checkpoint(checkpoint.id))
            })?;
            Ok(named)
        })?;
        Ok(render(
            &Listed {
                verb: " deleted",
                count: checkpoints.len(),
                checkpoints,
            },
            context,
        ))
    }
}

fn live_state(earlier: Option<&State>, context: &Context<'_>) -> Result<State, ToolError> {
    let symbols = context.snapshot().counts.symbols;
    match context.view.incompleteness() {
        Some(reason) => Err(ToolError::failed(format!(
            "A checkpoint needs the whole index, and it is {reason}"
        ))),
        None if context.graph().file_count() == 0 => Err(ToolError::invalid(
            "The index has no source files. Check the project's root.",
        )),
        None if symbols > MAX_SYMBOLS => Err(ToolError::invalid(format!(
            "The project has {symbols} symbols, and a checkpoint holds {MAX_SYMBOLS}. Commit, \
             and use changes(base)."
        ))),
        None => State::of(earlier, context),
    }
}

/// The newest checkpoint with this label, and its state. One of this working tree goes before
/// another's.
fn load(
    notebook: &mut Notebook<'_>,
    label: &str,
    context: &Context<'_>,
) -> Result<(Checkpoint, Vec<u8>), ToolError> {
    let all = notebook.read(|tables, id| tables.checkpoints(id))?;
    let labelled = all.iter().filter(|checkpoint| checkpoint.label == label);
    let found = labelled
        .min_by_key(|checkpoint| context.project.root().as_os_str() != checkpoint.root.as_str());
    let found = found.ok_or_else(|| unknown(label, &all))?;
    Ok((
        found.clone(),
        notebook.read(|tables, _| tables.state(found.id))?,
    ))
}

fn unknown(label: &str, all: &[Checkpoint]) -> ToolError {
    let newest = &all[..all.len().min(LABELS_SHOWN)];
    let known = match newest {
        [] => "This project has none yet.".to_owned(),
        _ => format!(
            "The newest are: {}",
            joined(newest.iter().map(|checkpoint| &checkpoint.label))
        ),
    };
    ToolError::not_found(format!(
        "No checkpoint `{}`. {known}",
        clip(label, MAX_LABEL_BYTES)
    ))
    .with("snapshots", newest)
}

fn write_checkpoint(checkpoint: &Checkpoint, out: &mut String) {
    let Checkpoint {
        id,
        label,
        reference,
        created_at,
        symbols,
        edges,
        cycles,
        ..
    } = checkpoint;
    let counts = [(symbols, "symbol"), (edges, "edge"), (cycles, "cycle")]
        .map(|(count, noun)| counted(*count as usize, noun).to_string());
    line!(
        out,
        "{}",
        format!(
            "checkpoint {id} {label}  {} UTC  {}  {reference:.12}",
            time::short(*created_at),
            joined(&counts)
        )
        .trim_end()
    );
}

#[derive(Serialize)]
struct Saved {
    ok: bool,
    #[serde(flatten)]
    checkpoint: Checkpoint,
    hint: String,
}

impl Answer for Saved {
    fn write_text(&self, out: &mut String) {
        write_checkpoint(&self.checkpoint, out);
        line!(out, "{}", self.hint);
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}

#[derive(Serialize)]
struct Listed {
    #[serde(skip)]
    verb: &'static str,
    count: usize,
    checkpoints: Vec<Checkpoint>,
}

impl Answer for Listed {
    fn write_text(&self, out: &mut String) {
        line!(out, "{}{}", counted(self.count, "checkpoint"), self.verb);
        self.checkpoints
            .iter()
            .for_each(|checkpoint| write_checkpoint(checkpoint, out));
    }
}
