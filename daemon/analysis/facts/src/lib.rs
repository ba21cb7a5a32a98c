//! What fgd knows about one file, and what a language must supply.
//!
//! [`Facts`] depend on a file's content and extension alone, so they can be cached by content hash.
//! A [`Language`] writes them through a [`Builder`]; the resolver reads them and nothing else.

mod anchors;
mod builder;
mod conditional;
mod conventions;
mod decl;
mod expr;
mod facts;
mod file_type;
mod interface;
mod language;
mod literals;
mod modules;
mod name;
pub mod path;

mod rules;
mod span;
mod special;
mod tokens;
mod uses;

pub use builder::{Arm, Branches, Builder, Exit, Proof};
pub use conditional::Conditional;
pub use conventions::{
    Capitals, Conventions, Declared, ImplicitUses, Names, Naming, Package, Packaging,
};
pub use decl::{Decl, DeclId, DeclKind, Detail, Flags, Namespace, Scope, ScopeId, ScopeKind};
pub use expr::{Expr, ExprId, ImportId, List};
pub use facts::Facts;
pub use file_type::FileType;
pub use language::{FileId, Language, LowerError, Unclaimed};
pub use literals::Annotation;
pub use modules::{
    BuildProblem, Layout, Module, ModuleResolver, Outline, Placement, SourceFile, Specifier,
    Submodule,
};
pub use name::{Name, Sym};

pub use rules::{
    BareNames, CallLookup, Classes, Closures, Conformance, DefaultArguments, Extensions, Generics,
    GlobImports, LetterCase, NamedTypes, OutsideMembers, OutsideNames, OverloadSets, Overloads,
    Rules, Statics, Visibility,
};
pub use span::Span;
pub use special::Special;
pub use tokens::{Lexeme, Token};
pub use uses::{Access, Form, Use, UseId, UseKind};

/// Declares a `u32` index into one of the tables of [`Facts`].
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
        )]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
use index_type;

/// Moves a table into memory of just its size. `shrink_to_fit` lets the allocator keep up to half
/// of it spare.
pub fn fit<T>(table: &mut Vec<T>) {
    if table.capacity() > table.len() {
        let mut fitted = Vec::with_capacity(table.len());
        fitted.append(table);
        *table = fitted;
    }
}
