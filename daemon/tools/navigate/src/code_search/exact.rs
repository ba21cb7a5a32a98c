//! The lines that hold an exact text or match a regular expression, as grep would find them.

use fgd_facts::{DeclId, path};
use fgd_project::{ReadError, Skip};
use fgd_search::mask_credentials;
use fgd_toolkit::text::{counted, line_around, some_of};
use fgd_toolkit::{
    Answer, Brief, Context, Document, Hint, Place, Rest, ToolError, Window, line, product_first,
    shown, symbol_at,
};
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use serde::Serialize;

use super::Found;
use super::scope::Scope;

/// The most memory that a compiled pattern may take.
const LARGEST_PROGRAM: usize = 4 << 20;

pub struct Pattern {
    regex: Regex,
    /// Text whose words every matching file has whole, so that the others need not be read.
    whole_words: String,
}

impl Pattern {
    pub fn text(text: &str) -> Result<Pattern, ToolError> {
        // The first and the last word may be parts of longer ones.
        let inner = text.trim_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
        Ok(Pattern {
            whole_words: inner.to_owned(),
            ..Pattern::regex(&regex::escape(text))?
        })
    }

    pub fn regex(source: &str) -> Result<Pattern, ToolError> {
        let mut builder = RegexBuilder::new(source);
        builder
            .multi_line(true)
            .crlf(true)
            .size_limit(LARGEST_PROGRAM);
        let regex = builder.build().map_err(|error| {
            ToolError::invalid(format!("`query` cannot be searched for: {error}"))
        })?;
        Ok(Pattern {
            regex,
            whole_words: String::new(),
        })
    }

    /// A query in double quotes, or a path such as `api/me`, is meant as it is written.
    pub fn implied_by(query: &str) -> Option<Pattern> {
        let query = query.trim();
        let quoted = query.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        let text = match quoted {
            Some(text) if !text.is_empty() => text,
            None if query.contains('/') && !query.contains(' ') => query,
            _ => return None,
        };
        Pattern::text(text).ok()
    }

    /// The number of each line on which a match starts, with the first such match.
    fn lines<'t>(&self, text: &'t str) -> impl Iterator<Item = (u32, regex::Match<'t>)> {
        let mut line = 1;
        let mut line_start = 0;
        std::iter::from_fn(move || {
            if line_start >= text.len() {
                return None;
            }
            let found = self.regex.find_at(text, line_start)?;
            let skipped = &text.as_bytes()[line_start..found.start()];
            let number = line + memchr::memchr_iter(b'\n', skipped).count() as u32;
            let rest = &text[found.start()..];
            line_start = found.start() + rest.find('\n').unwrap_or(rest.len()) + 1;
            line = number + 1;
            let is_past_the_end = rest.is_empty() && text.ends_with('\n');
            (!is_past_the_end).then_some((number, found))
        })
    }
}

pub struct Matches<'c> {
    pattern: &'c Pattern,
    /// Each with its number of matching lines, the product's first.
    files: Vec<(&'c str, usize)>,
    not_searched: Vec<&'c str>,
    context: &'c Context<'c>,
}

impl<'c> Matches<'c> {
    pub fn of(
        pattern: &'c Pattern,
        scope: &Scope<'_>,
        context: &'c Context<'c>,
    ) -> Result<Matches<'c>, ToolError> {
        let snapshot = context.snapshot();
        let mut matches = Matches {
            pattern,
            files: Vec::new(),
            not_searched: snapshot.not_searched(),
            context,
        };
        matches
            .not_searched
            .retain(|path| scope.includes(path) && !snapshot.is_foreign(path));
        let mut paths = snapshot.files_with_word(&pattern.whole_words);
        paths.retain(|path| scope.includes(path));
        let counts: Vec<_> = paths.par_iter().map(|path| matches.count(path)).collect();
        context.check_cancelled()?;
        for (path, count) in paths.into_iter().zip(counts) {
            match count {
                Ok(0) | Err(ReadError::NotFound | ReadError::Ignored) => {}
                Err(ReadError::Skipped(Skip::Binary)) => {}
                Ok(count) => matches.files.push((path, count)),
                Err(_) => matches.not_searched.push(path),
            }
        }
        matches.not_searched.sort_unstable();
        matches.not_searched.dedup();
        matches
            .files
            .sort_by_cached_key(|(path, _)| product_first(path));
        Ok(matches)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    fn count(&self, path: &str) -> Result<usize, ReadError> {
        if (self.context.wait.cancelled)() {
            return Ok(0);
        }
        let text = self.text_if_matching(path)?;
        Ok(self.pattern.lines(&text).count())
    }

    /// The text with credentials masked, or a pattern could spell one out a letter at a time.
    /// Masking is slow, so a file with no match gives nothing.
    fn text_if_matching(&self, path: &str) -> Result<String, ReadError> {
        let snapshot = self.context.snapshot();
        let file = match snapshot.file(path) {
            Some(_) => snapshot.text_with_word(path, "")?,
            None => snapshot.read(path)?,
        };
        if !self.pattern.regex.is_match(&file.text) {
            return Ok(String::new());
        }
        Ok(mask_credentials(path, &file.text).into())
    }

    pub fn page(&self, window: Window) -> Page<'_> {
        let mut results = Vec::new();
        let mut total = 0;
        for &(path, count) in &self.files {
            let part = window.after(total);
            total += count;
            if part.limit == 0 || part.offset >= count {
                continue;
            }
            let text = self.text_if_matching(path).unwrap_or_default();
            let lines = self.pattern.lines(&text).skip(part.offset).take(part.limit);
            results.extend(lines.map(|(line, found)| {
                let quoted = line_around(path, &text, found.start(), found.as_str());
                self.row(path, line, quoted)
            }));
        }
        Page {
            count: results.len(),
            results,
            total,
            total_files: self.files.len(),
            partial: false,
            rest: window.rest(total),
            not_searched: &self.not_searched,
        }
    }

    fn row(&self, path: &'c str, line: u32, quoted: String) -> Found<'c> {
        let file = self.context.graph().file(path);
        let owner = file.map(|file| symbol_at(file, line));
        let owner = owner.filter(|symbol| symbol.decl != DeclId::MODULE);
        let brief = owner.map(|symbol| Brief::new(symbol, self.context));
        Found {
            symbol: owner.map_or("", |symbol| symbol.name()),
            kind: owner.map_or("text", |symbol| symbol.kind().label()),
            qualified_name: brief.map(|it| it.label()).unwrap_or_default(),
            signature: brief.map(|it| it.signature()).unwrap_or_default(),
            line,
            file: path,
            lines: brief.map(|it| it.lines()),
            matched: "exact",
            snippet: Some(quoted),
        }
    }
}

#[derive(Serialize)]
pub struct Page<'c> {
    results: Vec<Found<'c>>,
    count: usize,
    total: usize,
    total_files: usize,
    partial: bool,
    #[serde(flatten)]
    rest: Rest,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    not_searched: &'c [&'c str],
}

impl Answer for Page<'_> {
    fn write(&self, out: &mut Document) {
        if self.total == 0 {
            out.line((
                "no line matches; case counts, and only ",
                Hint::tool("references"),
                " searches logs and hidden folders",
            ));
        } else {
            let lines = counted(self.total, "matching line");
            let files = counted(self.total_files, "file");
            line!(out, "{lines} in {files}{}", shown(self.count, self.total));
        }
        for found in &self.results {
            let is_named = !found.symbol.is_empty() && path::role(found.file) != path::Role::Test;
            let owner = is_named.then_some((found.symbol, "  "));
            out.row(
                Place::at(found.file, found.line),
                (owner, found.snippet.as_ref()),
            );
        }
        if !self.not_searched.is_empty() {
            line!(out, "not searched: {}", some_of(self.not_searched));
        }
        self.rest.write(out);
    }
}
