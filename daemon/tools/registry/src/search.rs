//! `search_concepts`.

use std::cmp::Reverse;
use std::thread;

use fgd_search::tokens;
use fgd_toolkit::catalogue::SearchConcepts;
use fgd_toolkit::text::{clip, counted};
use fgd_toolkit::{Answer, Document, Hint, MAX_ANSWER_BYTES, Reply, ToolError, line};
use serde::Serialize;

use crate::graph::{Graph, Item};
use crate::index::{Concept, Entry};
use crate::reader::{Reader, fitting, plain};

const FANOUT: usize = 5;
const MAX_TERMS: usize = 50;
const SAMPLES: usize = 3;
const MAX_QUERY_BYTES: usize = 1000;
const PAGE_BYTES: usize = MAX_ANSWER_BYTES - 6000;

pub fn search_concepts(arguments: SearchConcepts, reader: &Reader<'_>) -> Result<Reply, ToolError> {
    let query = arguments.query.as_str();
    let matcher = Matcher::new(query)?;
    let search =
        |entry, share| search_graph(entry, &matcher, &arguments, PAGE_BYTES / share, reader);
    if let Some(id) = arguments.id.as_ref().filter(|id| !id.trim().is_empty()) {
        let index = reader.index()?;
        let results = vec![search(index.require(id)?, 1)];
        return Ok(reader.reply(&InGraphs {
            query,
            source: "graph",
            scanned: 1,
            truncated: None,
            stats_error: None,
            results,
        }));
    }
    let (matches, stats_error) = match reader.concepts() {
        Ok(concepts) => (matching_terms(concepts, &matcher), None),
        Err(cause) => (Vec::new(), Some(cause)),
    };
    if !matches.is_empty() {
        return Ok(reader.reply(&InStats {
            query,
            source: "stats",
            matches,
        }));
    }

    let index = reader.index()?;
    let mut entries: Vec<_> = index
        .entries
        .iter()
        .filter(|entry| entry.status() == "ok")
        .collect();
    // Few graphs are fetched, so those that the registry describes in the query's words go first.
    let about = |entry: &Entry| {
        format!(
            "{} {} {}",
            entry.id(),
            entry.text("description"),
            entry.tags().join(" ")
        )
    };
    entries.sort_by_cached_key(|entry| matcher.fit(&about(entry)).is_none());
    let truncated = Some(entries.len() > FANOUT);
    let scanned = entries.len().min(FANOUT);
    let mut results: Vec<_> = thread::scope(|scope| {
        let searches: Vec<_> = entries[..scanned]
            .iter()
            .map(|entry| scope.spawn(|| search(entry, scanned)))
            .collect();
        searches
            .into_iter()
            .map(|search| {
                search
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    });
    results.retain(|result| result.total > 0 || result.error.is_some());
    results.sort_by_key(|result| Reverse(result.hits.first().map(|hit| hit.fit)));
    Ok(reader.reply(&InGraphs {
        query,
        source: "fanout",
        scanned,
        truncated,
        stats_error,
        results,
    }))
}

pub struct Matcher {
    lowered: String,
    tokens: Vec<String>,
}

/// How well a text matches, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It holds the query inside a word.
    Substring,
    AllWords,
    Exact,
}

impl Matcher {
    pub fn new(query: &str) -> Result<Matcher, ToolError> {
        let query = query.trim();
        if query.is_empty() || query.len() > MAX_QUERY_BYTES {
            return Err(ToolError::invalid(format!(
                "Give a query of 1 to {MAX_QUERY_BYTES} bytes."
            )));
        }
        Ok(Matcher {
            lowered: query.to_lowercase(),
            tokens: tokens(query),
        })
    }

    fn fit(&self, text: &str) -> Option<Fit> {
        let lowered = text.to_lowercase();
        if lowered == self.lowered {
            return Some(Fit::Exact);
        }
        let words = tokens(text);
        if !self.tokens.is_empty() && self.tokens.iter().all(|token| words.contains(token)) {
            return Some(Fit::AllWords);
        }
        lowered.contains(&self.lowered).then_some(Fit::Substring)
    }

    /// The first field of a node that matches, and the best fit of any.
    pub fn best(&self, node: &Item) -> Option<(&'static str, Fit)> {
        // A single word in a qualified name is mostly the file's, and would match all that the file
        // holds.
        let fields =
            &["id", "label", "name", "qualified_name"][..if self.tokens.len() > 1 { 4 } else { 3 }];
        let fits = fields
            .iter()
            .filter_map(|&field| Some((field, self.fit(node.text(field)?)?)));
        fits.reduce(|(first, best), (_, fit)| (first, best.max(fit)))
    }
}

fn matching_terms(concepts: Vec<Concept>, matcher: &Matcher) -> Vec<Term> {
    let mut fits: Vec<_> = concepts
        .into_iter()
        .filter_map(|concept| Some((matcher.fit(&concept.term)?, concept)))
        .collect();
    fits.sort_by_key(|(fit, concept)| Reverse((*fit, concept.entries)));
    let term = |(_, mut concept): (Fit, Concept)| {
        concept.samples.truncate(SAMPLES);
        Term {
            count: concept.entries,
            concept,
        }
    };
    fits.into_iter().take(MAX_TERMS).map(term).collect()
}

fn search_graph<'e>(
    entry: &'e Entry,
    matcher: &Matcher,
    arguments: &SearchConcepts,
    bytes: usize,
    reader: &Reader<'_>,
) -> InGraph<'e> {
    let search = |text: Vec<u8>| {
        let graph = Graph::parse(&text)?;
        let rank = |json| {
            let node = Item::of(json);
            let (field, fit) = matcher.best(&node)?;
            // A member's qualified name matches whenever its type's name does, and says less.
            let order = (
                field == "qualified_name",
                node.name().map_or(usize::MAX, |name| name.len()),
            );
            Some((Reverse(fit), order, field, json))
        };
        let mut ranked: Vec<_> = graph.nodes.into_iter().filter_map(rank).collect();
        ranked.sort_by_key(|&(fit, order, ..)| (fit, order));
        let page = ranked
            .iter()
            .skip(arguments.offset)
            .take(arguments.limit.unwrap_or(20).max(1));
        Ok((
            fitting(
                page.map(|&(fit, _, field, json)| Hit::new(&Item::of(json), field, fit.0)),
                bytes,
            ),
            ranked.len(),
        ))
    };
    let ((hits, total), error) = match reader.graph(entry).and_then(search) {
        Ok(found) => (found, None),
        Err(cause) => (Default::default(), Some(cause)),
    };
    let next_offset =
        Some(arguments.offset.saturating_add(hits.len())).filter(|&next| next < total);
    InGraph {
        id: entry.id(),
        graph_url: entry.text("graph_url"),
        hits,
        total,
        next_offset,
        error,
    }
}

#[derive(Serialize)]
struct InStats<'a> {
    query: &'a str,
    source: &'static str,
    matches: Vec<Term>,
}

#[derive(Serialize)]
struct Term {
    #[serde(flatten)]
    concept: Concept,
    count: u64,
}

impl Answer for InStats<'_> {
    fn write(&self, out: &mut Document) {
        line!(
            out,
            "{} in the registry's stats; give an id to search one graph",
            counted(self.matches.len(), "term")
        );
        for Term { concept, count } in &self.matches {
            line!(
                out,
                "  {}  in {}: {}",
                plain(&concept.term),
                counted(*count as usize, "graph"),
                plain(&concept.samples.join(", "))
            );
        }
    }
}

#[derive(Serialize)]
struct InGraphs<'a> {
    query: &'a str,
    source: &'static str,
    scanned: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    truncated: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats_error: Option<String>,
    results: Vec<InGraph<'a>>,
}

#[derive(Serialize)]
struct InGraph<'a> {
    id: &'a str,
    graph_url: &'a str,
    hits: Vec<Hit>,
    total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct Hit {
    matched_field: &'static str,
    matched_value: String,
    #[serde(flatten)]
    fields: serde_json::Map<String, serde_json::Value>,
    #[serde(skip)]
    fit: Fit,
    #[serde(skip)]
    row: String,
}

impl Hit {
    fn new(node: &Item, matched_field: &'static str, fit: Fit) -> Hit {
        let text = |field| node.text(field).map(|text| clip(text, 1000).into_owned());
        let named = [
            ("node_id", "id"),
            ("label", "label"),
            ("name", "name"),
            ("kind", "kind"),
            ("qualified_name", "qualified_name"),
        ];
        let named = named
            .into_iter()
            .map(|(key, field)| (key, text(field)))
            .chain([("file", node.file())]);
        let fields = named.filter_map(|(key, value)| Some((key.to_owned(), value?.into())));
        let fields = fields
            .chain(node.line().map(|line| ("line".to_owned(), line.into())))
            .collect();
        Hit {
            matched_field,
            matched_value: text(matched_field).unwrap_or_default(),
            fields,
            fit,
            row: node.row(),
        }
    }
}

impl Answer for InGraphs<'_> {
    fn write(&self, out: &mut Document) {
        if let Some(cause) = &self.stats_error {
            line!(out, "the registry's stats cannot be loaded: {cause}");
        }
        if self.source == "fanout" {
            let rest = if self.truncated == Some(true) {
                "; there are more, so give an id"
            } else {
                ""
            };
            line!(
                out,
                "searched {}{}{rest}",
                counted(self.scanned, "graph"),
                if self.results.is_empty() {
                    ", no hits"
                } else {
                    ""
                }
            );
        }
        for result in &self.results {
            match &result.error {
                Some(cause) => {
                    line!(
                        out,
                        "{}  not searched, because its graph cannot be fetched: {cause}",
                        plain(result.id)
                    )
                }
                None => line!(
                    out,
                    "{}  {}",
                    plain(result.id),
                    counted(result.total, "hit")
                ),
            }
            result
                .hits
                .iter()
                .for_each(|hit| line!(out, "  {}", hit.row));
            if let Some(next) = result.next_offset {
                out.line((
                    "  more with this id and ",
                    Hint::default().with("offset", next),
                ));
            }
        }
    }
}
