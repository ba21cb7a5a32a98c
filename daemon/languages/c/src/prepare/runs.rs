//! Reads a run of words, such as `API const char __user *name`, and sorts them into parts.

use super::repairer::{Braces, Repairer};
use crate::tokens::Shape;
use crate::words::Word;

/// A run of words is cut after this many parts, and template arguments after this many tokens.
const MAX_PARTS: usize = 12;
const MAX_TEMPLATE_TOKENS: usize = 96;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Role {
    /// Surely a type.
    Type,
    #[default]
    Plain,
    MacroLike,
    /// `MACRO(…)`, where it cannot be a function's name.
    Applied,
}

/// The tokens `first..end`, which name one thing.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub role: Role,
    pub first: usize,
    pub end: usize,
    pub before_star: bool,
}

/// Words with nothing between them but `*` and `&`.
#[derive(Default)]
pub(super) struct Run {
    parts: [Part; MAX_PARTS],
    pub count: usize,
    pub end: usize,
}

impl Run {
    pub fn parts(&self) -> &[Part] {
        &self.parts[..self.count]
    }

    /// Whether it is a whole declaration already, as `int count` is before `GUARDED_BY(lock)`.
    fn has_type_and_name(&self) -> bool {
        let [_, later @ ..] = self.parts() else {
            return false;
        };
        let words = self
            .parts()
            .iter()
            .filter(|part| part.role != Role::Applied);
        let could_end = |part: &Part| part.role != Role::Type && !part.before_star;
        let could_be_name =
            |part: &Part| matches!(part.role, Role::Plain | Role::Applied) && !part.before_star;
        words.count() >= 2 && later.last().is_some_and(could_end) && later.iter().any(could_be_name)
    }

    fn push(&mut self, role: Role, first: usize, end: usize) {
        self.parts[self.count] = Part {
            role,
            first,
            end,
            before_star: false,
        };
        self.count += 1;
    }
}

impl Repairer<'_, '_> {
    pub(super) fn read_run(&mut self, start: usize) -> Run {
        let mut run = Run::default();
        let mut at = start;
        if self.follows_type {
            run.push(Role::Type, start, start);
        }
        while run.count < MAX_PARTS {
            let after_parens = self.after_parens(at + 1);
            let last = run.count.checked_sub(1);
            at = match self.word(at) {
                None if (self.is(at, b'*') || self.is(at, b'&'))
                    && let Some(last) = last =>
                {
                    run.parts[last].before_star = true;
                    if self.is(at, b'*') {
                        self.repair_mark(at, b'*');
                    }
                    at + 1
                }
                // The `~` of a destructor.
                None if self.is(at, b'~')
                    && self.is_cpp
                    && self.shape(at + 1) == Shape::Word
                    && self.inside() != Braces::Code =>
                {
                    at + 1
                }
                None => break,
                Some(Word::Qualifier) => at + 1,
                Some(Word::Attribute) => {
                    let end = after_parens.unwrap_or(at + 1);
                    self.draft.blank(self.span(at, end));
                    end
                }
                // The `int` of `unsigned int`.
                Some(Word::Primitive) if run.parts().iter().any(|part| part.role == Role::Type) => {
                    at + 1
                }
                Some(word @ (Word::Primitive | Word::TypeOf | Word::Tag)) => {
                    let end = match word {
                        Word::Tag => self.tagged_type(at),
                        Word::TypeOf if let Some(end) = after_parens => {
                            self.computed_type(at, end);
                            end
                        }
                        _ => at + 1,
                    };
                    run.push(Role::Type, at, end);
                    end
                }
                Some(Word::Keyword) => {
                    match self.text(at) {
                        "namespace" if at == start => self.next_braces = Some(Braces::Declarations),
                        "operator" => return self.with_operator(run, at, at + 1),
                        _ => {}
                    }
                    break;
                }
                Some(word) => {
                    let end = self.qualified_name(at);
                    if end > at + 1 && self.text(end - 1) == "operator" {
                        return self.with_operator(run, at, end);
                    }
                    if word == Word::MacroLike && self.wraps_parameters(at, &run) {
                        break;
                    }
                    let (role, end) = match after_parens {
                        _ if word == Word::Plain || end > at + 1 => (Role::Plain, end),
                        Some(after) if self.is_applied(start, after, &run) => {
                            (Role::Applied, after)
                        }
                        _ => (Role::MacroLike, end),
                    };
                    run.push(role, at, end);
                    end
                }
            };
        }
        run.end = at;
        run
    }

    /// Ends a run with the name `first..end`, whose last word is `operator`, and the marks after
    /// it.
    fn with_operator(&self, mut run: Run, first: usize, end: usize) -> Run {
        run.push(Role::Plain, first, end);
        let is_mark = |at: &usize| matches!(self.shape(*at), Shape::Mark(mark) if mark != b'(');
        run.end = end + (end..end + 3).take_while(is_mark).count();
        run
    }

    /// Takes the macro and its own parentheses out of `int open OF((int mode))`, if that is what
    /// stands at `at`.
    fn wraps_parameters(&mut self, at: usize, run: &Run) -> bool {
        let Some(end) = self
            .after_parens(at + 1)
            .filter(|&end| self.after_parens(at + 2) == Some(end - 1))
        else {
            return false;
        };
        let follows_name = run.count >= 2
            && run
                .parts()
                .last()
                .is_some_and(|last| last.role == Role::Plain && !last.before_star);
        let is_wrapper = matches!(
            self.text(at).trim_matches('_'),
            "OF" | "P" | "PARAMS" | "PROTO" | "ARGS" | "Z_ARG"
        );
        if is_wrapper && (follows_name || self.follows(at, b')')) {
            self.draft.hide(self.token(at), "");
            self.draft.blank(self.span(at + 1, at + 2));
            self.draft.blank(self.span(end - 1, end));
        }
        is_wrapper
    }

    /// Reads `struct name`, hiding the macros between the two words of a definition.
    fn tagged_type(&mut self, tag: usize) -> usize {
        let is_enum = self.text(tag) == "enum";
        let first = tag + 1 + usize::from(is_enum && self.word(tag + 1) == Some(Word::Tag));
        let name = self.after_annotations(first);
        let end = if self.word(name).is_some_and(Word::is_name) {
            self.qualified_name(name)
        } else {
            name
        };
        let is_definition = self.is(end, b'{')
            || (self.is_cpp && (self.is(end, b':') || self.text(end) == "final"));
        if !is_definition {
            return if self.shape(first) == Shape::Word {
                self.qualified_name(first)
            } else {
                first
            };
        }
        // The grammar takes no width for an enum that has no name.
        if is_enum && end == name && self.is(end, b':') {
            let width = (end + 1..)
                .take_while(|&at| matches!(self.shape(at), Shape::Word | Shape::Scope))
                .count();
            self.draft.blank(self.span(end, end + 1 + width));
        }
        if name > first {
            self.draft.hide(self.span(first, name), "");
        }
        let own_name = (name..end)
            .take_while(|&at| !self.is(at, b'<'))
            .last()
            .map_or("", |at| self.text(at));
        self.next_braces = Some(if is_enum {
            Braces::Enumerators
        } else {
            Braces::Members(own_name)
        });
        end
    }

    /// The name in `class EXPORT ALIGNED(8) Cart`, whose first word after the tag is `first`.
    fn after_annotations(&self, first: usize) -> usize {
        let mut name = first;
        for _ in 0..MAX_PARTS {
            let next = self.after_parens(name + 1).unwrap_or(name + 1);
            let is_followed = self
                .word(next)
                .is_some_and(|word| word.is_name() || word == Word::Attribute);
            let is_applied_to_body = next > name + 1 && self.is(next, b'{');
            match self.word(name) {
                Some(Word::Attribute) => name = next,
                Some(Word::MacroLike) if is_followed || is_applied_to_body => name = next,
                _ => break,
            }
        }
        name
    }

    /// The end of `a::b<c>::d`.
    fn qualified_name(&self, mut at: usize) -> usize {
        loop {
            at += 1;
            if self.is_cpp && self.is(at, b'<') {
                at = self.after_template_arguments(at).unwrap_or(at);
            }
            let name =
                at + 1 + usize::from(self.is(at + 1, b'~') || self.text(at + 1) == "template");
            if self.shape(at) != Shape::Scope || self.shape(name) != Shape::Word {
                return at;
            }
            at = name;
        }
    }

    fn after_template_arguments(&self, open: usize) -> Option<usize> {
        let mut at = open;
        let mut depth = 0;
        for _ in 0..MAX_TEMPLATE_TOKENS {
            match self.shape(at) {
                Shape::Mark(b'<') if self.is(at + 1, b'<') => return None,
                Shape::Mark(b'<') => depth += 1,
                Shape::Mark(b'>') if depth == 1 => return Some(at + 1),
                Shape::Mark(b'>') => depth -= 1,
                Shape::Mark(b';' | b'{' | b'}' | b')')
                | Shape::Arrow
                | Shape::Text
                | Shape::End => return None,
                _ => {}
            }
            at = self.after_parens(at).unwrap_or(at + 1);
        }
        None
    }

    /// Whether a macro-like word, whose parentheses end before `after`, is an annotation rather
    /// than a function.
    fn is_applied(&self, start: usize, mut after: usize, run: &Run) -> bool {
        if (run.has_type_and_name() && self.ends_declarator(after))
            || self.trails_declarator(start)
            || self.follows_type
        {
            return true;
        }
        // In `ALIGNED(8) INLINE int count`, a declaration follows.
        for _ in 0..MAX_PARTS {
            after = match self.word(after) {
                Some(Word::MacroLike | Word::Qualifier | Word::Attribute) => {
                    self.after_parens(after + 1).unwrap_or(after + 1)
                }
                Some(Word::Keyword) => return false,
                Some(_) => return self.inside() != Braces::Code || run.count > 0,
                None => break,
            };
        }
        self.is(after, b'*') && self.is_declaring()
    }

    fn ends_declarator(&self, at: usize) -> bool {
        matches!(
            self.shape(at),
            Shape::Word | Shape::Mark(b';' | b'=' | b',' | b')')
        ) || (self.is_cpp && self.is(at, b'{') && self.is(at + 1, b'}'))
    }
}
