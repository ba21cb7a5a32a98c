//! Hands the type that a context expects down to the lambdas and literals in a value.

use fgd_facts::{DeclId, Expr, ExprId};

use super::Lowerer;

impl Lowerer<'_> {
    /// Tells the lambdas that are passed to `call` what its result is expected to be like.
    fn expect_result(&mut self, call: ExprId, expected: ExprId) {
        for (index, lambda) in self.untyped_lambdas(call) {
            let call = self.builder.expr(Expr::Either(call, expected));
            self.builder.decl(lambda).expected = self.builder.expr(Expr::Argument { call, index });
        }
    }

    /// The arguments of `call` that are lambdas with a parameter of no written type, each with its
    /// position.
    pub(super) fn untyped_lambdas(&self, call: ExprId) -> Vec<(u16, DeclId)> {
        let facts = self.builder.facts();
        let Expr::Call { args, .. } = facts[call] else {
            return Vec::new();
        };
        let lambdas = (0..u16::MAX)
            .zip(facts.list(args))
            .filter_map(|(index, &arg)| match facts[arg] {
                Expr::Decl(lambda)
                    if facts
                        .params(lambda)
                        .any(|param| !facts[param].ty.is_known()) =>
                {
                    Some((index, lambda))
                }
                _ => None,
            });
        lambdas.collect()
    }

    /// Tells the lambdas and literals that `value` may be what they are expected to be like.
    pub(super) fn expect(&mut self, value: ExprId, expected: ExprId) {
        match self.builder.facts()[value] {
            _ if !expected.is_known() => {}
            Expr::Union(first, second) | Expr::Either(first, second) => {
                self.builder.expect(first, expected);
                self.builder.expect(second, expected);
            }
            Expr::Tuple(items) | Expr::Collection { items, .. } => {
                let items = self.builder.facts().list(items).to_vec();
                for (index, item) in items.into_iter().enumerate() {
                    if matches!(self.builder.facts()[item], Expr::Decl(_) | Expr::Tuple(_)) {
                        let expected = self.element_at(expected, index);
                        self.expect(item, expected);
                    }
                }
            }
            Expr::Call { .. } => self.expect_result(value, expected),
            _ => self.builder.expect(value, expected),
        }
    }
}
