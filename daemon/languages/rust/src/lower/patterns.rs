//! Patterns. Those of `select!` are parsed as expressions, so calls count as patterns too.

use fgd_facts::{Expr, ExprId, Form, Lexeme, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};
use crate::tokens::is_capitalised;

/// The struct or variant that a pattern takes apart.
#[derive(Clone, Copy)]
struct Shape<'s> {
    name: &'s str,
    value: ExprId,
    /// A value of the type that the pattern itself names, for when nothing is known of `value`.
    named: ExprId,
}

impl<'s> Lowerer<'s> {
    /// Binds the names in a pattern to the parts of `value`, from the offset `from` on.
    pub(super) fn pattern(&mut self, node: Node<'_>, value: ExprId, from: u32) {
        match node.kind() {
            Kind::Identifier if !is_capitalised(self.name_text(node)) => {
                let name = self.name_text(node);
                self.builder.local(name, from, ExprId::UNKNOWN, value);
                if !self.untyped.is_empty() {
                    self.untyped.remove(name);
                }
            }
            Kind::Identifier | Kind::Path => _ = self.path(node, Namespace::VALUE),
            Kind::Tuple => self.positional(node.parts(), from, |this, index| {
                this.builder.item(value, index)
            }),
            Kind::TupleStructPattern | Kind::Call => {
                let Some(path) = node.field(Field::Type).or(node.field(Field::Function)) else {
                    return;
                };
                let shape = self.shape(path, value, Namespace::VALUE);
                let parts = node
                    .field(Field::Arguments)
                    .unwrap_or(node)
                    .parts()
                    .filter(|part| !part.is_field(Field::Type));
                self.positional(parts, from, |this, index| {
                    this.part(shape, &index.to_string(), None)
                });
            }
            Kind::StructPattern => self.struct_pattern(node, value, from),
            Kind::SlicePattern => {
                let element = self.builder.invoke(value, "__index", &[]);
                for part in node.children() {
                    let is_rest =
                        part.kind() == Kind::CapturedPattern && part.has(Kind::RestPattern);
                    self.pattern(part, if is_rest { value } else { element }, from);
                }
            }
            Kind::MacroInvocation | Kind::Transparent => _ = self.visit(node),
            _ => node
                .children()
                .for_each(|part| self.pattern(part, value, from)),
        }
    }

    /// After a `..`, positions are not known.
    fn positional<'t>(
        &mut self,
        parts: impl Iterator<Item = Node<'t>>,
        from: u32,
        part_at: impl Fn(&mut Self, usize) -> ExprId,
    ) {
        let mut is_shifted = false;
        for (index, part) in parts
            .enumerate()
            .filter(|(_, part)| part.kind() != Kind::Wildcard)
        {
            is_shifted |= part.kind() == Kind::RestPattern;
            let value = if is_shifted {
                ExprId::UNKNOWN
            } else {
                part_at(self, index)
            };
            self.pattern(part, value, from);
        }
    }

    fn struct_pattern(&mut self, node: Node<'_>, value: ExprId, from: u32) {
        let Some(path) = node.field(Field::Type) else {
            return;
        };
        let shape = self.shape(path, value, Namespace::TYPE);
        let is_variant = path
            .field(Field::Path)
            .is_some_and(|prefix| is_capitalised(self.last_name(prefix)));
        for field in node
            .children()
            .filter(|field| field.kind() == Kind::FieldPattern)
        {
            let Some(name) = field.field(Field::Name) else {
                continue;
            };
            if is_variant {
                self.builder.lexeme(name, Lexeme::Label);
            }
            let part = self.part(shape, self.name_text(name), (!is_variant).then_some(name));
            self.pattern(field.field(Field::Pattern).unwrap_or(name), part, from);
        }
    }

    fn shape(&mut self, path: Node<'_>, value: ExprId, namespace: Namespace) -> Shape<'s> {
        let name = self.last_name(path);
        let constructor = self.path(path, namespace);
        let is_standard = matches!(name, "Some" | "Ok" | "Err");
        let named = if is_standard {
            ExprId::UNKNOWN
        } else {
            self.builder.expr(Expr::Call {
                callee: constructor,
                args: Default::default(),
            })
        };
        Shape { name, value, named }
    }

    /// The field of a struct or of a variant, which the syntax does not tell apart. `written` makes
    /// it a use.
    fn part(&mut self, shape: Shape<'_>, field: &str, written: Option<Node<'_>>) -> ExprId {
        let payload = format!("{}.{field}", shape.name);
        let mut part = ExprId::UNKNOWN;
        for whole in [shape.value, shape.named]
            .into_iter()
            .filter(|whole| whole.is_known())
        {
            let of_variant = self.builder.quiet_member(whole, &payload, Namespace::VALUE);
            part = self.builder.either(part, of_variant);
            if shape.named.is_known() {
                let of_struct = self.builder.quiet_member(whole, field, Namespace::VALUE);
                if whole == shape.named
                    && let Some(written) = written
                {
                    self.record_name(of_struct, written.span(), Namespace::VALUE);
                    let is_shorthand = written.kind() == Kind::Identifier;
                    self.builder.written_as(
                        of_struct,
                        if is_shorthand {
                            Form::ShorthandKey
                        } else {
                            Form::Key
                        },
                    );
                }
                part = self.builder.either(part, of_struct);
            }
        }
        part
    }
}
