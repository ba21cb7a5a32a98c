//! Extension methods, written with `this` or in an `extension` block.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Adds a static method to the type of its first parameter.
    pub(super) fn extension_method(&mut self, method: DeclId, node: Node<'_>, name: &str) {
        let facts = self.builder.facts();
        let params: Vec<_> = facts.params(method).collect();
        let Some((&receiver, rest)) = params.split_first() else {
            return;
        };
        let holder = &facts[facts[facts[method].scope].owner];
        let stays_in_file =
            facts[method].flags.contains(Flags::PRIVATE) && !holder.flags.contains(Flags::OPEN);
        let extension = self.extension(facts[receiver].ty, method);
        let outer = self.builder.open_body(extension, node);
        let member = self.builder.accessor_of(method, name);
        self.builder.set_params(member, rest);
        self.builder
            .decl(member)
            .flags
            .set(Flags::PRIVATE, stays_in_file);
        self.builder.set_scope(outer);
    }

    /// `extension(Cart cart) { … }`.
    pub(super) fn extension_block(&mut self, node: Node<'_>) {
        let Some(receiver) = node.child(Kind::Receiver) else {
            return;
        };
        let holder = self.builder.open_block(node);
        let header = self.builder.binding(DeclKind::Function, "");
        self.type_parameters(header, node);
        let target = self.type_field(receiver, Field::Type);
        if let Some(name) = receiver.field(Field::Name) {
            self.bind(name, target, ExprId::UNKNOWN);
        }
        let members = node
            .child(Kind::ExtensionBody)
            .into_iter()
            .flat_map(Node::children);
        let (methods, others): (Vec<_>, Vec<_>) = members.partition(|&member| {
            member.kind() == Kind::Method && !self.has_modifier(member, "static")
        });
        for node in methods {
            let Some(name) = node.field(Field::Name) else {
                continue;
            };
            let method = self.declare(DeclKind::Method, name, node);
            self.builder.decl(method).scope = holder;
            self.function(method, node);
            self.take_receiver_first(method, header, target);
            self.extension_method(method, node, self.builder.text(name));
        }
        let extension = self.extension(target, header);
        self.builder.open_body(extension, node);
        for member in others {
            self.visit(member);
        }
        self.builder.set_scope(holder);
    }

    /// A method of an `extension` block is compiled to a static one, which code may call too:
    /// `Total(cart)`. It has the block's type parameters and receiver before its own.
    fn take_receiver_first(&mut self, method: DeclId, header: DeclId, target: ExprId) {
        let receiver = self.builder.binding(DeclKind::Parameter, "");
        self.builder.decl(receiver).ty = target;
        let facts = self.builder.facts();
        let params: Vec<_> = std::iter::once(receiver)
            .chain(facts.params(method))
            .collect();
        let generics = [header, method]
            .map(|decl| facts.list(facts[decl].generics))
            .concat();
        self.builder.set_params(method, &params);
        self.builder.set_generics(method, &generics);
        self.builder.decl(method).flags |= Flags::STATIC;
    }

    /// Declares an extension of `target`, which may be one of the type parameters of `method`.
    fn extension(&mut self, target: ExprId, method: DeclId) -> DeclId {
        let facts = self.builder.facts();
        let mut head = target;
        if let Expr::Apply { base, .. } = facts[head] {
            head = base;
        }
        if let Expr::Either(_, without_arity) = facts[head] {
            head = without_arity;
        }
        let written = facts.last_name(head).trim_end_matches("`1").to_string();
        let mut generics = facts.list(facts[method].generics).iter();
        let is_generic = generics.any(|&generic| facts.last_name(generic) == written);
        let name = if is_generic { "" } else { &written };
        let extension = self.builder.binding(DeclKind::Extension, name);
        self.builder.attach(extension, target);
        extension
    }
}
