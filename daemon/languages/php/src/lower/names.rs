//! Namespaces, imports, and the names that they qualify.

use fgd_facts::{
    DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, Outline, ScopeId, Span, Specifier, UseKind,
};
use fgd_syntax::Lowering;

use super::Lowerer;

use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        let name = node
            .field(Field::Name)
            .map_or("", |name| self.builder.text(name));
        self.builder.outline(Outline::Package(name));
        self.namespace = name;
        self.imported.clear();
        self.builder.set_scope(ScopeId::FILE);
        for segment in name
            .split('\\')
            .filter(|segment| self.nests_namespaces && !segment.is_empty())
        {
            let decl = self.builder.binding(DeclKind::Namespace, segment);
            self.builder
                .open_body(decl, Span::new(node.start(), u32::MAX));
        }
        self.visit_field(node, Field::Body);
    }

    pub(super) fn imports(&mut self, node: Node<'_>) {
        let prefix = node
            .child(Kind::NamespaceName)
            .map_or("", |prefix| self.builder.text(prefix));
        let clauses = node.field(Field::Body).unwrap_or(node).children();
        for clause in clauses.filter(|clause| clause.kind() == Kind::ImportClause) {
            let Some(path) = clause.first_child() else {
                continue;
            };
            self.builder
                .lexeme(self.builder.span_of(prefix), Lexeme::ModulePath);
            self.note_qualifier(path.span());
            let full = format!("{prefix}\\{}", self.builder.text(path));
            let (namespace, name) = full.rsplit_once('\\').unwrap_or_default();
            let target = self.absolute(namespace, name, Namespace::all());
            self.builder
                .record(target, last_segment(path.span(), name), UseKind::Import);
            let alias = clause
                .field(Field::Alias)
                .map_or(last_segment(path.span(), name), Node::span);
            self.builder
                .alias(self.builder.text(alias), target, Flags::FILE_LOCAL);
            self.imported.insert(self.builder.text(alias), full);
        }
    }

    /// `require 'a.php'` and `require __DIR__ . '/a.php'`.
    pub(super) fn include(&mut self, node: Node<'_>) {
        let mut operand = node.first_child();
        while let Some(outer) =
            operand.filter(|outer| matches!(outer.kind(), Kind::Transparent | Kind::Binary))
        {
            operand = outer.children().last();
        }
        if let Some(text) = operand
            .filter(|literal| literal.kind() == Kind::String)
            .and_then(Node::first_child)
        {
            let file = self
                .builder
                .import_of(Specifier::Beside(self.builder.text(text)));
            self.builder.record(file, text, UseKind::Import);
        }
        self.visit_children(node);
    }

    fn absolute(&mut self, namespace: &str, name: &str, wanted: Namespace) -> ExprId {
        let namespace = namespace.trim_start_matches('\\');
        let module = self.builder.import(namespace);
        let declared = self.builder.quiet_member(module, name, wanted);
        if namespace.is_empty() {
            self.or_built_in(declared, name, wanted)
        } else {
            declared
        }
    }

    /// Records the namespace in `Shop\Cart`.
    fn note_qualifier(&mut self, path: Span) {
        if let Some((qualifier, _)) = self.builder.text(path).rsplit_once('\\') {
            self.builder
                .lexeme(self.builder.span_of(qualifier), Lexeme::ModulePath);
        }
    }

    /// PHP has thousands of global names: one that the project does not declare is taken to be
    /// among them.
    fn or_built_in(&mut self, declared: ExprId, name: &str, wanted: Namespace) -> ExprId {
        let module = self.builder.import_of(Specifier::Standard);
        let built_in = self.builder.quiet_member(module, name, wanted);
        self.builder.either(declared, built_in)
    }

    /// A plain or qualified name, in code or in a docblock.
    pub(super) fn path(&mut self, span: Span, wanted: Namespace) -> ExprId {
        let text = self.builder.text(span);
        let Some((namespace, name)) = text.rsplit_once('\\') else {
            return self.builder.name(span, wanted);
        };
        self.note_qualifier(span);
        let kind = if wanted == Namespace::TYPE {
            UseKind::Type
        } else {
            UseKind::Read
        };
        let (first, rest) = namespace.split_at(namespace.find('\\').unwrap_or(namespace.len()));
        let namespace = match (first, self.imported.get(first)) {
            ("", _) => rest.to_owned(),
            ("namespace", _) => [self.namespace, rest].concat(),
            (_, Some(imported)) => [imported, rest].concat(),
            (_, None) => [self.namespace, "\\", namespace].concat(),
        };
        let named = self.absolute(&namespace, name, wanted);
        self.builder.record(named, last_segment(span, name), kind)
    }

    pub(super) fn class_name(&mut self, name: impl Into<Span>) -> ExprId {
        let span = name.into();
        if matches!(self.builder.text(span), "self" | "static" | "parent") {
            self.builder.lexeme(span, Lexeme::Keyword);
        }
        match (self.builder.text(span), self.builder.enclosing_type()) {
            ("self", Some(class)) if self.builder.facts()[class].kind != DeclKind::Trait => {
                self.builder.expr(Expr::Decl(class))
            }
            ("self" | "static" | "$this", _) => {
                let this = self.builder.this();
                self.builder.type_of(this)
            }
            ("parent", Some(class)) => self.builder.expr(Expr::Super(class)),
            _ => self.path(span, Namespace::TYPE),
        }
    }

    /// A native type.
    pub(super) fn ty(&mut self, node: Option<Node<'_>>) -> ExprId {
        let Some(node) = node else {
            return ExprId::UNKNOWN;
        };
        match node.kind() {
            Kind::TypeWrapper => self.ty(node.first_child()),
            Kind::Name => self.class_name(node),
            Kind::UnionType | Kind::IntersectionType => {
                node.children().fold(ExprId::UNKNOWN, |so_far, part| {
                    let part = self.ty(Some(part));
                    if node.kind() == Kind::UnionType {
                        self.builder.union(so_far, part)
                    } else {
                        self.builder.intersection(so_far, part)
                    }
                })
            }
            _ if self.builder.text(node) == "static" => self.class_name(node),
            _ => ExprId::UNKNOWN,
        }
    }
}

fn last_segment(path: Span, name: &str) -> Span {
    Span::new(path.end - name.len() as u32, path.end)
}
