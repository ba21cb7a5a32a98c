//! The types that JSDoc comments give to plain JavaScript.

mod tags;
mod types;

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, Span, UseKind};

pub(super) use self::tags::Doc;
use self::tags::Tag;
use super::Lowerer;
use super::sites::{Exposure, Site};
use crate::syntax::{Node, is_identifier_char, span_within};

impl<'s> Lowerer<'s> {
    pub(super) fn follows_comment(&self, offset: u32) -> bool {
        !self.is_typed
            && self
                .builder
                .text(Span::new(0, offset))
                .trim_ascii_end()
                .ends_with("*/")
    }

    fn doc_before(&self, offset: u32) -> Doc<'s> {
        let comment = self
            .follows_comment(offset)
            .then(|| self.builder.comment_before(offset))
            .flatten();
        let doc = comment.map(|comment| Doc::parse(self.builder.source(), comment));
        doc.filter(|doc| !doc.tags().iter().any(Tag::defines_type))
            .unwrap_or_default()
    }

    /// The comment on a function or class, or else on the statement that names it.
    pub(super) fn doc_of(&self, site: Site<'s>, node: Node<'_>) -> Doc<'s> {
        self.doc_before(if self.follows_comment(node.start()) {
            node.start()
        } else {
            site.whole.start
        })
    }

    /// The `@type` just before `offset`.
    pub(super) fn documented_type(&mut self, offset: u32) -> ExprId {
        self.doc_before(offset)
            .get("type")
            .map_or(ExprId::UNKNOWN, |tag| self.doc_type(tag.ty))
    }

    /// The type of a parameter, and whether a call may leave it out. A pattern has no name and goes
    /// by position.
    pub(super) fn documented_parameter(
        &mut self,
        doc: &Doc<'s>,
        name: &str,
        position: usize,
        offset: u32,
    ) -> (ExprId, bool) {
        let source = self.builder.source();
        let is_whole =
            |tag: &&Tag<'_>| tag.is_parameter() && !tag.subject.text(source).contains('.');
        let mut tags = doc.tags().iter().filter(is_whole);
        match if name.is_empty() {
            tags.nth(position)
        } else {
            tags.find(|tag| tag.subject.text(source) == name)
        } {
            Some(tag) => (self.parameter_type(tag, doc.tags()), self.is_optional(tag)),
            None => (self.documented_type(offset), true),
        }
    }

    fn is_optional(&self, tag: &Tag<'s>) -> bool {
        tag.is_bracketed || tag.ty.is_empty() || self.builder.text(tag.ty).ends_with('=')
    }

    /// `@param {object} options` has the members that `@param {…} options.name` gives.
    fn parameter_type(&mut self, tag: &Tag<'s>, tags: &[Tag<'s>]) -> ExprId {
        let ty = self.doc_type(tag.ty);
        let source = self.builder.source();
        if ty.is_known() {
            return ty;
        }
        let prefix = format!("{}.", tag.subject.text(source));
        let parts = tags
            .iter()
            .filter(|part| part.is_parameter() && part.subject.text(source).starts_with(&prefix));
        self.documented_object(parts, prefix.len() as u32, Exposure::Hidden)
    }

    /// An object type with a field for each tag, named by its subject less the first `skipped`
    /// bytes.
    fn documented_object<'t>(
        &mut self,
        tags: impl Iterator<Item = &'t Tag<'s>>,
        skipped: u32,
        exposure: Exposure,
    ) -> ExprId
    where
        's: 't,
    {
        let mut object = None;
        for tag in tags {
            let (_, members) =
                *object.get_or_insert_with(|| self.empty_object(self.nameless(tag.span, exposure)));
            let ty = self.doc_type(tag.ty);
            let name = Span::new(tag.subject.start + skipped, tag.subject.end);
            self.declare_tags(
                members.scope,
                self.builder.text(name),
                self.builder.text(tag.ty),
            );
            self.variable(
                members.site_at(self.builder.source(), name, tag.span),
                ty,
                ExprId::UNKNOWN,
            );
        }
        object.map_or(ExprId::UNKNOWN, |(decl, _)| {
            self.builder.expr(Expr::Decl(decl))
        })
    }

    /// Applies `@this` and `@type` to the current function, and returns its `@returns`.
    pub(super) fn documented_signature(&mut self, function: DeclId, doc: &Doc<'s>) -> ExprId {
        let mut returned = ExprId::UNKNOWN;
        for tag in doc.tags() {
            match tag.name {
                "returns" | "return" => returned = self.doc_return_type(function, tag.ty),
                "this" => {
                    let ty = self.doc_type(tag.ty);
                    self.receiver_type(function, ty);
                }
                "type" if self.builder.facts()[function].kind == DeclKind::Function => {
                    let ty = self.doc_type(tag.ty);
                    self.builder.decl(function).expected = self.builder.instance(ty);
                }
                "type" if self.builder.facts()[function].flags.contains(Flags::GETTER) => {
                    returned = self.doc_type(tag.ty)
                }
                _ => {}
            }
        }
        returned
    }

    /// `@template {Bound} A, B` and `@template [A=Default]`.
    pub(super) fn documented_type_parameters(&mut self, owner: DeclId, tags: &[Tag<'s>]) {
        let mut generics = Vec::new();
        for tag in tags.iter().filter(|tag| tag.name == "template") {
            let bound = self.doc_type(tag.ty);
            let line = self.builder.source()[tag.subject.end as usize..]
                .lines()
                .next()
                .unwrap_or("");
            let default = match line
                .strip_prefix('=')
                .and_then(|default| default.rfind(']'))
            {
                Some(length) => self.doc_type(Span::new(
                    tag.subject.end + 1,
                    tag.subject.end + 1 + length as u32,
                )),
                None => ExprId::UNKNOWN,
            };
            generics.push(self.type_parameter(self.builder.text(tag.subject), bound, default));
            for more in line
                .strip_prefix(',')
                .into_iter()
                .flat_map(|more| more.split(','))
            {
                let name = more
                    .trim_start()
                    .split(|character| !is_identifier_char(character))
                    .next()
                    .unwrap_or("");
                generics.push(self.type_parameter(name, ExprId::UNKNOWN, ExprId::UNKNOWN));
            }
        }
        if !generics.is_empty() {
            self.builder.set_generics(owner, &generics);
        }
    }

    /// `@extends` gives the superclass its type arguments, and `@implements` adds interfaces.
    pub(super) fn documented_bases(&mut self, doc: &Doc<'s>, bases: &mut Vec<ExprId>) {
        for tag in doc
            .tags()
            .iter()
            .filter(|tag| matches!(tag.name, "extends" | "augments" | "implements"))
        {
            let ty = self.doc_type(tag.ty);
            match (self.builder.facts()[ty], bases.first_mut()) {
                (Expr::Unknown, _) => {}
                (Expr::Apply { args, .. }, Some(base)) if tag.name != "implements" => {
                    *base = self.builder.expr(Expr::Apply { base: *base, args });
                }
                (_, Some(_)) if tag.name != "implements" => {}
                _ => bases.push(ty),
            }
        }
    }

    /// Declares, at the top level, the types that the comments of a script define or import.
    pub(super) fn documented_types(&mut self) {
        let finders = ["@typedef", "@callback", "@import"].map(memchr::memmem::Finder::new);
        let comments = self.builder.comments()[self.documented_comments..].to_vec();
        self.documented_comments += comments.len();
        for comment in comments {
            if finders
                .iter()
                .all(|finder| finder.find(self.builder.text(comment).as_bytes()).is_none())
            {
                continue;
            }
            let doc = Doc::parse(self.builder.source(), comment);
            for definition in doc.tags().chunk_by(|_, next| !next.defines_type()) {
                if definition[0].defines_type() && !definition[0].subject.is_empty() {
                    self.documented_definition(definition, doc.tags());
                }
            }
            for tag in doc.tags().iter().filter(|tag| tag.name == "import") {
                self.documented_import(Span::new(
                    tag.span.start + "@import".len() as u32,
                    comment.end,
                ));
            }
        }
    }

    fn documented_definition(&mut self, definition: &[Tag<'s>], comment: &[Tag<'s>]) {
        let head = definition[0];
        let last = definition[definition.len() - 1];
        let site = self.here(true).site_at(
            self.builder.source(),
            head.subject,
            Span::new(head.span.start, last.span.end),
        );
        let written = self.builder.text(head.ty);
        if written.starts_with("import(") && !written.contains(['<', '[', '|', '&']) {
            let target = self.doc_type(head.ty);
            let alias = self.alias(site, target);
            self.builder.decl(alias).namespace = Namespace::TYPE;
            return;
        }
        let decl = self.declare(DeclKind::TypeAlias, site);
        self.builder.body_starts(decl, head.span.end);
        let outer = self.builder.open_body(decl, Span::default());
        self.documented_type_parameters(decl, comment);
        let target = if head.name == "callback" {
            self.documented_callback(definition)
        } else {
            let properties = definition
                .iter()
                .filter(|tag| matches!(tag.name, "property" | "prop"));
            let object = self.documented_object(properties, 0, Exposure::All);
            let named = self.doc_type(head.ty);
            self.builder.intersection(object, named)
        };
        self.finish_type_alias(decl, target);
        self.builder.set_scope(outer);
    }

    fn documented_callback(&mut self, tags: &[Tag<'s>]) -> ExprId {
        let function = self.builder.binding(DeclKind::Function, "");
        let outer = self.builder.open_body(function, Span::default());
        let mut params = Vec::new();
        for tag in tags {
            if tag.is_parameter() && !self.builder.text(tag.subject).contains('.') {
                let ty = self.parameter_type(tag, tags);
                params.push(match self.builder.text(tag.ty).starts_with("...") {
                    true => self.rest_parameter("", ty),
                    false => self.parameter(
                        "",
                        ty,
                        if self.is_optional(tag) {
                            Flags::OPTIONAL
                        } else {
                            Flags::empty()
                        },
                    ),
                });
            } else if matches!(tag.name, "returns" | "return") {
                self.builder.decl(function).ty = self.doc_return_type(function, tag.ty);
            }
        }
        self.builder.set_params(function, &params);
        self.builder.set_scope(outer);
        self.builder.expr(Expr::Decl(function))
    }

    /// `@import Default, { a as b } from "…"` or `@import * as all from "…"`. `clause` starts after
    /// the tag.
    fn documented_import(&mut self, clause: Span) -> Option<()> {
        let text = self.builder.text(clause);
        let file = self.builder.source();
        let span_of = |part: &str| span_within(file, part);
        let mut quoted = text.split(['"', '\'']);
        let names = quoted.next()?.trim_end().strip_suffix("from")?;
        let source = quoted.next()?;
        let module = self.module_at(span_of(source), UseKind::TypeImport);
        let (outside, inside) = names.split_once('{').unwrap_or((names, ""));
        let items = outside
            .split(',')
            .map(|item| (item, false))
            .chain(inside.split(',').map(|item| (item, true)));
        for (item, is_named) in items {
            let mut words = item
                .split(|character| !is_identifier_char(character))
                .filter(|word| !word.is_empty());
            let Some(first) = words.next() else { continue };
            let target = match first {
                "as" if !is_named => module,
                _ => self.imported(
                    module,
                    if is_named { first } else { "default" },
                    span_of(first),
                    UseKind::TypeImport,
                ),
            };
            self.bind_import(span_of(words.next_back().unwrap_or(first)), target);
        }
        Some(())
    }
}
