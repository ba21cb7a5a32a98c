//! Written types, typedefs and template parameters.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Namespace, Span};
use fgd_syntax::Lowering;

use super::declarators::Declared;
use super::{Item, Lowerer};
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::TypeName
            | Kind::Identifier
            | Kind::Qualified
            | Kind::Applied
            | Kind::Dependent => self.named(None, node, Namespace::TYPE),
            Kind::PrimitiveType if !self.is_cpp => ExprId::UNKNOWN,
            Kind::PrimitiveType => match primitive(self.parsed(node)) {
                Some(name) => self.builder.builtin(name, &[]),
                None => self.builder.expr(Expr::Nothing),
            },
            Kind::Class | Kind::Struct => self.class(Item::plain(node), None),
            Kind::Enum => self.enumeration(node, None),
            Kind::TypeDescriptor => {
                let base = self.optional_type(node.field(Field::Type));
                self.declared_type(base, node.field(Field::Declarator), None)
            }
            Kind::Decltype => {
                let value = self.visit_optional(node.first_child());
                self.builder.type_of(value)
            }
            _ => self.visit_children(node),
        }
    }

    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.ty(node))
    }

    pub(super) fn pointer_to(&mut self, ty: ExprId) -> ExprId {
        match self.builder.facts()[ty] {
            _ if !self.is_cpp => ty,
            // `auto *` takes its whole type from its value.
            Expr::Unknown => ty,
            Expr::Nothing => self.builder.builtin("__void_pointer", &[]),
            _ => self.builder.builtin("__pointer", &[ty]),
        }
    }

    pub(super) fn typedef(&mut self, node: Node<'_>) {
        let Some(written) = node.field(Field::Type) else {
            return;
        };
        let is_tagged = matches!(written.kind(), Kind::Class | Kind::Struct | Kind::Enum);
        let tag = match written.field(Field::Name) {
            Some(tag) if is_tagged => Some(self.parsed(tag)),
            _ => None,
        };
        // A type with no tag goes by the first name that the typedef gives it.
        let plain = node
            .fields(Field::Declarator)
            .find(|name| matches!(name.kind(), Kind::TypeName | Kind::PrimitiveType));
        let adopted = if is_tagged && tag.is_none() {
            plain
        } else {
            None
        };
        let base = match written.kind() {
            Kind::Class | Kind::Struct => self.class(
                Item {
                    whole: node.span(),
                    ..Item::plain(written)
                },
                adopted,
            ),
            Kind::Enum => self.enumeration_in(written, node.span(), adopted),
            _ => self.ty(written),
        };
        for declarator in node.fields(Field::Declarator) {
            let Some(name) = Declared::of(Some(declarator)).name else {
                continue;
            };
            if Some(self.parsed(name)) != tag.or(adopted.map(|name| self.parsed(name))) {
                let whole = if written.field(Field::Body).is_some() {
                    declarator
                } else {
                    node
                };
                let alias = self.type_alias(name, whole.span());
                self.builder.decl(alias).ty = self.known_or_opaque(base, Some(declarator));
            } else if tag.is_some() {
                // `typedef struct node node` gives the type the name that it has.
                self.named(None, name, Namespace::TYPE);
            }
        }
    }

    /// The target of `typedef void Handle` is not tracked. It gets an opaque one, because an alias
    /// with no target would be an associated type.
    fn known_or_opaque(&mut self, base: ExprId, declarator: Option<Node<'_>>) -> ExprId {
        let ty = self.declared_type(base, declarator, None);
        if ty.is_known() {
            ty
        } else {
            self.builder.builtin("__untracked", &[])
        }
    }

    pub(super) fn alias_declaration(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field(Field::Name) else {
            return;
        };
        let alias = self.type_alias(name, item.whole);
        let outer = self.builder.open_block(item.whole);
        self.template_parameters(alias, item.templates);
        let target = self.optional_type(item.node.field(Field::Type));
        self.builder.decl(alias).ty = self.known_or_opaque(target, None);
        self.builder.set_scope(outer);
    }

    fn type_alias(&mut self, name: Node<'_>, whole: Span) -> DeclId {
        let alias = self.define(
            DeclKind::TypeAlias,
            self.parsed(name),
            name.span(),
            whole,
            false,
        );
        self.builder.decl(alias).namespace = self.type_namespace();
        alias
    }

    /// In C++ the name of a type can be called, while in C a function may share it.
    pub(super) fn type_namespace(&self) -> Namespace {
        if self.is_cpp {
            Namespace::TYPE | Namespace::CALL
        } else {
            Namespace::TYPE
        }
    }

    /// Declares the parameters of each list in the current scope. Those of the last are `owner`'s
    /// own.
    pub(super) fn template_parameters(&mut self, owner: DeclId, lists: &[Node<'_>]) {
        for list in lists {
            let mut generics = Vec::new();
            for written in list.children() {
                let named = written.child(Kind::TypeParameter).unwrap_or(written);
                let name = match named.kind() {
                    Kind::TypeParameter => named
                        .first_child()
                        .filter(|name| !name.is_field(Field::DefaultType)),
                    _ => Declared::of(named.field(Field::Declarator)).name,
                };
                let param = self.builder.binding(
                    DeclKind::TypeParameter,
                    name.map_or("", |name| self.parsed(name)),
                );
                self.builder.decl(param).namespace = Namespace::all();
                self.builder.decl(param).value =
                    self.optional_type(named.field(Field::DefaultType));
                self.optional_type(named.field(Field::Type));
                generics.push(self.builder.expr(Expr::Decl(param)));
            }
            self.builder.set_generics(owner, &generics);
        }
    }
}

/// The prelude's name for a built-in type, as sized on 64-bit Linux. `None` for `void`.
pub(super) fn primitive(written: &str) -> Option<&'static str> {
    let has = |word: &str| written.split_whitespace().any(|own| own == word);
    let by_sign = |signed, unsigned| {
        if has("unsigned") || written.starts_with("uint") {
            unsigned
        } else {
            signed
        }
    };
    Some(match written {
        "void" => return None,
        "bool" => "__bool",
        "float" => "__float",
        "double" => "__double",
        "size_t" => "__unsigned_long",
        "int8_t" | "uint8_t" => by_sign("__char", "__unsigned_char"),
        "int16_t" | "uint16_t" => by_sign("__short", "__unsigned_short"),
        "int32_t" | "uint32_t" => by_sign("__int", "__unsigned"),
        "int64_t" | "uint64_t" | "ssize_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t" => {
            by_sign("__long", "__unsigned_long")
        }
        _ if written.ends_with("_t") => "__number",
        _ if has("double") => "__long_double",
        _ if has("char") => by_sign("__char", "__unsigned_char"),
        _ if has("short") => by_sign("__short", "__unsigned_short"),
        _ if written.matches("long").count() > 1 => by_sign("__long_long", "__unsigned_long_long"),
        _ if has("long") => by_sign("__long", "__unsigned_long"),
        _ => by_sign("__int", "__unsigned"),
    })
}
