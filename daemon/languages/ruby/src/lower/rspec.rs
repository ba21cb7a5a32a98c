//! RSpec, whose blocks run as methods of classes that it makes up.

use fgd_facts::{DeclKind, ExprId, Flags, Namespace, ScopeId};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::macros::{plain_text, symbol_name, symbols};
use crate::syntax::{Field, Kind, Node};

/// The class that `self` has in every example.
pub(super) const EXAMPLES: &str = "<examples>";

impl Lowerer<'_> {
    /// `config.include Helpers`.
    pub(super) fn extend_examples(&mut self, call: Node<'_>) {
        let arguments = call
            .field(Field::Arguments)
            .map(|list| self.visit_each(list))
            .unwrap_or_default();
        let examples = self.builder.binding(DeclKind::Class, EXAMPLES);
        self.builder.decl(examples).scope = ScopeId::FILE;
        self.builder.decl(examples).flags = Flags::OPEN;
        self.builder
            .add_bases(examples, &arguments[..arguments.len().min(1)]);
    }

    /// `include Helpers` in an example group, which is taken to hold for the rest of the file.
    pub(super) fn include_in_examples(&mut self, module: Node<'_>) {
        let module = self.visit(module);
        let helpers = self.builder.instance(module);
        self.helpers = self.builder.intersection(helpers, self.helpers);
    }

    /// `describe Till` gives its examples `described_class`.
    pub(super) fn describe(&mut self, call: Node<'_>, described: ExprId) {
        let written = call.field(Field::Arguments).and_then(Node::first_child);
        if written
            .is_some_and(|class| matches!(class.kind(), Kind::Constant | Kind::ScopeResolution))
        {
            self.described = described;
        }
    }

    /// `let(:name) { … }` defines a method for its group and the groups inside it.
    pub(super) fn memoised_helper(&mut self, call: Node<'_>) -> bool {
        let Some((method, block)) = call.field(Field::Method).zip(call.field(Field::Block)) else {
            return false;
        };
        let name = symbols(call).next().map_or(method.span(), symbol_name);
        let decl = self.builder.symbol(DeclKind::Function, name, call);
        self.builder.decl(decl).namespace = Namespace::CALL;
        self.builder.body_starts(decl, block.start());
        let outer = self.builder.open_body(decl, block);
        let value = self.visit_field(block, Field::Body);
        self.builder.returns(value);
        self.builder.set_scope(outer);
        true
    }

    /// The instance variables that `before do … end` assigns are seen by its whole group.
    pub(super) fn example_hook(&mut self, call: Node<'_>) -> bool {
        let Some(block) = call.field(Field::Block) else {
            return false;
        };
        self.visit_field(call, Field::Arguments);
        let outer = self.hooked_group.replace(self.builder.scope());
        self.visit(block);
        self.hooked_group = outer;
        true
    }

    /// Whether instance variables here are those of an example, which has no class in the source.
    pub(super) fn is_in_example(&self) -> bool {
        self.in_examples && self.builder.enclosing_type().is_none()
    }

    /// `it "does something" do … end` is a test with that name.
    pub(super) fn example(&mut self, call: Node<'_>) -> bool {
        let title = call
            .field(Field::Arguments)
            .and_then(Node::first_child)
            .and_then(plain_text);
        let (Some(title), Some(block)) = (title, call.field(Field::Block)) else {
            return false;
        };
        let decl = self.builder.symbol(DeclKind::Function, title, call);
        self.builder.decl(decl).flags = Flags::TEST;
        self.builder.decl(decl).namespace = Namespace::empty();
        self.builder.body_starts(decl, block.start());
        let outer = std::mem::replace(&mut self.frame.self_is_class, false);
        self.visit(block);
        self.frame.self_is_class = outer;
        true
    }
}
