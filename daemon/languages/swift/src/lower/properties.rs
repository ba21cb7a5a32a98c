//! `let` and `var`: properties, globals and locals.

use fgd_facts::{DeclKind, Expr, ExprId, Flags, Namespace};

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// One of the `name: Type = value` that a declaration lists.
struct Declarator<'t> {
    pattern: Node<'t>,
    annotation: Option<Node<'t>>,
    value: Option<Node<'t>>,
    accessors: Option<Node<'t>>,
}

impl Lowerer<'_> {
    pub(super) fn property(&mut self, node: Node<'_>) {
        let mut declarators: Vec<Declarator<'_>> = Vec::new();
        for part in node.children() {
            match (part.kind(), declarators.last_mut()) {
                (Kind::Pattern, _) => declarators.push(Declarator {
                    pattern: part,
                    annotation: None,
                    value: None,
                    accessors: None,
                }),
                (Kind::Annotation, Some(last)) => last.annotation = Some(part),
                (Kind::Accessors, Some(last)) => last.accessors = Some(part),
                (_, Some(last)) if part.is_field(Field::Value) => last.value = Some(part),
                _ => {}
            }
        }
        declarators
            .iter()
            .for_each(|declarator| self.declarator(declarator, node));
    }

    fn declarator(&mut self, declarator: &Declarator<'_>, node: Node<'_>) {
        let &Declarator {
            pattern,
            annotation,
            value,
            accessors,
        } = declarator;
        let name = if self.scope_kind().is_local() {
            None
        } else {
            pattern.child(Kind::Identifier)
        };
        let kind = if self.builder.enclosing_type().is_some() {
            DeclKind::Field
        } else {
            DeclKind::Variable
        };
        let decl = name.map(|name| self.declare(kind, name.span(), node));

        // A closure in the initializer of a property has its variables in a local scope.
        let outer = self.builder.open_block(node);
        let member_flags = std::mem::take(&mut self.member_flags);
        let ty = annotation.map_or(ExprId::UNKNOWN, |annotation| self.type_in(annotation));
        let declared = self.builder.instance(ty);
        let given = value.map_or(ExprId::UNKNOWN, |value| {
            self.visit_expecting(value, declared)
        });
        let own = decl.map_or(declared, |decl| self.builder.expr(Expr::Decl(decl)));
        accessors
            .into_iter()
            .for_each(|accessors| self.accessors(accessors, own));
        self.member_flags = member_flags;
        self.builder.set_scope(outer);

        let Some(decl) = decl else {
            let from = accessors.or(value).or(annotation).unwrap_or(pattern).end();
            return self.pattern(
                pattern,
                if declared.is_known() { declared } else { given },
                from,
                true,
            );
        };
        self.builder.decl(decl).ty = ty;
        let injected = self.environment_value(node);
        self.builder.decl(decl).value = self.builder.either(given, injected);
        let is_computed =
            accessors.is_some_and(|accessors| accessors.is_field(Field::ComputedValue));
        if !is_computed && !self.builder.facts()[decl].flags.contains(Flags::STATIC) {
            let may_be_left_out = value.is_some()
                || node.has(Kind::Modifiers)
                || annotation.is_some_and(|ty| self.builder.text(ty).ends_with(['?', '!']));
            self.stored.push((decl, may_be_left_out));
        }
    }

    /// SwiftUI gives `@Environment(Library.self) var library` a `Library`.
    fn environment_value(&mut self, property: Node<'_>) -> ExprId {
        let modifiers = property.child(Kind::Modifiers);
        let class = modifiers
            .into_iter()
            .flat_map(Node::children)
            .find_map(|modifier| {
                let argument = self.builder.text(modifier).strip_prefix("@Environment(")?;
                argument.strip_suffix(".self)")
            });
        match class {
            Some(class) if self.builder.facts().imports_module("SwiftUI") => {
                let class = self
                    .builder
                    .quiet_name(class, property.start(), Namespace::TYPE);
                self.builder.instance(class)
            }
            _ => ExprId::UNKNOWN,
        }
    }
}
