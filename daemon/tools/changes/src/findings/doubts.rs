//! Why a use that no longer resolves may work all the same.
//!
//! That the resolver lost a use is no proof by itself: the edits may have put the name where fgd
//! cannot see it, or only hidden the type of a receiver. Each `about_…` is true when there is such
//! a doubt.

use fgd_diff::Status;
use fgd_facts::path::Role;
use fgd_facts::{BareNames, DeclId, DeclKind, FileId, Form, Name, Span, UseKind, Visibility, path};
use fgd_graph::{Edge, File, Import, Site, Symbol, Verdict};
use fgd_toolkit::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::comparison::{Comparison, listed_owner};

/// The methods that answer for any member that a type lacks.
const CATCH_ALL_METHODS: [&str; 6] = [
    "__getattr__",
    "method_missing",
    "__call",
    "__callStatic",
    "__get",
    "TryInvokeMember",
];

pub(super) struct Doubts<'s, 'a> {
    comparison: &'s Comparison<'a>,
    context: &'a Context<'a>,
    /// For each live file, the imports from outside the project that the edits added.
    new_outside_imports: FxHashMap<FileId, Vec<Site<'a>>>,
    /// What happened to each old symbol that has a row.
    statuses: FxHashMap<Symbol<'a>, Status>,
    /// The names of the members that were added or moved.
    arrived_members: FxHashSet<&'a str>,
}

impl<'s, 'a> Doubts<'s, 'a> {
    pub fn new(comparison: &'s Comparison<'a>, context: &'a Context<'a>) -> Doubts<'s, 'a> {
        let mut new_outside_imports: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for file in comparison.changed_in(comparison.live) {
            let imports = |file: File<'a>| file.sites().filter(|site| site.kind().is_import());
            let key = |site: Site<'a>| (site.specifier(), site.name());
            let earlier = comparison.before.graph.file(file.path());
            let earlier: FxHashSet<_> = earlier.into_iter().flat_map(imports).map(key).collect();
            let of_project: FxHashSet<_> =
                file.imports().iter().map(|import| import.site).collect();
            for import in imports(file).filter(|&site| site.verdict() != Verdict::Resolved) {
                let is_outside =
                    import.verdict() == Verdict::External || !of_project.contains(&import);
                if is_outside && !earlier.contains(&key(import)) {
                    new_outside_imports
                        .entry(file.id())
                        .or_default()
                        .push(import);
                }
            }
        }
        let rows = &comparison.rows;
        let statuses = rows
            .iter()
            .filter_map(|row| Some((comparison.old_symbol(row)?, row.status)));
        let arrived = rows
            .iter()
            .filter(|row| matches!(row.status, Status::Added | Status::Moved));
        let arrived = arrived.filter_map(|row| comparison.live_symbol(row));
        Doubts {
            comparison,
            context,
            new_outside_imports,
            statuses: statuses.collect(),
            arrived_members: arrived
                .filter(|symbol| symbol.parent().is_some())
                .map(Symbol::name)
                .collect(),
        }
    }

    /// For the use `earlier` of the symbol `old`, which is `site` now.
    pub fn about_use(&self, old: Symbol<'a>, earlier: Site<'a>, site: Site<'a>) -> bool {
        // The members of an object literal or an inline type go wherever that value does.
        let is_structural = old.kind() == DeclKind::Field && old.declaring_type().is_none();
        is_structural || is_key(site) || self.about_target(old, earlier, site)
    }

    /// The same for a symbol that was renamed. Its type is still there, so the member has not just
    /// gone elsewhere with its value.
    pub fn about_use_of_renamed(&self, old: Symbol<'a>, earlier: Site<'a>, site: Site<'a>) -> bool {
        let has_written_type = old.file.facts()[old.decl].ty.is_known();
        (is_key(site) && !has_written_type) || self.about_target(old, earlier, site)
    }

    fn about_target(&self, old: Symbol<'a>, earlier: Site<'a>, site: Site<'a>) -> bool {
        if earlier.written() != site.written() {
            return true;
        }
        let Some(owner) = old.declaring_type() else {
            return self.is_rebound(earlier, site) || self.about_bare_name(old, site);
        };
        self.about_member(owner, old)
            || self.about_file(site.file)
            || (site.has_receiver() && self.about_receiver(owner, earlier))
    }

    /// Whether `owner` may still have its member `old`.
    pub fn about_member(&self, owner: Symbol<'a>, old: Symbol<'a>) -> bool {
        self.about_definition(old) || self.about_type(owner, old)
    }

    /// Whether the `chroma` of `chroma.match()` is declared in another way now, as when an import
    /// gives way to `chroma = importorskip("chroma")`.
    fn is_rebound(&self, earlier: Site<'a>, site: Site<'a>) -> bool {
        let written = site.written();
        let Some((receiver, _)) = written.split_once('.') else {
            return false;
        };
        let bindings = |file: File<'_>| -> Vec<_> {
            let facts = file.facts();
            let named = facts
                .decls
                .iter()
                .filter(|decl| facts.text(decl.name) == receiver);
            named.map(|decl| decl.kind).collect()
        };
        let earlier_bindings = bindings(earlier.file);
        bindings(site.file)
            .iter()
            .any(|kind| !earlier_bindings.contains(kind))
    }

    /// For a top-level name, which an import may supply to its user or to its former module.
    pub fn about_bare_name(&self, old: Symbol<'a>, site: Site<'a>) -> bool {
        let is_imported = self
            .new_outside_imports_of(site.file)
            .any(|import| import.name() == site.name());
        let home = self.comparison.live.file(old.file.path());
        // Specs that are loaded together share their top level, so another's `let(:context)` may
        // only have hidden the runner's own `context`.
        let was_leaked = old.file.path() != site.file.path()
            && old.role() == Role::Test
            && old.file.rules().bare_names == BareNames::Members;
        is_imported
            || was_leaked
            || home.is_some_and(|home| self.has_new_glob(home))
            || self.about_definition(old)
            || self.about_file(site.file)
    }

    /// Whether the edits may have brought names into a live file that fgd cannot list.
    fn about_file(&self, file: File<'a>) -> bool {
        let loads_a_library = match file.rules().visibility {
            // What a header includes reaches everything that includes the header.
            Visibility::Includes => self
                .new_outside_imports
                .values()
                .flatten()
                .any(|import| import.file.rules().realm == file.rules().realm),
            // `require "set"` names nothing of what it brings.
            Visibility::Modules => {
                file.rules().bare_names == BareNames::Members
                    && self
                        .new_outside_imports_of(file)
                        .any(|import| import.name() == import.specifier())
            }
        };
        loads_a_library || self.has_new_glob(file) || self.is_misread(file.path())
    }

    /// `from pathlib import *`, or `using System.Linq;`.
    fn has_new_glob(&self, file: File<'a>) -> bool {
        let globs = |file: File<'_>| {
            let facts = file.facts();
            facts
                .decls
                .iter()
                .filter(|decl| facts.name(decl.name) == Name::GLOB)
                .count()
        };
        let earlier = self
            .comparison
            .before
            .graph
            .file(file.path())
            .map_or(0, globs);
        let may_have_replaced_one =
            earlier > 0 && self.new_outside_imports_of(file).next().is_some();
        globs(file) > earlier || may_have_replaced_one
    }

    fn new_outside_imports_of(&self, file: File<'a>) -> impl Iterator<Item = Site<'a>> {
        self.new_outside_imports
            .get(&file.id())
            .into_iter()
            .flatten()
            .copied()
    }

    /// Whether the symbol may still be defined, in a way that fgd cannot read.
    pub fn about_definition(&self, old: Symbol<'a>) -> bool {
        let is_out_of_sight = self.comparison.before.files.iter().any(|file| {
            let live = self.comparison.live;
            let is_source =
                live.languages().of(&file.path).is_some() || live.file(&file.path).is_some();
            let is_opaque = is_source && (!file.is_examined() || self.is_misread(&file.path));
            is_opaque && self.has_word(&file.path, old.name())
        });
        is_out_of_sight || self.may_be_generated(old.parent().unwrap_or(old.file.module()))
    }

    /// Whether the edits gave a type or a file something that can declare members, such as
    /// `@Getter`, `attr_reader :total` or a macro.
    fn may_be_generated(&self, scope: Symbol<'a>) -> bool {
        let Some(later) = self.comparison.later(scope) else {
            return false;
        };
        let generators = |scope: Symbol<'a>| {
            let is_generator = move |site: &Site<'a>| match site.kind() {
                UseKind::Decorator => site.owner() == scope || !site.owner().kind().is_function(),
                UseKind::Macro => site.owner() == scope,
                UseKind::Call => site.owner() == scope && scope.decl != DeclId::MODULE,
                _ => false,
            };
            scope.sites().filter(is_generator).count()
        };
        generators(later) > generators(scope)
    }

    /// Whether the type that had the member `old` may get it from elsewhere now.
    fn about_type(&self, owner: Symbol<'a>, old: Symbol<'a>) -> bool {
        // It may have moved to a base class, a trait or an extension.
        if self.arrived_members.contains(old.name()) {
            return true;
        }
        let Some(later) = self.comparison.later(owner) else {
            // The type may have been replaced. If not, its own uses are reported.
            return true;
        };
        let lineage = || std::iter::once(later).chain(later.ancestors());
        let supertypes = |of: Symbol<'a>| (of.outside_supertypes(), of.ancestors().len());
        supertypes(later) != supertypes(owner)
            || lineage()
                .flat_map(Symbol::members)
                .any(|member| CATCH_ALL_METHODS.contains(&member.name()))
    }

    /// Whether the receiver of the use `earlier` may no longer be an `owner`. It surely is one
    /// while the code before it reaches all that it reached, and that still gives the same types.
    fn about_receiver(&self, owner: Symbol<'a>, earlier: Site<'a>) -> bool {
        let user = listed_owner(earlier);
        let Some(later_user) = self.comparison.later(user) else {
            return true;
        };
        let targets = |symbol: Symbol<'a>| symbol.outgoing().into_iter().map(|edge| edge.target);
        let later_targets: FxHashSet<_> = targets(later_user).collect();
        let may_feed_it = |edge: &Edge<'a>| {
            let is_gone_too = self
                .statuses
                .get(&edge.target)
                .is_some_and(|&status| status <= Status::Moved);
            let is_sibling = is_gone_too && edge.target.declaring_type() == Some(owner);
            edge.site.line() <= earlier.line()
                && edge.site.name() != earlier.name()
                && !is_sibling
                && !is_chained_to(edge.site, earlier)
        };
        user.outgoing()
            .into_iter()
            .filter(may_feed_it)
            .any(|Edge { target, .. }| {
                let Some(later) = self
                    .comparison
                    .later(target)
                    .filter(|later| later_targets.contains(later))
                else {
                    return true;
                };
                let is_edited = self.statuses.contains_key(&target) && !target.kind().is_type();
                let types = |symbol: Symbol<'a>| -> FxHashSet<_> {
                    targets(symbol)
                        .filter(|used| used.kind().is_type())
                        .map(Symbol::name)
                        .collect()
                };
                is_edited && !types(target).is_subset(&types(later))
            })
    }

    /// For a call with the wrong number of arguments. `fitted` is the target as it was, if the call
    /// reached it then and fitted it.
    pub fn about_arguments(&self, edge: Edge<'a>, fitted: Option<Symbol<'a>>) -> bool {
        let Edge { site, target, .. } = edge;
        // A decorator can supply arguments: `@click.pass_context`.
        let decorators = |symbol: Symbol<'a>| -> Vec<_> {
            let sites = symbol
                .sites()
                .filter(|site| site.kind() == UseKind::Decorator && site.owner() == symbol);
            sites.map(Site::name).collect()
        };
        let has_other_decorators = decorators(target) != fitted.map(decorators).unwrap_or_default();
        // In `fun Size(bytes: Long) = Size()`, the call is of the class.
        let has_fitting_namesake = || {
            let mut namesakes = self.comparison.live.symbols_named(site.name()).into_iter();
            namesakes.any(|other| {
                !other.contains(target)
                    && other.kind() != DeclKind::Constructor
                    && site.could_mean(other)
                    && site.suits(other)
            })
        };
        has_other_decorators
            || (fitted.is_none() && has_fitting_namesake())
            || self.is_conditional(target.file, target.detail().header)
            || self.is_conditional(site.file, site.owner().detail().span)
            || self.is_misread(site.file.path())
            || self.is_misread(target.file.path())
    }

    /// Whether the preprocessor decides what of this text is compiled.
    fn is_conditional(&self, file: File<'a>, span: Span) -> bool {
        let Some(text) = self.context.text(file.path()) else {
            return true;
        };
        span.text(&text)
            .lines()
            .any(|line| line.trim_start().starts_with("#if"))
    }

    /// Whether the file imports the name of this use, or its receiver, from outside since the edits.
    pub fn is_imported_from_outside(&self, site: Site<'a>) -> bool {
        let written = site.written();
        let first_name = written.split('.').next().unwrap_or_default();
        let mut imports = self.new_outside_imports_of(site.file);
        imports.any(|import| import.name() == first_name && import.verdict() == Verdict::External)
    }

    /// Whether an import in the old file `importer` drew on `target` and is proved broken.
    pub fn has_broken_import(&self, importer: File<'a>, target: File<'a>) -> bool {
        importer.imports_of(target).any(|site| {
            let later = self.comparison.later_site(site);
            later.is_some_and(|later| {
                later.verdict() == Verdict::External
                    && !self.about_import(Import { site, target }, later)
            })
        })
    }

    /// For an import that reached a file of the project, and as `site` does not.
    pub fn about_import(&self, earlier: Import<'a>, site: Site<'a>) -> bool {
        if let Some(target) = self.comparison.live.file(earlier.target.path())
            && self.about_file(target)
        {
            // The module may pass the name on from a library: `from pathlib import *`.
            return true;
        }
        if site.verdict() == Verdict::Unknown {
            return false;
        }
        // A copy of a library may have given way to a dependency of the same name.
        let specifier = site.specifier();
        let mut words = specifier.split(|mark: char| !mark.is_alphanumeric() && mark != '_');
        let package = words.find(|word| !word.is_empty()).unwrap_or_default();
        let may_declare_it = |path: &str| {
            let is_source =
                self.comparison.live.file(path).is_some() && path::stem(path) != "setup";
            !is_source && path::role(path) != Role::Auxiliary && self.has_word(path, package)
        };
        specifier != earlier.site.specifier()
            || self
                .comparison
                .before
                .files
                .iter()
                .any(|file| may_declare_it(&file.path))
    }

    /// Whether a changed file has a syntax error, which can hide declarations.
    fn is_misread(&self, path: &str) -> bool {
        let file = self.comparison.live.file(path);
        self.comparison.before.file(path).is_some()
            && file.is_some_and(|file| file.facts().syntax_error.is_some())
    }

    fn has_word(&self, path: &str, word: &str) -> bool {
        self.context
            .snapshot()
            .text_with_word(path, word)
            .is_ok_and(|text| text.text.contains(word))
    }
}

/// In `point = { x: 0 }`, the key needs no declaration.
fn is_key(site: Site<'_>) -> bool {
    matches!(site.data().form, Form::Key | Form::ShorthandKey)
}

/// In `customer.address().label()`, `label` is chained to `address`.
fn is_chained_to(site: Site<'_>, earlier: Site<'_>) -> bool {
    let facts = site.file.facts();
    let first = facts.receiver(site.data().expr);
    let mut receivers = std::iter::successors(first, |&link| facts.receiver(link));
    receivers.any(|link| link == earlier.data().expr)
}
