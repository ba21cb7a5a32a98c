//! The resolver: finds what each use in one file names, inferring types on demand.
//!
//! It starts each file with an empty memo, so a file's links are a pure function of the
//! declarations that it consulted, whatever the order of files. Every such look is recorded through
//! [`Resolver::depend`].

mod calls;
mod dialects;
mod link;
mod names;
mod types;

use fgd_facts::{Decl, DeclId, Expr, ExprId, Facts, FileId, List, Name, Namespace, Rules, ScopeId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use self::link::link_file;
use self::types::ty::{DeclRef, Env, Pool, Ty};
use crate::Graph;
use crate::postings::key;
use crate::unit::Unit;

/// How many questions may wait on each other. Past it the answer is "unknown".
const MAX_DEPTH: u32 = 600;
/// How many new questions one use may raise.
const FUEL: u32 = 20_000;

const RECENT: usize = 512;

type Decls = SmallVec<[DeclRef; 4]>;
type Tys = SmallVec<[Ty; 4]>;

struct Resolver<'g> {
    graph: &'g Graph,
    /// The file being resolved.
    home: &'g Unit,
    rules: &'static Rules,
    decl_lists: Pool<DeclRef>,
    ty_lists: Pool<Ty>,
    envs: Pool<(DeclRef, Ty)>,
    memo: FxHashMap<Question, Ty>,
    /// The questions under way that can lead back to themselves.
    active: Vec<Question>,
    /// The earliest of `active` that the current answer ran into. Such an answer is partial and is
    /// not kept.
    cycle_start: usize,
    depth: u32,
    fuel: u32,
    depends_on: FxHashSet<u32>,
    /// Declarations read lately. Most reads are repeats, and this spares them the set.
    recent: [Option<DeclRef>; RECENT],
    included: dialects::includes::Included,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Value(FileId, ExprId),
    Binding(FileId, ExprId, Namespace),
    Overload(FileId, ExprId),
    DeclType(DeclRef),
    AliasTarget(DeclRef, Namespace),
    Member(Ty, Name, Namespace),
    Ancestry(DeclRef),
    Ancestors(DeclRef, Env),
    Bound(DeclRef),
    Extensions(Name),
    Blankets(Name, Namespace),
    AsTrait(Ty, Ty),
    TraitInScope(Name),
    ScopeGlobs(FileId, ScopeId),
    SpaceGlobs(Name),
    Implementation(DeclRef),
}

impl<'g> Resolver<'g> {
    fn new(graph: &'g Graph, home: &'g Unit) -> Resolver<'g> {
        let size = home.facts().exprs.len();
        Resolver {
            graph,
            home,
            rules: home.rules,
            decl_lists: Pool::new(size / 2),
            ty_lists: Pool::new(size / 4),
            envs: Pool::new(size / 4),
            memo: FxHashMap::with_capacity_and_hasher(size * 2, FxBuildHasher),
            active: Vec::new(),
            cycle_start: usize::MAX,
            depth: 0,
            fuel: FUEL,
            depends_on: FxHashSet::with_capacity_and_hasher(size, FxBuildHasher),
            recent: [None; RECENT],
            included: dialects::includes::Included::default(),
        }
    }

    /// Answers a question once.
    #[inline]
    fn ask(&mut self, question: Question, answer: impl FnOnce(&mut Self) -> Ty) -> Ty {
        if let Some(&known) = self.memo.get(&question) {
            return known;
        }
        let outer_cycle = std::mem::replace(&mut self.cycle_start, usize::MAX);
        let ty = self.deeper(answer).unwrap_or(Ty::Unknown);
        if self.cycle_start >= self.active.len() {
            self.cycle_start = outer_cycle;
            self.memo.insert(question, ty);
        } else {
            self.cycle_start = self.cycle_start.min(outer_cycle);
        }
        ty
    }

    /// Answers a question that may lead back to itself, where it is unknown.
    fn ask_guarded(&mut self, question: Question, answer: impl FnOnce(&mut Self) -> Ty) -> Ty {
        self.ask(question, |this| {
            if let Some(start) = this.active.iter().position(|&active| active == question) {
                this.cycle_start = start;
                return Ty::Unknown;
            }
            this.active.push(question);
            let ty = answer(this);
            this.active.pop();
            ty
        })
    }

    /// Takes one step of a recursion, unless the limits are spent.
    #[inline]
    fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH || self.fuel == 0 {
            return None;
        }
        self.depth += 1;
        self.fuel -= 1;
        let result = step(self);
        self.depth -= 1;
        Some(result)
    }

    #[inline]
    fn depend(&mut self, key: Name) {
        self.depends_on.insert(key.short());
    }

    /// Whether an edit elsewhere can change what this file says.
    #[inline]
    fn is_foreign(&self, file: FileId) -> bool {
        file != self.home.id && !self.graph.is_prelude(file)
    }

    #[inline]
    fn unit(&self, file: FileId) -> &'g Unit {
        self.graph
            .unit(file)
            .expect("declarations are found only in live files")
    }

    #[inline]
    fn facts(&self, file: FileId) -> &'g Facts {
        self.unit(file).facts()
    }

    /// Reads a declaration, and depends on it.
    #[inline]
    fn decl(&mut self, decl: DeclRef) -> &'g Decl {
        let found = &self.facts(decl.file)[decl.id];
        let slot = (decl.id.index() + 67 * decl.file.index()) % RECENT;
        if self.recent[slot].replace(decl) != Some(decl) && self.is_foreign(decl.file) {
            self.depend(key::decl(decl.file, found.key));
        }
        found
    }

    fn name_of(&mut self, decl: DeclRef) -> Name {
        let name = self.decl(decl).name;
        self.facts(decl.file).name(name)
    }

    /// The declaration whose body holds `decl`.
    fn owner(&mut self, decl: DeclRef) -> DeclRef {
        let scope = self.decl(decl).scope;
        decl.sibling(self.facts(decl.file)[scope].owner)
    }

    fn params(&mut self, function: DeclRef) -> Decls {
        self.decl(function);
        let mut params = Decls::new();
        self.facts(function.file)
            .params(function.id)
            .for_each(|param| params.push(function.sibling(param)));
        params
    }

    fn exprs(&self, file: FileId, list: List) -> &'g [ExprId] {
        self.facts(file).list(list)
    }

    #[inline]
    fn expr(&self, file: FileId, expr: ExprId) -> Expr {
        self.facts(file)[expr]
    }

    /// The prelude of the language that `file` is written in.
    fn prelude(&self, file: FileId) -> FileId {
        FileId(self.unit(file).source.language as u32)
    }

    fn module_decl(file: FileId) -> DeclRef {
        DeclRef {
            file,
            id: DeclId::MODULE,
        }
    }
}
