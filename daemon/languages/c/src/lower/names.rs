//! Names as they are used: plain, qualified, and with template arguments.

use fgd_facts::{Expr, ExprId, Lexeme, Namespace, ScopeId, Span, Specifier};
use fgd_syntax::Lowering;

use super::Lowerer;

use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// What `node` names, as a member of `base` if there is one.
    pub(super) fn named(
        &mut self,
        base: Option<ExprId>,
        node: Node<'_>,
        namespace: Namespace,
    ) -> ExprId {
        match node.kind() {
            Kind::Qualified => {
                let Some(name) = node.fields(Field::Name).last() else {
                    return ExprId::UNKNOWN;
                };
                match node.field(Field::Scope) {
                    Some(scope) => {
                        let base = self.named(base, scope, Namespace::TYPE);
                        self.named(Some(base), name, namespace)
                    }
                    None => self.global(name, namespace),
                }
            }
            Kind::Applied => {
                let generic = node
                    .field(Field::Name)
                    .map_or(ExprId::UNKNOWN, |name| self.named(base, name, namespace));
                let args = node
                    .field(Field::Arguments)
                    .map(|list| self.visit_each(list))
                    .unwrap_or_default();
                self.builder.apply(generic, &args)
            }
            Kind::Dependent => node
                .first_child()
                .map_or(ExprId::UNKNOWN, |inner| self.named(base, inner, namespace)),
            Kind::Identifier | Kind::TypeName | Kind::Destructor | Kind::Operator => {
                self.segment(base, node.span(), namespace)
            }
            Kind::PrimitiveType if base.is_some() => self.ty(node),
            _ if namespace == Namespace::TYPE => self.ty(node),
            _ => self.visit(node),
        }
    }

    pub(super) fn segment(
        &mut self,
        base: Option<ExprId>,
        name: Span,
        namespace: Namespace,
    ) -> ExprId {
        match base {
            // The grammar made this one up, or it stands in for a macro.
            _ if name.is_empty() || self.parsed(name) == "T" && self.builder.text(name) != "T" => {
                ExprId::UNKNOWN
            }
            Some(base) => self.builder.member(base, name, namespace),
            None if self.is_cpp
                && namespace == Namespace::TYPE
                && self.builder.text(name) == "std" =>
            {
                self.builder.lexeme(name, Lexeme::ModulePath);
                self.builder.import_of(Specifier::Standard)
            }
            None => self.builder.name(name, namespace),
        }
    }

    /// `::name`: its first segment is looked up from the top level.
    fn global(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        let (first, rest) = match node.kind() {
            Kind::Qualified => (node.field(Field::Scope), node.fields(Field::Name).last()),
            _ => (Some(node), None),
        };
        let Some(first) = first else {
            return ExprId::UNKNOWN;
        };
        let inner = self.builder.scope();
        // Template arguments belong to the place where they are written.
        self.builder.set_scope(if first.kind() == Kind::Applied {
            inner
        } else {
            ScopeId::FILE
        });
        let found = self.named(
            None,
            first,
            if rest.is_some() {
                Namespace::TYPE
            } else {
                namespace
            },
        );
        self.builder.set_scope(inner);
        rest.map_or(found, |rest| self.named(Some(found), rest, namespace))
    }

    /// The first template argument of `name<…>`.
    pub(super) fn first_template_argument(&self, applied: ExprId) -> ExprId {
        let Expr::Apply { args, .. } = self.builder.facts()[applied] else {
            return ExprId::UNKNOWN;
        };
        self.builder.facts().list(args)[0]
    }
}

/// The qualifiers of `a::b::name`, outermost first, and `name` itself.
pub(super) fn split_qualified(mut node: Node<'_>) -> (Vec<Node<'_>>, Node<'_>) {
    let mut qualifiers = Vec::new();
    while node.kind() == Kind::Qualified
        && let Some(name) = node.fields(Field::Name).last()
    {
        qualifiers.extend(node.field(Field::Scope));
        node = name;
    }
    (qualifiers, node)
}

/// `name` of `name<…>`.
pub(super) fn without_arguments(node: Node<'_>) -> Node<'_> {
    node.unwrapped(Kind::Applied, Field::Name)
}
