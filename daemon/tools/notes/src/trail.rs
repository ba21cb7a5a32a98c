//! How a note stays with its symbol or file through a rename or a move.
//!
//! Whenever the code is seen, the note records its fingerprint and the other code that could be taken for
//! it. When the code is gone, only what has appeared since is a candidate, so a note never passes
//! to a twin that was always there.

use std::cell::OnceCell;

use fgd_facts::{DeclKind, Name, path};
use fgd_graph::{File, Symbol};
use fgd_toolkit::Context;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Anchor, Note};
use fgd_diff::{Fingerprint, OutlineCache, clear_winner};

const MAX_PLACES: usize = 16;
/// With more new candidates than this, none is read and the note stays an orphan.
const MAX_CANDIDATES: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// Where the code has been since the note was written, oldest first. Each is kept: another
    /// branch may have it.
    pub places: Vec<Anchor>,
    seen: Option<Sighting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sighting {
    at: Anchor,
    #[serde(rename = "shape")]
    fingerprint: Fingerprint,
    /// The sorted hashes of the anchors that were candidates already.
    rivals: Vec<u32>,
}

impl Trail {
    pub fn is_cold(&self) -> bool {
        self.seen.is_none()
    }
}

/// Looks for notes' code in one snapshot.
pub struct Tracker<'c> {
    context: &'c Context<'c>,
    outlines: &'c OutlineCache,
    by_file_name: OnceCell<FxHashMap<&'c str, Vec<&'c str>>>,
}

impl<'c> Tracker<'c> {
    pub fn new(context: &'c Context<'c>, outlines: &'c OutlineCache) -> Tracker<'c> {
        Tracker {
            context,
            outlines,
            by_file_name: OnceCell::new(),
        }
    }

    /// Where the note's code is now. Of several of its places that exist, the one with the likest
    /// code; then the oldest.
    pub fn locate(&self, note: &Note) -> Option<Anchor> {
        let mut existing: Vec<_> = note
            .places()
            .filter_map(|place| self.existing(place))
            .collect();
        if existing.len() > 1 {
            existing.sort_by_cached_key(|place| {
                let fingerprints = note.trail.seen.as_ref().zip(self.fingerprint(place));
                let likeness = fingerprints.and_then(|(seen, fingerprint)| {
                    seen.fingerprint.likeness(
                        &Fingerprint {
                            name: seen.fingerprint.name.clone(),
                            last: seen.fingerprint.last,
                            ..fingerprint
                        },
                        true,
                    )
                });
                (
                    self.code(place) != note.code,
                    std::cmp::Reverse(likeness.map(f32::to_bits)),
                )
            });
        }
        existing.into_iter().next().or_else(|| {
            self.successor(
                note.trail
                    .seen
                    .as_ref()
                    .filter(|_| self.context.view.complete)?,
            )
        })
    }

    /// Records that the note's code is at `place`, and how it looks. Returns whether that is news.
    pub fn sight(&self, note: &mut Note, place: &Anchor) -> bool {
        let Some(fingerprint) = self.fingerprint(place) else {
            return false;
        };
        let rivals = self
            .lookalikes(place, &fingerprint)
            .into_iter()
            .map(|(_, anchor)| anchor)
            .chain(self.elsewhere(place, &fingerprint));
        let mut rivals: Vec<_> = rivals.map(|anchor| short_hash(&anchor)).collect();
        rivals.sort_unstable();
        let seen = Some(Sighting {
            at: place.clone(),
            fingerprint,
            rivals,
        });
        if note.trail.seen == seen {
            return false;
        }
        if !note
            .places()
            .any(|known| self.existing(known).as_ref() == Some(place))
        {
            note.trail
                .places
                .drain(..note.trail.places.len().saturating_sub(MAX_PLACES - 1));
            note.trail.places.push(place.clone());
        }
        (note.trail.seen, note.code) = (seen, note.code.or_else(|| self.code(place)));
        true
    }

    /// The hash of a symbol's text: of all its declarations, if it has several.
    pub fn code(&self, place: &Anchor) -> Option<u64> {
        let Anchor::Symbol(path, name) = place else {
            return None;
        };
        let outline = self
            .outlines
            .of(self.context.graph().file(path)?, self.context)?;
        outline
            .iter()
            .filter(|item| item.fingerprint.name == *name)
            .map(|item| item.fingerprint.whole)
            .reduce(u64::wrapping_add)
    }

    /// The anchor in fgd's own spelling, if what it names is there.
    fn existing(&self, anchor: &Anchor) -> Option<Anchor> {
        let snapshot = self.context.snapshot();
        let exists = match anchor {
            Anchor::Project => true,
            Anchor::Module(folder) => snapshot.files_in(folder).next().is_some(),
            Anchor::File(file) => snapshot.file(file).is_some() || snapshot.locate(file).is_ok(),
            Anchor::Symbol(file, name) => {
                return named(snapshot.graph.file(file)?, name).map(Anchor::of);
            }
        };
        exists.then(|| anchor.clone())
    }

    /// Of several declarations with one name, the one with the most text.
    fn fingerprint(&self, place: &Anchor) -> Option<Fingerprint> {
        let outline = self
            .outlines
            .of(self.context.graph().file(place.path())?, self.context)?;
        let fingerprints = outline
            .iter()
            .map(|item| &item.fingerprint)
            .filter(|fingerprint| fingerprint.name == place.name());
        fingerprints
            .max_by_key(|fingerprint| fingerprint.sketch.hashes().len())
            .cloned()
    }

    fn successor(&self, seen: &Sighting) -> Option<Anchor> {
        let is_new = |anchor: &Anchor| seen.rivals.binary_search(&short_hash(anchor)).is_err();
        let mut elsewhere = self.elsewhere(&seen.at, &seen.fingerprint);
        elsewhere.retain(is_new);
        if elsewhere.len() > MAX_CANDIDATES {
            return None;
        }
        let scored = |anchor: Anchor| {
            Some((
                seen.fingerprint
                    .likeness(&self.fingerprint(&anchor)?, false)?,
                anchor,
            ))
        };
        let lookalikes = self
            .lookalikes(&seen.at, &seen.fingerprint)
            .into_iter()
            .filter(|(_, anchor)| is_new(anchor));
        clear_winner(lookalikes.chain(elsewhere.into_iter().filter_map(scored)))
    }

    /// The other symbols of the same file that are like `fingerprint`.
    fn lookalikes(&self, place: &Anchor, fingerprint: &Fingerprint) -> Vec<(f32, Anchor)> {
        let outline = self
            .context
            .graph()
            .file(place.path())
            .and_then(|file| self.outlines.of(file, self.context));
        let others = outline
            .iter()
            .flat_map(|outline| outline.iter())
            .filter(|item| item.fingerprint.name != fingerprint.name);
        let scored = others.filter_map(|item| {
            Some((
                fingerprint.likeness(&item.fingerprint, true)?,
                &item.fingerprint.name,
            ))
        });
        let mut scored: Vec<_> = scored
            .map(|(likeness, name)| (likeness, Anchor::in_file(place.path(), name.clone())))
            .collect();
        scored.sort_by(|a, b| a.1.cmp(&b.1).then(b.0.total_cmp(&a.0)));
        scored.dedup_by(|a, b| a.1 == b.1);
        scored
    }

    /// Where the code could be in other files, judged by names alone so that no file is read.
    fn elsewhere(&self, place: &Anchor, fingerprint: &Fingerprint) -> Vec<Anchor> {
        let (graph, own) = (self.context.graph(), place.path());
        let siblings = || {
            let below = self
                .context
                .snapshot()
                .files_in(path::parent(own))
                .map(|(file, _)| file);
            below.filter(|file| {
                path::parent(file) == path::parent(own)
                    && path::extension(file) == path::extension(own)
            })
        };
        let mut anchors: Vec<_> = if fingerprint.name.is_empty() {
            let namesakes = self.files_named(path::file_name(own)).iter().copied();
            siblings()
                .chain(namesakes)
                .map(|file| Anchor::File(file.to_owned()))
                .collect()
        } else {
            graph
                .symbols_named(fingerprint.last_name())
                .into_iter()
                .map(Anchor::of)
                .filter(|anchor| anchor.name() == fingerprint.name)
                .collect()
        };
        // A type that is named after its file is renamed together with it.
        if let Some(member) = fingerprint
            .name
            .strip_prefix(path::stem(own))
            .filter(|rest| rest.is_empty() || rest.starts_with(['.', ':']))
        {
            anchors.extend(
                siblings()
                    .map(|file| Anchor::in_file(file, format!("{}{member}", path::stem(file)))),
            );
        }
        anchors.retain(|anchor| anchor.path() != own);
        anchors.sort_unstable();
        anchors.dedup();
        anchors
    }

    fn files_named(&self, name: &str) -> &[&'c str] {
        let by_name = self.by_file_name.get_or_init(|| {
            let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
            self.context.graph().files().for_each(|file| {
                by_name
                    .entry(path::file_name(file.path()))
                    .or_default()
                    .push(file.path())
            });
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

/// The symbol with this qualified name, in fgd's spelling or in FastGraph's. FastGraph keeps the
/// type arguments of an `impl`, and joins C++ names with a dot.
fn named<'g>(file: File<'g>, name: &str) -> Option<Symbol<'g>> {
    let namesakes = || {
        file.symbols()
            .filter(|symbol| name.ends_with(symbol.name()) && symbol.kind() != DeclKind::Extension)
    };
    let exact = namesakes().find(|symbol| symbol.qualified_name() == name);
    let respelled = || namesakes().find(|symbol| dotted(&symbol.qualified_name()) == dotted(name));
    exact.or_else(respelled)
}

/// A qualified name without type arguments, and joined by dots.
pub fn dotted(name: &str) -> String {
    let mut depth = 0_usize;
    let is_outside = |mark: &char| {
        depth += usize::from(*mark == '<');
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(*mark == '>'));
        is_outside
    };
    let (owner, operator) = name.split_at(name.find("operator").unwrap_or(name.len()));
    owner
        .chars()
        .filter(is_outside)
        .collect::<String>()
        .replace("::", ".")
        + operator
}

fn short_hash(anchor: &Anchor) -> u32 {
    Name::of(anchor.path())
        .child(Name::of(anchor.name()))
        .short()
}
