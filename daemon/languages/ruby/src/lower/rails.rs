//! The macros of Rails that define methods or name them.

use fgd_common::{pascal_case, singular};
use fgd_facts::{ExprId, Flags, Namespace};

use super::macros::{plain_text, symbol_name, symbols};
use super::{Frame, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// Declares what a call in a class body defines. True if nothing is left of it to lower as a
    /// call.
    pub(super) fn rails_macro(&mut self, method: &str, call: Node<'_>) -> bool {
        match (method, symbols(call).next(), call.field(Field::Block)) {
            ("class_methods" | "included", None, Some(block)) => {
                let frame = Frame {
                    self_is_class: true,
                    defines_static: method != "included",
                    ..Frame::default()
                };
                self.in_frame(frame, block.field(Field::Body));
                return true;
            }
            ("delegate", ..) if self.option(call, "prefix").is_none() => {
                let target = self.option(call, "to");
                symbols(call).for_each(|name| self.delegator(name, target, name, call));
            }
            ("helper_method", ..) => self.helper_methods(call),
            ("scope", Some(name), _) => {
                let scope = self.made_method(name, call);
                self.builder.decl(scope).flags |= Flags::STATIC;
                self.builder.decl(scope).value = self.itself();
            }
            ("belongs_to" | "has_one" | "has_many" | "has_and_belongs_to_many", Some(name), _) => {
                let association = self.made_method(name, call);
                let is_many = method.ends_with("many");
                let model = self.model(name, call, is_many);
                self.builder.decl(association).value = if is_many {
                    model
                } else {
                    self.builder.instance(model)
                };
            }
            _ if method == "class_attribute"
                || method.starts_with("mattr_")
                || method.starts_with("cattr_") =>
            {
                symbols(call).for_each(|name| self.attribute(method, name, name, true))
            }
            _ if matches!(
                method.split('_').next(),
                Some("before" | "after" | "around" | "validate")
            ) =>
            {
                let conditions = ["if", "unless"]
                    .map(|key| self.option(call, key))
                    .into_iter()
                    .flatten();
                for callback in
                    symbols(call).chain(conditions.filter(|value| value.kind() == Kind::Symbol))
                {
                    let this = self.builder.this();
                    self.builder
                        .member(this, symbol_name(callback), Namespace::CALL);
                }
            }
            _ => {}
        }
        false
    }

    /// The value of the keyword argument `key`.
    pub(super) fn option<'t>(&self, call: Node<'t>, key: &str) -> Option<Node<'t>> {
        let is_wanted = |pair: &Node<'_>| {
            pair.field(Field::Key)
                .is_some_and(|written| self.builder.text(written) == key)
        };
        call.field(Field::Arguments)?
            .children()
            .find(is_wanted)?
            .field(Field::Value)
    }

    /// The class of an association: `class_name:`, or else its name in the singular and in camel
    /// case.
    fn model(&mut self, name: Node<'_>, call: Node<'_>, is_plural: bool) -> ExprId {
        if let Some(written) = self.option(call, "class_name") {
            return plain_text(written).map_or(ExprId::UNKNOWN, |path| {
                self.constant_path(self.builder.text(path), path.start)
            });
        }
        let words = self.builder.text(symbol_name(name));
        let class = if is_plural {
            pascal_case(&singular(words))
        } else {
            pascal_case(words)
        };
        self.constant_path(&class, name.start())
    }
}
