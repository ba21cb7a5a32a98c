//! Finds which keys an edit changes, so that only the files that consulted one are resolved again.

use std::hash::{BuildHasher, Hash};

use fgd_facts::{DeclId, Expr, ExprId, List, Name, ScopeId, Sym};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::postings::key;
use crate::unit::{Origin, Unit};

/// The keys whose answer differs between two states of one file.
pub(crate) fn changed_keys(old: Option<&Unit>, new: Option<&Unit>) -> Vec<u32> {
    let [old, new] = [old, new].map(|unit| unit.map(fingerprints).unwrap_or_default());
    let gone = old.keys().filter(|key| !new.contains_key(key));
    new.iter()
        .filter(|(key, hash)| old.get(key) != Some(hash))
        .map(|(key, _)| key)
        .chain(gone)
        .copied()
        .collect()
}

/// For each key that this file answers, a hash of its answer. No position enters it.
fn fingerprints(unit: &Unit) -> FxHashMap<u32, Name> {
    let facts = unit.facts();
    let mut prints: FxHashMap<u32, Name> =
        FxHashMap::with_capacity_and_hasher(facts.decls.len() * 2, FxBuildHasher);
    let mut add = |key: Name, answer: u64| {
        let print = prints.entry(key.short()).or_default();
        *print = print.with(answer);
    };
    let realm = unit.rules.realm;
    let exprs = expr_hashes(unit);
    let outward = |id: DeclId| {
        let decl = &facts[id];
        hash((
            decl.key,
            decl.kind,
            decl.namespace,
            decl.flags,
            unit.is_inactive(id),
            unit.placement.target,
            unit.is_shared(decl),
        ))
    };
    for (id, decl) in facts.decls.iter().enumerate() {
        let slots = [decl.ty, decl.value, decl.expected].map(|expr| exprs[expr.index()]);
        let lists = [decl.params, decl.generics, decl.bases]
            .map(|list| list_hash(facts.list(list), &exprs));
        let scopes = [decl.scope, decl.body].map(|scope| unit.identity(scope));
        let content = (
            outward(DeclId(id as u32)),
            facts.name(decl.name),
            decl.is_symbol(),
            slots,
            lists,
            scopes,
        );
        add(key::decl(unit.id, decl.key), hash(content));
        if decl.is_symbol() && unit.source.origin != Origin::Library {
            let place = hash((decl.key, decl.kind));
            add(key::symbols(facts.name(decl.name)), place);
        }
        let shapes_barrels = facts.name(decl.name) == Name::GLOB || unit.submodule(decl).is_some();
        if decl.scope == ScopeId::FILE && shapes_barrels {
            add(key::any_reexport(realm), hash((content, &unit.placement)));
        }
    }
    for annotation in &facts.annotations {
        add(
            key::decl(unit.id, facts[annotation.decl].key),
            exprs[annotation.expr.index()],
        );
    }
    for scope in (0..facts.scopes.len() as u32).map(ScopeId) {
        let (names, decls) = facts.bindings(scope);
        for (&name, &decl) in names.iter().zip(decls) {
            add(key::member(unit.identity(scope), name), outward(decl));
            add(key::every_member(unit.identity(scope)), outward(decl));
        }
    }
    let top_level = hash((unit.placement.space, &unit.placement.also_in));
    let (names, decls) = facts.bindings(ScopeId::FILE);
    for (&name, &decl) in names.iter().zip(decls) {
        add(key::any_top_level(realm, name), top_level ^ outward(decl));
        for &space in &unit.placement.also_in {
            add(key::member(space, name), outward(decl));
        }
    }
    for &(target, extension) in unit.extensions() {
        add(key::extensions(realm, target), outward(extension));
    }
    unit.placement_keys().for_each(|key| add(key, 1));
    add(
        key::decl(unit.id, facts[DeclId::MODULE].key),
        hash(&unit.placement),
    );
    prints
}

fn expr_hashes(unit: &Unit) -> Vec<u64> {
    let facts = unit.facts();
    let mut hashes: Vec<u64> = Vec::with_capacity(facts.exprs.len());
    for &expr in &facts.exprs {
        let mut operands = Name::EMPTY;
        let mut items = 0;
        let note_operand = |operand: ExprId| {
            operands = operands.with(hashes[operand.index()]);
            ExprId::UNKNOWN
        };
        let bare = expr.map(note_operand, |list| {
            items = list_hash(facts.list(list), &hashes);
            List::default()
        });
        // What is left are indexes into the file's tables, which shift with every edit.
        let name = |sym: Sym| facts.name(sym);
        let own = match bare {
            Expr::Name {
                name: sym,
                scope,
                namespace,
            } => hash((name(sym), unit.identity(scope), namespace)),
            Expr::Member {
                name: sym,
                namespace,
                ..
            } => hash((name(sym), namespace)),
            Expr::Builtin(sym)
            | Expr::Named { name: sym, .. }
            | Expr::Keyword { name: sym, .. }
            | Expr::Text { text: sym, .. } => hash(name(sym)),
            Expr::Decl(decl) | Expr::This(decl) | Expr::Super(decl) | Expr::Expected(decl) => {
                hash(facts[decl].key)
            }
            Expr::Import(import) => hash(unit.modules[import.index()]),
            Expr::Module(scope) => hash(unit.identity(scope)),
            _ => hash(bare),
        };
        hashes.push(
            operands
                .with(hash(std::mem::discriminant(&bare)))
                .with(own)
                .with(items)
                .0,
        );
    }
    hashes
}

fn list_hash(items: &[ExprId], hashes: &[u64]) -> u64 {
    items
        .iter()
        .fold(Name::EMPTY, |list, item| list.with(hashes[item.index()]))
        .0
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
