use fgd_facts::{Expr, ExprId, Lexeme, Namespace, ScopeId, Span, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::blocks::changes_self;
use super::macros::{set_value_field, symbol_name};
use super::rspec::EXAMPLES;
use crate::syntax::{Field, Kind, Node};

/// These call the method that their first argument names.
const SENDERS: [&str; 4] = ["send", "public_send", "__send__", "try"];

impl Lowerer<'_> {
    pub(super) fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(method) = node.field(Field::Method) else {
            return self.visit_children(node);
        };
        let name = self.builder.text(method);
        // This stands unless a use is recorded here, which `include`, `new` and their like make none.
        self.builder.lexeme(method, Lexeme::Keyword);
        if let Some(value) = self.special_call(name, node) {
            return value;
        }
        let base = node
            .field(Field::Receiver)
            .map(|receiver| self.visit(receiver));
        let args = self.arguments(node);
        let value = match (base, name) {
            (Some(base), "class") => return self.builder.type_of(base),
            (_, "new") => self.construct(node, method, base, &args),
            _ => self.send(node, method, base, &args),
        };
        if let Some(block) = node.field(Field::Block) {
            self.builder.block_of_call(method, block);
            let receiver = base.unwrap_or_else(|| self.itself());
            match name {
                _ if self.opens_group(name) => self.example_group(node, block, &args),
                "new" => self.block(block, receiver, "initialize"),
                _ => self.block(block, receiver, name),
            }
        } else if changes_self(name) {
            let receiver = base.unwrap_or_else(|| self.itself());
            self.evaluate_block(node, receiver);
        }
        if name == "extend"
            && let Some(object) = base
            && let [module] = args[..]
        {
            let mixin = self.builder.instance(module);
            return self.builder.intersection(mixin, object);
        }
        let built = self.built_by_factory(name, node).unwrap_or_default();
        self.builder.either(value, built)
    }

    /// Lowers a call that declares something, if it is one, and gives its value.
    fn special_call(&mut self, name: &str, node: Node<'_>) -> Option<ExprId> {
        let Some(receiver) = node.field(Field::Receiver) else {
            return self.declares(name, node).then_some(ExprId::UNKNOWN);
        };
        if name == "new" {
            return self.anonymous_type(node);
        }
        let configures_examples = name == "include"
            && self.builder.text(receiver) == "config"
            && self.builder.enclosing_type().is_none();
        if configures_examples {
            self.extend_examples(node);
        } else if !self.hooks_includer(name, node) {
            return None;
        }
        self.visit(receiver);
        Some(ExprId::UNKNOWN)
    }

    fn construct(
        &mut self,
        node: Node<'_>,
        method: Node<'_>,
        base: Option<ExprId>,
        args: &[ExprId],
    ) -> ExprId {
        let class = base.unwrap_or_else(|| self.itself());
        // The use of the constant becomes the call, as with `new Name` elsewhere.
        let written = node.field(Field::Receiver).map(Node::kind);
        if matches!(written, Some(Kind::Constant | Kind::ScopeResolution)) {
            return self.builder.call(class, args);
        }
        let instance = self.builder.instance(class);
        let initialize = self
            .builder
            .quiet_member(instance, "initialize", Namespace::CALL);
        self.builder.record(initialize, method, UseKind::Call);
        self.builder.call(initialize, args);
        instance
    }

    fn send(
        &mut self,
        node: Node<'_>,
        method: Node<'_>,
        base: Option<ExprId>,
        mut args: &[ExprId],
    ) -> ExprId {
        let list = node.field(Field::Arguments);
        if method.kind() == Kind::Super && base.is_none() {
            let overridden = self.overridden(method);
            // With no arguments written, `super` passes on those of the method.
            let passed_on = [self.builder.expr(Expr::Spread)];
            return self
                .builder
                .call(overridden, if list.is_some() { args } else { &passed_on });
        }
        let mut name = method.span();
        if let Some(first) = list.and_then(Node::first_child)
            && first.kind() == Kind::Symbol
            && SENDERS.contains(&self.builder.text(method))
        {
            name = symbol_name(first);
            args = &args[1..];
        }
        let callee = match base {
            Some(base) => self.builder.member(base, name, Namespace::CALL),
            None => self.own_method(name),
        };
        self.builder.call(callee, args)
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
            "described_class" if self.group.described.is_known() => {
                let instance = self.builder.instance(self.group.described);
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
            if target
                .field(Field::Receiver)
                .is_some_and(|base| base.kind() == Kind::Itself)
            {
                self.hidden_field(&set_value_field(self.builder.text(name)), value);
            }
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
        if self.frame.block_self.is_known() {
            let method = self
                .builder
                .quiet_member(self.frame.block_self, text, Namespace::CALL);
            callee = self.builder.either(method, callee);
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
