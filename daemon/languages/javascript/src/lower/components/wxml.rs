//! The templates of WeChat mini programs, whose names are members of the page in the script beside
//! them.

use fgd_common::embedded::markup::{Attribute, Braces, Scanner, Tag, Token};
use fgd_facts::{DeclKind, Expr, Flags, LowerError, Namespace, ScopeId, Span, Specifier, UseKind};

use super::{INSTANCE, Template};

use crate::syntax::is_identifier_char;

/// Templates have a namespace of their own.
const TEMPLATE: Namespace = Namespace::CALL;

impl Template<'_> {
    pub(super) fn wxml(&mut self, tokens: &[Token]) -> Result<(), LowerError> {
        let script = self.lowerer.builder.import_of(Specifier::OwnScript);
        self.lowerer
            .builder
            .record(script, Span::default(), UseKind::Import);
        self.lowerer.component.instance = self.lowerer.part(script, INSTANCE);
        self.enter_markup();
        // For each open `<template>`, the symbol that it defines.
        let mut templates = Vec::new();
        for token in tokens {
            match token {
                Token::Open(tag) => {
                    let element = self.text(tag.name);
                    self.wxml_reference(tag)?;
                    self.enter(element);
                    self.wxml_attributes(tag);
                    if tag.is_complete {
                        self.leave(element);
                    } else if element == "template" {
                        templates.push(
                            tag.attribute(self.source, "name")
                                .filter(|name| !name.is_empty())
                                .map(|name| self.define_template(name)),
                        );
                    }
                }
                Token::Close(name) => {
                    if let Some(Some(template)) =
                        templates.pop_if(|_| self.text(*name) == "template")
                    {
                        self.lowerer.builder.detail(template).span.end = name.end;
                    }
                    self.leave(self.text(*name));
                }
                Token::Code(code) => _ = self.expression(self.text(*code)),
                Token::Block(_) | Token::BlockEnd => {}
            }
        }
        Ok(())
    }

    fn define_template(&mut self, name: Span) -> fgd_facts::DeclId {
        let site =
            self.lowerer
                .holder_of_scope(ScopeId::FILE, true)
                .site_at(self.source, name, name);
        let template = self.lowerer.declare(DeclKind::Function, site);
        self.lowerer.builder.decl(template).namespace = TEMPLATE;
        template
    }

    /// The tags that name another file or a template.
    fn wxml_reference(&mut self, tag: &Tag) -> Result<(), LowerError> {
        let fixed = |name| {
            tag.attribute(self.source, name)
                .filter(|value| !value.text(self.source).contains('{'))
        };
        let source = fixed("src");
        let name = fixed("module");
        let template = fixed("is");
        match self.text(tag.name) {
            element @ ("import" | "include" | "wxs") if let Some(source) = source => {
                let path = self.text(source);
                let builder = &mut self.lowerer.builder;
                let specifier = if path.starts_with(['/', '.']) {
                    path.to_string()
                } else {
                    format!("./{path}")
                };
                let module = builder.import(&specifier);
                builder.record(module, source, UseKind::Import);
                if element == "import" {
                    let all = builder.alias("*", module, Flags::FILE_LOCAL);
                    builder.decl(all).scope = ScopeId::FILE;
                }
                if let Some(name) = name {
                    self.lowerer.bind_import(name, module);
                }
            }
            "wxs" if let Some(name) = name => {
                let markup = self.lowerer.builder.set_scope(ScopeId::FILE);
                let instance = std::mem::take(&mut self.lowerer.component.instance);
                self.script(tag)?;
                self.lowerer.component.instance = instance;
                self.lowerer.builder.set_scope(markup);
                let module = self.lowerer.builder.expr(Expr::Module(ScopeId::FILE));
                self.lowerer.bind_import(name, module);
            }
            "template" if let Some(template) = template => {
                let template = self.lowerer.builder.name(template, TEMPLATE);
                self.call(template);
            }
            _ => {}
        }
        Ok(())
    }

    fn wxml_attributes(&mut self, tag: &Tag) {
        let source = self.source;
        let codes = |value| {
            Scanner::new(source, value, Braces::Double)
                .embedded_code()
                .map(|code| code.text(source))
        };
        if let Some(list) = tag.attribute(source, "wx:for") {
            let list = codes(list)
                .next()
                .map(|code| self.expression(code))
                .unwrap_or_default();
            let element = self.lowerer.element(list);
            self.lowerer.builder.open_block(Span::default());
            for (attribute, default, value) in [
                ("wx:for-item", "item", element),
                ("wx:for-index", "index", self.lowerer.number),
            ] {
                let name = tag
                    .attribute(source, attribute)
                    .map_or(default, |name| name.text(source));
                let variable = self
                    .lowerer
                    .parameter(name, Default::default(), Flags::empty());
                self.lowerer.builder.decl(variable).value = value;
            }
        }
        for &Attribute { name, value } in tag
            .attributes
            .iter()
            .filter(|attribute| attribute.name.text(source) != "wx:for")
        {
            let is_event = ["bind", "catch", "capture-", "mut-bind"]
                .iter()
                .any(|prefix| name.text(source).starts_with(prefix));
            let handler = value.text(source);
            if is_event
                && !value.is_empty()
                && handler.chars().all(is_identifier_char)
                && !matches!(handler, "true" | "false")
            {
                self.call_path(handler);
            } else {
                codes(value).for_each(|code| _ = self.expression(code));
            }
        }
    }
}
