//! Turns what was written into compact, position-free facts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;

use crate::{DeclId, DeclKind, Detail, Expr, ExprId, Facts, Flags, List, Name, Use, UseKind};

impl Builder<'_> {
    pub fn finish(mut self) -> Facts {
        self.link_stubs();
        self.link_parameters_to_fields();
        self.attach_decorators();
        self.anchor_parameters();
        self.anchor_words();
        self.settle_callbacks();
        self.bind_locals();
        self.settle_locals();
        self.drop_keys_that_only_declare();
        self.merge_equal_exprs();
        self.assign_keys();
        self.assign_positions();
        self.settle_writes();
        self.pack_lexemes();
        self.facts.seal();
        self.facts
    }

    fn link_stubs(&mut self) {
        for index in 0..self.facts.details.len() {
            let Detail {
                decl: stub, name, ..
            } = self.facts.details[index];
            if self.facts[stub].flags.contains(Flags::STUB) && self.facts[stub].kind.is_function() {
                let expr = self.expr(Expr::Decl(stub));
                self.record(expr, name, UseKind::Declares);
                self.attribute(expr, UseKind::Declares, stub);
            }
        }
    }

    /// `class Cart(val total: Int)` declares a parameter and a field with one name.
    fn link_parameters_to_fields(&mut self) {
        let details = self.facts.details.iter();
        let fields = details.filter(|detail| self.facts[detail.decl].kind == DeclKind::Field);
        let fields: FxHashMap<_, _> = fields.map(|detail| (detail.name, detail.decl)).collect();
        for id in (0..self.facts.decls.len() as u32).map(DeclId) {
            let name = self.name_spans[id.index()];
            if self.facts[id].kind == DeclKind::Parameter
                && !name.is_empty()
                && let Some(&field) = fields.get(&name)
            {
                self.decl(id).expected = self.expr(Expr::Decl(field));
            }
        }
    }

    /// In `const limits = { retries: 3 }` nothing is expected of the literal, so the key that
    /// declares the symbol `retries` is no use of anything.
    fn drop_keys_that_only_declare(&mut self) {
        let facts = &self.facts;
        let has_context = |mut literal: DeclId| {
            loop {
                let owner = facts[facts[literal].scope].owner;
                let is_inside_value =
                    facts[owner].kind == DeclKind::Object || facts[owner].kind.is_function();
                if facts[literal].expected.is_known() || owner >= literal || !is_inside_value {
                    return facts[literal].expected.is_known();
                }
                literal = owner;
            }
        };
        let is_loose_key = |site: &Use| {
            let Expr::Member { mut base, .. } = facts[site.expr] else {
                return false;
            };
            // The case of a union that the literal picks comes before the whole of it.
            if let Expr::Either(_, whole) = facts[base] {
                base = whole;
            }
            matches!(facts[base], Expr::Expected(literal) if !has_context(literal))
        };
        if !facts.uses.iter().any(is_loose_key) {
            return;
        }
        let names = facts.decls.iter().zip(&self.name_spans);
        let declared = names.filter(|(decl, _)| decl.is_symbol() || decl.kind == DeclKind::Alias);
        let declared: FxHashSet<u32> = declared.map(|(_, name)| name.start).collect();
        let uses = facts
            .uses
            .iter()
            .filter(|site| !(is_loose_key(site) && declared.contains(&site.offset)));
        self.facts.uses = uses.copied().collect();
    }

    /// Keeps one copy of each expression that is needed, so `self.check` is stored and resolved
    /// once for a class.
    fn merge_equal_exprs(&mut self) {
        let count = self.facts.exprs.len();
        let mut merged = Merged {
            new_ids: Vec::with_capacity(count),
            exprs: Vec::with_capacity(count / 2),
            expr_ids: FxHashMap::with_capacity_and_hasher(count / 2, Default::default()),
            lists: vec![ExprId(0)],
            list_ids: FxHashMap::with_capacity_and_hasher(count / 8, Default::default()),
        };
        for (&expr, is_reachable) in self.facts.exprs.iter().zip(self.reachable_exprs()) {
            if is_reachable {
                merged.add(expr, &self.facts);
            } else {
                merged.new_ids.push(ExprId::UNKNOWN);
            }
        }
        for index in 0..self.facts.decls.len() {
            let old = &self.facts.decls[index];
            let lists = [old.params, old.generics, old.bases]
                .map(|list| merged.list(self.facts.list(list)));
            let decl = &mut self.facts.decls[index];
            [decl.params, decl.generics, decl.bases] = lists;
            for slot in [&mut decl.ty, &mut decl.value, &mut decl.expected] {
                *slot = merged.new_ids[slot.index()];
            }
        }
        self.facts
            .uses
            .iter_mut()
            .for_each(|site| site.expr = merged.new_ids[site.expr.index()]);
        for anchor in &mut self.facts.anchors {
            anchor.expr = merged.new_ids[anchor.expr.index()];
        }
        // A string that nothing leads to is of no use to a framework either.
        self.facts.anchors.retain(|anchor| anchor.expr.is_known());
        for annotation in &mut self.facts.annotations {
            annotation.expr = merged.new_ids[annotation.expr.index()];
        }
        self.facts.exprs = merged.exprs;
        self.facts.lists = merged.lists;
    }

    /// Which expressions a declaration, a use or an annotation leads to.
    fn reachable_exprs(&self) -> Vec<bool> {
        let facts = &self.facts;
        let mut is_reachable = vec![false; facts.exprs.len()];
        is_reachable[ExprId::UNKNOWN.index()] = true;
        let declared = facts.decls.iter().flat_map(|decl| decl.exprs(facts));
        let used = facts.uses.iter().map(|site| site.expr);
        let annotations = facts.annotations.iter().map(|annotation| annotation.expr);
        declared
            .chain(used)
            .chain(annotations)
            .for_each(|root| is_reachable[root.index()] = true);
        for (index, expr) in facts.exprs.iter().enumerate().rev() {
            if is_reachable[index] {
                expr.each_operand(facts, |operand| is_reachable[operand.index()] = true);
            }
        }
        is_reachable
    }

    /// A key is made of the owner's key, the name, and the count of earlier declarations that share
    /// both.
    fn assign_keys(&mut self) {
        let count = self.facts.decls.len();
        let mut seen: FxHashMap<Name, u64> =
            FxHashMap::with_capacity_and_hasher(count, Default::default());
        let mut taken = FxHashSet::with_capacity_and_hasher(count, Default::default());
        taken.insert(0);
        for id in (1..count as u32).map(DeclId) {
            let decl = &self.facts[id];
            let owner = self.facts[self.facts[decl.scope].owner].key;
            let place = self.facts.name(decl.name).with(u64::from(owner));
            let ordinal = seen
                .entry(place)
                .and_modify(|ordinal| *ordinal += 1)
                .or_default();
            let mut key = place.with(*ordinal).short();
            while !taken.insert(key) {
                key = key.wrapping_add(1);
            }
            self.decl(id).key = key;
        }
    }
}

struct Merged {
    /// For each expression as written, its merged copy.
    new_ids: Vec<ExprId>,
    exprs: Vec<Expr>,
    expr_ids: FxHashMap<Expr, ExprId>,
    lists: Vec<ExprId>,
    list_ids: FxHashMap<Name, List>,
}

impl Merged {
    fn add(&mut self, expr: Expr, written: &Facts) {
        let merged_list = self.list(written.list(expr.list()));
        let expr = expr.map(|operand| self.new_ids[operand.index()], |_| merged_list);
        let id = *self.expr_ids.entry(expr).or_insert_with(|| {
            self.exprs.push(expr);
            ExprId(self.exprs.len() as u32 - 1)
        });
        self.new_ids.push(id);
    }

    fn list(&mut self, written: &[ExprId]) -> List {
        if written.is_empty() {
            return List::default();
        }
        let items = written.iter().map(|item| self.new_ids[item.index()]);
        let hash = items
            .clone()
            .fold(Name::EMPTY, |hash, item| hash.with(u64::from(item.0)));
        *self.list_ids.entry(hash).or_insert_with(|| {
            let list = List(self.lists.len() as u32);
            self.lists.push(ExprId(written.len() as u32));
            self.lists.extend(items);
            list
        })
    }
}
