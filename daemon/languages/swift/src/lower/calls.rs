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
        if list.is_none()
            && let Some(inner) = head.child(Kind::CallSuffix)
            && !inner.has(Kind::Lambda)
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
        if let Some(labels) = list
            && let Some(first) = labels.first_child()
            && first.field(Field::ReferenceSpecifier).is_some()
        {
            self.builder.lexeme(labels, Lexeme::Label);
            return self.named(head, LABELLED);
        }
        let arguments = self.arguments(list, suffix);
        if list.is_some_and(|list| self.builder.text(list).starts_with('[')) {
            return self.subscript(head, &arguments);
        }
        let callee = self.callee(head, &arguments);
        let call = self.apply_arguments(callee, &arguments);
        self.call_result(callee, call, &arguments)
    }

    /// `items[0]`, or `items[1...]`, which has the type of `items`.
    fn subscript(&mut self, head: Node<'_>, arguments: &[Argument<'s, '_>]) -> ExprId {
        let base = self.named(head, Namespace::VALUE);
        let index = arguments
            .first()
            .map_or("", |&(_, index)| self.builder.text(index));
        let is_slice = index.contains("...") || index.contains("..<");
        let callee = self
            .builder
            .quiet_member(base, "subscript", Namespace::CALL);
        let element = self.apply_arguments(callee, arguments);
        if is_slice { base } else { element }
    }

    fn callee(&mut self, head: Node<'_>, arguments: &[Argument<'s, '_>]) -> ExprId {
        let has_labels = arguments
            .iter()
            .any(|(label, _)| label.is_some_and(|label| !label.starts_with('<')));
        // `[Cart]()` and `[String: Cart]()`.
        let collection = match head.kind() {
            Kind::Array => "Array",
            Kind::Dictionary => "Dictionary",
            _ if has_labels => return self.named(head, LABELLED),
            _ => return self.named(head, Namespace::CALL),
        };
        let types = self.visit_each(head);
        self.builder.builtin(collection, &types)
    }

    fn call_result(
        &mut self,
        callee: ExprId,
        call: ExprId,
        arguments: &[Argument<'s, '_>],
    ) -> ExprId {
        let name = self.builder.facts().last_name(callee);
        // `type(of: self)`
        if name == "type"
            && let Some((Some("of"), value)) = arguments.first()
            && value.kind() == Kind::SelfValue
        {
            return self.own_type();
        }
        if name == Special::Constructor.text()
            && let Expr::Member { base, .. } = self.builder.facts()[callee]
        {
            return self.builder.instance(base);
        }
        // A type from outside the project is known by its name alone.
        if name.starts_with(char::is_uppercase) {
            let made = self.builder.instance(callee);
            return self.builder.either(call, made);
        }
        call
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
