//! Why a symbol that no proved use reaches may be live, as far as its declaration says.

use std::sync::{Mutex, PoisonError};

use fgd_facts::{Capitals, DeclKind, Expr, Extensions, Flags, ImplicitUses, Name, UseKind, path};
use fgd_graph::{File, Symbol};
use fgd_toolkit::Context;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions;
use super::marks::Liveness;
use super::packages::Packages;
use super::withheld::Reason;
use crate::decorators::is_registered;

/// A shorter piece of a computed name would match too much.
const SHORTEST_AFFIX: usize = 3;

#[derive(Clone, Copy)]
pub enum Hold<'g> {
    /// Something outside the project's code runs it.
    Entry,
    /// Code that does not name it may use it, if its type is in use.
    Unnamed,
    /// Text of this liveness names it, and may do anything with it and its members.
    Named(Liveness, Option<(&'g str, u32)>),
    /// It is as live as this other symbol, such as the method that it overrides.
    Beside(Symbol<'g>),
}

pub struct Holds<'a, 'c> {
    packages: &'a Packages<'c>,
    context: &'c Context<'c>,
    /// The `visit_` of `"visit_" + kind`, and the `_url` of `f"{name}_url"`.
    affixes: FxHashSet<&'c str>,
    /// The types and files whose code looks a member up by a computed name.
    reflective: FxHashSet<Symbol<'c>>,
    /// Whether each type that was asked about does, since that takes a walk through its ancestors.
    extending_a_library: Mutex<FxHashMap<Symbol<'c>, bool>>,
}

impl<'a, 'c> Holds<'a, 'c> {
    pub fn new(product: &[File<'c>], packages: &'a Packages<'c>, context: &'c Context<'c>) -> Self {
        let files = product.par_iter().copied();
        let affixes: Vec<_> = files.clone().flat_map_iter(affixes_in).collect();
        let reflective: Vec<_> = files.flat_map_iter(reflective_in).collect();
        Holds {
            packages,
            context,
            affixes: affixes.into_iter().collect(),
            reflective: reflective.into_iter().collect(),
            extending_a_library: Mutex::default(),
        }
    }

    pub fn of(&self, symbol: Symbol<'c>) -> Vec<Hold<'c>> {
        if is_registered(symbol) {
            vec![Hold::Entry]
        } else if let Some(hold) = self.certain(symbol) {
            vec![hold]
        } else if self.reason(symbol).is_some() {
            vec![Hold::Unnamed]
        } else {
            let relatives = self.relatives(symbol).into_iter();
            relatives.map(Hold::Beside).collect()
        }
    }

    /// The hold of what the language or a framework's rule is known to run.
    pub fn certain(&self, symbol: Symbol<'c>) -> Option<Hold<'c>> {
        if is_start(symbol) || symbol.is_provided() {
            return Some(Hold::Entry);
        }
        // `impl Display for Cart` says which methods are the trait's.
        let is_of_a_trait = symbol.file.rules().extensions == Extensions::TraitScoped
            && symbol.parent().is_some_and(has_bases);
        let is_special = implicit_uses(symbol).special_names.has(symbol.name());
        (is_of_a_trait || is_special).then_some(Hold::Unnamed)
    }

    /// How a library or a computed name may reach it without spelling its name.
    pub fn reason(&self, symbol: Symbol<'c>) -> Option<Reason> {
        if self.packages.publishes(symbol, self.context) {
            Some(Reason::Published)
        } else if is_registered(symbol) {
            Some(Reason::Decorated)
        } else if fgd_frameworks::is_called_by_name(symbol) {
            Some(Reason::Hook)
        } else if implicit_uses(symbol).has_reflection && self.may_be_computed(symbol.name()) {
            Some(Reason::Computed)
        } else if let Some(owner) = symbol.declaring_type() {
            self.reason_for_method(symbol, owner)
        } else if self.is_found_by_scanning(symbol) {
            Some(Reason::Extends)
        } else if has_effects(symbol) {
            Some(Reason::Effects)
        } else {
            let is_looked_up = self.reflective.contains(&symbol.file.module());
            is_looked_up.then_some(Reason::Computed)
        }
    }

    fn reason_for_method(&self, method: Symbol<'c>, owner: Symbol<'c>) -> Option<Reason> {
        if method.file.rules().extensions == Extensions::TraitScoped {
            return None;
        }
        let implicit = implicit_uses(method);
        if implicit.decorators_call_methods && is_registered(owner) {
            return Some(Reason::Decorated);
        }
        // A mixin's methods override those of the library class that it is mixed into.
        let mut related = vec![owner];
        related.extend(owner.subtypes());
        if !method.flags().contains(Flags::PRIVATE)
            && related.iter().any(|&ty| self.extends_a_library(ty))
        {
            return Some(Reason::Extends);
        }
        if implicit.hooks.has(method.name()) || may_meet_an_outside_interface(method, owner) {
            return Some(Reason::Hook);
        }
        related.extend(owner.ancestors());
        let is_looked_up = related.iter().any(|it| self.reflective.contains(it));
        is_looked_up.then_some(Reason::Computed)
    }

    /// Frameworks find models, commands and handlers by what they extend.
    fn is_found_by_scanning(&self, symbol: Symbol<'c>) -> bool {
        implicit_uses(symbol).has_reflection
            && symbol.kind().is_type()
            && (!symbol.supertypes().is_empty() || self.extends_a_library(symbol))
    }

    fn extends_a_library(&self, ty: Symbol<'c>) -> bool {
        let known = || {
            self.extending_a_library
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(&answer) = known().get(&ty) {
            return answer;
        }
        let mut bases = ty.outside_supertypes().into_iter();
        let answer = bases.any(|base| !implicit_uses(ty).inert_bases.has(base));
        known().insert(ty, answer);
        answer
    }

    fn may_be_computed(&self, name: &str) -> bool {
        let cuts = name.char_indices().skip(1).map(|(at, _)| name.split_at(at));
        cuts.flat_map(<[&str; 2]>::from)
            .any(|part| self.affixes.contains(part))
    }

    /// The declarations that stand or fall with it: what it overrides or is overridden by, and its
    /// other overloads, parts and variants for other platforms.
    pub fn relatives(&self, symbol: Symbol<'c>) -> Vec<Symbol<'c>> {
        let name = symbol.qualified_name();
        let is_method = symbol.declaring_type().is_some();
        let mut namesakes = self.context.graph().symbols_named(symbol.name());
        namesakes.retain(|&other| {
            let flags = symbol.flags() | other.flags();
            let is_other_part = other.file == symbol.file
                || flags.intersects(Flags::OPEN | Flags::STUB)
                || symbol.is_inactive()
                || other.is_inactive()
                || module_path(other.file) == module_path(symbol.file)
                || may_be_chosen_by_cfg(symbol.file, other.file);
            // An object can meet an interface without saying so.
            let is_contract = |it: Symbol<'_>| {
                matches!(
                    it.kind(),
                    DeclKind::Interface | DeclKind::Object | DeclKind::TypeAlias
                )
            };
            (is_other_part && other.qualified_name() == name)
                || (is_method && other.parent().is_some_and(is_contract))
        });
        // The other overrides of a base are tied through that, as there may be thousands.
        let method = symbol.implementation();
        let bases = method.overridden();
        if bases.is_empty() {
            namesakes.extend(method.overriders());
        }
        namesakes.extend(bases);
        namesakes
    }
}

/// `#[cfg(unix)] use inotify::Watcher` beside `#[cfg(windows)] use portable::Watcher`
fn may_be_chosen_by_cfg(one: File<'_>, other: File<'_>) -> bool {
    one.rules().extensions == Extensions::TraitScoped
        && path::parent(one.path()) == path::parent(other.path())
}

/// What `share.ios.ts` and `share.android.ts` have in common.
fn module_path(file: File<'_>) -> (&str, Option<&str>) {
    let name = path::file_name(file.path());
    (path::parent(file.path()), name.split('.').next())
}

fn implicit_uses(symbol: Symbol<'_>) -> &'static ImplicitUses {
    &conventions::of(symbol.file).implicit_uses
}

fn has_bases(symbol: Symbol<'_>) -> bool {
    !symbol.file.facts().list(symbol.data().bases).is_empty()
}

/// Where a type meets an interface by having its methods, an exported one may be what a library
/// asks for. One that the project's own interface asks for is there for that, unless it is famous.
fn may_meet_an_outside_interface(method: Symbol<'_>, owner: Symbol<'_>) -> bool {
    let naming = &conventions::of(method.file).naming;
    if naming.capitals != Capitals::Exported || !method.name().starts_with(char::is_uppercase) {
        return false;
    }
    let mut standard = naming.fixed_methods_by_arity.iter();
    standard.any(|names| names.has(method.name()))
        || (owner.kind() != DeclKind::Interface && method.directly_overridden().is_empty())
}

/// `main`, and Go's `init`.
fn is_start(symbol: Symbol<'_>) -> bool {
    symbol.kind().is_function() && implicit_uses(symbol).starts.has(symbol.name())
}

/// `_ = register(Plugin)` may be there for its call alone. What a module exports is there to be read.
fn has_effects(symbol: Symbol<'_>) -> bool {
    let is_export =
        implicit_uses(symbol).modules_are_values && !symbol.flags().contains(Flags::FILE_LOCAL);
    symbol.kind() == DeclKind::Variable && !is_export && symbol.sites().any(|site| site.is_call())
}

fn affixes_in(file: File<'_>) -> impl Iterator<Item = &str> {
    let facts = file.facts();
    let strings = facts.exprs.iter().filter_map(|expr| match *expr {
        Expr::Text { text, .. } => Some(facts.text(text)),
        _ => None,
    });
    let patterns = strings.filter_map(|text| {
        let fixed = text.trim_matches(['{', '}']);
        let fixed = fixed.trim_start_matches("%s").trim_end_matches("%s");
        let is_open = fixed.len() < text.len() || text.starts_with('_') != text.ends_with('_');
        is_open.then_some(fixed)
    });
    let templates = facts.exprs.iter().flat_map(|expr| match *expr {
        Expr::Template { parts, .. } => facts.list(parts),
        _ => &[],
    });
    let parts = templates.filter_map(|&part| facts.string(part));
    patterns
        .chain(parts)
        .filter(|affix| affix.len() >= SHORTEST_AFFIX)
}

fn reflective_in(file: File<'_>) -> impl Iterator<Item = Symbol<'_>> {
    let facts = file.facts();
    let implicit = implicit_uses(file.module());
    let names = implicit
        .member_lookups
        .words()
        .chain(implicit.global_lookups.words());
    let names = Vec::from_iter(names.map(Name::of));
    let lookups = file.sites().filter(move |site| {
        // `getattr(self, "total")` is accounted for by its string.
        let is_spelled = || {
            facts
                .positional(site.data().expr)
                .take(2)
                .any(|it| facts.string(it).is_some())
        };
        site.kind() == UseKind::Call
            && names.contains(&facts.name(site.data().name))
            && !is_spelled()
    });
    lookups.map(|site| {
        let mut types = site.owner().lineage().filter_map(Symbol::declaring_type);
        match types.next() {
            Some(ty) if !implicit.global_lookups.has(site.name()) => ty,
            _ => site.file.module(),
        }
    })
}
