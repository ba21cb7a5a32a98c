use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::name::NameTable;
use crate::tokens::Lexemes;
use crate::{
    Annotation, Decl, DeclId, DeclKind, Detail, Expr, ExprId, ImportId, List, Name, Outline, Scope,
    ScopeId, Specifier, Sym, Use, UseId,
};

/// Everything that is kept of one file.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub(crate) names: NameTable,
    pub decls: Vec<Decl>,
    /// One for each symbol, in source order. The first is the module's.
    pub details: Vec<Detail>,
    /// A scope comes after its parent.
    pub scopes: Vec<Scope>,
    /// An expression comes after its operands.
    pub exprs: Vec<Expr>,
    /// Each list is its length, then its items.
    pub(crate) lists: Vec<ExprId>,
    pub uses: Vec<Use>,
    /// See [`Facts::anchors`].
    pub(crate) anchors: Vec<Use>,
    /// For [`Facts::block_of`]: the offset of a call's name and the span of its block, sorted.
    pub(crate) blocks: Vec<(u32, crate::Span)>,
    /// Sorted by declaration.
    pub annotations: Vec<Annotation>,
    pub(crate) conditionals: Vec<crate::Conditional>,
    pub(crate) lexemes: Lexemes,
    pub imports: Vec<Specifier<Sym>>,
    pub outline: Vec<Outline<Sym>>,
    /// The first line that the grammar could not parse.
    pub syntax_error: Option<u32>,
    /// The extension that the file was read as, where its content decided that.
    pub read_as: Option<Box<str>>,
    #[serde(skip)]
    bindings: Bindings,
    #[serde(skip)]
    pub(crate) details_by_name: Box<[u32]>,
}

/// The declarations that are found by name at resolve time, grouped by scope and sorted by name.
#[derive(Debug, Default, PartialEq)]
struct Bindings {
    scope_starts: Vec<u32>,
    names: Vec<Name>,
    decls: Vec<DeclId>,
}

impl Facts {
    #[inline]
    pub fn text(&self, sym: Sym) -> &str {
        self.names.text(sym)
    }

    #[inline]
    pub fn name(&self, sym: Sym) -> Name {
        self.names.hash(sym)
    }

    #[inline]
    pub fn list(&self, list: List) -> &[ExprId] {
        &self.lists[list.index() + 1..][..self.lists[list.index()].index()]
    }

    pub(crate) fn push_list(&mut self, items: &[ExprId]) -> List {
        if items.is_empty() {
            return List::default();
        }
        let list = List(self.lists.len() as u32);
        self.lists.push(ExprId(items.len() as u32));
        self.lists.extend(items);
        list
    }

    #[inline]
    pub fn detail(&self, decl: DeclId) -> Option<&Detail> {
        self.details.get(self[decl].detail.checked_sub(1)? as usize)
    }

    pub fn specifier(&self, import: ImportId) -> Specifier<&str> {
        self.imports[import.index()].map(|sym| self.text(sym))
    }

    /// The entries of [`Facts::imports`], with their text.
    pub fn specifiers(&self) -> impl Iterator<Item = Specifier<&str>> {
        (0..self.imports.len() as u32).map(|import| self.specifier(ImportId(import)))
    }

    /// The entries of [`Facts::outline`], with their text.
    pub fn outline(&self) -> impl Iterator<Item = Outline<&str>> {
        self.outline
            .iter()
            .map(|entry| entry.map(|sym| self.text(sym)))
    }

    /// The packages or namespaces that the file adds to.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.outline().filter_map(|entry| match entry {
            Outline::Package(name) => Some(name),
            _ => None,
        })
    }

    /// The parameters of a function, the receiver left out.
    #[inline]
    pub fn params(&self, function: DeclId) -> impl Iterator<Item = DeclId> + Clone {
        self.list(self[function].params)
            .iter()
            .filter_map(|&param| match self[param] {
                Expr::Decl(decl) => Some(decl),
                _ => None,
            })
    }

    /// The last name that an expression is written with, without type arguments; empty when it has
    /// none.
    pub fn last_name(&self, expr: ExprId) -> &str {
        match self[expr] {
            Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin(name) => {
                self.text(name)
            }
            Expr::Decl(decl) => self.text(self[decl].name),
            Expr::Apply { base, .. } => self.last_name(base),
            _ => "",
        }
    }

    /// The declarations of `name` in `scope`, in the order they were lowered. Of a local scope,
    /// only glob imports.
    #[inline]
    pub fn bound(&self, scope: ScopeId, name: Name) -> &[DeclId] {
        let (names, decls) = self.bindings(scope);
        let first = names.partition_point(|&bound| bound < name);
        let count = names[first..]
            .iter()
            .take_while(|&&bound| bound == name)
            .count();
        &decls[first..first + count]
    }

    /// Every name bound in `scope`, and beside it its declaration.
    #[inline]
    pub fn bindings(&self, scope: ScopeId) -> (&[Name], &[DeclId]) {
        let Bindings {
            scope_starts,
            names,
            decls,
        } = &self.bindings;
        let range = scope_starts[scope.index()] as usize..scope_starts[scope.index() + 1] as usize;
        (&names[range.clone()], &decls[range])
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("facts hold nothing that postcard refuses")
    }

    /// Reads what [`Facts::to_bytes`] of the same build wrote. The store guards the bytes with a
    /// checksum.
    pub fn from_bytes(bytes: &[u8]) -> Option<Facts> {
        let mut facts: Facts = postcard::from_bytes(bytes).ok()?;
        facts.seal();
        Some(facts)
    }

    /// Builds the tables that are not stored.
    pub(crate) fn seal(&mut self) {
        self.names.seal();
        let mut entries = Vec::new();
        for (id, decl) in self.decls.iter().enumerate() {
            let id = DeclId(id as u32);
            let name = self.name(decl.name);
            if decl.kind == DeclKind::Constructor {
                entries.push((decl.scope, Name::CONSTRUCTOR, id));
            }
            let looked_up = !self[decl.scope].kind.is_local() || name == Name::GLOB;
            if looked_up && !decl.namespace.is_empty() && name != Name::EMPTY {
                entries.push((decl.scope, name, id));
            }
        }
        entries.sort_unstable();
        let mut scope_starts = Vec::with_capacity(self.scopes.len() + 1);
        for (position, (scope, ..)) in entries.iter().enumerate() {
            scope_starts.resize(scope.index() + 1, position as u32);
        }
        scope_starts.resize(self.scopes.len() + 1, entries.len() as u32);
        let names = entries.iter().map(|entry| entry.1).collect();
        self.bindings = Bindings {
            scope_starts,
            names,
            decls: entries.iter().map(|entry| entry.2).collect(),
        };
        self.details_by_name = self.sort_details_by_name();
        crate::fit(&mut self.annotations);
        crate::fit(&mut self.decls);
        crate::fit(&mut self.details);
        crate::fit(&mut self.scopes);
        crate::fit(&mut self.exprs);
        crate::fit(&mut self.lists);
        crate::fit(&mut self.uses);
        crate::fit(&mut self.anchors);
        crate::fit(&mut self.blocks);
    }
}

macro_rules! indexed_by {
    ($($id:ty => $table:ident: $item:ty),*) => {$(
        impl Index<$id> for Facts {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }
    )*};
}

indexed_by!(DeclId => decls: Decl, ScopeId => scopes: Scope, ExprId => exprs: Expr);

impl Index<UseId> for Facts {
    type Output = Use;

    #[inline]
    fn index(&self, id: UseId) -> &Use {
        let anchor = || &self.anchors[id.index() - self.uses.len()];
        self.uses.get(id.index()).unwrap_or_else(anchor)
    }
}
