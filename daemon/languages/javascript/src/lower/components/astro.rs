//! Astro components: TypeScript in the front matter, and JSX in the braces of the markup.

use fgd_common::embedded::markup::{Braces, Scanner, Tag, Token};
use fgd_facts::{LowerError, Span};

use super::Template;
use crate::syntax::Dialect;

const FENCE: &str = "---";

/// The code between the fences at the top of `source`, if it has any, and the markup after it.
pub(super) fn split(source: &str) -> (Span, Span) {
    let front_matter = source.trim_start().strip_prefix(FENCE).and_then(|rest| {
        let start = source.len() - rest.len();
        Some(start..start + rest.find("\n---")? + 1)
    });
    let markup_start = front_matter
        .as_ref()
        .map_or(0, |code| code.end + FENCE.len());
    let markup = Span::from(markup_start..source.len());
    (front_matter.map_or(Span::default(), Span::from), markup)
}

impl Template<'_> {
    pub(super) fn astro(&mut self, tokens: &[Token]) -> Result<(), LowerError> {
        let (front_matter, _) = split(self.source);
        if !front_matter.is_empty() {
            self.lowerer
                .lower_script(Dialect::TypeScript, &[front_matter])?;
        }
        self.dialect = Dialect::Tsx;
        self.enter_markup();
        for token in tokens {
            match token {
                Token::Open(tag) => self.astro_element(tag)?,
                Token::Code(code) => _ = self.expression(self.text(*code)),
                _ => {}
            }
        }
        Ok(())
    }

    fn astro_element(&mut self, tag: &Tag) -> Result<(), LowerError> {
        let element = self.text(tag.name);
        if element.starts_with(char::is_uppercase) && element != "Fragment" {
            self.call_path(element);
        }
        for attribute in &tag.attributes {
            // Braces in quotes are text.
            if self.source[..attribute.value.start as usize].ends_with(['"', '\'']) {
                continue;
            }
            for code in Scanner::new(self.source, attribute.value, Braces::Single).embedded_code() {
                self.expression(self.text(code).trim_start().trim_start_matches("..."));
            }
        }
        let kind = tag.attribute(self.source, "type");
        let is_module = kind.is_none_or(|kind| self.text(kind) == "module");
        if element == "script" && is_module && !tag.raw.is_empty() {
            // It runs in the browser, so its names are its own.
            let outer = self.lowerer.builder.open_block(tag.raw);
            self.lowerer.lower_script(Dialect::TypeScript, &[tag.raw])?;
            self.lowerer.builder.set_scope(outer);
        }
        Ok(())
    }
}
