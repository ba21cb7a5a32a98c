//! Methods, constructors, lambdas and their parameters.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind, Special};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let is_member = self.builder.facts()[self.builder.scope()].kind == ScopeKind::Members;
        let decl = self.declare(
            if is_member {
                DeclKind::Method
            } else {
                DeclKind::Function
            },
            name,
            node,
        );
        self.builder
            .decl(decl)
            .flags
            .set(Flags::ABSTRACT, node.field(Field::Body).is_none());
        // An explicit implementation is reached through its interface only.
        if node.has(Kind::ExplicitInterface) {
            self.builder.decl(decl).namespace = Namespace::empty();
        }
        self.function(decl, node);
        let first = node.field(Field::Parameters).and_then(Node::first_child);
        if first.is_some_and(|first| self.has_modifier(first, "this")) {
            self.extension_method(decl, node, self.builder.text(name));
        }
    }

    pub(super) fn constructor(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let kind = if self.has_modifier(node, "static") {
            DeclKind::Method
        } else {
            DeclKind::Constructor
        };
        let decl = self.declare(kind, name, node);
        self.builder.decl(decl).namespace = Namespace::empty();
        self.function(decl, node);
    }

    /// `: base(…)` or `: this(…)`.
    pub(super) fn constructor_initializer(&mut self, node: Node<'_>) {
        let Some((class, keyword)) = self.builder.enclosing_type().zip(node.parts().next()) else {
            return;
        };
        let receiver = self.builder.expr(if keyword.kind() == Kind::Base {
            Expr::Super(class)
        } else {
            Expr::This(class)
        });
        let callee = self.builder.constructor_of(receiver, keyword);
        self.call(callee, node.child(Kind::Arguments));
    }

    /// An operator, a conversion, a finaliser or an indexer: no call names these.
    pub(super) fn special_member(&mut self, node: Node<'_>) {
        let decl = self.builder.binding(
            DeclKind::Method,
            if node.kind() == Kind::Indexer {
                "this[]"
            } else {
                ""
            },
        );
        self.function(decl, node);
        if node.has(Kind::Implicit) {
            let to = self.builder.facts()[decl].ty;
            let from = self
                .builder
                .facts()
                .params(decl)
                .next()
                .map(|param| self.builder.facts()[param].ty);
            let own_name = self
                .builder
                .enclosing_type()
                .map(|class| self.builder.facts().text(self.builder.facts()[class].name));
            let is_to_own = own_name
                == node
                    .field(Field::Type)
                    .and_then(|to| self.builder.text(to).split('<').next());
            let marker = self.builder.binding(
                DeclKind::Field,
                if is_to_own {
                    Special::ConvertsFrom.text()
                } else {
                    Special::ConvertsTo.text()
                },
            );
            self.builder.decl(marker).ty = if is_to_own {
                from.unwrap_or_default()
            } else {
                to
            };
        }
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.builder.binding(DeclKind::Function, "");
        let returns_value = self.function(decl, node);
        // What it yields decides between the overloads that take an `Action` and a `Func`.
        let block = node.child(Kind::Block);
        let yields_nothing = !returns_value && block.is_some_and(|block| !ends_by_throwing(block));
        let result = self.builder.facts()[decl].value;
        match (self.has_modifier(node, "async"), yields_nothing) {
            (true, true) => self.builder.decl(decl).value = self.builder.literal("Task"),
            (true, false) => {
                self.builder.decl(decl).value = self.generic_instance("Task`1", result)
            }
            (false, true) => self.builder.decl(decl).ty = self.builder.expr(Expr::Nothing),
            (false, false) => {}
        }
        self.builder.expr(Expr::Decl(decl))
    }

    /// Says whether the function has a `return` with a value.
    pub(super) fn function(&mut self, decl: DeclId, node: Node<'_>) -> bool {
        let outer = self.builder.open_body(decl, node);
        if node.kind() == Kind::Method {
            self.type_parameters(decl, node);
        }
        let params = node
            .field(Field::Parameters)
            .map(|list| self.parameters(list))
            .unwrap_or_default();
        self.builder.set_params(decl, &params);
        let returned = node.field(Field::Returns).or(node.field(Field::Type));
        self.builder.decl(decl).ty = returned.map_or(ExprId::UNKNOWN, |returned| self.ty(returned));
        let is_code = |part: &Node<'_>| {
            [Field::Body, Field::Value, Field::Accessors]
                .into_iter()
                .any(|field| part.is_field(field))
                || matches!(part.kind(), Kind::Block | Kind::ConstructorInitializer)
        };
        let mut wanted = self.builder.facts()[decl].ty;
        if self.has_modifier(node, "async") {
            let task = self.builder.instance(wanted);
            let result = self.builder.quiet_member(task, "Result", Namespace::VALUE);
            wanted = self.builder.type_of(result);
        }
        let around = std::mem::replace(&mut self.returned, wanted);
        let around_returns_value = std::mem::take(&mut self.returns_value);
        for part in node.children().filter(is_code) {
            let value = self.value_of_type(part, wanted);
            self.builder.returns(value);
        }
        self.returned = around;
        self.builder.set_scope(outer);
        std::mem::replace(&mut self.returns_value, around_returns_value)
    }

    pub(super) fn parameters(&mut self, list: Node<'_>) -> Vec<DeclId> {
        if list.kind() == Kind::ImplicitParameter {
            return vec![self.parameter(list, ExprId::UNKNOWN, Flags::empty())];
        }
        let mut params = Vec::new();
        for node in list
            .children()
            .filter(|part| part.kind() == Kind::Parameter)
        {
            self.visit_parts(node, &[Kind::Attributes], &[]);
            let ty = self.type_field(node, Field::Type);
            let flags = if node.has(Kind::Equals) {
                self.visit_optional(node.last_child());
                Flags::OPTIONAL
            } else {
                Flags::empty()
            };
            params.extend(
                node.field(Field::Name)
                    .map(|name| self.parameter(name, ty, flags)),
            );
        }
        // The grammar leaves the parts of a `params` parameter in the list itself.
        if let Some(name) = list.field(Field::Name) {
            let all = self.type_field(list, Field::Type);
            let element = match self.builder.facts()[all] {
                Expr::Apply { args, .. } => self.builder.facts().list(args)[0],
                _ => ExprId::UNKNOWN,
            };
            let rest = self.parameter(name, element, Flags::REST);
            self.builder.decl(rest).value = self.builder.instance(all);
            params.push(rest);
            self.builder
                .local(self.builder.text(name), name.end(), all, ExprId::UNKNOWN);
        }
        params
    }

    fn parameter(&mut self, name: Node<'_>, ty: ExprId, flags: Flags) -> DeclId {
        let param = self
            .builder
            .binding(DeclKind::Parameter, self.builder.text(name));
        self.builder.decl(param).ty = ty;
        self.builder.decl(param).flags = flags;
        param
    }
}

/// Such a block suits any result.
fn ends_by_throwing(block: Node<'_>) -> bool {
    block
        .last_child()
        .is_some_and(|last| last.kind() == Kind::Throw)
}
