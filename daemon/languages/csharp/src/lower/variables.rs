//! Fields, properties and local variables.

use fgd_facts::{DeclKind, ExprId, Flags, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn property(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let decl = self.declare(DeclKind::Field, name, node);
        let ty = self.type_field(node, Field::Type);
        self.builder.decl(decl).ty = ty;
        self.builder.body_starts(decl, name.end());
        // It holds no delegate, so a call of its name is of a method that is inherited or added.
        if node
            .field(Field::Type)
            .is_some_and(|ty| matches!(ty.kind(), Kind::PredefinedType | Kind::ArrayType))
        {
            self.builder.decl(decl).namespace = Namespace::VALUE;
        }
        let outer = self.builder.open_body(decl, node);
        self.builder.local("value", 0, ty, ExprId::UNKNOWN);
        let returned = std::mem::replace(&mut self.returned, ty);
        self.visit_field(node, Field::Accessors);
        node.fields(Field::Value)
            .for_each(|value| _ = self.value_of_type(value, ty));
        self.returned = returned;
        self.builder.set_scope(outer);
    }

    pub(super) fn fields(&mut self, node: Node<'_>) {
        self.visit_parts(node, &[Kind::Attributes], &[]);
        node.child(Kind::Variables)
            .inspect(|variables| self.variables(*variables, Some(node)));
    }

    /// Local variables, or with the declaration `whole` fields.
    pub(super) fn variables(&mut self, node: Node<'_>, whole: Option<Node<'_>>) {
        let ty = self.type_field(node, Field::Type);
        for declarator in node
            .children()
            .filter(|part| part.kind() == Kind::Declarator)
        {
            let written = if declarator.has(Kind::Equals) {
                declarator.parts().last()
            } else {
                None
            };
            let value = written.map_or(ExprId::UNKNOWN, |value| self.value_of_type(value, ty));
            match (declarator.first_child(), whole) {
                (Some(name), Some(whole)) => {
                    let field = self.builder.symbol(DeclKind::Field, name, whole);
                    self.builder.decl(field).ty = ty;
                    if self.builder.facts().without_content(value) != value {
                        self.builder.decl(field).value = value;
                    }
                    self.builder
                        .decl(field)
                        .flags
                        .set(Flags::INACTIVE, self.inactive.contains(whole.start()));
                }
                (Some(target), None) => self.bind(target, ty, value),
                (None, _) => {}
            }
        }
    }

    /// A value whose type is given, which `new()` and lambdas rely on.
    pub(super) fn value_of_type(&mut self, node: Node<'_>, ty: ExprId) -> ExprId {
        match (node.kind(), node.parts().next()) {
            (Kind::ImplicitNew, _) => self.construct_implicitly(ty, node),
            (Kind::Transparent, Some(inner)) => self.value_of_type(inner, ty),
            (Kind::Switch, _) => self.switch(node, ty),
            (Kind::Collection, _) => {
                let made = self.builder.instance(ty);
                let element = self.element(made);
                let element = self.builder.type_of(element);
                node.children()
                    .for_each(|item| _ = self.value_of_type(item, element));
                made
            }
            (Kind::Lambda, _) => {
                let value = self.visit(node);
                let expected = self.builder.instance(ty);
                self.builder.expect(value, expected);
                value
            }
            _ => self.visit(node),
        }
    }

    /// A `switch` expression has the type `ty`, or else that of its arms.
    pub(super) fn switch(&mut self, node: Node<'_>, ty: ExprId) -> ExprId {
        let mut result = self.builder.instance(ty);
        self.visit_optional(node.parts().next());
        for arm in node.children().filter(|part| part.kind() == Kind::Arm) {
            let outer = self.builder.open_block(arm);
            let parts = arm.parts().collect::<Vec<_>>();
            if let Some((&last, tests)) = parts.split_last() {
                tests.iter().for_each(|&test| _ = self.visit(test));
                let value = self.value_of_type(last, ty);
                result = if ty.is_known() {
                    result
                } else {
                    self.builder.union(result, value)
                };
            }
            self.builder.set_scope(outer);
        }
        result
    }

    /// What iterating over `items` yields.
    pub(super) fn element(&mut self, items: ExprId) -> ExprId {
        let enumerator = self.builder.invoke(items, "GetEnumerator", &[]);
        if enumerator.is_known() {
            self.builder
                .quiet_member(enumerator, "Current", Namespace::VALUE)
        } else {
            enumerator
        }
    }

    pub(super) fn bind(&mut self, target: Node<'_>, ty: ExprId, value: ExprId) {
        if target.kind() != Kind::Designations {
            self.builder
                .local(self.builder.text(target), target.end(), ty, value);
            return;
        }
        for (index, part) in target.children().enumerate() {
            let item = self.builder.item(value, index);
            let entry = self.builder.quiet_member(
                value,
                if index == 0 { "Key" } else { "Value" },
                Namespace::VALUE,
            );
            let value = self.builder.either(item, entry);
            self.bind(part, ExprId::UNKNOWN, value);
        }
    }

    /// `out Item item`, `is Item item`, `catch (Failure failure)`, `var (a, b)`.
    pub(super) fn declaration(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        let ty = self.type_field(node, Field::Type);
        for part in node.children().filter(|part| !part.is_field(Field::Type)) {
            match part.kind() {
                Kind::Identifier | Kind::Designations => self.bind(part, ty, value),
                _ => _ = self.visit(part),
            }
        }
        self.builder.instance(ty)
    }

    pub(super) fn foreach(&mut self, node: Node<'_>) {
        let outer = self.builder.open_block(node);
        let ty = self.type_field(node, Field::Type);
        let items = self.visit_field(node, Field::Right);
        let element = self.element(items);
        match node.field(Field::Left) {
            Some(left) if left.kind() == Kind::Declaration => _ = self.declaration(left, element),
            Some(left) => self.bind(left, ty, element),
            None => {}
        }
        self.visit_field(node, Field::Body);
        self.builder.set_scope(outer);
    }
}
