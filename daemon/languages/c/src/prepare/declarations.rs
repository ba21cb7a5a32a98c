//! Hides annotation macros. A declaration has one type and one name, so any further word in it is
//! such a macro: `API int f()`, `char __user *p`, `int count GUARDED_BY(lock)`,
//! `class EXPORT Cart`.

use super::statements::{Braces, Repairer};
use crate::tokens::Shape;
use crate::words::{self, Word};

/// A run of words is cut after this many parts, and template arguments after this many tokens.
const MAX_PARTS: usize = 12;
const MAX_TEMPLATE_TOKENS: usize = 96;

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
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
struct Part {
    role: Role,
    first: usize,
    end: usize,
    before_star: bool,
}

/// Words with nothing between them but `*` and `&`.
#[derive(Default)]
struct Run {
    parts: [Part; MAX_PARTS],
    count: usize,
    end: usize,
}

impl Run {
    fn parts(&self) -> &[Part] {
        &self.parts[..self.count]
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
    /// Reads the run of words at `start`, hides the macros in it, and returns where it ends.
    pub(super) fn declaration(&mut self, start: usize) -> usize {
        if matches!(self.inside(), Braces::Initialiser | Braces::Enumerators)
            && let Some(end) = self.list_macro(start)
        {
            return end;
        }
        if self.is_cpp
            && let Some(end) = self.odd_word(start)
        {
            return end;
        }
        // Most words are alone in an expression.
        let is_alone = matches!(
            self.shape(start + 1),
            Shape::Arrow | Shape::Mark(b'.' | b'[' | b'+' | b'-' | b'|')
        );
        if is_alone && self.inside() == Braces::Code {
            return start + 1;
        }
        let run = self.read_run(start);
        self.unwrap_name(start, &run);
        if run.count > 0 && !self.hide_whole(start, &run) {
            self.hide_surplus(start, &run);
        }
        run.end
    }

    /// `type (name)(…)` keeps a macro of that name from expanding, and the grammars from seeing a
    /// function.
    fn unwrap_name(&mut self, start: usize, run: &Run) {
        let open = run.end;
        if open > start
            && self.after_parens(open) == Some(open + 3)
            && self.is(open + 3, b'(')
            && self.is_declaring()
            && self.word(open + 1) == Some(Word::Plain)
            && run
                .parts()
                .last()
                .is_some_and(|last| last.role == Role::Plain)
        {
            self.copy.blank(self.span(open, open + 1));
            self.copy.blank(self.span(open + 2, open + 3));
        }
    }

    fn read_run(&mut self, start: usize) -> Run {
        let (mut run, mut at) = (Run::default(), start);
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
                        self.odd_mark(at, b'*');
                    }
                    at + 1
                }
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
                    self.copy.blank(self.span(at, end));
                    end
                }
                Some(Word::Primitive) if run.parts().iter().any(|part| part.role == Role::Type) => {
                    at + 1
                }
                Some(word @ (Word::Primitive | Word::TypeOf | Word::Tag)) => {
                    let end = match word {
                        Word::Tag => self.tagged_type(at),
                        Word::TypeOf => after_parens
                            .inspect(|&end| self.computed_type(at, end))
                            .unwrap_or(at + 1),
                        _ => at + 1,
                    };
                    run.push(Role::Type, at, end);
                    end
                }
                Some(Word::Keyword) => {
                    match self.text(at) {
                        "namespace" if at == start => self.upcoming = Some(Braces::Declarations),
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
        if is_wrapper && (follows_name || self.is(at.wrapping_sub(1), b')')) {
            self.copy.hide(self.span(at, at + 1), "");
            self.copy.blank(self.span(at + 1, at + 2));
            self.copy.blank(self.span(end - 1, end));
        }
        is_wrapper
    }

    /// Reads `struct name`, hiding the macros between the two words of a definition.
    fn tagged_type(&mut self, tag: usize) -> usize {
        let is_enum = self.text(tag) == "enum";
        let first = tag + 1 + usize::from(is_enum && self.word(tag + 1) == Some(Word::Tag));
        let mut name = first;
        for _ in 0..MAX_PARTS {
            let next = self.after_parens(name + 1).unwrap_or(name + 1);
            let is_followed = self
                .word(next)
                .is_some_and(|word| word.is_name() || word == Word::Attribute);
            match self.word(name) {
                Some(Word::Attribute) => name = next,
                Some(Word::MacroLike)
                    if is_followed || (next > name + 1 && self.is(next, b'{')) =>
                {
                    name = next
                }
                _ => break,
            }
        }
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
            self.copy.blank(self.span(end, end + 1 + width));
        }
        if name > first {
            self.copy.hide(self.span(first, name), "");
        }
        let own_name = (name..end)
            .take_while(|&at| !self.is(at, b'<'))
            .last()
            .map_or("", |at| self.text(at));
        self.upcoming = Some(if is_enum {
            Braces::Enumerators
        } else {
            Braces::Members(own_name)
        });
        end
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
        let (mut at, mut depth) = (open, 0);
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
        let named = run
            .parts()
            .iter()
            .filter(|part| part.role != Role::Applied)
            .count();
        let is_complete =
            named >= 2
                && run
                    .parts()
                    .last()
                    .is_some_and(|last| last.role != Role::Type && !last.before_star)
                && run.parts().iter().skip(1).any(|part| {
                    matches!(part.role, Role::Plain | Role::Applied) && !part.before_star
                })
                && self.ends_declarator(after);
        if is_complete || self.trails_declarator(start) || self.follows_type {
            return true;
        }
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

    pub(super) fn is_declaring(&self) -> bool {
        matches!(self.inside(), Braces::Declarations | Braces::Members(_))
            && self.initialiser.is_none()
    }

    /// Whether the run at `start` comes after the parameters or the size of what is being declared.
    fn trails_declarator(&self, start: usize) -> bool {
        let before = start.wrapping_sub(1);
        let follows_brackets = self.is(before, b')')
            || (self.is(before, b']') && !self.is(before.wrapping_sub(1), b']'));
        (follows_brackets || self.text(before) == "noexcept") && self.is_declaring()
    }

    /// Handles a run that declares nothing: trailing annotations, a lone macro, a type passed to a
    /// macro.
    fn hide_whole(&mut self, start: usize, run: &Run) -> bool {
        let next = self.shape(run.end);
        let before = self.shape(start.wrapping_sub(1));
        let is_all_macros = run
            .parts()
            .iter()
            .all(|part| matches!(part.role, Role::MacroLike | Role::Applied) && !part.before_star);
        if is_all_macros {
            let is_trailing = self.trails_declarator(start)
                && matches!(
                    next,
                    Shape::Arrow | Shape::Word | Shape::Mark(b';' | b'{' | b'=' | b',' | b':')
                );
            let is_lone = self.is_lone(start, run);
            self.ends_statement |= is_lone;
            if is_trailing || is_lone {
                run.parts()
                    .iter()
                    .for_each(|part| self.copy.hide(self.span(part.first, part.end), ""));
            }
            // `PREFIX SUFFIX` joins strings.
            let is_value = matches!(before, Shape::Mark(b'(' | b',' | b'='))
                && !self.is_declaring()
                && matches!(next, Shape::Mark(b')' | b',' | b';'));
            if let [_, second, ..] = run.parts()
                && is_value
            {
                self.copy.hide(self.span(second.first, run.end), "");
            }
            return is_trailing || is_lone || is_value;
        }
        // The calling convention in `(WINAPI *name)(…)`.
        if let [convention, name] = run.parts()
            && (convention.role, convention.before_star, before)
                == (Role::MacroLike, true, Shape::Mark(b'('))
            && next == Shape::Mark(b')')
            && self.is(name.end + 1, b'(')
            && self.is_declaring()
        {
            self.copy
                .hide(self.span(convention.first, convention.end), "");
            return true;
        }
        let [part] = run.parts() else { return false };
        let callee = self
            .parens
            .last()
            .map_or("", |open| self.text(open.wrapping_sub(1)));
        let takes_types = match self.callee() {
            Some(Word::Plain) => callee == "va_arg" || (!self.is_cpp && callee != "offsetof"),
            word => word == Some(Word::MacroLike),
        };
        let is_argument = matches!(before, Shape::Mark(b'(' | b','))
            && matches!(next, Shape::Mark(b')' | b','))
            && !self.is_declaring()
            && takes_types;
        if is_argument && (part.role == Role::Type || part.before_star) {
            self.copy.hide(self.span(start, run.end), "0");
        }
        true
    }

    /// Whether a run of macros stands for whole statements, declarations or elements of a list.
    fn is_lone(&self, start: usize, run: &Run) -> bool {
        let (before, next) = (self.shape(start.wrapping_sub(1)), self.shape(run.end));
        let starts_statement =
            self.starts_statement || matches!(before, Shape::Mark(b';' | b'{' | b'}' | b':'));
        match (self.inside(), next) {
            (Braces::Initialiser | Braces::Enumerators, _) => false,
            (Braces::Code, Shape::Mark(b'}')) => matches!(before, Shape::Mark(b';' | b'}')),
            (Braces::Code, Shape::Mark(b'{')) => self.starts_statement && self.starts_line(start),
            (_, Shape::End | Shape::Word | Shape::Mark(b'}')) => starts_statement,
            _ => false,
        }
    }

    /// Hides a macro that stands for elements of a list, commas and all, and returns what follows
    /// it.
    fn list_macro(&mut self, at: usize) -> Option<usize> {
        let end = self.after_parens(at + 1).unwrap_or(at + 1);
        // `OLD DEPRECATED("…") = 1`
        if self.inside() == Braces::Enumerators
            && self.word(at + 1) == Some(Word::MacroLike)
            && !self.starts_line(at + 1)
        {
            let end = self.after_parens(at + 2).unwrap_or(at + 2);
            self.copy.hide(self.span(at + 1, end), "");
            return Some(end);
        }
        let is_element = matches!(
            self.shape(at.wrapping_sub(1)),
            Shape::Mark(b'{' | b',' | b')')
        ) && !self.is_in_parens();
        let lacks_comma =
            (self.shape(end) == Shape::Word || self.is(end, b'{')) && self.starts_line(end);
        let is_applied = self.inside() == Braces::Enumerators && end > at + 1;
        (is_element && (lacks_comma || is_applied) && self.word(at) == Some(Word::MacroLike)).then(
            || {
                let end = end + usize::from(self.is(end, b','));
                self.copy.hide(self.span(at, end), "");
                end
            },
        )
    }

    fn hide_surplus(&mut self, start: usize, run: &Run) {
        let parts = run.parts();
        let sure_type = parts.iter().position(|part| part.role == Role::Type);
        // `a * B * c` is a product.
        if parts.len() < 2
            || (sure_type.is_none() && parts[..parts.len() - 1].iter().all(|part| part.before_star))
        {
            return;
        }
        let name = self.declared_name(start, run, sure_type);
        let before_name = &parts[..name.unwrap_or(parts.len())];
        let last_with = |role| before_name.iter().rposition(|part| part.role == role);
        let ty = sure_type.or_else(|| {
            let first_macro = || {
                before_name.iter().position(|part| {
                    part.role == Role::MacroLike
                        && (part.before_star || !self.text(part.first).starts_with("__"))
                })
            };
            last_with(Role::Plain)
                .or_else(first_macro)
                .or_else(|| last_with(Role::MacroLike))
                .or_else(|| last_with(Role::Applied))
        });
        let ty = ty.filter(|_| !name.is_some_and(|name| self.has_no_type(parts[name], run)));
        for (index, part) in parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.first < part.end)
        {
            if Some(index) == ty && part.role == Role::Applied {
                self.copy.hide(self.span(part.first, part.end), "T");
            } else if Some(index) != ty && Some(index) != name && part.role != Role::Type {
                self.copy.hide(self.span(part.first, part.end), "");
            }
        }
    }

    /// Which part of a run is the name that it declares.
    fn declared_name(&self, start: usize, run: &Run, sure_type: Option<usize>) -> Option<usize> {
        let parts = run.parts();
        let opener = start.wrapping_sub(2);
        let is_cast = self.is(start.wrapping_sub(1), b'(')
            && self.is(run.end, b')')
            && !(self.is(opener, b')')
                || self.is(opener, b']')
                || self.is(opener, b'>')
                || self.word(opener).is_some_and(Word::is_name))
            && self.text(opener) != "catch"
            && !self.is_declaring();
        // In `type (name)(…)` and `type (*name)(…)` the name is yet to come.
        let is_wrapped = self
            .after_parens(run.end)
            .is_some_and(|after| self.is(after, b'('))
            && self.text(run.end - 1) != "operator";
        if is_cast || is_wrapped {
            return None;
        }
        let could_be = |index: &usize| {
            let part = parts[*index];
            let is_packing = self.follows_type
                && self.text(part.first).starts_with("__")
                && !self.text(part.first).ends_with("_t");
            matches!(part.role, Role::Plain | Role::MacroLike) && !part.before_star && !is_packing
        };
        let mut candidates = (sure_type.unwrap_or(0) + 1..parts.len()).filter(could_be);
        if self.is(run.end, b'(')
            || self.is(run.end + 1, b'(') && self.word(run.end) == Some(Word::MacroLike)
        {
            return candidates
                .next_back()
                .filter(|&last| last + 1 == parts.len());
        }
        let plain = candidates
            .clone()
            .rfind(|&index| parts[index].role == Role::Plain);
        let capitals = candidates
            .clone()
            .rfind(|&index| words::is_capitals(self.text(parts[index].first)));
        plain.or(capitals).or_else(|| candidates.next())
    }

    /// Whether a name is that of a constructor, a destructor or a conversion function.
    fn has_no_type(&self, name: Part, run: &Run) -> bool {
        let last = name.end - 1;
        let is_conversion = self.text(last) == "operator"
            && self.word(run.end).is_some_and(|word| word != Word::Keyword);
        let is_qualified_constructor = self.shape(last.wrapping_sub(1)) == Shape::Scope
            && (name.first..last).any(|at| {
                self.text(at) == self.text(last) && (at + 2 == last || self.is(at + 1, b'<'))
            });
        let is_constructor =
            self.inside() == Braces::Members(self.text(last)) || is_qualified_constructor;
        self.is_cpp
            && (is_conversion
                || (self.is(run.end, b'(')
                    && (is_constructor || self.is(last.wrapping_sub(1), b'~'))))
    }
}
