//! A Razor file is one part of a class, whose name the module resolver knows. Its markup is a
//! method of that class.

use fgd_common::embedded::{LibraryFunction, leading_name, leading_string};
use fgd_facts::{
    DeclId, DeclKind, Expr, ExprId, Flags, Form, Lexeme, LowerError, Namespace, Outline, Span,
    Special, Specifier, UseKind,
};
use fgd_syntax::{Excerpt, Lowering};

use super::Lowerer;
use crate::razor::{self, BASE, COMPONENT, ComponentTag};
use crate::syntax::{GRAMMAR, Kind};

const PARTIAL: LibraryFunction =
    LibraryFunction::new("Microsoft.AspNetCore.Mvc.Rendering", "PartialAsync");
const PAGE: LibraryFunction = LibraryFunction::new("Microsoft.AspNetCore.Mvc.RazorPages", "Page");

impl<'s> Lowerer<'s> {
    pub(super) fn razor(&mut self) -> Result<(), LowerError> {
        let whole = Span::from(0..self.builder.source().len());
        let parts = razor::scan(self.builder.source());
        self.builder.lexeme(whole, Lexeme::Template);
        self.builder.add_comments(&parts.comments);
        let class = self
            .builder
            .binding(DeclKind::Class, Special::Facade.text());
        self.builder.decl(class).flags = Flags::OPEN;
        let base = self.builder.quiet_name(BASE, 0, Namespace::TYPE);
        self.builder.add_bases(class, &[base]);
        self.builder.open_body(class, whole);
        let module = self.builder.expr(Expr::Decl(DeclId::MODULE));
        self.builder.alias(COMPONENT, module, Flags::empty());
        for &(directive, rest) in &parts.directives {
            self.directive(directive, rest)?;
        }
        self.lower_tree(&parts.members.parse(&GRAMMAR)?);

        let markup = self.builder.binding(DeclKind::Method, "");
        self.builder.open_body(markup, whole);
        self.lower_tree(&parts.statements.parse(&GRAMMAR)?);
        parts.components.iter().for_each(|tag| self.component(tag));
        for (tag, view) in parts.partials {
            let site = self.builder.span_of(tag);
            PARTIAL.call(&mut self.builder, site, view);
        }
        parts.model_paths.iter().for_each(|it| self.model_path(it));
        Ok(())
    }

    fn directive(&mut self, directive: &str, rest: &'s str) -> Result<(), LowerError> {
        let source = self.builder.source();
        let code = self.builder.span_of(rest);
        match directive {
            "using" => self.razor_using(code)?,
            "namespace" => self.builder.outline(Outline::Package(rest)),
            "page" => {
                let site = self.builder.span_of(directive);
                let route = leading_string(rest).unwrap_or_default();
                PAGE.call(&mut self.builder, site, route);
            }
            "typeparam" => {
                _ = self
                    .builder
                    .binding(DeclKind::TypeParameter, leading_name(rest))
            }
            "inject" => {
                self.lower_tree(&Excerpt::of(source, "class C{", code, ";}").parse(&GRAMMAR)?)
            }
            "model" => {
                let model = self.builder.binding(DeclKind::Field, "Model");
                self.builder.decl(model).ty = self.written_type(code)?;
            }
            "inherits" => {
                let base = self.written_type(code)?;
                self.builder.alias(BASE, base, Flags::empty());
            }
            "implements" | "layout" => _ = self.written_type(code)?,
            _ => {}
        }
        Ok(())
    }

    /// The file sees it at its top level. The class holds a copy, through which the files below an
    /// `_Imports.razor` see it.
    fn razor_using(&mut self, code: Span) -> Result<(), LowerError> {
        let tree = Excerpt::of(self.builder.source(), "using ", code, ";").parse(&GRAMMAR)?;
        let first = self.builder.facts().decls.len();
        let members = self.builder.set_scope(Default::default());
        self.lower_tree(&tree);
        self.builder.set_scope(members);
        if let Some(alias) = self.builder.facts().decls.get(first).cloned() {
            let name = self.builder.facts().text(alias.name).to_owned();
            self.builder.alias(&name, alias.value, Flags::empty());
        }
        Ok(())
    }

    /// It is looked up from the top level, since the class's members may depend on it.
    fn written_type(&mut self, code: Span) -> Result<ExprId, LowerError> {
        let tree = Excerpt::of(self.builder.source(), "class C:", code, "{}").parse(&GRAMMAR)?;
        self.note_lexemes(&tree);
        let class = tree.root().first_child();
        let written = class.and_then(|class| class.child(Kind::BaseList)?.first_child());
        let members = self.builder.set_scope(Default::default());
        let ty = written.map_or(ExprId::UNKNOWN, |written| self.ty(written));
        self.builder.set_scope(members);
        Ok(ty)
    }

    /// `<CartBadge Count="3" />` runs that component's file, and sets its property.
    fn component(&mut self, tag: &ComponentTag<'s>) {
        let name = tag.name.rsplit('.').next().unwrap_or(tag.name);
        let class = self.builder.import_of(Specifier::Component(name));
        let file = self.builder.quiet_member(class, COMPONENT, Namespace::CALL);
        let run = self.builder.quiet_call(file, &[]);
        let site = self.builder.span_of(name);
        self.builder.record(run, site, UseKind::Call);
        for parameter in &tag.parameters {
            let parameter = self.builder.span_of(parameter);
            self.builder.key(class, parameter, Form::Key);
        }
    }

    /// `asp-for="Input.Email"`
    fn model_path(&mut self, path: &'s str) {
        let mut value = self.builder.quiet_name("Model", 0, Namespace::VALUE);
        for name in path
            .split('.')
            .take_while(|it| !it.is_empty() && leading_name(it) == *it)
        {
            let name = self.builder.span_of(name);
            value = self.builder.member(value, name, Namespace::VALUE);
        }
    }
}
