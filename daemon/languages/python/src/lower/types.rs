//! Annotations.

use fgd_facts::{DeclId, Expr, ExprId, Form, Namespace, Span};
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
        match node.kind() {
            Kind::Type | Kind::Parenthesized | Kind::ExpressionStatement => {
                self.optional_type(node.first_child())
            }
            Kind::Identifier | Kind::Attribute | Kind::MemberType => {
                let named = self.type_name(node);
                match self.special_type(node) {
                    Some(special) => self.unless_own_type(node, named, special),
                    None => self.described_type(node, &[], named),
                }
            }
            Kind::UnionType => self.union_of(node.children()),
            Kind::BinaryOperator if node.has(Kind::Bar) => self.union_of(node.children()),
            Kind::Subscript => {
                let args: Vec<_> = node.fields(Field::Subscript).collect();
                self.generic(node.field(Field::Value), &args)
            }
            Kind::GenericType => {
                let args: Vec<_> = node
                    .child(Kind::TypeParameters)
                    .into_iter()
                    .flat_map(Node::children)
                    .collect();
                self.generic(node.first_child(), &args)
            }
            Kind::String => node
                .child(Kind::StringContent)
                .map_or(ExprId::UNKNOWN, |text| self.quoted(text.span())),
            _ => self.visit(node),
        }
    }

    fn type_name(&mut self, node: Node<'_>) -> ExprId {
        if !matches!(
            node.kind(),
            Kind::Identifier | Kind::Attribute | Kind::MemberType
        ) {
            return self.ty(node);
        }
        let Some(name) = node.last_child() else {
            return self.builder.name(node, Namespace::TYPE);
        };
        let base = self.optional_type(node.first_child());
        self.builder.member(base, name, Namespace::TYPE)
    }

    /// What a name stands for that `typing` gives a meaning to.
    fn special_type(&mut self, node: Node<'_>) -> Option<ExprId> {
        Some(match self.imported_name(node) {
            name if name == "Self" || Some(name) == self.function.self_type => {
                let this = self.builder.this();
                self.builder.type_of(this)
            }
            "NoReturn" | "Never" => self.builder.expr(Expr::Nothing),
            // Known to say nothing, which is not the same as having no annotation.
            "Any" => self.builder.expr(Expr::TypeOf(ExprId::UNKNOWN)),
            "Final" | "ClassVar" => ExprId::UNKNOWN,
            _ => return None,
        })
    }

    /// A name like `Optional` that does not come straight from `typing` is either passed on from
    /// there, or a class of the project's own. `named` is the name, and `special` its usual meaning.
    fn unless_own_type(&mut self, node: Node<'_>, named: ExprId, special: ExprId) -> ExprId {
        let is_self_type = Some(self.last_name(node)) == self.function.self_type;
        if is_self_type || self.standard_name(node).is_some() {
            return special;
        }
        let own = self.builder.only_type(named);
        self.builder.either(own, special)
    }

    /// Puts the extras of the `Annotated` that was just lowered on `decl`.
    pub(super) fn annotate(&mut self, decl: DeclId) {
        for extra in std::mem::take(&mut self.metadata) {
            self.builder.annotate(decl, extra);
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
            let name = self.builder.name(text, Namespace::TYPE);
            return self.builder.written_as(name, Form::InString);
        }
        let tree = GRAMMAR
            .parse_regions(self.builder.source(), &[text])
            .ok()
            .filter(|tree| tree.first_error().is_none());
        tree.map_or(ExprId::UNKNOWN, |tree| {
            self.optional_type(tree.root().first_child())
        })
    }

    fn generic(&mut self, head: Option<Node<'_>>, args: &[Node<'_>]) -> ExprId {
        let Some(head) = head else {
            return ExprId::UNKNOWN;
        };
        let base = self.type_name(head);
        if let Some(special) = self.special_form(self.imported_name(head), args) {
            return self.unless_own_type(head, base, special);
        }
        let args = self.types(args);
        let written = self.builder.apply(base, &args);
        self.described_type(head, &args, written)
    }

    /// What `name[args]` stands for, if `typing` has a rule for it.
    fn special_form(&mut self, name: &str, args: &[Node<'_>]) -> Option<ExprId> {
        let (&first, others) = args.split_first()?;
        Some(match name {
            "Optional" | "Union" => self.union_of(args.iter().copied()),
            "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "TypeGuard"
            | "TypeIs" | "Awaitable" => {
                let ty = self.ty(first);
                let extras = self.values(others);
                self.metadata.extend(extras);
                ty
            }
            "Coroutine" => self.types(args).pop()?,
            "Literal" => {
                let values = self.values(args);
                self.builder.type_of(values[0])
            }
            "Type" | "type" => {
                let instance = self.ty(first);
                self.builder.type_of(instance)
            }
            "Callable" => self.callable(first, others.first().copied()),
            "Tuple" | "tuple"
                if others
                    .last()
                    .is_some_and(|&last| self.builder.text(last) == "...") =>
            {
                let element = self.ty(first);
                self.builder.builtin("Sequence", &[element])
            }
            "Tuple" | "tuple" => {
                let items = self.types(args);
                self.builder.tuple(&items)
            }
            _ => return None,
        })
    }

    fn types(&mut self, nodes: &[Node<'_>]) -> Vec<ExprId> {
        nodes.iter().map(|&node| self.ty(node)).collect()
    }

    fn values(&mut self, nodes: &[Node<'_>]) -> Vec<ExprId> {
        nodes
            .iter()
            .map(|&node| self.visit(unwrapped(node)))
            .collect()
    }

    fn callable(&mut self, params: Node<'_>, returned: Option<Node<'_>>) -> ExprId {
        let params = unwrapped(params);
        let types = if params.kind() == Kind::List {
            self.types(&Vec::from_iter(params.children()))
        } else {
            self.ty(params);
            Vec::new()
        };
        let returned = self.optional_type(returned);
        self.builder.function_type(&types, returned)
    }
}

fn unwrapped(node: Node<'_>) -> Node<'_> {
    match node.first_child() {
        Some(inner) if node.kind() == Kind::Type => inner,
        _ => node,
    }
}
