//! Which assignments reach the code after an arm, after a whole `if`, and round a loop.

use super::Proof;
use crate::{Builder, DeclId, Expr, ExprId, ScopeId, ScopeKind, Span, Sym};

/// How control leaves an arm.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    FallsThrough,
    /// By `break` or `continue`.
    Jumps,
    /// By `return` or `throw`.
    Leaves,
}

/// A statement of which at most one arm runs: an `if`, a `match`, the handlers of a `try`. A loop
/// is one with a single arm.
pub struct Branches {
    statement: Span,
    scope: ScopeId,
    /// Just before the first arm.
    entry: Option<u32>,
    /// How many assignments were waiting for a loop when the statement started.
    jumped_before: usize,
    /// Each variable's last assignment in each arm that falls through.
    outcomes: Vec<DeclId>,
    arms_falling_through: usize,
    has_default: bool,
    /// What holds when no condition has.
    failed: Vec<Proof>,
}

/// An arm that is being lowered.
pub struct Arm<'p> {
    body: Span,
    condition: Option<&'p [Proof]>,
    first_assignment: usize,
}

impl Builder<'_> {
    pub fn begin_branches(&mut self, statement: impl Into<Span>) -> Branches {
        Branches {
            statement: statement.into(),
            scope: self.scope,
            entry: None,
            jumped_before: self.flow.jumped.len(),
            outcomes: Vec::new(),
            arms_falling_through: 0,
            has_default: false,
            failed: Vec::new(),
        }
    }

    /// `condition` is what the arm's condition proves. An `else` has none.
    pub fn begin_arm<'p>(&mut self, body: Span, condition: Option<&'p [Proof]>) -> Arm<'p> {
        self.prove(condition.unwrap_or_default(), true, body);
        Arm {
            body,
            condition,
            first_assignment: self.flow.assignments.len(),
        }
    }

    pub fn end_arm(&mut self, branches: &mut Branches, arm: Arm<'_>, exit: Exit) {
        let entry = *branches
            .entry
            .get_or_insert(arm.body.start.saturating_sub(1));
        let mut assigned = self.flow.assignments.split_off(arm.first_assignment);
        assigned.retain(|&local| self.facts[local].scope == branches.scope);
        // After the arm, a variable is again what it was. One that had no value yet stays in sight,
        // or its name would be taken for a global's.
        for &local in &assigned {
            if self.is_assigned_before(local, entry) {
                self.visible[local.index()].end = arm.body.end;
            }
        }
        assigned.reverse();
        assigned.sort_by_key(|&local| self.facts[local].name);
        assigned.dedup_by_key(|local| self.facts[*local].name);
        match exit {
            Exit::FallsThrough => {
                branches.arms_falling_through += 1;
                branches.outcomes.append(&mut assigned);
            }
            Exit::Jumps => self.flow.jumped.append(&mut assigned),
            Exit::Leaves => {}
        }
        let Some(proofs) = arm.condition else {
            branches.has_default = true;
            return;
        };
        // After `if not ready: return`, the rest of the block knows that the condition failed.
        let failed = match branches.arms_falling_through {
            0 => self.rest_of_block(arm.body.end),
            _ => Span::new(arm.body.end, branches.statement.end),
        };
        self.prove(proofs, false, failed);
        branches
            .failed
            .extend(proofs.iter().filter(|proof| proof.applies(false)));
    }

    /// After the statement, a variable is whatever any way through it has made it.
    pub fn end_branches(&mut self, mut branches: Branches) {
        let mut outcomes = std::mem::take(&mut branches.outcomes);
        outcomes.sort_by_key(|&local| self.facts[local].name);
        let entry = branches.entry.unwrap_or_default();
        for assigned in self.by_variable(&outcomes) {
            let first = assigned[0];
            let had_value = self.is_assigned_before(first, entry);
            if !had_value && assigned == [self.latest_assignment(first)] {
                self.flow.assignments.push(first);
                continue;
            }
            let mut value = self.any_of(assigned);
            let is_always_assigned =
                branches.has_default && assigned.len() == branches.arms_falling_through;
            if had_value && !is_always_assigned {
                let before = self.value_when_skipped(&branches, first, assigned.len());
                value = self.union(value, before);
            }
            let joined = self.reassign(first, branches.statement.end, value);
            self.note_assignment(joined);
        }
    }

    /// The same for a loop, whose next round also sees what this one has assigned.
    pub fn end_loop(&mut self, mut branches: Branches) {
        let jumped = self.flow.jumped.split_off(branches.jumped_before);
        let own = jumped
            .into_iter()
            .filter(|&local| self.facts[local].scope == branches.scope);
        branches.outcomes.extend(own);
        branches
            .outcomes
            .sort_by_key(|&local| self.facts[local].name);
        let start = branches.statement.start;
        for assigned in self.by_variable(&branches.outcomes) {
            if self.is_assigned_before(assigned[0], start) {
                let first_round = self.value_at(assigned[0], start.saturating_sub(1));
                let later_rounds = self.any_of(assigned);
                let value = self.union(first_round, later_rounds);
                let joined = self.reassign(assigned[0], start, value);
                self.visible[joined.index()].end = branches.statement.end;
            }
        }
        self.end_branches(branches);
    }

    /// The value of a variable on the ways through a statement that do not assign to it.
    fn value_when_skipped(
        &mut self,
        branches: &Branches,
        variable: DeclId,
        assigning_arms: usize,
    ) -> ExprId {
        let mut value = self.value_at(variable, branches.entry.unwrap_or_default());
        // In `if not isinstance(path, Path): path = Path(path)`, the only such way is the failure.
        if assigning_arms == branches.arms_falling_through {
            for proof in &branches.failed {
                if self.text(proof.subject) == self.facts.text(self.facts[variable].name) {
                    value = self.either(proof.value, value);
                }
            }
        }
        value
    }

    /// Splits assignments that are sorted by name.
    fn by_variable<'a>(&self, assignments: &'a [DeclId]) -> Vec<&'a [DeclId]> {
        let name = |local: &DeclId| -> Sym { self.facts[*local].name };
        assignments
            .chunk_by(|one, other| name(one) == name(other))
            .collect()
    }

    fn any_of(&mut self, assignments: &[DeclId]) -> ExprId {
        assignments.iter().fold(ExprId::UNKNOWN, |any, &local| {
            let value = self.expr(Expr::Decl(local));
            self.union(any, value)
        })
    }

    fn is_assigned_before(&self, variable: DeclId, offset: u32) -> bool {
        let name = self.facts[variable].name;
        let mut scope = self.facts[variable].scope;
        loop {
            let known = self.flow.variables.get(&(scope, name));
            if known.is_some_and(|&(first, _)| first <= offset) {
                return true;
            }
            if self.facts[scope].kind != ScopeKind::Block {
                return false;
            }
            scope = self.facts[scope].parent;
        }
    }

    fn latest_assignment(&self, variable: DeclId) -> DeclId {
        let decl = &self.facts[variable];
        let known = self.flow.variables.get(&(decl.scope, decl.name));
        known.map_or(variable, |&(_, latest)| latest)
    }

    fn value_at(&mut self, variable: DeclId, offset: u32) -> ExprId {
        let decl = &self.facts[variable];
        let value = self.expr(Expr::Name {
            name: decl.name,
            scope: decl.scope,
            namespace: decl.namespace,
        });
        self.origins[value.index()].offset = offset;
        value
    }

    /// Gives the variable that `like` assigns to another value from `offset` on.
    fn reassign(&mut self, like: DeclId, offset: u32, value: ExprId) -> DeclId {
        let local = self.local("", offset, ExprId::UNKNOWN, value);
        let original = self.facts[like].clone();
        let decl = self.decl(local);
        decl.name = original.name;
        decl.scope = original.scope;
        decl.namespace = original.namespace;
        local
    }
}
