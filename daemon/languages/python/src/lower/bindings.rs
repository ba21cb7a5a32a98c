//! Assignments, and the other statements that bind variables.

use fgd_facts::{
    Access, DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, ScopeId, ScopeKind, Span,
};
use fgd_syntax::Lowering;

use super::narrowing::proof;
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
        let Some(left) = node.field(Field::Left) else {
            return self.visit_children(node);
        };
        let right = node.field(Field::Right);
        if right.is_some_and(|right| self.type_variable(left, right)) {
            return ExprId::UNKNOWN;
        }
        self.note_exports(node);
        self.metadata.clear();
        let (ty, value) = match node.field(Field::Type) {
            Some(marker) if self.builder.text(marker).ends_with("TypeAlias") => {
                self.ty(marker);
                (ExprId::UNKNOWN, self.optional_type(right))
            }
            written => (self.optional_type(written), self.visit_optional(right)),
        };
        let holder = self.builder.next_decl();
        self.assign(
            left,
            Assigned {
                ty,
                value,
                whole: node.span(),
            },
        );
        if let Some(right) = right
            && holder < self.builder.next_decl()
        {
            self.note_container(left, right, holder);
        }
        value
    }

    pub(super) fn augmented_assignment(&mut self, node: Node<'_>) {
        self.note_exports(node);
        self.visit_target(node.field(Field::Left), Access::ReadWrite);
        self.visit_field(node, Field::Right);
    }

    fn note_exports(&mut self, assignment: Node<'_>) {
        if let Some(target) = assignment.field(Field::Left)
            && self.builder.text(target) == "__all__"
            && let Some(names) = assignment.field(Field::Right)
        {
            self.exported_names(names);
        }
    }

    /// `T = TypeVar("T", bound=Base)`.
    fn type_variable(&mut self, name: Node<'_>, value: Node<'_>) -> bool {
        let Some(callee) = value.field(Field::Function) else {
            return false;
        };
        if name.kind() != Kind::Identifier || self.imported_name(callee) != "TypeVar" {
            return false;
        }
        self.visit(callee);
        let decl = self
            .builder
            .binding(DeclKind::TypeParameter, self.builder.text(name));
        self.builder.decl(decl).namespace = ANY;
        for argument in value.fields(Field::Arguments).flat_map(Node::children) {
            let Some(keyword) = argument.field(Field::Name) else {
                self.visit(argument);
                continue;
            };
            self.builder.lexeme(keyword, Lexeme::Label);
            let ty = self.optional_type(argument.field(Field::Value));
            if self.builder.text(keyword) == "bound" {
                self.builder.add_bases(decl, &[ty]);
            }
        }
        true
    }

    pub(super) fn assign(&mut self, target: Node<'_>, assigned: Assigned) {
        match target.kind() {
            Kind::Identifier => self.assign_name(target, assigned),
            Kind::Attribute => {
                self.builder.assigns(target, Access::Write);
                if !self.assign_field(target, assigned) {
                    self.visit(target);
                }
                self.narrow_by_assignment(target, assigned);
            }
            Kind::Subscript => {
                self.visit(target);
                if let Some(container) = target.field(Field::Value)
                    && !target.has(Kind::Slice)
                {
                    self.fill(container, assigned.value);
                }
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

    fn assign_name(&mut self, name: Node<'_>, assigned: Assigned) {
        let scope = self.builder.facts()[self.builder.scope()].kind;
        // The variable of a comprehension is its own, even after `global`.
        if scope == ScopeKind::Function
            && self.function.outer_names.contains(&self.builder.text(name))
        {
            self.write_to(name);
        } else if scope.is_local() {
            self.assign_local(name, assigned);
        } else {
            self.assign_member(name, assigned);
        }
    }

    fn write_to(&mut self, name: Node<'_>) {
        self.builder.name(name, ANY);
        self.builder.assigns(name, Access::Write);
    }

    fn assign_local(&mut self, name: Node<'_>, assigned: Assigned) {
        let Assigned {
            ty,
            mut value,
            whole,
        } = assigned;
        let name = self.builder.text(name);
        let annotated = &mut self.function.annotated;
        if ty.is_known() {
            annotated.push((name, ty));
        } else if let Some(&(_, declared)) = annotated.iter().rfind(|entry| entry.0 == name) {
            // An assignment narrows an annotated variable, unless nothing is known about the value.
            let declared = self.builder.instance(declared);
            value = match self.builder.facts()[value] {
                Expr::Nothing => declared,
                _ => self.builder.either(value, declared),
            };
        }
        let local = self.builder.local(name, whole.end, ty, value);
        self.builder.decl(local).namespace = ANY;
        self.builder.note_assignment(local);
    }

    /// An assignment in the body of a module or a class.
    fn assign_member(&mut self, name: Node<'_>, assigned: Assigned) {
        let Assigned {
            ty,
            mut value,
            whole,
        } = assigned;
        let text = self.builder.text(name);
        let is_field = self.current_class().is_some();
        if self.function.enum_member.is_known() && !ty.is_known() && !text.starts_with('_') {
            value = self.function.enum_member;
        }
        let id = self.builder.local(text, whole.end, ty, value);
        let decl = self.builder.decl(id);
        decl.namespace = ANY;
        decl.kind = if is_field {
            DeclKind::Field
        } else {
            DeclKind::Variable
        };
        decl.flags.set(Flags::INACTIVE, self.in_fallback);
        let flags = decl.flags;
        let has_metadata = !self.metadata.is_empty();
        self.annotate(id);
        if !self.expose_once(id, self.builder.scope(), name, whole) {
            self.write_to(name);
        }
        // `old_name = new_name` is an alias to whoever calls it.
        let is_path = matches!(
            self.builder.facts()[value],
            Expr::Name { .. } | Expr::Member { .. }
        );
        if is_path && !is_field && !ty.is_known() && !has_metadata {
            let alias = self.builder.alias(text, value, flags);
            self.builder.decl(alias).namespace = Namespace::CALL | Namespace::TYPE;
        }
    }

    /// After `self.store = Disk()`, the field is a `Disk` whatever else it can be.
    fn narrow_by_assignment(&mut self, path: Node<'_>, Assigned { value, whole, .. }: Assigned) {
        if matches!(self.builder.facts()[value], Expr::Call { .. }) {
            let region = self.builder.rest_of_block(whole.end);
            self.builder
                .prove(proof(path, value).as_slice(), true, region);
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
        field.kind = DeclKind::Field;
        field.scope = members;
        field.namespace = ANY;
        let is_first = self.expose_once(decl, members, name, assigned.whole);
        self.visit(if is_first { object } else { target });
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
