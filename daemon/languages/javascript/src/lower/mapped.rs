//! Mapped types: `{ [Key in keyof Source]: Box<Source[Key]> }`.

use fgd_facts::{DeclKind, Expr, ExprId, Flags};

use super::sites::{Exposure, Site};
use super::{ANY_MEMBER, INDEXED, Lowerer};
use crate::syntax::{Field, Kind, Node};

/// A mapped type over the keys of another.
#[derive(Clone, Copy)]
pub(super) struct Mapping<'s> {
    source: &'s str,
    key: &'s str,
    /// The type parameter that stands for `Source[Key]`.
    old_type: ExprId,
}

impl<'s> Lowerer<'s> {
    pub(super) fn mapped_type(&mut self, signature: Node<'_>, clause: Node<'_>) -> ExprId {
        let outer = self.builder.open_block(signature);
        let key = clause
            .field(Field::Name)
            .map_or("", |name| self.builder.text(name));
        self.type_parameter(key, ExprId::UNKNOWN, ExprId::UNKNOWN);
        let keys = clause.field(Field::Type);
        let renaming = clause.field(Field::Alias);
        let template = signature.field(Field::Type).and_then(Node::first_child);
        let ty = if let Some(lookup) = template
            && self.is_lookup_of(lookup, key)
        {
            // `{ [Key in …]: Source[Key] }` has the members of `Source`.
            self.optional_type(keys);
            self.optional_type(lookup.last_child());
            self.optional_type(lookup.first_child())
        } else if let Some(keys) = keys
            && keys.kind() == Kind::KeyOf
            && let Some(source) = keys.first_child()
            && renaming.is_none()
        {
            self.mapped_members(source, key, template)
        } else {
            self.optional_type(keys);
            let value = self.optional_type(template);
            self.builder.builtin("Record", &[ExprId::UNKNOWN, value])
        };
        self.optional_type(renaming);
        self.builder.set_scope(outer);
        ty
    }

    fn mapped_members(
        &mut self,
        source: Node<'_>,
        key: &'s str,
        template: Option<Node<'_>>,
    ) -> ExprId {
        let source_type = self.ty(source);
        let any_value = self.type_of_member(source_type, INDEXED);
        let old_type = self.type_parameter("", any_value, ExprId::UNKNOWN);
        let outer = self.mapping.replace(Mapping {
            source: self.builder.text(source),
            key,
            old_type,
        });
        let new_type = self.optional_type(template);
        self.mapping = outer;

        let site = Site {
            flags: Flags::MAPPED,
            ..self.nameless(source, Exposure::Hidden)
        };
        let mapped = self.declare(DeclKind::Object, site);
        self.builder.set_generics(mapped, &[old_type]);
        self.builder.decl(mapped).value = self.builder.instance(source_type);
        let any_member = Site {
            name: ANY_MEMBER,
            scope: self.open_members(mapped, Exposure::Hidden).scope,
            is_bound: true,
            ..self.nameless(source, Exposure::Hidden)
        };
        self.variable(any_member, new_type, ExprId::UNKNOWN);
        self.builder.expr(Expr::Decl(mapped))
    }

    /// What `lookup` stands for, if it is the `Source[Key]` of the mapped type around it.
    pub(super) fn mapped_lookup(&self, lookup: Node<'_>) -> Option<ExprId> {
        let mapping = self.mapping?;
        let is_of_source = self.builder.text(lookup.first_child()?) == mapping.source;
        (is_of_source && self.is_lookup_of(lookup, mapping.key)).then_some(mapping.old_type)
    }

    fn is_lookup_of(&self, ty: Node<'_>, key: &str) -> bool {
        let is_key = |index: Node<'_>| self.builder.text(index) == key;
        ty.kind() == Kind::LookupType && ty.children().last().is_some_and(is_key)
    }
}
