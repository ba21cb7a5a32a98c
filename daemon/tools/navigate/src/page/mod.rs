//! What only the page shows, as JSON. A person scrolls, so nothing here is cut to spare tokens.
//! Paths are exact, and start at the project's root.

mod file;
mod folder;
mod symbol;

use fgd_graph::Symbol;
use serde_json::{Value, json};

pub use self::file::file;
pub use self::folder::{entries, map};
pub use self::symbol::Sightings;

/// What a link to a symbol needs, under the keys of a [`fgd_toolkit::Brief`]. It reads no source.
fn link_to(symbol: Symbol<'_>) -> Value {
    let detail = symbol.detail();
    json!({
        "qualified_name": symbol.qualified_name(),
        "kind": symbol.kind().label(),
        "file": symbol.file.path(),
        "lines": format!("{}-{}", detail.first_line, detail.last_line),
    })
}
