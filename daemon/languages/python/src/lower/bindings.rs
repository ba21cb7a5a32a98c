//! Assignments, and the other statements that bind variables.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, ScopeId, ScopeKind, Span};
use fgd_syntax::Lowering;

use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

/// One value on its way into a target.
#[derive(Clone, Copy)]
pub(super) struct Assigned {
    pub ty: ExprId,
    pub value: ExprId,
    /// The statement; the variable has the value from its end on.
    pub whole: Span,
}

impl Assigned {
    pub fn value(value: ExprId, whole: impl Into<Span>) -> Assigned {
        Assigned {
            ty: ExprId::UNKNOWN,
            value,
            whole: whole.into(),
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.field(Field::Left), node.field(Field::Right));
        if let (Some(left), Some(right)) = (left, right)
            && self.type_variable(left, right)
        {
            return ExprId::UNKNOWN;
        }
        let written = node.field(Field::Type);
        let (ty, value) = match written {
            Some(written) if self.builder.text(written).ends_with("TypeAlias") => {
                (ExprId::UNKNOWN, self.optional_type(right))
            }
            _ => (self.optional_type(written), self.visit_optional(right)),
        };
        if let Some(left) = left {
            self.assign(
                left,
                Assigned {
                    ty,
                    value,
                    whole: node.span(),
                },
            );
        }
        value
    }

    /// `T = TypeVar("T", bound=Base)`.
    fn type_variable(&mut self, name: Node<'_>, value: Node<'_>) -> bool {
        let callee = value
            .field(Field::Function)
            .filter(|_| name.kind() == Kind::Identifier);
        if callee.is_none_or(|callee| self.last_name(callee) != "TypeVar") {
            return false;
        }
        let decl = self
            .builder
            .binding(DeclKind::TypeParameter, self.builder.text(name));
        self.builder.decl(decl).namespace = ANY;
        let arguments = value
            .field(Field::Arguments)
            .into_iter()
            .flat_map(Node::children);
        let mut bounds = arguments.filter(|argument| {
            argument
                .field(Field::Name)
                .is_some_and(|name| self.builder.text(name) == "bound")
        });
        let bound = bounds.next().and_then(|bound| bound.field(Field::Value));
        let bounds = Vec::from_iter(bound.map(|bound| self.ty(bound)));
        self.builder.add_bases(decl, &bounds);
        true
    }

    pub(super) fn assign(&mut self, target: Node<'_>, assigned: Assigned) {
        match target.kind() {
            Kind::Identifier => self.assign_name(target, assigned),
            Kind::Attribute => {
                if !self.assign_field(target, assigned) {
                    self.visit(target);
                }
                self.narrow_by_assignment(target, assigned);
            }
            Kind::Tuple | Kind::List => {
                for (index, part) in target.children().enumerate() {
                    let item = self.builder.item(assigned.value, index);
                    let element = self.builder.invoke(assigned.value, "__getitem__", &[]);
                    let value = self.builder.either(item, element);
                    self.assign(part, Assigned::value(value, assigned.whole));
                }
            }
            Kind::AsPatternTarget | Kind::Parenthesized => match target.first_child() {
                Some(inner) => self.assign(inner, assigned),
                None => self.assign_name(target, assigned),
            },
            Kind::ListSplatPattern | Kind::Splat => {
                target.children().for_each(|rest| {
                    self.assign(rest, Assigned::value(ExprId::UNKNOWN, assigned.whole))
                });
            }
            _ => _ = self.visit(target),
        }
    }

    fn assign_name(
        &mut self,
        name: Node<'_>,
        Assigned {
            ty,
            mut value,
            whole,
        }: Assigned,
    ) {
        let text = self.builder.text(name);
        let kind = self.builder.facts()[self.builder.scope()].kind;
        if self.function.outer_names.contains(&text) {
            self.builder.name(name, ANY);
            return;
        }
        if kind.is_local() {
            // An assignment narrows an annotated variable, unless nothing is known about the value.
            if ty.is_known() {
                self.function.annotated.push((text, ty));
            } else if let Some(&(_, declared)) = self
                .function
                .annotated
                .iter()
                .rev()
                .find(|entry| entry.0 == text)
            {
                let declared = self.builder.instance(declared);
                value = self.builder.either(value, declared);
            }
            value = self.joined_with_earlier(text, whole.start, value);
        } else if self.function.enum_member.is_known() && !ty.is_known() && !text.starts_with('_') {
            value = self.function.enum_member;
        }
        let decl = self.builder.local(text, whole.end, ty, value);
        self.builder.decl(decl).namespace = ANY;
        self.note_binding(text, whole.end, decl);
        if !kind.is_local() {
            self.builder.decl(decl).kind = if kind == ScopeKind::Members {
                DeclKind::Field
            } else {
                DeclKind::Variable
            };
            self.builder
                .decl(decl)
                .flags
                .set(Flags::INACTIVE, self.in_fallback);
            self.expose_once(decl, self.builder.scope(), name, whole);
            if kind == ScopeKind::Module
                && !ty.is_known()
                && matches!(
                    self.builder.facts()[value],
                    Expr::Name { .. } | Expr::Member { .. }
                )
            {
                // `old_name = new_name` is an alias to whoever calls it.
                let flags = self.builder.facts()[decl].flags;
                let alias = self.builder.alias(text, value, flags);
                self.builder.decl(alias).namespace = Namespace::CALL | Namespace::TYPE;
            }
        }
    }

    /// After `self.store = Disk()`, the field is a `Disk` whatever else it can be.
    fn narrow_by_assignment(&mut self, path: Node<'_>, Assigned { value, whole, .. }: Assigned) {
        let region = Span::new(whole.end, self.block_end);
        if matches!(self.builder.facts()[value], Expr::Call { .. }) && !region.is_empty() {
            let proof = self.proof(path, value);
            self.builder.prove(proof.as_slice(), true, region);
        }
    }

    /// `x = None` in one branch leaves `x` what the other branches made it.
    fn joined_with_earlier(&mut self, name: &str, offset: u32, value: ExprId) -> ExprId {
        if self.builder.facts()[value] == Expr::Nothing {
            self.builder.quiet_name(name, offset, ANY)
        } else {
            value
        }
    }

    /// `self.name = …` declares a field.
    fn assign_field(&mut self, target: Node<'_>, assigned: Assigned) -> bool {
        let (Some(object), Some(name)) =
            (target.field(Field::Object), target.field(Field::Attribute))
        else {
            return false;
        };
        let Some((_, class)) = self
            .function
            .receiver
            .filter(|(receiver, _)| *receiver == self.builder.text(object))
        else {
            return false;
        };
        let members = self.builder.facts()[class].body;
        let decl = self.builder.local(
            self.builder.text(name),
            u32::MAX,
            assigned.ty,
            assigned.value,
        );
        let field = self.builder.decl(decl);
        (field.kind, field.scope, field.namespace) = (DeclKind::Field, members, ANY);
        if !self.expose_once(decl, members, name, assigned.whole) {
            self.visit(target);
        }
        true
    }

    fn expose_once(&mut self, decl: DeclId, scope: ScopeId, name: Node<'_>, whole: Span) -> bool {
        let is_first = self
            .exposed
            .insert((scope, self.builder.facts()[decl].name));
        if is_first {
            self.builder.expose(decl, name.span(), whole);
        }
        is_first
    }

    /// The target of a `for` statement or clause.
    pub(super) fn loop_variable(&mut self, node: Node<'_>) {
        let Some(iterated) = node.field(Field::Right) else {
            return;
        };
        let value = self.visit(iterated);
        let element = self.element(value);
        if let Some(target) = node.field(Field::Left) {
            self.assign(
                target,
                Assigned::value(element, Span::new(target.start(), iterated.end())),
            );
        }
    }

    pub(super) fn element(&mut self, iterable: ExprId) -> ExprId {
        let [plain, awaited] =
            [("__iter__", "__next__"), ("__aiter__", "__anext__")].map(|(start, next)| {
                let iterator = self.builder.invoke(iterable, start, &[]);
                self.builder.invoke(iterator, next, &[])
            });
        self.builder.either(plain, awaited)
    }

    pub(super) fn with_item(&mut self, node: Node<'_>) {
        let mut written = node.field(Field::Value);
        while let Some(parenthesized) =
            written.filter(|written| written.kind() == Kind::Parenthesized)
        {
            written = parenthesized.first_child();
        }
        let Some(pattern) = written.filter(|written| written.kind() == Kind::AsPattern) else {
            self.visit_children(node);
            return;
        };
        let manager = self.visit_optional(pattern.first_child());
        let [plain, awaited] =
            ["__enter__", "__aenter__"].map(|enter| self.builder.invoke(manager, enter, &[]));
        let entered = self.builder.either(plain, awaited);
        pattern
            .fields(Field::Alias)
            .for_each(|target| self.assign(target, Assigned::value(entered, node)));
    }

    pub(super) fn except(&mut self, node: Node<'_>) {
        for part in node.children() {
            if part.kind() == Kind::AsPattern {
                let caught = part
                    .first_child()
                    .map_or(ExprId::UNKNOWN, |types| self.instance_of_any(types));
                part.fields(Field::Alias)
                    .for_each(|target| self.assign(target, Assigned::value(caught, part)));
            } else {
                self.visit_branch(part, true);
            }
        }
    }

    /// An instance of a class, or of one in a tuple of classes.
    pub(super) fn instance_of_any(&mut self, classes: Node<'_>) -> ExprId {
        let written = if classes.kind() == Kind::Tuple {
            self.union_of(classes.children())
        } else {
            self.ty(classes)
        };
        self.builder.instance(written)
    }
}
