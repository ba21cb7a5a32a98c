//! Imports that stopped working, and the names that were lost with one.

use fgd_graph::{File, Site, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Certainty;
use super::search::Search;
use crate::comparison::Comparison;

impl<'a> Search<'_, 'a> {
    /// The imports of the changed files, those in them, and after a change of configuration all.
    pub fn former_imports(&mut self) {
        let Comparison { before, live, .. } = *self.comparison;
        let changed = || self.comparison.changed_in(&before.graph);
        let mut former: Vec<_> = changed().flat_map(File::importers).collect();
        if before
            .files
            .iter()
            .any(|file| live.languages().is_config(&file.path))
        {
            former.extend(before.graph.files().flat_map(File::imports));
        } else {
            former.extend(changed().flat_map(File::imports));
        }
        for import in former {
            let Some(site) = self.comparison.later_site(import.site) else {
                continue;
            };
            let is_lost = matches!(site.verdict(), Verdict::Unknown | Verdict::External);
            if !is_lost
                || import.site.verdict() == Verdict::Unknown
                || import.site.verdict() == site.verdict()
            {
                continue;
            }
            let is_redirected =
                site.verdict() == Verdict::External && site.specifier() != import.site.specifier();
            let reason = if is_redirected {
                "imports that were changed to a module outside the project".to_owned()
            } else {
                self.move_of(import.target)
                    .unwrap_or_else(|| "imports that no longer resolve".to_owned())
            };
            let certainty = Certainty::proved_if(!self.doubts.about_import(import, site));
            self.add(certainty, site, "import", reason);
        }
    }

    pub fn new_imports(&mut self) {
        let comparison = self.comparison;
        for site in comparison.changed_in(comparison.live).flat_map(File::sites) {
            let is_unresolved = site.kind().is_import() && site.verdict() == Verdict::Unknown;
            if is_unresolved && comparison.earlier_site(site).is_none() {
                self.add(
                    Certainty::Possible,
                    site,
                    "import",
                    "new imports that do not resolve",
                );
            }
        }
    }

    /// Names that mean nothing now though no symbol went away: an import or a re-export was
    /// dropped, or a call is misspelt.
    pub fn unbound_names(&mut self) {
        let Comparison { before, live, .. } = *self.comparison;
        let was_resolved_again = |file: &File<'a>| {
            let earlier = before.graph.file(file.path());
            !earlier.is_some_and(|earlier| std::ptr::eq(earlier.verdicts(), file.verdicts()))
        };
        let mut was_unknown_before = FxHashMap::default();
        for file in live.files().filter(was_resolved_again) {
            let imports = file.sites().filter(|site| site.kind().is_import());
            let imported: FxHashSet<_> = imports.map(Site::name).collect();
            let is_unbound = |site: &Site<'a>| match site.verdict() {
                Verdict::Unknown => true,
                Verdict::External => !site.has_receiver() && !imported.contains(site.name()),
                _ => false,
            };
            for site in file
                .sites()
                .filter(|site| site.is_use() && is_unbound(site))
            {
                let name = site.name();
                if let Some(earlier) = self.comparison.earlier_site(site) {
                    self.lost_name(earlier, site);
                } else if site.verdict() == Verdict::Unknown
                    && !site.has_receiver()
                    && site.is_call()
                    // A name that the project always used undeclared is a global of its runtime.
                    && !*was_unknown_before.entry(name).or_insert_with(|| !before.graph.unknown_uses(name).is_empty())
                {
                    self.add(
                        Certainty::Possible,
                        site,
                        "unbound",
                        format!("nothing declares {name}"),
                    );
                }
            }
        }
    }

    fn lost_name(&mut self, earlier: Site<'a>, site: Site<'a>) {
        if earlier.verdict() == site.verdict() {
            return;
        }
        let is_unknown = site.verdict() == Verdict::Unknown;
        let target = self.old_edges.of(earlier).first().map(|edge| edge.target);
        let certainty = match target.filter(|target| target.parent().is_none()) {
            Some(target) => {
                Certainty::proved_if(is_unknown && !self.doubts.about_use(target, earlier, site))
            }
            None if is_unknown && !site.has_receiver() => Certainty::Possible,
            // A member is lost too when only its receiver's type is, which breaks nothing.
            None => return,
        };
        let verb = if site.has_receiver() {
            "exported"
        } else {
            "imported"
        };
        self.add(
            certainty,
            site,
            "unbound",
            format!("{} is no longer {verb}", site.written()),
        );
    }
}
