//! Kotlin syntax to facts.

mod annotations;
mod calls;
mod classes;
mod control;
mod expressions;
mod functions;
mod java;
mod properties;
mod types;

use fgd_facts::{
    Builder, DeclId, DeclKind, ExprId, Facts, Flags, Lexeme, LowerError, Namespace, Outline,
    ScopeId, UseKind,
};
use fgd_syntax::Lowering;

use crate::RULES;
use crate::prepare::{Annotation, Prepared, prepare};
use crate::syntax::{GRAMMAR, Kind, Node};

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let Prepared { code, annotations } = prepare(source);
    let tree = code.parse(&GRAMMAR, &[])?;
    let mut lowerer = Lowerer {
        builder: Builder::new(source, &RULES),
        annotations,
        class: None,
        in_companion: false,

        facade: None,
    };
    let package = tree
        .root()
        .child(Kind::Package)
        .and_then(|header| header.child(Kind::Path));
    let package = package.map_or("", |path| path.span().text(source));
    lowerer.builder.outline(Outline::Package(package));
    lowerer.lower_tree(&tree);
    lowerer.annotation_uses();
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    annotations: Vec<Annotation>,
    /// The innermost class or object. Lambdas and extensions have receivers too, but no `super`.
    class: Option<DeclId>,
    /// A companion's members are lowered as static members of its class.
    in_companion: bool,

    /// The members of the class that Java sees the file as.
    facade: Option<ScopeId>,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Import => self.import(node),
            Kind::Class | Kind::Object => self.class(node),
            Kind::Companion => self.companion(node),
            Kind::EnumEntry => self.enum_entry(node),
            Kind::TypeAlias => self.type_alias(node),
            Kind::Function => self.function(node),
            Kind::SecondaryConstructor => self.secondary_constructor(node),
            Kind::Property => self.property(node),
            Kind::For | Kind::Catch => self.binding_statement(node),
            Kind::Label | Kind::Package | Kind::Modifiers => {}
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}

impl Lowerer<'_> {
    /// By convention the package is the leading names in lower case, and what follows is a
    /// declaration in it.
    fn import(&mut self, node: Node<'_>) {
        let Some(path) = node.child(Kind::Path) else {
            return;
        };
        let names: Vec<_> = path.children().collect();
        let is_glob = node.has(Kind::Star);
        let first_type = names
            .iter()
            .position(|&name| self.builder.text(name).starts_with(char::is_uppercase));
        let (package, members) =
            names.split_at(first_type.unwrap_or(names.len().saturating_sub(usize::from(!is_glob))));
        package
            .iter()
            .for_each(|&name| self.builder.lexeme(name, Lexeme::ModulePath));
        let package: Vec<_> = package
            .iter()
            .map(|&name| self.builder.text(name))
            .collect();
        let package = self.builder.import(&package.join("."));
        let mut target = package;
        for (position, &name) in (1..).zip(members) {
            target = self
                .builder
                .quiet_member(target, self.builder.text(name), Namespace::all());
            if position < members.len() {
                self.builder.record(target, name, UseKind::Type);
            }
        }
        self.builder.record(
            target,
            members.last().copied().unwrap_or(path),
            UseKind::Import,
        );
        let name = node
            .child(Kind::Identifier)
            .or(names.last().copied())
            .map_or("", |name| self.builder.text(name));
        self.builder
            .alias(if is_glob { "*" } else { name }, target, Flags::FILE_LOCAL);
    }

    fn has_modifier(&self, node: Node<'_>, word: &str) -> bool {
        node.child(Kind::Modifiers).is_some_and(|list| {
            list.children()
                .any(|modifier| self.builder.text(modifier) == word)
        })
    }

    /// Declares a symbol with the flags that its modifiers give.
    fn declare(&mut self, kind: DeclKind, name: Node<'_>, node: Node<'_>) -> DeclId {
        let decl = self
            .builder
            .binding(kind, self.builder.text(name).trim_matches('`'));
        self.builder.expose(decl, name.span(), node.span());
        let mut flags = Flags::empty();
        let private = if self.builder.scope() == ScopeId::FILE {
            Flags::FILE_LOCAL
        } else {
            Flags::PRIVATE
        };
        flags.set(private, self.has_modifier(node, "private"));
        flags.set(Flags::STUB, self.has_modifier(node, "expect"));
        flags.set(Flags::STATIC, self.in_companion);
        let annotations = self.annotations_of(node, name);
        flags.set(
            Flags::TEST,
            annotations
                .iter()
                .any(|annotation| self.builder.text(annotation.name).ends_with("Test")),
        );
        let start = annotations
            .first()
            .map_or(node.start(), |first| first.span.start.min(node.start()));
        self.builder.detail(decl).span.start = start;
        self.builder.decl(decl).flags = flags;
        if let Some(body) = node
            .children()
            .find(|part| matches!(part.kind(), Kind::ClassBody | Kind::FunctionBody))
        {
            self.builder.body_starts(decl, body.start());
        }
        decl
    }
}
