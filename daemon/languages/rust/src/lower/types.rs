//! Written types.

use fgd_facts::{Expr, ExprId, Lexeme, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier if self.builder.text(node) == "_" => self.hole,
            Kind::Identifier | Kind::Path | Kind::GenericType => self.path(node, Namespace::TYPE),
            Kind::Primitive => self.builder.builtin(self.builder.text(node), &[]),
            Kind::WrappedType => self.field_type(node, Field::Type),
            Kind::TraitObject => self.field_type(node, Field::Trait),
            Kind::BracketedType => node
                .first_child()
                .map_or(ExprId::UNKNOWN, |inner| self.ty(inner)),
            Kind::QualifiedType => {
                let ty = self.field_type(node, Field::Type);
                let seen_as = self.field_type(node, Field::Alias);
                self.builder.intersection(ty, seen_as)
            }
            Kind::PointerType => {
                let pointee = self.field_type(node, Field::Type);
                self.builder.builtin("Pointer", &[pointee])
            }
            Kind::ArrayType => {
                self.visit_field(node, Field::Length);
                let element = self.field_type(node, Field::Element);
                self.builder.builtin("Slice", &[element])
            }
            Kind::TupleType => match node
                .children()
                .map(|item| self.ty(item))
                .collect::<Vec<_>>()[..]
            {
                [only] if !self.builder.text(node).ends_with(",)") => only,
                ref items => self.builder.tuple(items),
            },
            Kind::BoundedType => node.children().fold(ExprId::UNKNOWN, |all, bound| {
                let bound = self.bound(bound);
                self.builder.intersection(all, bound)
            }),
            Kind::FunctionType => self.function_type(node),
            Kind::Never => self.builder.expr(Expr::Nothing),
            Kind::TypeBinding => {
                // The trait that has this associated type is not at hand, so the use stays unknown.
                node.fields(Field::Name).for_each(|name| {
                    _ = self.builder.member(ExprId::UNKNOWN, name, Namespace::TYPE)
                });
                let name = self.builder.sym(
                    node.field(Field::Name)
                        .map_or("", |name| self.builder.text(name)),
                );
                let value = self.field_type(node, Field::Type);
                self.builder.expr(Expr::Named { name, value })
            }
            Kind::Block | Kind::MacroInvocation => {
                self.visit(node);
                ExprId::UNKNOWN
            }
            _ => ExprId::UNKNOWN,
        }
    }

    pub(super) fn field_type(&mut self, node: Node<'_>, field: Field) -> ExprId {
        node.field(field)
            .map_or(ExprId::UNKNOWN, |written| self.ty(written))
    }

    /// A trait that brings no methods says nothing about a call.
    pub(super) fn bound(&mut self, node: Node<'_>) -> ExprId {
        let is_marker = matches!(
            self.builder.text(node),
            "Send" | "Sync" | "Sized" | "Unpin" | "Copy" | "Self"
        );
        let ty = self.ty(node);
        if is_marker { ExprId::UNKNOWN } else { ty }
    }

    /// The name in `field` of `node`, with the type arguments that follow it.
    pub(super) fn generic(&mut self, node: Node<'_>, field: Field, namespace: Namespace) -> ExprId {
        let base = match node.field(field) {
            Some(method) if method.kind() == Kind::FieldAccess => self.field_access(method),
            Some(name) => self.path(name, namespace),
            None => ExprId::UNKNOWN,
        };
        let written = node
            .fields(Field::TypeArguments)
            .flat_map(Node::children)
            .filter(|arg| arg.kind() != Kind::Lifetime);
        let is_collect = self.last_name(node) == "collect";
        let args: Vec<_> = written
            .map(|arg| {
                if is_collect {
                    self.collected_type(arg, self.iterated)
                } else {
                    self.ty(arg)
                }
            })
            .collect();
        self.builder.apply(base, &args)
    }

    /// The type that `iterator` is collected into, where `_` stands for the type of its items.
    pub(super) fn collected_type(&mut self, written: Node<'_>, iterator: ExprId) -> ExprId {
        let mut item = self.builder.invoke(iterator, "__item", &[]);
        match self.last_name(written) {
            "Result" | "Option" => item = self.builder.invoke(item, "__try", &[]),
            name if name.ends_with("Map") => item = self.builder.item(item, 1),
            _ => {}
        }
        self.type_with_hole(written, item)
    }

    /// A type in which `_` stands for the type of `value`.
    pub(super) fn type_with_hole(&mut self, written: Node<'_>, value: ExprId) -> ExprId {
        let hole = self.builder.type_of(value);
        let outer = std::mem::replace(&mut self.hole, hole);
        let ty = self.ty(written);
        self.hole = outer;
        ty
    }

    /// `fn(A) -> B`, and the `Fn` traits alike.
    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        node.fields(Field::Trait)
            .for_each(|name| self.builder.lexeme(name, Lexeme::Keyword));
        let written = node.fields(Field::Parameters).flat_map(Node::children);
        written
            .clone()
            .filter_map(|part| part.field(Field::Pattern))
            .for_each(|name| self.builder.lexeme(name, Lexeme::Label));
        let written = written.map(|part| part.unwrapped(Kind::Parameter, Field::Type));
        let types: Vec<_> = written.map(|ty| self.ty(ty)).collect();
        let returned = self.field_type(node, Field::ReturnType);
        self.builder.function_type(&types, returned)
    }

    /// `impl Future<Output = output>`.
    pub(super) fn future_of(&mut self, output: ExprId) -> ExprId {
        let name = self.builder.sym("Output");
        let output = self.builder.expr(Expr::Named {
            name,
            value: output,
        });
        self.builder.builtin("Future", &[output])
    }

    /// A future that yields `value`.
    pub(super) fn future_value(&mut self, value: ExprId) -> ExprId {
        let output = self.builder.type_of(value);
        let future = self.future_of(output);
        self.builder.instance(future)
    }

    /// A value of the prelude's type `name`, which holds values like `element`.
    pub(super) fn container(&mut self, name: &str, element: ExprId) -> ExprId {
        let element = self.builder.type_of(element);
        let ty = self.builder.builtin(name, &[element]);
        self.builder.instance(ty)
    }
}
