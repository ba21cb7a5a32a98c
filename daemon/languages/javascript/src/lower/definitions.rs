//! Giving a name to a value, whether by a declaration, a property or an assignment.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::sites::{Exposure, Site};
use super::{CLASS, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    /// Declares `site` as the value written at `value`, of the type `ty` if one is written.
    pub(super) fn define(&mut self, site: Site<'s>, ty: ExprId, value: Option<Node<'_>>) -> DeclId {
        let Some(value) = value else {
            return self.variable(site, ty, ExprId::UNKNOWN);
        };
        let bare = self.bare(value);
        let context = if ty.is_known() { ty } else { bare.context };
        let ty = if ty.is_known() { ty } else { bare.ty };
        if let Some(decl) = self.define_chain(site, ty, bare.node) {
            return decl;
        }
        let expected = self.builder.instance(context);
        let decl = match bare.node.kind() {
            Kind::Function | Kind::Arrow => self.function(site, bare.node),
            Kind::Class => return self.class(site, bare.node),
            Kind::Object if !ty.is_known() => self.object(site, bare.node, expected),
            _ => return self.define_data(site, ty, bare.node, expected),
        };
        if expected.is_known() {
            self.builder.decl(decl).expected = expected;
        }
        decl
    }

    fn define_data(
        &mut self,
        mut site: Site<'s>,
        ty: ExprId,
        node: Node<'_>,
        expected: ExprId,
    ) -> DeclId {
        let lists_keys = site.exposure >= Exposure::Keys && !expected.is_known();
        if site.exposure == Exposure::Functions && self.wraps_function(node) {
            site.exposure = Exposure::Keys;
            site.is_constant = true;
        }
        let decl = self.variable(site, ty, ExprId::UNKNOWN);
        let outer = self.builder.scope();
        // Functions in the value are then named after the variable.
        if self.builder.facts()[decl].is_symbol()
            && matches!(
                node.kind(),
                Kind::Object | Kind::Call | Kind::New | Kind::Array
            )
        {
            self.end_header_before(decl, node);
            self.builder.open_body(decl, node);
        }
        let listed_around = std::mem::replace(&mut self.function.lists_keys, lists_keys);
        let value = match node.kind() {
            Kind::Object => {
                let object = self.object(self.nameless(node, Exposure::Functions), node, expected);
                self.builder.expr(Expr::Decl(object))
            }
            _ => self.visit(node),
        };
        self.function.lists_keys = listed_around;
        self.builder.set_scope(outer);
        self.expect(value, expected);
        self.builder.decl(decl).value = value;
        if !ty.is_known() {
            self.forward_calls(site, value);
        }
        decl
    }

    /// A value that runs over several lines is left out of the signature of what holds it.
    pub(super) fn end_header_before(&mut self, decl: DeclId, value: Node<'_>) {
        if self.builder.facts()[decl].is_symbol() && self.builder.text(value).contains('\n') {
            let start = self.builder.detail(decl).header.start;
            let before = self.builder.text(Span::new(
                start,
                value.field(Field::Arguments).unwrap_or(value).start(),
            ));
            self.builder.body_starts(
                decl,
                start + before.trim_end().trim_end_matches(['=', ':']).len() as u32,
            );
        }
    }

    /// Declares a variable or a field.
    pub(super) fn variable(&mut self, site: Site<'s>, ty: ExprId, value: ExprId) -> DeclId {
        let is_member = self.builder.facts()[site.scope].kind == ScopeKind::Members;
        let id = self.declare(
            if is_member {
                DeclKind::Field
            } else {
                DeclKind::Variable
            },
            site,
        );
        let decl = self.builder.decl(id);
        decl.ty = ty;
        decl.value = value;
        decl.flags.set(Flags::FIXED, site.is_constant);
        id
    }

    /// After `const run = tasks.run`, a call of `run` is one of `tasks.run`, while a read is one of
    /// the constant.
    pub(super) fn forward_calls(&mut self, site: Site<'s>, value: ExprId) {
        if site.is_constant
            && site.is_bound
            && let Some(target) = self.with_namespace(value, CLASS, site.whole.end)
        {
            let alias = self.alias(site, target);
            self.builder.decl(alias).namespace = if self.is_typed {
                Namespace::CALL
            } else {
                CLASS
            };
        }
    }

    /// A name or a member, looked up at `offset` with another namespace. `None` for any other
    /// expression.
    pub(super) fn with_namespace(
        &mut self,
        value: ExprId,
        namespace: Namespace,
        offset: u32,
    ) -> Option<ExprId> {
        match self.builder.facts()[value] {
            Expr::Member { base, name, .. } => Some(self.builder.expr(Expr::Member {
                base,
                name,
                namespace,
            })),
            Expr::Name { name, .. } => {
                let name = self.builder.facts().text(name).to_owned();
                Some(self.builder.quiet_name(&name, offset, namespace))
            }
            _ => None,
        }
    }

    pub(super) fn alias(&mut self, site: Site<'s>, target: ExprId) -> DeclId {
        let alias = self.builder.alias(site.name, target, site.flags);
        self.builder.decl(alias).scope = site.scope;
        alias
    }
}
