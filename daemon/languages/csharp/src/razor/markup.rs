//! Reads Razor's markup, up to each `@`.

use fgd_common::embedded::leading_string;
use fgd_common::embedded::markup::is_void;

use super::{ComponentTag, Scanner};

/// The attributes with an `@` whose value is text.
const TEXT_DIRECTIVES: [&str; 3] = [":event", ":format", "formname"];

impl<'s> Scanner<'s> {
    /// Reads up to the end of the element `open`, or of the file if that is empty.
    pub(super) fn markup(&mut self, open: &str) {
        let mut depth = 1;
        while depth > 0 && self.text_until(|next| next == '<') {
            if self.eat("</") {
                let name = self.take_until(|next| next == '>' || next.is_whitespace());
                self.eat(">");
                depth -= usize::from(name == open && !open.is_empty());
            } else if self.tag() == Some(open) {
                depth += 1;
            }
        }
    }

    /// Reads one element, as markup in a block of code is.
    pub(super) fn element(&mut self) {
        if let Some(name) = self.tag() {
            self.markup(name);
        }
    }

    /// Reads text and the code in it. False at the end of the file.
    pub(super) fn text_until(&mut self, stops: impl Fn(char) -> bool) -> bool {
        loop {
            let text = self.take_until(|next| next == '@' || stops(next));
            if !self.eat("@") {
                return !self.rest().is_empty();
            }
            let is_address = text.ends_with(char::is_alphanumeric)
                && self.rest().starts_with(char::is_alphanumeric);
            if !is_address && !self.eat("@") {
                self.transition();
            }
        }
    }

    /// Reads from a `<`. Returns the name of the element that it opens, if a closing tag is to come.
    fn tag(&mut self) -> Option<&'s str> {
        self.take(1);
        if !self.rest().starts_with(char::is_alphabetic) {
            return None;
        }
        let name = self.take_until(ends_word);
        let mut parameters = Vec::new();
        let is_complete = loop {
            self.skip_space();
            if self.eat("/>") {
                break true;
            }
            if self.eat(">") || self.rest().is_empty() || self.rest().starts_with('<') {
                break is_void(name);
            }
            if name == "partial"
                && let Some(view) = self.rest().strip_prefix("name=").and_then(leading_string)
            {
                self.parts.partials.push((name, view));
            }
            parameters.extend(self.attribute());
        };
        if name.starts_with(char::is_uppercase) {
            self.parts
                .components
                .push(ComponentTag { name, parameters });
        }
        if matches!(name, "script" | "style") && !is_complete {
            // A `<` in there opens nothing.
            while self.text_until(|next| next == '<') && !self.rest().starts_with("</s") {
                self.take(1);
            }
        }
        (!is_complete).then_some(name)
    }

    /// Returns its name if that can be a parameter of a component.
    fn attribute(&mut self) -> Option<&'s str> {
        let word = &self.rest()[..self.rest().find(ends_word).unwrap_or(self.rest().len())];
        if word.starts_with('@') && !self.rest()[word.len()..].starts_with('=') {
            self.take(1);
            self.transition();
            return None;
        }
        let name = self.take(word.len().max(1));
        if self.eat("=") {
            self.attribute_value(name);
        }
        let parameter = name.strip_prefix("@bind-").unwrap_or(name);
        let is_plain = !parameter.contains([':', '-']);
        (is_plain && parameter.starts_with(char::is_uppercase)).then_some(parameter)
    }

    fn attribute_value(&mut self, name: &str) {
        let Some(quote) = ['"', '\'']
            .into_iter()
            .find(|&it| self.rest().starts_with(it))
        else {
            self.text_until(|next| next.is_whitespace() || next == '>');
            return;
        };
        self.take(1);
        let is_directive =
            name.starts_with('@') && !TEXT_DIRECTIVES.iter().any(|it| name.ends_with(it));
        // Only its type says whether a parameter takes text or code, but a callback is code.
        let is_callback = name
            .strip_prefix("On")
            .is_some_and(|event| event.starts_with(char::is_uppercase));
        if (is_directive || is_callback) && !self.rest().starts_with('@') {
            self.quoted_expression(quote);
        } else if name == "asp-for" || name == "asp-validation-for" {
            let path = self.take_until(|next| next == quote || next == '@');
            self.parts.model_paths.push(path);
        }
        self.text_until(|next| next == quote);
        self.take(1);
    }
}

fn ends_word(next: char) -> bool {
    next.is_whitespace() || matches!(next, '>' | '=' | '/' | '<')
}
