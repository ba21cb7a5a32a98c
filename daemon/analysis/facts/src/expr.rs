//! Unevaluated expressions.

use serde::{Deserialize, Serialize};

use crate::{DeclId, Facts, Namespace, ScopeId, Sym};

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
    /// A member that, on a value of a type parameter, waits for the type argument: `T["output"]`.
    Deferred(ExprId),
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
    /// Like [`Expr::Union`], but unknown unless both are known.
    Cases(ExprId, ExprId),
    /// The operand if it evaluates to a type, and otherwise unknown.
    OnlyType(ExprId),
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
    /// A value of the type that its context expects of this object literal. Its keys are uses of
    /// the members of that.
    Expected(DeclId),
    /// What the keyword argument `name` of `call` sets: a parameter, or a field of the type that
    /// the call constructs.
    Keyword {
        call: ExprId,
        name: Sym,
    },
    /// A short string, as written between its quotes. It has the type of `value`.
    Text {
        text: Sym,
        value: ExprId,
    },
    /// A string that is put together from `parts`, as `f"/items/{id}"` is. It has the type of
    /// `value`.
    Template {
        parts: List,
        value: ExprId,
    },
    /// A literal list, or a literal map whose entries are [`Expr::Named`]. It has the type of
    /// `value`.
    Collection {
        items: List,
        value: ExprId,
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
            Self::Deferred(member) => Self::Deferred(operand(member)),
            Self::Apply { base, args } => Self::Apply {
                base: operand(base),
                args: list(args),
            },
            Self::Instance(ty) => Self::Instance(operand(ty)),
            Self::TypeOf(value) => Self::TypeOf(operand(value)),
            Self::Union(a, b) => Self::Union(operand(a), operand(b)),
            Self::Cases(a, b) => Self::Cases(operand(a), operand(b)),
            Self::OnlyType(ty) => Self::OnlyType(operand(ty)),
            Self::Intersection(a, b) => Self::Intersection(operand(a), operand(b)),
            Self::Without(a, b) => Self::Without(operand(a), operand(b)),
            Self::Either(a, b) => Self::Either(operand(a), operand(b)),
            Self::Tuple(items) => Self::Tuple(list(items)),
            Self::Item { tuple, index } => Self::Item {
                tuple: operand(tuple),
                index,
            },
            Self::Keyword { call, name } => Self::Keyword {
                call: operand(call),
                name,
            },
            Self::Text { text, value } => Self::Text {
                text,
                value: operand(value),
            },
            Self::Template { parts, value } => Self::Template {
                parts: list(parts),
                value: operand(value),
            },
            Self::Collection { items, value } => Self::Collection {
                items: list(items),
                value: operand(value),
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
            | Self::Expected(_)
            | Self::Spread => self,
        }
    }

    /// Its list of operands, which is empty for most.
    #[inline]
    pub fn list(self) -> List {
        match self {
            Self::Call { args: list, .. }
            | Self::Apply { args: list, .. }
            | Self::Template { parts: list, .. }
            | Self::Collection { items: list, .. }
            | Self::Tuple(list) => list,
            _ => List::default(),
        }
    }

    /// Calls `visit` with each operand, those in its list included.
    #[inline]
    pub fn each_operand(self, facts: &Facts, mut visit: impl FnMut(ExprId)) {
        facts.list(self.list()).iter().for_each(|&item| visit(item));
        let note = |operand| {
            visit(operand);
            operand
        };
        self.map(note, |list| list);
    }

    pub(crate) fn sym_mut(&mut self) -> Option<&mut Sym> {
        match self {
            Self::Name { name, .. }
            | Self::Member { name, .. }
            | Self::Named { name, .. }
            | Self::Keyword { name, .. }
            | Self::Text { text: name, .. }
            | Self::Builtin(name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn decl_mut(&mut self) -> Option<&mut DeclId> {
        match self {
            Self::Decl(decl) | Self::This(decl) | Self::Super(decl) | Self::Expected(decl) => {
                Some(decl)
            }
            _ => None,
        }
    }
}
