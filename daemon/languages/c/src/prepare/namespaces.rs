//! Writes out the namespaces that macros open and close, such as `SHOP_BEGIN_NAMESPACE`.
//!
//! The macro is usually defined in another file, so the namespace's name is read off the macro's.

use fgd_facts::Span;

use super::repairer::Repairer;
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
        let text = self.text(at);
        let has = |wanted: &str| text.split('_').any(|word| word == wanted);
        if self.word(at) != Some(Word::MacroLike) || has("BEGIN") == has("END") {
            return None;
        }
        if !(self.is_cpp && has("NAMESPACE")) {
            // `__BEGIN_DECLS` would be read as one run with the macros on the next lines.
            if !self.starts_line(at + 1) || self.shape(at + 1) != Shape::Word {
                return None;
            }
            self.draft.hide(self.token(at), "");
            return Some(at + 1);
        }
        let end = self.after_parens(at + 1).unwrap_or(at + 1);
        let span = self.span(at, end);
        let depth = self.depth();
        self.draft.hide(span, "");
        if has("BEGIN") {
            let name = self.namespace_name(at, end);
            self.opened_by_macros.push(Opening { span, name, depth });
        } else if let Some(opening) = self.opened_by_macros.pop()
            && opening.depth == depth
            && let Some(name) = opening.name
        {
            self.draft
                .replace(opening.span, &format!("namespace {name}{{"));
            self.draft.replace(span, "}");
        }
        Some(end)
    }

    /// The namespace that the macro in the tokens `at..end` opens, if it has a name.
    fn namespace_name(&self, at: usize, end: usize) -> Option<String> {
        // `BEGIN_NAMESPACE(shop)`
        if end == at + 4 {
            return self
                .word(at + 2)?
                .is_name()
                .then(|| self.text(at + 2).to_owned());
        }
        let words = self.text(at).split('_');
        let own: Vec<_> = words
            .filter(|word| !matches!(*word, "" | "BEGIN" | "NAMESPACE"))
            .collect();
        let is_outermost = self.depth() == 0 && self.opened_by_macros.is_empty();
        match own[..] {
            // Qt has none unless it is built with one.
            ["QT", ..] => None,
            [library, ..] if is_outermost => Some(library.to_ascii_lowercase()),
            // `SHOP_BEGIN_DETAIL_NAMESPACE`
            [_, .., inner] => Some(inner.to_ascii_lowercase()),
            // Inside the library's namespace, it opens an inline one for the version.
            _ => None,
        }
    }
}
