//! The calls that declare something: `require`, `include`, `attr_reader` and their like.

use fgd_facts::{
    DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind, Span, Specifier, UseKind,
};
use fgd_syntax::Lowering;

use super::{Frame, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Lowers a call with no receiver if it is one of these.
    pub(super) fn declares(&mut self, method: &str, call: Node<'_>) -> bool {
        let mut arguments = call
            .field(Field::Arguments)
            .into_iter()
            .flat_map(Node::children);
        match method {
            "require" | "require_relative" | "autoload" => {
                return self.require(method, arguments.last());
            }
            "it" | "test" | "specify" | "scenario" => return self.example(call),
            "let" | "let!" | "subject" if self.in_examples => return self.memoised_helper(call),
            "include"
                if self.in_examples
                    && self.builder.facts()[self.builder.scope()].kind.is_local() =>
            {
                arguments.for_each(|module| self.include_in_examples(module))
            }
            // At the top level it gives every object the module's methods, and so every example.
            "include"
                if self.builder.enclosing_type().is_none() && self.frame.method.is_empty() =>
            {
                self.extend_examples(call)
            }
            "factory" if self.builder.enclosing_type().is_none() => {
                return self.define_factory(call);
            }
            "before" | "around" if self.in_examples => return self.example_hook(call),
            _ if self.builder.facts()[self.builder.scope()].kind != ScopeKind::Members => {
                return false;
            }
            "include" | "prepend" | "extend" => arguments.for_each(|module| {
                self.mix_in(module, method == "extend" || self.frame.defines_static)
            }),
            "module_function" => {
                self.extend_with_itself();
                self.visit_field(call, Field::Arguments);
            }
            "attr_reader" | "attr_writer" | "attr_accessor" => symbols(call)
                .for_each(|name| self.attribute(method, name, call, self.frame.defines_static)),
            "alias_method" => self.alias_method(arguments),
            "def_delegators" => {
                let target = arguments.next();
                for name in arguments.filter(|name| name.kind() == Kind::Symbol) {
                    self.delegator(name, target, name, call);
                }
            }
            "def_delegator" => {
                let target = arguments.next();
                if let Some(original) = arguments.next().filter(|name| name.kind() == Kind::Symbol)
                {
                    let name = symbols(call).last().unwrap_or(original);
                    self.delegator(name, target, original, call);
                }
            }
            _ if method == "define_method" || method.starts_with("def_") => {
                return self.defined_by_macro(method, call);
            }
            _ => return self.rails_macro(method, call),
        }
        true
    }

    /// By convention `def_something :name` defines the method `name`, as `define_method` does.
    fn defined_by_macro(&mut self, method: &str, call: Node<'_>) -> bool {
        let first = call.field(Field::Arguments).and_then(Node::first_child);
        let Some(name) = first.filter(|first| first.kind() == Kind::Symbol) else {
            return false;
        };
        let decl = self.made_method(name, call);
        if method != "define_method" {
            return false;
        }
        let Some(block) = call.field(Field::Block) else {
            return false;
        };
        let outer = self.builder.open_body(decl, block);
        let frame = Frame {
            self_is_class: self.frame.defines_static,
            ..Frame::default()
        };
        self.in_frame(frame, Some(block));
        self.builder.set_scope(outer);
        true
    }

    /// Declares the method that a symbol in `call` names. It takes any arguments.
    pub(super) fn made_method(&mut self, symbol: Node<'_>, call: Node<'_>) -> DeclId {
        let span = symbol_name(symbol);
        let decl = self
            .builder
            .binding(DeclKind::Method, self.builder.text(span));
        let is_alone = symbols(call).nth(1).is_none();
        self.builder.expose(
            decl,
            span,
            if is_alone { call.span() } else { symbol.span() },
        );
        self.builder.body_starts(
            decl,
            call.field(Field::Block).map_or(symbol.end(), Node::start),
        );
        self.builder.decl(decl).namespace = Namespace::CALL;
        self.builder
            .decl(decl)
            .flags
            .set(Flags::STATIC, self.frame.defines_static);
        let rest = self.builder.any_arguments();
        self.builder.set_params(decl, &[rest]);
        decl
    }

    /// Declares the method `name`, which gives what the method `original` of `target` gives.
    pub(super) fn delegator(
        &mut self,
        name: Node<'_>,
        target: Option<Node<'_>>,
        original: Node<'_>,
        call: Node<'_>,
    ) {
        let decl = self.made_method(name, call);
        let Some(target) = target.filter(|target| target.kind() == Kind::Symbol) else {
            return;
        };
        let target = self.builder.text(symbol_name(target));
        let holder = self.method_holder();
        let target = if target.starts_with('@') {
            self.builder.quiet_member(holder, target, Namespace::VALUE)
        } else {
            self.builder.invoke(holder, target, &[])
        };
        let original = self.builder.text(symbol_name(original));
        self.builder.decl(decl).value = self.builder.invoke(target, original, &[]);
    }

    /// The `self` of the methods that are defined here.
    fn method_holder(&mut self) -> ExprId {
        let this = self.builder.this();
        if self.frame.defines_static {
            self.builder.type_of(this)
        } else {
            this
        }
    }

    fn require(&mut self, method: &str, feature: Option<Node<'_>>) -> bool {
        let Some(text) = feature.and_then(plain_text) else {
            return false;
        };
        let path = self.builder.text(text);
        let file = self.builder.import_of(match method {
            "require_relative" => Specifier::Beside(path),
            _ => Specifier::Named(path),
        });
        self.builder.record(file, text, UseKind::Import);
        true
    }

    /// The module that is mixed in last is searched first.
    fn mix_in(&mut self, module: Node<'_>, into_class_itself: bool) {
        if module.kind() == Kind::Itself {
            return self.extend_with_itself();
        }
        let module = self.visit(module);
        match self.builder.enclosing_type() {
            Some(owner) if !into_class_itself => self.builder.add_bases_first(owner, &[module]),
            _ => self.extend_with(module),
        }
    }

    pub(super) fn extend_with(&mut self, module: ExprId) {
        if let Some(owner) = self.builder.enclosing_type() {
            let for_the_class = self.builder.type_of(module);
            self.builder.add_bases_first(owner, &[for_the_class]);
        }
    }

    pub(super) fn extend_with_itself(&mut self) {
        let itself = self
            .builder
            .enclosing_type()
            .map_or(ExprId::UNKNOWN, |owner| {
                self.builder.expr(Expr::Decl(owner))
            });
        self.extend_with(itself);
    }

    /// `base.extend Helpers` in `def self.included(base)`: whatever includes this module gets them.
    pub(super) fn hooks_includer(&mut self, method: &str, call: Node<'_>) -> bool {
        let is_hook = self.frame.method == "included"
            && matches!(method, "extend" | "include")
            && call
                .field(Field::Receiver)
                .is_some_and(|base| base.kind() == Kind::Identifier);
        if is_hook {
            for module in call.fields(Field::Arguments).flat_map(Node::children) {
                self.mix_in(module, method == "extend");
            }
        }
        is_hook
    }

    /// The reader and the writer of an attribute, unless `method` ends in the name of only one.
    pub(super) fn attribute(
        &mut self,
        method: &str,
        symbol: Node<'_>,
        call: Node<'_>,
        is_static: bool,
    ) {
        let span = symbol_name(symbol);
        let name = self.builder.text(span);
        let this = self.builder.this();
        let mut value = self
            .builder
            .quiet_member(this, &format!("@{name}"), Namespace::VALUE);
        if method.ends_with("accessor") {
            let set = self
                .builder
                .quiet_member(this, &set_value_field(name), Namespace::VALUE);
            value = self.builder.either(value, set);
        }
        for (suffix, left_out_by) in [("", "writer"), ("=", "reader")] {
            if !method.ends_with(left_out_by) {
                let decl = self
                    .builder
                    .binding(DeclKind::Method, &format!("{name}{suffix}"));
                self.builder.expose(decl, span, call.span());
                self.builder.decl(decl).value = value;
                self.builder.decl(decl).namespace = Namespace::CALL;
                self.builder.decl(decl).flags.set(Flags::STATIC, is_static);
                let params = Vec::from_iter(
                    (suffix == "=").then(|| self.builder.binding(DeclKind::Parameter, "")),
                );
                self.builder.set_params(decl, &params);
                if is_static && !self.frame.defines_static {
                    // A class attribute of Rails is one of the instances too.
                    self.builder.accessor_of(decl, &format!("{name}{suffix}"));
                }
            }
        }
    }

    /// `alias new old` and `alias_method :new, :old`.
    pub(super) fn alias_method<'t>(&mut self, mut names: impl Iterator<Item = Node<'t>>) {
        let mut next = || {
            names.next().map(|name| {
                if name.kind() == Kind::Symbol {
                    symbol_name(name)
                } else {
                    name.span()
                }
            })
        };
        if let Some(new) = next()
            && let Some(old) = next()
        {
            let holder = self.method_holder();
            let target = self.builder.member(holder, old, Namespace::CALL);
            let alias = self
                .builder
                .alias(self.builder.text(new), target, Flags::empty());
            self.builder
                .decl(alias)
                .flags
                .set(Flags::STATIC, self.frame.defines_static);
            self.builder.decl(alias).namespace = Namespace::CALL;
        }
    }
}

/// The arguments of a call that are symbols.
pub(super) fn symbols(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.field(Field::Arguments)
        .into_iter()
        .flat_map(Node::children)
        .filter(|name| name.kind() == Kind::Symbol)
}

/// The content of a string with nothing interpolated.
pub(super) fn plain_text(node: Node<'_>) -> Option<Span> {
    if node.kind() != Kind::String || node.children().count() != 1 {
        return None;
    }
    node.child(Kind::StringContent).map(Node::span)
}

/// The hidden field for what `self.name = value` passes to the setter.
pub(super) fn set_value_field(name: &str) -> String {
    format!("{name}=&")
}

/// A symbol without its colon.
pub(super) fn symbol_name(symbol: Node<'_>) -> Span {
    Span::new(symbol.start() + 1, symbol.end())
}
