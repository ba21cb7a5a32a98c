//! Methods that were left out of step with the one that they overrode.

use fgd_facts::UseKind;
use fgd_graph::{Site, Symbol};
use fgd_toolkit::anchor;

use super::Certainty;
use super::search::{Altered, Search};

impl<'a> Search<'_, 'a> {
    /// Checks a changed method against those that overrode it, and against the one that it
    /// overrode.
    pub fn overrides(&mut self, Altered { row, old }: Altered<'a>) {
        for overrider in old.overriders() {
            if let Some((_, site)) = self.mismatch(old, overrider) {
                let reason = format!("{}; these types override it as it was", row.reason());
                self.add(Certainty::Possible, site, "override", reason);
            }
        }
        if let Some(&old_base) = old.overridden().first()
            && let Some((base, site)) = self.mismatch(old_base, old)
        {
            let reason = format!("{}; it no longer matches {}", row.reason(), anchor(base));
            self.add(Certainty::Possible, site, "override", reason);
        }
    }

    /// If the two old methods differ now: the live base, and a line to show for the overrider.
    fn mismatch(
        &self,
        old_base: Symbol<'a>,
        old_overrider: Symbol<'a>,
    ) -> Option<(Symbol<'a>, Site<'a>)> {
        let base = self.comparison.later(old_base)?;
        let overrider = self.comparison.later(old_overrider)?;
        let arity = |method: Symbol<'_>| method.file.facts().params(method.decl).count();
        let lost_its_arity =
            arity(old_base) == arity(old_overrider) && arity(base) != arity(overrider);
        if base.name() == overrider.name() && !lost_its_arity {
            return None;
        }
        let is_heading =
            |site: &Site<'a>| matches!(site.kind(), UseKind::Extends | UseKind::Attaches);
        let site = overrider
            .parent()?
            .sites()
            .find(is_heading)
            .or_else(|| overrider.sites().next())?;
        Some((base, site))
    }
}
