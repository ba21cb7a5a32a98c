//! Razor: the components of Blazor, and the views and pages of ASP.NET.

mod classes;
mod code;
mod markup;

use fgd_facts::Span;
use fgd_syntax::Excerpt;

pub use self::classes::Classes;

/// In the class of a Razor file, the hidden name of that file, which its tag calls.
pub const COMPONENT: &str = "<component>";
/// The hidden name of what a Razor file's class inherits from, by its other part or by `@inherits`.
pub const BASE: &str = "<base>";

/// Blocks and elements that are nested deeper than this are left as text.
const MAX_DEPTH: usize = 200;

/// The code of a Razor file.
pub struct Parts<'s> {
    /// The name of each directive, and the rest of its line.
    pub directives: Vec<(&'s str, &'s str)>,
    /// What `@code` blocks hold, in a class with no name.
    pub members: Excerpt<'s>,
    /// The code in the markup, as one block.
    pub statements: Excerpt<'s>,
    pub components: Vec<ComponentTag<'s>>,
    /// The members of the model that `asp-for` attributes name.
    pub model_paths: Vec<&'s str>,
    /// The name of each `<partial>` tag, and that of its view.
    pub partials: Vec<(&'s str, &'s str)>,
    pub comments: Vec<Span>,
}

pub struct ComponentTag<'s> {
    pub name: &'s str,
    pub parameters: Vec<&'s str>,
}

struct Scanner<'s> {
    source: &'s str,
    offset: usize,
    depth: usize,
    is_in_members: bool,
    parts: Parts<'s>,
}

pub fn scan(source: &str) -> Parts<'_> {
    let mut scanner = Scanner {
        source,
        offset: 0,
        depth: 0,
        is_in_members: false,
        parts: Parts {
            directives: Vec::new(),
            members: Excerpt::of(source, "class C{", Span::default(), ""),
            statements: Excerpt::of(source, "{", Span::default(), ""),
            components: Vec::new(),
            model_paths: Vec::new(),
            partials: Vec::new(),
            comments: Vec::new(),
        },
    };
    scanner.markup("");
    scanner.parts.members.glue("}");
    scanner.parts.statements.glue("}");
    scanner.parts
}

impl<'s> Scanner<'s> {
    fn rest(&self) -> &'s str {
        &self.source[self.offset..]
    }

    /// Moves on by `length` bytes, or to the end, and returns what it passed.
    fn take(&mut self, length: usize) -> &'s str {
        let start = self.offset;
        self.offset = self.source.ceil_char_boundary(start + length);
        &self.source[start..self.offset]
    }

    fn take_until(&mut self, stops: impl Fn(char) -> bool) -> &'s str {
        self.take(self.rest().find(stops).unwrap_or(self.rest().len()))
    }

    fn skip_space(&mut self) {
        self.take_until(|next| !next.is_whitespace());
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest().starts_with(text) && !self.take(text.len()).is_empty()
    }

    fn output(&mut self) -> &mut Excerpt<'s> {
        if self.is_in_members {
            &mut self.parts.members
        } else {
            &mut self.parts.statements
        }
    }

    /// Keeps the text from `start` up to here as an expression.
    fn keep_expression(&mut self, start: usize) {
        let code = Span::from(start..self.offset);
        if !code.text(self.source).trim().is_empty() {
            self.output().wrap("lock(", code, "){}");
        }
    }
}
