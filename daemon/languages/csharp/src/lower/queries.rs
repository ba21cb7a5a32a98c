//! `from item in items where … select …`.

use fgd_facts::ExprId;
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn query(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.open_block(node);
        let mut selected = ExprId::UNKNOWN;
        for clause in node.children() {
            match (clause.kind(), clause.field(Field::Name)) {
                (Kind::From | Kind::Let, Some(name)) => {
                    let ty = self.type_field(clause, Field::Type);
                    let mut rest = clause
                        .parts()
                        .filter(|part| part.start() >= name.end() && part.kind() != Kind::Equals);
                    let source = self.visit_optional(rest.next());
                    let value = if clause.kind() == Kind::Let {
                        source
                    } else {
                        self.element(source)
                    };
                    self.bind(name, ty, value);
                    rest.for_each(|key| _ = self.visit(key));
                }
                (Kind::Select, _) => selected = self.visit_optional(clause.parts().next()),
                _ => _ = self.visit(clause),
            }
        }
        self.builder.set_scope(outer);
        self.generic_instance("IEnumerable`1", selected)
    }

    /// A value of the prelude's type `generic`, whose type argument is the type of `sample`.
    pub(super) fn generic_instance(&mut self, generic: &str, sample: ExprId) -> ExprId {
        let argument = self.builder.type_of(sample);
        let ty = self.builder.builtin(generic, &[argument]);
        self.builder.instance(ty)
    }
}
