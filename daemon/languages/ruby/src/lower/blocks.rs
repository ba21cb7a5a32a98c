//! Blocks. What a method `each` yields first is kept in a hidden field `each&0`, where a block's
//! parameter finds it. The type of the `self` that it runs its block with is kept in `each&self`.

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
        for (position, value) in values.into_iter().enumerate() {
            self.hidden_field(&format!("{}&{position}", self.frame.method), value);
        }
    }

    /// Notes a call that runs the method's own block with `target` as its `self`.
    ///
    /// ```ruby
    /// def configure(&block) = settings.instance_eval(&block)
    /// ```
    pub(super) fn evaluate_block(&mut self, call: Node<'_>, target: ExprId) {
        let passed = call
            .field(Field::Arguments)
            .and_then(|list| list.child(Kind::BlockArgument));
        if passed.is_some_and(|block| Some(self.builder.text(block)) == self.frame.block_parameter)
        {
            let ty = self.builder.type_of(target);
            self.hidden_field(&format!("{}&self", self.frame.method), ty);
        }
    }

    /// Adds a value to a field of the enclosing class that no source can name.
    pub(super) fn hidden_field(&mut self, name: &str, value: ExprId) {
        if value.is_known()
            && let Some(class) = self.builder.enclosing_type()
        {
            let members = self.builder.facts()[class].body;
            let field = self.builder.binding(DeclKind::Field, name);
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
        let outer_self = self.frame.block_self;
        let mut params = self.parameters(node);
        if node.field(Field::Parameters).is_none() && self.has_implicit_parameter(node) {
            params.push(
                self.builder
                    .local("it", 0, ExprId::UNKNOWN, ExprId::UNKNOWN),
            );
        }
        if receiver.is_known() {
            for (position, &param) in params.iter().enumerate() {
                let yielded = format!("{method}&{position}");
                self.builder.decl(param).value =
                    self.builder
                        .quiet_member(receiver, &yielded, Namespace::VALUE);
            }
            // By convention, a block that takes the object as a parameter keeps its own `self`.
            if params.is_empty() {
                let changed = self.self_given_by(receiver, method);
                self.frame.block_self = self.builder.either(changed, outer_self);
            }
        }
        let was_uncertain = self.frame.self_may_be_instance;
        self.frame.self_may_be_instance |= in_class_body;
        self.visit_field(node, Field::Body);
        self.frame.self_may_be_instance = was_uncertain;
        self.frame.block_self = outer_self;
        self.frame.locals.truncate(known);
        self.builder.set_scope(outer);
    }

    /// The `self` of a block that is given to `method`. It is unknown for most methods.
    fn self_given_by(&mut self, receiver: ExprId, method: &str) -> ExprId {
        if changes_self(method) {
            return receiver;
        }
        let field =
            self.builder
                .quiet_member(receiver, &format!("{method}&self"), Namespace::VALUE);
        let ty = self.builder.only_type(field);
        self.builder.instance(ty)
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

/// Whether `method` runs a block with its receiver as `self`.
pub(super) fn changes_self(method: &str) -> bool {
    matches!(
        method,
        "instance_eval"
            | "instance_exec"
            | "class_eval"
            | "class_exec"
            | "module_eval"
            | "module_exec"
    )
}
