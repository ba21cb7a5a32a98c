//! Takes the directives out, and decides which branches of each conditional stay.

use fgd_common::InactiveCode;
use fgd_facts::Span;

use super::Draft;
use super::conditions::Defined;
use crate::tokens::{Shape, Token, Tokens};

struct Conditional {
    /// How many brackets were open at its `#if`.
    depth: i64,
    /// Whether one of its conditions has held.
    is_decided: bool,
    /// It stands after `do`, where there is room for one statement.
    is_cramped: bool,
    branches: Vec<Branch>,
}

struct Branch {
    span: Span,
    is_active: bool,
    /// It is never compiled, or never as this language.
    is_dead: bool,
    /// How many brackets it opens and leaves open.
    opened: i64,
    /// Whether it ends where a declaration or statement does; `None` if it holds nothing but
    /// directives.
    is_whole: Option<bool>,
}

struct Reader<'s, 'c> {
    defined: Defined<'s>,
    draft: &'c mut Draft<'s>,
    inactive: Vec<Span>,
    open: Vec<Conditional>,
    dropped: Vec<Span>,
    dead: Vec<Span>,
    depth: i64,
    last_code: Option<Token>,
    last_semicolon: u32,
}

/// Leaves in `tokens` and in the copy only the code that is to be parsed.
pub(super) fn remove<'s>(
    source: &'s str,
    tokens: &mut Vec<Token>,
    is_cpp: bool,
    draft: &mut Draft<'s>,
) {
    let defined = Defined {
        source,
        is_cpp,
        in_file: Default::default(),
    };
    let mut reader = Reader {
        defined,
        draft,
        open: Vec::new(),
        inactive: Vec::new(),
        dropped: Vec::new(),
        dead: Vec::new(),
        depth: 0,
        last_code: None,
        last_semicolon: 0,
    };
    for &token in tokens.iter() {
        match token.shape {
            Shape::Directive => {
                reader.directive(token.span);
                continue;
            }
            Shape::Mark(b'{' | b'(') => reader.depth += 1,
            Shape::Mark(b'}' | b')') => reader.depth -= 1,
            Shape::Mark(b';') => reader.last_semicolon = token.span.end,
            _ => {}
        }
        reader.last_code = Some(token);
    }
    let dropped = InactiveCode::new(reader.dropped);
    let dead = InactiveCode::new(reader.dead);
    let inactive = InactiveCode::new(reader.inactive);
    dropped
        .spans()
        .iter()
        .for_each(|&span| draft.code.leave_out(span));
    tokens.retain(|token| token.shape != Shape::Directive && !dropped.contains(token.span.start));
    draft
        .notes
        .includes
        .retain(|include| !dead.contains(include.start));
    draft
        .notes
        .defines
        .retain(|define| !dead.contains(define.start));
    draft.notes.inactive = inactive;
}

impl Reader<'_, '_> {
    fn directive(&mut self, line: Span) {
        self.draft.blank(line);
        let source = self.defined.source;
        let mut tokens = Tokens::within(source, Span::new(line.start + 1, line.end));
        let Some(word) = tokens.next() else { return };
        let rest = Span::new(word.span.end, line.end);
        let [first, second] =
            std::array::from_fn(|_| tokens.next().map_or("", |token| token.span.text(source)));
        let word = word.span.text(source);
        match word {
            "include" | "import" | "include_next" => self.draft.notes.includes.push(rest),
            "define" => {
                self.draft.notes.defines.push(rest);
                let innermost = self.open.last().and_then(|open| open.branches.last());
                if innermost.is_none_or(|branch| branch.is_active) {
                    self.defined.in_file.insert(first, second != "0");
                }
            }
            "undef" => _ = self.defined.in_file.remove(first),
            "endif" => self.close(line),
            "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" => {
                self.draft.notes.conditions.push(rest);
                let holds = match word.trim_start_matches("el") {
                    "if" => self.defined.holds(rest),
                    "ifdef" => self.defined.has(first),
                    "ifndef" => !self.defined.has(first),
                    _ => true,
                };
                if word.starts_with("if") {
                    let is_cramped = self
                        .last_code
                        .is_some_and(|last| last.span.text(source) == "do");
                    self.open.push(Conditional {
                        depth: self.depth,
                        is_decided: false,
                        is_cramped,
                        branches: Vec::new(),
                    });
                }
                let is_never = first == "0" && second.is_empty();
                let is_dead = !holds && (is_never || self.asks_for_other_language(rest));
                self.start_branch(line, holds, is_dead);
            }
            _ => {}
        }
    }

    /// Objective-C, C++/CLI, or C++ in a file of C.
    fn asks_for_other_language(&self, condition: Span) -> bool {
        let names = |name: &str| condition.text(self.defined.source).contains(name);
        names("__OBJC__") || names("_MANAGED") || (!self.defined.is_cpp && names("__cplusplus"))
    }

    fn start_branch(&mut self, line: Span, holds: bool, is_dead: bool) {
        self.end_branch(line);
        if let Some(conditional) = self.open.last_mut() {
            let is_active = holds && !conditional.is_decided;
            conditional.is_decided |= holds;
            let span = Span::new(line.end, line.end);
            conditional.branches.push(Branch {
                span,
                is_active,
                is_dead,
                opened: 0,
                is_whole: None,
            });
        }
    }

    fn end_branch(&mut self, line: Span) {
        let Some(conditional) = self.open.last_mut() else {
            return;
        };
        let Some(branch) = conditional.branches.last_mut() else {
            return;
        };
        branch.span.end = line.start;
        branch.opened = std::mem::replace(&mut self.depth, conditional.depth) - conditional.depth;
        branch.is_whole = self
            .last_code
            .filter(|last| branch.span.contains(last.span.start))
            .map(|last| {
                let has_statement = self.last_semicolon > branch.span.start;
                matches!(last.shape, Shape::Mark(b';' | b'}' | b','))
                    || (has_statement && last.shape != Shape::Mark(b'{'))
            });
    }

    fn close(&mut self, line: Span) {
        self.end_branch(line);
        let Some(Conditional {
            branches,
            is_cramped,
            ..
        }) = self.open.pop()
        else {
            return;
        };
        let live = || {
            branches
                .iter()
                .filter(|branch| !branch.is_dead && branch.is_whole.is_some())
        };
        // Branches that each open a bracket, as two heads of one function do, cannot both be parsed.
        let can_all_stay = !is_cramped
            && live().all(|branch| branch.opened == 0)
            && (live().count() == 1 || live().all(|branch| branch.is_whole == Some(true)));
        for branch in &branches {
            if branch.is_dead {
                self.dead.push(branch.span);
            }
            if !branch.is_active {
                self.inactive.push(branch.span);
            }
            if branch.is_dead || !(branch.is_active || can_all_stay) {
                self.dropped.push(branch.span);
            } else {
                self.depth += branch.opened;
            }
        }
    }
}
