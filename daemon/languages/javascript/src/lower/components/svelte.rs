//! Svelte components.

use fgd_common::embedded::brackets::split_outside;
use fgd_common::embedded::markup::{Attribute, Braces, Scanner, Tag, Token};
use fgd_facts::{DeclKind, ExprId, Flags, LowerError};

use super::Template;
use crate::lower::sites::Exposure;

/// The names with a `$` that are no stores.
pub const RUNES: [&str; 11] = [
    "$",
    "$state",
    "$derived",
    "$effect",
    "$props",
    "$bindable",
    "$inspect",
    "$host",
    "$$props",
    "$$restProps",
    "$$slots",
];

impl<'s> Template<'s> {
    pub(super) fn svelte(&mut self, tokens: &[Token]) -> Result<(), LowerError> {
        for token in tokens {
            match token {
                Token::Open(tag)
                    if self.text(tag.name) == "script"
                        && !tag
                            .attribute(self.source, "type")
                            .is_some_and(|kind| self.text(kind).contains("json")) =>
                {
                    self.script(tag)?
                }
                _ => {}
            }
        }
        self.enter_markup();
        // What each open `{#await}` block waits for.
        let mut awaited = Vec::new();
        for token in tokens {
            match token {
                Token::Open(tag) => self.svelte_element(tag),
                Token::Close(name) => self.leave(self.text(*name)),
                Token::Code(code) => self.svelte_code(self.text(*code).trim(), &mut awaited),
                Token::Block(_) | Token::BlockEnd => {}
            }
        }
        Ok(())
    }

    fn svelte_element(&mut self, tag: &Tag) {
        let element = self.text(tag.name);
        if element.starts_with(char::is_uppercase) || element.contains('.') {
            self.call_path(element);
        }
        self.enter(element);
        for &Attribute { name, value } in &tag.attributes {
            let name = self.text(name);
            let codes: Vec<_> = Scanner::new(self.source, value, Braces::Single)
                .embedded_code()
                .collect();
            let (directive, subject) = name
                .split('|')
                .next()
                .and_then(|name| name.split_once(':'))
                .unwrap_or(("", name));
            match (directive, &codes[..]) {
                ("let", []) => self.bind(subject, ExprId::UNKNOWN),
                ("let", &[pattern]) => self.bind(self.text(pattern), ExprId::UNKNOWN),
                ("bind" | "class", []) if !subject.contains('-') => _ = self.expression(subject),
                (_, &[code])
                    if directive == "on"
                        || (name.starts_with("on") && !element.starts_with(char::is_uppercase)) =>
                {
                    self.handler(self.text(code));
                }
                _ => {
                    if matches!(directive, "use" | "transition" | "in" | "out" | "animate")
                        && !subject.is_empty()
                    {
                        self.call_path(subject);
                    }
                    for code in codes {
                        self.expression(
                            self.text(code)
                                .trim_start()
                                .trim_start_matches("...")
                                .trim_start_matches("@attach"),
                        );
                    }
                }
            }
        }
        if tag.is_complete {
            self.leave(element);
        }
    }

    fn svelte_code(&mut self, code: &'s str, awaited: &mut Vec<ExprId>) {
        if !code.starts_with(['#', ':', '/', '@']) || code.starts_with("/*") {
            self.expression(code);
            return;
        }
        let (keyword, rest) = code.split_at(code.find(char::is_whitespace).unwrap_or(code.len()));
        let block = &keyword[1..];
        match keyword {
            "#snippet" => self.snippet(rest.trim_start()),
            "#each" => {
                let (iterated, bound) = split_outside(rest, &[" as "])
                    .or(split_outside(rest, &[","]))
                    .unwrap_or((rest, ""));
                let iterated = self.expression(iterated);
                let element = self.lowerer.element(iterated);
                let (patterns, key) = split_outside(bound, &["("]).unwrap_or((bound, ""));
                self.enter(block);
                self.bind(patterns, element);
                self.expression(key.trim_end().strip_suffix(')').unwrap_or(key));
            }
            "#await" => {
                let (promise, pattern) = split_outside(rest, &[" then"]).unwrap_or((rest, ""));
                let (promise, failure) =
                    split_outside(promise, &[" catch"]).unwrap_or((promise, ""));
                let promise = self.expression(promise);
                let result = self.lowerer.awaited(promise);
                awaited.push(result);
                self.enter(block);
                self.bind(pattern, result);
                self.bind(failure, ExprId::UNKNOWN);
            }
            ":then" => self.bind(rest, awaited.last().copied().unwrap_or_default()),
            ":catch" => self.bind(rest, ExprId::UNKNOWN),
            "@const" => {
                if let Some((pattern, value)) = split_outside(rest, &["="]) {
                    let value = self.expression(value);
                    self.bind(pattern, value);
                }
            }
            _ if keyword.starts_with('/') => {
                awaited.pop_if(|_| block == "await");
                self.close_block(block, self.span_of(code).end + 1);
            }
            _ => {
                self.expression(rest.trim_start().strip_prefix("if ").unwrap_or(rest));
                if keyword.starts_with('#') {
                    self.enter(block);
                }
            }
        }
    }

    /// `{#snippet name(parameters)}` is a function that the whole file can render.
    fn snippet(&mut self, header: &'s str) {
        let (name, parameters) = header.split_once('(').unwrap_or((header, ""));
        let name = self.span_of(name.split('<').next().unwrap_or(name).trim_end());
        let mut holder = self
            .lowerer
            .holder_of_scope(fgd_facts::ScopeId::FILE, false);
        // One inside a component's tag is a property of that component.
        let is_property = self
            .open
            .last()
            .is_some_and(|outer| outer.0.starts_with(char::is_uppercase));
        if is_property {
            holder = self.lowerer.here(false);
            holder.exposure = Exposure::Hidden;
        }
        let mut site = holder.site_at(self.source, name, self.span_of(header));
        site.is_bound = !is_property;
        let snippet = self.lowerer.declare(DeclKind::Function, site);
        self.enter("snippet");
        self.lowerer
            .builder
            .open_body(snippet, fgd_facts::Span::default());
        let any = self.lowerer.parameter("", ExprId::UNKNOWN, Flags::REST);
        self.lowerer.builder.set_params(snippet, &[any]);
        self.bind(
            parameters
                .trim_end()
                .strip_suffix(')')
                .unwrap_or(parameters),
            ExprId::UNKNOWN,
        );
    }

    fn close_block(&mut self, block: &str, end: u32) {
        let b = &mut self.lowerer.builder;
        let function = b.facts()[b.scope()].owner;
        if block == "snippet"
            && b.facts()[function].kind.is_function()
            && b.facts()[function].is_symbol()
        {
            b.detail(function).span.end = end;
        }
        self.leave(block);
    }
}
