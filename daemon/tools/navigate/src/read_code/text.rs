//! Lines of a file, and the body of a symbol.

use fgd_graph::Symbol;
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Allowance, Answer, AttachedNotes, Brief, Context, Document, Excerpt, Hint, Place, ToolError,
    missing_file, shown,
};
use serde::Serialize;

use super::target::LineRange;

const FILE_LINES: usize = 400;
const REPLACED: &str = " (bytes that are not UTF-8 are shown as \u{fffd})";
const OTHER_MATCHES: usize = 5;

#[derive(Serialize)]
pub struct Lines {
    found: bool,
    mode: &'static str,
    file: String,
    indexed: bool,
    total_lines: usize,
    #[serde(flatten)]
    pub excerpt: Excerpt,
    /// Some bytes are not valid UTF-8.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    replaced_bytes: bool,
    /// The last line that holds anything.
    #[serde(skip)]
    last_line: usize,
    #[serde(skip)]
    last_wanted: usize,
}

impl Lines {
    pub fn of(
        file: &str,
        range: LineRange,
        bytes: usize,
        context: &Context<'_>,
    ) -> Result<Lines, ToolError> {
        let snapshot = context.snapshot();
        let text = if snapshot.file(file).is_some() {
            snapshot.text(file)
        } else {
            snapshot.read(file)
        };
        let text = text.map_err(|_| missing_file(file, context))?;
        let total_lines = memchr::memchr_iter(b'\n', text.text.as_bytes()).count() + 1;
        let last_line = total_lines - usize::from(text.text.ends_with('\n'));
        let start = range.start.max(1);
        if start > last_line {
            return Err(ToolError::invalid(format!(
                "{file} has {}, so it has no line {start}.",
                counted(last_line, "line")
            )));
        }
        let end = range
            .end
            .map_or(total_lines, |end| end.clamp(1, total_lines));
        if end < start {
            return Err(ToolError::invalid(format!(
                "`end_line` ({end}) is before `start_line` ({start})."
            )));
        }
        let allowance = Allowance {
            lines: range.end.map_or(FILE_LINES, |_| usize::MAX),
            bytes,
            format: context.settings.format,
        };
        let mut excerpt = Excerpt::of(file, &text.text, start..=end, allowance);
        excerpt.truncated &= excerpt.is_clipped || excerpt.end_line < last_line;
        Ok(Lines {
            found: true,
            mode: "lines",
            file: file.to_owned(),
            indexed: context.graph().file(file).is_some(),
            total_lines,
            excerpt,
            replaced_bytes: text.replaced,
            last_line,
            last_wanted: end.min(last_line),
        })
    }
}

impl Answer for Lines {
    fn write(&self, out: &mut Document) {
        let excerpt = &self.excerpt;
        let last = self.last_line;
        let lines = format!("{}-{}", excerpt.start_line, excerpt.end_line.min(last));
        let replaced = self.replaced_bytes.then_some(REPLACED);
        out.line((
            Place::at(&self.file, lines),
            format!(" of {last}"),
            replaced,
        ));
        excerpt.write(out, &self.file, self.last_wanted);
    }
}

#[derive(Serialize)]
pub struct Body<'c> {
    found: bool,
    mode: &'static str,
    #[serde(flatten)]
    brief: Brief<'c>,
    #[serde(flatten)]
    pub excerpt: Excerpt,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    replaced_bytes: bool,
    other_matches: Vec<Brief<'c>>,
    other_matches_total: usize,
    #[serde(flatten)]
    notes: AttachedNotes,
}

impl<'c> Body<'c> {
    /// The body of the first of `symbols`, of which there is at least one.
    pub fn of(
        symbols: &[Symbol<'c>],
        allowance: Allowance,
        context: &'c Context<'c>,
    ) -> Result<Body<'c>, ToolError> {
        let symbol = symbols[0];
        let others = symbols[1..].iter().map(|&other| Brief::new(other, context));
        let file = symbol.file.path();
        let Some(text) = context.text(file) else {
            let message = format!("{file} has changed since it was indexed. Ask again.");
            return Err(ToolError::failed(message));
        };
        let detail = symbol.detail();
        let lines = detail.first_line as usize..=detail.last_line as usize;
        let excerpt = Excerpt::of(file, &text, lines, allowance);
        let was_replaced = || context.snapshot().text(file).is_ok_and(|it| it.replaced);
        Ok(Body {
            found: true,
            mode: "symbol_body",
            brief: Brief::new(symbol, context),
            replaced_bytes: excerpt.content.contains('\u{fffd}') && was_replaced(),
            excerpt,
            other_matches_total: others.len(),
            other_matches: others.take(OTHER_MATCHES).collect(),
            notes: AttachedNotes::of(&[symbol], context),
        })
    }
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
