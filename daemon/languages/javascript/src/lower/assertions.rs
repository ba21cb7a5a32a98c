//! Calls that return only if a condition holds, as `assert(shape instanceof Circle)` does.

use fgd_common::FlowLowering;
use fgd_facts::{ExprId, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// The modules whose default export, `ok` and `strict` throw unless their first argument is true.
const ASSERTING_MODULES: [&str; 4] = ["assert", "assert/strict", "invariant", "tiny-invariant"];

impl<'s> Lowerer<'s> {
    /// Notes that `name` is the export `export` of `module`.
    pub(super) fn note_imported_assertion(&mut self, name: &'s str, module: &str, export: &str) {
        let module = module.strip_prefix("node:").unwrap_or(module);
        if matches!(export, "default" | "ok" | "strict") && ASSERTING_MODULES.contains(&module) {
            self.assertions.insert(name, None);
        }
    }

    /// Notes the function `name` if it is declared like `(holds: unknown): asserts holds`.
    pub(super) fn note_declared_assertion(
        &mut self,
        name: &'s str,
        function: Node<'_>,
    ) -> Option<()> {
        let written = self.builder.text(function.field(Field::ReturnType)?);
        let subject = written
            .trim_start_matches([':', ' '])
            .strip_prefix("asserts ")?;
        let first = function.field(Field::Parameters)?.first_child()?;
        if self.builder.text(first.field(Field::Pattern)?) == subject {
            self.assertions.insert(name, self.find(name));
        }
        Some(())
    }

    /// Lowers a call that stands as a statement, and ends at `end`.
    pub(super) fn call_statement(&mut self, call: Node<'_>, end: u32) {
        let Some(callee) = call.field(Field::Function) else {
            self.visit(call);
            return;
        };
        if self.asserts_a_condition(callee) {
            self.condition_assertion(callee, call);
        } else if self.builder.text(callee).starts_with("assert") {
            // The name only says which calls are worth asking about: it takes a guard to narrow.
            self.assertion(call, end);
        } else {
            self.visit(call);
        }
    }

    fn asserts_a_condition(&self, callee: Node<'_>) -> bool {
        if self.assertions.is_empty() || !matches!(callee.kind(), Kind::Identifier | Kind::Member) {
            return false;
        }
        let written = self.builder.text(callee);
        let name = written.strip_suffix(".ok").unwrap_or(written);
        self.assertions.get(name) == Some(&self.find(name))
    }

    fn condition_assertion(&mut self, callee: Node<'_>, call: Node<'_>) {
        let callee = self.reference(callee, Namespace::VALUE);
        let mut written = call.fields(Field::Arguments).flat_map(Node::children);
        let first = written.next().map(|test| self.assertion(test, call.end()));
        let mut args: Vec<ExprId> = Vec::from_iter(first);
        args.extend(written.map(|more| self.visit(more)));
        self.builder.call(callee, &args);
    }
}
