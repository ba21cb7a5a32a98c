use fgd_facts::{ExprId, Flags, Span, UseKind};

use super::{ANY, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    /// `import a.b` binds `a`; `import a.b as c` binds `c`.
    pub(super) fn import(&mut self, node: Node<'_>) {
        for item in node.fields(Field::Name) {
            let (path, alias) = name_and_alias(item);
            let module = self.builder.import(self.builder.text(path));
            self.record_import(module, path.span());
            match (alias, path.first_child()) {
                (Some(alias), _) => self.bind_import(self.builder.text(alias), module),
                (None, Some(first)) => {
                    let top_level = self.builder.import(self.builder.text(first));
                    self.bind_import(self.builder.text(first), top_level);
                }
                (None, None) => {}
            }
        }
    }

    pub(super) fn import_from(&mut self, node: Node<'_>) {
        let Some(path) = node.field(Field::ModuleName) else {
            return;
        };
        let module = self.builder.import(self.builder.text(path));
        if node.has(Kind::WildcardImport) {
            self.record_import(module, path.span());
            self.bind_import("*", module);
        }
        for item in node.fields(Field::Name) {
            let (name, alias) = name_and_alias(item);
            let member = self
                .builder
                .quiet_member(module, self.builder.text(name), ANY);
            self.record_import(member, name.span());
            self.bind_import(self.builder.text(alias.unwrap_or(name)), member);
        }
    }

    fn record_import(&mut self, imported: ExprId, span: Span) {
        self.builder.record(
            imported,
            span,
            if self.only_for_types {
                UseKind::TypeImport
            } else {
                UseKind::Import
            },
        );
    }

    fn bind_import(&mut self, name: &str, target: ExprId) {
        self.builder.alias(
            name,
            target,
            if self.in_fallback {
                Flags::INACTIVE
            } else {
                Flags::empty()
            },
        );
    }
}

fn name_and_alias(item: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    match item.kind() {
        Kind::AliasedImport => (
            item.field(Field::Name).unwrap_or(item),
            item.field(Field::Alias),
        ),
        _ => (item, None),
    }
}
