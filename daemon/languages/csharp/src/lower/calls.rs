use fgd_facts::{Expr, ExprId, Form, Lexeme, Namespace, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field(Field::Function) else {
            return self.visit_children(node);
        };
        if self.builder.text(function) == "nameof" {
            self.builder.lexeme(function, Lexeme::Keyword);
            self.visit_field(node, Field::Arguments);
            return self.builder.literal("String");
        }
        let callee = self.named(function, Namespace::CALL);
        self.call(callee, node.field(Field::Arguments))
    }

    pub(super) fn call(&mut self, callee: ExprId, list: Option<Node<'_>>) -> ExprId {
        let mut args = Vec::new();
        let mut out_variables = Vec::new();
        let mut untyped = Vec::new();
        for argument in list.into_iter().flat_map(Node::children) {
            let written = argument.parts().last();
            let value = match written.and_then(untyped_variable) {
                Some(name) => {
                    out_variables.push((
                        self.builder.local(
                            self.builder.text(name),
                            name.end(),
                            ExprId::UNKNOWN,
                            ExprId::UNKNOWN,
                        ),
                        args.len(),
                    ));
                    ExprId::UNKNOWN
                }
                None if written.is_some_and(|value| value.kind() == Kind::ImplicitNew) => {
                    untyped.extend(written.map(|value| (value, args.len())));
                    ExprId::UNKNOWN
                }
                None => self.visit_optional(written),
            };
            args.push(
                self.builder.argument(
                    argument
                        .field(Field::Name)
                        .map(|name| self.builder.text(name)),
                    value,
                ),
            );
        }
        let call = self.builder.call(callee, &args);
        for (variable, index) in out_variables {
            self.builder.decl(variable).value = self.builder.expr(Expr::Argument {
                call,
                index: index as u16,
            });
        }
        for (value, index) in untyped {
            let expected = self.builder.expr(Expr::Argument {
                call,
                index: index as u16,
            });
            let ty = self.builder.type_of(expected);
            self.value_of_type(value, ty);
        }
        call
    }

    /// `new(…)`, whose type the context gives.
    pub(super) fn construct_implicitly(&mut self, ty: ExprId, node: Node<'_>) -> ExprId {
        let keyword = Span::new(node.start(), node.start() + 3);
        // The type is named elsewhere, and that use must stay what it is.
        let made = self.builder.instance(ty);
        let named = self.builder.type_of(made);
        self.builder.record(named, keyword, UseKind::Call);
        self.construct(named, node)
    }

    /// `new` of the type `ty`, with its arguments and its initialiser.
    pub(super) fn construct(&mut self, ty: ExprId, node: Node<'_>) -> ExprId {
        self.call(ty, node.child(Kind::Arguments));
        let made = self.builder.instance(ty);
        for part in node
            .child(Kind::Initializer)
            .into_iter()
            .flat_map(Node::children)
        {
            match part
                .field(Field::Left)
                .filter(|left| part.kind() == Kind::Assignment && left.kind() == Kind::Identifier)
            {
                Some(property) => {
                    let expected = self.builder.key(made, property, Form::Key);
                    let ty = self.builder.type_of(expected);
                    part.fields(Field::Right)
                        .for_each(|value| _ = self.value_of_type(value, ty));
                }
                None => _ = self.visit(part),
            }
        }
        made
    }
}

/// The name in `out var name`.
fn untyped_variable(argument: Node<'_>) -> Option<Node<'_>> {
    if argument.kind() != Kind::Declaration || !argument.has(Kind::ImplicitType) {
        return None;
    }
    argument.field(Field::Name)
}
