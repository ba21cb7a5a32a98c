//! Unevaluated expressions, and the places where a file uses a name.

use serde::{Deserialize, Serialize};

use crate::{DeclId, Namespace, ScopeId, Sym};

crate::index_type! {
    /// An expression in one file. Zero is [`Expr::Unknown`], which also stands for "absent".
    ExprId
}

impl ExprId {
    pub const UNKNOWN: ExprId = ExprId(0);

    #[inline]
    pub fn is_known(self) -> bool {
        self != Self::UNKNOWN
    }
}

crate::index_type! {
    /// A list of expressions in one file. Zero is the empty list.
    List
}

crate::index_type! {
    /// A module specifier in one file.
    ImportId
}

crate::index_type! {
    /// A use in one file, in source order.
    UseId
}

/// Just enough of an expression to work out its type. Types are written in the same terms: the name
/// of a class evaluates to the class itself, and wherever a type is wanted that stands for an
/// instance of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// `null`, `None`, `void`, `never`: drops out of unions.
    Nothing,
    /// A name that no enclosing function binds, to be looked up from `scope` outwards.
    Name {
        name: Sym,
        scope: ScopeId,
        namespace: Namespace,
    },
    /// A declaration of this file: a bound local, a lambda, a function type, an object literal.
    Decl(DeclId),
    /// `base.name` or `base::name`.
    Member {
        base: ExprId,
        name: Sym,
        namespace: Namespace,
    },
    /// A top-level declaration of the language's prelude.
    Builtin(Sym),
    /// The module that a specifier names.
    Import(ImportId),
    /// The module whose body is this scope.
    Module(ScopeId),
    /// The receiver inside this type or extension. `TypeOf(This)` is `Self`.
    This(DeclId),
    /// The receiver, seen as the supertypes of this type.
    Super(DeclId),
    /// A call. Calling a type constructs it.
    Call {
        callee: ExprId,
        args: List,
    },
    /// A keyword argument.
    Named {
        name: Sym,
        value: ExprId,
    },
    /// An argument that stands for any number of them.
    Spread,
    /// A value of the type that this call expects as its argument number `index`.
    Argument {
        call: ExprId,
        index: u16,
    },
    /// What the guard function of this call proves its argument to be; unknown for any other
    /// function.
    Guarded(ExprId),
    /// A generic type or function with its type arguments.
    Apply {
        base: ExprId,
        args: List,
    },
    /// A value of this type: a cast, a literal.
    Instance(ExprId),
    /// The type of this value, as a type. Around a type it is the type of the class itself, as in
    /// `type[T]`.
    TypeOf(ExprId),
    /// A value, or a type, that is one of the two.
    Union(ExprId, ExprId),
    /// A value, or a type, that is both.
    Intersection(ExprId, ExprId),
    /// Those cases of the first value that are no instance of the type of the second; unknown if it
    /// is no union.
    Without(ExprId, ExprId),
    /// The first, unless nothing is known about it.
    Either(ExprId, ExprId),
    Tuple(List),
    /// One element of a tuple.
    Item {
        tuple: ExprId,
        index: u16,
    },
}

impl Expr {
    /// The same expression with its operands and its operand list replaced.
    #[inline]
    pub fn map(
        self,
        mut operand: impl FnMut(ExprId) -> ExprId,
        list: impl FnOnce(List) -> List,
    ) -> Expr {
        match self {
            Self::Member {
                base,
                name,
                namespace,
            } => Self::Member {
                base: operand(base),
                name,
                namespace,
            },
            Self::Call { callee, args } => Self::Call {
                callee: operand(callee),
                args: list(args),
            },
            Self::Named { name, value } => Self::Named {
                name,
                value: operand(value),
            },
            Self::Argument { call, index } => Self::Argument {
                call: operand(call),
                index,
            },
            Self::Guarded(call) => Self::Guarded(operand(call)),
            Self::Apply { base, args } => Self::Apply {
                base: operand(base),
                args: list(args),
            },
            Self::Instance(ty) => Self::Instance(operand(ty)),
            Self::TypeOf(value) => Self::TypeOf(operand(value)),
            Self::Union(a, b) => Self::Union(operand(a), operand(b)),
            Self::Intersection(a, b) => Self::Intersection(operand(a), operand(b)),
            Self::Without(a, b) => Self::Without(operand(a), operand(b)),
            Self::Either(a, b) => Self::Either(operand(a), operand(b)),
            Self::Tuple(items) => Self::Tuple(list(items)),
            Self::Item { tuple, index } => Self::Item {
                tuple: operand(tuple),
                index,
            },
            Self::Unknown
            | Self::Nothing
            | Self::Name { .. }
            | Self::Decl(_)
            | Self::Builtin(_)
            | Self::Import(_)
            | Self::Module(_)
            | Self::This(_)
            | Self::Super(_)
            | Self::Spread => self,
        }
    }
}

/// One place where a file names something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub kind: UseKind,
    /// The name as written.
    pub name: Sym,
    /// The whole [`Expr::Call`] for a call; otherwise the expression that names the thing.
    pub expr: ExprId,
    /// The innermost symbol around it. For a supertype, the type that extends it.
    pub owner: DeclId,
    pub offset: u32,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum UseKind {
    Call,
    /// A value is read or written: a constant, a field, a function passed along.
    Read,
    Type,
    Decorator,
    Macro,
    /// A supertype, an implemented interface, a mixin.
    Extends,
    /// The type that an extension adds to.
    Attaches,
    /// A stub stands for its implementation.
    Declares,
    Import,
    /// An import that is gone at run time.
    TypeImport,
}

impl UseKind {
    #[inline]
    pub fn is_import(self) -> bool {
        matches!(self, Self::Import | Self::TypeImport)
    }

    /// The word that users see.
    pub fn label(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Read => "value",
            Self::Type | Self::Attaches => "type",
            Self::Decorator => "decorator",
            Self::Macro => "macro",
            Self::Extends => "extends",
            Self::Declares => "declaration",
            Self::Import | Self::TypeImport => "import",
        }
    }
}
