//! Declarators: the name in `(*name[2])(int)`, and what the rest of it does to a type.

use fgd_facts::{Expr, ExprId, Lexeme};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::names::split_qualified;
use crate::syntax::{Field, Kind, Node};

/// What a declarator declares.
#[derive(Clone, Copy)]
pub(super) struct Declared<'t> {
    pub name: Option<Node<'t>>,
    /// For a function, the part of the declarator that has its parameters.
    pub function: Option<Node<'t>>,
    pub is_pointer: bool,
    pub is_reference: bool,
}

impl<'t> Declared<'t> {
    pub fn of(declarator: Option<Node<'t>>) -> Declared<'t> {
        let mut declared = Declared {
            name: None,
            function: None,
            is_pointer: false,
            is_reference: false,
        };
        for layer in layers(declarator) {
            match layer.kind() {
                Kind::FunctionDeclarator => declared.function = Some(layer),
                Kind::PointerDeclarator | Kind::ArrayDeclarator => {
                    declared.function = None;
                    declared.is_pointer = true;
                }
                Kind::ReferenceDeclarator => {
                    declared.function = None;
                    declared.is_reference = true;
                }
                Kind::InitDeclarator | Kind::WrappedDeclarator => {}
                _ => declared.name = Some(layer),
            }
        }
        let conversion = declared
            .name
            .map(|name| split_qualified(name).1)
            .filter(|name| name.kind() == Kind::Conversion);
        if let Some(conversion) = conversion {
            declared.function = layers(conversion.field(Field::Declarator))
                .find(|layer| layer.kind() == Kind::FunctionDeclarator);
        }
        declared
    }

    /// The `*` or `&` that decides whether `function`, a part of `declarator`, returns a pointer or
    /// a reference: the `&` of `Item *&first()`.
    pub fn result_of(declarator: Node<'t>, function: Node<'t>) -> Option<Node<'t>> {
        let outside = layers(Some(declarator)).take_while(|layer| layer.span() != function.span());
        outside
            .filter(|layer| {
                matches!(
                    layer.kind(),
                    Kind::PointerDeclarator | Kind::ReferenceDeclarator
                )
            })
            .last()
    }
}

/// A declarator, then each one inside it, down to the name.
pub(super) fn layers(declarator: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(declarator, |layer| match layer.kind() {
        Kind::WrappedDeclarator | Kind::ReferenceDeclarator => layer
            .children()
            .find(|inner| inner.kind() != Kind::Attribute),
        Kind::FunctionDeclarator
        | Kind::PointerDeclarator
        | Kind::ArrayDeclarator
        | Kind::InitDeclarator => layer.field(Field::Declarator),
        _ => None,
    })
}

impl Lowerer<'_> {
    /// The type that `declarator` makes of `ty`. With `until`, the return type of that function.
    pub(super) fn declared_type(
        &mut self,
        mut ty: ExprId,
        declarator: Option<Node<'_>>,
        until: Option<Node<'_>>,
    ) -> ExprId {
        // A pointer to a function is called as the function is.
        let mut is_function = false;
        for layer in layers(declarator) {
            match layer.kind() {
                Kind::FunctionDeclarator
                    if until.is_some_and(|until| until.span() == layer.span()) =>
                {
                    break;
                }
                Kind::FunctionDeclarator => {
                    ty = self.function_type(ty, layer);
                    is_function = true;
                }
                Kind::PointerDeclarator if std::mem::take(&mut is_function) => {}
                Kind::PointerDeclarator | Kind::ArrayDeclarator => {
                    self.visit_field(layer, Field::Size);
                    ty = self.pointer_to(ty);
                }
                _ => {}
            }
        }
        ty
    }

    fn function_type(&mut self, returned: ExprId, function: Node<'_>) -> ExprId {
        let written = function
            .fields(Field::Parameters)
            .flat_map(Node::children)
            .filter(|param| param.kind() == Kind::Parameter);
        let mut params = Vec::new();
        for param in written {
            if let Some(name) = Declared::of(param.field(Field::Declarator)).name {
                self.builder.lexeme(name, Lexeme::Local);
            }
            let ty = self.optional_type(param.field(Field::Type));
            params.push(self.declared_type(ty, param.field(Field::Declarator), None));
        }
        params.retain(|&param| self.is_cpp && self.builder.facts()[param] != Expr::Nothing);
        if self.is_cpp || returned.is_known() {
            self.builder.function_type(&params, returned)
        } else {
            ExprId::UNKNOWN
        }
    }
}
