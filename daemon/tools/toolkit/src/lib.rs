//! What every tool shares: how it is registered and called, the views of its result, paging,
//! errors, and the look-ups that turn what a user typed into symbols, files and their uses.

mod account;
mod brief;
mod caveats;
mod context;
mod definitions;
mod error;
mod files;
mod notes;
mod paging;
mod patterns;
mod reach;
mod reply;
mod requests;
mod selection;
mod source;
mod spelling;
mod suggest;
mod symbols;
pub mod text;
mod toolbox;
mod unsearched;
mod usages;

pub use account::{
    Account, Class, Doubts, Family, Medium, Occurrence, Relation, Role, Tally, word_of,
};
pub use brief::{Brief, Mention, anchor, write_by_file};
pub use context::Context;
pub use definitions::{DefinitionList, Definitions, HandledRoute, named_symbols, product_first};
pub use error::{ErrorKind, ToolError};
pub use fgd_proto::document::{Document, Hint, Part, Place, escape_controls, listed};
pub use fgd_proto::{Format, Settings, catalogue, line};
pub use files::{exact_file, find_file, lookup_file, missing_file, no_graph, ungraphed_languages};
pub use notes::{AttachedNotes, FoundNotes, Note, NoteSource};
pub use paging::{Rest, Window, shown};
pub use patterns::Patterns;
pub use reach::{Limits, Reach, Reached, Roles};
pub use reply::{Answer, MAX_ANSWER_BYTES, Reply};
pub use requests::{is_request, registers, trace_hint};
pub use selection::{Distance, Selection, Starts, Trail, WeakLink};
pub use source::{Allowance, Excerpt, MAX_SOURCE_BYTES, Passage, WithSource, fair_shares};
pub use symbols::{find_symbols, lookup_symbols, missing_symbol, symbol_at};
pub use toolbox::{Caller, Handler, Toolbox};
pub use unsearched::Unsearched;
pub use usages::{
    Repeats, Usage, UsageSearch, Via, guesses, is_requirement, member_usages, usages,
};
