//! The default backend: the index's ranking, with whole definitions and a line from each.

use fgd_search::{FileHit, FileSearch, Query};
use fgd_toolkit::Context;

use crate::report::{Findings, FoundFile, Quote};
use crate::scope::Scope;

/// The first few files show each of their passages, and the others only their best.
const FILES_SHOWN_IN_FULL: usize = 3;
const MOST_KEYWORDS: usize = 8;
const LONGEST_KEYWORD: usize = 48;

pub(crate) fn search(scope: &Scope<'_>, query: &Query<'_>, limit: usize) -> Findings {
    let snapshot = scope.context.snapshot();
    let search = FileSearch {
        includes: &|path| scope.includes(path),
        read: &|path| scope.context.text(path),
        limit,
        explain: scope.context.settings.debug,
    };
    let results = search.run(&snapshot.search, &snapshot.graph, query);
    let mut files = Vec::new();
    let mut keywords = Vec::new();
    for (rank, mut hit) in results.hits.into_iter().enumerate() {
        if rank >= FILES_SHOWN_IN_FULL {
            hit.places.truncate(1);
        }
        files.push(describe(scope.context, query, &hit, &mut keywords));
    }
    keywords.truncate(MOST_KEYWORDS);
    let keywords = keywords
        .iter()
        .map(|keyword| regex::escape(keyword))
        .collect();
    Findings {
        files,
        keywords,
        ranking: results.explanation,
        is_weak: results.is_weak,
        unmatched_words: results
            .unmatched
            .into_iter()
            .take(MOST_KEYWORDS)
            .map(str::to_owned)
            .collect(),
    }
}

/// Adds to `keywords` a word from each passage: its symbol's name, or else its longest match.
fn describe(
    context: &Context<'_>,
    query: &Query<'_>,
    hit: &FileHit<'_>,
    keywords: &mut Vec<String>,
) -> FoundFile {
    let text = context.text(hit.path);
    let mut ranges = Vec::new();
    let mut quotes = Vec::new();
    for place in &hit.places {
        let definition = place.symbol.map(|symbol| symbol.detail());
        let excerpt = text
            .as_ref()
            .map(|text| query.excerpt(hit.path, text, place.span));
        let whole = definition.map(|detail| (detail.first_line, detail.last_line));
        ranges.extend(whole.or(excerpt.as_ref().map(|excerpt| excerpt.lines)));
        let Some((text, excerpt)) = text.as_ref().zip(excerpt) else {
            continue;
        };

        let symbol = place.symbol.map(|symbol| symbol.qualified_name());
        let name = place
            .symbol
            .map(|symbol| symbol.detail().name.text(text))
            .filter(|name| query.matches_any(name));
        let words = excerpt
            .best
            .iter()
            .flat_map(|line| &line.words)
            .map(String::as_str);
        let keyword = name.or(words.max_by_key(|word| word.len()));
        let is_new = |word: &&str| {
            (3..=LONGEST_KEYWORD).contains(&word.len())
                && !keywords.iter().any(|known| known == word)
        };
        keywords.extend(keyword.filter(is_new).map(str::to_owned));
        quotes.extend(excerpt.best.map(|line| Quote {
            symbol,
            line: line.number,
            text: line.text,
        }));
    }
    FoundFile::new(hit.path, ranges, quotes)
}
