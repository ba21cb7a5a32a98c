//! Many paths in few bytes.

use fgd_facts::path;
use fgd_toolkit::{Document, Place, listed};

/// Writes one line for each run of files in one folder: `shop/  cart.py, tax.py`.
pub fn write_by_folder(out: &mut Document, indent: &str, files: &[&str]) {
    for siblings in files.chunk_by(|one, next| path::parent(one) == path::parent(next)) {
        let folder = with_slash(path::parent(siblings[0]));
        let places = siblings.iter().map(|file| Place::file(file).under(&folder));
        out.line((indent, &folder, "  ", listed(places)));
    }
}

/// `shop/`, or `./` for the root.
pub fn with_slash(folder: &str) -> String {
    format!("{}/", if folder.is_empty() { "." } else { folder })
}
