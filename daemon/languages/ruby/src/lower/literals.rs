//! Strings, symbols, arrays and hashes.

use fgd_facts::ExprId;
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn literal(&mut self, node: Node<'_>) -> ExprId {
        let value = self.builder.literal(match node.kind() {
            Kind::String | Kind::Word => "String",
            Kind::Symbol | Kind::Key => "Symbol",
            Kind::Array => "Array",
            Kind::Hash => "Hash",
            _ => "Integer",
        });
        match node.kind() {
            Kind::String if self.builder.text(node).starts_with(['"', '\'']) => {
                self.visit_string(node, Kind::Interpolation, value)
            }
            Kind::Symbol | Kind::Key | Kind::Word => {
                self.visit_children(node);
                self.builder
                    .string(self.builder.text(node).trim_start_matches(':'), value)
            }
            Kind::Array | Kind::Hash => {
                let items = self.visit_each(node);
                self.builder.collection(&items, value)
            }
            _ => {
                self.visit_children(node);
                value
            }
        }
    }

    /// An entry of a hash, or a keyword argument.
    pub(super) fn pair(&mut self, node: Node<'_>) -> ExprId {
        let Some(key) = node.field(Field::Key) else {
            return self.visit_children(node);
        };
        let value = match node.field(Field::Value) {
            Some(value) => self.visit(value),
            // `total:` alone passes on the variable or the method of that name.
            None if self.frame.locals.contains(self.builder.text(key)) => self.read_variable(key),
            None => self.bare_call(key),
        };
        if key.kind() == Kind::Key {
            return self.builder.argument(Some(self.builder.text(key)), value);
        }
        let key = self.visit(key);
        self.builder.entry(key, value)
    }
}
