//! `read_code`: lines of a file, the body of a symbol, or an outline.

use std::ops::RangeInclusive;

use fgd_facts::{DeclId, DeclKind, path};
use fgd_graph::Symbol;
use fgd_project::ReadError;
use fgd_search::mask_part;
use fgd_toolkit::catalogue::ReadCode;
use fgd_toolkit::text::{clip, counted};
use fgd_toolkit::{
    Answer, AttachedNotes, Brief, Context, Document, Format, Hint, MAX_ANSWER_BYTES, Place, Reply,
    Rest, ToolError, Window, escape_controls, exact_file, line, lookup_file, lookup_symbols,
    missing_file, missing_symbol, no_graph, shown,
};
use serde::Serialize;

const FILE_LINES: usize = 400;
const REPLACED: &str = " (bytes that are not UTF-8 are shown as \u{fffd})";
const OTHER_MATCHES: usize = 5;
/// Leaves room for the heading, the notes and the other definitions.
const CONTENT_BYTES: usize = MAX_ANSWER_BYTES - 7000;

enum Target<'c> {
    File(String),
    /// Never empty.
    Symbols(Vec<Symbol<'c>>),
}

pub fn run(arguments: ReadCode, context: &Context<'_>) -> Result<Reply, ToolError> {
    let (written, range) = split_range(arguments.target.trim(), context);
    match (find_target(written, context)?, arguments.structure) {
        (Target::File(file), false) => {
            let (start, end) = range.map_or(
                (arguments.start_line, arguments.end_line),
                |(start, end)| (Some(start), end),
            );
            read_lines(
                &file,
                start.unwrap_or(1).max(1),
                end.map(|end| end.max(1)),
                context,
            )
        }
        (Target::File(file), true) => Ok(outline(
            &file,
            context.graph().file(&file).map(|file| file.module()),
            &arguments,
            context,
        )),
        (Target::Symbols(symbols), false) => {
            read_symbol(&symbols, arguments.max_lines.max(1), context)
        }
        (Target::Symbols(symbols), true) => Ok(outline(
            symbols[0].file.path(),
            Some(symbols[0]),
            &arguments,
            context,
        )),
    }
}

/// Splits `path:14-22`, as answers print it. `path:14` is a symbol, unless the file has none.
fn split_range<'w>(
    written: &'w str,
    context: &Context<'_>,
) -> (&'w str, Option<(usize, Option<usize>)>) {
    let split = written
        .rsplit_once(':')
        .and_then(|(file, lines)| match lines.split_once('-') {
            Some((start, end)) => {
                Some((file, Some((start.parse().ok()?, Some(end.parse().ok()?)))))
            }
            None if context.graph().languages().of(file).is_none() => {
                Some((file, Some((lines.parse().ok()?, None))))
            }
            None => None,
        });
    split.unwrap_or((written, None))
}

fn find_target<'c>(written: &str, context: &'c Context<'c>) -> Result<Target<'c>, ToolError> {
    if written.is_empty() {
        return Err(ToolError::invalid(
            "`target` is blank. Give a file path or a symbol.",
        ));
    }
    if let Some(file) = exact_file(written, context) {
        return Ok(Target::File(file));
    }
    let symbols = match lookup_symbols(written, context) {
        Ok(symbols)
            if symbols
                .first()
                .is_some_and(|symbol| symbol.decl != DeclId::MODULE) =>
        {
            return Ok(Target::Symbols(symbols));
        }
        other => other,
    };
    if let Some(file) = lookup_file(written, context)? {
        return Ok(Target::File(file));
    }
    match context.snapshot().read(written) {
        Ok(text) => return Ok(Target::File(text.path)),
        Err(ReadError::NotFound) => {}
        Err(_) => return Err(missing_file(written, context)),
    }
    let is_like_a_path = !written.contains('#')
        && written.contains(['/', '\\'])
        && !path::extension(written).is_empty();
    match symbols?.first() {
        Some(module) => Ok(Target::File(module.file.path().to_owned())),
        None if is_like_a_path || context.graph().languages().of(written).is_some() => {
            Err(missing_file(written, context))
        }
        None => Err(missing_symbol(written, context)),
    }
}

/// Some lines of a text. What follows its last newline counts as a line, even when it is empty.
#[derive(Serialize)]
struct Excerpt {
    start_line: usize,
    end_line: usize,
    content: String,
    truncated: bool,
    /// Its only line is too long to give whole.
    #[serde(skip)]
    is_clipped: bool,
}

impl Excerpt {
    /// `wanted` lines, of which at most `limit` are given.
    fn of(
        file: &str,
        text: &str,
        wanted: RangeInclusive<usize>,
        limit: usize,
        format: Format,
    ) -> Excerpt {
        let count = limit.min(wanted.end() + 1 - wanted.start());
        let start = after_lines(text, wanted.start() - 1);
        let end = start + after_lines(&text[start..], count);
        let masked = mask_part(
            file,
            text,
            start..text.floor_char_boundary(end.min(start + 2 * CONTENT_BYTES)),
        );
        let cost = |line: &str| match format {
            Format::Json => serde_json::json!(escape_controls(line)).to_string().len(),
            Format::Text | Format::Document => escape_controls(line).len() + 1,
        };
        let mut kept = Vec::new();
        let mut room = CONTENT_BYTES;
        let mut is_clipped = false;
        for line in masked.split('\n').take(count) {
            let line = line.strip_suffix('\r').unwrap_or(line);
            let cost = cost(line);
            if cost > room {
                is_clipped = kept.is_empty();
                if is_clipped {
                    kept.push(&line[..line.floor_char_boundary(line.len() * room / cost)]);
                }
                break;
            }
            room -= cost;
            kept.push(line);
        }
        let end_line = wanted.start() + kept.len() - 1;
        let truncated = is_clipped || end_line < *wanted.end();
        Excerpt {
            start_line: *wanted.start(),
            end_line,
            content: kept.join("\n"),
            truncated,
            is_clipped,
        }
    }

    fn write(&self, out: &mut Document, file: &str, last_wanted: usize) {
        out.verbatim(self.content.strip_suffix('\n').unwrap_or(&self.content));
        if self.is_clipped {
            line!(
                out,
                "(line {} is cut after {} bytes)",
                self.start_line,
                self.content.len()
            );
        }
        if self.end_line < last_wanted {
            let rest = Place::at(file, format!("{}-{last_wanted}", self.end_line + 1));
            out.line(("(cut; the rest is ", rest, ")"));
        }
    }
}

/// The offset after the first `count` lines.
fn after_lines(text: &str, count: usize) -> usize {
    text.split_inclusive('\n').take(count).map(str::len).sum()
}

#[derive(Serialize)]
struct Lines<'c> {
    found: bool,
    mode: &'static str,
    file: &'c str,
    indexed: bool,
    total_lines: usize,
    #[serde(flatten)]
    excerpt: Excerpt,
    /// Some bytes are not valid UTF-8.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    replaced_bytes: bool,
    /// The last line that holds anything, and the last that was asked for.
    #[serde(skip)]
    last: (usize, usize),
}

fn read_lines(
    file: &str,
    start: usize,
    end: Option<usize>,
    context: &Context<'_>,
) -> Result<Reply, ToolError> {
    let snapshot = context.snapshot();
    let text = if snapshot.file(file).is_some() {
        snapshot.text(file)
    } else {
        snapshot.read(file)
    };
    let text = text.map_err(|_| missing_file(file, context))?;
    let total_lines = memchr::memchr_iter(b'\n', text.text.as_bytes()).count() + 1;
    let last = total_lines - usize::from(text.text.ends_with('\n'));
    if start > last {
        return Err(ToolError::invalid(format!(
            "{file} has {}, so it has no line {start}.",
            counted(last, "line")
        )));
    }
    if let Some(end) = end.filter(|&end| end < start) {
        return Err(ToolError::invalid(format!(
            "`end_line` ({end}) is before `start_line` ({start})."
        )));
    }
    let (wanted, limit) = end.map_or((total_lines, FILE_LINES), |end| {
        (end.min(total_lines), usize::MAX)
    });
    let mut excerpt = Excerpt::of(
        file,
        &text.text,
        start..=wanted,
        limit,
        context.settings.format,
    );
    excerpt.truncated &= excerpt.is_clipped || excerpt.end_line < last;
    let indexed = context.graph().file(file).is_some();
    let last = (last, wanted.min(last));
    Ok(Reply::new(
        &Lines {
            found: true,
            mode: "lines",
            file,
            indexed,
            total_lines,
            excerpt,
            replaced_bytes: text.replaced,
            last,
        },
        context,
    ))
}

impl Answer for Lines<'_> {
    fn write(&self, out: &mut Document) {
        let (last, wanted) = self.last;
        let excerpt = &self.excerpt;
        let lines = format!("{}-{}", excerpt.start_line, excerpt.end_line.min(last));
        let replaced = self.replaced_bytes.then_some(REPLACED);
        out.line((Place::at(self.file, lines), format!(" of {last}"), replaced));
        excerpt.write(out, self.file, wanted);
    }
}

#[derive(Serialize)]
struct Body<'c> {
    found: bool,
    mode: &'static str,
    #[serde(flatten)]
    brief: Brief<'c>,
    #[serde(flatten)]
    excerpt: Excerpt,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    replaced_bytes: bool,
    other_matches: Vec<Brief<'c>>,
    other_matches_total: usize,
    #[serde(flatten)]
    notes: AttachedNotes,
}

fn read_symbol(
    symbols: &[Symbol<'_>],
    limit: usize,
    context: &Context<'_>,
) -> Result<Reply, ToolError> {
    let (symbol, others) = (symbols[0], &symbols[1..]);
    let (file, detail) = (symbol.file.path(), symbol.detail());
    let changed = || {
        ToolError::failed(format!(
            "{file} has changed since it was indexed. Ask again."
        ))
    };
    let text = context.text(file).ok_or_else(changed)?;
    let excerpt = Excerpt::of(
        file,
        &text,
        detail.first_line as usize..=detail.last_line as usize,
        limit,
        context.settings.format,
    );
    let body = Body {
        found: true,
        mode: "symbol_body",
        brief: Brief::new(symbol, context),
        replaced_bytes: excerpt.content.contains('\u{fffd}')
            && context
                .snapshot()
                .text(file)
                .is_ok_and(|text| text.replaced),
        excerpt,
        other_matches: others
            .iter()
            .take(OTHER_MATCHES)
            .map(|&other| Brief::new(other, context))
            .collect(),
        other_matches_total: others.len(),
        notes: AttachedNotes::of(&[symbol], context),
    };
    Ok(Reply::new(&body, context))
}

impl Answer for Body<'_> {
    fn write(&self, out: &mut Document) {
        let symbol = self.brief.symbol;
        out.line((self.brief, self.replaced_bytes.then_some(REPLACED)));
        self.excerpt
            .write(out, symbol.file.path(), symbol.detail().last_line as usize);
        self.notes.write(out);
        if self.other_matches_total > 0 {
            let listed = self.other_matches.len();
            let total = self.other_matches_total;
            let heading = format!(
                "{}{}",
                counted(total, "other definition"),
                shown(listed, total)
            );
            let rest = (listed < total).then(|| (" (", Hint::tool("symbol_info"), " lists all)"));
            out.blank_line();
            out.line((heading, rest));
            for &other in &self.other_matches {
                out.line(("  ", other));
            }
        }
    }
}

#[derive(Serialize)]
struct Outline<'c> {
    found: bool,
    mode: &'static str,
    file: &'c str,
    symbols: Vec<Brief<'c>>,
    count: usize,
    total: usize,
    /// Why the file has no outline.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(flatten)]
    rest: Rest,
}

fn outline(
    file: &str,
    within: Option<Symbol<'_>>,
    arguments: &ReadCode,
    context: &Context<'_>,
) -> Reply {
    let inside = within.into_iter().flat_map(|outer| {
        outer
            .file
            .symbols()
            .filter(move |&symbol| outer.contains(symbol))
    });
    let symbols: Vec<_> = inside.filter(|&symbol| !is_implicit(symbol)).collect();
    Reply::page(
        Window::new(arguments.offset, arguments.limit),
        context,
        |window| {
            let page: Vec<_> = window
                .of(&symbols)
                .iter()
                .map(|&symbol| Brief::new(symbol, context))
                .collect();
            Outline {
                found: true,
                mode: "structure",
                file,
                count: page.len(),
                symbols: page,
                total: symbols.len(),
                hint: within.is_none().then(|| no_graph(file, context).message),
                rest: window.rest(symbols.len()),
            }
        },
    )
}

/// An extension that is not written as a block, but stands for the receiver or the qualifier of its
/// one member.
fn is_implicit(symbol: Symbol<'_>) -> bool {
    symbol.kind() == DeclKind::Extension
        && symbol
            .children()
            .next()
            .is_some_and(|member| member.detail().first_line <= symbol.detail().first_line)
}

impl Answer for Outline<'_> {
    fn write(&self, out: &mut Document) {
        if let Some(hint) = &self.hint {
            return line!(out, "{hint}");
        }
        let symbols = format!(
            "  {}{}",
            counted(self.total, "symbol"),
            shown(self.count, self.total)
        );
        out.line((Place::file(self.file), symbols));
        for brief in &self.symbols {
            let depth = brief
                .symbol
                .lineage()
                .skip(1)
                .filter(|&outer| !is_implicit(outer))
                .count();
            let (signature, name) = (brief.signature(), brief.symbol.name());
            let name = if signature.contains(name) {
                String::new()
            } else {
                format!("{}  ", clip(name, 120))
            };
            let place = Place::at(self.file, brief.short_lines()).under(self.file);
            out.line(("  ".repeat(depth.min(8)), place, " ", name, signature));
        }
        self.rest.write(out);
    }
}
