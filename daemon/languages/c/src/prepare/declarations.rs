//! Hides annotation macros. A declaration has one type and one name, so any further word in it is
//! such a macro: `API int f()`, `char __user *p`, `int count GUARDED_BY(lock)`,
//! `class EXPORT Cart`.

use super::repairer::{Braces, Repairer};
use super::runs::{Part, Role, Run};
use crate::tokens::Shape;
use crate::words::{self, Word};

impl Repairer<'_, '_> {
    /// Reads the run of words at `start`, hides the macros in it, and returns where it ends.
    pub(super) fn declaration(&mut self, start: usize) -> usize {
        if matches!(self.inside(), Braces::Initialiser | Braces::Enumerators)
            && let Some(end) = self.list_macro(start)
        {
            return end;
        }
        if self.is_cpp
            && let Some(end) = self.repair_word(start)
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
            self.draft.blank(self.token(open));
            self.draft.blank(self.span(open + 2, open + 3));
        }
    }

    pub(super) fn is_declaring(&self) -> bool {
        matches!(self.inside(), Braces::Declarations | Braces::Members(_))
            && self.initialiser.is_none()
    }

    /// Whether the run at `start` comes after the parameters or the size of what is being declared.
    pub(super) fn trails_declarator(&self, start: usize) -> bool {
        let before = start.wrapping_sub(1);
        let follows_brackets =
            self.is(before, b')') || (self.is(before, b']') && !self.follows(before, b']'));
        (follows_brackets || self.text(before) == "noexcept") && self.is_declaring()
    }

    /// Repairs a run that declares nothing. False if it may declare something.
    fn hide_whole(&mut self, start: usize, run: &Run) -> bool {
        let is_macro =
            |part: &Part| matches!(part.role, Role::MacroLike | Role::Applied) && !part.before_star;
        match *run.parts() {
            _ if run.parts().iter().all(is_macro) => self.hide_macros(start, run),
            [convention, name] => self.hide_calling_convention(start, convention, name, run.end),
            [only] => {
                self.hide_type_argument(start, only, run.end);
                true
            }
            _ => false,
        }
    }

    /// Repairs a run of nothing but macros. False if it is a type and a name, as `DWORD SIZE` is.
    fn hide_macros(&mut self, start: usize, run: &Run) -> bool {
        let next = self.shape(run.end);
        // `void close() NOEXCEPT;`
        let is_trailing = self.trails_declarator(start)
            && matches!(
                next,
                Shape::Arrow | Shape::Word | Shape::Mark(b';' | b'{' | b'=' | b',' | b':')
            );
        let is_lone = self.is_lone(start, run);
        self.ends_statement |= is_lone;
        if is_trailing || is_lone {
            for part in run.parts() {
                self.draft.hide(self.span(part.first, part.end), "");
            }
        }
        // `open(PREFIX SUFFIX)` joins strings.
        let is_value = matches!(self.shape_before(start), Shape::Mark(b'(' | b',' | b'='))
            && matches!(next, Shape::Mark(b')' | b',' | b';'))
            && !self.is_declaring();
        if is_value && let [_, second, ..] = run.parts() {
            self.draft.hide(self.span(second.first, run.end), "");
        }
        is_trailing || is_lone || is_value
    }

    /// The `WINAPI` of `int (WINAPI *name)(int)`.
    fn hide_calling_convention(
        &mut self,
        start: usize,
        convention: Part,
        name: Part,
        end: usize,
    ) -> bool {
        let is_wrapped =
            self.follows(start, b'(') && self.is(end, b')') && self.is(name.end + 1, b'(');
        let is_convention = is_wrapped
            && convention.role == Role::MacroLike
            && convention.before_star
            && self.is_declaring();
        if is_convention {
            self.draft
                .hide(self.span(convention.first, convention.end), "");
        }
        is_convention
    }

    /// A type that is passed to a macro, as in `va_arg(list, char *)`, becomes a number.
    fn hide_type_argument(&mut self, start: usize, part: Part, end: usize) {
        let callee = self
            .parens
            .last()
            .map_or("", |open| self.text(open.wrapping_sub(1)));
        let takes_types = match self.callee() {
            Some(Word::Plain) => callee == "va_arg" || (!self.is_cpp && callee != "offsetof"),
            word => word == Some(Word::MacroLike),
        };
        let is_argument = matches!(self.shape_before(start), Shape::Mark(b'(' | b','))
            && matches!(self.shape(end), Shape::Mark(b')' | b','))
            && !self.is_declaring();
        let is_type = part.role == Role::Type || part.before_star;
        if takes_types && is_argument && is_type {
            self.draft.hide(self.span(start, end), "0");
        }
    }

    /// Whether a run of macros stands for whole statements, declarations or elements of a list.
    fn is_lone(&self, start: usize, run: &Run) -> bool {
        let before = self.shape_before(start);
        let next = self.shape(run.end);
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
            self.draft.hide(self.span(at + 1, end), "");
            return Some(end);
        }
        let is_element = matches!(self.shape_before(at), Shape::Mark(b'{' | b',' | b')'))
            && !self.is_in_parens();
        let lacks_comma =
            (self.shape(end) == Shape::Word || self.is(end, b'{')) && self.starts_line(end);
        let is_applied = self.inside() == Braces::Enumerators && end > at + 1;
        if !(is_element && (lacks_comma || is_applied) && self.word(at) == Some(Word::MacroLike)) {
            return None;
        }
        let end = end + usize::from(self.is(end, b','));
        self.draft.hide(self.span(at, end), "");
        Some(end)
    }

    /// Hides every part of a declaration but its type and its name.
    fn hide_surplus(&mut self, start: usize, run: &Run) {
        let parts = run.parts();
        if parts.len() < 2 {
            return;
        }
        let sure_type = parts.iter().position(|part| part.role == Role::Type);
        // `a * B * c` is a product.
        if sure_type.is_none() && parts[..parts.len() - 1].iter().all(|part| part.before_star) {
            return;
        }
        let name = self.declared_name(start, run, sure_type);
        let ty = match name {
            Some(name) if self.has_no_type(parts[name], run) => None,
            _ => sure_type.or_else(|| self.likeliest_type(&parts[..name.unwrap_or(parts.len())])),
        };
        for (index, part) in parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.first < part.end)
        {
            if Some(index) == ty && part.role == Role::Applied {
                // `RETURNS(int) open();`
                self.draft.hide(self.span(part.first, part.end), "T");
            } else if Some(index) != ty && Some(index) != name && part.role != Role::Type {
                self.draft.hide(self.span(part.first, part.end), "");
            }
        }
    }

    /// Which of the parts before a name is its type: `Cart` in `API Cart open()`, and `DWORD` in
    /// `__cold DWORD WINAPI open()`.
    fn likeliest_type(&self, parts: &[Part]) -> Option<usize> {
        let last_with = |role| parts.iter().rposition(|part| part.role == role);
        let is_no_attribute = |part: &Part| {
            part.role == Role::MacroLike
                && (part.before_star || !self.text(part.first).starts_with("__"))
        };
        last_with(Role::Plain)
            .or_else(|| parts.iter().position(is_no_attribute))
            .or_else(|| last_with(Role::MacroLike))
            .or_else(|| last_with(Role::Applied))
    }

    /// Which part of a run is the name that it declares.
    fn declared_name(&self, start: usize, run: &Run, sure_type: Option<usize>) -> Option<usize> {
        let parts = run.parts();
        // In `type (name)(…)` and `type (*name)(…)` the name is yet to come.
        let is_wrapped = self
            .after_parens(run.end)
            .is_some_and(|after| self.is(after, b'('))
            && self.text(run.end - 1) != "operator";
        if is_wrapped || self.is_cast(start, run.end) {
            return None;
        }
        let could_be = |index: &usize| {
            let part = parts[*index];
            // The `__packed` of `struct { int count; } __packed cart;`.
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

    /// Whether the tokens `start..end` are the type of `(const BYTE *) data`, and no parameter.
    fn is_cast(&self, start: usize, end: usize) -> bool {
        let opener = start.wrapping_sub(2);
        let is_parameter_list = matches!(self.shape(opener), Shape::Mark(b')' | b']' | b'>'))
            || self.word(opener).is_some_and(Word::is_name)
            || self.text(opener) == "catch";
        self.follows(start, b'(')
            && self.is(end, b')')
            && !is_parameter_list
            && !self.is_declaring()
    }

    /// Whether a name is that of a constructor, a destructor or a conversion function.
    fn has_no_type(&self, name: Part, run: &Run) -> bool {
        let last = name.end - 1;
        let is_conversion = self.text(last) == "operator"
            && self.word(run.end).is_some_and(|word| word != Word::Keyword);
        let is_qualified_constructor = self.shape_before(last) == Shape::Scope
            && (name.first..last).any(|at| {
                self.text(at) == self.text(last) && (at + 2 == last || self.is(at + 1, b'<'))
            });
        let is_constructor =
            self.inside() == Braces::Members(self.text(last)) || is_qualified_constructor;
        self.is_cpp
            && (is_conversion
                || (self.is(run.end, b'(') && (is_constructor || self.follows(last, b'~'))))
    }
}
