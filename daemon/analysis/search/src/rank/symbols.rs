//! `code_search`: the symbols, and the passages outside symbols, that match a few words.

use std::cmp::Reverse;

use fgd_facts::path::Role;
use fgd_facts::{DeclId, DeclKind, Flags};
use fgd_graph::{Graph, Symbol};
use rustc_hash::FxHashSet;

use super::Place;
use super::candidates::{Candidate, Candidates};
use super::passages::PassageScores;
use crate::document::Passage;
use crate::kinds::Format;
use crate::query::TermSet;
use crate::words::Piece;
use crate::{Index, Query};

/// The values of [`SymbolSearch::kind`] that can match. `text` is whatever stands outside every
/// symbol.
#[rustfmt::skip]
pub const KINDS: [&str; 16] = [
    "function", "method", "constructor", "class", "interface", "struct", "trait", "enum", "variant", "type", "field",
    "variable", "macro", "namespace", "impl", "text",
];

pub struct SymbolSearch<'s> {
    pub kind: Option<&'s str>,
    /// Whether to look in the file with this path.
    pub includes: &'s (dyn Fn(&str) -> bool + Sync),
    pub offset: usize,
    pub limit: usize,
}

pub struct SymbolResults<'a> {
    pub hits: Vec<Hit<'a>>,
    /// How many there are before `offset` and `limit`.
    pub total: usize,
    /// Nothing has all the words, so the hits have only some.
    pub is_partial: bool,
}

#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub path: &'a str,
    pub place: Place<'a>,
    pub matched: Match,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    /// The query is the symbol's name, or the end of its qualified name.
    Exact,
    /// Its name holds all the words that matched.
    Name,
    /// Its signature, comments, strings or body hold some: show [`Query::excerpt`].
    Content,
}

struct Scored<'c, 'a> {
    file: &'c Candidate<'a>,
    passage: u32,
    owner: DeclId,
    score: f32,
    matched: Match,
}

impl SymbolSearch<'_> {
    /// Exact names first, then by BM25 whatever has all the words. Failing that, names that contain
    /// the query; failing that too, whatever has some of the words.
    pub fn run<'a>(
        &self,
        index: &'a Index,
        graph: &'a Graph,
        query: &Query<'_>,
    ) -> SymbolResults<'a> {
        let mut named = self.exact(graph, query.text.trim());
        let candidates = Candidates::gather(index, query);
        let required = query.terms_where(|term| term.piece != Piece::Whole);
        let mut scored = self.score(&candidates, required);
        if named.is_empty() && scored.is_empty() {
            named = self.containing(graph, query.text.trim());
        }
        let is_partial = named.is_empty() && scored.is_empty();
        if is_partial {
            scored = self.score(&candidates, 0);
        }
        let listed: FxHashSet<_> = named
            .iter()
            .filter_map(|hit| Some((hit.place.symbol?.decl, hit.path)))
            .collect();
        scored.retain(|found| !listed.contains(&(found.owner, found.file.path)));

        let total = named.len() + scored.len();
        let order = |a: &Scored<'_, '_>, b: &Scored<'_, '_>| {
            b.score
                .total_cmp(&a.score)
                .then_with(|| (a.file.path, a.passage).cmp(&(b.file.path, b.passage)))
        };
        let wanted = self
            .offset
            .saturating_add(self.limit)
            .saturating_sub(named.len());
        if wanted < scored.len() {
            scored.select_nth_unstable_by(wanted, order);
            scored.truncate(wanted);
        }
        scored.sort_unstable_by(order);
        let ranked = scored.iter().map(
            |Scored {
                 file,
                 passage,
                 matched,
                 ..
             }| Hit {
                path: file.path,
                place: Place::of(graph, file.path, file.document, *passage as usize),
                matched: *matched,
            },
        );
        let hits = named
            .into_iter()
            .chain(ranked)
            .skip(self.offset)
            .take(self.limit)
            .collect();
        SymbolResults {
            hits,
            total,
            is_partial: is_partial && total > 0,
        }
    }

    fn has_kind(&self, kind: DeclKind) -> bool {
        self.kind.is_none_or(|wanted| {
            wanted
                == if kind == DeclKind::Module {
                    "text"
                } else {
                    kind.label()
                }
        })
    }

    fn exact<'a>(&self, graph: &'a Graph, text: &str) -> Vec<Hit<'a>> {
        let mut names = text
            .trim_end_matches("()")
            .rsplit(['.', ':', '#'])
            .filter(|name| !name.is_empty());
        let mut symbols = names
            .next()
            .map(|name| graph.symbols_named(name))
            .unwrap_or_default();
        symbols.retain(|symbol| {
            let mut outer = symbol.lineage().skip(1);
            names
                .clone()
                .all(|name| outer.next().is_some_and(|outer| outer.name() == name))
        });
        self.by_importance(symbols, Match::Exact)
    }

    /// Part of a word has no term, so this reads every name. It runs only when nothing else
    /// matched.
    fn containing<'a>(&self, graph: &'a Graph, text: &str) -> Vec<Hit<'a>> {
        if text.len() < 2 || text.contains(char::is_whitespace) {
            return Vec::new();
        }
        let contains = |name: &str| {
            name.as_bytes()
                .windows(text.len())
                .any(|at| at.eq_ignore_ascii_case(text.as_bytes()))
        };
        let symbols = graph
            .files()
            .flat_map(|file| file.symbols())
            .filter(|symbol| contains(symbol.name()));
        self.by_importance(symbols.collect(), Match::Name)
    }

    fn by_importance<'a>(&self, mut symbols: Vec<Symbol<'a>>, matched: Match) -> Vec<Hit<'a>> {
        symbols
            .retain(|symbol| self.has_kind(symbol.kind()) && (self.includes)(symbol.file.path()));
        // An overload's signature is no hit of its own beside its implementation.
        let bodies = symbols
            .iter()
            .filter(|symbol| !symbol.flags().contains(Flags::STUB));
        let place = |symbol: &Symbol<'a>| (symbol.file.id(), symbol.detail().parent, symbol.name());
        let bodies: FxHashSet<_> = bodies.map(place).collect();
        symbols.retain(|symbol| {
            !(symbol.flags().contains(Flags::STUB) && bodies.contains(&place(symbol)))
        });
        symbols.sort_by_cached_key(|symbol| {
            let is_minor = !(symbol.kind().is_type() || symbol.kind().is_function());
            let is_stub = symbol.flags().contains(Flags::STUB);
            (
                symbol.role().max(Role::Other),
                is_stub,
                is_minor,
                Reverse(symbol.using_files()),
            )
        });
        let hit = |symbol: Symbol<'a>| Hit {
            path: symbol.file.path(),
            place: Place::declaring(symbol),
            matched,
        };
        symbols.into_iter().map(hit).collect()
    }

    /// The best passage of each symbol, among those with all of `required`.
    fn score<'c, 'a>(
        &self,
        candidates: &'c Candidates<'a>,
        required: TermSet,
    ) -> Vec<Scored<'c, 'a>> {
        candidates.collect(
            |file, postings, (scores, here): &mut (PassageScores, Vec<Scored<'c, 'a>>), found| {
                if file.terms == 0
                    || file.terms & required != required
                    || !(self.includes)(file.path)
                {
                    return;
                }
                scores.for_each(candidates, file, postings, |index, passage, score| {
                    if score.terms & required == required && self.has_kind(passage.kind) {
                        let matched = if score.name_terms == score.terms {
                            Match::Name
                        } else {
                            Match::Content
                        };
                        let score = score.total(passage) * prior(file, passage);
                        here.push(Scored {
                            file,
                            passage: index as u32,
                            owner: passage.owner,
                            score,
                            matched,
                        });
                    }
                });
                here.sort_unstable_by(|a, b| {
                    a.owner.cmp(&b.owner).then(b.score.total_cmp(&a.score))
                });
                here.dedup_by(|a, b| a.owner == b.owner && a.owner != DeclId::MODULE);
                found.append(here);
            },
        )
    }
}

/// How likely a passage is to be wanted, whatever the query.
fn prior(file: &Candidate<'_>, passage: &Passage) -> f32 {
    let by_role = match file.about.role {
        _ if passage.is_test || file.document.is_generated() => 0.4,
        Role::Test => 0.4,
        Role::Auxiliary => 0.6,
        Role::Core | Role::Other if file.about.format == Format::Code => 1.0,
        Role::Core | Role::Other => 0.7,
    };
    by_role * passage.prior()
}
