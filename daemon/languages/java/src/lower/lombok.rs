//! The accessors that Lombok generates. A call of one is a use of its field.

use fgd_facts::{DeclId, DeclKind, ExprId, Flags};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

#[derive(Clone, Copy, Default)]
struct Accessors {
    getter: bool,
    setter: bool,
}

impl Lowerer<'_> {
    /// Lowers the members of a class, with those that its annotations generate.
    pub(super) fn class_body(&mut self, class: Node<'_>, body: Node<'_>) {
        if !self.builder.facts().imports_module("lombok") {
            self.visit_children(body);
            return;
        }
        let of_class = self.accessors_on(class, Accessors::default());
        let methods = body
            .children()
            .filter(|member| member.kind() == Kind::Method);
        let names = methods.filter_map(|method| method.field(Field::Name));
        let written: Vec<_> = names.map(|name| self.builder.text(name)).collect();
        for member in body.children() {
            let first = self.builder.facts().decls.len() as u32;
            self.visit(member);
            let wanted = self.accessors_on(member, of_class);
            for id in (first..self.builder.facts().decls.len() as u32).map(DeclId) {
                let decl = &self.builder.facts()[id];
                let is_own_field =
                    decl.kind == DeclKind::Field && decl.scope == self.builder.scope();
                if is_own_field && !decl.flags.contains(Flags::STATIC) {
                    self.add_accessors(id, member, wanted, &written);
                }
            }
        }
    }

    /// `wanted` with what the annotations of `node` ask for.
    fn accessors_on(&self, node: Node<'_>, mut wanted: Accessors) -> Accessors {
        let modifiers = node
            .child(Kind::Modifiers)
            .into_iter()
            .flat_map(Node::parts);
        for annotation in modifiers.filter(|part| part.kind() == Kind::Annotation) {
            let is_on = !self.builder.text(annotation).ends_with("NONE)");
            match annotation
                .field(Field::Name)
                .map(|name| self.builder.text(name))
            {
                Some("Getter" | "Value") => wanted.getter = is_on,
                Some("Setter") => wanted.setter = is_on,
                Some("Data") => {
                    wanted.getter = true;
                    wanted.setter = true;
                }
                _ => {}
            }
        }
        wanted
    }

    /// Lombok generates no method that the class has `written` itself.
    fn add_accessors(
        &mut self,
        field: DeclId,
        node: Node<'_>,
        wanted: Accessors,
        written: &[&str],
    ) {
        let facts = self.builder.facts();
        let name = facts.text(facts[field].name);
        let is_flag = node.field(Field::Type).map(|ty| self.builder.text(ty)) == Some("boolean");
        // `boolean isOpen` has `isOpen` and `setOpen`.
        let rest = name
            .strip_prefix("is")
            .filter(|rest| rest.starts_with(char::is_uppercase));
        let property = match rest {
            Some(rest) if is_flag => rest.to_owned(),
            _ => fgd_common::capitalised(name),
        };
        let getter = format!("{}{property}", if is_flag { "is" } else { "get" });
        let setter = format!("set{property}");
        if wanted.getter && !written.contains(&getter.as_str()) {
            self.builder.accessor_of(field, &getter);
        }
        if wanted.setter && !written.contains(&setter.as_str()) {
            let setter = self.builder.accessor_of(field, &setter);
            let value = self.builder.binding(DeclKind::Parameter, "");
            self.builder.set_params(setter, &[value]);
            self.builder.decl(setter).ty = ExprId::UNKNOWN;
            self.builder.decl(setter).value = ExprId::UNKNOWN;
        }
    }
}
