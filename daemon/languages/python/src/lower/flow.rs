//! Which assignments reach the code after an arm of an `if`, and after the whole statement.

use fgd_facts::{DeclId, Expr, ExprId, ScopeKind, Span};
use rustc_hash::FxHashMap;

use super::{ANY, Lowerer};

/// The assignments to the variables of one function.
#[derive(Clone, Default)]
pub(super) struct Flow<'s> {
    /// For each variable, where it is first bound and its latest binding.
    variables: FxHashMap<&'s str, (u32, DeclId)>,
    /// The variables in the order that they are assigned.
    assigned: Vec<&'s str>,
}

/// The bindings that the arms of one `if` hand on, in source order.
pub(super) type Outcomes<'s> = Vec<(&'s str, DeclId)>;

impl<'s> Flow<'s> {
    /// A point to ask [`Flow::assigned_since`] about.
    pub fn mark(&self) -> usize {
        self.assigned.len()
    }

    /// Each variable that was assigned after `mark`, with its latest binding.
    pub fn assigned_since(&mut self, mark: usize) -> Outcomes<'s> {
        let mut names = self.assigned.split_off(mark);
        names.sort_unstable();
        names.dedup();
        self.assigned.extend(&names);
        names
            .into_iter()
            .map(|name| (name, self.variables[name].1))
            .collect()
    }

    fn is_bound_before(&self, name: &str, offset: u32) -> bool {
        self.variables[name].0 <= offset
    }
}

impl<'s> Lowerer<'s> {
    pub(super) fn note_binding(&mut self, name: &'s str, offset: u32, decl: DeclId) {
        if self.builder.facts()[self.builder.scope()].kind == ScopeKind::Function {
            self.function
                .flow
                .variables
                .entry(name)
                .or_insert((offset, decl))
                .1 = decl;
            self.function.flow.assigned.push(name);
        }
    }

    /// After `arm`, which starts the statement at `start` or follows in it, these variables are
    /// what they were before.
    pub(super) fn undo(&mut self, assigned: &Outcomes<'s>, start: u32, arm: Span) {
        for &(name, _) in assigned {
            if self.function.flow.is_bound_before(name, start) {
                let before = self.builder.quiet_name(name, arm.start, ANY);
                self.rebind(name, arm.end, before);
            }
        }
    }

    /// After `statement`, a variable is whatever one of its arms has made it, or else what it was
    /// before.
    pub(super) fn join(&mut self, mut outcomes: Outcomes<'s>, statement: Span) {
        outcomes.sort_by_key(|outcome| outcome.0);
        for same_name in outcomes.chunk_by(|a, b| a.0 == b.0) {
            let (name, first) = same_name[0];
            let was_bound = self.function.flow.is_bound_before(name, statement.start);
            if !was_bound && self.function.flow.variables[name].1 == first {
                continue;
            }
            let any = same_name
                .iter()
                .fold(ExprId::UNKNOWN, |any, &(_, binding)| {
                    let value = self.builder.expr(Expr::Decl(binding));
                    self.builder.union(any, value)
                });
            let before = if was_bound {
                self.builder.quiet_name(name, statement.start, ANY)
            } else {
                ExprId::UNKNOWN
            };
            let value = self.builder.either(any, before);
            self.rebind(name, statement.end, value);
        }
    }

    fn rebind(&mut self, name: &'s str, offset: u32, value: ExprId) {
        let decl = self.builder.local(name, offset, ExprId::UNKNOWN, value);
        self.builder.decl(decl).namespace = ANY;
        self.note_binding(name, offset, decl);
    }
}
