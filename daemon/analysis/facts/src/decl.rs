//! Declarations and the scopes that hold them.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::{ExprId, Facts, List, Span, Sym};

crate::index_type! {
    /// A declaration in one file. Zero is the file's own module symbol.
    DeclId
}

impl DeclId {
    pub const MODULE: DeclId = DeclId(0);
}

crate::index_type! {
    /// A scope in one file. Zero is the file's top level.
    ScopeId
}

impl ScopeId {
    pub const FILE: ScopeId = ScopeId(0);
}

/// Anything that binds a name, and the nameless functions and objects that expressions hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decl {
    pub name: Sym,
    pub kind: DeclKind,
    /// The positions in which the name finds this declaration.
    pub namespace: Namespace,
    pub flags: Flags,
    /// Where the name is bound.
    pub scope: ScopeId,
    /// The scope of its members, or of a function's parameters. [`ScopeId::FILE`] when it has none.
    pub body: ScopeId,
    /// The written type of a variable, the return type of a function, the target of a type alias or
    /// an extension.
    pub ty: ExprId,
    /// Used when `ty` is absent or unknown: an initialiser, what a function returns, the target of
    /// an alias, the default of a type parameter (as a type).
    pub value: ExprId,
    /// For a lambda, a value of the function type that it is expected to have. Its parameters take
    /// their types from it. For a stub, the declaration that it is an accessor of, if that is
    /// known. For a parameter, the field that the same name declares.
    pub expected: ExprId,
    /// [`crate::Expr::Decl`] of each parameter, the receiver left out.
    pub params: List,
    /// Expressions that name its type parameters, in order.
    pub generics: List,
    /// Supertypes; the bounds of a type parameter; the traits that an extension adds.
    pub bases: List,
    /// Names the declaration within its file, and survives edits around it.
    pub key: u32,
    /// One more than the index of its [`Detail`]; zero when it is no symbol.
    pub(crate) detail: u32,
}

impl Decl {
    /// Whether users can ask about it. Locals, parameters and imports are no symbols.
    #[inline]
    pub fn is_symbol(&self) -> bool {
        self.detail != 0
    }

    /// Whether it is a test that goes by a title, as `it("adds up")` does, and so binds no name.
    pub fn is_test_title(&self) -> bool {
        self.flags.contains(Flags::TEST) && self.namespace.is_empty()
    }

    /// Every expression that it holds. `facts` are those of its file.
    pub(crate) fn exprs(&self, facts: &Facts) -> impl Iterator<Item = ExprId> {
        let lists = [self.params, self.generics, self.bases];
        let items = lists
            .into_iter()
            .flat_map(|list| facts.list(list).iter().copied());
        [self.ty, self.value, self.expected]
            .into_iter()
            .chain(items)
    }
}

/// Where a symbol stands in its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub decl: DeclId,
    /// The symbol whose name qualifies this one, or the module.
    pub parent: DeclId,
    /// The whole definition, with its decorators and attributes.
    pub span: Span,
    /// The signature: the definition less its decorators and its body.
    pub header: Span,
    pub name: Span,
    pub doc: Span,
    /// The line of the name. All lines count from 1.
    pub line: u32,
    pub first_line: u32,
    pub last_line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DeclKind {
    Module,
    /// Its body is a space, shared with every namespace of the same name.
    Namespace,
    Class,
    Interface,
    Struct,
    Trait,
    Enum,
    /// Stands for `ty`.
    TypeAlias,
    /// Adds members and `bases` to the type `ty` from outside: an `impl` block, a Go method, an
    /// out-of-line member. Its name is the last name of that type as written, or empty when it
    /// applies to every type that meets the bounds of a type parameter.
    Extension,
    /// A value that is its own type: an object literal, a type literal, an anonymous class, a
    /// singleton.
    Object,
    Function,
    Method,
    Constructor,
    Macro,
    /// An enum member. It is a value of `ty`, or with `params` a function that makes one.
    Variant,
    Variable,
    Field,
    Parameter,
    TypeParameter,
    /// Another name for whatever `value` names: an import or a re-export. Named `*`, it imports all
    /// members of `value`.
    Alias,
}

impl DeclKind {
    #[inline]
    pub fn is_function(self) -> bool {
        matches!(
            self,
            Self::Function | Self::Method | Self::Constructor | Self::Macro
        )
    }

    /// Whether it declares a type with members of its own.
    #[inline]
    pub fn is_type(self) -> bool {
        matches!(
            self,
            Self::Class | Self::Interface | Self::Struct | Self::Trait | Self::Enum | Self::Object
        )
    }

    /// The word that users see and filter by.
    pub fn label(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Namespace => "namespace",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Struct => "struct",
            Self::Trait => "trait",
            Self::Enum => "enum",
            Self::TypeAlias | Self::TypeParameter => "type",
            Self::Extension => "impl",
            Self::Function => "function",
            Self::Method => "method",
            Self::Constructor => "constructor",
            Self::Macro => "macro",
            Self::Variant => "variant",
            Self::Field => "field",
            Self::Object | Self::Variable | Self::Parameter | Self::Alias => "variable",
        }
    }

    /// The namespace that a declaration of this kind starts with.
    pub(crate) fn namespace(self) -> Namespace {
        match self {
            Self::Module | Self::Extension | Self::Constructor => Namespace::empty(),
            Self::Alias => Namespace::all(),
            Self::Namespace | Self::Class | Self::Struct | Self::Enum | Self::Object => {
                Namespace::TYPE | Namespace::TERM
            }
            Self::Interface | Self::Trait | Self::TypeAlias | Self::TypeParameter => {
                Namespace::TYPE
            }
            Self::Macro => Namespace::MACRO,
            Self::Function
            | Self::Method
            | Self::Variant
            | Self::Variable
            | Self::Field
            | Self::Parameter => Namespace::TERM,
        }
    }
}

bitflags! {
    /// The positions in which a name can stand. A name finds a declaration when their namespaces
    /// overlap, which keeps apart a type and a constant, or a field and a method, that share a
    /// name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Namespace: u8 {
        const VALUE = 1;
        const CALL = 1 << 1;
        const TYPE = 1 << 2;
        const MACRO = 1 << 3;
        const TERM = Self::VALUE.bits() | Self::CALL.bits();
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u32 {
        /// Seen from its own file only: not exported, `static`, or an import that is no re-export.
        const FILE_LOCAL = 1;
        /// Seen from other files only, as the `b` of `export { a as b }`.
        const EXPORT_ONLY = 1 << 1;
        /// A prototype or an overload signature, whose implementation is another declaration.
        const STUB = 1 << 2;
        /// Belongs to the type, not to its instances.
        const STATIC = 1 << 3;
        /// A function whose first written parameter is the receiver: `Type.method(value)` passes it
        /// as an argument.
        const RECEIVER = 1 << 4;
        /// A function that is read like a field.
        const GETTER = 1 << 5;
        /// A parameter that a call may leave out.
        const OPTIONAL = 1 << 6;
        /// A parameter that takes any number of arguments. `ty` is the type of each.
        const REST = 1 << 7;
        /// A parameter that can be passed by name only.
        const KEYWORD_ONLY = 1 << 8;
        /// A test, by the language's own conventions. Everything inside it is test code.
        const TEST = 1 << 9;
        /// A type that may be declared in several parts, which are merged.
        const OPEN = 1 << 10;
        /// Compiled only for another platform or configuration. A cfg variant without this flag
        /// is preferred.
        const INACTIVE = 1 << 11;
        /// A method with no body, or one that subtypes must supply.
        const ABSTRACT = 1 << 12;
        /// A function that tests whether its first argument is a `ty`.
        const GUARD = 1 << 13;
        /// A member that is never inherited or overridden.
        const PRIVATE = 1 << 14;
        /// A type that has no null: a primitive.
        const PRIMITIVE = 1 << 15;
        /// A variable or a field that keeps its first value.
        const FIXED = 1 << 16;
        /// Declared public and not abstract, where frameworks scan for such declarations.
        const EXPOSED = 1 << 17;
        /// A type literal with the members of its `value`. Each has the type of
        /// [`crate::Special::AnyMember`], in which the one type parameter is the member's old type.
        const MAPPED = 1 << 17;
        /// A type that nothing outside its own library extends.
        const FINAL = 1 << 24;
        /// A method for read-only receivers, or a variable that is one.
        const CONST = 1 << 25;
        /// A function that no prototype in another translation unit can stand for.
        const INTERNAL = 1 << 26;
        /// A function whose result is read-only, or points to something that is.
        const CONST_RESULT = 1 << 29;
        /// A function whose result is a temporary, or a parameter that takes only temporaries.
        const TEMPORARY = 1 << 30;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: ScopeId,
    /// The declaration whose body this is; a block has the owner of its parent.
    pub owner: DeclId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    /// The top level of a file or the body of a namespace.
    Module,
    /// The members of a type, an object or an extension.
    Members,
    Function,
    Block,
}

impl ScopeKind {
    /// Whether its names are bound when the file is lowered, in source order.
    #[inline]
    pub fn is_local(self) -> bool {
        matches!(self, Self::Function | Self::Block)
    }
}
