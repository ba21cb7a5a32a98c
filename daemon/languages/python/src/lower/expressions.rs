use fgd_common::FlowLowering;
use fgd_facts::{Expr, ExprId, Lexeme, Span};
use fgd_syntax::Lowering;

use super::bindings::Assigned;
use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

/// A longer tuple is treated as a sequence.
const MAX_TUPLE: usize = 12;
/// The builtins that loop over their first argument.
const ITERATING: [&str; 6] = ["enumerate", "list", "reversed", "set", "sorted", "tuple"];

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier => self.identifier(node),
            Kind::Attribute => self.attribute(node),
            Kind::Call => self.call(node),
            Kind::KeywordArgument => {
                let mut value = self.visit_field(node, Field::Value);
                // Frameworks read options such as `detail=True`.
                if let Some(option) = node.field(Field::Value)
                    && option.kind() == Kind::Boolean
                {
                    value = self.builder.string(self.builder.text(option), value);
                }
                self.builder.argument(
                    node.field(Field::Name).map(|name| self.builder.text(name)),
                    value,
                )
            }
            Kind::Splat => {
                self.visit_children(node);
                self.builder.expr(Expr::Spread)
            }
            Kind::Subscript => self.subscript(node),
            Kind::Lambda => self.lambda(node),
            // A coroutine is given the type of its result.
            Kind::Await | Kind::Parenthesized => self.visit_optional(node.first_child()),
            Kind::NamedExpression => {
                let value = self.visit_field(node, Field::Value);
                node.fields(Field::Name)
                    .for_each(|name| self.assign(name, Assigned::value(value, node)));
                value
            }
            Kind::Yield => self.yielded(node),
            Kind::Conditional => self.conditional(node),
            Kind::BooleanOperator | Kind::NotOperator => self.condition(node).value,
            Kind::BinaryOperator => self.binary(node),
            Kind::Tuple if node.children().count() <= MAX_TUPLE => {
                let items = self.visit_each(node);
                self.builder.tuple(&items)
            }
            Kind::Tuple | Kind::List | Kind::Set => self.sequence(node),
            Kind::Dictionary => self.dictionary(node),
            Kind::ListComprehension => self.comprehension(node, "list"),
            Kind::SetComprehension => self.comprehension(node, "set"),
            Kind::DictionaryComprehension => self.comprehension(node, "dict"),
            Kind::Generator => self.comprehension(node, "Iterator"),
            Kind::String | Kind::ConcatenatedString => self.string(node),
            Kind::Integer => self.builder.literal("int"),
            Kind::Boolean => self.builder.literal("bool"),
            Kind::None => self.builder.expr(Expr::Nothing),
            _ => self.visit_children(node),
        }
    }

    fn identifier(&mut self, node: Node<'_>) -> ExprId {
        match self.function.receiver {
            Some(("self", class)) if self.builder.text(node) == "self" => {
                self.builder.lexeme(node, Lexeme::Local);
                self.builder.expr(Expr::This(class))
            }
            _ => self.builder.name(node, ANY),
        }
    }

    fn attribute(&mut self, node: Node<'_>) -> ExprId {
        let (Some(object), Some(name)) = (node.field(Field::Object), node.field(Field::Attribute))
        else {
            return self.visit_children(node);
        };
        let base = self.visit(object);
        let base = self.builder.narrowed_path(object, base);
        let base = self.described_type(object, &[], base);
        if self.builder.text(name) == "__class__" {
            self.builder.lexeme(name, Lexeme::Keyword);
            return self.builder.type_of(base);
        }
        self.builder.member(base, name, ANY)
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), Some(arguments)) =
            (node.field(Field::Function), node.field(Field::Arguments))
        else {
            return self.visit_children(node);
        };
        let callee = self.visit(function);
        let standard_name = self.standard_name(function);
        if standard_name == Some("cast")
            && let Some(cast) = self.cast(callee, arguments)
        {
            return cast;
        }
        if matches!(
            self.builder.text(function),
            "__all__.extend" | "__all__.append"
        ) {
            self.exported_names(arguments);
        }
        let args = if arguments.kind() == Kind::Arguments {
            self.visit_each(arguments)
        } else {
            vec![self.visit(arguments)]
        };
        let call = self.builder.call(callee, &args);
        self.fill_by_call(function, &args);
        match (standard_name, &args[..]) {
            (Some("super"), _) => self.supertypes(arguments).unwrap_or(call),
            (Some("type"), &[value]) => self.builder.type_of(value),
            (Some("iter"), &[iterable]) => self.builder.invoke(iterable, "__iter__", &[]),
            (Some(name), &[iterable, ..]) if ITERATING.contains(&name) => {
                self.call_with_iterator(callee, iterable, call)
            }
            _ => self
                .sent_by_get(function, arguments)
                .unwrap_or_else(|| self.described_call(node, &args, call)),
        }
    }

    /// `list(results)` takes its elements from `__iter__`, whatever `results` extends.
    fn call_with_iterator(&mut self, callee: ExprId, iterable: ExprId, call: ExprId) -> ExprId {
        if !matches!(
            self.builder.facts()[iterable],
            Expr::Call { .. } | Expr::Decl(_) | Expr::Name { .. } | Expr::This(_)
        ) {
            return call;
        }
        let iterator = self.builder.invoke(iterable, "__iter__", &[]);
        let items = self.builder.either(iterator, iterable);
        self.builder.quiet_call(callee, &[items])
    }

    fn sent_by_get(&self, function: Node<'_>, arguments: Node<'_>) -> Option<ExprId> {
        self.function.signal_instance?;
        if !matches!(self.last_name(function), "get" | "pop") {
            return None;
        }
        self.sent_instance(function.field(Field::Object)?, arguments.first_child()?)
    }

    /// `typing.cast(Cart, value)`, whose first argument is written as an annotation is.
    fn cast(&mut self, callee: ExprId, arguments: Node<'_>) -> Option<ExprId> {
        let mut written = arguments.children();
        let (Some(ty), Some(value), None) = (written.next(), written.next(), written.next()) else {
            return None;
        };
        let args = [self.ty(ty), self.visit(value)];
        self.builder.call(callee, &args);
        Some(self.builder.instance(args[0]))
    }

    /// `super()` or `super(Own, self)`, but not a `super` that starts from another class.
    fn supertypes(&mut self, arguments: Node<'_>) -> Option<ExprId> {
        let (_, class) = self.function.receiver?;
        let facts = self.builder.facts();
        let is_own = |named| self.last_name(named) == facts.text(facts[class].name);
        let starts_from_own_class = arguments.first_child().is_none_or(is_own);
        starts_from_own_class.then(|| self.builder.expr(Expr::Super(class)))
    }

    fn subscript(&mut self, node: Node<'_>) -> ExprId {
        let (Some(written), Some(index)) = (node.field(Field::Value), node.field(Field::Subscript))
        else {
            return self.visit_children(node);
        };
        if super::types::is_special_form(self.imported_name(written)) {
            return self.ty(node);
        }
        let base = self.visit(written);
        let indexes: Vec<_> = node
            .fields(Field::Subscript)
            .map(|index| self.visit(index))
            .collect();
        if index.kind() == Kind::Slice {
            return base;
        }
        if let Some(instance) = self.sent_instance(written, index) {
            return instance;
        }
        let item = match self.builder.text(index).parse() {
            Ok(position) => self.builder.item(base, position),
            // `Box[Item]` makes a type, and `BOXES[item]` looks one up.
            Err(_) if may_be_class(self.last_name(written)) => {
                let generic = self.builder.only_type(base);
                self.builder.apply(generic, &indexes)
            }
            Err(_) => ExprId::UNKNOWN,
        };
        let element = self.builder.invoke(base, "__getitem__", &indexes);
        self.builder.either(item, element)
    }

    fn yielded(&mut self, node: Node<'_>) -> ExprId {
        let mut value = self.visit_optional(node.first_child());
        if node.has(Kind::From) {
            value = self.element(value);
        }
        self.function.yielded = Some(
            self.builder
                .union(self.function.yielded.unwrap_or_default(), value),
        );
        let generator = self.builder.instance(self.function.returned);
        if node.has(Kind::From) {
            ExprId::UNKNOWN
        } else {
            self.builder.invoke(generator, "__sent__", &[])
        }
    }

    fn conditional(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        match (parts.next(), parts.next(), parts.next()) {
            (Some(then), Some(test), Some(otherwise)) => self.ternary(test, then, otherwise),
            _ => self.visit_children(node),
        }
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let (Some(first), Some(second)) = (node.field(Field::Left), node.field(Field::Right))
        else {
            return self.visit_children(node);
        };
        let left = self.visit(first);
        let right = self.visit(second);
        let operator = self
            .builder
            .text(Span::new(first.end(), second.start()))
            .trim();
        let method = match operator {
            "+" => "__add__",
            "-" => "__sub__",
            "*" => "__mul__",
            "/" => "__truediv__",
            "%" => "__mod__",
            "&" => "__and__",
            "|" => "__or__",
            _ => return ExprId::UNKNOWN,
        };
        let operand = self.builder.facts().without_content(left);
        let result = self.builder.invoke(operand, method, &[right]);
        match operator {
            "+" => self.builder.concatenation(&[left, right], result),
            // `Cart | None` joins types.
            "|" if may_be_class(self.last_name(second)) || second.kind() == Kind::None => {
                let cases = self.builder.union(left, right);
                let union = self.builder.only_type(cases);
                self.builder.either(union, result)
            }
            _ => result,
        }
    }

    fn comprehension(&mut self, node: Node<'_>, container: &str) -> ExprId {
        let Some(body) = node.field(Field::Body) else {
            return self.visit_children(node);
        };
        let outer = self.builder.open_block(node);
        for clause in node
            .children()
            .filter(|clause| !clause.is_field(Field::Body))
        {
            match (clause.kind(), clause.first_child()) {
                (Kind::ForIn, _) => self.loop_variable(clause),
                (Kind::IfClause, Some(test)) => {
                    let proofs = self.condition(test).proofs;
                    let rest_and_body = Span::new(clause.end(), node.end() + 1);
                    self.builder.prove(&proofs, true, rest_and_body);
                }
                _ => _ = self.visit(clause),
            }
        }
        // The body is written before the clauses that bind its names, so it is looked up as if it
        // stood after them.
        let shift = self.builder.look_up_at(Some(node.end()));
        let (key, value) = self.pair(body);
        self.builder.look_up_at(shift);
        self.builder.set_scope(outer);
        if body.kind() == Kind::Pair {
            self.container(container, &[&[key], &[value]])
        } else {
            self.container(container, &[&[key]])
        }
    }
}

/// Whether a name is in CapWords. That proves nothing, but spares asking the resolver about others.
fn may_be_class(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.contains(|rest: char| rest.is_ascii_lowercase())
}
