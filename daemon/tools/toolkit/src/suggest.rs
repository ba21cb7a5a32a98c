//! "Did you mean": names that are a slip away from one that was not found.

use std::cmp::Reverse;

use fgd_facts::DeclKind;
use fgd_graph::{File, Symbol};

use crate::Context;
use crate::spelling::Spelling;

pub const SUGGESTIONS: usize = 5;

/// Judges many names against one, most of them without working out an edit distance.
pub struct Likeness {
    wanted: String,
    letters: u32,
    slips: usize,
}

impl Likeness {
    pub fn to(name: &str) -> Likeness {
        let wanted = folded(name);
        Likeness {
            letters: letters(&wanted),
            slips: (wanted.len() / 3).clamp(1, 3),
            wanted,
        }
    }

    /// Zero for the same name in another case or with other word breaks. `None` when the names are
    /// unlike.
    pub fn distance(&self, name: &str) -> Option<usize> {
        let theirs = letters(name);
        let is_long = self.wanted.len() >= 4;
        let is_near = name.len() + self.slips >= self.wanted.len()
            && name.len() <= self.wanted.len() + 2 * self.slips + 2
            && (theirs ^ self.letters).count_ones() as usize <= 2 * self.slips;
        let may_contain =
            is_long && self.letters & !theirs == 0 && name.len() <= 3 * self.wanted.len();
        if !is_near && !may_contain {
            return None;
        }
        let name = folded(name);
        let slips = is_near
            .then(|| strsim::osa_distance(&self.wanted, &name))
            .filter(|&slips| slips <= self.slips);
        slips.or_else(|| {
            (is_long && name.contains(&self.wanted))
                .then(|| self.slips + name.len() - self.wanted.len())
        })
    }
}

fn folded(name: &str) -> String {
    name.chars()
        .filter(|character| !matches!(character, '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// A bit for each ASCII letter in `name`.
fn letters(name: &str) -> u32 {
    name.bytes()
        .filter(u8::is_ascii_alphabetic)
        .fold(0, |letters, byte| letters | 1 << (byte & 31))
}

/// Symbols with a like name, first those in `file` or in the type that the spelling gives.
pub fn similar_symbols<'c>(
    spelling: &Spelling,
    file: Option<File<'c>>,
    context: &'c Context<'c>,
) -> Vec<Symbol<'c>> {
    let likeness = Likeness::to(&spelling.name);
    let symbols = context
        .graph()
        .files()
        .flat_map(File::symbols)
        .filter(|symbol| symbol.kind() != DeclKind::Extension);
    let mut similar: Vec<_> = symbols
        .filter_map(|symbol| Some((likeness.distance(symbol.name())?, symbol)))
        .collect();
    let owner = spelling.owner().map(|owner| Likeness::to(&owner.name));
    similar.sort_by_cached_key(|&(distance, symbol)| {
        let owners = owner
            .as_ref()
            .zip(symbol.parent())
            .and_then(|(owner, parent)| owner.distance(parent.name()));
        let is_elsewhere = file.is_some_and(|file| file != symbol.file)
            || (spelling.is_qualified() && owners.is_none());
        (
            is_elsewhere,
            distance + owners.unwrap_or(0),
            symbol.role(),
            Reverse(symbol.using_files()),
        )
    });
    let mut distinct = Vec::new();
    for symbol in similar
        .into_iter()
        .take(10 * SUGGESTIONS)
        .map(|(_, symbol)| symbol.implementation())
    {
        if distinct.len() < SUGGESTIONS && !distinct.contains(&symbol) {
            distinct.push(symbol);
        }
    }
    distinct
}
