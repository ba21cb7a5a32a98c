//! Functions, lambdas, classes and type aliases.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, ScopeKind};
use fgd_syntax::Lowering;

use super::{ANY, FunctionState, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl<'s> Lowerer<'s> {
    pub(super) fn decorated(&mut self, node: Node<'_>) {
        let mut names = Vec::new();
        let mut signal_instance = None;
        for decorator in node
            .children()
            .filter(|child| child.kind() == Kind::Decorator)
        {
            let Some(written) = decorator.first_child() else {
                continue;
            };
            let value = self.visit(written);
            self.builder.decorator(value, decorator);
            if let Some(instance) = self.signal_instance(written, value) {
                let earlier = signal_instance.unwrap_or_default();
                signal_instance = Some(self.builder.union(earlier, instance));
            }
            names.push(self.imported_name(written.field(Field::Function).unwrap_or(written)));
        }
        match node.field(Field::Definition) {
            Some(class) if class.kind() == Kind::Class => self.class(class, node),
            Some(function) => self.function(function, node, &names, signal_instance),
            None => {}
        }
    }

    pub(super) fn function(
        &mut self,
        node: Node<'_>,
        whole: Node<'_>,
        decorators: &[&str],
        signal_instance: Option<ExprId>,
    ) {
        let Some(name) = node.field(Field::Name) else {
            self.visit_children(node);
            return;
        };
        let has = |names: &[&str]| decorators.iter().any(|decorator| names.contains(decorator));
        let class = self.current_class();
        let text = self.builder.text(name);
        let kind = match class {
            Some(_) if text == "__init__" => DeclKind::Constructor,
            Some(_) => DeclKind::Method,
            None => DeclKind::Function,
        };
        let takes_class = has(&["classmethod", "classproperty"])
            || matches!(text, "__new__" | "__init_subclass__");
        let receiver_class = if has(&["staticmethod"]) { None } else { class };
        let is_read = has(&["setter"])
            || (decorators.iter().any(|name| is_getter(name)) && takes_only_receiver(node));
        let decl = self.define(kind, name, node, whole);
        let flags = &mut self.builder.decl(decl).flags;
        flags.set(Flags::RECEIVER, receiver_class.is_some() && !takes_class);
        flags.set(Flags::GETTER, class.is_some() && is_read);
        flags.set(Flags::STUB, has(&["overload"]) || self.is_stub_file);
        flags.set(Flags::ABSTRACT, has(&["abstractmethod"]));
        flags.set(
            Flags::TEST,
            kind != DeclKind::Constructor && (text.starts_with("test_") || text == "test"),
        );

        let outer = self.builder.open_body(decl, node);
        let inner = FunctionState {
            receiver: self.function.receiver,
            signal_instance,
            ..FunctionState::default()
        };
        let outer_function = std::mem::replace(&mut self.function, inner);
        let was_in_fallback = std::mem::take(&mut self.in_fallback);
        self.type_parameters(decl, node.field(Field::TypeParameters));
        if let Some(parameters) = node.field(Field::Parameters) {
            self.parameters(
                decl,
                parameters,
                receiver_class.map(|class| (class, takes_class)),
            );
        }
        let written = node.field(Field::ReturnType);
        let mut returned = self.optional_type(written);
        self.function.returned = returned;
        self.visit_field(node, Field::Body);
        if let (None, Some(yielded)) = (written, self.function.yielded) {
            let element = self.builder.type_of(yielded);
            returned = self.builder.builtin("Iterator", &[element]);
        }
        if has(&["contextmanager", "asynccontextmanager"]) {
            let iterator = self.builder.instance(returned);
            let entered = self.builder.invoke(iterator, "__next__", &[]);
            let entered = self.builder.type_of(entered);
            returned = self.builder.builtin("ContextManager", &[entered]);
        }
        let is_guard = written.is_some_and(|written| {
            ["TypeGuard[", "TypeIs["]
                .iter()
                .any(|guard| self.builder.text(written).contains(guard))
        });
        self.builder.decl(decl).flags.set(Flags::GUARD, is_guard);
        self.builder.decl(decl).ty = returned;
        self.in_fallback = was_in_fallback;
        self.function = outer_function;
        self.builder.set_scope(outer);
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.builder.binding(DeclKind::Function, "");
        let outer = self.builder.open_body(decl, node);
        if let Some(parameters) = node.field(Field::Parameters) {
            self.parameters(decl, parameters, None);
        }
        let value = self.visit_field(node, Field::Body);
        self.builder.returns(value);
        self.builder.set_scope(outer);
        self.builder.expr(Expr::Decl(decl))
    }

    /// `receiver` is the class of a method, and whether the method takes the class rather than an
    /// instance.
    fn parameters(
        &mut self,
        function: DeclId,
        list: Node<'_>,
        mut receiver: Option<(DeclId, bool)>,
    ) {
        let mut params = Vec::new();
        let mut after_star = false;
        for node in list.children() {
            let pattern = match node.kind() {
                Kind::DefaultParameter => node.field(Field::Name),
                Kind::TypedParameter => node.first_child(),
                _ => Some(node),
            };
            let Some(pattern) = pattern else { continue };
            let is_rest = matches!(
                pattern.kind(),
                Kind::ListSplatPattern | Kind::DictionarySplatPattern
            );
            let name = if is_rest {
                pattern.first_child().unwrap_or(pattern)
            } else {
                pattern
            };
            if name.kind() != Kind::Identifier {
                after_star |= node.kind() == Kind::KeywordSeparator;
                continue;
            }
            let name = self.builder.text(name);
            self.metadata.clear();
            let ty = self.optional_type(node.field(Field::Type));
            if let Some((class, takes_class)) = receiver.take()
                && !is_rest
            {
                let written = node
                    .field(Field::Type)
                    .map(|written| self.builder.text(written));
                self.function.self_type =
                    written.and_then(|written| written.trim_end_matches(']').rsplit('[').next());
                self.declare_receiver(name, class, takes_class);
                continue;
            }
            let default = node
                .field(Field::Value)
                .map(|default| self.default_value(function, default));
            let param = self.builder.binding(DeclKind::Parameter, name);
            let sent = match name {
                "instance" => self.function.signal_instance,
                _ => None,
            };
            if pattern.kind() == Kind::DictionarySplatPattern {
                self.function.keywords = Some(name);
            }
            let decl = self.builder.decl(param);
            decl.ty = ty;
            decl.value = sent.or(default).unwrap_or_default();
            decl.namespace = ANY;
            decl.flags.set(Flags::OPTIONAL, default.is_some());
            decl.flags.set(Flags::REST, is_rest);
            decl.flags.set(
                Flags::KEYWORD_ONLY,
                after_star || pattern.kind() == Kind::DictionarySplatPattern,
            );
            params.push(param);
            self.annotate(param);
            self.builder.note_assignment(param);
            if is_rest {
                after_star = true;
                let collected = match pattern.kind() {
                    Kind::ListSplatPattern => self.builder.builtin("Sequence", &[ty]),
                    _ => self.builder.builtin("dict", &[ExprId::UNKNOWN, ty]),
                };
                self.builder
                    .local(name, list.end(), collected, ExprId::UNKNOWN);
            } else if ty.is_known() {
                self.function.annotated.push((name, ty));
            }
        }
        self.builder.set_params(function, &params);
    }

    /// A default is evaluated outside the function.
    fn default_value(&mut self, function: DeclId, default: Node<'_>) -> ExprId {
        let outside = self.builder.facts()[function].scope;
        let inside = self.builder.set_scope(outside);
        let value = self.visit(default);
        self.builder.set_scope(inside);
        value
    }

    fn declare_receiver(&mut self, name: &'s str, class: DeclId, takes_class: bool) {
        self.function.receiver = Some((name, class));
        self.builder
            .lexeme(self.builder.span_of(name), Lexeme::Local);
        if takes_class || name != "self" {
            let this = self.builder.expr(Expr::This(class));
            let value = if takes_class {
                self.builder.type_of(this)
            } else {
                this
            };
            self.builder.local(name, 0, ExprId::UNKNOWN, value);
        }
    }

    pub(super) fn class(&mut self, node: Node<'_>, whole: Node<'_>) {
        let (Some(name), Some(body)) = (node.field(Field::Name), node.field(Field::Body)) else {
            self.visit_children(node);
            return;
        };
        let decl = self.define(DeclKind::Class, name, node, whole);
        let outer = self.builder.scope();
        if let Some(parameters) = node.field(Field::TypeParameters) {
            self.builder.open_block(node);
            self.type_parameters(decl, Some(parameters));
        }
        if let Some(list) = node.field(Field::Superclasses) {
            self.superclasses(decl, list);
        }
        self.builder.open_body(decl, body);
        let outer_function = std::mem::take(&mut self.function);
        self.function.receiver = outer_function.receiver;
        if node
            .field(Field::Superclasses)
            .is_some_and(|list| list.children().any(|base| is_enum(self.last_name(base))))
        {
            let class = self.builder.expr(Expr::Decl(decl));
            self.function.enum_member = self.builder.instance(class);
        }
        self.visit_branch(body, false);
        self.function = outer_function;
        self.builder.set_scope(outer);
    }

    /// Without `Generic[…]`, a class's type parameters are those that its bases mention.
    fn superclasses(&mut self, class: DeclId, list: Node<'_>) {
        let mut bases = Vec::new();
        let mut described_bases = Vec::new();
        let mut mentioned = Vec::new();
        let mut listed = None;
        for base in list.children() {
            if matches!(base.kind(), Kind::KeywordArgument | Kind::Splat) {
                if let Some(keyword) = base.field(Field::Name) {
                    self.builder.lexeme(keyword, Lexeme::Label);
                }
                self.visit(base);
                continue;
            }
            let head = self.last_name(base.field(Field::Value).unwrap_or(base));
            self.builder.decl(class).flags |= if head.ends_with("TestCase") {
                Flags::TEST
            } else {
                Flags::empty()
            };
            if matches!(head, "Generic" | "Protocol" | "object" | "ABC") {
                self.ty(base.field(Field::Value).unwrap_or(base));
                listed = Some(
                    base.fields(Field::Subscript)
                        .map(|param| self.ty(param))
                        .collect::<Vec<_>>(),
                );
                continue;
            }
            let described = self.ty(base);
            let written = self.as_written(described);
            if let Expr::Apply { args, .. } = self.builder.facts()[written] {
                mentioned.extend_from_slice(self.builder.facts().list(args));
            }
            bases.push(written);
            described_bases.push(described);
        }
        let generics = listed
            .filter(|listed| !listed.is_empty())
            .unwrap_or(mentioned);
        if self
            .builder
            .facts()
            .list(self.builder.facts()[class].generics)
            .is_empty()
        {
            self.builder.set_generics(class, &generics);
        }
        // The hierarchy has the bases as they are written, and lookup sees their stubs too.
        self.builder.add_bases(class, &bases);
        self.builder.decl(class).bases = self.builder.list(&described_bases);
    }

    pub(super) fn type_alias(&mut self, node: Node<'_>) {
        let Some(left) = node.field(Field::Left).and_then(Node::first_child) else {
            return;
        };
        let name = left
            .of_kind(Kind::GenericType)
            .and_then(Node::first_child)
            .unwrap_or(left);
        let decl = self.builder.symbol(DeclKind::TypeAlias, name, node);
        let outer = self.builder.open_block(node);
        self.type_parameters(decl, left.child(Kind::TypeParameters));
        let target = self.optional_type(node.field(Field::Right));
        self.builder.set_scope(outer);
        self.builder.decl(decl).ty = target;
        self.builder.decl(decl).namespace = ANY;
    }

    fn type_parameters(&mut self, owner: DeclId, list: Option<Node<'_>>) {
        let mut generics = Vec::new();
        for written in list
            .into_iter()
            .flat_map(Node::children)
            .filter_map(Node::first_child)
        {
            let constrained = written.of_kind(Kind::ConstrainedType);
            let mut parts = constrained.into_iter().flat_map(Node::children);
            let param = self.builder.binding(
                DeclKind::TypeParameter,
                self.builder.text(parts.next().unwrap_or(written)),
            );
            self.builder.decl(param).namespace = ANY;
            let bounds: Vec<_> = parts.map(|bound| self.ty(bound)).collect();
            self.builder.add_bases(param, &bounds);
            generics.push(self.builder.expr(Expr::Decl(param)));
        }
        self.builder.set_generics(owner, &generics);
    }

    /// Declares a function or class, with its header and docstring.
    fn define(
        &mut self,
        kind: DeclKind,
        name: Node<'_>,
        node: Node<'_>,
        whole: Node<'_>,
    ) -> DeclId {
        let decl = self.builder.symbol(kind, name, whole);
        self.builder.decl(decl).namespace = ANY;
        self.builder
            .decl(decl)
            .flags
            .set(Flags::INACTIVE, self.in_fallback);
        self.builder.visible_from(decl, node.end());
        self.builder.detail(decl).header = node.span();
        if let Some(body) = node.field(Field::Body) {
            let header_end = node
                .children()
                .take_while(|part| !part.is_field(Field::Body))
                .last()
                .unwrap_or(name)
                .end();
            self.builder.body_starts(decl, header_end);
            self.docstring(decl, body);
        }
        decl
    }

    pub(super) fn docstring(&mut self, decl: DeclId, body: Node<'_>) {
        let first = body
            .first_child()
            .filter(|first| first.kind() == Kind::ExpressionStatement);
        if let Some(text) =
            first.and_then(|statement| statement.child(Kind::String)?.child(Kind::StringContent))
        {
            self.builder.detail(decl).doc = text.span();
        }
    }

    /// The class whose body is the current scope.
    pub(super) fn current_class(&self) -> Option<DeclId> {
        let scope = self.builder.facts()[self.builder.scope()];
        (scope.kind == ScopeKind::Members).then_some(scope.owner)
    }

    /// `name` of `name` or of `a.b.name`.
    pub(super) fn last_name(&self, node: Node<'_>) -> &'s str {
        match node.kind() {
            Kind::Attribute | Kind::MemberType => node
                .children()
                .last()
                .map_or("", |name| self.builder.text(name)),
            Kind::Identifier => self.builder.text(node),
            _ => "",
        }
    }
}

/// Whether a decorator of this name, by convention, makes a method read like a field.
fn is_getter(decorator: &str) -> bool {
    decorator == "reify"
        || ["property", "_attribute"]
            .iter()
            .any(|end| decorator.ends_with(end))
}

/// A method that needs arguments cannot be read like a field, whatever its decorator is called.
fn takes_only_receiver(method: Node<'_>) -> bool {
    let mut others = method
        .fields(Field::Parameters)
        .flat_map(Node::children)
        .skip(1);
    others.all(|param| param.kind() == Kind::DefaultParameter)
}

fn is_enum(base: &str) -> bool {
    matches!(
        base,
        "Enum" | "IntEnum" | "StrEnum" | "ReprEnum" | "Flag" | "IntFlag"
    )
}
