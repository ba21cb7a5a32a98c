//! Telling a symbol by its text, whatever it is called and wherever it stands.

mod memo;
mod outline;
mod pairing;
mod rows;
mod sketch;
mod state;

use std::borrow::Cow;
use std::sync::Arc;

use fgd_facts::path;
use fgd_graph::File;
use fgd_project::ContentHash;
use fgd_toolkit::Context;
use serde::{Deserialize, Serialize};

pub use self::memo::Memo;
pub use self::outline::{Item, Outline, outline};
pub use self::pairing::{Entry, Pairing};
pub use self::rows::{Row, Status};
pub use self::sketch::Sketch;
pub use self::state::{Edge, FileState, State};

/// Below this share of common text, two symbols are different ones.
const LEAST_LIKENESS: f32 = 0.5;
/// How far ahead of the next the best candidate must be.
const CLEAR_LEAD: f32 = 0.25;

/// A symbol's name and the hashes of its text. No hash covers its own name, its position or blank
/// lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Qualified; empty for a file.
    pub name: String,
    /// Where the last part of the name starts.
    pub last: usize,
    pub kind: Cow<'static, str>,
    pub signature: u64,
    /// Leaves out the symbols inside it, so that one edit changes one body.
    pub body: u64,
    /// Signature, body and the symbols inside it.
    pub whole: u64,
    pub sketch: Sketch,
}

impl Fingerprint {
    pub fn last_name(&self) -> &str {
        self.name.get(self.last..).unwrap_or("")
    }

    /// How surely `later` is this symbol under another name or in another place; none when it is
    /// not.
    pub fn likeness(&self, later: &Fingerprint, is_same_file: bool) -> Option<f32> {
        let is_telling = self.sketch.is_telling() && later.sketch.is_telling();
        let is_namesake = self.last_name() == later.last_name();
        let is_neighbour =
            is_same_file && self.name.get(..self.last) == later.name.get(..later.last);
        let text = match self.whole == later.whole {
            _ if self.kind != later.kind => return None,
            // Many symbols share a text as short as `= 0`, so it needs the name or the place as
            // well.
            true if is_telling || is_namesake || is_neighbour => 1.0 + CLEAR_LEAD,
            false if is_telling => self.sketch.similarity(&later.sketch),
            _ => return None,
        };
        (text >= LEAST_LIKENESS).then_some(if is_namesake { text + CLEAR_LEAD } else { text })
    }
}

/// The candidate that is clearly the likest, if one is.
pub fn clear_winner<T>(candidates: impl IntoIterator<Item = (f32, T)>) -> Option<T> {
    let mut candidates: Vec<_> = candidates.into_iter().collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (best, winner) = candidates.pop()?;
    candidates
        .last()
        .is_none_or(|(next, _)| best - next >= CLEAR_LEAD)
        .then_some(winner)
}

/// The outlines of indexed files, by content.
#[derive(Default)]
pub struct OutlineCache(Memo<(ContentHash, String), Outline>);

impl OutlineCache {
    /// None when the file has changed since the snapshot.
    pub fn of(&self, file: File<'_>, context: &Context<'_>) -> Option<Arc<Outline>> {
        let key = (
            context.snapshot().file(file.path())?.hash?,
            path::extension(file.path()).to_owned(),
        );
        self.0.get(&key).or_else(|| {
            let outline = read_outline(file, context)?;
            let bytes = outline.len() * (size_of::<Item>() + 32);
            Some(self.0.insert(key, outline, bytes))
        })
    }
}

/// Like [`OutlineCache::of`], but keeps nothing.
pub fn read_outline(file: File<'_>, context: &Context<'_>) -> Option<Outline> {
    let text = context
        .snapshot()
        .text(file.path())
        .ok()
        .filter(|text| !text.changed)?;
    Some(outline(
        file.facts(),
        file.rules().separator,
        Some(&text.text),
    ))
}
