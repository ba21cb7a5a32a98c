//! Functions, extensions and parameters.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeId, ScopeKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::types::is_type;
use crate::syntax::{Field, Kind, Node};

/// Kotlin has no macros, so only an import looks for a name in this position.
const IMPORTED: Namespace = Namespace::MACRO;

impl Lowerer<'_> {
    pub(super) fn function(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let home = self.builder.scope();
        let outer = self.builder.open_block(node);
        let generics = self.type_parameters(node);
        let scope = self.enter_extension(node, name, &generics).unwrap_or(home);
        let inner = self.builder.set_scope(scope);
        let kind = if self.builder.facts()[scope].kind == ScopeKind::Members {
            DeclKind::Method
        } else {
            DeclKind::Function
        };
        let decl = self.declare(kind, name, node);
        self.builder.decl(decl).namespace = Namespace::empty();
        // A hidden declaration is kept for old binaries only, so its replacement is the one that
        // calls find.
        let mut annotations = self.annotations_of(node, name).iter();
        let is_hidden = annotations.any(|annotation| {
            self.builder
                .text(annotation.span)
                .contains("DeprecationLevel.HIDDEN")
        });
        self.builder
            .decl(decl)
            .namespace
            .set(Namespace::CALL, !is_hidden);
        self.builder
            .decl(decl)
            .flags
            .set(Flags::ABSTRACT, !node.has(Kind::FunctionBody));
        self.builder.set_generics(decl, &generics);
        self.builder.set_scope(inner);
        self.signature_and_body(decl, node);
        self.builder.set_scope(outer);
        if !is_hidden {
            self.publish(decl);
        }
    }

    /// Lets Java call a top-level declaration, and lets an import name it if it is in an extension.
    pub(super) fn publish(&mut self, decl: DeclId) {
        if self.builder.scope() != ScopeId::FILE {
            return;
        }
        let facts = self.builder.facts();
        let owner = &facts[facts[facts[decl].scope].owner];
        let receiver = (owner.kind == DeclKind::Extension).then_some(owner.ty);
        let name = facts.text(facts[decl].name).to_owned();
        if receiver.is_some() && !facts[decl].flags.contains(Flags::PRIVATE) {
            self.builder.second_name(decl, &name, IMPORTED);
        }
        self.add_to_facade(decl, receiver);
    }

    /// If a receiver type is written before `name`, opens an extension of it and returns the scope
    /// of its members.
    pub(super) fn enter_extension(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        generics: &[ExprId],
    ) -> Option<ScopeId> {
        let receiver = node
            .children()
            .find(is_type)
            .filter(|ty| ty.start() < name.start())?;
        let mut target = self.ty(receiver);
        // A companion's members are those of its class.
        if let (Expr::Member { base, .. }, "Companion") = (
            self.builder.facts()[target],
            self.builder.facts().last_name(target),
        ) {
            target = base;
        }
        let facts = self.builder.facts();
        let written = facts.last_name(target).to_string();
        let is_generic = generics
            .iter()
            .any(|&generic| facts.last_name(generic) == written);
        let extension = self
            .builder
            .binding(DeclKind::Extension, if is_generic { "" } else { &written });
        self.builder.expose(extension, receiver.span(), node.span());
        self.builder.detail(extension).header = receiver.span();
        self.builder.attach(extension, target);
        self.builder.open_body(extension, node);
        let members = self.builder.scope();
        self.builder.open_block(node);
        let this = self.builder.instance(target);
        self.builder.local("this", 0, ExprId::UNKNOWN, this);
        self.builder.local(
            &format!("this@{}", self.builder.text(name)),
            0,
            ExprId::UNKNOWN,
            this,
        );
        Some(members)
    }

    pub(super) fn anonymous_function(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.builder.binding(DeclKind::Function, "");
        self.signature_and_body(decl, node);
        self.builder.expr(Expr::Decl(decl))
    }

    fn signature_and_body(&mut self, decl: DeclId, node: Node<'_>) {
        let outer = self.builder.open_body(decl, node);
        let list = node.child(Kind::Parameters);
        let params = list.map(|list| self.parameters(list)).unwrap_or_default();
        self.builder.set_params(decl, &params);
        let returned = node
            .children()
            .filter(is_type)
            .find(|ty| list.is_some_and(|list| ty.start() > list.start()));
        let returned = returned.map_or(ExprId::UNKNOWN, |ty| self.ty(ty));
        self.builder.decl(decl).ty = returned;
        let body = node.child(Kind::FunctionBody).and_then(Node::first_child);
        let value = self.visit_optional(body);
        if body.is_some_and(|body| body.kind() != Kind::Block) {
            self.builder.returns(value);
        }
        self.builder.set_scope(outer);
    }

    /// The grammar puts a function's parameter modifiers and defaults beside the parameter, and a
    /// class's inside it.
    pub(super) fn parameters(&mut self, list: Node<'_>) -> Vec<DeclId> {
        let mut params: Vec<DeclId> = Vec::new();
        let mut is_vararg = false;
        for part in list.children() {
            match (part.kind(), params.last()) {
                (Kind::Modifiers, _) => is_vararg = self.builder.text(part).contains("vararg"),
                (Kind::Parameter, _) => {
                    let is_vararg =
                        std::mem::take(&mut is_vararg) || self.has_modifier(part, "vararg");
                    params.push(self.parameter(part, is_vararg));
                }
                (_, Some(&param)) => self.default_value(param, part),
                (_, None) => {}
            }
        }
        params
    }

    fn parameter(&mut self, node: Node<'_>, is_vararg: bool) -> DeclId {
        let name = node
            .child(Kind::Identifier)
            .map_or("", |name| self.builder.text(name));
        let ty = self.type_in(node);
        let param = self.variable(name, 0, ty, ExprId::UNKNOWN, node);
        self.builder.decl(param).kind = DeclKind::Parameter;
        if node.has(Kind::Equals)
            && let Some(default) = node.last_child()
        {
            self.default_value(param, default);
        }
        if is_vararg {
            self.builder.decl(param).flags |= Flags::REST;
            let all = self.builder.builtin("Array", &[ty]);
            self.variable(name, node.end(), all, ExprId::UNKNOWN, node);
        }
        param
    }

    fn default_value(&mut self, param: DeclId, default: Node<'_>) {
        self.builder.decl(param).flags |= Flags::OPTIONAL;
        self.visit(default);
    }
}
