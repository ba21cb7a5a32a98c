//! From a name to the declarations that it finds.

pub mod barrels;
pub mod extensions;
mod globs;
pub mod inherited;
pub mod members;
pub mod modules;
pub mod scopes;
mod settle;
mod summaries;
mod traits;
