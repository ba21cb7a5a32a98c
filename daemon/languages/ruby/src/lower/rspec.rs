//! RSpec, whose blocks run as methods of classes that it makes up.

use fgd_facts::{DeclKind, ExprId, Flags, Namespace, ScopeId};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::macros::{plain_text, symbol_name, symbols};
use crate::syntax::{Field, Kind, Node};

/// The class that `self` has in every example.
pub(super) const EXAMPLES: &str = "<examples>";

const SUBJECT: &str = "subject";

/// What the example group being lowered has, of its own or from those around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    /// The class that it is about.
    pub described: ExprId,
    has_subject: bool,
}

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

    /// Whether the block of a call of `method` is an example group.
    pub(super) fn opens_group(&self, method: &str) -> bool {
        match method {
            "describe" | "shared_examples" | "shared_context" | "shared_examples_for" => true,
            "context" => self.in_examples,
            _ => false,
        }
    }

    /// `describe Till` gives its examples `described_class`, and a new `Till` as their `subject`
    /// unless they have another.
    pub(super) fn example_group(&mut self, call: Node<'_>, block: Node<'_>, args: &[ExprId]) {
        self.in_examples = true;
        let around = self.group;
        let outer = self.builder.scope();
        let written = call.field(Field::Arguments).and_then(Node::first_child);
        if matches!(
            written.map(Node::kind),
            Some(Kind::Constant | Kind::ScopeResolution)
        ) {
            self.group.described = args[0];
            if !self.group.has_subject {
                self.builder.open_block(block);
                let subject = self.builder.binding(DeclKind::Function, SUBJECT);
                self.builder.decl(subject).namespace = Namespace::CALL;
                let class = self.builder.only_type(args[0]);
                self.builder.decl(subject).value = self.builder.instance(class);
            }
        }
        self.block(block, ExprId::UNKNOWN, "");
        self.builder.set_scope(outer);
        self.group = around;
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
        let is_subject = self.builder.text(method).starts_with(SUBJECT);
        self.group.has_subject |= is_subject;
        if is_subject && self.builder.text(name) != SUBJECT {
            self.builder.second_name(decl, SUBJECT, Namespace::CALL);
        }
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
        let Some((title, block)) = title.zip(call.field(Field::Block)) else {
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
