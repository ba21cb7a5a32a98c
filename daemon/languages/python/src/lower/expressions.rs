use fgd_facts::{Expr, ExprId, Namespace, Span};
use fgd_syntax::Lowering;

use super::bindings::Assigned;
use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

/// A display takes its element type from this many of its elements.
const SAMPLED_ELEMENTS: usize = 3;
/// A longer tuple is treated as a sequence.
const MAX_TUPLE: usize = 12;

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier => self.identifier(node),
            Kind::Attribute => {
                let base = self.visit_field(node, Field::Object);
                let base = node
                    .field(Field::Object)
                    .map_or(base, |object| self.narrowed(object, base));
                match node.field(Field::Attribute) {
                    Some(name) if self.builder.text(name) == "__class__" => {
                        self.builder.type_of(base)
                    }
                    name => {
                        name.map_or(ExprId::UNKNOWN, |name| self.builder.member(base, name, ANY))
                    }
                }
            }
            Kind::Call => self.call(node),
            Kind::KeywordArgument => {
                let value = self.visit_field(node, Field::Value);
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
            Kind::BooleanOperator | Kind::NotOperator => self.condition(node).0,
            Kind::BinaryOperator => self.binary(node),
            Kind::Tuple if node.children().count() <= MAX_TUPLE => {
                let items = self.visit_each(node);
                self.builder.tuple(&items)
            }
            Kind::Tuple | Kind::List | Kind::Set => {
                let items = self.visit_each(node);
                self.container(
                    if node.kind() == Kind::Set {
                        "set"
                    } else {
                        "list"
                    },
                    &[&items],
                )
            }
            Kind::Dictionary => {
                let (keys, values): (Vec<_>, Vec<_>) =
                    node.children().map(|pair| self.pair(pair)).unzip();
                self.container("dict", &[&keys, &values])
            }
            Kind::ListComprehension => self.comprehension(node, "list"),
            Kind::SetComprehension => self.comprehension(node, "set"),
            Kind::DictionaryComprehension => self.comprehension(node, "dict"),
            Kind::Generator => self.comprehension(node, "Iterator"),
            Kind::String | Kind::ConcatenatedString => {
                let holds_code =
                    |part: &Node<'_>| matches!(part.kind(), Kind::Interpolation | Kind::String);
                node.children()
                    .filter(holds_code)
                    .for_each(|part| _ = self.visit(part));
                self.builder.literal("str")
            }
            Kind::Integer => self.builder.literal("int"),
            Kind::Boolean => self.builder.literal("bool"),
            Kind::None => self.builder.expr(Expr::Nothing),
            _ => self.visit_children(node),
        }
    }

    fn identifier(&mut self, node: Node<'_>) -> ExprId {
        match self.function.receiver {
            Some(("self", class)) if self.builder.text(node) == "self" => {
                self.builder.expr(Expr::This(class))
            }
            _ => self.builder.name(node, ANY),
        }
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), Some(arguments)) =
            (node.field(Field::Function), node.field(Field::Arguments))
        else {
            return self.visit_children(node);
        };
        // By convention CapWords is a class, so calling one from a dependency gives an instance of
        // it.
        let callee = if is_class_name(self.last_name(function)) {
            self.class_name(function)
        } else {
            self.visit(function)
        };
        let mut written = arguments.children();
        if let ("cast", Some(ty), Some(value), None) = (
            self.last_name(function),
            written.next(),
            written.next(),
            written.next(),
        ) && matches!(
            self.builder.text(function),
            "cast" | "typing.cast" | "t.cast" | "tp.cast"
        ) {
            let ty = self.ty(ty);
            self.visit(value);
            self.builder.call(callee, &[]);
            return self.builder.instance(ty);
        }
        let args = if arguments.kind() == Kind::Arguments {
            self.visit_each(arguments)
        } else {
            vec![self.visit(arguments)]
        };
        let call = self.builder.call(callee, &args);
        match (
            self.builder.text(function),
            &args[..],
            self.function.receiver,
        ) {
            ("super", _, Some((_, class))) => {
                let own_name = self.builder.facts().text(self.builder.facts()[class].name);
                let skips_own_class = arguments
                    .first_child()
                    .is_none_or(|named| self.last_name(named) == own_name);
                if skips_own_class {
                    self.builder.expr(Expr::Super(class))
                } else {
                    call
                }
            }
            ("type", &[value], _) => self.builder.type_of(value),
            _ => call,
        }
    }

    fn class_name(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field(Field::Attribute) else {
            return self.builder.name(node, Namespace::TYPE);
        };
        let base = self.visit_field(node, Field::Object);
        self.builder.member(base, name, Namespace::TYPE)
    }

    fn subscript(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field(Field::Value) else {
            return self.visit_children(node);
        };
        if super::types::is_special_form(self.last_name(written)) {
            return self.ty(node);
        }
        let base = self.visit(written);
        let indexes: Vec<_> = node
            .fields(Field::Subscript)
            .map(|index| self.visit(index))
            .collect();
        match node.field(Field::Subscript) {
            Some(index) if index.kind() == Kind::Slice => base,
            // `Box[Item]` makes a type; `BOXES[item]` looks one up.
            _ if is_class_name(self.last_name(written)) => self.builder.apply(base, &indexes),
            index => {
                let position = index.and_then(|index| self.builder.text(index).parse().ok());
                let item = position.map_or(ExprId::UNKNOWN, |position| {
                    self.builder.item(base, position)
                });
                let element = self.builder.invoke(base, "__getitem__", &indexes);
                self.builder.either(item, element)
            }
        }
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
        let (Some(then), Some(test), Some(otherwise)) = (parts.next(), parts.next(), parts.next())
        else {
            return self.visit_children(node);
        };
        let (_, proofs) = self.condition(test);
        self.builder.prove(&proofs, true, then.span());
        self.builder.prove(&proofs, false, otherwise.span());
        let (then, otherwise) = (self.visit(then), self.visit(otherwise));
        self.builder.union(then, otherwise)
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left_node), Some(right_node)) =
            (node.field(Field::Left), node.field(Field::Right))
        else {
            return self.visit_children(node);
        };
        let (left, right) = (self.visit(left_node), self.visit(right_node));
        let method = match self
            .builder
            .text(Span::new(left_node.end(), right_node.start()))
            .trim()
        {
            "|" if is_class_name(self.last_name(right_node)) || right_node.kind() == Kind::None => {
                return self.builder.union(left, right);
            }
            "+" => "__add__",
            "-" => "__sub__",
            "*" => "__mul__",
            "/" => "__truediv__",
            "%" => "__mod__",
            "&" => "__and__",
            "|" => "__or__",
            _ => return ExprId::UNKNOWN,
        };
        self.builder.invoke(left, method, &[right])
    }

    fn pair(&mut self, node: Node<'_>) -> (ExprId, ExprId) {
        match node.kind() {
            Kind::Pair => (
                self.visit_field(node, Field::Key),
                self.visit_field(node, Field::Value),
            ),
            _ => (self.visit(node), ExprId::UNKNOWN),
        }
    }

    /// A value of a standard container, given samples for each of its type parameters.
    fn container(&mut self, name: &str, samples: &[&[ExprId]]) -> ExprId {
        let mut args = Vec::new();
        for values in samples.iter().filter(|values| !values.is_empty()) {
            let any = values
                .iter()
                .take(SAMPLED_ELEMENTS)
                .fold(ExprId::UNKNOWN, |any, &value| {
                    self.builder.union(any, value)
                });
            args.push(self.builder.type_of(any));
        }
        let ty = self.builder.builtin(name, &args);
        self.builder.instance(ty)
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
                    let (_, proofs) = self.condition(test);
                    self.builder
                        .prove(&proofs, true, Span::new(clause.end(), u32::MAX));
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

/// Whether a name is in CapWords.
fn is_class_name(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.contains(|rest: char| rest.is_ascii_lowercase())
}
