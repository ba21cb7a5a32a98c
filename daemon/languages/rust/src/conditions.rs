//! Which of the macros that put a `cfg` on their input pass it on.

use fgd_facts::{Layout, Name, Outline};
use rustc_hash::FxHashMap;

use crate::cfg;

/// By the package that defines each macro, and its name.
pub struct Conditions(FxHashMap<(Option<usize>, Name), bool>);

impl Conditions {
    pub fn new(layout: &Layout<'_>, package_of: impl Fn(&str) -> Option<usize>) -> Conditions {
        let mut defined = FxHashMap::default();
        for file in layout.files {
            for entry in file.facts.outline() {
                if let Outline::Condition { name, holds } = entry {
                    *defined
                        .entry((package_of(file.path), Name::of(name)))
                        .or_default() |= holds;
                }
            }
        }
        Conditions(defined)
    }

    pub fn holds(&self, package: Option<usize>, name: &str) -> bool {
        let defined = self.0.get(&(package, Name::of(name))).copied();
        defined.unwrap_or_else(|| cfg::wrapper_holds(name))
    }
}
