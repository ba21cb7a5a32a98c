//! Strings, lists, sets and dictionaries.

use fgd_facts::{ExprId, Form};
use fgd_syntax::Lowering;

use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

/// A display takes its element type from this many of its elements.
const SAMPLED_ELEMENTS: usize = 3;

impl Lowerer<'_> {
    pub(super) fn string(&mut self, node: Node<'_>) -> ExprId {
        let string = self.builder.literal("str");
        if node.kind() == Kind::ConcatenatedString {
            let parts = self.visit_each(node);
            return self.builder.concatenation(&parts, string);
        }
        self.visit_string(node, Kind::Interpolation, string)
    }

    /// A list, a set or a long tuple.
    pub(super) fn sequence(&mut self, node: Node<'_>) -> ExprId {
        let items = self.visit_each(node);
        let name = if node.kind() == Kind::Set {
            "set"
        } else {
            "list"
        };
        let value = self.container(name, &[&items]);
        self.builder.collection(&items, value)
    }

    pub(super) fn dictionary(&mut self, node: Node<'_>) -> ExprId {
        let (keys, values): (Vec<_>, Vec<_>) = node.children().map(|pair| self.pair(pair)).unzip();
        let dictionary = self.container("dict", &[&keys, &values]);
        let pairs = keys.into_iter().zip(values);
        let entries: Vec<_> = pairs
            .map(|(key, value)| self.builder.entry(key, value))
            .collect();
        self.builder.collection(&entries, dictionary)
    }

    pub(super) fn pair(&mut self, node: Node<'_>) -> (ExprId, ExprId) {
        if node.kind() != Kind::Pair {
            return (self.visit(node), ExprId::UNKNOWN);
        }
        let key = self.visit_field(node, Field::Key);
        (key, self.visit_field(node, Field::Value))
    }

    /// A value of a standard container, given samples for each of its type parameters.
    pub(super) fn container(&mut self, name: &str, samples: &[&[ExprId]]) -> ExprId {
        let mut args = Vec::new();
        for values in samples.iter().filter(|values| !values.is_empty()) {
            let mut any = ExprId::UNKNOWN;
            for &value in values.iter().take(SAMPLED_ELEMENTS) {
                any = self
                    .builder
                    .union(any, self.builder.facts().without_content(value));
            }
            args.push(self.builder.type_of(any));
        }
        let ty = self.builder.builtin(name, &args);
        self.builder.instance(ty)
    }

    /// The strings in what is assigned or added to `__all__` name members of the module.
    pub(super) fn exported_names(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::String => {
                let name = self.builder.name(self.builder.between_quotes(node), ANY);
                self.builder.written_as(name, Form::InString);
            }
            Kind::List
            | Kind::Tuple
            | Kind::Parenthesized
            | Kind::BinaryOperator
            | Kind::Arguments => {
                node.children().for_each(|part| self.exported_names(part));
            }
            _ => {}
        }
    }
}
