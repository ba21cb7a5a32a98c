//! Calls, and the lambdas whose receivers and parameters they decide.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Meaning};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::types::RECEIVER;
use crate::syntax::{Kind, Node};

/// A lambda that does not yet know what is expected of it.
pub(super) struct Lambda {
    pub value: ExprId,
    function: DeclId,
    /// An extension around the body, through which bare names find the receiver's members.
    extension: DeclId,
    this: DeclId,
}

impl Lowerer<'_> {
    pub(super) fn call_expression(&mut self, node: Node<'_>) -> ExprId {
        let trailing = node.child(Kind::TrailingLambda).and_then(|wrapper| wrapper.child(Kind::Lambda));
        // The grammar reads `f(x) { … }` as a call of `f(x)`.
        let is_split = |inner: &Node<'_>| inner.kind() == Kind::Call && !inner.has(Kind::TrailingLambda);
        let head =
            node.first_child().filter(|inner| trailing.is_some() && !node.has(Kind::Arguments) && is_split(inner));
        let head = head.unwrap_or(node);
        let mut callee = head.first_child().map_or(ExprId::UNKNOWN, |callee| self.named(callee, Meaning::CALL));
        let is_named =
            head.first_child().is_some_and(|name| matches!(name.kind(), Kind::Identifier | Kind::Navigation));
        let class = match self.b.facts()[callee] {
            Expr::Either(_, class) if is_named && self.b.facts().last_name(class).starts_with(char::is_uppercase) => {
                class
            }
            _ => match self.b.facts().last_name(callee).strip_prefix("to").and_then(converted_type) {
                Some(converted) => self.b.builtin(converted, &[]),
                None => ExprId::UNKNOWN,
            },
        };
        if let Some(list) = head.child(Kind::TypeArguments) {
            callee = self.with_type_arguments(callee, list);
        }
        // A class from outside the project is known by its name alone.
        let (call, made) = (self.call(callee, head.child(Kind::Arguments), trailing), self.b.instance(class));
        self.b.either(call, made)
    }

    pub(super) fn call<'t>(&mut self, callee: ExprId, list: Option<Node<'t>>, trailing: Option<Node<'t>>) -> ExprId {
        let written = list.into_iter().flat_map(Node::children).filter_map(|argument| {
            let name = argument.first_child().filter(|_| argument.has(Kind::Equals));
            Some((name.map(|name| self.b.text(name)), argument.children().last()?))
        });
        let mut written: Vec<_> = written.collect();
        written.extend(trailing.map(|lambda| (Some("<last>"), lambda)));
        let (mut args, mut lambdas) = (Vec::new(), Vec::new());
        for (name, node) in written {
            let lambda = (node.kind() == Kind::Lambda).then(|| self.lambda(node));
            let value = lambda.as_ref().map_or_else(|| self.visit(node), |lambda| lambda.value);
            args.push(self.b.argument(name, value));
            lambdas.extend(lambda);
        }
        let call = self.b.call(callee, &args);
        lambdas.iter().for_each(|lambda| self.give_receiver(lambda));
        call
    }

    /// Gives a lambda the receiver of the function type that is expected of it.
    pub(super) fn give_receiver(&mut self, &Lambda { function, extension, this, .. }: &Lambda) {
        let receiver = self.b.quiet_member(self.b.facts()[function].expected, RECEIVER, Meaning::VALUE);
        let receiver_type = self.b.type_of(receiver);
        self.b.decl(extension).ty = self.b.either(receiver_type, self.b.facts()[extension].ty);
        self.b.decl(this).value = self.b.either(receiver, self.b.facts()[this].value);
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> Lambda {
        let outer_this = self.this(node);
        let extension = self.b.binding(DeclKind::Extension, "<lambda>");
        self.b.decl(extension).ty = self.b.expr(Expr::Nothing);
        let function = self.b.binding(DeclKind::Function, "");
        let outer = self.b.open_body(extension, node);
        self.b.open_body(function, node);
        let this = self.b.local("this", 0, ExprId::UNKNOWN, outer_this);
        let params: Vec<_> = match node.child(Kind::LambdaParameters) {
            Some(list) => list.children().map(|param| self.lambda_parameter(param)).collect(),
            None => {
                let it = self.b.binding(DeclKind::Parameter, "it");
                self.b.decl(it).flags = Flags::OPTIONAL;
                vec![it]
            }
        };
        self.b.set_params(function, &params);
        let last = self.statements(node);
        self.b.returns(last);
        self.b.set_scope(outer);
        Lambda { value: self.b.expr(Expr::Decl(function)), function, extension, this }
    }

    fn lambda_parameter(&mut self, node: Node<'_>) -> DeclId {
        let param = self.b.binding(DeclKind::Parameter, "");
        self.b.decl(param).ty = self.type_in(node);
        let value = self.b.expr(Expr::Decl(param));
        match node.child(Kind::Identifier) {
            Some(name) => self.b.decl(param).name = self.b.sym(self.b.text(name)),
            None => self.bind(node, node.end(), value, node),
        }
        param
    }

    pub(super) fn this(&mut self, node: Node<'_>) -> ExprId {
        self.b.quiet_name("this", node.start(), Meaning::VALUE)
    }
}

/// What `toInt()` and its like give, whatever they are called on.
fn converted_type(name: &str) -> Option<&'static str> {
    ["Int", "Long", "Float", "Double", "String"].into_iter().find(|ty| *ty == name)
}
