//! What can stand around a value without changing it: parentheses, casts and `!`.

use fgd_facts::ExprId;
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// A value without the casts and parentheses around it.
pub(super) struct Bare<'t> {
    pub node: Node<'t>,
    /// The outermost type that it is cast to.
    pub ty: ExprId,
    /// That type, or one that it satisfies.
    pub context: ExprId,
}

impl Lowerer<'_> {
    /// The grammar reads `a + b!` as `(a + b)!`. Lowers the `a` of it, and returns the `b`.
    pub(super) fn last_operand<'t>(&mut self, mut node: Node<'t>) -> Node<'t> {
        while let (Kind::Binary | Kind::Unary, Some(last)) = (node.kind(), node.children().last()) {
            self.visit_field(node, Field::Left);
            node = last;
        }
        node
    }

    pub(super) fn bare<'t>(&mut self, node: Node<'t>) -> Bare<'t> {
        let mut bare = Bare {
            node,
            ty: ExprId::UNKNOWN,
            context: ExprId::UNKNOWN,
        };
        loop {
            let node = bare.node;
            let mut parts = bare.node.children();
            let (inner, ty) = match node.kind() {
                Kind::Parenthesized => (parts.next(), self.documented_type(node.start())),
                Kind::NonNull => (
                    parts.next().map(|inner| self.last_operand(inner)),
                    ExprId::UNKNOWN,
                ),
                Kind::As | Kind::Satisfies => (parts.next(), self.optional_type(parts.next())),
                Kind::Assertion => {
                    let ty = self.optional_type(parts.next().and_then(Node::first_child));
                    (parts.next(), ty)
                }
                Kind::Call
                    if node
                        .field(Field::Function)
                        .is_some_and(|name| self.builder.text(name) == "Object.freeze") =>
                {
                    self.visit_field(node, Field::Function);
                    (
                        node.field(Field::Arguments).and_then(Node::first_child),
                        ExprId::UNKNOWN,
                    )
                }
                _ => return bare,
            };
            let Some(inner) = inner else { return bare };
            bare.node = inner;
            if !bare.ty.is_known() && node.kind() != Kind::Satisfies {
                bare.ty = ty;
            }
            if ty.is_known() {
                bare.context = ty;
            }
        }
    }
}
