//! Cuts a file into the stretches that become its passages.

use fgd_facts::{DeclId, Detail, Facts, Flags};
use rustc_hash::FxHashMap;

/// Outside symbols, a passage ends at the first paragraph break after the one size, or the first
/// line after the other.
const SHORTEST_SECTION: usize = 800;
const LONGEST_SECTION: usize = 2400;

/// Goes from `start` to the start of the next.
#[derive(Clone, Copy)]
pub(super) struct Run<'f> {
    pub start: usize,
    pub owner: Option<&'f Detail>,
    /// The owner, or the implementation that it is a stub of.
    pub counts_for: DeclId,
    pub is_test: bool,
}

/// The runs of a file in order. Some may be empty.
pub(super) fn runs<'f>(text: &str, facts: Option<&'f Facts>) -> Vec<Run<'f>> {
    let top_level = Run {
        start: 0,
        owner: None,
        counts_for: DeclId::MODULE,
        is_test: false,
    };
    let mut layout = Layout {
        text,
        runs: vec![top_level],
        open: vec![(usize::MAX, top_level)],
    };
    if let Some(facts) = facts {
        let is_stub = |detail: &Detail| facts[detail.decl].flags.contains(Flags::STUB);
        let place = |detail: &Detail| (detail.parent, facts[detail.decl].name);
        let mut bodies = FxHashMap::default();
        if facts.details.iter().any(is_stub) {
            bodies.extend(
                facts
                    .details
                    .iter()
                    .filter(|body| !is_stub(body))
                    .map(|body| (place(body), body.decl)),
            );
        }
        for detail in facts.details.iter().skip(1) {
            let start = if detail.doc.is_empty() {
                detail.span.start
            } else {
                detail.span.start.min(detail.doc.start)
            };
            layout.close_until(start as usize);
            let (decl, (_, outer)) = (&facts[detail.decl], layout.open[layout.open.len() - 1]);
            // A field that a method assigns is part of what the method does.
            if facts[outer.counts_for].kind.is_function()
                && !decl.kind.is_function()
                && !decl.kind.is_type()
            {
                continue;
            }
            let body = is_stub(detail)
                .then(|| bodies.get(&place(detail)))
                .flatten();
            let counts_for = *body.unwrap_or(&detail.decl);
            let is_test = outer.is_test || decl.flags.contains(Flags::TEST);
            let run = Run {
                start: start as usize,
                owner: Some(detail),
                counts_for,
                is_test,
            };
            layout.begin(run);
            layout.open.push((detail.span.end as usize, run));
        }
    }
    layout.close_until(text.len());
    layout.cut_sections(text.len());
    layout.runs
}

struct Layout<'t, 'f> {
    text: &'t str,
    runs: Vec<Run<'f>>,
    /// The symbols around the current offset, each with its end.
    open: Vec<(usize, Run<'f>)>,
}

impl<'f> Layout<'_, 'f> {
    fn close_until(&mut self, offset: usize) {
        while let [.., (_, outer), (end, _)] = self.open[..]
            && end <= offset
        {
            self.open.pop();
            // A comment at the end of a symbol's last line is about that symbol.
            let rest = self.text.as_bytes().get(end..offset).unwrap_or_default();
            self.begin(Run {
                start: end + memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1),
                ..outer
            });
        }
    }

    fn begin(&mut self, run: Run<'f>) {
        let earliest = self.runs.last().map_or(0, |last| last.start);
        let start = self.text.floor_char_boundary(run.start).max(earliest);
        self.cut_sections(start);
        self.runs.push(Run { start, ..run });
    }

    /// Divides the last run, which goes on to `end`, if it belongs to no symbol.
    fn cut_sections(&mut self, end: usize) {
        let Some(&(mut run @ Run { owner: None, .. })) = self.runs.last() else {
            return;
        };
        let bytes = &self.text.as_bytes()[..end];
        while let Some(rest) = bytes.get(run.start + SHORTEST_SECTION..) {
            let mut line_starts =
                memchr::memchr_iter(b'\n', rest).map(|at| run.start + SHORTEST_SECTION + at + 1);
            let is_break = |&start: &usize| {
                let follows_blank =
                    bytes[..start].ends_with(b"\n\n") || bytes[..start].ends_with(b"\n\r\n");
                let is_flush = bytes
                    .get(start)
                    .is_some_and(|first| !first.is_ascii_whitespace());
                (follows_blank && is_flush) || start - run.start > LONGEST_SECTION
            };
            let Some(start) = line_starts.find(is_break) else {
                return;
            };
            run.start = start;
            self.runs.push(run);
        }
    }
}
