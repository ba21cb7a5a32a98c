//! The branches of `#if`, and the code in those that are not compiled.

use fgd_facts::Span;
use rustc_hash::FxHashSet;

/// One branch of an `#if`.
pub struct Branch {
    /// The line that opens it.
    pub opening: Span,
    /// The line that opens the next branch, or the `#endif`.
    pub closing: Span,
    pub is_first: bool,
}

impl Branch {
    pub fn code(&self) -> Span {
        Span::new(self.opening.end, self.closing.start)
    }

    /// Every branch of `source`, in the order that they close.
    pub fn all(source: &str) -> Vec<Branch> {
        let mut branches = Vec::new();
        let mut open = Vec::new();
        for hash in memchr::memchr_iter(b'#', source.as_bytes()) {
            let before = source[..hash].trim_end_matches([' ', '\t', '\u{feff}']);
            if before.ends_with(|last| last != '\n') {
                continue;
            }
            let text = source[hash..].lines().next().unwrap_or_default();
            let line = Span::from(hash..hash + text.len());
            let (word, _) = word_and_condition(text);
            if matches!(word, "elif" | "elseif" | "else" | "endif")
                && let Some((opening, is_first)) = open.pop()
            {
                branches.push(Branch {
                    opening,
                    closing: line,
                    is_first,
                });
            }
            if matches!(word, "if" | "elif" | "elseif" | "else") {
                open.push((line, word == "if"));
            }
        }
        branches
    }
}

/// Splits `#if DEBUG // for now` into `if` and ` DEBUG `.
fn word_and_condition(line: &str) -> (&str, &str) {
    let directive = line.trim_start_matches('#').trim_start();
    let code = directive.split("//").next().unwrap_or(directive);
    let rest = code.trim_start_matches(char::is_alphanumeric);
    code.split_at(code.len() - rest.len())
}

/// The code that the usual build leaves out.
#[derive(Default)]
pub struct InactiveCode(Vec<Span>);

impl InactiveCode {
    /// `spans` are nested or disjoint.
    pub fn new(mut spans: Vec<Span>) -> InactiveCode {
        spans.sort_unstable();
        spans.dedup_by(|inner, outer| inner.start < outer.end);
        InactiveCode(spans)
    }

    /// All but the first branch of each `#if` whose condition `holds`.
    pub fn of_branches(
        source: &str,
        branches: &[Branch],
        holds: impl Fn(&str) -> bool,
    ) -> InactiveCode {
        let mut after_taken = FxHashSet::default();
        let mut inactive = Vec::new();
        for branch in branches {
            let (word, condition) = word_and_condition(branch.opening.text(source));
            let is_too_late = after_taken.contains(&branch.opening.start);
            let is_taken = !is_too_late && (word == "else" || holds(condition));
            if is_too_late || is_taken {
                after_taken.insert(branch.closing.start);
            }
            if !is_taken {
                inactive.push(branch.code());
            }
        }
        InactiveCode::new(inactive)
    }

    /// Sorted and disjoint.
    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn contains(&self, offset: u32) -> bool {
        let nearest = self.0.partition_point(|code| code.end <= offset);
        self.0
            .get(nearest)
            .is_some_and(|code| code.contains(offset))
    }
}
