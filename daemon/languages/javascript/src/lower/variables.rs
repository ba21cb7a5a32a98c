//! Declaration statements, and the patterns that bind variables.

use fgd_facts::{DeclId, Expr, ExprId, Flags, Form, Namespace, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::sites::{Exposure, Holder, Site};
use crate::syntax::{Field, Kind, Node, unquoted};

/// How the names in a pattern are declared.
#[derive(Clone, Copy)]
pub(super) struct Binder {
    pub holder: Holder,
    pub whole: Span,
    pub is_constant: bool,
    /// The pattern stands for a parameter, so each name is another for a member of the argument.
    pub is_parameter: bool,
}

impl<'s> Lowerer<'s> {
    /// Lowers a declaration of any kind. `whole` takes in the `export` and the decorators before
    /// it.
    pub(super) fn declaration(
        &mut self,
        node: Node<'_>,
        whole: Span,
        is_exported: bool,
    ) -> Option<DeclId> {
        let holder = self.here(is_exported);
        let site = node
            .field(Field::Name)
            .map(|name| holder.site(self.builder.source(), name, whole));
        match (node.kind(), site) {
            (Kind::FunctionDeclaration, Some(site)) => return Some(self.function(site, node)),
            (Kind::ClassDeclaration, Some(site)) => return Some(self.class(site, node)),
            (Kind::Interface, Some(site)) => return Some(self.interface(site, node)),
            (Kind::TypeAlias, Some(site)) => self.type_alias(site, node),
            (Kind::Enum, Some(site)) => self.enumeration(site, node),
            (Kind::Namespace, Some(site)) => self.namespace(site, node.field(Field::Body)),
            (Kind::Variables, _) => self.variables(node, whole, is_exported),
            (Kind::Ambient, _) => self.ambient(node, whole),
            (Kind::ImportAlias, _) => self.import_alias(node, holder),
            _ => _ = self.visit_children(node),
        }
        None
    }

    fn variables(&mut self, node: Node<'_>, whole: Span, is_exported: bool) {
        let scope = if node.has(Kind::Var) {
            self.function.scope
        } else {
            self.builder.scope()
        };
        let holder = self.holder_of_scope(scope, is_exported);
        for (index, declarator) in node.children().enumerate() {
            let Some(name) = declarator.field(Field::Name) else {
                self.visit(declarator);
                continue;
            };
            let whole = if index == 0 {
                Span::new(whole.start, declarator.end())
            } else {
                declarator.span()
            };
            let ty = match declarator.field(Field::Type) {
                Some(written) => self.ty(written),
                None => self.documented_type(whole.start),
            };
            // Code that predates `const` means the same by `var`.
            let is_fixed = !node.has(Kind::Let);
            let is_shared = holder.exposure == Exposure::All || name.kind() != Kind::Identifier;
            let binder = Binder {
                holder,
                whole,
                is_constant: is_fixed && is_shared,
                is_parameter: false,
            };
            let written = declarator.field(Field::Value);
            if !ty.is_known()
                && written.is_some_and(|written| self.bind_required(name, written, binder))
            {
                continue;
            }
            if name.kind() == Kind::Identifier {
                let decl = self.define(self.bound_site(name, binder), ty, written);
                self.note_initialiser(decl, written);
            } else {
                let value = self.visit_optional(written);
                let declared = self.builder.instance(ty);
                self.bind_pattern(name, if ty.is_known() { declared } else { value }, binder);
            }
        }
    }

    pub(super) fn bound_site(&self, name: Node<'_>, binder: Binder) -> Site<'s> {
        Site {
            is_constant: binder.is_constant,
            ..binder
                .holder
                .site(self.builder.source(), name, binder.whole)
        }
    }

    /// Declares the names in `pattern` in the current scope, for a value that is not known to stay.
    pub(super) fn bind_here(&mut self, pattern: Node<'_>, value: ExprId) {
        self.bind_pattern(pattern, value, self.local_binder(pattern));
    }

    pub(super) fn bind_parameter_pattern(&mut self, pattern: Node<'_>, value: ExprId) {
        let binder = Binder {
            is_parameter: pattern.kind() == Kind::ObjectPattern,
            ..self.local_binder(pattern)
        };
        self.bind_pattern(pattern, value, binder);
    }

    fn local_binder(&self, pattern: Node<'_>) -> Binder {
        Binder {
            holder: self.here(false),
            whole: pattern.span(),
            is_constant: false,
            is_parameter: false,
        }
    }

    pub(super) fn bind_pattern(&mut self, pattern: Node<'_>, value: ExprId, binder: Binder) {
        match pattern.kind() {
            Kind::Identifier | Kind::ShorthandPattern => {
                let site = self.bound_site(pattern, binder);
                let variable = self.variable(site, ExprId::UNKNOWN, value);
                if binder.is_parameter {
                    self.builder.decl(variable).flags |= Flags::FIXED;
                }
                self.forward_calls(site, value);
            }
            Kind::DefaultPattern => {
                let default = self.visit_field(pattern, Field::Right);
                self.expect(default, value);
                let value = self.builder.expr(Expr::Either(value, default));
                pattern
                    .fields(Field::Left)
                    .for_each(|left| self.bind_pattern(left, value, binder));
            }
            Kind::ObjectPattern => pattern
                .children()
                .for_each(|part| self.bind_property(part, value, binder)),
            Kind::ArrayPattern => {
                let mut index = 0;
                let mut end = pattern.start();
                for part in pattern.children() {
                    // Holes have no node.
                    index += self
                        .builder
                        .text(Span::new(end, part.start()))
                        .matches(',')
                        .count();
                    end = part.end();
                    let element = if part.kind() == Kind::RestPattern {
                        value
                    } else {
                        self.element_at(value, index)
                    };
                    self.bind_pattern(part, element, binder);
                }
            }
            Kind::RestPattern => {
                let binder = Binder {
                    is_constant: false,
                    ..binder
                };
                pattern
                    .children()
                    .for_each(|name| self.bind_pattern(name, value, binder));
            }
            _ => _ = self.visit(pattern),
        }
    }

    fn bind_property(&mut self, part: Node<'_>, object: ExprId, binder: Binder) {
        let (key, target) = match part.kind() {
            Kind::PairPattern => (part.field(Field::Key), part.field(Field::Value)),
            Kind::DefaultPattern => (part.field(Field::Left), Some(part)),
            Kind::ShorthandPattern => (Some(part), Some(part)),
            _ => return self.bind_pattern(part, object, binder),
        };
        let (Some(key), Some(target)) = (key, target) else {
            return;
        };
        let value = if key.kind() == Kind::ComputedName {
            self.visit_children(key)
        } else {
            self.read_key(object, key)
        };
        self.bind_pattern(target, value, binder);
    }

    fn read_key(&mut self, object: ExprId, key: Node<'_>) -> ExprId {
        let member = self.builder.member(object, unquoted(key), Namespace::VALUE);
        self.builder.written_as(member, form_of_key(key))
    }

    /// `({ total, tax: levy } = cart)` reads two members.
    pub(super) fn read_assigned_keys(&mut self, pattern: Node<'_>, object: ExprId) {
        for part in pattern.children() {
            let key = part
                .field(Field::Key)
                .or(part.field(Field::Left))
                .unwrap_or(part);
            if !matches!(key.kind(), Kind::ComputedName | Kind::RestPattern) {
                self.read_key(object, key);
            }
        }
    }

    pub(super) fn for_in(&mut self, node: Node<'_>) {
        let iterated = self.visit_field(node, Field::Right);
        let element = if node.has(Kind::Of) {
            self.element(iterated)
        } else {
            self.string
        };
        let outer = self.builder.open_block(node);
        match node.field(Field::Left) {
            Some(pattern) if node.field(Field::Keyword).is_some() => {
                self.bind_here(pattern, element)
            }
            target => _ = self.visit_optional(target),
        }
        self.visit_field(node, Field::Body);
        self.builder.set_scope(outer);
    }

    pub(super) fn catch(&mut self, node: Node<'_>) {
        let outer = self.builder.open_block(node);
        node.fields(Field::Parameter)
            .for_each(|pattern| self.bind_here(pattern, ExprId::UNKNOWN));
        self.visit_field(node, Field::Body);
        self.builder.set_scope(outer);
    }
}

/// How a key in a pattern is written.
pub(super) fn form_of_key(key: Node<'_>) -> Form {
    match key.kind() {
        Kind::ShorthandPattern => Form::ShorthandKey,
        Kind::String => Form::InString,
        _ => Form::Key,
    }
}
