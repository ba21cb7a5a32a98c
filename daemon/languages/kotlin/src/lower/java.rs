//! What Java sees of Kotlin: accessors for properties, and a class for the top level of each file.

use fgd_common::capitalised;
use fgd_facts::{DeclId, DeclKind, ExprId, Flags, Namespace, ScopeId, Span, Special};

use super::Lowerer;

impl Lowerer<'_> {
    /// Declares the accessors of a property in the current scope.
    pub(super) fn accessors(&mut self, property: DeclId, is_mutable: bool) -> DeclId {
        let name = self
            .builder
            .facts()
            .text(self.builder.facts()[property].name)
            .to_owned();
        if is_mutable {
            let setter = self.builder.accessor_of(
                property,
                &format!("set{}", capitalised(flag_name(&name).unwrap_or(&name))),
            );
            let value = self.builder.binding(DeclKind::Parameter, "");
            self.builder.set_params(setter, &[value]);
        }
        self.builder.accessor_of(property, &getter_name(&name))
    }

    /// Adds a top-level function or property to the file's class. The receiver of an extension is
    /// passed first.
    pub(super) fn add_to_facade(&mut self, decl: DeclId, receiver: Option<ExprId>) {
        if self.builder.facts()[decl]
            .flags
            .intersects(Flags::PRIVATE | Flags::FILE_LOCAL | Flags::STUB)
        {
            return;
        }
        let outer = self.builder.set_scope(self.facade.unwrap_or(ScopeId::FILE));
        if self.facade.is_none() {
            let facade = self
                .builder
                .binding(DeclKind::Namespace, Special::Facade.text());
            self.builder.decl(facade).namespace = Namespace::empty();
            self.builder.open_body(facade, Span::default());
            self.facade = Some(self.builder.scope());
        }
        let name = self
            .builder
            .facts()
            .text(self.builder.facts()[decl].name)
            .to_owned();
        let face = if self.builder.facts()[decl].kind.is_function() {
            self.builder.accessor_of(decl, &name)
        } else {
            self.builder.second_name(decl, &name, Namespace::VALUE);
            self.accessors(decl, false)
        };
        if let Some(receiver) = receiver {
            let first = self.builder.binding(DeclKind::Parameter, "");
            self.builder.decl(first).ty = receiver;
            let params: Vec<_> = [first]
                .into_iter()
                .chain(self.builder.facts().params(face))
                .collect();
            self.builder.set_params(face, &params);
        }
        self.builder.set_scope(outer);
    }
}

pub(super) fn getter_name(property: &str) -> String {
    if flag_name(property).is_some() {
        property.to_owned()
    } else {
        format!("get{}", capitalised(property))
    }
}

/// The `Open` of `isOpen`.
fn flag_name(property: &str) -> Option<&str> {
    property
        .strip_prefix("is")
        .filter(|rest| rest.starts_with(char::is_uppercase))
}
