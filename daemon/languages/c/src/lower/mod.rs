//! C and C++ syntax to facts.
//!
//! C++ has overloads, so its types are kept whole. In C a type matters only for its fields: a
//! pointer or an array stands for its element, and a primitive for nothing.

mod classes;
mod declarators;
mod expressions;
mod functions;
mod macros;
mod names;
mod namespaces;
mod types;
mod variables;

use fgd_facts::{
    Builder, DeclId, DeclKind, ExprId, Facts, Flags, Lexeme, LowerError, ScopeId, ScopeKind, Span,
};
use fgd_syntax::Lowering;

use crate::RULES;
use crate::prepare::{self, Notes, Prepared};
use crate::syntax::{C_GRAMMAR, CPP_GRAMMAR, Kind, Node};

/// The members that give what `->`, `*` and `[]` yield. They are read like fields.
pub const ARROW: &str = "operator->";
const STAR: &str = "operator*";
const SUBSCRIPT: &str = "operator[]";

pub fn lower(source: &str, extension: &str) -> Result<Facts, LowerError> {
    let Prepared {
        code,
        is_cpp,
        notes,
    } = prepare::prepare(source, extension);
    let tree = code.parse_blanked(if is_cpp { &CPP_GRAMMAR } else { &C_GRAMMAR })?;
    let mut lowerer = Lowerer {
        builder: Builder::new(source, &RULES),
        parsed: code.text(),
        notes: &notes,
        is_cpp,
        is_source: crate::is_source(extension),
        hidden_done: 0,
        namespace: String::new(),
        in_unnamed_namespace: false,
        last_extension: None,
    };
    lowerer.directives();
    lowerer.lower_tree(&tree);
    lowerer.hidden_before(u32::MAX);
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    /// The copy that was parsed, which has no macros between the words of a node.
    parsed: &'s str,
    notes: &'s Notes,
    is_cpp: bool,
    is_source: bool,
    /// How many of the hidden macros have had their uses recorded.
    hidden_done: usize,
    /// The current namespace, as `::a::b`.
    namespace: String,
    in_unnamed_namespace: bool,
    /// The extension of the last out-of-line member, with its qualifier as written and the count of
    /// symbols after it.
    last_extension: Option<(DeclId, &'s str, usize)>,
}

/// A declaration with the `template <…>` lines before it.
#[derive(Clone, Copy)]
struct Item<'a, 't> {
    node: Node<'t>,
    whole: Span,
    templates: &'a [Node<'t>],
    is_friend: bool,
}

impl<'t> Item<'_, 't> {
    fn plain(node: Node<'t>) -> Self {
        Item {
            node,
            whole: node.span(),
            templates: &[],
            is_friend: false,
        }
    }
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Function
            | Kind::Declaration
            | Kind::AliasDeclaration
            | Kind::Template
            | Kind::Friend => {
                self.item(Item::plain(node));
            }
            Kind::Typedef => self.typedef(node),
            Kind::Namespace => self.namespace(node),
            Kind::NamespaceAlias => self.namespace_alias(node),
            Kind::Using => self.using(node),
            Kind::Parameter => _ = self.parameter(node),
            Kind::Attribute | Kind::TemplateInstantiation => {
                self.builder.lexeme(node, Lexeme::Unparsed)
            }
            Kind::Block | Kind::ScopedStatement => return self.visit_block(node),
            Kind::Branch
                if node.child(Kind::Condition).is_some_and(|test| {
                    test.children().count() > 1 || test.has(Kind::Declaration)
                }) =>
            {
                return self.visit_block(node);
            }
            Kind::RangeFor => self.range_for(node),
            Kind::Return => self.return_statement(node),
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}

impl<'s> Lowerer<'s> {
    fn item(&mut self, item: Item<'_, '_>) {
        match item.node.kind() {
            Kind::Template | Kind::Friend => {
                let mut parts = item.node.children();
                let is_friend = item.node.kind() == Kind::Friend;
                let list = if is_friend { None } else { parts.next() };
                let templates: Vec<_> = item.templates.iter().copied().chain(list).collect();
                match parts.last() {
                    Some(node) if !is_friend || node.kind() == Kind::Function => self.item(Item {
                        node,
                        templates: &templates,
                        is_friend,
                        ..item
                    }),
                    Some(class) if class.kind() == Kind::TypeName => _ = self.ty(class),
                    // A friend's prototype declares nothing in this class.
                    _ => self.builder.lexeme(item.node, Lexeme::Unparsed),
                }
            }
            Kind::Function => self.function_definition(item),
            Kind::Declaration => self.declaration(item),
            Kind::AliasDeclaration => self.alias_declaration(item),
            Kind::Class | Kind::Struct => _ = self.class(item, None),
            _ => _ = self.visit(item.node),
        }
    }

    /// The text of a node as it was parsed.
    fn parsed(&self, span: impl Into<Span>) -> &'s str {
        let span = span.into();
        let written = self.builder.text(span);
        let parsed = span.text(self.parsed);
        // The builder knows where a name stands only if it is a slice of the source.
        if written == parsed { written } else { parsed }
    }

    fn scope_kind(&self) -> ScopeKind {
        self.builder.facts()[self.builder.scope()].kind
    }

    /// Declares a symbol under `name`, which is written at `at`. A symbol that is private to a
    /// source file is hidden from other files.
    fn define(
        &mut self,
        kind: DeclKind,
        name: &str,
        at: Span,
        whole: Span,
        has_linkage: bool,
    ) -> DeclId {
        let decl = self.builder.binding(kind, name);
        self.builder.expose(decl, at, whole);
        self.builder.decl(decl).flags = self.visibility(at.start, has_linkage);
        decl
    }

    fn visibility(&self, offset: u32, has_linkage: bool) -> Flags {
        let is_private = self.is_source
            && self.scope_kind() == ScopeKind::Module
            && (!has_linkage || self.in_unnamed_namespace);
        let mut flags = Flags::empty();
        // Inside a namespace it can be named by its path, so the namespace must hold it.
        flags.set(
            if self.builder.scope() == ScopeId::FILE {
                Flags::FILE_LOCAL
            } else {
                Flags::INTERNAL
            },
            is_private,
        );
        flags.set(Flags::INACTIVE, self.notes.inactive.contains(offset));
        flags
    }

    /// Whether `node` has this storage class or qualifier.
    fn has_word(&self, node: Node<'_>, word: &str) -> bool {
        node.children().any(|part| {
            matches!(part.kind(), Kind::Storage | Kind::Qualifier) && self.parsed(part) == word
        })
    }
}
