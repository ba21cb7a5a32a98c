//! Fields, properties and local variables.

use fgd_facts::{DeclKind, ExprId, Meaning};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn property(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let decl = self.declare(DeclKind::Field, name, node);
        let ty = self.type_field(node, Field::Type);
        self.b.decl(decl).ty = ty;
        self.b.body_starts(decl, name.end());
        let outer = self.b.open_body(decl, node);
        self.b.local("value", 0, ty, ExprId::UNKNOWN);
        self.visit_field(node, Field::Accessors);
        node.fields(Field::Value).for_each(|value| _ = self.initialiser(value, ty));
        self.b.set_scope(outer);
    }

    pub(super) fn fields(&mut self, node: Node<'_>) {
        self.visit_parts(node, &[Kind::Attributes], &[]);
        node.child(Kind::Variables).inspect(|variables| self.variables(*variables, Some(node)));
    }

    /// Local variables, or with the declaration `whole` fields.
    pub(super) fn variables(&mut self, node: Node<'_>, whole: Option<Node<'_>>) {
        let ty = self.type_field(node, Field::Type);
        for declarator in node.children().filter(|part| part.kind() == Kind::Declarator) {
            let written = declarator.parts().last().filter(|_| declarator.has(Kind::Equals));
            let value = written.map_or(ExprId::UNKNOWN, |value| self.initialiser(value, ty));
            match (declarator.first_child(), whole) {
                (Some(name), Some(whole)) => {
                    let field = self.b.symbol(DeclKind::Field, name, whole);
                    self.b.decl(field).ty = ty;
                }
                (Some(target), None) => self.bind(target, ty, value),
                (None, _) => {}
            }
        }
    }

    /// A value whose type is given, which `new()` and lambdas rely on.
    fn initialiser(&mut self, node: Node<'_>, ty: ExprId) -> ExprId {
        if node.kind() == Kind::ImplicitNew {
            return self.construct(ty, node);
        }
        let (value, expected) = (self.visit(node), self.b.instance(ty));
        if node.kind() == Kind::Lambda {
            self.b.expect(value, expected);
        }
        value
    }

    pub(super) fn bind(&mut self, target: Node<'_>, ty: ExprId, value: ExprId) {
        if target.kind() != Kind::Designations {
            self.b.local(self.b.text(target), target.end(), ty, value);
            return;
        }
        for (index, part) in target.children().enumerate() {
            let item = self.b.item(value, index);
            let entry = self.b.quiet_member(value, if index == 0 { "Key" } else { "Value" }, Meaning::VALUE);
            let value = self.b.either(item, entry);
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
        self.b.instance(ty)
    }

    pub(super) fn foreach(&mut self, node: Node<'_>) {
        let outer = self.b.open_block(node);
        let (ty, items) = (self.type_field(node, Field::Type), self.visit_field(node, Field::Right));
        let enumerator = self.b.invoke(items, "GetEnumerator", &[]);
        let element = self.b.quiet_member(enumerator, "Current", Meaning::VALUE);
        match node.field(Field::Left) {
            Some(left) if left.kind() == Kind::Declaration => _ = self.declaration(left, element),
            Some(left) => self.bind(left, ty, element),
            None => {}
        }
        self.visit_field(node, Field::Body);
        self.b.set_scope(outer);
    }
}
