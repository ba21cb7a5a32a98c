//! Functions, methods, lambdas and their parameters.

use std::borrow::Cow;

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeKind, Span, Special};
use fgd_syntax::Lowering;

use super::declarators::Declared;
use super::names::{split_qualified, without_arguments};
use super::{ARROW, Item, Lowerer, STAR, SUBSCRIPT};
use crate::syntax::{Field, Kind, Node};

/// One declarator of a function, with the nodes that it was taken apart into.
#[derive(Clone, Copy)]
struct Head<'t> {
    declarator: Node<'t>,
    /// The name, without its qualifiers.
    name: Node<'t>,
    function: Node<'t>,
}

impl<'s> Lowerer<'s> {
    pub(super) fn function_definition(&mut self, item: Item<'_, '_>) {
        let written = item.node.field(Field::Type);
        let heads = &self.notes.heads;
        if let Some(Ok(found)) =
            written.map(|ty| heads.binary_search_by_key(&ty.start(), |head| head.start))
        {
            return self.generated_function(heads[found], item.node);
        }
        let declarator = item.node.field(Field::Declarator);
        if !declarator.is_some_and(|declarator| self.function(item, declarator, None)) {
            self.visit_children(item.node);
        }
    }

    /// Lowers `declarator` if it is a function's. `base` is the type before it, if that is lowered
    /// already.
    pub(super) fn function(
        &mut self,
        item: Item<'_, '_>,
        declarator: Node<'_>,
        base: Option<ExprId>,
    ) -> bool {
        let Declared {
            name: Some(name),
            function: Some(function),
            ..
        } = Declared::of(Some(declarator))
        else {
            return false;
        };
        let (qualifiers, name) = split_qualified(name);
        let head = Head {
            declarator,
            name,
            function,
        };
        self.out_of_line(&qualifiers, item.whole, |this| {
            let decl = this.declare_function(item, head);
            let outer = this.builder.open_body(decl, item.whole);
            this.template_parameters(decl, item.templates);
            this.signature(decl, item, head, base);
            this.function_body(item.node);
            this.builder.set_scope(outer);
        });
        true
    }

    fn declare_function(&mut self, item: Item<'_, '_>, head: Head<'_>) -> DeclId {
        let node = item.node;
        let inner = self.builder.scope();
        if item.is_friend {
            let namespace = self
                .builder
                .enclosing(|scope| scope.kind == ScopeKind::Module);
            self.builder.set_scope(namespace.unwrap_or(inner));
        }
        let name = self.function_name(head);
        let class = match self.scope_kind() {
            ScopeKind::Members => self.builder.enclosing_type(),
            _ => None,
        };
        let kind = match class {
            Some(class) if self.builder.facts().text(self.builder.facts()[class].name) == name => {
                DeclKind::Constructor
            }
            Some(_) => DeclKind::Method,
            None => DeclKind::Function,
        };
        let is_static = self.has_word(node, "static");
        let decl = self.define(
            kind,
            &name,
            without_arguments(head.name).span(),
            item.whole,
            !is_static,
        );
        self.builder.set_scope(inner);
        if let Some(body) = node
            .child(Kind::FieldInitializers)
            .or(node.field(Field::Body))
        {
            self.builder.body_starts(decl, body.start());
        }
        let is_abstract = node.has(Kind::PureVirtual) || node.field(Field::DefaultValue).is_some();
        let is_const = self.has_word(head.function, "const");
        let is_nullary = self.is_nullary(head.function);
        let returns_void = node
            .field(Field::Type)
            .is_some_and(|ty| self.parsed(ty) == "void");
        // A function that a header defines is compiled into each file that includes it, as a static
        // one is.
        let is_inline =
            !self.is_source && kind == DeclKind::Function && node.kind() == Kind::Function;
        let result = Declared::result_of(head.declarator, head.function);
        let returns_const = self.is_read_only(node) && result.is_some();
        let is_temporary = result.is_none_or(|layer| self.parsed(layer).starts_with("&&"));
        // A specialisation is never found by name: its template stands for it.
        let has_empty_template = item
            .templates
            .last()
            .is_some_and(|list| list.first_child().is_none());
        if has_empty_template && head.name.kind() == Kind::Applied {
            self.builder.decl(decl).namespace = Namespace::empty();
        }
        let flags = &mut self.builder.decl(decl).flags;
        flags.set(Flags::CONST_RESULT, returns_const);
        flags.set(Flags::TEMPORARY, self.is_cpp && is_temporary);
        flags.set(Flags::STATIC, is_static || is_inline);
        flags.set(Flags::CONST, is_const);
        flags.set(Flags::ABSTRACT, is_abstract);
        flags.set(Flags::STUB, node.kind() != Kind::Function && !is_abstract);
        flags.set(
            Flags::GETTER,
            name == ARROW || name == SUBSCRIPT || (name == STAR && is_nullary),
        );
        flags.set(
            Flags::TEST,
            kind == DeclKind::Function && name.starts_with("test_") && is_nullary && returns_void,
        );
        decl
    }

    /// Operators are named without their optional spaces, so that `operator ==` is `operator==`.
    fn function_name(&self, head: Head<'_>) -> Cow<'s, str> {
        match head.name.kind() {
            Kind::Conversion => {
                let written = self.parsed(Span::new(head.name.start(), head.function.start()));
                written
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
                    .into()
            }
            Kind::Operator | Kind::Destructor
                if !self.parsed(head.name).contains(" new")
                    && !self.parsed(head.name).contains(" delete") =>
            {
                self.parsed(head.name)
                    .replace(char::is_whitespace, "")
                    .into()
            }
            _ => self.parsed(without_arguments(head.name)).into(),
        }
    }

    fn is_nullary(&self, function: Node<'_>) -> bool {
        let list = function
            .field(Field::Parameters)
            .map_or("", |list| self.parsed(list));
        matches!(
            list.trim_matches(|character: char| character.is_whitespace()
                || character == '('
                || character == ')'),
            "" | "void"
        )
    }

    fn signature(
        &mut self,
        decl: DeclId,
        item: Item<'_, '_>,
        head: Head<'_>,
        base: Option<ExprId>,
    ) {
        let is_conversion = head.name.kind() == Kind::Conversion;
        let (typed, declarator) = if is_conversion {
            (head.name, head.name.field(Field::Declarator))
        } else {
            (item.node, Some(head.declarator))
        };
        let base = match base {
            Some(base) if !is_conversion => base,
            _ => self.optional_type(typed.field(Field::Type)),
        };
        let mut returned = self.declared_type(base, declarator, Some(head.function));
        let params = self.parameters(
            decl,
            head.function,
            self.builder.facts()[decl].flags.contains(Flags::STUB),
        );
        if let Some(trailing) = head.function.child(Kind::TrailingReturn) {
            returned = self.optional_type(trailing.first_child());
        }
        // `->` is applied again to what the operator returns. A typedef of a pointer gets that from
        // `deref_member`.
        if self.builder.facts().text(self.builder.facts()[decl].name) == ARROW
            && self.builder.facts().last_name(returned) == "__pointer"
        {
            returned = self.first_template_argument(returned);
        }
        self.builder.decl(decl).ty = returned;
        if item.node.has(Kind::Explicit) {
            return;
        }
        let is_optional = |param: &DeclId| {
            self.builder.facts()[*param]
                .flags
                .intersects(Flags::OPTIONAL | Flags::REST)
        };
        match params[..] {
            _ if is_conversion => self.conversion(decl, Special::ConvertsTo.text(), returned),
            [first, ref rest @ ..]
                if self.builder.facts()[decl].kind == DeclKind::Constructor
                    && rest.iter().all(is_optional) =>
            {
                self.conversion(
                    decl,
                    Special::ConvertsFrom.text(),
                    self.builder.facts()[first].ty,
                );
            }
            _ => {}
        }
    }

    fn parameters(&mut self, decl: DeclId, function: Node<'_>, is_prototype: bool) -> Vec<DeclId> {
        let Some(list) = function.field(Field::Parameters) else {
            return Vec::new();
        };
        let mut params = Vec::new();
        if !self.is_nullary(function) {
            params.extend(list.parts().map(|param| self.parameter(param)));
        } else if is_prototype && !self.is_cpp && list.first_child().is_none() {
            // In C, empty parentheses in a prototype leave the parameters open.
            params.push(self.builder.binding(DeclKind::Parameter, ""));
            self.builder.decl(params[0]).flags = Flags::REST;
        }
        self.builder.set_params(decl, &params);
        params
    }

    pub(super) fn parameter(&mut self, node: Node<'_>) -> DeclId {
        let declarator = node.field(Field::Declarator);
        let declared = Declared::of(declarator);
        // An old-style definition lists bare names.
        let name = declared
            .name
            .or(Some(node).filter(|node| node.kind() == Kind::Identifier));
        let base = self.optional_type(node.field(Field::Type));
        let ty = self.declared_type(base, declarator, None);
        let default = node.field(Field::DefaultValue);
        self.visit_optional(default);
        let is_const = self.is_read_only(node);
        let takes_temporaries =
            declarator.is_some_and(|declarator| self.parsed(declarator).starts_with("&&"));
        let param = self.builder.binding(
            DeclKind::Parameter,
            name.map_or("", |name| self.parsed(name)),
        );
        let decl = self.builder.decl(param);
        decl.ty = ty;
        decl.flags.set(Flags::OPTIONAL, default.is_some());
        decl.flags.set(
            Flags::REST,
            matches!(node.kind(), Kind::VariadicParameter | Kind::Ellipsis),
        );
        decl.flags.set(Flags::TEMPORARY, takes_temporaries);
        // A `const` on a copy is no part of the signature.
        decl.flags.set(
            Flags::CONST,
            is_const && (declared.is_pointer || declared.is_reference),
        );
        param
    }

    /// Whether what `node` declares is `const`, or points to something that is. Only overloads
    /// care.
    pub(super) fn is_read_only(&self, node: Node<'_>) -> bool {
        self.is_cpp
            && match node
                .field(Field::Type)
                .map_or("", |ty| self.parsed(ty))
                .split_once("_ptr<")
            {
                Some((_, pointee)) => pointee.starts_with("const "),
                None => {
                    self.has_word(node, "const")
                        || self.has_word(node, "constexpr")
                        || self.is_const_iterator(node)
                }
            }
    }

    fn is_const_iterator(&self, node: Node<'_>) -> bool {
        node.field(Field::Type)
            .is_some_and(|ty| self.parsed(ty).ends_with("const_iterator"))
    }

    fn function_body(&mut self, node: Node<'_>) {
        if node.kind() != Kind::Function {
            return;
        }
        for part in node.children() {
            match part.kind() {
                Kind::FieldInitializers => part
                    .children()
                    .for_each(|initializer| self.field_initializer(initializer)),
                Kind::Block => _ = self.visit_children(part),
                _ if part.kind() == Kind::Declaration
                    || !(part.is_field(Field::Type) || part.is_field(Field::Declarator)) =>
                {
                    _ = self.visit(part)
                }
                _ => {}
            }
        }
    }

    /// `name(…)` before a constructor's body sets a field or constructs a class, which may be known
    /// only by its spelling.
    fn field_initializer(&mut self, node: Node<'_>) {
        let (Some(name), Some(list)) = (node.first_child(), node.children().last()) else {
            return;
        };
        let text = self.parsed(name);
        let facts = self.builder.facts();
        let is_class = self.builder.enclosing_type().is_some_and(|class| {
            facts.text(facts[class].name) == text
                || facts
                    .list(facts[class].bases)
                    .iter()
                    .any(|&base| facts.last_name(base) == text)
        });
        if is_class
            || name.kind() != Kind::Identifier
            || (text.starts_with(char::is_uppercase) && !text.ends_with('_'))
        {
            let base = self.named(None, name, Namespace::CALL);
            let args = self.visit_each(list);
            self.builder.call(base, &args);
        } else {
            let this = self.builder.this();
            self.builder.member(this, name, Namespace::VALUE);
            self.visit_children(list);
        }
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.open_block(node);
        for capture in node.fields(Field::Captures).flat_map(Node::children) {
            if capture.kind() == Kind::CaptureInitializer
                && let Some(name) = capture.field(Field::Left)
            {
                let value = self.visit_field(capture, Field::Right);
                self.builder
                    .local(self.parsed(name), capture.end(), ExprId::UNKNOWN, value);
            }
        }
        let lambda = self.builder.binding(DeclKind::Function, "");
        self.builder.open_body(lambda, node);
        self.template_parameters(lambda, node.field(Field::TemplateParameters).as_slice());
        if let Some(function) = node.field(Field::Declarator) {
            self.parameters(lambda, function, false);
            let trailing = function
                .child(Kind::TrailingReturn)
                .and_then(Node::first_child);
            self.builder.decl(lambda).ty = self.optional_type(trailing);
        }
        self.visit_field(node, Field::Body);
        self.builder.set_scope(outer);
        self.builder.expr(Expr::Decl(lambda))
    }

    /// Only a function with no written return type needs to know what it returns.
    pub(super) fn return_statement(&mut self, node: Node<'_>) {
        let value = self.visit_optional(node.first_child());
        let function = self.builder.facts()[self.builder.scope()].owner;
        if self.is_cpp && !self.builder.facts()[function].ty.is_known() {
            self.builder.returns(value);
        }
    }
}
