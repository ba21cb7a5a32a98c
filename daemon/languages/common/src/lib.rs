//! What the lowerings of all languages share.

pub mod conditions;
mod directives;
pub mod embedded;
mod flow;
mod rewrite;

pub use directives::{Branch, InactiveCode};
pub use flow::{Condition, FlowLowering};
pub use rewrite::Rewrite;
