//! Looks for notes' code in one snapshot.

use std::cmp::Reverse;
use std::sync::Arc;

use fgd_diff::{Fingerprint, Item, Outline, OutlineCache, clear_winner, dotted};
use fgd_facts::DeclKind;
use fgd_graph::{File, Symbol};
use fgd_toolkit::Context;

use super::Sighting;
use super::candidates::{MAX_CANDIDATES, Namesakes, Profile, short_hash};
use super::vocabulary::{Vocabulary, Words};
use crate::{Anchor, Note};

const MAX_PLACES: usize = 16;
/// The share of its text that renamed code must keep if it also lost words or left its file.
const CLOSE_SIMILARITY: f32 = 0.75;

pub struct Tracker<'c> {
    pub(super) context: &'c Context<'c>,
    outlines: &'c OutlineCache,
    namesakes: Namesakes<'c>,
}

impl<'c> Tracker<'c> {
    pub fn new(context: &'c Context<'c>, outlines: &'c OutlineCache) -> Tracker<'c> {
        Tracker {
            context,
            outlines,
            namesakes: Namesakes::new(context.snapshot()),
        }
    }

    /// Where the note's code is now. Code that was both renamed and moved is looked for in `files`.
    pub(super) fn locate(
        &self,
        note: &Note,
        files: impl Iterator<Item = File<'c>>,
    ) -> Option<Anchor> {
        let mut existing: Vec<_> = note
            .places()
            .filter_map(|place| self.existing(place))
            .collect();
        if existing.len() > 1 {
            // The unchanged code wins, then the most similar, then the oldest place.
            existing.sort_by_cached_key(|place| {
                let has_changed = self.code(place) != note.code;
                (
                    has_changed,
                    Reverse(self.similarity(note, place).map(f32::to_bits)),
                )
            });
        }
        if !existing.is_empty() || !self.context.view.complete {
            return existing.into_iter().next();
        }
        self.successor(note.trail.seen.as_ref()?, files)
    }

    /// Records that the note's code is at `place`, and how it looks. Returns whether that is news.
    pub fn sight(&self, note: &mut Note, place: &Anchor) -> bool {
        let Some(sighting) = self.sighting(place, note.trail.seen.as_ref()) else {
            return false;
        };
        if note.trail.seen.as_ref() == Some(&sighting) {
            return false;
        }
        let is_known = note
            .places()
            .any(|known| self.existing(known).as_ref() == Some(place));
        if !is_known {
            let places = &mut note.trail.places;
            places.drain(..places.len().saturating_sub(MAX_PLACES - 1));
            places.push(place.clone());
        }
        note.trail.seen = Some(sighting);
        note.code = note.code.or_else(|| self.code(place));
        true
    }

    /// The hash of a symbol's text: of all its declarations, if it has several.
    pub fn code(&self, place: &Anchor) -> Option<u64> {
        let Anchor::Symbol(path, name) = place else {
            return None;
        };
        let outline = self.outline(path)?;
        let declarations = outline.iter().filter(|item| item.fingerprint.name == *name);
        declarations
            .map(|item| item.fingerprint.whole)
            .reduce(u64::wrapping_add)
    }

    fn sighting(&self, place: &Anchor, earlier: Option<&Sighting>) -> Option<Sighting> {
        let (symbol, fingerprint) = self.find(place)?;
        let mut rivals = self.lookalikes(place, &fingerprint);
        rivals.extend(self.namesakes.of(place, fingerprint.last_name()));
        let mut rivals: Vec<_> = rivals.iter().map(short_hash).collect();
        rivals.sort_unstable();

        // Making a profile goes through every symbol of the project, so one that fits is kept.
        let unchanged = earlier.filter(|earlier| {
            earlier.at == *place
                && earlier.fingerprint == fingerprint
                && earlier.vocabulary.is_some()
        });
        let profile = match unchanged {
            Some(earlier) => earlier.profile.clone(),
            None if fingerprint.sketch.is_telling() => {
                Profile::of(symbol, self.context.graph().files())
            }
            None => None,
        };
        let vocabulary = Some(Vocabulary::new(&self.words(symbol, place)?, place));
        Some(Sighting {
            at: place.clone(),
            fingerprint,
            rivals,
            subfolder: String::new(),
            vocabulary,
            profile,
        })
    }

    /// The one new symbol or file that is clearly the code that was seen.
    fn successor(&self, seen: &Sighting, files: impl Iterator<Item = File<'c>>) -> Option<Anchor> {
        let mut candidates = self.lookalikes(&seen.at, &seen.fingerprint);
        candidates.extend(self.namesakes.of(&seen.at, seen.fingerprint.last_name()));
        if let Some(profile) = &seen.profile {
            candidates.extend(profile.new_matches(&seen.at, files));
        }
        candidates.retain(|anchor| seen.is_new(anchor));
        candidates.sort_unstable();
        candidates.dedup();
        if candidates.len() > MAX_CANDIDATES {
            return None;
        }
        let scored = |anchor| Some((self.likeness(seen, &anchor)?, anchor));
        clear_winner(candidates.into_iter().filter_map(scored))
    }

    /// How surely the code at `place` is the code that was seen; none when it is other code.
    fn likeness(&self, seen: &Sighting, place: &Anchor) -> Option<f32> {
        let (symbol, fingerprint) = self.find(place)?;
        let is_same_file = seen.at.path() == place.path();
        let likeness = seen.fingerprint.likeness(&fingerprint, is_same_file)?;
        if seen.fingerprint.whole == fingerprint.whole {
            return Some(likeness);
        }
        let is_namesake = seen.fingerprint.last_name() == fingerprint.last_name();
        let Some(vocabulary) = &seen.vocabulary else {
            return is_namesake.then_some(likeness);
        };
        let words = self.words(symbol, place)?;
        let is_close = seen.fingerprint.sketch.similarity(&fingerprint.sketch) >= CLOSE_SIMILARITY;
        let only_gained_words = vocabulary.is_all_in(&words);
        let is_edit = if is_same_file {
            is_close || only_gained_words
        } else {
            is_close && only_gained_words
        };
        (vocabulary.has_subject_in(&words) && (is_namesake || is_edit)).then_some(likeness)
    }

    /// How much of the text that was last seen is at `place`.
    fn similarity(&self, note: &Note, place: &Anchor) -> Option<f32> {
        let seen = &note.trail.seen.as_ref()?.fingerprint;
        let (_, fingerprint) = self.find(place)?;
        let is_same = seen.whole == fingerprint.whole;
        Some(f32::from(is_same) + seen.sketch.similarity(&fingerprint.sketch))
    }

    /// The other symbols of the same file that resemble `fingerprint`.
    fn lookalikes(&self, place: &Anchor, fingerprint: &Fingerprint) -> Vec<Anchor> {
        let outline = self.outline(place.path()).unwrap_or_default();
        let others = outline.iter().map(|item| &item.fingerprint);
        others
            .filter(|other| {
                other.name != fingerprint.name && fingerprint.likeness(other, true).is_some()
            })
            .map(|other| Anchor::in_file(place.path(), other.name.clone()))
            .collect()
    }

    /// The anchor in fgd's own spelling, if what it names is there.
    fn existing(&self, anchor: &Anchor) -> Option<Anchor> {
        let snapshot = self.context.snapshot();
        let exists = match anchor {
            Anchor::Project => true,
            Anchor::Module(folder) => snapshot.files_in(folder).next().is_some(),
            Anchor::File(file) => snapshot.file(file).is_some() || snapshot.locate(file).is_ok(),
            Anchor::Symbol(file, name) => {
                return symbol_named(snapshot.graph.file(file)?, name).map(Anchor::of);
            }
        };
        exists.then(|| anchor.clone())
    }

    /// Of several declarations with one name, the one with the most text.
    fn find(&self, place: &Anchor) -> Option<(Symbol<'c>, Fingerprint)> {
        let file = self.context.graph().file(place.path())?;
        let outline = self.outline(place.path())?;
        let declarations = outline
            .iter()
            .filter(|item| item.fingerprint.name == place.name());
        let Item {
            decl, fingerprint, ..
        } = declarations.max_by_key(|item| item.fingerprint.sketch.hashes().len())?;
        Some((Symbol { file, decl: *decl }, fingerprint.clone()))
    }

    fn outline(&self, path: &str) -> Option<Arc<Outline>> {
        self.outlines
            .of(self.context.graph().file(path)?, self.context)
    }

    fn words(&self, symbol: Symbol<'_>, place: &Anchor) -> Option<Words> {
        let text = self.context.text(place.path())?;
        Some(Words::of(symbol.detail().span.text(&text), place))
    }
}

/// The symbol with this qualified name, in fgd's spelling or in FastGraph's.
fn symbol_named<'g>(file: File<'g>, name: &str) -> Option<Symbol<'g>> {
    let namesakes = || {
        file.symbols()
            .filter(|symbol| name.ends_with(symbol.name()) && symbol.kind() != DeclKind::Extension)
    };
    let exact = namesakes().find(|symbol| symbol.qualified_name() == name);
    exact.or_else(|| namesakes().find(|symbol| dotted(&symbol.qualified_name()) == dotted(name)))
}
