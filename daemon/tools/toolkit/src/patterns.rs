//! Globs for paths, as people write them.

use globset::{GlobBuilder, GlobSet};

/// Globs that each match a file or a folder at any depth.
pub struct Patterns(GlobSet);

impl Patterns {
    pub fn new(
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Patterns, globset::Error> {
        let mut set = GlobSet::builder();
        for pattern in patterns {
            let pattern = pattern
                .as_ref()
                .trim()
                .trim_start_matches("./")
                .trim_start_matches("**/")
                .trim_matches('/');
            if !pattern.is_empty() {
                for glob in [format!("**/{pattern}"), format!("**/{pattern}/**")] {
                    set.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
                }
            }
        }
        set.build().map(Patterns)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        !self.is_empty() && self.0.is_match(path)
    }
}
