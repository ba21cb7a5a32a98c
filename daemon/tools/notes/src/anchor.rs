//! What a note is on, in its canonical spelling.

use std::fmt;

use fgd_facts::{DeclId, path};
use fgd_graph::Symbol;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Anchor {
    #[default]
    Project,
    Module(String),
    File(String),
    /// A path and a qualified name.
    Symbol(String, String),
}

impl Anchor {
    pub fn of(symbol: Symbol<'_>) -> Anchor {
        let is_file = symbol.decl == DeclId::MODULE;
        let name = if is_file {
            String::new()
        } else {
            symbol.qualified_name()
        };
        Anchor::in_file(symbol.file.path(), name)
    }

    /// The symbol of this name, or with no name the file.
    pub fn in_file(path: &str, name: String) -> Anchor {
        if name.is_empty() {
            Anchor::File(path.to_owned())
        } else {
            Anchor::Symbol(path.to_owned(), name)
        }
    }

    /// Reads `project:`, `module:DIR`, `file:PATH` or `symbol:PATH#NAME`, without looking for what
    /// it names.
    pub fn parse(written: &str) -> Option<Anchor> {
        match written.split_once(':').unwrap_or((written, "")) {
            ("project", "") => Some(Anchor::Project),
            ("module", folder) => inside(folder).map(Anchor::Module),
            ("file", file) => inside(file).map(Anchor::File),
            ("symbol", key) => Anchor::parse_symbol(key),
            _ => None,
        }
    }

    fn parse_symbol(key: &str) -> Option<Anchor> {
        // In `c#/cart.ts#Cart.#items`, the mark that counts is the first after an extension.
        let mut marks = key.match_indices('#').map(|(position, _)| position);
        let after_extension = marks.find(|&position| !path::extension(&key[..position]).is_empty());
        let (file, rest) = key.split_at(after_extension.or_else(|| key.find('#'))?);
        let name = &rest[1..];
        // Tidying the path could move the mark that it was split at.
        let is_tidy = inside(file)? == file;
        (is_tidy && !name.is_empty()).then(|| Anchor::Symbol(file.to_owned(), name.to_owned()))
    }

    /// The same thing as seen from above, when this anchor's paths start at `folder`.
    pub(crate) fn below(&self, folder: &str) -> Anchor {
        match self {
            _ if folder.is_empty() => self.clone(),
            Anchor::Project => Anchor::Module(folder.to_owned()),
            Anchor::Module(path) => Anchor::Module(format!("{folder}/{path}")),
            Anchor::File(path) => Anchor::File(format!("{folder}/{path}")),
            Anchor::Symbol(path, name) => Anchor::Symbol(format!("{folder}/{path}"), name.clone()),
        }
    }

    /// A file or a symbol as seen from `folder`, if it is in there.
    pub(crate) fn inside(&self, folder: &str) -> Option<Anchor> {
        if folder.is_empty() {
            return Some(self.clone());
        }
        let path = self.path().strip_prefix(folder)?.strip_prefix('/')?;
        Some(Anchor::in_file(path, self.name().to_owned()))
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Anchor::Project => "project",
            Anchor::Module(_) => "module",
            Anchor::File(_) => "file",
            Anchor::Symbol(..) => "symbol",
        }
    }

    pub fn path(&self) -> &str {
        match self {
            Anchor::Project => "",
            Anchor::Module(path) | Anchor::File(path) | Anchor::Symbol(path, _) => path,
        }
    }

    /// Empty unless it is a symbol.
    pub fn name(&self) -> &str {
        if let Anchor::Symbol(_, name) = self {
            name
        } else {
            ""
        }
    }

    /// Whether asking for this anchor gives the notes on `other`: a file has its symbols', a folder
    /// all below it.
    pub fn covers(&self, other: &Anchor) -> bool {
        match (self, other) {
            (Anchor::File(file), Anchor::Symbol(path, _)) => file == path,
            (Anchor::Module(folder), _) if self != other => other
                .path()
                .strip_prefix(folder)
                .is_some_and(|rest| rest.starts_with('/')),
            _ => self == other,
        }
    }
}

/// The tidied path, if it is relative and stays below the root.
fn inside(written: &str) -> Option<String> {
    path::join("", written).filter(|path| !path.is_empty() && !written.starts_with('/'))
}

impl fmt::Display for Anchor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.type_name(), self.path())?;
        if let Anchor::Symbol(_, name) = self {
            write!(out, "#{name}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Up to `longest` of the pieces, in any order.
    pub fn jumble(pieces: &[&str], longest: usize, random: &mut fastrand::Rng) -> String {
        (0..random.usize(..=longest))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect()
    }

    pub fn rounds() -> u64 {
        fgd_fixture::fuzz_rounds(5000) as u64
    }

    pub fn anchor_like(random: &mut fastrand::Rng) -> String {
        let start =
            ["symbol:", "symbol:a.py#", "file:", "module:", "project", ""][random.usize(..6)];
        start.to_owned()
            + &jumble(
                &[
                    "a", "b.py", "/", "#", ":", "::", ".", "..", " ", "é", "漢", "\n", "\"", "\\",
                ],
                8,
                random,
            )
    }

    #[test]
    fn whatever_parses_stays_inside_the_root_and_is_read_back_from_its_spelling() {
        let mut parsed = 0;
        for seed in 0..rounds() {
            let written = anchor_like(&mut fastrand::Rng::with_seed(seed));
            let Some(anchor) = Anchor::parse(&written) else {
                continue;
            };
            assert!(
                !anchor.path().starts_with('/')
                    && !anchor.path().split('/').any(|part| part == ".."),
                "{written:?}"
            );
            assert_eq!(
                Anchor::parse(&anchor.to_string()),
                Some(anchor),
                "{written:?}"
            );
            parsed += 1;
        }
        assert!(parsed > rounds() / 4);
    }

    #[test]
    fn a_hash_mark_may_be_part_of_a_folder_or_a_name() {
        let expected = Anchor::Symbol("c#/cart.ts".into(), "Cart.#items".into());
        assert_eq!(
            Anchor::parse("symbol:c#/cart.ts#Cart.#items"),
            Some(expected)
        );
    }

    #[test]
    fn a_folder_covers_what_is_below_it_and_not_its_namesakes() {
        let covers = |outer: &str, inner: &str| {
            Anchor::parse(outer)
                .unwrap()
                .covers(&Anchor::parse(inner).unwrap())
        };
        assert!(
            covers("module:shop/", "symbol:shop/a/cart.py#Cart")
                && covers("module:shop", "module:shop")
        );
        assert!(
            !covers("module:shop", "file:shopping/cart.py") && !covers("project", "module:shop")
        );
    }
}
