//! Declarations without a body: variables, fields and prototypes.

use fgd_facts::{DeclKind, Expr, ExprId, Flags, Form, Namespace, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::declarators::{Declared, layers};
use super::{Item, Lowerer, STAR};
use crate::syntax::{Field, Kind, Node};

/// One of the names of a declaration: the `*last` of `Item *first, *last = NULL;`.
struct Variable<'i, 't> {
    item: Item<'i, 't>,
    declarator: Node<'t>,
    name: Node<'t>,
    ty: ExprId,
    initial: Option<Node<'t>>,
}

/// What an initialiser gives its variable.
struct Initialised {
    value: ExprId,
    /// For a list in braces, what it puts where.
    table: ExprId,
}

impl Lowerer<'_> {
    pub(super) fn declaration(&mut self, item: Item<'_, '_>) {
        let node = item.node;
        let written = node.field(Field::Type);
        let Some(first) = node.field(Field::Declarator) else {
            return self.bare_type(item, written);
        };
        // The return type of a template can name its parameters, so the function lowers it.
        if !item.templates.is_empty() && self.function(item, first, None) {
            return;
        }
        let has_tagless_body = written
            .is_some_and(|ty| ty.field(Field::Body).is_some() && ty.field(Field::Name).is_none());
        let inner = self.builder.set_scope(if has_tagless_body {
            self.builder.scope()
        } else {
            self.scope_for_types()
        });
        let base = self.optional_type(written);
        self.builder.set_scope(inner);
        for declarator in node.fields(Field::Declarator) {
            if self.scope_kind().is_local() || !self.function(item, declarator, Some(base)) {
                self.variable(item, declarator, base);
            }
        }
    }

    /// A type with nothing declared after it. The members of one with no name belong to the type
    /// around it.
    fn bare_type(&mut self, item: Item<'_, '_>, written: Option<Node<'_>>) {
        let Some(written) = written else { return };
        match (
            written.kind(),
            written.field(Field::Name),
            written.field(Field::Body),
        ) {
            (Kind::Struct, None, Some(body)) => _ = self.visit_children(body),
            (Kind::Class | Kind::Struct, ..) => {
                _ = self.class(
                    Item {
                        node: written,
                        ..item
                    },
                    None,
                )
            }
            _ => _ = self.ty(written),
        }
    }

    fn variable(&mut self, item: Item<'_, '_>, declarator: Node<'_>, base: ExprId) {
        let node = item.node;
        let declared = Declared::of(Some(declarator));
        let Some(name) = declared.name else { return };
        // Inside a function, `Cart cart(a, b);` reads as a prototype. In C it is one, and adds
        // nothing.
        if declared.function.is_some() && (!self.is_cpp || self.has_word(node, "extern")) {
            return;
        }
        let variable = Variable {
            item,
            declarator,
            name,
            ty: self.declared_type(base, Some(declarator), declared.function),
            initial: declarator
                .field(Field::Value)
                .or(node.field(Field::Value))
                .or(node.field(Field::DefaultValue)),
        };
        let initialised = self.initialise(&variable, declared, base);
        match (self.scope_kind(), name.kind()) {
            (_, Kind::Qualified) => _ = self.named(None, name, Namespace::VALUE),
            (ScopeKind::Function | ScopeKind::Block, _) => {
                self.local(node, name, name.end(), variable.ty, initialised.value)
            }
            (_, Kind::StructuredBinding) => {}
            (ScopeKind::Members, _) => {
                self.define_variable(DeclKind::Field, &variable, initialised)
            }
            _ => self.define_variable(DeclKind::Variable, &variable, initialised),
        }
    }

    /// Lowers the initialiser, which in C++ may call a constructor of `base`.
    fn initialise(
        &mut self,
        variable: &Variable<'_, '_>,
        declared: Declared<'_>,
        base: ExprId,
    ) -> Initialised {
        let is_object = self.is_cpp && !declared.is_pointer && !declared.is_reference;
        let mut table = ExprId::UNKNOWN;
        let value = match (declared.function, variable.initial) {
            (Some(function), _) => {
                let params = function.fields(Field::Parameters).flat_map(Node::children);
                let args: Vec<_> = params.map(|param| self.misread_argument(param)).collect();
                let class = if is_object { base } else { ExprId::UNKNOWN };
                self.builder.call(class, &args)
            }
            (None, Some(list))
                if is_object && base.is_known() && self.is_direct_initialiser(list) =>
            {
                let args = self.visit_each(list);
                self.builder.call(base, &args)
            }
            (None, Some(list)) if list.kind() == Kind::InitializerList => {
                let object = self.builder.instance(variable.ty);
                let items = self.initializer_items(list, object);
                let is_array = layers(Some(variable.declarator))
                    .any(|layer| layer.kind() == Kind::ArrayDeclarator);
                table = self.table(&items, is_array && variable.ty.is_known());
                ExprId::UNKNOWN
            }
            (None, Some(list)) if list.kind() == Kind::Arguments => {
                self.visit_each(list).pop().unwrap_or_default()
            }
            (None, initial) => self.visit_optional(initial),
        };
        Initialised { value, table }
    }

    /// `Cart cart(1)` and `Cart cart{1}`, but not `Cart cart = {1}`.
    fn is_direct_initialiser(&self, list: Node<'_>) -> bool {
        list.kind() == Kind::Arguments
            || (list.kind() == Kind::InitializerList && !self.follows_equals(list))
    }

    /// A field, or a variable outside any function.
    fn define_variable(
        &mut self,
        kind: DeclKind,
        variable: &Variable<'_, '_>,
        initialised: Initialised,
    ) {
        let Variable {
            item,
            declarator,
            name,
            ty,
            initial,
        } = *variable;
        let node = item.node;
        let is_first = node
            .field(Field::Declarator)
            .is_some_and(|first| first.span() == declarator.span());
        let follows_body = node
            .field(Field::Type)
            .is_some_and(|ty| ty.field(Field::Body).is_some());
        let whole = if is_first && !follows_body {
            item.whole
        } else {
            declarator.span()
        };
        let is_static = self.has_word(node, "static");
        let is_extern = self.has_word(node, "extern");
        let decl = self.define(kind, self.parsed(name), name.span(), whole, !is_static);
        if let Some(initial) = initial
            && self.parsed(initial).contains('\n')
        {
            self.builder.body_starts(decl, initial.start());
        }
        let is_const = self.is_read_only(node);
        let is_auto = self.is_cpp && !ty.is_known();
        let decl = self.builder.decl(decl);
        decl.ty = ty;
        decl.value = if is_auto {
            initialised.value
        } else {
            initialised.table
        };
        decl.flags.set(Flags::STATIC, is_static);
        decl.flags.set(Flags::STUB, is_extern && initial.is_none());
        decl.flags.set(Flags::CONST, is_const);
    }

    fn follows_equals(&self, node: Node<'_>) -> bool {
        Span::new(0, node.start())
            .text(self.parsed)
            .trim_end()
            .ends_with('=')
    }

    /// An argument that the grammar took for a parameter: `name`, `a::name` or `name()`.
    fn misread_argument(&mut self, param: Node<'_>) -> ExprId {
        let (Some(name), declarator) = (param.field(Field::Type), param.field(Field::Declarator))
        else {
            return ExprId::UNKNOWN;
        };
        let value = self.named(None, name, Namespace::VALUE);
        match declarator {
            None => value,
            Some(call) if call.kind() == Kind::FunctionDeclarator => {
                let params = call.fields(Field::Parameters).flat_map(Node::children);
                let args: Vec<_> = params.map(|param| self.misread_argument(param)).collect();
                self.builder.call(value, &args)
            }
            Some(_) => ExprId::UNKNOWN,
        }
    }

    /// Declares the local `name`, or the names of a structured binding.
    fn local(
        &mut self,
        declaration: Node<'_>,
        name: Node<'_>,
        from: u32,
        ty: ExprId,
        value: ExprId,
    ) {
        if name.kind() == Kind::StructuredBinding {
            let is_pair = name.children().count() == 2;
            for (name, member) in name.children().zip(["first", "second"].into_iter().cycle()) {
                let part = if is_pair {
                    self.builder.quiet_member(value, member, Namespace::VALUE)
                } else {
                    ExprId::UNKNOWN
                };
                self.builder
                    .local(self.parsed(name), from, ExprId::UNKNOWN, part);
            }
            return;
        }
        let value = if self.is_cpp && !ty.is_known() {
            value
        } else {
            ExprId::UNKNOWN
        };
        let local = self.builder.local(self.parsed(name), from, ty, value);
        let is_const = self.is_read_only(declaration);
        self.builder.decl(local).flags.set(Flags::CONST, is_const);
    }

    pub(super) fn range_for(&mut self, node: Node<'_>) {
        let outer = self.builder.open_block(node);
        self.visit_field(node, Field::Initializer);
        let base = self.optional_type(node.field(Field::Type));
        let declarator = node.field(Field::Declarator);
        let ty = self.declared_type(base, declarator, None);
        let range = self.visit_field(node, Field::Right);
        let iterator = self.builder.invoke(range, "begin", &[]);
        let [element, array_element] =
            [iterator, range].map(|base| self.builder.quiet_member(base, STAR, Namespace::VALUE));
        let element = self.builder.either(element, array_element);
        if let (Some(name), Some(body)) = (Declared::of(declarator).name, node.field(Field::Body)) {
            self.local(node, name, body.start(), ty, element);
        }
        self.visit_field(node, Field::Body);
        self.builder.set_scope(outer);
    }

    /// The braces that initialise `object`. A designator is a use of its field.
    pub(super) fn initializer_list(&mut self, list: Node<'_>, object: ExprId) -> ExprId {
        self.initializer_items(list, object);
        ExprId::UNKNOWN
    }

    /// Lowers the items, and returns those that are names or hold some, each in its place.
    fn initializer_items(&mut self, list: Node<'_>, object: ExprId) -> Vec<ExprId> {
        let mut items = Vec::new();
        for element in list.children() {
            let value = element
                .of_kind(Kind::InitializerPair)
                .and_then(|pair| pair.field(Field::Value));
            let mut owner = object;
            let mut field = None;
            for designator in element.fields(Field::Designator) {
                match designator
                    .of_kind(Kind::FieldDesignator)
                    .and_then(Node::first_child)
                {
                    Some(name) => {
                        owner = self.builder.key(owner, name, Form::Key);
                        field = field.or(Some(self.builder.text(name)));
                    }
                    None => _ = self.visit_children(designator),
                }
            }
            let item = self.initializer_item(value.unwrap_or(element), owner);
            items.push(match field {
                Some(field) => self.builder.keyword_argument(field, Span::default(), item),
                None => item,
            });
        }
        items
    }

    fn initializer_item(&mut self, item: Node<'_>, object: ExprId) -> ExprId {
        if item.kind() == Kind::InitializerList {
            let items = self.initializer_items(item, object);
            return self.table(&items, false);
        }
        let value = self.visit(item);
        match self.builder.facts()[value] {
            Expr::Name { .. } => value,
            _ => ExprId::UNKNOWN,
        }
    }

    /// What an initialiser puts where, for the calls through its function pointers. The rows of an
    /// array are a tuple.
    fn table(&mut self, items: &[ExprId], is_array: bool) -> ExprId {
        let facts = self.builder.facts();
        let is_row = |&item: &ExprId| matches!(facts[item], Expr::Collection { .. });
        if is_array && items.iter().any(is_row) {
            self.builder.tuple(items)
        } else {
            self.builder.collection(items, ExprId::UNKNOWN)
        }
    }
}
