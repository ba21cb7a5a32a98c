//! Traits, impls, aliases and constants.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind, Span, Sym};
use fgd_syntax::Lowering;
use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    /// Declares the item `node`, with its attributes. One that a macro's input names stands at that
    /// invocation.
    pub(super) fn declare(&mut self, kind: DeclKind, name: Node<'_>, node: Node<'_>) -> DeclId {
        let decl = self.hidden(kind, self.name_text(name));
        match &self.expanding {
            Some(expanding) if self.name_span(name) != name.span() => {
                self.builder
                    .expose(decl, self.name_span(name), expanding.invocation)
            }
            _ => self.expose(decl, name.span(), node),
        }
        decl
    }

    fn expose(&mut self, decl: DeclId, name: Span, node: Node<'_>) {
        self.builder.expose(
            decl,
            name,
            Span::new(self.attributes.start.unwrap_or(node.start()), node.end()),
        );
        let body = node
            .field(Field::Body)
            .filter(|body| body.kind() != Kind::OrderedFields);
        self.builder.detail(decl).header =
            Span::new(node.start(), body.map_or(node.end(), Node::start));
    }

    /// Declares something that is no symbol.
    pub(super) fn hidden(&mut self, kind: DeclKind, name: &str) -> DeclId {
        let decl = self.builder.binding(kind, name);
        self.builder
            .decl(decl)
            .flags
            .set(Flags::INACTIVE, self.is_inactive);
        if self.scope_kind() == ScopeKind::Members {
            // No bare name finds a member: `type Error = Error;` names the outer one.
            self.builder.visible_from(decl, u32::MAX);
        } else if self.scope_kind().is_local() && !self.is_inactive {
            // Of twins in a block, the one that is seen from later on wins.
            self.builder.visible_from(decl, 1);
        }
        decl
    }

    /// Runs `inside` in a scope that holds the type parameters of `node`.
    pub(super) fn with_generics(
        &mut self,
        decl: DeclId,
        node: Node<'_>,
        inside: impl FnOnce(&mut Self),
    ) {
        let outer = self.builder.open_block(node);
        let known = self.type_parameters.len();
        self.generics(decl, node);
        inside(self);
        self.type_parameters.truncate(known);
        self.builder.set_scope(outer);
    }

    /// Runs `inside` in the body of a type or an impl.
    pub(super) fn with_members(
        &mut self,
        decl: DeclId,
        node: Node<'_>,
        self_type: ExprId,
        inside: impl FnOnce(&mut Self),
    ) {
        let outer = self.builder.open_body(decl, node);
        let outer_types = (
            std::mem::replace(&mut self.self_type, self_type),
            std::mem::take(&mut self.associated_types),
        );
        inside(self);
        (self.self_type, self.associated_types) = outer_types;
        self.builder.set_scope(outer);
    }

    pub(super) fn trait_item(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decl = self.declare(DeclKind::Trait, name, node);
        let this = self.builder.expr(Expr::This(decl));
        let self_type = self.builder.type_of(this);
        let outer_self = std::mem::replace(&mut self.self_type, self_type);
        self.with_generics(decl, node, |this| {
            this.bounds(decl, node);
            this.with_members(decl, node, self_type, |this| {
                _ = this.visit_field(node, Field::Body)
            });
        });
        self.self_type = outer_self;
    }

    pub(super) fn impl_item(&mut self, node: Node<'_>) {
        let Some(written) = node.field(Field::Type) else {
            return;
        };
        let decl = self.hidden(DeclKind::Extension, "");
        self.expose(decl, written.span(), node);
        let outer_self = std::mem::take(&mut self.self_type);
        self.with_generics(decl, node, |this| {
            let target = this.ty(written);
            this.builder.attach(decl, target);
            this.builder.decl(decl).name = this.extension_name(target, written);
            this.self_type = target;
            if let Some(added) = node.field(Field::Trait).filter(|added| {
                !this
                    .builder
                    .text(Span::new(0, added.start()))
                    .ends_with('!')
            }) {
                let added = this.ty(added);
                this.builder.add_bases(decl, &[added]);
            }
            let Some(body) = node.field(Field::Body) else {
                return;
            };
            this.with_members(decl, node, target, |this| {
                this.statements_where(body, |kind| kind == Kind::TypeAlias);
                this.statements_where(body, |kind| kind != Kind::TypeAlias);
            });
        });
        self.self_type = outer_self;
    }

    /// The name under which the resolver looks for the extensions of `target`.
    fn extension_name(&mut self, mut target: ExprId, written: Node<'_>) -> Sym {
        while let Expr::Intersection(first, _) = self.builder.facts()[target] {
            target = first;
        }
        let name = self.builder.facts().last_name(target).to_owned();
        let is_generic = self
            .type_parameters
            .iter()
            .any(|parameter| parameter.0 == name);
        match written.kind() {
            Kind::Identifier if is_generic => Sym::default(),
            // With references erased, `impl<T: Read> Read for &mut T` would only stand in the way
            // of `T`'s own.
            _ if is_generic || name.is_empty() => self.builder.sym(self.builder.text(written)),
            _ => self.builder.sym(&name),
        }
    }

    /// After `type Owned = Table<Vec<u8>>`, `impl Owned` extends `Table`.
    pub(super) fn rename_extensions_of_aliases(&mut self) {
        let facts = self.builder.facts();
        let stands_for = |decl: &fgd_facts::Decl| match decl.kind {
            DeclKind::TypeAlias if facts[decl.scope].kind != ScopeKind::Members => Some(decl.ty),
            DeclKind::Alias => Some(decl.value),
            _ => None,
        };
        let aliases = facts
            .decls
            .iter()
            .filter_map(|decl| Some(((decl.scope, decl.name), facts.last_name(stands_for(decl)?))));
        let mut aliases: FxHashMap<_, _> = aliases
            .filter(|((_, name), target)| !target.is_empty() && facts.text(*name) != *target)
            .collect();
        // Of `cfg` twins, one may be a type and the other an alias.
        facts
            .decls
            .iter()
            .filter(|decl| decl.kind.is_type())
            .for_each(|decl| _ = aliases.remove(&(decl.scope, decl.name)));
        let extensions = (0..)
            .map(DeclId)
            .zip(&facts.decls)
            .filter(|(_, decl)| decl.kind == DeclKind::Extension);
        let renamed = extensions.filter_map(|(id, decl)| {
            Some((id, aliases.get(&(decl.scope, decl.name))?.to_string()))
        });
        for (extension, name) in renamed.collect::<Vec<_>>() {
            self.builder.decl(extension).name = self.builder.sym(&name);
        }
    }

    pub(super) fn type_alias(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decl = self.declare(DeclKind::TypeAlias, name, node);
        self.with_generics(decl, node, |this| {
            // Bounds are no supertypes, so they stay out of the hierarchy.
            let bounds = this.bound_types(node);
            this.builder.decl(decl).bases = this.builder.list(&bounds);
            if let Some(written) = node.field(Field::Type) {
                let target = this.ty(written);
                // An alias without a target would be an open associated type.
                this.builder.decl(decl).ty = if target.is_known() {
                    target
                } else {
                    this.builder.expr(Expr::Spread)
                };
            }
        });
        if self.owner_kind() == Some(DeclKind::Extension) {
            self.associated_types.push((self.name_text(name), decl));
        }
    }

    pub(super) fn constant(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decl =
            (self.builder.text(name) != "_").then(|| self.declare(DeclKind::Variable, name, node));
        let mut ty = self.field_type(node, Field::Type);
        if self.wrapper.ends_with("thread_local") || self.wrapper == "task_local" {
            ty = self.builder.builtin("LocalKey", &[ty]);
        }
        if let Some(decl) = decl {
            self.builder.decl(decl).ty = ty;
            self.builder.decl(decl).namespace = Namespace::TERM;
        }
        if self.lowers_bodies() {
            self.visit_field(node, Field::Value);
        }
    }

    /// The kind of the type or impl whose body is the current scope.
    pub(super) fn owner_kind(&self) -> Option<DeclKind> {
        let facts = self.builder.facts();
        (self.scope_kind() == ScopeKind::Members)
            .then(|| facts[facts[self.builder.scope()].owner].kind)
    }
}
