//! Events, signals and messages: one side provides a key, and the other consumes it.

use fgd_facts::Name;
use fgd_graph::DeclRef;
use fgd_graph::wiring::{Consumer, Provider};

use super::{HOLE, Subject, Value, Wirer};
use crate::rules::{Key, ProvideRule, Rule};

impl Wirer<'_, '_, '_> {
    pub(super) fn add_providers(
        &mut self,
        provide: &ProvideRule,
        rule: &Rule,
        subject: &Subject,
    ) -> bool {
        let keys = self.keys(&provide.key, subject, false);
        let count = self.wiring.providers.len();
        for decl in self.symbols(&provide.symbols, subject) {
            let Some(symbol) = self.inspector.symbol(decl) else {
                continue;
            };
            let providers = keys.iter().map(|&key| Provider {
                key,
                symbol,
                is_proved: !rule.likely,
            });
            self.wiring.providers.extend(providers);
        }
        self.wiring.providers.len() > count
    }

    pub(super) fn add_consumers(&mut self, key: &Key, rule: &Rule, subject: &Subject) -> bool {
        let keys = self.keys(key, subject, true);
        let consumers = keys.iter().map(|&key| Consumer {
            key,
            site: subject.site,
            framework: rule.framework,
            is_proved: !rule.likely,
        });
        self.wiring.consumers.extend(consumers);
        !keys.is_empty()
    }

    /// Makes `decl` a target of whatever consumes `key` on `channel`.
    pub fn provide(&mut self, channel: &str, key: Name, decl: DeclRef, is_proved: bool) {
        if let Some(symbol) = self.inspector.symbol(decl) {
            self.wiring.providers.push(Provider {
                key: Name::of(channel).child(key),
                symbol,
                is_proved,
            });
        }
    }

    fn keys(&mut self, key: &Key, subject: &Subject, with_supertypes: bool) -> Vec<Name> {
        let channel = Name::of(&key.channel);
        let texts = self.select_texts(&key.text, subject);
        let texts = texts.iter().filter(|text| !text.contains(HOLE));
        let mut names: Vec<_> = texts.map(|text| Name::of(text)).collect();
        let mut decls = Vec::new();
        if let Some(value) = self.select(&key.variable, subject) {
            for variable in self.items_or_itself(value) {
                match (self.declaration(&variable), variable) {
                    (Some(own), _) => decls.push(own),
                    // A library's variable goes by its path.
                    (None, Value::Expr(file, expr)) => {
                        let paths = self.inspector.outside_paths(file, expr);
                        let imported = paths.iter().filter(|path| !path.starts_with('?'));
                        names.extend(imported.map(|path| Name::of(path)));
                    }
                    (None, _) => {}
                }
            }
        }
        if let Some(value) = self.select(&key.class, subject) {
            for item in self.items_or_itself(value) {
                let class = self.class_of(&item);
                decls.extend(class);
                if with_supertypes && let Some(class) = class {
                    decls.extend(self.inspector.supertypes(class));
                }
            }
        }
        names.extend(decls.into_iter().map(|decl| self.inspector.identity(decl)));
        names.into_iter().map(|name| channel.child(name)).collect()
    }
}
