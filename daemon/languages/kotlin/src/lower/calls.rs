//! Calls, and the lambdas whose receivers and parameters they decide.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, Special};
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

impl<'s> Lowerer<'s> {
    pub(super) fn call_expression(&mut self, node: Node<'_>) -> ExprId {
        let trailing = node
            .child(Kind::TrailingLambda)
            .and_then(|wrapper| wrapper.child(Kind::Lambda));
        // The grammar reads `f(x) { … }` as a call of `f(x)`.
        let is_split =
            |inner: &Node<'_>| inner.kind() == Kind::Call && !inner.has(Kind::TrailingLambda);
        let head = node
            .first_child()
            .filter(|inner| trailing.is_some() && !node.has(Kind::Arguments) && is_split(inner));
        let head = head.unwrap_or(node);
        let mut callee = head.first_child().map_or(ExprId::UNKNOWN, |callee| {
            self.named(callee, Namespace::CALL)
        });
        let is_named = head
            .first_child()
            .is_some_and(|name| matches!(name.kind(), Kind::Identifier | Kind::Navigation));
        let class = match self.builder.facts()[callee] {
            Expr::Either(_, class)
                if is_named
                    && self
                        .builder
                        .facts()
                        .last_name(class)
                        .starts_with(char::is_uppercase) =>
            {
                class
            }
            _ => match self
                .builder
                .facts()
                .last_name(callee)
                .strip_prefix("to")
                .and_then(converted_type)
            {
                Some(converted) => self.builder.builtin(converted, &[]),
                None => ExprId::UNKNOWN,
            },
        };
        if let Some(list) = head.child(Kind::TypeArguments) {
            callee = self.with_type_arguments(callee, list);
        }
        // A class from outside the project is known by its name alone.
        let call = self.call(callee, head.child(Kind::Arguments), trailing);
        let made = self.builder.instance(class);
        self.builder.either(call, made)
    }

    pub(super) fn call<'t>(
        &mut self,
        callee: ExprId,
        list: Option<Node<'t>>,
        trailing: Option<Node<'t>>,
    ) -> ExprId {
        let mut written = self.written_arguments(list);
        written.extend(trailing.map(|lambda| (Some(Special::LastParameter.text()), lambda)));
        let mut args = Vec::new();
        let mut lambdas = Vec::new();
        for (name, node) in written {
            let lambda = (node.kind() == Kind::Lambda).then(|| self.lambda(node));
            let value = lambda
                .as_ref()
                .map_or_else(|| self.visit(node), |lambda| lambda.value);
            args.push(self.builder.argument(name, value));
            lambdas.extend(lambda);
        }
        let call = self.builder.call(callee, &args);
        lambdas.iter().for_each(|lambda| self.give_receiver(lambda));
        call
    }

    /// The keyword and the value of each argument in `list`.
    pub(super) fn written_arguments<'t>(
        &self,
        list: Option<Node<'t>>,
    ) -> Vec<(Option<&'s str>, Node<'t>)> {
        let split = |argument: Node<'t>| {
            let keyword = if argument.has(Kind::Equals) {
                argument.first_child()
            } else {
                None
            };
            Some((
                keyword.map(|name| self.builder.text(name)),
                argument.last_child()?,
            ))
        };
        list.into_iter()
            .flat_map(Node::children)
            .filter_map(split)
            .collect()
    }

    /// Gives a lambda the receiver of the function type that is expected of it.
    pub(super) fn give_receiver(
        &mut self,
        &Lambda {
            function,
            extension,
            this,
            ..
        }: &Lambda,
    ) {
        let receiver = self.builder.quiet_member(
            self.builder.facts()[function].expected,
            RECEIVER,
            Namespace::VALUE,
        );
        let receiver_type = self.builder.type_of(receiver);
        self.builder.decl(extension).ty = self
            .builder
            .either(receiver_type, self.builder.facts()[extension].ty);
        self.builder.decl(this).value = self
            .builder
            .either(receiver, self.builder.facts()[this].value);
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> Lambda {
        let outer_this = self.this(node);
        let extension = self.builder.binding(DeclKind::Extension, "<lambda>");
        self.builder.decl(extension).ty = self.builder.expr(Expr::Nothing);
        let function = self.builder.binding(DeclKind::Function, "");
        let outer = self.builder.open_body(extension, node);
        self.builder.open_body(function, node);
        let this = self.builder.local("this", 0, ExprId::UNKNOWN, outer_this);
        let params: Vec<_> = match node.child(Kind::LambdaParameters) {
            Some(list) => list
                .children()
                .map(|param| self.lambda_parameter(param))
                .collect(),
            None => {
                let it = self.builder.binding(DeclKind::Parameter, "it");
                self.builder.decl(it).flags = Flags::OPTIONAL;
                vec![it]
            }
        };
        self.builder.set_params(function, &params);
        let last = self.statements(node);
        self.builder.returns(last);
        self.builder.set_scope(outer);
        Lambda {
            value: self.builder.expr(Expr::Decl(function)),
            function,
            extension,
            this,
        }
    }

    fn lambda_parameter(&mut self, node: Node<'_>) -> DeclId {
        let param = self.builder.binding(DeclKind::Parameter, "");
        self.builder.decl(param).ty = self.type_in(node);
        let value = self.builder.expr(Expr::Decl(param));
        match node.child(Kind::Identifier) {
            Some(name) => {
                self.builder.decl(param).name = self.builder.sym(self.builder.text(name));
                self.builder.lexeme(name, Lexeme::Local);
            }
            None => self.bind(node, node.end(), value, node),
        }
        param
    }

    pub(super) fn this(&mut self, node: Node<'_>) -> ExprId {
        self.builder
            .quiet_name("this", node.start(), Namespace::VALUE)
    }
}

/// What `toInt()` and its like give, whatever they are called on.
fn converted_type(name: &str) -> Option<&'static str> {
    ["Int", "Long", "Float", "Double", "String"]
        .into_iter()
        .find(|ty| *ty == name)
}
