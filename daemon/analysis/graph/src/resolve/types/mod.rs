//! The types of expressions and declarations.

mod ancestry;
mod eval;
mod generics;
mod mapped;
pub mod outside;
pub mod pool;
pub mod ty;
pub mod unify;
mod unions;
