//! The resolver's state, and how it reads the graph.
//!
//! Each file starts with an empty memo, so its links are a pure function of the declarations that
//! were consulted, whatever the order of files. Every such look goes through [`Resolver::depend`].

mod limits;
mod memo;

use fgd_facts::{Decl, Expr, ExprId, Facts, FileId, Flags, List, Name, Rules};
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::limits::Limits;
use self::memo::Memo;
pub use self::memo::Question;
use crate::postings::key;
use crate::resolve::dialects::includes::Included;
use crate::resolve::types::pool::Pool;
use crate::resolve::types::ty::{DeclRef, Ty};
use crate::resolve::{Barrels, Decls};
use crate::unit::{Origin, Unit};
use crate::{Graph, Wanted};

const RECENT: usize = 512;

pub struct Resolver<'g> {
    pub graph: &'g Graph,
    /// The file being resolved.
    pub home: &'g Unit,
    pub rules: &'static Rules,
    pub barrels: &'g Barrels,
    pub decl_lists: Pool<DeclRef>,
    pub ty_lists: Pool<Ty>,
    pub envs: Pool<(DeclRef, Ty)>,
    pub included: Included,
    pub depends_on: FxHashSet<u32>,
    /// The dependencies that were needed, and that the graph has no answer for.
    pub wanted: Vec<Wanted>,
    /// Whether the summary of a dependency comes before its installed declarations.
    pub reads_summaries: bool,
    memo: Memo,
    limits: Limits,
    /// Declarations read lately. Most reads are repeats, and this spares them `depends_on`.
    recent: [Option<DeclRef>; RECENT],
}

impl<'g> Resolver<'g> {
    pub fn new(graph: &'g Graph, home: &'g Unit, barrels: &'g Barrels) -> Self {
        let size = home.facts().exprs.len();
        Resolver {
            graph,
            home,
            rules: home.rules,
            barrels,
            decl_lists: Pool::new(size / 2),
            ty_lists: Pool::new(size / 4),
            envs: Pool::new(size / 4),
            included: Included::default(),
            depends_on: FxHashSet::with_capacity_and_hasher(size, FxBuildHasher),
            wanted: Vec::new(),
            reads_summaries: true,
            memo: Memo::with_capacity(size * 2),
            limits: Limits::default(),
            recent: [None; RECENT],
        }
    }

    /// Records that the file must be resolved again when what `key` stands for changes.
    #[inline]
    pub fn depend(&mut self, key: Name) {
        self.depends_on.insert(key.short());
    }

    /// Whether an edit elsewhere can change what this file says.
    #[inline]
    pub fn is_foreign(&self, file: FileId) -> bool {
        file != self.home.id && self.origin(file).can_change()
    }

    #[inline]
    pub fn origin(&self, file: FileId) -> Origin {
        self.unit(file).source.origin
    }

    #[inline]
    pub fn unit(&self, file: FileId) -> &'g Unit {
        self.graph
            .unit(file)
            .expect("declarations are found only in live files")
    }

    #[inline]
    pub fn facts(&self, file: FileId) -> &'g Facts {
        self.unit(file).facts()
    }

    /// Reads a declaration, and depends on it.
    #[inline]
    pub fn decl(&mut self, decl: DeclRef) -> &'g Decl {
        let found = self.peek(decl);
        let slot = (decl.id.index() + 67 * decl.file.index()) % RECENT;
        let is_repeat = self.recent[slot].replace(decl) == Some(decl);
        if !is_repeat && self.is_foreign(decl.file) {
            self.depend(key::decl(decl.file, found.key));
        }
        found
    }

    /// Reads a declaration that a lookup by name found. The lookup already depends on its kind,
    /// its namespace and its flags, and nothing else may be used.
    #[inline]
    pub fn peek(&self, decl: DeclRef) -> &'g Decl {
        &self.facts(decl.file)[decl.id]
    }

    #[inline]
    pub fn has_flag(&mut self, decl: DeclRef, flag: Flags) -> bool {
        self.decl(decl).flags.contains(flag)
    }

    pub fn name_of(&mut self, decl: DeclRef) -> Name {
        let name = self.decl(decl).name;
        self.facts(decl.file).name(name)
    }

    /// The declaration whose body holds `decl`.
    pub fn owner(&mut self, decl: DeclRef) -> DeclRef {
        let scope = self.decl(decl).scope;
        decl.sibling(self.facts(decl.file)[scope].owner)
    }

    pub fn params(&mut self, function: DeclRef) -> Decls {
        self.decl(function);
        let mut params = Decls::new();
        for param in self.facts(function.file).params(function.id) {
            params.push(function.sibling(param));
        }
        params
    }

    pub fn exprs(&self, file: FileId, list: List) -> &'g [ExprId] {
        self.facts(file).list(list)
    }

    #[inline]
    pub fn expr(&self, file: FileId, expr: ExprId) -> Expr {
        self.facts(file)[expr]
    }

    /// The prelude of the language that `file` is written in.
    pub fn prelude(&self, file: FileId) -> FileId {
        FileId(self.unit(file).source.language as u32)
    }
}
