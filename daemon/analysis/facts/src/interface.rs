//! Cuts a file's facts down to what other files can learn from it.

use crate::{Decl, DeclId, Expr, ExprId, Facts, List, Name, Sym};

impl Facts {
    /// Keeps the declarations that other files can reach, what gives those their types, and the
    /// imports. This is all that is needed of a dependency.
    pub fn into_interface(mut self) -> Facts {
        self.presume_conditions();
        self.uses.retain(|site| site.kind.is_import());
        for decl in &mut self.decls {
            // What the body returns matters only when no type is written.
            if decl.kind.is_function() && decl.ty.is_known() {
                decl.value = ExprId::UNKNOWN;
            }
        }
        let reached = Reached::in_facts(&self);
        let mut interface = Copier::new(&self, &reached).copy();
        interface.seal();
        interface
    }
}

/// The declarations and expressions that can be reached from a file's top level.
struct Reached {
    decls: Vec<bool>,
    exprs: Vec<bool>,
}

impl Reached {
    fn in_facts(facts: &Facts) -> Reached {
        let mut members = vec![Vec::new(); facts.decls.len()];
        for (id, decl) in (0..).map(DeclId).zip(&facts.decls) {
            let scope = facts[decl.scope];
            if !scope.kind.is_local() || facts.name(decl.name) == Name::GLOB {
                members[scope.owner.index()].push(id);
            }
        }
        let mut reached = Reached {
            decls: vec![false; facts.decls.len()],
            exprs: vec![false; facts.exprs.len()],
        };
        let mut decls = vec![DeclId::MODULE];
        let mut exprs: Vec<_> = facts.uses.iter().map(|site| site.expr).collect();
        exprs.push(ExprId::UNKNOWN);
        while !(decls.is_empty() && exprs.is_empty()) {
            if let Some(id) = decls.pop()
                && !std::mem::replace(&mut reached.decls[id.index()], true)
            {
                decls.push(facts[facts[id].scope].owner);
                decls.append(&mut members[id.index()]);
                exprs.extend(facts[id].exprs(facts));
                exprs.extend(facts.annotations_of(id));
            }
            if let Some(id) = exprs.pop()
                && !std::mem::replace(&mut reached.exprs[id.index()], true)
            {
                let mut expr = facts[id];
                expr.each_operand(facts, |operand| exprs.push(operand));
                decls.extend(expr.decl_mut().copied());
                if let Expr::Name { scope, .. } | Expr::Module(scope) = expr {
                    decls.push(facts[scope].owner);
                }
            }
        }
        reached
    }
}

/// Copies what was reached into new tables. Scopes keep their numbers.
struct Copier<'f> {
    old: &'f Facts,
    reached: &'f Reached,
    new: Facts,
    decl_ids: Vec<u32>,
    expr_ids: Vec<u32>,
    syms: Vec<Option<Sym>>,
}

impl<'f> Copier<'f> {
    fn new(old: &'f Facts, reached: &'f Reached) -> Copier<'f> {
        let mut new = Facts::default();
        new.lists.push(ExprId(0));
        new.syntax_error = old.syntax_error;
        Copier {
            old,
            reached,
            new,
            decl_ids: renumbered(&reached.decls),
            expr_ids: renumbered(&reached.exprs),
            syms: vec![None; old.names.len()],
        }
    }

    fn copy(mut self) -> Facts {
        let old = self.old;
        self.sym(Sym::default());
        for expr in kept(&old.exprs, &self.reached.exprs) {
            self.copy_expr(*expr);
        }
        for decl in kept(&old.decls, &self.reached.decls) {
            self.copy_decl(decl.clone());
        }
        self.copy_details();
        for &(mut scope) in &old.scopes {
            scope.owner = self.decl(scope.owner);
            self.new.scopes.push(scope);
        }
        for &(mut site) in &old.uses {
            site.name = self.sym(site.name);
            site.expr = self.expr(site.expr);
            site.owner = self.decl(site.owner);
            self.new.uses.push(site);
        }
        for &(mut annotation) in &old.annotations {
            if self.reached.decls[annotation.decl.index()] {
                annotation.decl = self.decl(annotation.decl);
                annotation.expr = self.expr(annotation.expr);
                self.new.annotations.push(annotation);
            }
        }
        self.new.imports = old
            .imports
            .iter()
            .map(|import| import.map(|text| self.sym(text)))
            .collect();
        self.new.outline = old
            .outline
            .iter()
            .map(|entry| entry.map(|text| self.sym(text)))
            .collect();
        self.new
    }

    fn copy_expr(&mut self, old: Expr) {
        let list = self.list(old.list());
        let mut expr = old.map(|operand| self.expr(operand), |_| list);
        if let Some(sym) = expr.sym_mut() {
            *sym = self.sym(*sym);
        }
        if let Some(decl) = expr.decl_mut() {
            *decl = self.decl(*decl);
        }
        self.new.exprs.push(expr);
    }

    fn copy_decl(&mut self, mut decl: Decl) {
        decl.name = self.sym(decl.name);
        for slot in [&mut decl.ty, &mut decl.value, &mut decl.expected] {
            *slot = self.expr(*slot);
        }
        for list in [&mut decl.params, &mut decl.generics, &mut decl.bases] {
            *list = self.list(*list);
        }
        self.new.decls.push(decl);
    }

    fn copy_details(&mut self) {
        for old in &self.old.details {
            if self.reached.decls[old.decl.index()] {
                let mut detail = old.clone();
                detail.decl = self.decl(old.decl);
                detail.parent = self.decl(old.parent);
                self.new.decls[detail.decl.index()].detail = self.new.details.len() as u32 + 1;
                self.new.details.push(detail);
            }
        }
    }

    fn decl(&self, old: DeclId) -> DeclId {
        DeclId(self.decl_ids[old.index()])
    }

    fn expr(&self, old: ExprId) -> ExprId {
        ExprId(self.expr_ids[old.index()])
    }

    fn list(&mut self, old: List) -> List {
        let items: Vec<_> = self
            .old
            .list(old)
            .iter()
            .map(|&item| self.expr(item))
            .collect();
        self.new.push_list(&items)
    }

    fn sym(&mut self, old: Sym) -> Sym {
        *self.syms[old.index()]
            .get_or_insert_with(|| self.new.names.push(self.old.text(old), self.old.name(old)))
    }
}

fn kept<'t, T>(table: &'t [T], is_kept: &'t [bool]) -> impl Iterator<Item = &'t T> {
    table
        .iter()
        .zip(is_kept)
        .filter_map(|(item, &is_kept)| is_kept.then_some(item))
}

/// The new index of each entry that is kept. The others map to zero.
fn renumbered(is_kept: &[bool]) -> Vec<u32> {
    let mut indexes = vec![0; is_kept.len()];
    let old_indexes = (0..is_kept.len()).filter(|&old| is_kept[old]);
    for (new, old) in (0..).zip(old_indexes) {
        indexes[old] = new;
    }
    indexes
}
