//! `code_search`: the symbols, and the passages outside symbols, that match a few words.

use std::cmp::Reverse;

use fgd_facts::path::Role;
use fgd_facts::{DeclId, DeclKind, Flags};
use fgd_graph::{Graph, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Place;
use super::candidates::{Candidate, Candidates};
use super::completions::completions;
use super::passages::PassageScores;
use crate::document::Passage;
use crate::kinds::Format;
use crate::query::TermSet;
use crate::words::{Piece, tokens};
use crate::{Index, Query};

/// The values of [`SymbolSearch::kind`] that can match. `text` is whatever stands outside every
/// symbol, and `module` is a source file or a namespace.
#[rustfmt::skip]
pub const KINDS: [&str; 17] = [
    "function", "method", "constructor", "class", "interface", "struct", "trait", "enum", "variant", "type", "field",
    "variable", "macro", "module", "namespace", "impl", "text",
];

/// How many completions of a name come before the hits that hold its words.
const LEADING_COMPLETIONS: usize = 5;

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
    /// Exact names first, then names that start with the query, then by BM25 whatever has all the
    /// words. Failing that, names that contain the query; failing that too, whatever has some of
    /// the words.
    pub fn run<'a>(
        &self,
        index: &'a Index,
        graph: &'a Graph,
        query: &Query<'_>,
    ) -> SymbolResults<'a> {
        let text = query.text.trim();
        let mut named = self.exact(graph, text);
        if self.kind == Some("module") {
            named.extend(self.source_files(graph, text));
        }
        let mut completed = self.completed(index, graph, text);
        let leading = LEADING_COMPLETIONS.saturating_sub(named.len());
        named.extend(completed.drain(..leading.min(completed.len())));
        let candidates = Candidates::gather(index, query);
        let required = query.terms_where(|term| term.piece != Piece::Whole);
        let mut scored = self.score(&candidates, required);
        if named.is_empty() && scored.is_empty() {
            named = self.containing(graph, text);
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
        if !completed.is_empty() {
            let listed: FxHashSet<_> = scored
                .iter()
                .map(|found| (found.owner, found.file.path))
                .collect();
            completed.retain(|hit| {
                hit.place
                    .symbol
                    .is_some_and(|symbol| !listed.contains(&(symbol.decl, hit.path)))
            });
        }

        let total = named.len() + scored.len() + completed.len();

        let wanted = self
            .offset
            .saturating_add(self.limit)
            .saturating_sub(named.len());
        if wanted < scored.len() {
            scored.select_nth_unstable_by(wanted, best_first);
            scored.truncate(wanted);
        }
        scored.sort_unstable_by(best_first);
        let ranked = scored.iter().map(|found| Hit {
            path: found.file.path,
            place: Place::of(
                graph,
                found.file.path,
                found.file.document,
                found.passage as usize,
            ),
            matched: found.matched,
        });
        let hits = named
            .into_iter()
            .chain(ranked)
            .chain(completed)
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
        match (self.kind, kind) {
            (None, _) | (Some("module"), DeclKind::Namespace) => true,
            (Some(wanted), DeclKind::Module) => wanted == "text",
            (Some(wanted), _) => wanted == kind.label(),
        }
    }

    fn exact<'a>(&self, graph: &'a Graph, text: &str) -> Vec<Hit<'a>> {
        let symbols = qualified(text, |name| graph.symbols_named(name));
        self.by_importance(symbols, Match::Exact)
    }

    /// Each name once, the shortest first, before any name's second definition.
    fn completed<'a>(&self, index: &'a Index, graph: &'a Graph, text: &str) -> Vec<Hit<'a>> {
        if text.contains(char::is_whitespace) {
            return Vec::new();
        }
        let mut symbols = qualified(text, |typed| completions(index, graph, typed));
        symbols.retain(|symbol| self.includes(*symbol));
        symbols.sort_by_cached_key(|symbol| standing(*symbol));
        let typed = names_from_last(text).next().unwrap_or_default();
        let mut seen = FxHashMap::default();
        let mut keyed: Vec<_> = symbols
            .into_iter()
            .map(|symbol| {
                let name = symbol.name();
                let earlier = seen
                    .entry(name)
                    .and_modify(|count| *count += 1)
                    .or_insert(0);
                ((*earlier, !name.starts_with(typed), name.len()), symbol)
            })
            .collect();
        keyed.sort_by_key(|(key, _)| *key);
        keyed
            .into_iter()
            .map(|(_, symbol)| Hit::declaring(symbol, Match::Name))
            .collect()
    }

    /// The source files whose path has all the words, or whose name starts with the text.
    fn source_files<'a>(&self, graph: &'a Graph, text: &str) -> Vec<Hit<'a>> {
        let wanted = tokens(&text.replace('_', " "));
        let mut modules: Vec<_> = graph.files().map(|file| file.module()).collect();
        modules.retain(|module| {
            let path = module.file.path();
            let has_words = || {
                let words = tokens(path);
                !wanted.is_empty() && wanted.iter().all(|word| words.contains(word))
            };
            (self.includes)(path) && (module.name().starts_with(text) || has_words())
        });
        modules.sort_by_cached_key(|module| {
            (
                module.name() != text,
                !module.name().contains(text),
                standing(*module),
            )
        });
        modules
            .into_iter()
            .map(|module| Hit::declaring(module, Match::Name))
            .collect()
    }

    fn includes(&self, symbol: Symbol<'_>) -> bool {
        self.has_kind(symbol.kind()) && (self.includes)(symbol.file.path())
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
        symbols.retain(|symbol| self.includes(*symbol));
        // An overload's signature is no hit of its own beside its implementation.
        let bodies = symbols
            .iter()
            .filter(|symbol| !symbol.flags().contains(Flags::STUB));
        let place = |symbol: &Symbol<'a>| (symbol.file.id(), symbol.detail().parent, symbol.name());
        let bodies: FxHashSet<_> = bodies.map(place).collect();
        symbols.retain(|symbol| {
            !(symbol.flags().contains(Flags::STUB) && bodies.contains(&place(symbol)))
        });
        symbols.sort_by_cached_key(|symbol| (standing(*symbol), Reverse(symbol.using_files())));
        symbols
            .into_iter()
            .map(|symbol| Hit::declaring(symbol, matched))
            .collect()
    }

    /// The best passage of each symbol, among those with all of `required`.
    fn score<'c, 'a>(
        &self,
        candidates: &'c Candidates<'a>,
        required: TermSet,
    ) -> Vec<Scored<'c, 'a>> {
        candidates.collect(
            |file, (scores, here): &mut (PassageScores, Vec<Scored<'c, 'a>>), found| {
                if file.terms == 0
                    || file.terms & required != required
                    || !(self.includes)(file.path)
                {
                    return;
                }
                scores.for_each(candidates, file, file.terms, |index, passage, score| {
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
                here.sort_unstable_by(|left, right| {
                    let by_score = right.score.total_cmp(&left.score);
                    left.owner.cmp(&right.owner).then(by_score)
                });
                here.dedup_by(|next, kept| {
                    next.owner == kept.owner && kept.owner != DeclId::MODULE
                });
                found.append(here);
            },
        )
    }
}

impl<'a> Hit<'a> {
    fn declaring(symbol: Symbol<'a>, matched: Match) -> Hit<'a> {
        Hit {
            path: symbol.file.path(),
            place: Place::declaring(symbol),
            matched,
        }
    }
}

/// `total`, then `Cart`, from `Cart.total()`.
fn names_from_last(text: &str) -> impl Iterator<Item = &str> + Clone {
    let names = text.trim_end_matches("()").rsplit(['.', ':', '#']);
    names.filter(|name| !name.is_empty())
}

/// What `find` gives for the last name of `text`, within the symbols that the other names give.
fn qualified<'a>(text: &str, find: impl FnOnce(&str) -> Vec<Symbol<'a>>) -> Vec<Symbol<'a>> {
    let mut names = names_from_last(text);
    let mut symbols = names.next().map(find).unwrap_or_default();
    symbols.retain(|symbol| {
        let mut outer = symbol.lineage().skip(1);
        names
            .clone()
            .all(|name| outer.next().is_some_and(|outer| outer.name() == name))
    });
    symbols
}

/// Sorts the product before its tests, and bodies of functions and types before all else.
fn standing(symbol: Symbol<'_>) -> impl Ord + use<> {
    let is_minor = !(symbol.kind().is_type() || symbol.kind().is_function());
    let is_stub = symbol.flags().contains(Flags::STUB);
    (symbol.role().max(Role::Other), is_stub, is_minor)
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

/// By score, and then by place, so that equal scores keep one order from page to page.
fn best_first(left: &Scored<'_, '_>, right: &Scored<'_, '_>) -> std::cmp::Ordering {
    let by_place = || (left.file.path, left.passage).cmp(&(right.file.path, right.passage));
    right.score.total_cmp(&left.score).then_with(by_place)
}
