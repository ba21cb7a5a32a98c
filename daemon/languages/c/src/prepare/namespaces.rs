//! Writes out the namespaces that macros open and close, such as `SHOP_BEGIN_NAMESPACE`.
//!
//! The macro is usually defined in another file, so the namespace's name is read off the macro's.

use fgd_facts::Span;

use super::statements::Repairer;
use crate::tokens::Shape;
use crate::words::Word;

/// A macro that has opened a namespace, and waits for the one that closes it.
pub(super) struct Opening {
    span: Span,
    name: Option<String>,
    /// How many braces were open at it.
    depth: usize,
}

impl Repairer<'_, '_> {
    /// Hides such a macro, and returns what follows it.
    pub(super) fn namespace_macro(&mut self, at: usize) -> Option<usize> {
        let words = self.text(at).split('_').filter(|word| !word.is_empty());
        let has = |wanted: &str| words.clone().any(|word| word == wanted);
        if self.word(at) != Some(Word::MacroLike) || has("BEGIN") == has("END") {
            return None;
        }
        // One that opens or closes some other section would be read as one run with the macros on
        // the next lines.
        if !(self.is_cpp && has("NAMESPACE")) {
            return (self.starts_line(at + 1) && self.shape(at + 1) == Shape::Word).then(|| {
                self.copy.hide(self.span(at, at + 1), "");
                at + 1
            });
        }
        let end = self.after_parens(at + 1).unwrap_or(at + 1);
        let (span, depth) = (self.span(at, end), self.depth());
        self.copy.hide(span, "");
        if has("BEGIN") {
            let own: Vec<_> = words
                .filter(|word| !matches!(*word, "BEGIN" | "NAMESPACE"))
                .collect();
            let name = match own[..] {
                _ if end == at + 4 => self
                    .word(at + 2)
                    .filter(|word| word.is_name())
                    .map(|_| self.text(at + 2)),
                // Qt has none unless it is built with one.
                ["QT", ..] => None,
                [library, ..] if depth == 0 && self.opened_by_macros.is_empty() => Some(library),
                [_, .., inner] => Some(inner),
                // Inside the library's namespace, it opens an inline one for the version.
                _ => None,
            };
            let name = name.map(|name| {
                if end == at + 4 {
                    name.into()
                } else {
                    name.to_ascii_lowercase()
                }
            });
            self.opened_by_macros.push(Opening { span, name, depth });
        } else if let Some(Opening {
            span: opening,
            name: Some(name),
            ..
        }) = self
            .opened_by_macros
            .pop()
            .filter(|opening| opening.depth == depth)
        {
            self.copy.replace(opening, &format!("namespace {name}{{"));
            self.copy.replace(span, "}");
        }
        Some(end)
    }
}
