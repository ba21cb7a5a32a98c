use serde::{Deserialize, Serialize};

use crate::Special;

crate::index_type! {
    /// A string in one file's name table. Zero is the empty string.
    Sym
}

/// A string known by its 64-bit hash, so that files compare names without a shared table.
///
/// A name also identifies a *space*: a module, package or namespace that any file may add
/// declarations to.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Name(pub u64);

impl Name {
    pub const EMPTY: Name = Name::of("");
    /// The name of a glob import.
    pub const GLOB: Name = Name::of("*");
    /// What a module is when it is used as a value, as set by `module.exports = …`.
    pub const MODULE_VALUE: Name = Name::of("=");
    /// The hashes of the [`Special`] names.
    pub const CONSTRUCTOR: Name = Special::Constructor.name();
    pub const ANY_MEMBER: Name = Special::AnyMember.name();
    pub const LAST_PARAMETER: Name = Special::LastParameter.name();
    pub const FACADE: Name = Special::Facade.name();
    pub const CONVERTS_FROM: Name = Special::ConvertsFrom.name();
    pub const CONVERTS_TO: Name = Special::ConvertsTo.name();

    #[inline]
    pub const fn of(text: &str) -> Name {
        let bytes = text.as_bytes();
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut index = 0;
        while index < bytes.len() {
            hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
            index += 1;
        }
        Name(scramble(hash))
    }

    /// The space called `name` inside this one.
    #[inline]
    pub const fn child(self, name: Name) -> Name {
        self.with(name.0)
    }

    /// The space reached from this one through each of `names`.
    pub fn descend<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Name {
        names
            .into_iter()
            .filter(|name| !name.is_empty())
            .fold(self, |space, name| space.child(Name::of(name)))
    }

    /// The space reached through `names`, then each space around it, ending with this one.
    pub fn lineage<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Vec<Name> {
        let mut spaces = vec![self];
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            spaces.push(spaces[spaces.len() - 1].child(Name::of(name)));
        }
        spaces.reverse();
        spaces
    }

    /// Folds a number into the hash; order matters.
    #[inline]
    pub const fn with(self, value: u64) -> Name {
        Name(scramble(
            self.0.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ value,
        ))
    }

    /// The hash cut to 32 bits, for tables whose hits are verified.
    #[inline]
    pub const fn short(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

#[inline]
const fn scramble(hash: u64) -> u64 {
    let hash = (hash ^ (hash >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    hash ^ (hash >> 29)
}

/// The distinct strings of one file.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct NameTable {
    text: String,
    ends: Vec<u32>,
    #[serde(skip)]
    hashes: Vec<Name>,
}

impl NameTable {
    pub fn push(&mut self, text: &str, hash: Name) -> Sym {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.hashes.push(hash);
        Sym(self.ends.len() as u32 - 1)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn text(&self, sym: Sym) -> &str {
        let start = sym
            .index()
            .checked_sub(1)
            .map_or(0, |before| self.ends[before]);
        self.text
            .get(start as usize..self.ends[sym.index()] as usize)
            .unwrap_or("")
    }

    #[inline]
    pub fn hash(&self, sym: Sym) -> Name {
        self.hashes[sym.index()]
    }

    /// Fills in the hashes, which are not stored, and gives back spare capacity.
    pub fn seal(&mut self) {
        if self.hashes.is_empty() {
            self.hashes = (0..self.len() as u32)
                .map(|sym| Name::of(self.text(Sym(sym))))
                .collect();
        }
        self.text = self.text.as_str().to_owned();
        crate::fit(&mut self.ends);
        crate::fit(&mut self.hashes);
    }
}
