//! Vue's single-file components.

use fgd_common::embedded::brackets::split_outside;
use fgd_common::embedded::markup::{Attribute, Tag, Token};
use fgd_facts::{ExprId, LowerError, Namespace, Specifier, UseKind};

use super::options::pascal_case;
use super::{INSTANCE, Template};

/// The tags with capitals or hyphens that Vue and its router supply.
const BUILT_IN: [&str; 8] = [
    "Transition",
    "TransitionGroup",
    "KeepAlive",
    "Teleport",
    "Suspense",
    "Component",
    "RouterView",
    "RouterLink",
];

impl Template<'_> {
    pub(super) fn vue(&mut self, tokens: &[Token]) -> Result<(), LowerError> {
        let mut has_setup = false;
        for token in tokens {
            let Token::Open(tag) = token else { continue };
            if self.text(tag.name) == "script" {
                has_setup |= tag.attribute(self.source, "setup").is_some();
                self.script(tag)?;
                if let Some(source) = tag.attribute(self.source, "src") {
                    let module = self.lowerer.module_at(source, UseKind::Import);
                    self.lowerer.component.instance = self.lowerer.part(module, INSTANCE);
                }
            }
        }
        if has_setup {
            self.lowerer.component.instance = ExprId::UNKNOWN;
        }
        self.enter_markup();
        for token in tokens {
            // Other blocks hold translations, routes or prose.
            let is_in_template = self.open.first().is_some_and(|block| block.0 == "template");
            match token {
                Token::Open(tag) => {
                    self.enter(self.text(tag.name));
                    if is_in_template {
                        self.vue_element(tag);
                    }
                    if tag.is_complete {
                        self.leave(self.text(tag.name));
                    }
                }
                Token::Close(name) => self.leave(self.text(*name)),
                Token::Code(code) if is_in_template => _ = self.expression(self.text(*code)),
                _ => {}
            }
        }
        Ok(())
    }

    fn vue_element(&mut self, tag: &Tag) {
        self.vue_component(tag);
        let written = tag
            .attribute(self.source, "v-for")
            .map(|written| self.text(written));
        if let Some((patterns, iterated)) =
            written.and_then(|written| split_outside(written, &[" in ", " of "]))
        {
            let iterated = self.expression(iterated);
            let element = self.lowerer.element(iterated);
            let patterns = patterns.trim();
            self.bind(
                patterns
                    .strip_prefix('(')
                    .and_then(|list| list.strip_suffix(')'))
                    .unwrap_or(patterns),
                element,
            );
        }
        let mut slot = None;
        for &Attribute { name, value } in &tag.attributes {
            let name = self.text(name);
            let value = self.text(value);
            let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
            if value.is_empty() || name == "v-for" {
            } else if starts(&["#", "v-slot", "slot-scope"]) {
                slot = Some(value);
            } else if starts(&["@", "v-on:"]) {
                self.handler(value);
            } else if starts(&[":", ".", "v-"]) {
                self.expression(value);
            }
        }
        // The names that a slot hands down are seen by the children only.
        if let Some(patterns) = slot {
            self.bind(patterns, ExprId::UNKNOWN);
        }
    }

    fn vue_component(&mut self, tag: &Tag) {
        let written = self.text(tag.name);
        if written.contains('.') {
            return self.call_path(written);
        }
        let name = pascal_case(written);
        let registered = self.lowerer.component.registered.get(&name).copied();
        let is_element = !written.contains(|letter: char| letter == '-' || letter.is_uppercase());
        if registered.is_none() && (is_element || BUILT_IN.contains(&&*name)) {
            return;
        }
        let builder = &mut self.lowerer.builder;
        let in_scope = registered
            .unwrap_or_else(|| builder.quiet_name(&name, tag.name.start, Namespace::CALL));
        let by_folder = builder.import_of(Specifier::Component(&name));
        let by_folder = builder.quiet_member(by_folder, "default", Namespace::CALL);
        let component = builder.expr(fgd_facts::Expr::Either(in_scope, by_folder));
        builder.record(component, tag.name, UseKind::Read);
        self.call(component);
    }
}
