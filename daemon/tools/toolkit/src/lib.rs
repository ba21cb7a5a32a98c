//! What every tool shares: a call's settings and context, the two views of a result, errors, and
//! the look-ups that turn what a user typed into symbols, files and their callers.

mod brief;
mod context;
mod error;
mod files;
mod notes;
mod reach;
mod render;
mod settings;
mod spelling;
mod suggest;
mod symbols;
pub mod text;
mod usages;

pub use brief::{Brief, Listing, Mention, anchor, write_by_file};
pub use context::Context;
pub use error::{ErrorKind, ToolError, parse_arguments};
pub use files::{
    exact_file, find_file, lookup_file, missing_file, no_graph, source_language,
    ungraphed_languages,
};
pub use notes::{AttachedNotes, Note, NoteSource};
pub use reach::{Limits, Reach, Reached, Roles};
pub use render::{Answer, MAX_ANSWER_BYTES, render, render_page, render_plain};
pub use settings::{Format, Profile, Settings};
pub use symbols::{find_symbols, lookup_symbols, missing_symbol, symbol_at};
pub use usages::{Usage, Via, guesses, member_usages, usages};
