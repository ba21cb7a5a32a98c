//! FactoryBot. The class that `factory :story` builds is kept in a hidden global, where
//! `create(:story)` finds it.

use fgd_common::pascal_case;
use fgd_facts::{DeclKind, ExprId, Namespace, ScopeId};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::macros::{plain_text, symbol_name, symbols};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Lowers `factory :name do … end`. False if the call has no such form.
    pub(super) fn define_factory(&mut self, call: Node<'_>) -> bool {
        let Some(name) = symbols(call).next() else {
            return false;
        };
        self.visit_field(call, Field::Arguments);
        let class = self.factory_class(name, call);
        let global = self
            .builder
            .binding(DeclKind::Variable, &self.factory_global(name));
        let global = self.builder.decl(global);
        global.scope = ScopeId::FILE;
        global.namespace = Namespace::TYPE;
        global.value = class;
        let outer = std::mem::replace(&mut self.factory, class);
        self.visit_field(call, Field::Block);
        self.factory = outer;
        true
    }

    /// What a call of `method` makes, if it is one such as `create(:story)`.
    pub(super) fn built_by_factory(&mut self, method: &str, call: Node<'_>) -> Option<ExprId> {
        if !matches!(method, "create" | "build" | "build_stubbed") {
            return None;
        }
        let name = call.field(Field::Arguments)?.first_child()?;
        let receiver = call.field(Field::Receiver);
        if name.kind() != Kind::Symbol
            || receiver.is_some_and(|it| self.builder.text(it) != "FactoryBot")
        {
            return None;
        }
        let class = self.class_of_factory(name);
        Some(self.builder.instance(class))
    }

    /// The `class:` that is written, or else that of its parent, or else the one of its name.
    fn factory_class(&mut self, name: Node<'_>, call: Node<'_>) -> ExprId {
        let mut named_after = name;
        if let Some(class) = self.option(call, "class") {
            if class.kind() != Kind::Symbol {
                let path = plain_text(class).unwrap_or(class.span());
                return self.constant_path(self.builder.text(path), path.start);
            }
            named_after = class;
        } else if let Some(parent) = self.option(call, "parent") {
            return self.class_of_factory(parent);
        } else if self.factory.is_known() {
            return self.factory;
        }
        let words = self.builder.text(symbol_name(named_after));
        self.constant_path(&pascal_case(words), name.start())
    }

    fn class_of_factory(&mut self, name: Node<'_>) -> ExprId {
        let global = self.factory_global(name);
        let class = self
            .builder
            .quiet_name(&global, name.start(), Namespace::TYPE);
        self.builder.only_type(class)
    }

    fn factory_global(&self, name: Node<'_>) -> String {
        format!("<factory>{}", self.builder.text(name))
    }
}
