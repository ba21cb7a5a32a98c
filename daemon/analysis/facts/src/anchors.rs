//! The places that a framework's links can start from, beside the uses.

use crate::{ExprId, Facts, Span, Use, UseId};

impl Facts {
    /// The parameters that a framework may fill in and the strings that may name code, in source
    /// order. Their ids follow those of the uses.
    pub fn anchors(&self) -> impl Iterator<Item = (UseId, &Use)> {
        (self.uses.len() as u32..).map(UseId).zip(&self.anchors)
    }

    /// The first place after `offset` at which the string `expr` is written.
    pub fn anchor(&self, expr: ExprId, offset: u32) -> Option<UseId> {
        let before = self
            .anchors
            .partition_point(|anchor| anchor.offset < offset);
        let position = self.anchors[before..]
            .iter()
            .position(|anchor| anchor.expr == expr)?;
        Some(UseId((self.uses.len() + before + position) as u32))
    }

    pub fn uses_in(&self, span: Span) -> &[Use] {
        let first = self.uses.partition_point(|site| site.offset < span.start);
        let from_first = &self.uses[first..];
        &from_first[..from_first.partition_point(|site| site.offset < span.end)]
    }

    /// Where the block or the nameless function stands that is given last to the call at `site`.
    pub fn block_of(&self, site: UseId) -> Option<Span> {
        let offset = self[site].offset;
        let position = self.blocks.binary_search_by_key(&offset, |entry| entry.0);
        Some(self.blocks[position.ok()?].1)
    }
}
