//! Finds the list, the chain of calls or the declaration that an expression is part of.

use fgd_facts::{DeclId, Expr, ExprId, Facts};
use rustc_hash::FxHashMap;

use super::Wirer;

#[derive(Default)]
pub struct Holders {
    outermost: FxHashMap<ExprId, ExprId>,
    declarations: FxHashMap<ExprId, DeclId>,
}

impl Wirer<'_, '_, '_> {
    pub(super) fn holders(&mut self) -> &Holders {
        self.holders.get_or_insert_with(|| Holders::of(self.facts))
    }
}

impl Holders {
    /// For an item of a list, that list. For a link of a chain, the whole chain.
    pub fn outermost(&self, expr: ExprId) -> Option<ExprId> {
        self.outermost.get(&expr).copied()
    }

    /// The variable that has `expr` as its value, or the function that returns it.
    pub fn declaration(&self, expr: ExprId) -> Option<DeclId> {
        self.declarations.get(&expr).copied()
    }

    fn of(facts: &Facts) -> Holders {
        let mut holders = Holders::default();
        // An expression comes after its operands, so the outer ones are seen first.
        for expr in (0..facts.exprs.len() as u32).rev().map(ExprId) {
            for &item in facts.items(expr) {
                holders.outermost.insert(item, expr);
            }
            if let Expr::Call { .. } = facts[expr]
                && let Some(receiver) = facts.receiver(expr)
            {
                let chain = *holders.outermost.entry(expr).or_insert(expr);
                if let Expr::Call { .. } = facts[receiver] {
                    holders.outermost.insert(receiver, chain);
                }
            }
        }
        for (id, decl) in (0..).map(DeclId).zip(&facts.decls) {
            holders.declarations.entry(decl.value).or_insert(id);
        }
        holders
    }
}
