//! Kotlin syntax to facts.

mod calls;
mod classes;
mod control;
mod expressions;
mod functions;
mod properties;
mod types;

use fgd_facts::{Builder, DeclId, DeclKind, ExprId, Facts, Flags, LowerError, Meaning, ScopeId, UseKind};
use fgd_syntax::Lowering;

use crate::RULES;
use crate::syntax::{GRAMMAR, Kind, Node};

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let tree = GRAMMAR.parse(source)?;
    let mut lowerer =
        Lowerer { b: Builder::new(source, &RULES), class: None, in_companion: false, block_end: u32::MAX };
    lowerer.lower_tree(&tree);
    Ok(lowerer.b.finish())
}

struct Lowerer<'s> {
    b: Builder<'s>,
    /// The innermost class or object. Lambdas and extensions have receivers too, but no `super`.
    class: Option<DeclId>,
    /// A companion's members are lowered as static members of its class.
    in_companion: bool,
    /// Where the current block ends, and with it what an early exit proves.
    block_end: u32,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Package => self.b.outline(node.child(Kind::Path).map_or("", |path| self.b.text(path))),
            Kind::Import => self.import(node),
            Kind::Class | Kind::Object => self.class(node),
            Kind::Companion => self.companion(node),
            Kind::EnumEntry => self.enum_entry(node),
            Kind::TypeAlias => self.type_alias(node),
            Kind::Function => self.function(node),
            Kind::SecondaryConstructor => self.secondary_constructor(node),
            Kind::Property => self.property(node),
            Kind::Annotation => self.annotation(node),
            Kind::For | Kind::Catch => self.binding_statement(node),
            Kind::Label => {}
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}

impl Lowerer<'_> {
    /// By convention the package is the leading names in lower case, and what follows is a declaration in it.
    fn import(&mut self, node: Node<'_>) {
        let Some(path) = node.child(Kind::Path) else { return };
        let (names, is_glob): (Vec<_>, _) = (path.children().collect(), node.has(Kind::Star));
        let first_type = names.iter().position(|&name| self.b.text(name).starts_with(char::is_uppercase));
        let (package, members) =
            names.split_at(first_type.unwrap_or(names.len().saturating_sub(usize::from(!is_glob))));
        let package: Vec<_> = package.iter().map(|&name| self.b.text(name)).collect();
        let package = self.b.import(&package.join("."));
        let target =
            members.iter().fold(package, |base, &name| self.b.quiet_member(base, self.b.text(name), Meaning::all()));
        self.b.record(target, members.last().copied().unwrap_or(path), UseKind::Import);
        let name = node.child(Kind::Identifier).or(names.last().copied()).map_or("", |name| self.b.text(name));
        self.b.alias(if is_glob { "*" } else { name }, target, Flags::FILE_LOCAL);
    }

    fn annotation(&mut self, node: Node<'_>) {
        for part in node.children() {
            let is_call = part.kind() == Kind::ConstructorInvocation;
            let class = self.type_in(if is_call { part } else { node });
            self.b.mark(class, UseKind::Decorator);
            self.visit_optional(part.child(Kind::Arguments));
        }
    }

    fn has_modifier(&self, node: Node<'_>, word: &str) -> bool {
        node.child(Kind::Modifiers).is_some_and(|list| list.children().any(|modifier| self.b.text(modifier) == word))
    }

    /// Declares a symbol with the flags that its modifiers give, and lowers its annotations.
    fn declare(&mut self, kind: DeclKind, name: Node<'_>, node: Node<'_>) -> DeclId {
        let decl = self.b.binding(kind, self.b.text(name).trim_matches('`'));
        self.b.expose(decl, name.span(), node.span());
        let mut flags = Flags::empty();
        let private = if self.b.scope() == ScopeId::FILE { Flags::FILE_LOCAL } else { Flags::PRIVATE };
        flags.set(private, self.has_modifier(node, "private"));
        flags.set(Flags::STUB, self.has_modifier(node, "expect"));
        flags.set(Flags::STATIC, self.in_companion);
        for annotation in node
            .child(Kind::Modifiers)
            .into_iter()
            .flat_map(Node::children)
            .filter(|part| part.kind() == Kind::Annotation)
        {
            let written = self.b.text(annotation).split('(').next().unwrap_or("");
            flags |= if written.ends_with("Test") { Flags::TEST } else { Flags::empty() };
            self.b.detail(decl).header.start = annotation.end();
            self.annotation(annotation);
        }
        self.b.decl(decl).flags = flags;
        node.children()
            .find(|part| matches!(part.kind(), Kind::ClassBody | Kind::FunctionBody))
            .inspect(|body| self.b.body_starts(decl, body.start()));
        decl
    }
}
