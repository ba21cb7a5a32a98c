//! Annotations.

use fgd_facts::{Expr, ExprId, Namespace, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, GRAMMAR, Kind, Node};

/// Whether subscripting this name makes a type by a rule of its own.
pub(super) fn is_special_form(name: &str) -> bool {
    matches!(
        name,
        "Optional"
            | "Union"
            | "Callable"
            | "Type"
            | "type"
            | "Tuple"
            | "tuple"
            | "Annotated"
            | "Literal"
    )
}

impl Lowerer<'_> {
    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.ty(node))
    }

    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match (node.kind(), self.last_name(node)) {
            (_, name) if name == "Self" || Some(name) == self.function.self_type => {
                let this = self.builder.this();
                self.builder.type_of(this)
            }
            (_, "NoReturn" | "Never") => self.builder.expr(Expr::Nothing),
            // Known to say nothing, which is not the same as having no annotation.
            (_, "Any") => self.builder.expr(Expr::TypeOf(ExprId::UNKNOWN)),
            (_, "Final" | "ClassVar") => ExprId::UNKNOWN,
            (Kind::Type | Kind::Parenthesized | Kind::ExpressionStatement, _) => {
                self.optional_type(node.first_child())
            }
            (Kind::Identifier, _) => self.builder.name(node, Namespace::TYPE),
            (Kind::Attribute | Kind::MemberType, _) => {
                let base = self.optional_type(node.first_child());
                node.children().last().map_or(base, |name| {
                    self.builder.member(base, name, Namespace::TYPE)
                })
            }
            (Kind::UnionType, _) => self.union_of(node.children()),
            (Kind::BinaryOperator, _) if node.has(Kind::Bar) => self.union_of(node.children()),
            (Kind::Subscript, _) => self.generic(
                node.field(Field::Value),
                node.fields(Field::Subscript).collect(),
            ),
            (Kind::GenericType, _) => {
                let args = node
                    .child(Kind::TypeParameters)
                    .into_iter()
                    .flat_map(Node::children);
                self.generic(node.first_child(), args.collect())
            }
            (Kind::String, _) => node
                .child(Kind::StringContent)
                .map_or(ExprId::UNKNOWN, |text| self.quoted(text.span())),
            _ => self.visit(node),
        }
    }

    pub(super) fn union_of<'t>(&mut self, cases: impl Iterator<Item = Node<'t>>) -> ExprId {
        cases.fold(ExprId::UNKNOWN, |union, case| {
            let case = self.ty(case);
            self.builder.union(union, case)
        })
    }

    /// A forward reference.
    fn quoted(&mut self, text: Span) -> ExprId {
        if self
            .builder
            .text(text)
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            return self.builder.name(text, Namespace::TYPE);
        }
        let tree = GRAMMAR
            .parse_regions(self.builder.source(), &[text])
            .ok()
            .filter(|tree| tree.first_error().is_none());
        tree.map_or(ExprId::UNKNOWN, |tree| {
            self.optional_type(tree.root().first_child())
        })
    }

    fn generic(&mut self, head: Option<Node<'_>>, args: Vec<Node<'_>>) -> ExprId {
        let Some(head) = head else {
            return ExprId::UNKNOWN;
        };
        let first = args.first().copied();
        match self.last_name(head) {
            "Optional" | "Union" => self.union_of(args.into_iter()),
            "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "TypeGuard"
            | "TypeIs" | "Awaitable" => {
                args.iter().skip(1).for_each(|&extra| _ = self.visit(extra));
                self.optional_type(first)
            }
            "Coroutine" => self.optional_type(args.last().copied()),
            "Literal" => {
                let value = self.visit_optional(first.map(unwrapped));
                self.builder.type_of(value)
            }
            "Type" | "type" => {
                let instance = self.optional_type(first);
                self.builder.type_of(instance)
            }
            "Callable" => self.callable(&args),
            "Tuple" | "tuple"
                if args
                    .last()
                    .is_some_and(|&last| self.builder.text(last) == "...") =>
            {
                let element = self.optional_type(first);
                self.builder.builtin("Sequence", &[element])
            }
            name => {
                let args: Vec<_> = args.into_iter().map(|arg| self.ty(arg)).collect();
                if matches!(name, "Tuple" | "tuple") {
                    return self.builder.tuple(&args);
                }
                let base = self.ty(head);
                self.builder.apply(base, &args)
            }
        }
    }

    fn callable(&mut self, args: &[Node<'_>]) -> ExprId {
        let list = args
            .first()
            .copied()
            .map(unwrapped)
            .filter(|list| list.kind() == Kind::List);
        let types: Vec<_> = list
            .into_iter()
            .flat_map(Node::children)
            .map(|param| self.ty(param))
            .collect();
        let returned = self.optional_type(args.get(1).copied());
        self.builder.function_type(&types, returned)
    }
}

fn unwrapped(node: Node<'_>) -> Node<'_> {
    node.first_child()
        .filter(|_| node.kind() == Kind::Type)
        .unwrap_or(node)
}
