//! Code inside other files: finding it, and saying what the rest is.

pub mod brackets;
pub mod markup;
mod regions;
mod shebang;

use fgd_facts::{Builder, ExprId, Lexeme, Namespace, Span, UseKind};

pub use self::regions::{Delimiters, Region, regions};
pub use self::shebang::is_script_for;

/// Marks the whole file as template text, which the uses, strings and comments in it then overrule.
/// Opens a block, since a template's variables are its own.
pub fn begin_template(builder: &mut Builder<'_>) {
    let whole = Span::from(0..builder.source().len());
    builder.lexeme(whole, Lexeme::Template);
    builder.open_block(whole);
}

/// What a framework runs for a piece of a template's syntax, under the path that its rules match.
#[derive(Clone, Copy)]
pub struct LibraryFunction {
    pub module: &'static str,
    pub name: &'static str,
}

impl LibraryFunction {
    pub const fn new(module: &'static str, name: &'static str) -> LibraryFunction {
        LibraryFunction { module, name }
    }

    /// Records the text at `site` as a call of it with one string: `{% url "cart" %}` is
    /// `django.urls.reverse("cart")`.
    pub fn call(self, builder: &mut Builder<'_>, site: Span, argument: &str) {
        let callee = self.named(builder);
        let argument = builder.string(argument, ExprId::UNKNOWN);
        let call = builder.quiet_call(callee, &[argument]);
        builder.record(call, site, UseKind::Call);
    }

    /// The function itself, with no use recorded.
    pub fn named(self, builder: &mut Builder<'_>) -> ExprId {
        let module = builder.import(self.module);
        builder.quiet_member(module, self.name, Namespace::CALL)
    }
}

/// The name that `text` starts with, which may be empty.
pub fn leading_name(text: &str) -> &str {
    let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    &text[..end.unwrap_or(text.len())]
}

/// The content of the string that `text` starts with, after any white space.
pub fn leading_string(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let quote = text
        .chars()
        .next()
        .filter(|first| "\"'`".contains(*first))?;
    Some(text[1..].split_once(quote)?.0)
}
