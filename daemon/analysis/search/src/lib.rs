//! Ranked search over a project's text. It does no I/O.
//!
//! A [`Document`] is one file's own inverted index, cacheable by content hash. An [`Index`] is the
//! documents in path order with a filter over them, so there is no global structure to build, load
//! or repair.

mod document;
mod excerpt;
mod index;
mod kinds;
mod mask;
mod query;
mod rank;
mod word_filter;
mod words;

pub use document::Document;
pub use excerpt::{Excerpt, Line};
pub use index::Index;
pub use kinds::is_searchable;
pub use mask::{is_private_key, mask_credentials, mask_part};
pub use query::Query;
pub use rank::{
    Explanation, FileHit, FileResults, FileSearch, Hit, KINDS, Match, Place, SymbolResults,
    SymbolSearch,
};
pub use word_filter::{WordFilter, WordProbe};
pub use words::tokens;

/// Part of the cache key of a stored [`Document`]. Raise it when the layout, the words or the
/// stemmer change.
pub const VERSION: u32 = 3;
