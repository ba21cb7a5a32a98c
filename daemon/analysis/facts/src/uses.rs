//! The places where a file uses a name.

use serde::{Deserialize, Serialize};

use crate::{DeclId, ExprId, Span, Sym};

crate::index_type! {
    /// A use in one file, in source order.
    UseId
}

/// One place where a file names something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub kind: UseKind,
    pub access: Access,
    pub form: Form,
    /// The name as written.
    pub name: Sym,
    /// The whole [`crate::Expr::Call`] for a call; otherwise the expression that names the thing.
    pub expr: ExprId,
    /// The innermost symbol around it. For a supertype, the type that extends it.
    pub owner: DeclId,
    pub offset: u32,
    pub(crate) length: u8,
    pub line: u32,
}

impl Use {
    /// Where the name stands, cut at 255 bytes.
    #[inline]
    pub fn span(&self) -> Span {
        Span::new(self.offset, self.offset + u32::from(self.length))
    }
}

/// What a use does with the value that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Access {
    Read,
    /// `total = 1`, and the initialisers `Cart(total=1)` and `{ total: 1 }`.
    Write,
    /// `total += 1`.
    ReadWrite,
}

impl Access {
    pub fn reads(self) -> bool {
        self != Self::Write
    }

    pub fn writes(self) -> bool {
        self != Self::Read
    }
}

/// How a use is written, where that matters to a rename.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Form {
    Plain,
    /// `Cart(total=1)`.
    Keyword,
    /// `{ total: 1 }`, `<Cart total={1} />`.
    Key,
    /// The member in `{ total }`. Renaming it gives `{ sum: total }`.
    ShorthandKey,
    /// The variable in `{ total }`. Renaming it gives `{ total: sum }`.
    ShorthandValue,
    /// `</Cart>`.
    ClosingTag,
    /// `cart["total"]`, `__all__ = ["total"]`, `println!("{TOTAL}")`.
    InString,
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
