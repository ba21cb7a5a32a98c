//! Source code in an answer, within a budget of bytes, so that no second call has to fetch it.

mod excerpt;

use std::ops::RangeInclusive;

use fgd_facts::DeclId;
use fgd_graph::{Site, Symbol};
use serde::Serialize;

pub use self::excerpt::{Allowance, Excerpt};
use crate::{Answer, Context, Document, Hint, MAX_ANSWER_BYTES, Place};

/// Leaves room for the rest of an answer.
pub const MAX_SOURCE_BYTES: usize = MAX_ANSWER_BYTES - 7000;
/// A body that is cut to less than this explains nothing, so fewer bodies share the budget.
const SMALLEST_SHARE: usize = 700;
/// How many lines lead up to the line that matters, in a body that is cut.
const LINES_BEFORE_FOCUS: usize = 4;
/// What stands around an excerpt in either view, besides its path and name.
const FRAME_BYTES: usize = 90;

/// Divides `budget` among things of these sizes. The small ones get all they need, and the large
/// ones equal shares of the rest.
pub fn fair_shares(sizes: &[usize], mut budget: usize) -> Vec<usize> {
    let mut smallest_first = Vec::from_iter(0..sizes.len());
    smallest_first.sort_by_key(|&index| sizes[index]);
    let mut shares = vec![0; sizes.len()];
    for (served, index) in smallest_first.into_iter().enumerate() {
        shares[index] = sizes[index].min(budget / (sizes.len() - served));
        budget -= shares[index];
    }
    shares
}

/// Lines that an answer would like to show.
#[derive(Clone)]
pub struct Passage {
    file: String,
    symbol: Option<String>,
    lines: RangeInclusive<usize>,
    /// The line that a cut must keep.
    focus: Option<usize>,
}

impl Passage {
    pub fn lines(file: &str, first: u32, last: u32) -> Passage {
        Passage {
            file: file.to_owned(),
            symbol: None,
            lines: first.max(1) as usize..=last.max(first).max(1) as usize,
            focus: None,
        }
    }

    pub fn body(symbol: Symbol<'_>) -> Passage {
        let detail = symbol.detail();
        Passage {
            symbol: Some(symbol.qualified_name()),
            ..Passage::lines(symbol.file.path(), detail.first_line, detail.last_line)
        }
    }

    /// The body that holds a use. At the top level of a file, only the line of the use.
    pub fn around(site: Site<'_>) -> Passage {
        if site.owner().decl == DeclId::MODULE {
            return Passage::lines(site.file.path(), site.line(), site.line());
        }
        Passage::body(site.owner()).focused_on(site.line())
    }

    #[must_use]
    pub fn focused_on(mut self, line: u32) -> Passage {
        self.focus = Some(line as usize).filter(|line| self.lines.contains(line));
        self
    }

    /// How many bytes of an answer it takes when it is whole.
    pub fn size(&self, context: &Context<'_>) -> usize {
        let whole = self.excerpt(MAX_SOURCE_BYTES, context);
        self.frame_bytes() + whole.map_or(0, |excerpt| excerpt.size)
    }

    fn covers(&self, other: &Passage) -> bool {
        self.file == other.file
            && self.lines.contains(other.lines.start())
            && self.lines.contains(other.lines.end())
    }

    fn frame_bytes(&self) -> usize {
        FRAME_BYTES + self.file.len() + self.symbol.as_ref().map_or(0, String::len)
    }

    /// `None` when its file has changed since it was indexed.
    fn excerpt(&self, bytes: usize, context: &Context<'_>) -> Option<Excerpt> {
        let text = context.text(&self.file)?;
        let allowance = Allowance {
            lines: usize::MAX,
            bytes,
            format: context.settings.format,
        };
        let from = |first| Excerpt::of(&self.file, &text, first..=*self.lines.end(), allowance);
        let from_the_top = from(*self.lines.start());
        let Some(focus) = self.focus.filter(|&line| line > from_the_top.end_line) else {
            return Some(from_the_top);
        };
        let first = focus.saturating_sub(LINES_BEFORE_FOCUS);
        let mut excerpt = from(first.max(*self.lines.start()));
        if excerpt.end_line < focus {
            excerpt = from(focus);
        }
        excerpt.truncated = true;
        Some(excerpt)
    }
}

/// An answer, and after it the source that the call asked for.
#[derive(Serialize)]
pub struct WithSource<A> {
    #[serde(flatten)]
    answer: A,
    #[serde(flatten)]
    sources: Option<Sources>,
}

#[derive(Serialize)]
struct Sources {
    source: Vec<Shown>,
    /// How many passages the budget had no room for.
    source_left_out: usize,
}

#[derive(Serialize)]
struct Shown {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    #[serde(flatten)]
    excerpt: Excerpt,
    #[serde(skip)]
    lines: RangeInclusive<usize>,
}

impl<A> WithSource<A> {
    /// `passages` gives the most wanted first. It is not asked when the budget is 0.
    pub fn new(
        answer: A,
        passages: impl FnOnce(&A) -> Vec<Passage>,
        budget: usize,
        context: &Context<'_>,
    ) -> WithSource<A> {
        let budget = budget.min(MAX_SOURCE_BYTES);
        let sources = (budget > 0).then(|| Sources::of(passages(&answer), budget, context));
        WithSource { answer, sources }
    }
}

impl Sources {
    fn of(passages: Vec<Passage>, budget: usize, context: &Context<'_>) -> Sources {
        let mut distinct: Vec<Passage> = Vec::new();
        for passage in passages {
            if !distinct.iter().any(|earlier| earlier.covers(&passage)) {
                distinct.push(passage);
            }
        }
        let sizes = sizes_of_those_that_fit(&distinct, budget, context);
        let mut shares = fair_shares(&sizes, budget);
        // The first is what the call is about, so it may take half before the others share.
        if let [first, others @ ..] = sizes.as_slice() {
            let first = shares[0].max(*first.min(&(budget / 2)));
            shares = [vec![first], fair_shares(others, budget - first)].concat();
        }
        let source_left_out = distinct.len() - shares.len();
        let show = |(passage, share): (Passage, usize)| {
            let bytes = share.saturating_sub(passage.frame_bytes());
            Some(Shown {
                excerpt: passage.excerpt(bytes, context)?,
                file: passage.file,
                symbol: passage.symbol,
                lines: passage.lines,
            })
        };
        Sources {
            source: distinct.into_iter().zip(shares).filter_map(show).collect(),
            source_left_out,
        }
    }
}

/// The whole sizes of the first passages, for as many as can each have a useful share.
fn sizes_of_those_that_fit(
    passages: &[Passage],
    budget: usize,
    context: &Context<'_>,
) -> Vec<usize> {
    let mut sizes = Vec::new();
    let mut promised = 0;
    for passage in passages {
        let size = passage.size(context);
        promised += size.min(if sizes.is_empty() {
            budget / 2
        } else {
            SMALLEST_SHARE
        });
        if promised > budget {
            break;
        }
        sizes.push(size);
    }
    sizes
}

impl<A: Answer> Answer for WithSource<A> {
    fn write(&self, out: &mut Document) {
        self.answer.write(out);
        let Some(sources) = &self.sources else {
            return;
        };
        for shown in &sources.source {
            let last = *shown.lines.end();
            let place = Place::at(&shown.file, format!("{}-{last}", shown.lines.start()));
            out.blank_line();
            out.line((shown.symbol.as_ref().map(|name| (name, "  ")), place));
            shown.excerpt.write(out, &shown.file, last);
        }
        if sources.source_left_out > 0 {
            let left_out = format!("(no room for {} more; raise ", sources.source_left_out);
            out.line((left_out, Hint::parameter("source_bytes"), ")"));
        }
    }

    fn rests_on_every_file(&self) -> bool {
        self.answer.rests_on_every_file()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_stay_whole_and_the_large_share_the_rest() {
        assert_eq!(fair_shares(&[900, 10, 500, 30], 440), [200, 10, 200, 30]);
        assert_eq!(fair_shares(&[900, 10], 5000), [900, 10]);
    }
}
