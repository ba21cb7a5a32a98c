//! Written types and type parameters.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Lexeme, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// Each primitive as it is written, as the prelude names it, and the name of its array.
pub(super) const PRIMITIVES: [(&str, &str, &str); 8] = [
    ("int", "$int", "$intArray"),
    ("boolean", "$boolean", "$booleanArray"),
    ("long", "$long", "$longArray"),
    ("char", "$char", "$charArray"),
    ("byte", "$byte", "$byteArray"),
    ("double", "$double", "$doubleArray"),
    ("float", "$float", "$floatArray"),
    ("short", "$short", "$shortArray"),
];

impl Lowerer<'_> {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::TypeName if self.builder.text(node) == "var" => {
                self.builder.lexeme(node, Lexeme::Keyword);
                ExprId::UNKNOWN
            }
            Kind::TypeName | Kind::Identifier => self.builder.name(node, Namespace::TYPE),
            Kind::ScopedType | Kind::ScopedIdentifier => {
                let (Some(qualifier), Some(name)) = (node.first_child(), node.children().last())
                else {
                    return ExprId::UNKNOWN;
                };
                self.class_in_package(qualifier, name).unwrap_or_else(|| {
                    let base = self.ty(qualifier);
                    self.builder.member(base, name, Namespace::TYPE)
                })
            }
            Kind::GenericType => {
                let base = self.optional_type(node.first_child());
                self.with_type_arguments(base, node.child(Kind::TypeArguments))
            }
            Kind::ArrayType => {
                let element = self.optional_type(node.field(Field::Element));
                self.with_dimensions(element, node)
            }
            Kind::PrimitiveType => {
                let primitive = PRIMITIVES
                    .iter()
                    .find(|primitive| primitive.0 == self.builder.text(node));
                primitive.map_or(ExprId::UNKNOWN, |primitive| {
                    self.builder.builtin(primitive.1, &[])
                })
            }
            Kind::Void => self.builder.expr(Expr::Nothing),
            // A wildcard stands for its bound, upper or lower: either is what a lambda's parameter
            // gets.
            Kind::AnnotatedType | Kind::Wildcard => {
                let parts = node.children().filter(|part| part.kind() != Kind::Super);
                parts.map(|part| self.ty(part)).last().unwrap_or_default()
            }
            Kind::Annotation => self.visit(node),
            _ => self.visit_children(node),
        }
    }

    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.ty(node))
    }

    /// The types that are the children of `list`.
    pub(super) fn types(&mut self, list: Node<'_>) -> Vec<ExprId> {
        list.children().map(|ty| self.ty(ty)).collect()
    }

    pub(super) fn with_type_arguments(&mut self, base: ExprId, list: Option<Node<'_>>) -> ExprId {
        let args = list.map(|list| self.types(list)).unwrap_or_default();
        self.builder.apply(base, &args)
    }

    /// `element` inside as many arrays as `node` has pairs of brackets.
    pub(super) fn with_dimensions(&mut self, mut element: ExprId, node: Node<'_>) -> ExprId {
        for dimensions in node.fields(Field::Dimensions) {
            let is_sized = dimensions.kind() == Kind::SizedDimension;
            self.visit_children(dimensions);
            for _ in 0..if is_sized {
                1
            } else {
                self.builder.text(dimensions).matches('[').count()
            } {
                element = self.array_of(element);
            }
        }
        element
    }

    pub(super) fn array_of(&mut self, element: ExprId) -> ExprId {
        let name = if let Expr::Builtin(name) = self.builder.facts()[element] {
            self.builder.facts().text(name)
        } else {
            ""
        };
        match PRIMITIVES.iter().find(|primitive| primitive.1 == name) {
            Some(primitive) => self.builder.builtin(primitive.2, &[]),
            None => self.builder.builtin("$Array", &[element]),
        }
    }

    /// Declares the type parameters of the class or method `node` in the current scope.
    pub(super) fn type_parameters(&mut self, owner: DeclId, node: Node<'_>) {
        let mut generics = Vec::new();
        for written in node.fields(Field::TypeParameters).flat_map(Node::children) {
            let Some(name) = written.child(Kind::TypeName) else {
                continue;
            };
            let param = self
                .builder
                .binding(DeclKind::TypeParameter, self.builder.text(name));
            let bounds = written
                .child(Kind::TypeBound)
                .map(|bounds| self.types(bounds))
                .unwrap_or_default();
            self.builder.add_bases(param, &bounds);
            generics.push(self.builder.expr(Expr::Decl(param)));
        }
        self.builder.set_generics(owner, &generics);
    }

    /// A value of a prelude type.
    pub(super) fn literal(&mut self, name: &'static str) -> ExprId {
        self.literals
            .iter()
            .find(|known| known.0 == name)
            .map(|known| known.1)
            .unwrap_or_else(|| {
                let value = self.builder.literal(name);
                self.literals.push((name, value));
                value
            })
    }
}
