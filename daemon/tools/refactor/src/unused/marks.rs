//! How live each symbol is, and how that spreads along proved uses.

use fgd_facts::{DeclId, DeclKind, Expr, Flags, Name, ScopeId, UseId, UseKind};
use fgd_graph::{Edge, File, Graph, Site, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::conventions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Liveness {
    Dead,
    /// Only tests reach it.
    Tested,
    Live,
}

/// What becomes live.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reach<'g> {
    Itself(Symbol<'g>),
    /// A type or a file that is handed to code which may take any of its members.
    Whole(Symbol<'g>),
}

pub struct Marks<'g> {
    /// By file id.
    files: Vec<FileMarks<'g>>,
    opened: FxHashSet<(Symbol<'g>, Liveness)>,
}

/// Outside the product, nothing is listable and no use spreads liveness.
#[derive(Clone, Default)]
struct FileMarks<'g> {
    /// By declaration.
    liveness: Vec<Liveness>,
    /// The most live code, other than itself, that is proved to use it.
    strongest_user: Vec<Liveness>,
    is_listable: Vec<bool>,
    /// What each declaration reaches, sorted by declaration.
    uses: Vec<(DeclId, Reach<'g>)>,
}

fn listable_in(file: File<'_>) -> Vec<bool> {
    let mut is_listable = vec![false; file.facts().decls.len()];
    for symbol in file.symbols().chain([file.module()]) {
        is_listable[symbol.decl.index()] = can_be_listed(symbol);
    }
    is_listable
}

/// Whether it can be found unused by itself. Anything else, such as a field, which serialisers
/// read, or an enum's variant, is as live as what it is declared in.
fn can_be_listed(symbol: Symbol<'_>) -> bool {
    if symbol.decl == DeclId::MODULE {
        return symbol.file.symbols().len() > 0;
    }
    let is_bound = !symbol.data().namespace.is_empty();
    let is_named = symbol
        .name()
        .starts_with(|it: char| it.is_alphabetic() || "_$#".contains(it));
    let is_top_level = symbol
        .lineage()
        .skip(1)
        .all(|it| it.kind() == DeclKind::Namespace);
    let has_listed_methods = |owner: Symbol<'_>| {
        use DeclKind::{Class, Enum, Extension, Struct};
        // A JavaScript interface often describes what a library is given.
        let is_contract = owner.kind() == DeclKind::Interface
            && !conventions::of(owner.file).implicit_uses.modules_are_values;
        is_contract || matches!(owner.kind(), Class | Struct | Enum | Extension)
    };
    let fits = match symbol.kind() {
        DeclKind::Namespace | DeclKind::Extension | DeclKind::Constructor => false,
        DeclKind::Field | DeclKind::Variant | DeclKind::Alias | DeclKind::Module => false,
        DeclKind::Method | DeclKind::Function if !is_top_level => {
            symbol.parent().is_some_and(has_listed_methods)
        }
        _ => is_top_level,
    };
    let is_special = symbol.flags().intersects(Flags::GETTER | Flags::STUB);
    fits && is_bound && is_named && !is_special && !symbol.is_test() && !adds_to_a_library(symbol)
}

/// Whether it stands in `declare module "editor" { … }` or `declare global { … }`.
fn adds_to_a_library(symbol: Symbol<'_>) -> bool {
    let facts = symbol.file.facts();
    let around = &facts[facts[symbol.data().scope].owner];
    around.kind == DeclKind::Namespace
        && around.namespace.is_empty()
        && symbol.file.rules().conventions.naming.merges_declarations
}

impl<'g> Marks<'g> {
    /// Everything starts dead.
    pub fn new(graph: &'g Graph, product: &[File<'g>]) -> Marks<'g> {
        let mut files = vec![FileMarks::default(); graph.file_id_limit()];
        for file in graph.files() {
            let marks = &mut files[file.id().index()];
            marks.liveness = vec![Liveness::Dead; file.facts().decls.len()];
            marks.strongest_user = marks.liveness.clone();
        }
        let marked: Vec<_> = product
            .par_iter()
            .map(|&file| (listable_in(file), uses_of(file)))
            .collect();
        for (file, (is_listable, uses)) in product.iter().zip(marked) {
            let marks = &mut files[file.id().index()];
            marks.is_listable = is_listable;
            marks.uses = uses;
        }
        Marks {
            files,
            opened: FxHashSet::default(),
        }
    }

    pub fn of(&self, symbol: Symbol<'g>) -> Liveness {
        let file = self.files.get(symbol.file.id().index());
        let liveness = file.and_then(|file| file.liveness.get(symbol.decl.index()));
        // A library's symbol is none of the project's concern.
        liveness.copied().unwrap_or(Liveness::Live)
    }

    pub fn strongest_user(&self, symbol: Symbol<'g>) -> Liveness {
        let users = &self.files[symbol.file.id().index()].strongest_user;
        users[symbol.decl.index()]
    }

    /// Notes that code of this liveness is proved to use `symbol`.
    pub fn note_use(&mut self, symbol: Symbol<'g>, liveness: Liveness) {
        let file = self.files.get_mut(symbol.file.id().index());
        if let Some(user) = file.and_then(|it| it.strongest_user.get_mut(symbol.decl.index())) {
            *user = liveness.max(*user);
        }
    }

    pub fn is_listable(&self, symbol: Symbol<'g>) -> bool {
        let file = self.files.get(symbol.file.id().index());
        file.is_some_and(|file| file.is_listable.get(symbol.decl.index()) == Some(&true))
    }

    /// Whether anything would become more live if live code took whatever it could from `holder`.
    pub fn has_more_on_offer(&self, holder: Symbol<'g>) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![holder];
        while let Some(symbol) = pending.pop() {
            if self.opened.contains(&(symbol, Liveness::Live)) || !seen.insert(symbol) {
                continue;
            }
            if self.of(symbol) < Liveness::Live {
                return true;
            }
            pending.extend(on_offer(symbol));
        }
        false
    }

    /// Makes `start` and all that it reaches at least this live.
    pub fn raise(&mut self, start: Reach<'g>, liveness: Liveness) {
        if liveness == Liveness::Dead {
            return;
        }
        let mut pending = vec![start];
        while let Some(reach) = pending.pop() {
            match reach {
                Reach::Itself(symbol) if self.of(symbol) < liveness => {
                    self.files[symbol.file.id().index()].liveness[symbol.decl.index()] = liveness;
                    let first_used = pending.len();
                    pending.extend(self.uses_by(symbol));
                    for &(Reach::Itself(used) | Reach::Whole(used)) in &pending[first_used..] {
                        if used != symbol {
                            self.note_use(used, liveness);
                        }
                    }
                    self.add_attached(symbol, &mut pending);
                }
                Reach::Whole(symbol) if self.opened.insert((symbol, liveness)) => {
                    pending.push(Reach::Itself(symbol));
                    pending.extend(on_offer(symbol).into_iter().map(Reach::Whole));
                }
                _ => {}
            }
        }
    }

    fn uses_by(&self, symbol: Symbol<'g>) -> impl Iterator<Item = Reach<'g>> {
        let uses = &self.files[symbol.file.id().index()].uses;
        let first = uses.partition_point(|(owner, _)| *owner < symbol.decl);
        let own = uses[first..]
            .iter()
            .take_while(move |it| it.0 == symbol.decl);
        own.map(|it| it.1)
    }

    /// What lives with a symbol without being used by it: what holds it, and its own parts.
    fn add_attached(&self, symbol: Symbol<'g>, pending: &mut Vec<Reach<'g>>) {
        pending.push(Reach::Itself(
            symbol.parent().unwrap_or(symbol.file.module()),
        ));
        // An `impl` block or a prototype would keep alive what it is written for.
        let follows = |part: &Symbol<'g>| {
            part.kind() != DeclKind::Extension
                && !part.flags().intersects(Flags::STUB | Flags::TEST)
                && !self.is_listable(*part)
        };
        pending.extend(parts(symbol).into_iter().filter(follows).map(Reach::Itself));
    }
}

/// What is declared directly in it, or in its extensions.
fn parts(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    if symbol.decl == DeclId::MODULE {
        let symbols = symbol.file.symbols();
        symbols.filter(|it| it.parent().is_none()).collect()
    } else if symbol.kind().is_type() || symbol.kind() == DeclKind::TypeAlias {
        symbol.members()
    } else {
        symbol.children().collect()
    }
}

/// What code that holds a type or a module can take from it.
fn on_offer(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    let is_sealed = !conventions::of(symbol.file).implicit_uses.types_are_open;
    if symbol.kind().is_function() || (is_sealed && symbol.decl != DeclId::MODULE) {
        return Vec::new();
    }
    let mut offered = parts(symbol);
    offered
        .retain(|&part| is_visible(part) && !part.flags().intersects(Flags::TEST | Flags::PRIVATE));
    if symbol.kind().is_type() {
        offered.extend(symbol.supertypes());
    }
    if symbol.decl == DeclId::MODULE {
        offered.extend(passed_on(symbol.file));
    }
    offered
}

/// What a file imports, any of which others may take from it in turn.
fn passed_on(file: File<'_>) -> impl Iterator<Item = Symbol<'_>> {
    let named = file.edges_where(|site| site.kind().is_import()).into_iter();
    let named = named
        .map(|edge| edge.target)
        .filter(|it| it.decl != DeclId::MODULE);
    let globs = file.imports().into_iter().filter(|it| is_glob(it.site));
    named.chain(globs.map(|import| import.target.module()))
}

/// Whether other files can name it, as they can a local name after `export { name }`.
fn is_visible(symbol: Symbol<'_>) -> bool {
    let facts = symbol.file.facts();
    let exports_it = |&alias: &DeclId| {
        !facts[alias].flags.contains(Flags::FILE_LOCAL)
            && facts.last_name(facts[alias].value) == symbol.name()
    };
    !symbol.flags().contains(Flags::FILE_LOCAL)
        || facts.bindings(ScopeId::FILE).1.iter().any(exports_it)
}

fn uses_of(file: File<'_>) -> Vec<(DeclId, Reach<'_>)> {
    let edges = file.edges();
    let mut uses = Vec::with_capacity(edges.len());
    for edge in edges.iter().filter(|edge| !edge.site.kind().is_import()) {
        let owner = edge.site.owner();
        // `const server = listen()` runs when its file is loaded, whoever reads the variable.
        let runs_on_load = owner.kind() == DeclKind::Variable && edge.site.is_call();
        let user = if runs_on_load && owner.parent().is_none() {
            DeclId::MODULE
        } else {
            owner.decl
        };
        let reach = if is_handed_over(edge) {
            Reach::Whole(edge.target)
        } else {
            Reach::Itself(edge.target)
        };
        uses.push((user, reach));
    }
    let names_a_symbol = |site: Site<'_>| {
        let from_site = &edges[edges.partition_point(|edge| edge.site.id < site.id)..];
        let mut own = from_site.iter().take_while(|edge| edge.site.id == site.id);
        own.any(|edge| edge.target.decl != DeclId::MODULE)
    };
    let loads_by_value = conventions::of(file).implicit_uses.modules_are_values;
    for import in file.imports() {
        let module = import.target.module();
        // `import("./page")` gives the whole module to whoever awaits it.
        let takes_all = loads_by_value && !names_a_symbol(import.site);
        let reach = if takes_all && !is_glob(import.site) {
            Reach::Whole(module)
        } else {
            Reach::Itself(module)
        };
        uses.push((DeclId::MODULE, reach));
    }
    uses.sort_by_key(|(user, _)| *user);
    uses
}

/// `export * from "./cart"`, `from .cart import *`
fn is_glob(import: Site<'_>) -> bool {
    let facts = import.file.facts();
    let globs = facts.bound(ScopeId::FILE, Name::GLOB).iter();
    globs
        .map(|&glob| facts[glob].value)
        .any(|module| module == import.data().expr && matches!(facts[module], Expr::Import(_)))
}

/// Whether a type or a module is passed as a value: `register(Plugin)`, but not `Plugin.load()`.
fn is_handed_over(edge: &Edge<'_>) -> bool {
    let Edge { site, target, .. } = *edge;
    if !target.kind().is_type() && target.decl != DeclId::MODULE {
        return false;
    }
    let next = Site {
        file: site.file,
        id: UseId(site.id.0 + 1),
    };
    let is_qualifier = next.id.index() < site.file.facts().uses.len()
        && next.has_receiver()
        && next.data().offset <= site.data().span().end + "::".len() as u32;
    edge.framework.is_some() || (site.kind() == UseKind::Read && !is_qualifier)
}
