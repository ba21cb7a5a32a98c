//! From a name to the declarations that it finds.

pub mod extensions;
pub mod members;
pub mod modules;
mod scopes;
