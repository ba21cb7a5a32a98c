//! Calls and subscripts, which share their syntax.

use fgd_facts::{Expr, ExprId, Lexeme, Namespace, Special};
use fgd_syntax::Lowering;

use super::{LABELLED, Lowerer};
use crate::syntax::{Field, Kind, Node};

/// The label of an argument, and its value.
type Argument<'s, 't> = (Option<&'s str>, Node<'t>);

impl<'s> Lowerer<'s> {
    pub(super) fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(mut head), Some(suffix)) = (node.first_child(), node.child(Kind::CallSuffix))
        else {
            return self.visit_children(node);
        };
        let mut list = suffix.child(Kind::Arguments);
        // The grammar may read `f(x) { … }` as a call of `f(x)`.
        if let Some(inner) = head
            .child(Kind::CallSuffix)
            .filter(|inner| list.is_none() && !inner.has(Kind::Lambda))
        {
            head = head.first_child().unwrap_or(head);
            list = inner.child(Kind::Arguments);
        }
        if self.builder.text(head) == "defer" {
            self.builder.lexeme(head, Lexeme::Keyword);
            return self.visit_optional(
                suffix
                    .child(Kind::Lambda)
                    .and_then(|block| block.child(Kind::Statements)),
            );
        }
        // `total(of:)` names a function without calling it.
        if list
            .and_then(Node::first_child)
            .is_some_and(|first| first.field(Field::ReferenceSpecifier).is_some())
        {
            list.inspect(|&labels| self.builder.lexeme(labels, Lexeme::Label));
            return self.named(head, LABELLED);
        }
        let arguments = self.arguments(list, suffix);
        if list.is_some_and(|list| self.builder.text(list).starts_with('[')) {
            let base = self.named(head, Namespace::VALUE);
            let is_slice = arguments.first().is_some_and(|(_, index)| {
                ["...", "..<"]
                    .iter()
                    .any(|range| self.builder.text(*index).contains(range))
            });
            let callee = self
                .builder
                .quiet_member(base, "subscript", Namespace::CALL);
            let element = self.apply_arguments(callee, &arguments);
            return if is_slice { base } else { element };
        }
        let has_labels = arguments
            .iter()
            .any(|(label, _)| label.is_some_and(|label| !label.starts_with('<')));
        let callee = match head.kind() {
            // `[Cart]()` and `[String: Cart]()`.
            Kind::Array | Kind::Dictionary => {
                let types = self.visit_each(head);
                self.builder.builtin(
                    if head.kind() == Kind::Array {
                        "Array"
                    } else {
                        "Dictionary"
                    },
                    &types,
                )
            }
            _ => self.named(
                head,
                if has_labels {
                    LABELLED
                } else {
                    Namespace::CALL
                },
            ),
        };
        let call = self.apply_arguments(callee, &arguments);
        match (
            self.builder.facts().last_name(callee),
            self.builder.facts()[callee],
        ) {
            ("type", _)
                if arguments.first().is_some_and(|(label, value)| {
                    *label == Some("of") && value.kind() == Kind::SelfValue
                }) =>
            {
                self.own_type()
            }
            (name, Expr::Member { base, .. }) if name == Special::Constructor.text() => {
                self.builder.instance(base)
            }
            // A type from outside the project is known by its name alone.
            (name, _) if name.starts_with(char::is_uppercase) => {
                let made = self.builder.instance(callee);
                self.builder.either(call, made)
            }
            _ => call,
        }
    }

    fn arguments<'t>(&self, list: Option<Node<'t>>, suffix: Node<'t>) -> Vec<Argument<'s, 't>> {
        let written = list
            .into_iter()
            .flat_map(Node::children)
            .filter_map(|argument| {
                let label = argument.child(Kind::Label);
                Some((
                    label.map(|label| self.name_at(label)),
                    argument
                        .children()
                        .find(|value| value.is_field(Field::Value))?,
                ))
            });
        let mut arguments: Vec<_> = written.collect();
        let mut label = Special::LastParameter.text();
        for part in suffix.children() {
            match part.kind() {
                Kind::Identifier => label = self.name_at(part),
                Kind::Lambda => arguments.push((Some(label), part)),
                _ => {}
            }
        }
        arguments
    }

    /// An argument like `.name` takes its type from the parameter, so it is lowered after the call
    /// is made.
    fn apply_arguments(&mut self, callee: ExprId, arguments: &[Argument<'s, '_>]) -> ExprId {
        let needs_context = |this: &Self, node: Node<'_>| {
            let text = this
                .builder
                .text(node)
                .trim_start_matches(['[', '('])
                .trim_start();
            text.starts_with(['.', ']', ':'])
                || (node.kind() == Kind::Ternary && text.contains(" ."))
        };
        let mut values = Vec::with_capacity(arguments.len());
        for (position, &(label, node)) in arguments.iter().enumerate() {
            let value = if needs_context(self, node) {
                ExprId::UNKNOWN
            } else {
                self.visit(node)
            };
            // Which parameter the first of several trailing closures goes to is not written.
            let is_loose =
                label == Some(Special::LastParameter.text()) && position + 1 < arguments.len();
            values.push(if is_loose {
                self.builder.expr(Expr::Spread)
            } else {
                self.builder.argument(label, value)
            });
        }
        let call = self.builder.call(callee, &values);
        for (index, &(_, node)) in (0..u16::MAX).zip(arguments) {
            if needs_context(self, node) {
                let expected = self.builder.expr(Expr::Argument { call, index });
                self.visit_expecting(node, expected);
            }
        }
        call
    }
}
