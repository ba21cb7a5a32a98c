//! Accounts for a name: each whole-word occurrence in the project's own text is a reference, proved
//! to be something else, possible, or a mention. An answer that rests on this leaves out no line
//! that grep would find.

mod classify;
mod doubts;
mod family;
mod keys;
mod occurrence;
mod verdict;
mod words;

use fgd_facts::{DeclId, DeclKind};
use fgd_graph::{Site, Symbol};
use fgd_project::{ReadError, Skip};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::classify::Classifier;
pub use self::classify::word_of;
pub use self::doubts::{Doubts, Tally};
pub use self::family::{Family, Relation};
pub use self::occurrence::{Class, Medium, Occurrence, Role};
use crate::{Context, Format, Roles, ToolError, guesses, product_first};

/// So few files are read sooner than other threads wake up.
const FILES_FOR_ONE_THREAD: usize = 24;

/// Every list has the likeliest first, and is otherwise in the order of path and line.
#[derive(Default)]
pub struct Account<'c> {
    /// They include those under another name, such as an alias, which grep cannot find.
    pub references: Vec<Occurrence<'c>>,
    pub possible: Vec<Occurrence<'c>>,
    /// Those in comments and docs come last.
    pub mentions: Vec<Occurrence<'c>>,
    pub elsewhere: Vec<Occurrence<'c>>,
    /// The files and folders that could hold the name and were not read.
    pub not_searched: Vec<&'c str>,
    /// Indexing has not ended, so there may be files that nobody has seen.
    is_partial: bool,
    /// Those of `not_searched` that are the project's own, unlike a `vendor` folder.
    own_not_searched: Vec<&'c str>,
    /// The names that were searched for.
    words: Vec<String>,
    /// How often they occur as whole words, if the account lists every occurrence.
    occurrences: Option<usize>,
    /// A framework or the language calls the symbol without naming it.
    is_called_unnamed: bool,
}

/// Which occurrences an account lists.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    Doubts,
}

impl Extent {
    fn covers(self, class: Class<'_>) -> bool {
        self == Extent::Whole || matches!(class, Class::Possible | Class::Mention(_))
    }
}

impl<'c> Account<'c> {
    /// Accounts for the name of some symbols, of which there is at least one.
    pub fn of(family: &Family<'c>, context: &'c Context<'c>) -> Result<Account<'c>, ToolError> {
        let name = family.symbols().next().map_or("", Symbol::name);
        Account::new(name, family, Extent::Whole, context)
    }

    /// Like [`Account::of`], for an answer that has the proved uses from the graph. Only `possible`,
    /// `mentions` and `not_searched` are filled in. Outside JSON, docs are not searched.
    pub fn of_doubts(
        family: &Family<'c>,
        context: &'c Context<'c>,
    ) -> Result<Account<'c>, ToolError> {
        let name = family.symbols().next().map_or("", Symbol::name);
        Account::new(name, family, Extent::Doubts, context)
    }

    /// Accounts for a word that stands for no symbol, such as a removed name or a configuration
    /// key. Nothing is a reference to it.
    pub fn of_word(word: &str, context: &'c Context<'c>) -> Result<Account<'c>, ToolError> {
        Account::new(word, &Family::default(), Extent::Whole, context)
    }

    fn new(
        name: &str,
        family: &Family<'c>,
        extent: Extent,
        context: &'c Context<'c>,
    ) -> Result<Self, ToolError> {
        let classifier = Classifier::new(name, family, context);
        let mut account = Account {
            not_searched: context.snapshot().not_searched(),
            is_partial: !context.view.complete,
            words: vec![classifier.word().to_owned()],
            is_called_unnamed: family.symbols().any(is_called_unnamed),
            ..Account::default()
        };
        let mut paths = match classifier.word() {
            "" => Vec::new(),
            word => context.snapshot().files_with_word(word),
        };
        if extent == Extent::Doubts && context.settings.format != Format::Json {
            let is_code = |path| context.graph().file(path).is_some();
            paths.retain(|path| Medium::of_file(path).may_run() || is_code(path));
        }
        // An answer quotes few files. Holding the text of hundreds costs more than reading those
        // again.
        let keeps_texts = extent == Extent::Whole || paths.len() <= FILES_FOR_ONE_THREAD;
        let scan = |&path: &&'c str| {
            let mut found = classifier.scan(path)?;
            if !keeps_texts {
                context.release_text(path);
            }
            found.retain(|it| extent.covers(it.class));
            Ok(found)
        };
        let scans: Vec<Result<Vec<_>, _>> = paths
            .par_iter()
            .with_min_len(FILES_FOR_ONE_THREAD)
            .map(scan)
            .collect();
        context.check_cancelled()?;
        if extent == Extent::Whole {
            account.occurrences = Some(scans.iter().flatten().map(Vec::len).sum());
        }
        for (path, scan) in paths.into_iter().zip(scans) {
            match scan {
                Ok(found) => found.into_iter().for_each(|it| account.add(it)),
                Err(ReadError::NotFound | ReadError::Skipped(Skip::Binary)) => {}
                Err(_) => account.not_searched.push(path),
            }
        }
        account.add_unspelled(&classifier, family, extent);
        let unsearched = account.not_searched.iter().copied();
        let own = unsearched.filter(|path| !context.snapshot().is_foreign(path));
        account.own_not_searched = own.collect();
        account.rank(family);
        Ok(account)
    }

    /// Takes in the account of another name. The `definition` of each reference still counts within
    /// its own name.
    pub fn merge(&mut self, other: Account<'c>) {
        self.references.extend(other.references);
        self.possible.extend(other.possible);
        self.mentions.extend(other.mentions);
        self.mentions
            .sort_by_key(|it| !it.medium().is_some_and(Medium::may_run));
        self.elsewhere.extend(other.elsewhere);
        for (paths, more) in [
            (&mut self.not_searched, other.not_searched),
            (&mut self.own_not_searched, other.own_not_searched),
        ] {
            paths.extend(more);
            paths.sort_unstable();
            paths.dedup();
        }
        self.is_partial |= other.is_partial;
        self.words.extend(other.words);
        self.occurrences = None;
        self.is_called_unnamed |= other.is_called_unnamed;
    }

    fn add(&mut self, occurrence: Occurrence<'c>) {
        let list = match occurrence.class {
            Class::Reference { .. } => &mut self.references,
            Class::Possible => &mut self.possible,
            Class::Mention(_) => &mut self.mentions,
            Class::Elsewhere => &mut self.elsewhere,
        };
        list.push(occurrence);
    }

    /// Adds what the graph knows and no search for the word finds: `b()` after `import a as b`.
    fn add_unspelled(
        &mut self,
        classifier: &Classifier<'_, 'c>,
        family: &Family<'c>,
        extent: Extent,
    ) {
        let found = self.references.iter().chain(&self.possible);
        let mut seen: FxHashSet<_> = found.map(|it| (it.path, it.offset)).collect();
        let mut is_new = |site: &Site<'c>| seen.insert((site.file.path(), site.data().offset));
        let mut proved = Vec::from_iter(classifier.proved_sites().into_iter().filter(&mut is_new));
        let symbols = Vec::from_iter(family.symbols());
        let guessed = Vec::from_iter(guesses(&symbols).into_iter().filter(is_new));
        // A framework's use can stand where the text alone shows a string or a parameter.
        if !proved.is_empty() || !guessed.is_empty() {
            self.mentions
                .retain(|it| !seen.contains(&(it.path, it.offset)));
            self.elsewhere
                .retain(|it| !seen.contains(&(it.path, it.offset)));
        }
        if extent == Extent::Doubts {
            proved.clear();
        }
        for site in proved.into_iter().chain(guessed) {
            if let Some(occurrence) = classifier.at_site(site) {
                self.add(occurrence);
            }
        }
    }

    fn rank(&mut self, family: &Family<'c>) {
        self.references.sort_by_key(|it| (it.path, it.offset));
        self.references.dedup_by_key(|it| (it.path, it.offset));
        self.possible.sort_by_key(|it| (it.path, it.offset));
        self.possible.dedup_by_key(|it| (it.path, it.offset));
        let mut roles = Roles::default();
        let suits = |site: Site<'c>| family.symbols().any(|symbol| site.suits(symbol));
        self.possible.sort_by_cached_key(|it| {
            let role = it.file.map(|file| roles.of_file(file));
            let role = role.max(Some(fgd_facts::path::Role::Other));
            (!it.site.is_some_and(suits), role)
        });
        self.mentions.sort_by_cached_key(|it| {
            let medium = it.medium();
            let is_inert = !medium.is_some_and(Medium::may_run);
            (
                is_inert,
                it.is_in_a_sentence(),
                medium,
                product_first(it.path),
            )
        });
    }

    /// The mentions outside comments and docs, any of which may be a use.
    pub fn live_mentions(&self) -> &[Occurrence<'c>] {
        let is_live = |it: &Occurrence<'_>| it.medium().is_some_and(Medium::may_run);
        &self.mentions[..self.mentions.partition_point(is_live)]
    }

    /// Whether nothing is possible, and nothing but comments and docs mention the name. Only then
    /// may an answer say that it has found every use.
    pub fn is_settled(&self) -> bool {
        !self.is_partial && self.possible.is_empty() && self.live_mentions().is_empty()
    }
}

/// A handler, a constructor, or a method such as `__eq__` or `toString`.
fn is_called_unnamed(symbol: Symbol<'_>) -> bool {
    let implicit = &symbol.file.rules().conventions.implicit_uses;
    let is_special = implicit.special_names.has(symbol.name()) || implicit.hooks.has(symbol.name());
    symbol.is_provided()
        || (symbol.kind() == DeclKind::Method && is_special)
        || (symbol.kind() == DeclKind::Constructor
            && symbol.declaring_type().map(Symbol::name) != Some(symbol.name()))
}

fn is_module(symbol: Symbol<'_>) -> bool {
    symbol.decl == DeclId::MODULE
}
