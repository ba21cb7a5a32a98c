//! Repairs the macros that stand for whole statements or declarations.

use fgd_facts::Span;

use super::repairer::{Braces, Repairer};
use crate::tokens::Shape;
use crate::words::Word;

impl Repairer<'_, '_> {
    /// Repairs a macro that starts a statement, and returns where the next statement starts.
    pub(super) fn statement_macro(&mut self, at: usize) -> Option<usize> {
        match self.inside() {
            Braces::Code => self.macro_in_code(at),
            Braces::Members(_) => self.section_label(at).or_else(|| self.declaring_macro(at)),
            Braces::Declarations => self
                .module_syntax(at)
                .or_else(|| self.namespace_macro(at))
                .or_else(|| self.declaring_macro(at)),
            Braces::Initialiser | Braces::Enumerators => None,
        }
    }

    /// The grammar lacks C++ modules, so `export module shop;`, `import std;` and the `export` before
    /// a declaration are blanked.
    fn module_syntax(&mut self, at: usize) -> Option<usize> {
        let names_module = self.shape(at + 1) == Shape::Word && !self.is(at + 2, b'(')
            || matches!(
                self.shape(at + 1),
                Shape::Text | Shape::Mark(b';' | b':' | b'<')
            );
        let end = match self.text(at) {
            _ if !self.is_cpp => return None,
            "export" if !self.is(at + 1, b'{') => at + 1,
            "module" | "import" if names_module => self.after_statement(at),
            _ => return None,
        };
        self.draft.blank(self.span(at, end));
        Some(end)
    }

    fn macro_in_code(&mut self, at: usize) -> Option<usize> {
        // `static DEFINE_LOCK(name);` parses as a call without its first word.
        if self.text(at) == "static"
            && self.word(at + 1) == Some(Word::MacroLike)
            && self
                .after_parens(at + 2)
                .is_some_and(|after| self.is(after, b';'))
        {
            self.draft.blank(self.token(at));
            return Some(at + 1);
        }
        // `static_cast<void>(unused);` would be read as a declaration.
        if self.is_cpp
            && self.text(at) == "static_cast"
            && self.is(at + 1, b'<')
            && self.text(at + 2) == "void"
        {
            let end = at + 3 + usize::from(self.is(at + 3, b'>'));
            self.draft.blank(self.span(at, end));
            return Some(at + 3);
        }
        let after = self.after_parens(at + 1)?;
        let lacks_semicolon = matches!(self.shape(after), Shape::Word | Shape::Mark(b'{' | b'}'));
        if lacks_semicolon
            && !(self.is_cpp && self.range_loop(at, after))
            && self.is_call_statement(at, after)
        {
            self.put_semicolon_after(after - 1);
        }
        None
    }

    /// Whether `name(args)`, which ends before `after`, is a statement, as the head of the loop
    /// `list_for_each(item, items) { use(item); }` is taken to be.
    fn is_call_statement(&self, at: usize, after: usize) -> bool {
        if !self.word(at).is_some_and(Word::is_name)
            || matches!(self.text(after), "and" | "or" | "xor")
        {
            return false;
        }
        if !self.is(after, b'}') {
            return true;
        }
        // `{ f(x) }` may be a list, unless it is the body in `void run() { CHECK(x) }`.
        if self.follows(at, b'{') {
            return self.follows(at - 1, b')') && self.word(at) == Some(Word::MacroLike);
        }
        self.starts_line(after)
    }

    fn put_semicolon_after(&mut self, token: usize) {
        let end = self.token(token).end;
        let gap = Span::new(end, end + 1);
        if gap
            .text(self.draft.code.text())
            .starts_with(char::is_whitespace)
        {
            self.draft.replace(gap, ";");
        }
    }

    /// Writes `FOREACH (Item& item, items)`, which ends before `end`, as the loop that it stands
    /// for.
    fn range_loop(&mut self, at: usize, end: usize) -> bool {
        if !["foreach", "FOREACH"]
            .iter()
            .any(|word| self.text(at).ends_with(word))
        {
            return false;
        }
        // With one word before the comma, `FOREACH (item, items)` declares nothing.
        if self.is(at + 3, b',') {
            return false;
        }
        let outside_calls = (at + 4..end).take_while(|&inner| !self.is(inner, b'('));
        let Some(comma) = outside_calls.filter(|&inner| self.is(inner, b',')).last() else {
            return false;
        };
        self.draft.hide(self.token(at), "for");
        self.draft.replace(self.token(comma), ":");
        true
    }

    /// `signals:` and `public slots:` are access specifiers made by macros. `flags : 3` is not.
    fn section_label(&mut self, at: usize) -> Option<usize> {
        let label = at + usize::from(self.is_access(at));
        let end = label + 2;
        let is_label = self.word(label)?.is_name()
            && self.is(label + 1, b':')
            && self.shape(end) != Shape::Number;
        if !(self.is_cpp && is_label) {
            return None;
        }
        self.draft.blank(self.span(at, end));
        Some(end)
    }

    /// A macro that makes a whole declaration, or the head of a function.
    fn declaring_macro(&mut self, start: usize) -> Option<usize> {
        let at = (start..)
            .find(|&at| !matches!(self.text(at), "static" | "extern" | "const" | "inline"))?;
        // An explicit instantiation declares nothing new.
        if self.is_cpp && self.text(at) == "template" && !self.is(at + 1, b'<') {
            let end = self.after_statement(at);
            self.draft.blank(self.span(start, end));
            return Some(end);
        }
        let word = self.word(at).filter(|word| word.is_name())?;
        let is_bare_head = !self.is_cpp && word == Word::MacroLike && self.is(at + 1, b'{');
        let after = if is_bare_head {
            at + 1
        } else {
            self.after_parens(at + 1)?
        };
        if word == Word::MacroLike && self.wraps_a_function(at + 2, after - 1) {
            self.draft.hide(self.token(at), "");
            self.draft.blank(self.span(at + 1, at + 2));
            self.draft.blank(self.span(after - 1, after));
            return Some(at + 2);
        }
        // What has no type before its name is a macro, a constructor or `type (*pointer)(…)`.
        let in_class = matches!(self.inside(), Braces::Members(name) if self.is_cpp && (word == Word::Plain || name == self.text(at)));
        if in_class || self.is(at + 2, b'*') {
            return None;
        }
        let end = match self.shape(after) {
            // `TEST(Cart, Adds) { check(); }`
            Shape::Mark(b'{') if word == Word::MacroLike => {
                let head = self.span(at, after);
                self.draft.replace(head, "T f()");
                self.draft.notes.heads.push(head);
                return Some(after);
            }
            // `DECLARE_COUNTER(hits);`
            Shape::Mark(b';') => after + 1,
            Shape::Mark(b'}') | Shape::End => after,
            // `DEFINE_PER_CPU(int, hits) = 0;`
            Shape::Mark(b'=') | Shape::Arrow => self.after_statement(after),
            Shape::Word
                if self.starts_line(after)
                    && (word == Word::Plain || !self.names_a_function(after)) =>
            {
                after
            }
            _ => return None,
        };
        self.draft.blank(self.span(start, end));
        self.draft.notes.hidden.push(self.span(at, end));
        Some(end)
    }

    fn after_statement(&self, at: usize) -> usize {
        (at..self.tokens.len())
            .find(|&end| self.is(end, b';'))
            .map_or(self.tokens.len(), |end| end + 1)
    }

    /// Whether the tokens `first..end` are `type name(…)`, as in `EXPORT(void open(int))`.
    fn wraps_a_function(&self, first: usize, end: usize) -> bool {
        let head = (first..end)
            .take_while(|&at| self.shape(at) == Shape::Word || self.is(at, b'*'))
            .count();
        head >= 2
            && self.word(first + head - 1) == Some(Word::Plain)
            && self.after_parens(first + head) == Some(end)
    }

    /// Whether the token is the name in `RETURNS(int)`, a new line, `name(…)`.
    fn names_a_function(&self, at: usize) -> bool {
        self.word(at) == Some(Word::Plain)
            && self.is(at + 1, b'(')
            && self.inside() != Braces::Members(self.text(at))
    }
}
