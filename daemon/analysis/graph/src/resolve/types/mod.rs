//! The types of expressions and declarations.

pub mod ancestry;
mod eval;
pub mod generics;
pub mod ty;
