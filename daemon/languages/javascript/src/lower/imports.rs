//! Imports and exports, of ES modules and of CommonJS.

use fgd_facts::{
    DeclId, Expr, ExprId, Flags, Lexeme, Namespace, ScopeId, ScopeKind, Span, Specifier, UseKind,
};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::sites::{Exposure, Holder, Site};
use super::variables::{Binder, form_of_key};
use crate::syntax::{Field, Kind, Node, unquoted};

impl<'s> Lowerer<'s> {
    pub(super) fn import(&mut self, node: Node<'_>) {
        let required = node.child(Kind::ImportRequire);
        let Some(source) = required.unwrap_or(node).field(Field::Source) else {
            return;
        };
        let kind = import_kind(node, UseKind::Import);
        let text = self.builder.text(unquoted(source));
        let module = self.builder.import_of(match required {
            Some(_) => Specifier::Required(text),
            None => Specifier::Named(text),
        });
        let clause = required.or(node.child(Kind::ImportClause));
        let mut names_a_member = false;
        for part in clause.into_iter().flat_map(Node::children) {
            match (part.kind(), part.first_child()) {
                (Kind::Identifier, _) if required.is_some() => {
                    self.bind_import(part.span(), module)
                }
                (Kind::Identifier, _) => {
                    let default = self.imported(module, "default", part.span(), kind);
                    self.bind_import(part.span(), default);
                    self.note_imported_assertion(self.builder.text(part), text, "default");
                    names_a_member = true;
                }
                (Kind::NamespaceImport, Some(name)) => self.bind_import(name.span(), module),
                (Kind::NamedImports, _) => {
                    for (item, name, alias) in part.children().filter_map(specifier) {
                        let member = self.imported(
                            module,
                            self.builder.text(name),
                            name,
                            import_kind(item, kind),
                        );
                        self.bind_import(alias, member);
                        let export = self.builder.text(name);
                        self.note_imported_assertion(self.builder.text(alias), text, export);
                        names_a_member = true;
                    }
                }
                _ => {}
            }
        }
        if !names_a_member {
            self.builder.record(module, unquoted(source), kind);
        }
    }

    /// The export `name` of `module`, used at `span`. The default of a CommonJS module is the
    /// module itself.
    pub(super) fn imported(
        &mut self,
        module: ExprId,
        name: &str,
        span: Span,
        kind: UseKind,
    ) -> ExprId {
        let member = self.builder.quiet_member(module, name, Namespace::all());
        let imported = if name == "default" {
            self.builder.either(member, module)
        } else {
            member
        };
        self.builder.record(imported, span, kind)
    }

    pub(super) fn bind_import(&mut self, name: Span, target: ExprId) {
        let alias = self
            .builder
            .alias(self.builder.text(name), target, Flags::FILE_LOCAL);
        if self.is_typed {
            self.erasable_imports.push(alias);
        }
    }

    /// TypeScript erases an import whose names are never used as values.
    pub(super) fn mark_erased_imports(&mut self) {
        if self.erasable_imports.is_empty() {
            return;
        }
        let as_value = |expr: &Expr| match *expr {
            Expr::Name {
                name, namespace, ..
            } if namespace.intersects(Namespace::TERM) => Some(name),
            _ => None,
        };
        let values: rustc_hash::FxHashSet<_> = self
            .builder
            .facts()
            .exprs
            .iter()
            .filter_map(as_value)
            .collect();
        for alias in std::mem::take(&mut self.erasable_imports) {
            let alias = &self.builder.facts()[alias];
            if !values.contains(&alias.name) {
                self.builder.mark(alias.value, UseKind::TypeImport);
            }
        }
    }

    /// `import Short = Some.Long.Name`.
    pub(super) fn import_alias(&mut self, node: Node<'_>, holder: Holder) {
        let mut parts = node.children();
        if let (Some(name), Some(target)) = (parts.next(), parts.next()) {
            self.pass_on(holder.site(self.builder.source(), name, node), target);
        }
    }

    pub(super) fn export(&mut self, node: Node<'_>) {
        self.decorators(node);
        let keyword = node.child(Kind::Default);
        if let Some(declaration) = node.field(Field::Declaration) {
            let decl = self.declaration(declaration, node.span(), keyword.is_none());
            if let Some(class) = decl {
                self.angular_component(class, node);
            }
            if let (Some(decl), Some(_)) = (decl, keyword) {
                let target = self.builder.expr(Expr::Decl(decl));
                self.export_as("default", target);
                if declaration.kind() == Kind::ClassDeclaration {
                    self.component.instance = self.builder.instance(target);
                }
            }
        } else if let (Some(keyword), Some(value)) = (keyword, node.field(Field::Value)) {
            match self.component_options(value, true) {
                // The default export of a component's file is its module.
                Some(_) if self.component.framework.is_some() => {}
                Some(_) if value.kind() == Kind::Call => self.export_module(),
                Some(instance) => _ = self.export_as("default", instance),
                None if self.component.framework.is_some() => _ = self.visit(value),
                None => _ = self.export_value(node.span(), keyword.span(), value, "default"),
            }
        } else if node.has(Kind::ExportClause) || node.field(Field::Source).is_some() {
            self.export_names(node);
        } else if let Some(value) = node.first_child()
            && !self.builder.text(node).starts_with("export as ")
        {
            self.export_value(
                node.span(),
                Span::new(node.start(), node.start() + "export".len() as u32),
                value,
                "=",
            );
        }
    }

    fn export_names(&mut self, node: Node<'_>) {
        let is_type = self.builder.text(node).starts_with("export type");
        let kind = if is_type {
            UseKind::TypeImport
        } else {
            UseKind::Import
        };
        let source = node.field(Field::Source).map(unquoted);
        let module = source.map(|source| self.builder.import(self.builder.text(source)));
        match (node.child(Kind::ExportClause), module.zip(source)) {
            (Some(clause), _) => {
                for (item, name, alias) in clause.children().filter_map(specifier) {
                    let target = match module {
                        Some(module) => self.imported(
                            module,
                            self.builder.text(name),
                            name,
                            import_kind(item, kind),
                        ),
                        None => self.builder.name(name, Namespace::all()),
                    };
                    self.export_as(self.builder.text(alias), target);
                }
            }
            (None, Some((module, source))) => {
                self.builder.record(module, source, kind);
                let namespace = node.child(Kind::NamespaceExport);
                let name = namespace.map(|namespace| {
                    namespace
                        .first_child()
                        .map_or("default", |name| self.builder.text(unquoted(name)))
                });
                self.export_as(name.unwrap_or("*"), module);
            }
            (None, None) => {}
        }
    }

    /// Exports the expression `value` as `default`, or as the module itself, `=`. If the value has
    /// no name of its own, users know it by the word at `keyword`.
    pub(super) fn export_value(
        &mut self,
        whole: Span,
        keyword: Span,
        value: Node<'_>,
        name: &'s str,
    ) -> DeclId {
        let target = if self.is_path(value) {
            self.reference(value, Namespace::all())
        } else {
            // The members of `module.exports = { … }` are the module's own.
            let shown = if name == "=" && value.kind() == Kind::Object {
                self.exported_literal = Some(value.start());
                ""
            } else {
                self.builder.text(keyword)
            };
            let site = Site {
                name: shown,
                name_span: keyword,
                is_constant: true,
                ..self.nameless(whole, Exposure::All)
            };
            let ty = self.documented_type(whole.start);
            let decl = self.define(self.own_site(value, site), ty, Some(value));
            self.builder.expr(Expr::Decl(decl))
        };
        self.export_as(name, target)
    }

    /// Exports the name or path at `value`. Under the same name, as in `exports.pay = pay`, the two
    /// change together like those of `export { pay }`.
    pub(super) fn pass_on_as_export(&mut self, site: Site<'s>, value: Node<'_>) -> DeclId {
        if value.kind() == Kind::Shorthand {
            let target = self.name(value.span(), Namespace::all());
            return self.alias(site, target);
        }
        let export = self.pass_on(site, value);
        if self.builder.text(value).rsplit('.').next() == Some(site.name) {
            let target = self.builder.facts()[export].value;
            self.builder.record(target, site.name_span, UseKind::Read);
        }
        export
    }

    /// Makes the file's module, which users know by the file's name, its default export.
    pub(super) fn export_module(&mut self) {
        let module = self.builder.expr(Expr::Decl(DeclId::MODULE));
        self.export_as("default", module);
    }

    pub(super) fn export_as(&mut self, name: &str, target: ExprId) -> DeclId {
        if name == "=" {
            self.export_as("default", target);
        }
        let module = self
            .builder
            .enclosing(|scope| scope.kind == ScopeKind::Module);
        let alias = self.builder.alias(name, target, Flags::EXPORT_ONLY);
        self.builder.decl(alias).scope = module.unwrap_or(ScopeId::FILE);
        alias
    }

    /// Whether `node` is `module.exports`, or the `exports` that stands for it.
    pub(super) fn is_exports(&self, node: Node<'_>) -> bool {
        let root = match self.builder.text(node) {
            "module.exports" => "module",
            "exports" => "exports",
            _ => return false,
        };
        // A wrapper may pass them in as parameters.
        self.find(root)
            .map(|decl| &self.builder.facts()[decl])
            .is_none_or(|decl| {
                !self.is_typed && decl.kind == fgd_facts::DeclKind::Parameter && !decl.ty.is_known()
            })
    }

    pub(super) fn own_module(&mut self) -> ExprId {
        self.builder.expr(Expr::Module(ScopeId::FILE))
    }

    /// Whether `node` is a name, `require(…)`, or a chain of members of one.
    pub(super) fn is_path(&self, node: Node<'_>) -> bool {
        let root = path_root(node);
        root.kind() == Kind::Identifier || self.required_source(root).is_some()
    }

    /// The specifier of `require("…")` or `import("…")`.
    fn required_source(&self, call: Node<'_>) -> Option<Span> {
        let callee = call
            .field(Field::Function)
            .filter(|callee| matches!(self.builder.text(*callee), "require" | "import"));
        let source = callee.and(call.field(Field::Arguments))?.first_child()?;
        let is_fixed = source.kind() == Kind::String
            || (source.kind() == Kind::Template && !source.has(Kind::Substitution));
        is_fixed.then(|| unquoted(source))
    }

    /// The value of `require("…")` or `import("…")`.
    pub(super) fn required(&mut self, call: Node<'_>) -> Option<ExprId> {
        let module = self.module_of_call(call, UseKind::Import)?;
        Some(if call.has(Kind::ImportKeyword) {
            self.container("Promise", module)
        } else {
            module
        })
    }

    pub(super) fn module_of_call(&mut self, call: Node<'_>, kind: UseKind) -> Option<ExprId> {
        let source = self.required_source(call)?;
        call.fields(Field::Function)
            .for_each(|callee| self.builder.lexeme(callee, Lexeme::Keyword));
        let text = self.builder.text(source);
        let specifier = if call.has(Kind::ImportKeyword) {
            Specifier::Named(text)
        } else {
            Specifier::Required(text)
        };
        Some(self.record_module(specifier, source, kind))
    }

    /// The module whose specifier is written at `source`.
    pub(super) fn module_at(&mut self, source: Span, kind: UseKind) -> ExprId {
        self.record_module(Specifier::Named(self.builder.text(source)), source, kind)
    }

    /// The use stays an import even if the module is then called.
    fn record_module(&mut self, specifier: Specifier<&str>, source: Span, kind: UseKind) -> ExprId {
        let module = self.builder.import_of(specifier);
        self.builder.record(module, source, kind);
        self.builder.import_of(specifier)
    }

    /// Lowers `const pattern = require("…").path` as the import that it is.
    pub(super) fn bind_required(
        &mut self,
        pattern: Node<'_>,
        value: Node<'_>,
        binder: Binder,
    ) -> bool {
        let root = path_root(value);
        let is_flat = |part: Node<'_>| match part.kind() {
            Kind::PairPattern => part
                .field(Field::Value)
                .is_some_and(|name| name.kind() == Kind::Identifier),
            kind => kind == Kind::ShorthandPattern,
        };
        let is_simple = pattern.kind() == Kind::Identifier
            || (pattern.kind() == Kind::ObjectPattern && pattern.children().all(is_flat));
        if root.has(Kind::ImportKeyword) || self.required_source(root).is_none() || !is_simple {
            return false;
        }
        let module = self.reference(value, Namespace::all());
        if pattern.kind() == Kind::Identifier {
            self.alias(self.bound_site(pattern, binder), module);
            if let Some(source) = self.required_source(value) {
                let source = self.builder.text(source);
                self.note_imported_assertion(self.builder.text(pattern), source, "default");
            }
        }
        for part in pattern.children() {
            let written = part.field(Field::Key).unwrap_or(part);
            let key = unquoted(written);
            let member = self.imported(module, self.builder.text(key), key, UseKind::Import);
            self.builder.written_as(member, form_of_key(written));
            self.alias(
                self.bound_site(part.field(Field::Value).unwrap_or(part), binder),
                member,
            );
        }
        true
    }
}

/// The `a` of `a.b.c`.
fn path_root(mut node: Node<'_>) -> Node<'_> {
    while node.kind() == Kind::Member
        && let Some(object) = node.field(Field::Object)
    {
        node = object;
    }
    node
}

fn import_kind(node: Node<'_>, otherwise: UseKind) -> UseKind {
    if node.has(Kind::TypeKeyword) {
        UseKind::TypeImport
    } else {
        otherwise
    }
}

/// `name as alias`, with the name for an alias when none is written.
fn specifier(item: Node<'_>) -> Option<(Node<'_>, Span, Span)> {
    let name = item.field(Field::Name)?;
    Some((
        item,
        unquoted(name),
        unquoted(item.field(Field::Alias).unwrap_or(name)),
    ))
}
