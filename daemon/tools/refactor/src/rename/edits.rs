//! From the account of a name to the edits that rename it, and what they leave alone.

use fgd_facts::{DeclKind, path};
use fgd_graph::Symbol;
use fgd_toolkit::{Account, Class, Medium, Occurrence, ToolError, word_of};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::locals::Followers;
use super::names::naming_of;
use super::shapes::may_be_matched_with;
use super::spelling::{Change, belongs_to_a_sibling, declared_at};
use super::target::{Target, is_member};

pub struct Plan<'c> {
    /// In the order of path and offset.
    pub edits: Vec<Edit<'c>>,
    pub moves: Vec<Move>,
    /// The possible uses and the mentions that are not edited.
    pub left_over: Account<'c>,
    /// How many of those possible uses are the target's siblings and their uses. They come first.
    pub siblings: usize,
    /// The occurrences of the old name that are proved to need no edit.
    pub kept: Vec<Occurrence<'c>>,
    old: &'c str,
    new: String,
}

/// Replaces the old name, which `at` covers exactly.
pub struct Edit<'c> {
    pub at: Occurrence<'c>,
    pub new: String,
}

/// One word of `include`.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice<'a> {
    None,
    Siblings,
    All,
    /// `path`, `path:line` or `path:line:column`.
    Place(&'a str),
}

impl Choice<'_> {
    pub fn list(written: &[String]) -> Vec<Choice<'_>> {
        let words = written.iter().flat_map(|it| it.split(',')).map(str::trim);
        let choice = |word| match str::to_ascii_lowercase(word).as_str() {
            "none" => Choice::None,
            "siblings" => Choice::Siblings,
            "all" => Choice::All,
            _ => Choice::Place(word),
        };
        words.map(choice).collect()
    }
}

#[derive(Serialize)]
pub struct Move {
    pub from: String,
    pub to: String,
}

impl<'c> Plan<'c> {
    pub fn new(target: &Target<'c>, new: &str, mut account: Account<'c>) -> Plan<'c> {
        let references = std::mem::take(&mut account.references);
        let elsewhere = std::mem::take(&mut account.elsewhere);
        let possible = std::mem::take(&mut account.possible);
        let followers = Followers::of(target, &references);
        let mut plan = Plan {
            edits: Vec::new(),
            moves: moves(target, new),
            left_over: account,
            siblings: 0,
            kept: Vec::new(),
            old: target.name,
            new: new.to_owned(),
        };
        let mut generated = Vec::new();
        for mut at in references.into_iter().chain(elsewhere).chain(possible) {
            let change = if plan.start_of_old_name(&at).is_some() {
                Change::proved(&at, target, &followers)
            } else {
                generated.extend(is_generated(&at).then(|| at.clone()));
                None
            };
            match change {
                Some(_) if belongs_to_a_sibling(&at, target) => {
                    at.class = Class::Possible;
                    plan.left_over.possible.push(at);
                    plan.siblings += 1;
                }
                // The variable of a shorthand changes, and its key is still in doubt.
                Some(Change::Value) if at.class == Class::Possible && target.is_member() => {
                    plan.left_over.possible.push(at.clone());
                    plan.push(at, Change::Value);
                }
                Some(change) => plan.push(at, change),
                None if at.class == Class::Possible => plan.left_over.possible.push(at),
                None if declared_at(&at).is_some_and(|it| may_be_matched_with(it, target)) => {
                    at.class = Class::Possible;
                    plan.left_over.possible.push(at);
                }
                None if plan.start_of_old_name(&at).is_some() => plan.kept.push(at),
                None => {}
            }
        }
        for mut at in generated {
            at.class = Class::Possible;
            plan.left_over.possible.push(at);
        }
        plan.sort();
        plan
    }

    /// Where the old name starts, if `at` is written with it. A search finds `$total` by `total`.
    fn start_of_old_name(&self, at: &Occurrence<'c>) -> Option<u32> {
        let word = word_of(self.old);
        if word_of(at.spelling()) != word {
            return None;
        }
        let end = at.offset as usize + at.spelling().find(word)? + word.len();
        let before = at.source.get(..end)?.strip_suffix(self.old)?;
        Some(before.len() as u32)
    }

    fn push(&mut self, mut at: Occurrence<'c>, change: Change) {
        at.offset = self.start_of_old_name(&at).unwrap_or(at.offset);
        at.length = self.old.len() as u32;
        let new = change.text(self.old, &self.new);
        self.edits.push(Edit { at, new });
    }

    /// Edits those of the left-overs that `choices` name. A place can also name a comment or a doc.
    pub fn include(
        &mut self,
        choices: &[Choice<'_>],
        target: &Target<'c>,
    ) -> Result<(), ToolError> {
        for &choice in choices {
            let is_chosen = |it: &Occurrence<'c>| match choice {
                Choice::All => it.medium().is_none_or(Medium::may_run),
                Choice::Place(place) => is_at(it, place),
                Choice::None | Choice::Siblings => false,
            };
            let mut possible = std::mem::take(&mut self.left_over.possible);
            let mut mentions = std::mem::take(&mut self.left_over.mentions);
            self.siblings -= possible[..self.siblings]
                .iter()
                .filter(|it| is_chosen(it))
                .count();
            for list in [&mut possible, &mut mentions] {
                let is_edited = |it: &mut _| is_chosen(it) && self.start_of_old_name(it).is_some();
                for at in Vec::from_iter(list.extract_if(.., is_edited)) {
                    self.push_presumed(at, target);
                }
            }
            self.left_over.possible = possible;
            self.left_over.mentions = mentions;
            if let Choice::Place(place) = choice
                && !self.edits.iter().any(|edit| is_at(&edit.at, place))
            {
                return Err(ToolError::invalid(format!(
                    "`{place}` is no possible use or mention of `{}`. Give none, siblings, all, or \
                     places as path:line, from the project's root.",
                    self.old
                )));
            }
        }
        self.sort();
        Ok(())
    }

    fn push_presumed(&mut self, at: Occurrence<'c>, target: &Target<'c>) {
        let change = Change::presumed(&at, target);
        let is_there =
            |edit: &&mut Edit<'c>| edit.at.path == at.path && edit.at.offset == at.offset;
        if change == Change::Key
            && let Some(of_variable) = self.edits.iter_mut().find(is_there)
        {
            of_variable.new.clone_from(&self.new);
        } else {
            self.push(at, change);
        }
    }

    fn sort(&mut self) {
        self.edits
            .sort_by_key(|edit| (edit.at.path, edit.at.offset));
        self.edits
            .dedup_by_key(|edit| (edit.at.path, edit.at.offset));
    }

    pub fn by_file(&self) -> impl Iterator<Item = &[Edit<'c>]> {
        self.edits.chunk_by(|a, b| a.at.path == b.at.path)
    }

    pub fn file_count(&self) -> usize {
        self.by_file().count()
    }
}

fn is_at(occurrence: &Occurrence<'_>, place: &str) -> bool {
    let Some(numbers) = place.strip_prefix(occurrence.path) else {
        return false;
    };
    let line = format!(":{}", occurrence.line);
    numbers.is_empty() || numbers == line || numbers == format!("{line}:{}", occurrence.column())
}

/// An alias needs no edit. A generated name does, as `getTotal()` for a field, and it cannot be
/// worked out here.
fn is_generated(at: &Occurrence<'_>) -> bool {
    let Class::Reference { target, .. } = at.class else {
        return false;
    };
    is_member(target)
        && target.kind() != DeclKind::Constructor
        && at
            .site
            .is_some_and(|site| site.has_receiver() && site.named_constant().is_none())
}

/// The files that are named after the type that they hold.
fn moves(target: &Target<'_>, new: &str) -> Vec<Move> {
    let names_its_file = |symbol: &Symbol<'_>| {
        naming_of(*symbol).types_name_files
            && symbol.kind().is_type()
            && symbol.declaring_type().is_none()
            && path::stem(symbol.file.path()) == target.name
    };
    let files = FxHashSet::from_iter(
        target
            .family
            .symbols()
            .filter(names_its_file)
            .map(|it| it.file.path()),
    );
    let moved = |from: &str| {
        let folder = &from[..from.len() - path::file_name(from).len()];
        Move {
            from: from.to_owned(),
            to: format!("{folder}{new}.{}", path::extension(from)),
        }
    };
    files.into_iter().map(moved).collect()
}

impl Serialize for Edit<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("file", self.at.path)?;
        map.serialize_entry("line", &self.at.line)?;
        map.serialize_entry("column", &self.at.column())?;
        map.serialize_entry("old", self.at.spelling())?;
        map.serialize_entry("new", &self.new)?;
        map.end()
    }
}
