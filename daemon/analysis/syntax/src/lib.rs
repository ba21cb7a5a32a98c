//! Parsing for lowerings: tree-sitter's tree, copied in one cursor pass into a flat array that is
//! cheap to read.
//!
//! A lowering descends recursively, which is safe because no [`Node`] has more than a few hundred
//! levels below it: anything deeper is cut off and handed to [`Lowering::visit`] afterwards, as a
//! tree of its own.

mod budget;
mod excerpt;
mod grammar;
mod heap;
mod lowering;
mod node;
mod parse;
mod squeeze;

pub use excerpt::Excerpt;
pub use fgd_facts::Lexeme;
pub use grammar::{Grammar, Vocabulary};
pub use lowering::Lowering;
pub use node::{Node, Tree};
pub use parse::MAX_DEPTH;
