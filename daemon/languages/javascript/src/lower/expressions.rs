use fgd_common::FlowLowering;
use fgd_facts::{Access, Expr, ExprId, Form, Lexeme, List, Namespace, Span, UseKind};
use fgd_syntax::Lowering;

use super::sites::Exposure;
use super::{AWAITED, INDEXED, ITERATED, Lowerer, Receiver};
use crate::syntax::{Field, Kind, Node, disguised_import, key_span, unquoted};

/// A longer array literal is no tuple, and takes its element type from this many of its elements.
const MAX_TUPLE: usize = 6;
/// A longer array literal is bulk data, whose keys are no symbols.
pub(super) const MAX_LISTED_ELEMENTS: usize = 100;

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::Shorthand | Kind::ShorthandPattern => {
                self.note_function_behind(node);
                self.identifier(node, Namespace::VALUE)
            }
            Kind::Member => {
                let value = self.member(node, Namespace::VALUE);
                self.builder.narrowed_path(node, value)
            }
            Kind::This => self.this(node),
            Kind::Super => self
                .function
                .receiver
                .class
                .map_or(ExprId::UNKNOWN, |class| {
                    self.builder.expr(Expr::Super(class))
                }),
            Kind::Call => self.call(node),
            Kind::New => self.construction(node),
            Kind::Subscript => self.subscript(node, Namespace::VALUE),
            Kind::Function | Kind::Arrow => self.lambda(node),
            Kind::Class => {
                let class = self.class(
                    self.own_site(node, self.nameless(node, Exposure::Functions)),
                    node,
                );
                self.builder.expr(Expr::Decl(class))
            }
            Kind::Object => self.object_literal(node, self.exposure_of(node)),
            Kind::Array => self.array(node),
            Kind::Spread => {
                self.visit_children(node);
                self.builder.expr(Expr::Spread)
            }
            Kind::Assignment | Kind::AugmentedAssignment => self.assignment(node),
            Kind::Binary | Kind::Unary => self.condition(node).value,
            Kind::Ternary => self.conditional(node),
            Kind::Update => {
                self.visit_target(node.first_child(), Access::ReadWrite);
                self.number
            }
            Kind::Sequence | Kind::JsxExpression => node
                .children()
                .fold(ExprId::UNKNOWN, |_, part| self.visit(part)),
            Kind::Await => {
                let value = self.visit_optional(node.first_child());
                self.awaited(value)
            }
            Kind::Yield => {
                self.yielded(node);
                ExprId::UNKNOWN
            }
            Kind::Parenthesized | Kind::NonNull | Kind::As | Kind::Assertion | Kind::Satisfies => {
                self.cast(node)
            }
            Kind::Instantiation => {
                let generic = self.visit_optional(node.first_child());
                self.with_type_arguments(generic, node)
            }
            Kind::String | Kind::Template => {
                self.visit_string(node, Kind::Substitution, self.string)
            }
            Kind::Number => self.number,
            Kind::Boolean => self.boolean,
            Kind::Regex => self.builder.literal("RegExp"),
            Kind::Null => self.builder.expr(Expr::Nothing),
            Kind::JsxTag => self.jsx_tag(node),
            Kind::JsxClosingTag => self.jsx_closing_tag(node),
            Kind::TypeName | Kind::NestedTypeName | Kind::FunctionType | Kind::ObjectType => {
                self.ty(node)
            }
            _ => self.visit_children(node),
        }
    }

    /// Lowers an expression whose last name, if it ends in one, has this namespace.
    pub(super) fn reference(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        match (node.kind(), node.first_child()) {
            (Kind::Identifier | Kind::Shorthand, _) => self.identifier(node, namespace),
            (Kind::Member, _) => self.member(node, namespace),
            (Kind::Subscript, _) => self.subscript(node, namespace),
            (Kind::NonNull, Some(inner)) => {
                let inner = self.last_operand(inner);
                self.reference(inner, namespace)
            }
            _ => self.visit(node),
        }
    }

    fn identifier(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        match self.builder.text(node) {
            "arguments" => {
                self.function.reads_arguments = true;
                self.builder.lexeme(node, Lexeme::Keyword);
                self.builder.literal("Array")
            }
            "exports" if self.is_exports(node) => self.exports(node),
            _ if node.kind() == Kind::Identifier => self.name(node.span(), namespace),
            _ => {
                let variable = self.name(node.span(), namespace);
                self.builder.written_as(variable, Form::ShorthandValue)
            }
        }
    }

    /// In a static member, `this` is a use of the class.
    fn this(&mut self, node: Node<'_>) -> ExprId {
        let Receiver { value, class } = self.function.receiver;
        if let Some(class) = class
            && matches!(self.builder.facts()[value], Expr::TypeOf(_))
        {
            let class = self.builder.expr(Expr::Decl(class));
            self.builder.record(class, node, UseKind::Read);
        }
        value
    }

    fn exports(&mut self, node: Node<'_>) -> ExprId {
        self.builder.lexeme(node, Lexeme::Keyword);
        self.own_module()
    }

    pub(super) fn name(&mut self, span: Span, namespace: Namespace) -> ExprId {
        if let Some(source) = disguised_import(self.builder.source(), span) {
            return self.module_at(source, UseKind::TypeImport);
        }
        if self.component.framework.is_some()
            && namespace != Namespace::TYPE
            && let Some(of_component) = self.component_name(span, namespace)
        {
            return of_component;
        }
        self.builder.name(span, namespace)
    }

    fn member(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        let (Some(object), Some(name)) = (node.field(Field::Object), node.field(Field::Property))
        else {
            return self.visit_children(node);
        };
        match self.builder.text(name) {
            "exports" if self.is_exports(node) => self.exports(node),
            "constructor" if namespace == Namespace::VALUE || namespace == super::CLASS => {
                self.builder.lexeme(name, Lexeme::Keyword);
                let instance = self.visit(object);
                self.builder.type_of(instance)
            }
            "prototype" => {
                self.builder.lexeme(name, Lexeme::Keyword);
                let class = self.visit(object);
                self.builder.instance(class)
            }
            _ => {
                let base = self.visit(object);
                let base = self.with_added_members(object, base);
                self.builder.member(base, name, namespace)
            }
        }
    }

    fn subscript(&mut self, node: Node<'_>, namespace: Namespace) -> ExprId {
        let base = self.visit_field(node, Field::Object);
        let Some(index) = node.field(Field::Index) else {
            return ExprId::UNKNOWN;
        };
        if index.kind() == Kind::String {
            let member = self.builder.member(base, unquoted(index), namespace);
            return self.builder.written_as(member, Form::InString);
        }
        self.visit(index);
        match self.builder.text(index).parse() {
            Ok(position) => self.element_at(base, position),
            Err(_) if matches!(index.kind(), Kind::Identifier | Kind::Member) => {
                let name = self.builder.text(key_span(index));
                let [named, element] = [name, INDEXED].map(|name| self.part(base, name));
                self.builder.either(named, element)
            }
            Err(_) => self.part(base, INDEXED),
        }
    }

    fn cast(&mut self, node: Node<'_>) -> ExprId {
        let bare = self.bare(node);
        let value = if bare.node.span() == node.span() {
            self.visit_children(node)
        } else {
            self.visit(bare.node)
        };
        let expected = self.builder.instance(bare.context);
        self.expect(value, expected);
        if bare.ty.is_known() {
            self.builder.instance(bare.ty)
        } else {
            value
        }
    }

    fn array(&mut self, node: Node<'_>) -> ExprId {
        let listed_around = self.function.lists_keys;
        let is_listed = listed_around && node.children().count() <= MAX_LISTED_ELEMENTS;
        self.function.lists_keys = is_listed;
        let mut items = Vec::new();
        for part in node.children() {
            items.push(if part.kind() == Kind::Spread {
                let spread = self.visit_optional(part.first_child());
                self.element(spread)
            } else {
                self.visit(part)
            });
        }
        self.function.lists_keys = listed_around;
        if (1..=MAX_TUPLE).contains(&items.len()) && !node.has(Kind::Spread) {
            return self.builder.tuple(&items);
        }
        let mut element = ExprId::UNKNOWN;
        // Reading a key of some element is a use of that key in each.
        let has_keys = is_listed && node.has(Kind::Object);
        let sampled = if has_keys { items.len() } else { MAX_TUPLE };
        for &item in items.iter().take(sampled) {
            element = self
                .builder
                .union(element, self.builder.facts().without_content(item));
        }
        let array = self.container("Array", element);
        self.builder.collection(&items, array)
    }

    /// A value of a prelude type that holds values like `element`.
    pub(super) fn container(&mut self, name: &str, element: ExprId) -> ExprId {
        let element = self.builder.type_of(element);
        let ty = self.builder.builtin(name, &[element]);
        self.builder.instance(ty)
    }

    /// A member that the syntax reads without naming it.
    pub(super) fn part(&mut self, base: ExprId, name: &str) -> ExprId {
        if base.is_known() {
            self.builder.quiet_member(base, name, Namespace::VALUE)
        } else {
            base
        }
    }

    /// What calling or constructing `callee` gives, whatever the arguments.
    pub(super) fn result_of(&mut self, callee: ExprId) -> ExprId {
        if callee.is_known() {
            self.builder.expr(Expr::Call {
                callee,
                args: List::default(),
            })
        } else {
            callee
        }
    }

    pub(super) fn awaited(&mut self, value: ExprId) -> ExprId {
        let result = self.part(value, AWAITED);
        self.builder.either(result, value)
    }

    pub(super) fn element(&mut self, iterable: ExprId) -> ExprId {
        let iterator = self.builder.invoke(iterable, "[Symbol.iterator]", &[]);
        let [standard, own] = [iterable, iterator].map(|source| self.part(source, ITERATED));
        self.builder.either(standard, own)
    }

    pub(super) fn element_at(&mut self, array: ExprId, position: usize) -> ExprId {
        let item = self.builder.item(array, position);
        let element = self.part(array, ITERATED);
        self.builder.either(item, element)
    }
}
