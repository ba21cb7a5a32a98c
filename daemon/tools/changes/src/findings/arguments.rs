//! Calls whose number of arguments no longer fits.

use fgd_diff::Status;
use fgd_graph::{File, LinkRole, Symbol};
use fgd_toolkit::{Brief, anchor};

use super::Certainty;
use super::search::Search;

impl Search<'_, '_> {
    /// Looks at the calls of the changed symbols and the calls in the changed files.
    pub fn argument_counts(&mut self) {
        let comparison = self.comparison;
        let rows = comparison
            .rows
            .iter()
            .filter(|row| row.status != Status::Body);
        let incoming = rows
            .filter_map(|row| comparison.live_symbol(row))
            .flat_map(Symbol::incoming);
        let outgoing = comparison
            .changed_in(comparison.live)
            .flat_map(File::arity_mismatches);
        for edge in incoming.chain(outgoing).filter(|edge| edge.arity_mismatch) {
            let earlier_edges = match comparison.earlier_site(edge.site) {
                Some(earlier) => self.old_edges.of(earlier),
                None => &[],
            };
            if earlier_edges.iter().any(|earlier| earlier.arity_mismatch) {
                continue;
            }
            let mut earlier_targets = earlier_edges.iter().map(|earlier| earlier.target);
            let fitted =
                earlier_targets.find(|&target| comparison.later(target) == Some(edge.target));
            // Of several targets, such as one for each platform, another may be the one that runs.
            let has_fitting_target = self
                .live_edges
                .of(edge.site)
                .iter()
                .any(|other| !other.arity_mismatch && other.target.kind().is_function());
            let is_proved = edge.role != LinkRole::Candidate
                && !has_fitting_target
                && !self.doubts.about_arguments(edge, fitted);
            let signature = Brief::new(edge.target, self.context).signature();
            let reason = format!(
                "the arguments do not fit {}: {signature}",
                anchor(edge.target)
            );
            self.add(
                Certainty::proved_if(is_proved),
                edge.site,
                "arguments",
                reason,
            );
        }
    }
}
