//! The space of each file.

use fgd_facts::{Layout, Name, Outline};
use fgd_manifests::node;
use rustc_hash::FxHashMap;

use crate::RULES;

const SCRIPT_ENDINGS: [&str; 4] = [".js", ".jsx", ".mjs", ".cjs"];

pub struct Spaces {
    /// By the name of their path, the files that have no space of their own.
    shared: FxHashMap<Name, Name>,
}

impl Spaces {
    pub fn new(layout: &Layout<'_>) -> Spaces {
        let exists = |path: &String| {
            layout
                .files
                .binary_search_by_key(&path.as_str(), |file| file.path)
                .is_ok()
        };
        let script_of = |declarations: &str| {
            let stem = node::without_ending(declarations);
            SCRIPT_ENDINGS
                .iter()
                .map(|ending| [stem, ending].concat())
                .find(exists)
        };
        let mut shared = FxHashMap::default();
        for file in layout.files {
            if node::is_declaration(file.path)
                && let Some(script) = script_of(file.path)
            {
                shared.insert(Name::of(file.path), RULES.realm.child(Name::of(&script)));
            } else if file
                .facts
                .outline()
                .any(|entry| entry == Outline::GlobalFile)
            {
                shared.insert(Name::of(file.path), RULES.realm);
            }
        }
        Spaces { shared }
    }

    pub fn of(&self, path: &str) -> Name {
        let path = Name::of(path);
        self.shared
            .get(&path)
            .copied()
            .unwrap_or(RULES.realm.child(path))
    }

    /// The space that several files add to beside their own, by the path that they have in common.
    pub fn of_group(path: &str) -> Name {
        RULES.realm.child(Name::of(path)).child(Name::GLOB)
    }
}
