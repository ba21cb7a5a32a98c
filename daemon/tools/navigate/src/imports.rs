//! Imports as `file_deps` and `module_cycles` show them, and the project's import graph, made once
//! for each snapshot.

use std::fmt::{self, Display};
use std::sync::Arc;

use fgd_graph::{Cycle, Dependency, Site, Timing};
use fgd_toolkit::text::joined;
use fgd_toolkit::{Context, Mention};

const NAMES: usize = 6;

pub fn dependencies(context: &Context<'_>) -> Arc<Vec<Dependency>> {
    context.snapshot().memo(|| context.graph().dependencies())
}

pub fn import_cycles(context: &Context<'_>) -> Arc<Vec<Cycle>> {
    let find = || context.graph().import_cycles(&dependencies(context));
    context.snapshot().memo(find)
}

/// The imports in one file that draw on one module. Never empty; the first is the one that takes
/// effect first.
#[derive(Clone)]
pub struct Statement<'c> {
    sites: Vec<Site<'c>>,
}

impl<'c> Statement<'c> {
    pub fn new(sites: impl Iterator<Item = Site<'c>>) -> Statement<'c> {
        let mut sites: Vec<_> = sites.collect();
        sites.sort_by_key(|site| (site.timing(), site.id));
        sites.dedup();
        Statement { sites }
    }

    pub fn site(&self) -> Site<'c> {
        self.sites[0]
    }

    /// The members that it takes from the module.
    pub fn names(&self) -> Vec<&'c str> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.sites
            .iter()
            .filter(|site| site.has_receiver())
            .map(|site| site.name())
            .filter(|name| seen.insert(*name))
            .collect()
    }

    /// Its source line; for a statement on several lines, with the module that another of them
    /// names.
    pub fn text(&self, context: &'c Context<'c>) -> String {
        let line = Mention::new(self.site(), context).text();
        let specifier = self.site().specifier();
        let is_between_words = |character: char| !character.is_alphanumeric() && character != '_';
        let module = specifier
            .rsplit(is_between_words)
            .find(|word| !word.is_empty());
        let is_whole = !self.site().has_receiver()
            || module.is_none_or(|module| line.split(is_between_words).any(|word| word == module));
        if is_whole {
            line
        } else {
            format!("{} from {specifier}", joined(self.names()))
        }
    }

    /// What follows the place in the text view: `  Cart, open_cart  [type-only]`.
    pub fn details(&self) -> impl Display {
        fmt::from_fn(|f| {
            let names = self.names();
            if !names.is_empty() {
                write!(f, "  {}", joined(names.iter().take(NAMES)))?;
            }
            if names.len() > NAMES {
                write!(f, " and {} more", names.len() - NAMES)?;
            }
            f.write_str(match self.site().timing() {
                Timing::Load => "",
                Timing::Function => "  [function-level]",
                Timing::TypeOnly => "  [type-only]",
            })
        })
    }
}
