//! The call graph of one project: an immutable snapshot, the one resolver that fills it, and the
//! queries on it.
//!
//! It knows no language by name and does no I/O. [`Graph::update`] returns a new snapshot that
//! shares all that did not change, and that equals a clean build of the same files.

mod extension_index;
mod fingerprint;
mod graph;
mod languages;
mod links;
mod lookup;
mod postings;
mod query;
mod resolve;
mod saved;
mod unit;
mod update;
pub mod wiring;

pub use graph::Graph;
pub use languages::Languages;
pub use links::{LinkRole, Verdict};
pub use query::{
    Components, Constant, Cycle, Dependency, Edge, File, Import, Site, Symbol, SymbolId, Timing,
};
pub use resolve::{DeclRef, Inspector};
pub use saved::SavedLinks;
pub use unit::Origin;
pub use update::{Change, Need, Purpose, Wanted, Work};
