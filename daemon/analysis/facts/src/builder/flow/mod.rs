//! Control flow, for every language: what conditions prove, and which assignments reach where.
//!
//! There is no flow graph. Each assignment and each narrowing declares a local that is visible in
//! one range of offsets, and a name is bound to the latest that is visible where it stands.

mod branches;
mod narrowing;

use rustc_hash::FxHashMap;

pub use self::branches::{Arm, Branches, Exit};
pub use self::narrowing::Proof;
use super::Builder;
use crate::{DeclId, ExprId, ScopeId, Span, Sym};

pub(super) struct Flow {
    /// Where the current block ends, and with it what an early exit proves.
    block_end: u32,
    /// For each variable, where it is first assigned and its latest assignment.
    variables: FxHashMap<(ScopeId, Sym), (u32, DeclId)>,
    /// The assignments in the open arms, in the order that they are made.
    assignments: Vec<DeclId>,
    /// The assignments that a `break` or a `continue` hands to the loop around it.
    jumped: Vec<DeclId>,
    /// What is proved about paths such as `self.node`, and where.
    narrowed_paths: Vec<(Proof, Span)>,
    /// The locals that only narrow a variable, each with that variable as it was before.
    pub narrowings: FxHashMap<DeclId, ExprId>,
}

impl Flow {
    pub fn new() -> Flow {
        Flow {
            block_end: u32::MAX,
            variables: FxHashMap::default(),
            assignments: Vec::new(),
            jumped: Vec::new(),
            narrowed_paths: Vec::new(),
            narrowings: FxHashMap::default(),
        }
    }
}

impl Builder<'_> {
    /// Says where the current block of statements ends, and returns where the one around it does.
    pub fn set_block_end(&mut self, end: u32) -> u32 {
        std::mem::replace(&mut self.flow.block_end, end)
    }

    /// From `offset` to the end of the current block.
    pub fn rest_of_block(&self, offset: u32) -> Span {
        Span::new(offset, self.flow.block_end)
    }

    /// Says that a local or a parameter is one assignment to a variable that has no fixed type.
    /// Such assignments are joined after branches and loops.
    pub fn note_assignment(&mut self, local: DeclId) {
        let decl = &self.facts[local];
        if self.facts[decl.scope].kind.is_local() {
            let first = (self.visible[local.index()].start, local);
            let variable = self.flow.variables.entry((decl.scope, decl.name));
            variable.or_insert(first).1 = local;
            self.flow.assignments.push(local);
        }
    }
}
