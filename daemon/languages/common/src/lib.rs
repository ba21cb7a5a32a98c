//! What the lowerings of all languages share.

pub mod conditions;
mod directives;
pub mod embedded;
mod flow;
pub mod jvm;
mod rewrite;
mod spelling;

pub use directives::{Branch, InactiveCode};
pub use flow::{Condition, FlowLowering};
pub use rewrite::Rewrite;
pub use spelling::{capitalised, pascal_case, plural, singular};
