//! The statements and patterns that bind names or pass on values.

use fgd_facts::{DeclKind, Expr, ExprId, Namespace, Span, UseKind};
use fgd_syntax::Lowering;

use super::{Lowerer, Switch};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn variable(&mut self, name: impl Into<Span>, from: u32, ty: ExprId, value: ExprId) {
        if self.builder.facts()[self.builder.scope()].kind.is_local() {
            let value = if ty.is_known() {
                ExprId::UNKNOWN
            } else {
                value
            };
            let variable = self.builder.local(self.builder.text(name), from, ty, value);
            self.builder.decl(variable).namespace = Namespace::VALUE;
        }
    }

    /// If `value` is a lambda, it is one of the type `ty`.
    pub(super) fn expect_type(&mut self, value: ExprId, ty: ExprId) {
        if self.is_lambda(value) {
            let expected = self.builder.instance(ty);
            self.builder.expect(value, expected);
        }
    }

    pub(super) fn is_lambda(&self, value: ExprId) -> bool {
        matches!(self.builder.facts()[value], Expr::Decl(decl) if self.builder.facts()[decl].kind == DeclKind::Function)
    }

    pub(super) fn locals(&mut self, node: Node<'_>) {
        self.visit_optional(node.child(Kind::Modifiers));
        let written = self.optional_type(node.field(Field::Type));
        node.fields(Field::Declarator)
            .for_each(|declarator| self.initialised(declarator, written));
    }

    fn initialised(&mut self, declarator: Node<'_>, written: ExprId) {
        let ty = self.with_dimensions(written, declarator);
        let value = self.visit_field(declarator, Field::Value);
        self.expect_type(value, ty);
        if let Some(name) = declarator.field(Field::Name) {
            self.variable(name, name.end(), ty, value);
        }
    }

    pub(super) fn resource(&mut self, node: Node<'_>) {
        match node.field(Field::Type) {
            Some(written) => {
                let written = self.ty(written);
                self.initialised(node, written);
            }
            None => _ = self.visit_children(node),
        }
    }

    pub(super) fn for_each(&mut self, node: Node<'_>) {
        let outer = self.builder.open_block(node);
        let written = self.optional_type(node.field(Field::Type));
        self.visit_optional(node.child(Kind::Modifiers));
        let ty = self.with_dimensions(written, node);
        let mut element = self.visit_field(node, Field::Value);
        if !ty.is_known() {
            let iterator = self.builder.invoke(element, "iterator", &[]);
            let next = self.builder.invoke(iterator, "next", &[]);
            let item = self.element_of_array(element);
            element = self.builder.either(next, item);
        }
        if let (Some(name), Some(body)) = (node.field(Field::Name), node.field(Field::Body)) {
            self.variable(name, body.start(), ty, element);
            self.visit(body);
        }
        self.builder.set_scope(outer);
    }

    pub(super) fn catch_parameter(&mut self, node: Node<'_>) {
        self.visit_optional(node.child(Kind::Modifiers));
        let types = node
            .child(Kind::CatchType)
            .map(|types| self.types(types))
            .unwrap_or_default();
        // With several types it has their common supertype, which is at least this one.
        let ty = if let [only] = types[..] {
            only
        } else {
            self.builder.builtin("Exception", &[])
        };
        node.fields(Field::Name)
            .for_each(|name| self.variable(name, name.end(), ty, ExprId::UNKNOWN));
    }

    pub(super) fn return_statement(&mut self, node: Node<'_>) {
        let Some(written) = node.first_child() else {
            return;
        };
        let value = self.visit(written);
        self.returns_a_value = true;
        match self.function {
            Some(lambda) if self.builder.facts()[lambda].kind == DeclKind::Function => {
                self.builder.returns(value)
            }
            Some(method) => {
                let facts = self.builder.facts();
                let returned = facts[method].ty;
                // Frameworks read a returned string or constant, such as the name of a view.
                let is_constant = matches!(facts[value], Expr::Text { .. } | Expr::Name { .. });
                if is_constant && facts.last_name(returned) == "String" {
                    self.builder.returns(value);
                }
                self.expect_type(value, returned);
            }
            None => {}
        }
    }

    pub(super) fn switch(&mut self, node: Node<'_>) -> ExprId {
        let selector = self.visit_field(node, Field::Condition);
        let outer = std::mem::replace(
            &mut self.switch,
            Switch {
                selector,
                result: ExprId::UNKNOWN,
            },
        );
        let scope = self.builder.open_block(node);
        for case in node.fields(Field::Body).flat_map(Node::children) {
            let block = case.of_kind(Kind::Block);
            match block.and_then(|block| block.child(Kind::ExpressionStatement)) {
                Some(arrow) => {
                    let outer = self.builder.open_block(case);
                    self.visit_optional(case.child(Kind::SwitchLabel));
                    self.yield_statement(arrow);
                    self.builder.set_scope(outer);
                }
                None => _ = self.visit(case),
            }
        }
        self.builder.set_scope(scope);
        std::mem::replace(&mut self.switch, outer).result
    }

    pub(super) fn yield_statement(&mut self, node: Node<'_>) {
        let value = self.visit_optional(node.first_child());
        self.switch.result = self.builder.union(self.switch.result, value);
    }

    /// A bare name is a constant of the selector's enum, or else a constant in scope.
    pub(super) fn switch_label(&mut self, node: Node<'_>) {
        for label in node.children() {
            if label.kind() == Kind::Identifier {
                let text = self.builder.text(label);
                let of_enum =
                    self.builder
                        .quiet_member(self.switch.selector, text, Namespace::VALUE);
                let in_scope = self
                    .builder
                    .quiet_name(text, label.start(), Namespace::VALUE);
                let constant = self.builder.either(in_scope, of_enum);
                self.builder.record(constant, label, UseKind::Read);
            } else {
                self.visit(label);
            }
        }
    }

    pub(super) fn type_pattern(&mut self, node: Node<'_>) {
        let mut parts = node.children();
        let ty = self.optional_type(parts.next());
        parts.for_each(|name| self.variable(name, name.end(), ty, ExprId::UNKNOWN));
    }

    pub(super) fn instance_of(&mut self, node: Node<'_>) -> ExprId {
        self.visit_field(node, Field::Left);
        self.visit_field(node, Field::Pattern);
        let ty = self.optional_type(node.field(Field::Right));
        node.fields(Field::Name)
            .for_each(|name| self.variable(name, name.end(), ty, ExprId::UNKNOWN));
        self.literal("$boolean")
    }
}
