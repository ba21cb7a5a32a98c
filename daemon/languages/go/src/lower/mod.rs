//! Go syntax to facts. Pointers are transparent: `*T`, `&x` and `*x` are `T` and `x`.

mod expressions;
mod functions;
mod types;
mod variables;

use fgd_facts::{
    Access, Builder, DeclId, DeclKind, ExprId, Facts, Flags, LowerError, Namespace, Outline,
    ScopeId, Span, Specifier, UseKind,
};
use fgd_syntax::Lowering;

use crate::syntax::{self, Field, Kind, Node};
use crate::{RULES, constraints};

/// Go has one namespace, so any name can find any declaration.
const ANY: Namespace = Namespace::all();

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let tree = syntax::parse(source)?;
    let mut lowerer = Lowerer {
        builder: Builder::new(source, &RULES),
        methods: None,
        lone_spec: None,
        repeated_type: ExprId::UNKNOWN,
    };
    lowerer.lower_tree(&tree);
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    /// The receiver type of the run of methods being lowered, and the extension that holds them.
    methods: Option<(&'s str, DeclId)>,
    /// The `type`, `var` or `const` declaration around the next spec, when it has no other.
    lone_spec: Option<Span>,
    /// The type of the last `const` line that had a type or a value.
    repeated_type: ExprId,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        if matches!(node.kind(), Kind::Function | Kind::Declaration)
            && self.builder.scope() == ScopeId::FILE
        {
            self.methods = None;
        }
        match node.kind() {
            Kind::PackageClause => self.package(node),
            Kind::ImportSpec => self.import(node),
            Kind::Function => self.function(node),
            Kind::Method => self.method(node),
            Kind::Declaration => {
                self.lone_spec = self
                    .builder
                    .text(node)
                    .split_whitespace()
                    .nth(1)
                    .filter(|word| !word.starts_with('('))
                    .map(|_| node.span());
                self.visit_children(node);
            }
            Kind::TypeSpec | Kind::TypeAlias => self.type_spec(node),
            Kind::ValueSpec => self.value_spec(node),
            Kind::ShortVariables if node.has(Kind::Define) => self.short_variables(node),
            Kind::RangeClause if node.has(Kind::Define) => self.range_clause(node),
            Kind::Assignment => self.assignment(node),
            Kind::Update => _ = self.visit_target(node.first_child(), Access::ReadWrite),
            Kind::TypeSwitch => self.type_switch(node),
            Kind::Scope => return self.visit_block(node),
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}

impl Lowerer<'_> {
    fn package(&mut self, node: Node<'_>) {
        let name = node
            .first_child()
            .map_or("", |name| self.builder.text(name));
        self.builder.outline(Outline::Package(name));
        if constraints::header_excludes(self.builder.text(Span::new(0, node.start()))) {
            self.builder.outline(Outline::Inactive);
        }
    }

    fn import(&mut self, node: Node<'_>) {
        let Some(literal) = node.field(Field::Path) else {
            return;
        };
        let import_path = self.builder.text(literal).trim_matches(['"', '`']);
        let alias = node
            .field(Field::Name)
            .map(|alias| self.builder.text(alias));
        let module = match alias {
            Some(_) => self.builder.import_of(Specifier::Renamed(import_path)),
            None => self.builder.import(import_path),
        };
        self.builder.record(
            module,
            Span::new(literal.start() + 1, literal.end().saturating_sub(1)),
            UseKind::Import,
        );
        if let Some(alias) = alias.filter(|&alias| alias != "_") {
            self.builder.alias(
                if alias == "." { "*" } else { alias },
                module,
                Flags::FILE_LOCAL,
            );
        }
    }

    fn symbol(&mut self, kind: DeclKind, name: Node<'_>, whole: Span) -> DeclId {
        let decl = self.builder.symbol(kind, name, whole);
        self.builder.decl(decl).namespace = ANY;
        decl
    }

    /// The extent of a spec: with its keyword and its doc, when it stands alone.
    fn whole_spec(&mut self, spec: Node<'_>) -> Span {
        self.lone_spec.take().unwrap_or(spec.span())
    }
}
