//! Properties and local variables.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::types::is_type;
use crate::syntax::{Kind, Node};

/// The delegates that give a value of their type argument, each with its library's package.
const INJECTING_DELEGATES: [(&str, &str); 4] = [
    ("viewModels", "androidx."),
    ("activityViewModels", "androidx.fragment"),
    ("viewModel", "org.koin"),
    ("inject", "org.koin"),
];

impl Lowerer<'_> {
    pub(super) fn property(&mut self, node: Node<'_>) {
        let Some(target) = node
            .children()
            .find(|part| matches!(part.kind(), Kind::Variable | Kind::Variables))
        else {
            return;
        };
        let home = self.builder.scope();
        let is_local = self.builder.facts()[home].kind.is_local();
        let name = if is_local {
            None
        } else {
            target.child(Kind::Identifier)
        };
        let Some(name) = name else {
            let value = self.initial_value(node, target, ExprId::UNKNOWN);
            return self.bind(target, node.end(), value, node);
        };
        let outer = self.builder.open_block(node);
        let generics = self.type_parameters(node);
        let scope = self.enter_extension(node, name, &generics).unwrap_or(home);
        let inner = self.builder.set_scope(scope);
        let kind = if self.builder.facts()[scope].kind == ScopeKind::Members {
            DeclKind::Field
        } else {
            DeclKind::Variable
        };
        let decl = self.declare(kind, name, node);
        self.builder.body_starts(decl, target.end());
        self.builder.set_scope(inner);
        let ty = self.type_in(target);
        let value = self.initial_value(node, target, ty);
        self.builder.decl(decl).ty = ty;
        self.builder.decl(decl).value = value;
        self.builder.set_scope(scope);
        self.finish_property(decl, node);
        self.builder.set_scope(outer);
        self.publish(decl);
    }

    /// Gives a property the accessors that Java calls it by.
    pub(super) fn finish_property(&mut self, property: DeclId, node: Node<'_>) {
        self.builder.decl(property).namespace = namespace_of_variable(node);
        let decl = &self.builder.facts()[property];
        // A private property has none, so `fun getPath()` may stand beside `private var path`.
        if decl.kind == DeclKind::Field && !decl.flags.contains(Flags::PRIVATE) {
            self.accessors(
                property,
                node.child(Kind::Stored)
                    .is_some_and(|keyword| self.builder.text(keyword) == "var"),
            );
        }
    }

    /// What the initialiser, the delegate or the getter gives.
    fn initial_value(&mut self, node: Node<'_>, target: Node<'_>, ty: ExprId) -> ExprId {
        node.children()
            .filter(|part| part.start() >= target.end())
            .fold(ExprId::UNKNOWN, |so_far, part| {
                let value = match part.kind() {
                    Kind::Delegate => {
                        let delegate = self.visit_optional(part.first_child());
                        self.injected_value(delegate)
                            .unwrap_or_else(|| self.builder.invoke(delegate, "getValue", &[]))
                    }
                    Kind::Accessor => {
                        let outer = self.builder.open_block(part);
                        let assigned = part
                            .child(Kind::Identifier)
                            .map(|name| self.builder.text(name));
                        assigned
                            .into_iter()
                            .chain(["field"])
                            .for_each(|name| _ = self.builder.local(name, 0, ty, so_far));
                        let value = self.visit_optional(
                            part.child(Kind::FunctionBody).and_then(Node::first_child),
                        );
                        self.builder.set_scope(outer);
                        value
                    }
                    Kind::Lambda if ty.is_known() => {
                        let lambda = self.lambda(part);
                        let expected = self.builder.instance(ty);
                        self.builder.expect(lambda.value, expected);
                        self.give_receiver(&lambda);
                        lambda.value
                    }
                    _ => self.visit(part),
                };
                self.builder.either(so_far, value)
            })
    }

    /// `by viewModels<CartModel>()` gives a `CartModel`.
    fn injected_value(&mut self, delegate: ExprId) -> Option<ExprId> {
        let facts = self.builder.facts();
        let Expr::Call { callee, .. } = facts[delegate] else {
            return None;
        };
        let Expr::Apply { args, .. } = facts[callee] else {
            return None;
        };
        let name = facts.callee_name(delegate);
        let (_, library) = INJECTING_DELEGATES.iter().find(|known| known.0 == name)?;
        facts
            .specifiers()
            .find(|specifier| specifier.text().starts_with(library))?;
        let ty = *facts.list(args).first()?;
        Some(self.builder.instance(ty))
    }

    /// Binds `name: Type` or `(first, second)`.
    pub(super) fn bind(&mut self, target: Node<'_>, from: u32, value: ExprId, whole: Node<'_>) {
        if target.kind() == Kind::Variables {
            for (index, part) in target.children().enumerate() {
                let component = self
                    .builder
                    .invoke(value, &format!("component{}", index + 1), &[]);
                self.bind(part, from, component, part);
            }
        } else if let Some(name) = target.child(Kind::Identifier) {
            let ty = self.type_in(target);
            self.variable(self.builder.text(name), from, ty, value, whole);
        }
    }

    pub(super) fn variable(
        &mut self,
        name: &str,
        from: u32,
        ty: ExprId,
        value: ExprId,
        written: Node<'_>,
    ) -> DeclId {
        let decl = self.builder.local(name, from, ty, value);
        self.builder.decl(decl).namespace = namespace_of_variable(written);
        decl
    }
}

/// `val job = job()` is common: a variable hides a function of its name only if it holds one.
fn namespace_of_variable(written: Node<'_>) -> Namespace {
    let mut ty = written
        .child(Kind::Variable)
        .unwrap_or(written)
        .children()
        .find(is_type);
    while let Some(wrapper) = ty.filter(|ty| ty.kind() == Kind::TypeWrapper) {
        ty = wrapper.children().find(is_type);
    }
    let holds_function = ty.is_some_and(|ty| ty.kind() == Kind::FunctionType)
        || written.has(Kind::Lambda)
        || written.has(Kind::Reference);
    if holds_function {
        Namespace::TERM
    } else {
        Namespace::VALUE
    }
}
