use fgd_facts::{Expr, ExprId, Lexeme, Namespace, ScopeId, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::macros::symbol_name;
use super::rspec::EXAMPLES;
use crate::syntax::{Field, Kind, Node};

/// These call the method that their first argument names.
const SENDERS: [&str; 4] = ["send", "public_send", "__send__", "try"];

impl Lowerer<'_> {
    pub(super) fn call(&mut self, node: Node<'_>) -> ExprId {
        let (receiver, Some(method)) = (node.field(Field::Receiver), node.field(Field::Method))
        else {
            return self.visit_children(node);
        };
        let name = self.builder.text(method);
        // This stands unless a use is recorded here, which `include`, `new` and their like make
        // none.
        self.builder.lexeme(method, Lexeme::Keyword);
        if receiver.is_none() && self.declares(name, node) {
            return ExprId::UNKNOWN;
        }
        let receiver_text = receiver.map(|receiver| self.builder.text(receiver));
        if name == "include"
            && receiver_text == Some("config")
            && self.builder.enclosing_type().is_none()
        {
            self.visit_optional(receiver);
            self.extend_examples(node);
            return ExprId::UNKNOWN;
        }
        if self.hooks_includer(name, node) {
            self.visit_optional(receiver);
            return ExprId::UNKNOWN;
        }
        self.in_examples |= matches!(
            name,
            "describe" | "shared_examples" | "shared_context" | "shared_examples_for"
        );
        let base = receiver.map(|receiver| self.visit(receiver));
        let mut args = self.arguments(node);
        if name == "describe" {
            self.describe(node, args.first().copied().unwrap_or_default());
        }
        let first = node.field(Field::Arguments).and_then(Node::first_child);
        let sent = first.filter(|first| first.kind() == Kind::Symbol && SENDERS.contains(&name));
        let method_name = sent.map_or(method.span(), symbol_name);
        args.drain(..usize::from(sent.is_some()));
        let callee = match (base, name) {
            _ if method.kind() == Kind::Super => {
                // With no arguments written, `super` passes on those of the method.
                args.extend(
                    node.field(Field::Arguments)
                        .is_none()
                        .then(|| self.builder.expr(Expr::Spread)),
                );
                self.overridden(method)
            }
            (Some(base), "class") => return self.builder.type_of(base),
            // The use of the constant becomes the call, as with `new Name` elsewhere.
            (Some(class), "new")
                if receiver.is_some_and(|class| {
                    matches!(class.kind(), Kind::Constant | Kind::ScopeResolution)
                }) =>
            {
                class
            }
            (_, "new") => {
                let instance = base.unwrap_or_else(|| self.itself());
                let instance = self.builder.instance(instance);
                let initialize = self
                    .builder
                    .quiet_member(instance, "initialize", Namespace::CALL);
                self.builder.record(initialize, method, UseKind::Call);
                self.builder.call(initialize, &args);
                node.fields(Field::Block)
                    .for_each(|block| self.block(block, instance, "initialize"));
                return instance;
            }
            (Some(base), _) => self.builder.member(base, method_name, Namespace::CALL),
            (None, _) => self.own_method(method_name),
        };
        let call = self.builder.call(callee, &args);
        if let Some(block) = node.field(Field::Block) {
            self.builder.block_of_call(method, block);
            let receiver = base.unwrap_or_else(|| self.itself());
            self.block(
                block,
                receiver,
                if name == "new" { "initialize" } else { name },
            );
        }
        call
    }

    /// A name that is no variable, with neither receiver nor arguments.
    pub(super) fn bare_call(&mut self, name: Node<'_>) -> ExprId {
        self.builder.lexeme(name, Lexeme::Keyword);
        let (callee, args) = match self.builder.text(name) {
            "new" if self.frame.self_is_class => (self.itself(), Vec::new()),
            "module_function" if self.builder.enclosing_type().is_some() => {
                self.extend_with_itself();
                return ExprId::UNKNOWN;
            }
            "described_class" if self.described.is_known() => {
                let instance = self.builder.instance(self.described);
                return self.builder.type_of(instance);
            }
            "super" => (self.overridden(name), vec![self.builder.expr(Expr::Spread)]),
            _ => (self.own_method(name.span()), Vec::new()),
        };
        self.builder.call(callee, &args)
    }

    /// `receiver.name = value`.
    pub(super) fn setter_call(&mut self, target: Node<'_>, value: ExprId) {
        let base = self.visit_field(target, Field::Receiver);
        if let Some(name) = target.field(Field::Method) {
            let setter = self.builder.quiet_member(
                base,
                &format!("{}=", self.builder.text(name)),
                Namespace::CALL,
            );
            self.builder.record(setter, name, UseKind::Call);
            self.builder.call(setter, &[value]);
        }
    }

    /// A method of `self`, or one defined at the top level. Unlike a constant it is not looked for
    /// in outer modules.
    fn own_method(&mut self, name: Span) -> ExprId {
        let text = self.builder.text(name);
        let mut holders = Vec::new();
        if self.builder.enclosing_type().is_some() {
            holders.extend(self.frame.self_may_be_instance.then(|| self.builder.this()));
            holders.push(self.itself());
        }
        let sees_helpers = self.in_examples && self.frame.method.is_empty();
        let mut callee = if holders.is_empty() || sees_helpers {
            self.builder.quiet_name(text, name.start, Namespace::CALL)
        } else {
            holders.push(self.builder.expr(Expr::Module(ScopeId::FILE)));
            ExprId::UNKNOWN
        };
        if self.in_examples {
            let examples = self
                .builder
                .quiet_name(EXAMPLES, name.start, Namespace::TYPE);
            holders.extend(Some(self.helpers).filter(|helpers| helpers.is_known()));
            holders.push(self.builder.instance(examples));
        } else if holders.is_empty() && !self.is_view {
            holders.push(self.builder.literal("Object"));
        }
        for holder in holders {
            let method = self.builder.quiet_member(holder, text, Namespace::CALL);
            callee = self.builder.either(callee, method);
        }
        self.builder.record(callee, name, UseKind::Call)
    }

    fn overridden(&mut self, keyword: Node<'_>) -> ExprId {
        let above = self
            .builder
            .enclosing_type()
            .map_or(ExprId::UNKNOWN, |class| {
                self.builder.expr(Expr::Super(class))
            });
        let above = if self.frame.self_is_class {
            self.builder.type_of(above)
        } else {
            above
        };
        let method = self
            .builder
            .quiet_member(above, self.frame.method, Namespace::CALL);
        self.builder.record(method, keyword, UseKind::Call)
    }

    pub(super) fn itself(&mut self) -> ExprId {
        let this = self.builder.this();
        if self.frame.self_is_class {
            self.builder.type_of(this)
        } else {
            this
        }
    }

    /// Keywords may be keyword arguments or one hash, so from the first of them on the count is
    /// open.
    fn arguments(&mut self, call: Node<'_>) -> Vec<ExprId> {
        let mut args = Vec::new();
        for argument in call
            .field(Field::Arguments)
            .into_iter()
            .flat_map(Node::children)
        {
            let value = self.visit(argument);
            match argument.kind() {
                Kind::BlockArgument => {}
                Kind::Splat => args.push(self.builder.expr(Expr::Spread)),
                Kind::Pair => args.extend([self.builder.expr(Expr::Spread), value]),
                _ => args.push(value),
            }
        }
        args
    }
}
