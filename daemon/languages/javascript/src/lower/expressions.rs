use fgd_facts::{Expr, ExprId, List, Meaning, Span, UseKind};
use fgd_syntax::Lowering;

use super::definitions::Exposure;
use super::{AWAITED, INDEXED, ITERATED, Lowerer};
use crate::syntax::{Field, Kind, Node, disguised_import, key_span, unquoted};

/// A longer array literal is no tuple, and takes its element type from this many of its elements.
const MAX_TUPLE: usize = 6;

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier | Kind::Shorthand | Kind::ShorthandPattern => self.identifier(node, Meaning::VALUE),
            Kind::Member => {
                let value = self.member(node, Meaning::VALUE);
                self.narrowed_path(node, value)
            }
            Kind::This => self.function.receiver.value,
            Kind::Super => {
                self.function.receiver.class.map_or(ExprId::UNKNOWN, |class| self.b.expr(Expr::Super(class)))
            }
            Kind::Call => self.call(node),
            Kind::New => self.construction(node),
            Kind::Subscript => self.subscript(node, Meaning::VALUE),
            Kind::Function | Kind::Arrow => self.lambda(node),
            Kind::Class => {
                let class = self.class(self.own_site(node, self.nameless(node, Exposure::Functions)), node);
                self.b.expr(Expr::Decl(class))
            }
            Kind::Object => self.object_literal(node, self.exposure_of(node)),
            Kind::Array => self.array(node),
            Kind::Spread => {
                self.visit_children(node);
                self.b.expr(Expr::Spread)
            }
            Kind::Assignment | Kind::AugmentedAssignment => self.assignment(node),
            Kind::Binary | Kind::Unary => self.condition(node).0,
            Kind::Ternary => self.ternary(node),
            Kind::Sequence | Kind::JsxExpression => node.children().fold(ExprId::UNKNOWN, |_, part| self.visit(part)),
            Kind::Await => {
                let value = self.visit_optional(node.first_child());
                self.awaited(value)
            }
            Kind::Yield => {
                self.yielded(node);
                ExprId::UNKNOWN
            }
            Kind::Parenthesized | Kind::NonNull | Kind::As | Kind::Assertion | Kind::Satisfies => self.cast(node),
            Kind::Instantiation => {
                let generic = self.visit_optional(node.first_child());
                self.with_type_arguments(generic, node)
            }
            Kind::String => self.string,
            Kind::Template => {
                node.children().filter(|part| part.kind() == Kind::Substitution).for_each(|part| _ = self.visit(part));
                self.string
            }
            Kind::Number => self.number,
            Kind::Boolean => self.boolean,
            Kind::Regex => self.b.literal("RegExp"),
            Kind::Null => self.b.expr(Expr::Nothing),
            Kind::JsxTag => self.jsx_tag(node),
            Kind::JsxClosingTag => ExprId::UNKNOWN,
            Kind::TypeName | Kind::NestedTypeName | Kind::FunctionType | Kind::ObjectType => self.ty(node),
            _ => self.visit_children(node),
        }
    }

    /// Lowers an expression whose last name, if it ends in one, has this meaning.
    pub(super) fn reference(&mut self, node: Node<'_>, meaning: Meaning) -> ExprId {
        match (node.kind(), node.first_child()) {
            (Kind::Identifier | Kind::Shorthand, _) => self.identifier(node, meaning),
            (Kind::Member, _) => self.member(node, meaning),
            (Kind::Subscript, _) => self.subscript(node, meaning),
            (Kind::NonNull, Some(inner)) => {
                let inner = self.last_operand(inner);
                self.reference(inner, meaning)
            }
            _ => self.visit(node),
        }
    }

    fn identifier(&mut self, node: Node<'_>, meaning: Meaning) -> ExprId {
        match self.b.text(node) {
            "arguments" => {
                self.function.reads_arguments = true;
                self.b.literal("Array")
            }
            "exports" if self.is_exports(node) => self.own_module(),
            _ => self.name(node.span(), meaning),
        }
    }

    pub(super) fn name(&mut self, span: Span, meaning: Meaning) -> ExprId {
        if let Some(source) = disguised_import(self.b.source(), span) {
            return self.module_at(source, UseKind::TypeImport);
        }
        let of_component = self
            .component
            .framework
            .filter(|_| meaning != Meaning::TYPE)
            .and_then(|_| self.component_name(span, meaning));
        of_component.unwrap_or_else(|| self.b.name(span, meaning))
    }

    fn member(&mut self, node: Node<'_>, meaning: Meaning) -> ExprId {
        let (Some(object), Some(name)) = (node.field(Field::Object), node.field(Field::Property)) else {
            return self.visit_children(node);
        };
        match self.b.text(name) {
            "exports" if self.is_exports(node) => self.own_module(),
            "constructor" if meaning == Meaning::VALUE || meaning == super::CLASS => {
                let instance = self.visit(object);
                self.b.type_of(instance)
            }
            "prototype" => {
                let class = self.visit(object);
                self.b.instance(class)
            }
            _ => {
                let base = self.visit(object);
                self.b.member(base, name, meaning)
            }
        }
    }

    fn subscript(&mut self, node: Node<'_>, meaning: Meaning) -> ExprId {
        let base = self.visit_field(node, Field::Object);
        let Some(index) = node.field(Field::Index) else { return ExprId::UNKNOWN };
        if index.kind() == Kind::String {
            return self.b.member(base, unquoted(index), meaning);
        }
        self.visit(index);
        match self.b.text(index).parse() {
            Ok(position) => self.element_at(base, position),
            Err(_) if matches!(index.kind(), Kind::Identifier | Kind::Member) => {
                let name = self.b.text(key_span(index));
                let [named, element] = [name, INDEXED].map(|name| self.part(base, name));
                self.b.either(named, element)
            }
            Err(_) => self.part(base, INDEXED),
        }
    }

    fn cast(&mut self, node: Node<'_>) -> ExprId {
        let bare = self.bare(node);
        let value = if bare.node.span() == node.span() { self.visit_children(node) } else { self.visit(bare.node) };
        let expected = self.b.instance(bare.context);
        self.expect(value, expected);
        if bare.ty.is_known() { self.b.instance(bare.ty) } else { value }
    }

    fn array(&mut self, node: Node<'_>) -> ExprId {
        let (mut items, mut is_tuple) = (Vec::new(), true);
        for part in node.children() {
            let item = if part.kind() == Kind::Spread {
                is_tuple = false;
                let spread = self.visit_optional(part.first_child());
                self.element(spread)
            } else {
                self.visit(part)
            };
            if items.len() < MAX_TUPLE {
                items.push(item);
            } else {
                is_tuple = false;
            }
        }
        if is_tuple && !items.is_empty() {
            return self.b.tuple(&items);
        }
        let element = items.into_iter().fold(ExprId::UNKNOWN, |any, item| self.b.union(any, item));
        self.container("Array", element)
    }

    /// A value of a prelude type that holds values like `element`.
    pub(super) fn container(&mut self, name: &str, element: ExprId) -> ExprId {
        let element = self.b.type_of(element);
        let ty = self.b.builtin(name, &[element]);
        self.b.instance(ty)
    }

    /// A member that the syntax reads without naming it.
    pub(super) fn part(&mut self, base: ExprId, name: &str) -> ExprId {
        if base.is_known() { self.b.quiet_member(base, name, Meaning::VALUE) } else { base }
    }

    /// What calling or constructing `callee` gives, whatever the arguments.
    pub(super) fn result_of(&mut self, callee: ExprId) -> ExprId {
        if callee.is_known() { self.b.expr(Expr::Call { callee, args: List::default() }) } else { callee }
    }

    pub(super) fn awaited(&mut self, value: ExprId) -> ExprId {
        let result = self.part(value, AWAITED);
        self.b.either(result, value)
    }

    pub(super) fn element(&mut self, iterable: ExprId) -> ExprId {
        let iterator = self.b.invoke(iterable, "[Symbol.iterator]", &[]);
        let [standard, own] = [iterable, iterator].map(|source| self.part(source, ITERATED));
        self.b.either(standard, own)
    }

    pub(super) fn element_at(&mut self, array: ExprId, position: usize) -> ExprId {
        let (item, element) = (self.b.item(array, position), self.part(array, ITERATED));
        self.b.either(item, element)
    }
}
