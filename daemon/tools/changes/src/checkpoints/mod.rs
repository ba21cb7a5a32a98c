//! Saved states of the graph: `checkpoint`, `fgd checkpoints` and `changes(since, to)`.

mod difference;
mod since;
mod stale_notes;

use fgd_diff::State;
use fgd_git::Checkout;
use fgd_notes::Notebook;
use fgd_store::{Checkpoint, time};
use fgd_toolkit::text::{clip, counted, joined};
use fgd_toolkit::{Answer, Context, Document, Hint, Reply, ToolError, catalogue};
use serde::Serialize;

use crate::Changes;

const MAX_LABEL_BYTES: usize = 200;
const MAX_SYMBOLS: usize = 1_000_000;
const LABELS_SHOWN: usize = 20;

/// A checkpoint with its packed state.
struct Stored {
    checkpoint: Checkpoint,
    state: Vec<u8>,
}

impl Changes {
    pub(crate) fn checkpoint(
        &self,
        arguments: catalogue::Checkpoint,
        context: &Context<'_>,
    ) -> Result<Reply, ToolError> {
        let label = arguments.label.trim().to_owned();
        let mut reference = arguments.r#ref.unwrap_or_default().trim().to_owned();
        let is_one_short_line =
            |text: &str| text.len() <= MAX_LABEL_BYTES && !text.contains(char::is_control);
        if label.is_empty() || !is_one_short_line(&label) || !is_one_short_line(&reference) {
            return Err(ToolError::invalid(format!(
                "Give a label. A label or a ref is one line of at most {MAX_LABEL_BYTES} bytes."
            )));
        }
        let root = context.project.root();
        if reference.is_empty()
            && let Some(checkout) = Checkout::around(root)
            && let Ok(Some(head)) = checkout.head()
        {
            reference = head;
        }
        let state = live_state(None, context)?;
        let (symbols, edges, cycles) = state.counts();
        let state = state.to_bytes();
        let mut checkpoint = Checkpoint {
            id: 0,
            label,
            reference,
            created_at: time::now(),
            symbols,
            edges,
            cycles,
            root: root.to_string_lossy().into_owned(),
        };

        let mut notebook = self.notes.notebook_writer(context)?;
        // A call that is repeated finds its own work.
        if let Ok(newest) = load(&notebook, &checkpoint.label, context)
            && newest.checkpoint.reference == checkpoint.reference
            && newest.checkpoint.root == checkpoint.root
            && newest.state == state
        {
            checkpoint = newest.checkpoint;
        } else {
            checkpoint.id =
                notebook.write(|tables, id| tables.add_checkpoint(id, &checkpoint, &state))?;
        }
        let hint = format!("compare with changes(since={:?})", checkpoint.label);
        Ok(Reply::new(
            &Saved {
                ok: true,
                checkpoint,
                hint,
            },
            context,
        ))
    }

    /// Newest first, those of the repository's other worktrees too.
    pub fn list_checkpoints(&self, context: &Context<'_>) -> Result<String, ToolError> {
        let checkpoints = self
            .notes
            .notebook(context)?
            .read(|tables, id| tables.checkpoints(id))?;
        Ok(Listed::text(checkpoints, "", context))
    }

    /// Deletes every checkpoint with the label, or else the one with this id.
    pub fn delete_checkpoint(
        &self,
        label: &str,
        context: &Context<'_>,
    ) -> Result<String, ToolError> {
        let mut notebook = self.notes.notebook_writer(context)?;
        let all = notebook.read(|tables, id| tables.checkpoints(id))?;
        let mut named: Vec<_> = all
            .iter()
            .filter(|checkpoint| checkpoint.label == label)
            .cloned()
            .collect();
        if named.is_empty() {
            named.extend(
                all.iter()
                    .find(|checkpoint| label.parse() == Ok(checkpoint.id))
                    .cloned(),
            );
        }
        if named.is_empty() {
            return Err(unknown(label, &all, &notebook));
        }
        notebook.write(|tables, _| {
            named
                .iter()
                .try_for_each(|checkpoint| tables.remove_checkpoint(checkpoint.id))
        })?;
        Ok(Listed::text(named, " deleted", context))
    }
}

fn live_state(earlier: Option<&State>, context: &Context<'_>) -> Result<State, ToolError> {
    if let Some(reason) = context.view.incompleteness() {
        return Err(ToolError::failed(format!(
            "A checkpoint needs the whole index, and it is {reason}"
        )));
    }
    if context.graph().file_count() == 0 {
        return Err(ToolError::invalid(
            "The index has no source files. Check the project's root.",
        ));
    }
    let symbols = context.snapshot().counts.symbols;
    if symbols > MAX_SYMBOLS {
        return Err(ToolError::invalid(format!(
            "The project has {symbols} symbols, and a checkpoint holds {MAX_SYMBOLS}. Commit, \
             and use changes(base)."
        )));
    }
    State::of(earlier, context)
}

/// The newest checkpoint with this label. One of this working tree goes before another's.
fn load(notebook: &Notebook<'_>, label: &str, context: &Context<'_>) -> Result<Stored, ToolError> {
    let all = notebook.read(|tables, id| tables.checkpoints(id))?;
    let labelled = || all.iter().filter(|checkpoint| checkpoint.label == label);
    let own = labelled()
        .find(|checkpoint| context.project.root().as_os_str() == checkpoint.root.as_str());
    let checkpoint = own
        .or_else(|| labelled().next())
        .ok_or_else(|| unknown(label, &all, notebook))?;
    let state = notebook.read(|tables, _| tables.state(checkpoint.id))?;
    Ok(Stored {
        checkpoint: checkpoint.clone(),
        state,
    })
}

fn unknown(label: &str, all: &[Checkpoint], notebook: &Notebook<'_>) -> ToolError {
    let newest = &all[..all.len().min(LABELS_SHOWN)];
    let known = match newest {
        [] => "This project has none yet.".to_owned(),
        _ => format!(
            "The newest are: {}",
            joined(newest.iter().map(|checkpoint| &checkpoint.label))
        ),
    };
    let mut message = Document::from(format!(
        "No checkpoint `{}`. {known}",
        clip(label, MAX_LABEL_BYTES)
    ));
    for offer in notebook
        .offers()
        .iter()
        .flatten()
        .filter(|offer| offer.checkpoints > 0)
    {
        message.line(offer.sentence());
    }
    ToolError::not_found(message).with("snapshots", newest)
}

impl Stored {
    fn unpack(&self) -> Result<State, ToolError> {
        State::from_bytes(&self.state).ok_or_else(|| {
            let label = &self.checkpoint.label;
            ToolError::failed(format!(
                "Checkpoint `{label}` is damaged, or from a newer fgd. Take a new one."
            ))
        })
    }
}

fn write_checkpoint(checkpoint: &Checkpoint, out: &mut Document) {
    let Checkpoint {
        id,
        label,
        reference,
        ..
    } = checkpoint;
    let time = time::short(checkpoint.created_at);
    let symbols = counted(checkpoint.symbols as usize, "symbol");
    let edges = counted(checkpoint.edges as usize, "edge");
    let cycles = counted(checkpoint.cycles as usize, "cycle");
    let text = format!(
        "checkpoint {id} {label}  {time} UTC  {symbols}, {edges}, {cycles}  {reference:.12}"
    );
    out.line(text.trim_end());
}

#[derive(Serialize)]
struct Saved {
    ok: bool,
    #[serde(flatten)]
    checkpoint: Checkpoint,
    hint: String,
}

impl Answer for Saved {
    fn write(&self, out: &mut Document) {
        write_checkpoint(&self.checkpoint, out);
        out.line((
            "compare with ",
            Hint::tool("changes").with("since", &self.checkpoint.label),
        ));
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}

#[derive(Serialize)]
struct Listed {
    /// What was done with them, for the heading.
    #[serde(skip)]
    verb: &'static str,
    count: usize,
    checkpoints: Vec<Checkpoint>,
}

impl Listed {
    fn text(checkpoints: Vec<Checkpoint>, verb: &'static str, context: &Context<'_>) -> String {
        let listed = Listed {
            verb,
            count: checkpoints.len(),
            checkpoints,
        };
        Reply::new(&listed, context).into_text(context.settings.format)
    }
}

impl Answer for Listed {
    fn write(&self, out: &mut Document) {
        out.line((counted(self.count, "checkpoint").to_string(), self.verb));
        for checkpoint in &self.checkpoints {
            write_checkpoint(checkpoint, out);
        }
    }
}
