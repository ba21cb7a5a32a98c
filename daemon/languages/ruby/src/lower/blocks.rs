//! Blocks. What a method `each` yields first is kept in a hidden field `each&0`, where a block's
//! parameter finds it.

use fgd_facts::{DeclKind, ExprId, Namespace, ScopeKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn yield_values(&mut self, node: Node<'_>) {
        let values = node
            .first_child()
            .map(|list| self.visit_each(list))
            .unwrap_or_default();
        let Some(class) = self.builder.enclosing_type() else {
            return;
        };
        for (position, value) in values
            .into_iter()
            .enumerate()
            .filter(|(_, value)| value.is_known())
        {
            let field = self.builder.binding(
                DeclKind::Field,
                &format!("{}&{position}", self.frame.method),
            );
            let members = self.builder.facts()[class].body;
            let field = self.builder.decl(field);
            field.scope = members;
            field.namespace = Namespace::VALUE;
            field.value = value;
        }
    }

    /// Lowers a block that is given to `method` of `receiver`.
    pub(super) fn block(&mut self, node: Node<'_>, receiver: ExprId, method: &str) {
        let in_class_body = self.builder.facts()[self.builder.scope()].kind == ScopeKind::Members;
        let outer = self.builder.open_block(node);
        let known = self.frame.locals.len();
        let mut params = self.parameters(node);
        if node.field(Field::Parameters).is_none() && self.has_implicit_parameter(node) {
            params.push(
                self.builder
                    .local("it", 0, ExprId::UNKNOWN, ExprId::UNKNOWN),
            );
        }
        if receiver.is_known() {
            for (position, param) in params.into_iter().enumerate() {
                let yielded = format!("{method}&{position}");
                self.builder.decl(param).value =
                    self.builder
                        .quiet_member(receiver, &yielded, Namespace::VALUE);
            }
        }
        let was_uncertain = self.frame.self_may_be_instance;
        self.frame.self_may_be_instance |= in_class_body;
        self.visit_field(node, Field::Body);
        self.frame.self_may_be_instance = was_uncertain;
        self.frame.locals.truncate(known);
        self.builder.set_scope(outer);
    }

    /// Whether the block starts with `it` or `_1`, as nearly all do that use one.
    fn has_implicit_parameter(&self, block: Node<'_>) -> bool {
        let start =
            std::iter::successors(block.field(Field::Body), |node| node.first_child()).last();
        start.is_some_and(|name| {
            name.kind() == Kind::Identifier && matches!(self.builder.text(name), "it" | "_1")
        })
    }
}
