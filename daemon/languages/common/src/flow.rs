//! Walks the shapes of control flow that languages share, and drives the builder's flow engine.

use fgd_facts::{Branches, Exit, ExprId, Proof, Span};
use fgd_syntax::{Lowering, Node};

/// A lowered condition.
#[derive(Default)]
pub struct Condition {
    pub value: ExprId,
    pub proofs: Vec<Proof>,
}

impl Condition {
    /// One that proves nothing.
    pub fn plain(value: ExprId) -> Condition {
        Condition {
            value,
            proofs: Vec::new(),
        }
    }

    /// One whose value does not matter.
    pub fn proving(proofs: impl IntoIterator<Item = Proof>) -> Condition {
        Condition {
            value: ExprId::UNKNOWN,
            proofs: Vec::from_iter(proofs),
        }
    }

    pub fn negated(self) -> Condition {
        Condition::proving(self.proofs.into_iter().map(Proof::negated))
    }
}

/// A lowering in which conditions narrow variables, or assignments give them their types.
pub trait FlowLowering<'s>: Lowering<'s> {
    /// Lowers an expression that may be a condition.
    fn condition(&mut self, node: Node<'_, Self::Kind>) -> Condition;

    /// How control leaves a statement or a block.
    fn exit(&self, node: Node<'_, Self::Kind>) -> Exit;

    /// Lowers the statements of a block, and returns the value of the last.
    fn visit_statements(&mut self, block: Node<'_, Self::Kind>) -> ExprId {
        let outer = self.builder().set_block_end(block.end());
        let last = block
            .children()
            .fold(ExprId::UNKNOWN, |_, statement| self.visit(statement));
        self.builder().set_block_end(outer);
        last
    }

    /// `left && right`, or else `left || right`. Its value is that of the operand that decides.
    fn logical(
        &mut self,
        left: Node<'_, Self::Kind>,
        right: Node<'_, Self::Kind>,
        is_and: bool,
    ) -> Condition {
        let first = self.condition(left);
        self.builder().prove(&first.proofs, is_and, right.span());
        let second = self.condition(right);
        let builder = self.builder();
        Condition {
            value: if is_and {
                second.value
            } else {
                builder.union(first.value, second.value)
            },
            proofs: builder.join_proofs(first.proofs, second.proofs, is_and),
        }
    }

    /// `test ? then : otherwise`.
    fn ternary(
        &mut self,
        test: Node<'_, Self::Kind>,
        then: Node<'_, Self::Kind>,
        otherwise: Node<'_, Self::Kind>,
    ) -> ExprId {
        let proofs = self.condition(test).proofs;
        self.builder().prove(&proofs, true, then.span());
        let then = self.visit(then);
        self.builder().prove(&proofs, false, otherwise.span());
        let otherwise = self.visit(otherwise);
        self.builder().union(then, otherwise)
    }

    /// Lowers a condition that holds from `offset` to the end of the block, and returns its value.
    fn assertion(&mut self, test: Node<'_, Self::Kind>, offset: u32) -> ExprId {
        let condition = self.condition(test);
        let builder = self.builder();
        builder.prove(&condition.proofs, true, builder.rest_of_block(offset));
        condition.value
    }

    /// Lowers one arm. `condition` is what its condition proves; an `else` has none.
    fn arm(
        &mut self,
        branches: &mut Branches,
        condition: Option<&[Proof]>,
        body: Node<'_, Self::Kind>,
    ) -> ExprId {
        let arm = self.builder().begin_arm(body.span(), condition);
        let outer = self.builder().set_block_end(body.end());
        let value = self.visit(body);
        self.builder().set_block_end(outer);
        let exit = self.exit(body);
        self.builder().end_arm(branches, arm, exit);
        value
    }

    /// An `if` whose condition has given `proofs`. Its value is that of either arm.
    fn if_else(
        &mut self,
        statement: Node<'_, Self::Kind>,
        proofs: &[Proof],
        then: Node<'_, Self::Kind>,
        otherwise: Option<Node<'_, Self::Kind>>,
    ) -> ExprId {
        let mut branches = self.builder().begin_branches(statement);
        let then = self.arm(&mut branches, Some(proofs), then);
        let otherwise =
            otherwise.map_or(ExprId::UNKNOWN, |body| self.arm(&mut branches, None, body));
        self.builder().end_branches(branches);
        self.builder().union(then, otherwise)
    }

    /// A `try` or a `switch`, of whose parts `is_arm` picks those that `lower_arm` takes. An arm
    /// sees all that the parts before it assign, and a `finally` comes after the arms have joined.
    fn statement_with_arms(
        &mut self,
        statement: Node<'_, Self::Kind>,
        is_arm: impl Fn(Self::Kind) -> bool,
        lower_arm: impl Fn(&mut Self, &mut Branches, Node<'_, Self::Kind>),
    ) {
        let arms = statement.children().filter(|part| is_arm(part.kind()));
        let end = arms.last().map_or(statement.end(), Node::end);
        let mut branches = self
            .builder()
            .begin_branches(Span::new(statement.start(), end));
        for part in statement.children().take_while(|part| part.end() <= end) {
            if is_arm(part.kind()) {
                lower_arm(self, &mut branches, part);
            } else {
                self.visit(part);
            }
        }
        self.builder().end_branches(branches);
        for finally in statement.children().filter(|part| part.end() > end) {
            self.visit(finally);
        }
    }

    /// The body of a loop that goes on while the condition that gave `proofs` holds.
    fn loop_body(&mut self, statement: Span, proofs: &[Proof], body: Node<'_, Self::Kind>) {
        let mut branches = self.builder().begin_branches(statement);
        self.arm(&mut branches, Some(proofs), body);
        self.builder().end_loop(branches);
    }
}
