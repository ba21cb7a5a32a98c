//! The text of ignore files, compiled.

use std::sync::{Arc, LazyLock};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::ContentHash;
use crate::recycler::Recycler;

/// Compiling takes milliseconds, and each sweep meets every ignore file again.
static COMPILED: LazyLock<Recycler<ContentHash, Gitignore>> = LazyLock::new(Recycler::default);

/// Lines in the syntax of `.gitignore`.
#[derive(Clone)]
pub(super) struct Patterns(Arc<Gitignore>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ruling {
    Ignore,
    Include,
}

impl Patterns {
    pub fn new(text: &str) -> Patterns {
        let hash = ContentHash::of(text.as_bytes());
        Patterns(COMPILED.get(&hash).unwrap_or_else(|| {
            let mut builder = GitignoreBuilder::new(".");
            for line in text.split(['\n', '\r']) {
                // As in git, a malformed line matches nothing.
                let _ = builder.add_line(None, line);
            }
            COMPILED.share(hash, builder.build().unwrap_or_else(|_| Gitignore::empty()))
        }))
    }

    /// What the last matching line says. `path` is relative to the ignore file's folder.
    pub fn ruling(&self, path: &str, is_folder: bool) -> Option<Ruling> {
        match self.0.matched(path, is_folder) {
            Match::None => None,
            Match::Ignore(_) => Some(Ruling::Ignore),
            Match::Whitelist(_) => Some(Ruling::Include),
        }
    }
}

/// FastGraph's own file in the syntax of `.gitignore`. There `*` crosses folders and a trailing `/`
/// means nothing.
pub(super) fn from_fastgraph_syntax(text: &str) -> String {
    let mut lines = String::new();
    for line in text.lines().map(|line| line.trim().trim_end_matches('/')) {
        for (index, segment) in line.split('/').enumerate() {
            let crosses_folders = line.contains('/') && segment.starts_with('*') && segment != "**";
            lines.extend([
                if index > 0 { "/" } else { "" },
                if crosses_folders { "**/" } else { "" },
                segment,
            ]);
        }
        lines.push('\n');
    }
    lines
}

/// Patterns for the folders on the way to what `text` includes, so that `!node_modules/lib` needs
/// no rule for `node_modules`. A rule that starts with `**` opens no way, or every ignored folder
/// would be walked.
pub(super) fn ways_to_includes(text: &str) -> String {
    let includes = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix('!'))
        .map(|rule| rule.trim_matches('/'));
    let mut ways = String::new();
    for rule in includes.filter(|rule| !rule.starts_with("**")) {
        ways.extend(
            rule.match_indices('/')
                .flat_map(|(end, _)| ["/", &rule[..end], "\n"]),
        );
    }
    ways
}
