use fgd_facts::{Expr, ExprId, Meaning};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field(Field::Function) else { return self.visit_children(node) };
        if self.b.text(function) == "nameof" {
            self.visit_field(node, Field::Arguments);
            return self.b.literal("String");
        }
        let callee = self.named(function, Meaning::CALL);
        self.call(callee, node.field(Field::Arguments))
    }

    pub(super) fn call(&mut self, callee: ExprId, list: Option<Node<'_>>) -> ExprId {
        let (mut args, mut out_variables) = (Vec::new(), Vec::new());
        for argument in list.into_iter().flat_map(Node::children) {
            let written = argument.parts().last();
            let value = match written.and_then(untyped_variable) {
                Some(name) => {
                    out_variables.push((
                        self.b.local(self.b.text(name), name.end(), ExprId::UNKNOWN, ExprId::UNKNOWN),
                        args.len(),
                    ));
                    ExprId::UNKNOWN
                }
                None => self.visit_optional(written),
            };
            args.push(self.b.argument(argument.field(Field::Name).map(|name| self.b.text(name)), value));
        }
        let call = self.b.call(callee, &args);
        for (variable, index) in out_variables {
            self.b.decl(variable).value = self.b.expr(Expr::Argument { call, index: index as u16 });
        }
        call
    }

    /// `new` of the type `ty`, with its arguments and its initialiser.
    pub(super) fn construct(&mut self, ty: ExprId, node: Node<'_>) -> ExprId {
        self.call(ty, node.child(Kind::Arguments));
        let made = self.b.instance(ty);
        for part in node.child(Kind::Initializer).into_iter().flat_map(Node::children) {
            match part
                .field(Field::Left)
                .filter(|left| part.kind() == Kind::Assignment && left.kind() == Kind::Identifier)
            {
                Some(property) => {
                    let expected = self.b.member(made, property, Meaning::VALUE);
                    let value = self.visit_field(part, Field::Right);
                    self.b.expect(value, expected);
                }
                None => _ = self.visit(part),
            }
        }
        made
    }
}

/// The name in `out var name`.
fn untyped_variable(argument: Node<'_>) -> Option<Node<'_>> {
    argument.field(Field::Name).filter(|_| argument.kind() == Kind::Declaration && argument.has(Kind::ImplicitType))
}
