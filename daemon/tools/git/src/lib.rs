//! Read-only questions to the `git` command. Arguments stay data, no program that a repository
//! names is run, nothing is written or fetched, and every child has a time limit.

mod checkout;
mod differences;
mod edits;
mod filters;
mod revisions;
mod run;
mod tracking;

pub use checkout::Checkout;
pub use differences::{Comparison, Difference};
pub use run::GitError;
pub use tracking::{IgnoreSettings, TrackedPath};
