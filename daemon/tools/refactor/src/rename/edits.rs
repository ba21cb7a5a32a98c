//! From the account of a name to the edits that rename it, and what they leave alone.

use fgd_facts::{BareNames, DeclKind, Flags, Form, Lexeme, Token, path};
use fgd_graph::{Site, Symbol};
use fgd_toolkit::{Account, Class, Medium, Occurrence, ToolError, word_of};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::target::{Target, is_member};

pub struct Plan<'c> {
    /// In the order of path and offset.
    pub edits: Vec<Edit<'c>>,
    pub moves: Vec<Move>,
    /// The possible uses and the mentions that are not edited.
    pub left_over: Account<'c>,
    old: &'c str,
    new: String,
}

/// Replaces the old name, which `at` covers exactly.
pub struct Edit<'c> {
    pub at: Occurrence<'c>,
    pub new: String,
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
        let mut plan = Plan {
            edits: Vec::new(),
            moves: moves(target, new),
            left_over: account,
            old: target.word,
            new: new.to_owned(),
        };
        let is_exported_by_key = is_exported_by_key(target, &references);
        for in_file in references.chunk_by(|a, b| a.path == b.path) {
            // `const { pay } = require("./till")` imports it under its own name.
            let has_destructuring_import =
                !target.is_member() && in_file.iter().any(|it| form_of(it) == Form::ShorthandKey);
            for reference in in_file {
                if word_of(reference.spelling()) != plan.old {
                    plan.leave_if_generated(reference);
                    continue;
                }
                let names_the_symbol = has_destructuring_import
                    || is_injected_parameter(reference)
                    || !is_local_copy(reference, target);
                let is_import =
                    has_destructuring_import && form_of(reference) == Form::ShorthandKey;
                if names_the_symbol {
                    plan.add(reference.clone(), is_exported_by_key || is_import, target);
                }
            }
        }
        let injections = Vec::from_iter(references.iter().filter(|it| is_injected_parameter(it)));
        let is_injected = |local: &Occurrence<'c>| {
            let is_around = |site: Site<'c>| {
                site.file.path() == local.path && site.owner().detail().span.contains(local.offset)
            };
            injections.iter().filter_map(|it| it.site).any(is_around) && is_local(local)
        };
        for local in elsewhere {
            if is_injected(&local) || is_parameter_property(&local, target) {
                plan.add(local, false, target);
            }
        }
        plan.sort();
        plan
    }

    /// Adds the edit of a proved use. With `keeps_shorthand`, `{ old }` becomes `{ new }`.
    fn add(&mut self, at: Occurrence<'c>, keeps_shorthand: bool, target: &Target<'c>) {
        let old = self.old;
        let new = &self.new;
        let is_shorthand =
            forms(&at).any(|form| matches!(form, Form::ShorthandKey | Form::ShorthandValue));
        let is_the_key = target.is_member()
            && form_of(&at) != Form::ShorthandValue
            && at.class != Class::Elsewhere;
        let new = if !is_shorthand || keeps_shorthand {
            new.clone()
        } else if is_the_key {
            format!("{new}: {old}")
        } else {
            format!("{old}: {new}")
        };
        self.push(at, new);
    }

    fn push(&mut self, mut at: Occurrence<'c>, new: String) {
        at.offset += at.spelling().find(self.old).unwrap_or(0) as u32;
        at.length = self.old.len() as u32;
        self.edits.push(Edit { at, new });
    }

    /// An alias needs no edit. A generated name does, as `getTotal()` for a field, and it cannot be
    /// worked out here.
    fn leave_if_generated(&mut self, reference: &Occurrence<'c>) {
        if let Class::Reference { target, .. } = reference.class
            && is_member(target)
            && target.kind() != DeclKind::Constructor
            && reference.site.is_some_and(Site::has_receiver)
        {
            let mut left = reference.clone();
            left.class = Class::Possible;
            self.left_over.possible.push(left);
        }
    }

    /// Edits those of the left-overs that `choices` name: `none`, `all`, `path`, `path:line` or
    /// `path:line:column`. A place can also name a comment or a doc.
    pub fn include(&mut self, choices: &[String]) -> Result<(), ToolError> {
        let choices = choices
            .iter()
            .flat_map(|choice| choice.split(','))
            .map(str::trim);
        for choice in choices.filter(|choice| !choice.eq_ignore_ascii_case("none")) {
            let is_all = choice.eq_ignore_ascii_case("all");
            let old = self.old;
            let is_chosen = |it: &mut Occurrence<'c>| {
                let is_named = if is_all {
                    it.medium().is_none_or(Medium::may_run)
                } else {
                    is_at(it, choice)
                };
                is_named && word_of(it.spelling()) == old
            };
            let mut chosen = Vec::from_iter(self.left_over.possible.extract_if(.., is_chosen));
            chosen.extend(self.left_over.mentions.extract_if(.., is_chosen));
            if chosen.is_empty()
                && !is_all
                && !self.edits.iter().any(|edit| is_at(&edit.at, choice))
            {
                return Err(ToolError::invalid(format!(
                    "`{choice}` is no possible use or mention of `{old}`. Give none, all, or \
                     places as path:line, from the project's root."
                )));
            }
            for at in chosen {
                let new = match form_of(&at) {
                    Form::ShorthandKey => format!("{}: {old}", self.new),
                    Form::ShorthandValue => format!("{old}: {}", self.new),
                    _ => self.new.clone(),
                };
                self.push(at, new);
            }
        }
        self.sort();
        Ok(())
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

fn form_of(occurrence: &Occurrence<'_>) -> Form {
    occurrence.site.map_or(Form::Plain, |site| site.data().form)
}

/// The forms of all the uses that stand at the occurrence.
fn forms(occurrence: &Occurrence<'_>) -> impl Iterator<Item = Form> {
    occurrence.file.into_iter().flat_map(|file| {
        let facts = file.facts();
        facts.uses_at(occurrence.offset).map(|id| facts[id].form)
    })
}

pub fn is_local(occurrence: &Occurrence<'_>) -> bool {
    let token = occurrence
        .file
        .map(|file| file.facts().token_at(occurrence.offset));
    token == Some(Token::Lexeme(Lexeme::Local))
}

/// A variable that holds the symbol and happens to have its name: the call in
/// `const { total } = cart; total()` reaches the member, but names the variable.
fn is_local_copy(reference: &Occurrence<'_>, target: &Target<'_>) -> bool {
    let Some(site) = reference.site else {
        return false;
    };
    let function = target
        .symbol
        .parent()
        .filter(|parent| parent.kind().is_function());
    let is_nested = function.is_some() && !target.is_member();
    // After `return { flip }`, other code has a nested function under that key.
    if let Some(function) = function
        && is_nested
        && is_bound_in_function(target.symbol)
        && site.file.rules().bare_names == BareNames::Lexical
    {
        let is_inside = function.file.id() == site.file.id()
            && function.detail().span.contains(reference.offset);
        if site.has_receiver() || !is_inside {
            return true;
        }
    }
    if site.has_receiver() || site.data().form != Form::Plain || !site.is_use() {
        return false;
    }
    if is_local(reference) {
        let is_imported_in_function = || {
            site.owner()
                .sites()
                .any(|it| it.kind().is_import() && it.name() == site.name())
        };
        return !is_nested
            && !is_imported_in_function()
            && !is_parameter_property(reference, target);
    }
    // Only in its own type's body can a member be named without a receiver. An enum's variants can
    // be imported.
    let is_in_its_type = |member: Symbol<'_>| {
        member.file.id() == site.file.id()
            && member
                .parent()
                .is_some_and(|ty| ty.detail().span.contains(reference.offset))
    };
    matches!(target.symbol.kind(), DeclKind::Field | DeclKind::Method)
        && site.file.rules().bare_names == BareNames::Lexical
        && !target.family.symbols().any(is_in_its_type)
}

fn is_bound_in_function(symbol: Symbol<'_>) -> bool {
    let facts = symbol.file.facts();
    let is_value = matches!(symbol.kind(), DeclKind::Function | DeclKind::Variable);
    is_value && facts[facts[symbol.decl].scope].kind.is_local()
}

/// `module.exports = { pay }` is how other files come to write `till.pay()`, so the key must
/// change with the function.
fn is_exported_by_key(target: &Target<'_>, references: &[Occurrence<'_>]) -> bool {
    let is_by_key = |it: &Occurrence<'_>| {
        it.site
            .is_some_and(|site| site.has_receiver() || site.data().form == Form::ShorthandKey)
    };
    !target.is_member()
        && target.symbol.flags().contains(Flags::FILE_LOCAL)
        && references
            .iter()
            .any(|it| is_by_key(it) && it.path != target.symbol.file.path())
}

/// A parameter that a framework fills by its name, as pytest does `def test_pay(account)`.
fn is_injected_parameter(reference: &Occurrence<'_>) -> bool {
    is_local(reference) && forms(reference).next().is_none()
}

/// In `constructor(private total) { check(total) }` the parameter has the field's name.
fn is_parameter_property(occurrence: &Occurrence<'_>, target: &Target<'_>) -> bool {
    let mut fields = target
        .family
        .symbols()
        .filter(|it| it.kind() == DeclKind::Field && it.file.path() == occurrence.path);
    is_local(occurrence)
        && fields.any(|field| {
            let mut constructors = field
                .file
                .symbols()
                .filter(|it| it.kind() == DeclKind::Constructor);
            constructors.any(|it| {
                it.detail().header.contains(field.detail().name.start)
                    && it.detail().span.contains(occurrence.offset)
            })
        })
}

/// Java requires a public class to be in a file of its name, and PHP's autoloaders do.
fn moves(target: &Target<'_>, new: &str) -> Vec<Move> {
    let names_its_file = |symbol: &Symbol<'_>| {
        matches!(symbol.file.language(), "java" | "php")
            && symbol.kind().is_type()
            && symbol.declaring_type().is_none()
            && path::stem(symbol.file.path()) == target.word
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
