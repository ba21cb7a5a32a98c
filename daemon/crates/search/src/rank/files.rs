//! `fast_context_search`: the files that answer a question, each with its best passages.

use std::cmp::Reverse;

use fgd_facts::path::{self, Role};
use fgd_graph::{Graph, Symbol};

use super::candidates::{Candidate, Candidates};
use super::passages::PassageScores;
use super::{Place, pointers, saturate};
use crate::document::Postings;
use crate::kinds::{self, Format};
use crate::query::{TermSet, members};
use crate::words::{Piece, Term, for_each_piece, for_each_word};
use crate::{Index, Query};

// A file's score is a sum of evidence, each term counted by its rarity, times a prior for its kind and its centrality.
const FILE_K1: f32 = 2.0;
const FILE_B: f32 = 0.5;
const NAME_MENTIONS: f32 = 3.0;
const PASSAGE_WEIGHT: f32 = 0.4;
const FILE_NAME_WEIGHT: f32 = 0.8;
const FILE_NAME_FLOOR: f32 = 0.5;
const FILE_PREFIX_WEIGHT: f32 = 0.5;
const FOLDER_WEIGHT: f32 = 0.3;
const PATH_RARITY: f32 = 1.0;
const DEFINITION_WEIGHT: f32 = 3.0;
const CENTRALITY_WEIGHT: f32 = 0.03;
const CALLEE_WEIGHT: f32 = 0.02;
const TEST_PRIOR: f32 = 0.4;
const AUXILIARY_PRIOR: f32 = 0.5;
const NOT_CODE_PRIOR: f32 = 0.6;
const OUTSIDE_CORE_PRIOR: f32 = 0.95;
/// For a kind of file that the query asks for.
const WANTED_PRIOR: f32 = 1.2;

/// How many files are looked at closely.
const SHORTLIST: usize = 60;
const PLACES_PER_FILE: usize = 3;
/// A file or a passage with less than this share of the best one's score is not shown.
const WEAKEST_FILE: f32 = 0.15;
const WEAKEST_PLACE: f32 = 0.7;

pub struct FileSearch<'s> {
    /// Whether to look in the file with this path.
    pub includes: &'s (dyn Fn(&str) -> bool + Sync),
    pub limit: usize,
}

pub struct FileResults<'a> {
    pub hits: Vec<FileHit<'a>>,
    /// The words of the query that no file holds.
    pub unmatched: Vec<&'a str>,
}

pub struct FileHit<'a> {
    pub path: &'a str,
    /// The best first. Empty only for a file without words.
    pub places: Vec<Place<'a>>,
}

struct Ranked<'c, 'a> {
    path: &'a str,
    /// None for a file that holds no term, and that the query points at.
    text: Option<(&'c Candidate<'a>, &'c [Postings<'a>])>,
    score: f32,
    prior: f32,
    pointed_at: Vec<Symbol<'a>>,
}

impl FileSearch<'_> {
    pub fn run<'a>(&self, index: &'a Index, graph: &'a Graph, query: &Query<'a>) -> FileResults<'a> {
        let candidates = Candidates::gather(index, query);
        let wants = Wants::of(query);
        let mut ranked = candidates.collect(|file, postings, scores, ranked| {
            if !file.document.is_generated() && (self.includes)(file.path) {
                let score = evidence(&candidates, query, file, postings, scores);
                let prior = wants.prior(file.about.role, file.about.format);
                if score > 0.0 {
                    ranked.push(Ranked {
                        path: file.path,
                        text: Some((file, postings)),
                        score,
                        prior,
                        pointed_at: vec![],
                    });
                }
            }
        });
        let found = ranked.iter().filter_map(|file| file.text);
        let found = found.fold(0, |all, (file, _)| all | file.terms | terms_among(query, file.about.name_terms()));
        let unmatched = query.terms_where(|term| term.piece != Piece::Ideograph) & !found;
        self.add_definitions(&mut ranked, graph, query, &wants);
        add_frames(&mut ranked, graph, query);

        let order = |a: &Ranked<'_, '_>, b: &Ranked<'_, '_>| {
            (b.score * b.prior).total_cmp(&(a.score * a.prior)).then_with(|| a.path.cmp(b.path))
        };
        let shortlist = SHORTLIST.max(self.limit);
        if ranked.len() > shortlist {
            ranked.select_nth_unstable_by(shortlist, order);
            ranked.truncate(shortlist);
        }
        for file in &mut ranked {
            let importers = graph.file(file.path).map_or(0, |file| file.module().using_files());
            file.prior *= 1.0 + CENTRALITY_WEIGHT * (importers as f32).ln_1p();
            let Some((candidate, _)) = file.text else { continue };
            let (stem, exact) =
                (path::stem(file.path).to_lowercase(), terms_among(query, candidate.about.name_terms()));
            for (position, term) in query.terms.iter().enumerate().filter(|(at, _)| exact >> at & 1 == 0) {
                let word = term.text.to_lowercase();
                let mut is_near = word.len() >= 4 && stem.contains(&word[..word.floor_char_boundary(5)]);
                for_each_word(path::stem(file.path), |_, name| {
                    for_each_piece(name, |_, part| {
                        is_near |= part.len() >= 3 && word.starts_with(&part.to_lowercase())
                    });
                });
                if is_near {
                    file.score += FILE_PREFIX_WEIGHT * FILE_NAME_WEIGHT * (candidates.rarity[position] + PATH_RARITY);
                }
            }
        }
        ranked.sort_unstable_by(order);
        let tops: Vec<_> = ranked
            .iter()
            .take(5)
            .map(|file| (file.score * file.prior, places(&candidates, graph, file, &wants)))
            .collect();
        for (score, places) in tops {
            let Some(symbol) = places.first().and_then(|place| place.symbol) else { continue };
            let callees = symbol.outgoing();
            for file in ranked.iter_mut().filter(|file| file.path != symbol.file.path()) {
                if callees.iter().any(|edge| edge.target.file.path() == file.path) {
                    file.score += CALLEE_WEIGHT * score;
                }
            }
        }
        ranked.sort_unstable_by(order);

        let weakest = ranked.first().map_or(0.0, |best| best.score * best.prior * WEAKEST_FILE);
        let shown = ranked.iter().take(self.limit).take_while(|file| file.score * file.prior >= weakest);
        let hits = shown.map(|file| FileHit { path: file.path, places: places(&candidates, graph, file, &wants) });
        FileResults { hits: hits.collect(), unmatched: members(unmatched).map(|term| query.terms[term].text).collect() }
    }

    fn add_definitions<'a>(
        &self,
        ranked: &mut Vec<Ranked<'_, 'a>>,
        graph: &'a Graph,
        query: &Query<'_>,
        wants: &Wants,
    ) {
        for (symbol, weight) in pointers::definitions(graph, query.text) {
            let path = symbol.file.path();
            let at = match ranked.binary_search_by_key(&path, |file| file.path) {
                Ok(at) => at,
                Err(at) if (self.includes)(path) && query.terms.is_empty() => {
                    let prior = wants.prior(path::role(path), kinds::format(path));
                    ranked.insert(at, Ranked { path, text: None, score: 0.0, prior, pointed_at: Vec::new() });
                    at
                }
                Err(_) => continue,
            };
            ranked[at].score += DEFINITION_WEIGHT * weight;
            ranked[at].pointed_at.push(symbol);
        }
    }
}

/// BM25 of the whole file, of its best passage, and of its path.
fn evidence(
    all: &Candidates<'_>,
    query: &Query<'_>,
    file: &Candidate<'_>,
    postings: &[Postings<'_>],
    scores: &mut PassageScores,
) -> f32 {
    let relative_length = file.document.length() as f32 / all.average_file;
    let mut score = 0.0;
    for (term, &postings) in members(file.terms).zip(postings) {
        let mentions = postings.map(|posting| posting.frequency + if posting.in_name { NAME_MENTIONS } else { 0.0 });
        score += all.rarity[term] * saturate(mentions.sum(), relative_length, FILE_K1, FILE_B);
    }
    let mut best = 0.0_f32;
    scores.for_each(all, file, postings, |_, passage, score| best = best.max(score.total(passage)));

    let rarity = |terms: TermSet| members(terms).map(|term| all.rarity[term] + PATH_RARITY).sum::<f32>();
    let in_name = terms_among(query, file.about.name_terms());
    let covered = in_name.count_ones() as f32 / file.about.name_terms().len().max(1) as f32;
    score
        + PASSAGE_WEIGHT * best
        + FILE_NAME_WEIGHT * rarity(in_name) * (FILE_NAME_FLOOR + (1.0 - FILE_NAME_FLOOR) * covered)
        + FOLDER_WEIGHT * rarity(terms_among(query, file.about.folder_terms()) & !in_name)
}

fn terms_among(query: &Query<'_>, terms: &[Term]) -> TermSet {
    terms.iter().filter_map(|&term| query.position(term)).fold(0, |set, position| set | 1 << position)
}

/// Lifts the files that the query gives by path above those that only share its words.
fn add_frames<'a>(ranked: &mut [Ranked<'_, 'a>], graph: &'a Graph, query: &Query<'_>) {
    let best = ranked.iter().map(|file| file.score).fold(0.0, f32::max);
    for frame in pointers::frames(query.text) {
        let fits: Vec<_> = ranked.iter().map(|file| frame.fit(file.path)).collect();
        let Some(&closest) = fits.iter().max().filter(|&&fit| fit > 0) else { continue };
        let rivals = fits.iter().filter(|&&fit| fit == closest).count();
        for (file, _) in ranked.iter_mut().zip(&fits).filter(|(_, fit)| **fit == closest) {
            file.score += best / rivals as f32;
            let around = frame.line.zip(graph.file(file.path)).and_then(|(line, source)| {
                source
                    .symbols()
                    .rfind(|symbol| (symbol.detail().first_line..=symbol.detail().last_line).contains(&line))
            });
            file.pointed_at.splice(..0, around);
        }
    }
}

fn places<'a>(all: &Candidates<'a>, graph: &'a Graph, file: &Ranked<'_, 'a>, wants: &Wants) -> Vec<Place<'a>> {
    let whole = |&symbol: &Symbol<'a>| Place { symbol: Some(symbol), span: symbol.detail().header };
    let mut places: Vec<_> = file.pointed_at.iter().map(whole).collect();
    if let Some((candidate, postings)) = file.text {
        let mut passages = Vec::new();
        PassageScores::default().for_each(all, candidate, postings, |index, passage, score| {
            let by_role = if passage.is_test && !wants.tests { TEST_PRIOR } else { 1.0 };
            passages.push((score.total(passage) * passage.prior() * by_role, index));
        });
        // The bits of positive floats sort as the floats do.
        passages.sort_unstable_by_key(|&(score, index)| (Reverse(score.to_bits()), index));
        if passages.is_empty() && !candidate.document.passages().is_empty() {
            passages.push((0.0, 0));
        }
        let strong = passages.iter().take(PLACES_PER_FILE).take_while(|found| found.0 >= passages[0].0 * WEAKEST_PLACE);
        places.extend(strong.map(|&(_, index)| Place::of(graph, file.path, candidate.document, index)));
    }
    let mut distinct: Vec<Place<'a>> = Vec::new();
    for place in places {
        let is_new = place.symbol.is_none() || distinct.iter().all(|known| known.symbol != place.symbol);
        if is_new && distinct.len() < PLACES_PER_FILE {
            distinct.push(place);
        }
    }
    distinct
}

/// The kinds of file that a query asks for, besides the product's code.
struct Wants {
    tests: bool,
    docs: bool,
    examples: bool,
}

impl Wants {
    fn of(query: &Query<'_>) -> Wants {
        let text = query.text.to_lowercase();
        let words: Vec<_> = text.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        Wants {
            tests: has(&["tests", "tested", "specs"])
                || words[0] == "test"
                || text.contains("test for ")
                || text.contains("测试"),
            docs: has(&["docs", "documentation", "documented", "readme", "guide", "tutorial", "changelog"])
                || text.contains("文档"),
            examples: has(&["example", "examples", "benchmark", "benchmarks", "demo"]) || text.contains("示例"),
        }
    }

    fn prior(&self, role: Role, format: Format) -> f32 {
        let by_format = if format == Format::Code { 1.0 } else { NOT_CODE_PRIOR };
        match role {
            Role::Test if self.tests => WANTED_PRIOR * by_format,
            Role::Test => TEST_PRIOR * by_format,
            _ if self.docs && format == Format::Prose => WANTED_PRIOR,
            Role::Auxiliary if self.examples => WANTED_PRIOR * by_format,
            Role::Auxiliary => AUXILIARY_PRIOR * by_format,
            Role::Other => OUTSIDE_CORE_PRIOR * by_format,
            Role::Core => by_format,
        }
    }
}
