//! What the ranker knows about a file, as numbers that are comparable from query to query.

use fgd_facts::path::Role;

use super::shortlist::{Ranked, Shortlist};
use super::weights::WEIGHTS;
use crate::Document;
use crate::document::Passage;
use crate::kinds::Format;
use crate::query::{Guess, TermSet};
use crate::words::Piece;

/// Each feature with its name, in the order of [`WEIGHTS`].
pub(super) type Features = Vec<(&'static str, f32)>;

/// Added to the weight of the details, so that a few stray words count for little.
const LEAST_DETAILS: f32 = 40.0;
/// About the weight of one rare name.
const RARE_NAME: f32 = 10.0;

pub(super) fn score(features: &Features) -> f32 {
    let weighted = features
        .iter()
        .zip(WEIGHTS)
        .map(|((_, value), (_, weight))| value * weight);
    weighted.sum()
}

/// What one query's evidence is measured against.
pub(super) struct Scale<'s, 'a> {
    list: &'s Shortlist<'s, 'a>,
    /// The weight of the question's terms that any file holds, and that of the details' terms.
    asked: f32,
    details: f32,
    identifiers: TermSet,
    best_wording: f32,
    best_passage: f32,
}

impl<'s, 'a> Scale<'s, 'a> {
    pub fn of(list: &'s Shortlist<'s, 'a>) -> Scale<'s, 'a> {
        let sets = list.query.sets;
        // A test that repeats the question must not make all the product's files look poor.
        let best = |value: &dyn Fn(&Ranked<'_>) -> f32| {
            let discounted =
                |file: &Ranked<'_>| value(file) * list.wants.prior(file.role, file.format).min(1.0);
            list.files.iter().map(discounted).fold(1.0, f32::max)
        };
        Scale {
            list,
            asked: list
                .candidates
                .weight_of(sets.headline & list.found)
                .max(1.0),
            details: list.candidates.weight_of(sets.details & list.found) + LEAST_DETAILS,
            identifiers: list.query.terms_where(|term| term.piece == Piece::Whole) & sets.headline,
            best_wording: best(&|file| list.wording(file)),
            best_passage: best(&|file| file.text_match.passages[0]),
        }
    }

    pub fn features(&self, file: &Ranked<'_>) -> Features {
        let mut features = Features::with_capacity(WEIGHTS.len());
        self.add_text(file, &mut features);
        self.add_path(file, &mut features);
        self.add_pointers(file, &mut features);
        self.add_kind(file, &mut features);
        self.add_guesses(file, &mut features);
        features
    }

    /// The share of the question that these terms are.
    fn of_asked(&self, terms: TermSet) -> f32 {
        self.list
            .candidates
            .weight_of(terms & self.list.query.sets.headline)
            / self.asked
    }

    /// About how many rare names these terms are worth.
    fn in_rare_names(&self, terms: TermSet) -> f32 {
        self.list.candidates.weight_of(terms) / RARE_NAME
    }

    fn add_text(&self, file: &Ranked<'_>, features: &mut Features) {
        let Shortlist {
            query, candidates, ..
        } = self.list;
        let sets = query.sets;
        let text = &file.text_match;
        let wording = (self.list.wording(file) / self.best_wording).min(1.0);
        features.extend([
            ("wording", wording),
            ("log_wording", (wording + 0.05).ln()),
            ("coverage", self.of_asked(file.terms())),
            (
                "rarest_term",
                candidates.rarest_of(file.terms() & sets.headline) / RARE_NAME,
            ),
            ("density", text.density / self.asked),
            (
                "best_passage",
                (text.passages[0] / self.best_passage).min(1.0),
            ),
            ("second_passage", text.passages[1] / self.asked),
            ("fullest_passage", text.fullest_weight / self.asked),
            ("best_function", text.best_function / self.asked),
            ("best_type", text.best_type / self.asked),
            ("opening", text.opening / self.asked),
            (
                "identifiers",
                self.in_rare_names(file.text_terms() & self.identifiers),
            ),
            (
                "joined_words",
                self.in_rare_names(file.terms() & sets.joined),
            ),
            (
                "details",
                candidates.weight_of(file.terms() & sets.details) / self.details,
            ),
        ]);
    }

    fn add_path(&self, file: &Ranked<'_>, features: &mut Features) {
        let sets = self.list.query.sets;
        let path = &file.path_match;
        let name_share = path.share_of_name(sets.headline | sets.joined);
        let whole_name = if name_share == 1.0 { path.name } else { 0 };
        features.extend([
            ("share_of_file_name", name_share),
            ("whole_file_name", self.of_asked(whole_name)),
            ("folders", self.of_asked(path.folders & !path.name)),
            ("any_folder", f32::from(path.folders & sets.headline != 0)),
            ("scope_in_path", f32::from(path.terms() & sets.scope != 0)),
        ]);
    }

    fn add_pointers(&self, file: &Ranked<'_>, features: &mut Features) {
        let Ranked {
            pointers, links, ..
        } = file;
        let question_length = self.list.query.sets.headline.count_ones().max(1) as f32;
        features.extend([
            ("defines_asked", pointers.defines_asked.sqrt()),
            (
                "defines_all_asked",
                pointers.defines_asked.min(1.0) / question_length,
            ),
            ("completes_asked", pointers.completes_asked.min(1.0)),
            ("defines_detail", pointers.defines_detail.sqrt()),
            ("path_asked", pointers.path_asked),
            ("path_in_details", pointers.path_in_details),
            ("quotation", pointers.quotation),
            ("called_by_hits", links.called_by_hits.sqrt()),
            ("used_by_hits", links.used_by_hits.sqrt()),
            ("uses_hits", links.uses_hits.sqrt()),
        ]);
    }

    fn add_kind(&self, file: &Ranked<'_>, features: &mut Features) {
        let Shortlist {
            candidates, wants, ..
        } = self.list;
        let document = file.text.map(|file| file.document);
        let length = document.map_or(0, Document::length);
        let has_bodies = document
            .is_some_and(|document| document.passages().iter().any(Passage::is_function_body));
        let is_wanted = wants.asks_for(file.role, file.format);
        features.extend([
            (
                "length",
                ((length + 1) as f32 / candidates.average_file).ln(),
            ),
            ("no_function_bodies", f32::from(!has_bodies)),
            ("wanted", f32::from(is_wanted)),
            ("test", f32::from(!is_wanted && file.role == Role::Test)),
            (
                "auxiliary",
                f32::from(!is_wanted && file.role == Role::Auxiliary),
            ),
            ("core", f32::from(file.role == Role::Core)),
            (
                "prose",
                f32::from(!is_wanted && file.format == Format::Prose),
            ),
            ("markup", f32::from(file.format == Format::Markup)),
            ("data", f32::from(file.format == Format::Other)),
        ]);
    }

    fn add_guesses(&self, file: &Ranked<'_>, features: &mut Features) {
        let Shortlist {
            query, candidates, ..
        } = self.list;
        let path = &file.path_match;
        let held = query
            .guesses
            .iter()
            .filter(|guess| guess.terms & !file.text_terms() == 0);
        let held_rarity: f32 = held.map(|guess| candidates.rarest_of(guess.terms)).sum();
        let is_file_name = |guess: &Guess<'_>| {
            guess.terms & !path.name == 0 && path.share_of_name(guess.terms) == 1.0
        };
        features.extend([
            ("defines_guess", file.pointers.defines_guess.sqrt()),
            ("holds_guess", held_rarity / RARE_NAME),
            (
                "guess_is_file_name",
                f32::from(query.guesses.iter().any(is_file_name)),
            ),
            (
                "guess_in_path",
                self.in_rare_names(path.terms() & query.sets.guessed & !query.sets.headline),
            ),
        ]);
    }
}
