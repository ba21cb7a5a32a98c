//! What the edits broke: each use that reached a symbol in the old graph is looked at again in the
//! live one.

use std::rc::Rc;

use fgd_facts::{DeclKind, FileId, Flags, UseKind};
use fgd_graph::{Edge, File, LinkRole, Site, Symbol, Verdict};
use fgd_toolkit::{Brief, Context, Listing, Mention, ToolError, anchor, line};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Page;
use super::comparison::{Comparison, listed_owner, symbol_in};
use fgd_diff::{Row, Status};

/// Each list is by reason, then by path and line.
#[derive(Default)]
pub struct Findings<'a> {
    /// Proved to have worked, and not to now.
    pub broken: Vec<Finding<'a>>,
    pub suspect: Vec<Finding<'a>>,
    seen: FxHashSet<Site<'a>>,
}

#[derive(Serialize)]
pub struct Finding<'a> {
    #[serde(flatten)]
    pub mention: Mention<'a>,
    /// `removed`, `renamed`, `moved`, `signature`, `import`, `arguments`, `unbound` or `override`.
    pub problem: &'static str,
    pub reason: Rc<str>,
}

impl<'a> Findings<'a> {
    pub fn of(
        comparison: &Comparison<'a>,
        context: &'a Context<'a>,
    ) -> Result<Findings<'a>, ToolError> {
        let mut search = Search {
            comparison,
            context,
            findings: Findings::default(),
            moved_files: comparison.pairing.renamed_files().collect(),
            live: Edges::default(),
            old: Edges::default(),
        };
        let rows = comparison
            .rows
            .iter()
            .filter(|row| row.status < Status::Body);
        let rows: Vec<_> = rows
            .filter_map(|row| Some((row, symbol_in(&comparison.before.graph, row.before?)?)))
            .collect();
        for &(row, old) in &rows {
            context.check_cancelled()?;
            search.former_uses(row, old);
        }
        search.imports();
        search.argument_counts();
        search.leftover_names(&rows);
        search.unbound_names();
        rows.iter()
            .filter(|(_, old)| old.kind() == DeclKind::Method)
            .for_each(|&(row, old)| search.overrides(row, old));
        Ok(search.findings.sorted())
    }

    /// The first word on a use stands.
    pub fn add(
        &mut self,
        is_proved: bool,
        mention: Mention<'a>,
        problem: &'static str,
        reason: Rc<str>,
    ) {
        if self.seen.insert(mention.site) {
            if is_proved {
                &mut self.broken
            } else {
                &mut self.suspect
            }
            .push(Finding {
                mention,
                problem,
                reason,
            });
        }
    }

    pub fn sorted(mut self) -> Findings<'a> {
        let place =
            |finding: &Finding<'a>| (finding.mention.site.file.path(), finding.mention.site.id);
        for list in [&mut self.broken, &mut self.suspect] {
            list.sort_by(|a, b| {
                a.reason
                    .cmp(&b.reason)
                    .then_with(|| place(a).cmp(&place(b)))
            });
            list.dedup_by_key(|finding| {
                let site = finding.mention.site;
                (site.file.id(), site.line(), finding.reason.clone())
            });
        }
        self
    }

    pub fn write_text(&self, page: Page, out: &mut String) {
        for (list, heading) in [(&self.broken, "broken"), (&self.suspect, "may be broken")] {
            if !list.is_empty() {
                line!(out, "{} {heading}", list.len());
            }
            for group in page.of(list).chunk_by(|a, b| a.reason == b.reason) {
                line!(out, "- {}", group[0].reason);
                let mut listing = Listing::default();
                group
                    .iter()
                    .for_each(|finding| listing.mention(out, &finding.mention));
            }
        }
    }
}

/// One graph's edges by their use, read a file at a time.
#[derive(Default)]
struct Edges<'a>(FxHashMap<FileId, Vec<Edge<'a>>>);

impl<'a> Edges<'a> {
    fn of(&mut self, site: Site<'a>) -> &[Edge<'a>] {
        let edges = self
            .0
            .entry(site.file.id())
            .or_insert_with(|| site.file.edges());
        let rest = &edges[edges.partition_point(|edge| edge.site.id < site.id)..];
        &rest[..rest.partition_point(|edge| edge.site.id == site.id)]
    }
}

struct Search<'s, 'a> {
    comparison: &'s Comparison<'a>,
    context: &'a Context<'a>,
    findings: Findings<'a>,
    /// Each new path, by the old one.
    moved_files: FxHashMap<&'a str, &'a str>,
    live: Edges<'a>,
    old: Edges<'a>,
}

impl<'a> Search<'_, 'a> {
    fn add(&mut self, is_proved: bool, site: Site<'a>, problem: &'static str, reason: Rc<str>) {
        self.findings
            .add(is_proved, Mention::new(site, self.context), problem, reason);
    }

    fn move_of(&self, file: File<'a>) -> Option<Rc<str>> {
        Some(
            format!(
                "{} was moved to {}",
                file.path(),
                self.moved_files.get(file.path())?
            )
            .into(),
        )
    }

    fn former_uses(&mut self, row: &Row<'a>, old: Symbol<'a>) {
        // Mending the imports of a moved file mends the rest, so they come first, under one
        // heading.
        let (now, of_file) = (
            self.comparison.later(old),
            self.move_of(old.file).filter(|_| row.went_with_its_file),
        );
        let of_uses = of_file.as_ref().map_or_else(
            || row.reason(),
            |moved| format!("{moved}; other uses").into(),
        );
        let is_renamed = row.status == Status::Renamed;
        // A module that is gone looks like a dependency, and so does a member that an outside base
        // class might have.
        let outside_is_wrong = is_renamed || self.comparison.live.file(old.file.path()).is_none();
        for edge in old.incoming() {
            let Some(site) = self.comparison.later_site(edge.site) else {
                continue;
            };
            let reason = of_file
                .as_ref()
                .filter(|_| !site.is_use())
                .unwrap_or(&of_uses);
            let (is_proved, reason) = match site.verdict() {
                Verdict::Unknown => (true, reason.clone()),
                _ if edge.role == LinkRole::Implied || row.status == Status::Signature => continue,
                Verdict::External => (outside_is_wrong, reason.clone()),
                Verdict::Value if site.kind() == UseKind::Declares => (true, reason.clone()),
                _ => {
                    let edges = self.live.of(site);
                    let Some(&reached) = edges
                        .first()
                        .filter(|_| edges.iter().all(|edge| Some(edge.target) != now))
                    else {
                        continue;
                    };
                    let (target, is_callable) = (
                        reached.target,
                        reached.target.kind().is_function() || reached.target.kind().is_type(),
                    );
                    if target.flags().contains(Flags::STUB) && !old.flags().contains(Flags::STUB) {
                        (true, reason.clone())
                    } else if target.qualified_name() == old.qualified_name()
                        && target.file.path() != old.file.path()
                        && !reached.arity_mismatch
                    {
                        // It was moved and rewritten, and this use was pointed at it.
                        continue;
                    } else {
                        (
                            reached.arity_mismatch || (is_renamed && is_callable),
                            format!("{reason}; this now reaches {}", anchor(target)).into(),
                        )
                    }
                }
            };
            self.add(is_proved, site, row.status.label(), reason);
        }
    }

    /// The imports of the changed files, those in them, and after a change of configuration all.
    fn imports(&mut self) {
        let Comparison { before, live, .. } = *self.comparison;
        let mut former: Vec<_> = self
            .comparison
            .changed_in(&before.graph)
            .flat_map(File::importers)
            .collect();
        if before
            .files
            .iter()
            .any(|file| live.languages().is_config(&file.path))
        {
            former.extend(before.graph.files().flat_map(File::imports));
        } else {
            former.extend(
                self.comparison
                    .changed_in(&before.graph)
                    .flat_map(File::imports),
            );
        }
        let unresolved: Rc<str> = "imports that no longer resolve".into();
        let outside: Rc<str> = "imports that were changed to a module outside the project".into();
        for import in former
            .into_iter()
            .filter(|import| import.site.verdict() != Verdict::Unknown)
        {
            let Some(site) = self.comparison.later_site(import.site) else {
                continue;
            };
            let has_left =
                site.verdict() == Verdict::External && import.site.verdict() != Verdict::External;
            if site.verdict() == Verdict::Unknown || has_left {
                let is_proved = !has_left
                    || before.file(site.file.path()).is_none()
                    || site.specifier() == import.site.specifier();
                let reason = if is_proved { &unresolved } else { &outside };
                self.add(
                    is_proved,
                    site,
                    "import",
                    self.move_of(import.target)
                        .unwrap_or_else(|| reason.clone()),
                );
            }
        }
    }

    fn argument_counts(&mut self) {
        let (comparison, live) = (self.comparison, self.comparison.live);
        let targets = comparison
            .rows
            .iter()
            .filter(|row| !matches!(row.status, Status::Removed | Status::Body));
        let incoming = targets
            .filter_map(|row| symbol_in(live, row.symbol))
            .flat_map(Symbol::incoming);
        for edge in incoming
            .chain(comparison.changed_in(live).flat_map(File::edges))
            .filter(|edge| edge.arity_mismatch)
        {
            let earlier = comparison.earlier_site(edge.site);
            if !earlier
                .is_some_and(|earlier| self.old.of(earlier).iter().any(|edge| edge.arity_mismatch))
            {
                let signature = Brief::new(edge.target, self.context).signature();
                let reason = format!(
                    "the arguments do not fit {}: {signature}",
                    anchor(edge.target)
                );
                self.add(true, edge.site, "arguments", reason.into());
            }
        }
    }

    /// Unresolved uses of a name that is gone: those that the edits wrote or moved, and those that
    /// never resolved.
    fn leftover_names(&mut self, rows: &[(&Row<'a>, Symbol<'a>)]) {
        let (comparison, mut by_name) = (self.comparison, FxHashMap::default());
        let is_gone = |row: &Row<'_>, old: Symbol<'_>| {
            row.status <= Status::Renamed && old.kind() != DeclKind::Constructor
        };
        for &(row, old) in rows.iter().filter(|(row, old)| is_gone(row, *old)) {
            let sites = by_name
                .entry(old.name())
                .or_insert_with(|| comparison.live.unknown_uses(old.name()));
            let reason = row.reason();
            let guess: Rc<str> = format!("{reason}; same name, receiver unknown").into();
            let users: FxHashSet<_> = old
                .incoming()
                .iter()
                .filter_map(|edge| comparison.later(listed_owner(edge.site)))
                .collect();
            for site in sites.extract_if(.., |site| site.could_mean(old)) {
                let is_new = comparison.earlier_site(site).is_none();
                if is_new && (!site.has_receiver() || users.contains(&listed_owner(site))) {
                    self.add(true, site, row.status.label(), reason.clone());
                } else if site.has_receiver() && (site.is_call() || !old.kind().is_function()) {
                    self.add(false, site, row.status.label(), guess.clone());
                }
            }
        }
        let reason: Rc<str> = "new imports that do not resolve".into();
        for site in comparison.changed_in(comparison.live).flat_map(File::sites) {
            if site.kind().is_import()
                && site.verdict() == Verdict::Unknown
                && comparison.earlier_site(site).is_none()
            {
                self.add(false, site, "import", reason.clone());
            }
        }
    }

    /// Names that mean nothing now though no symbol went away: an import or a re-export was
    /// dropped, or a call is misspelt.
    fn unbound_names(&mut self) {
        let Comparison { before, live, .. } = *self.comparison;
        let is_relinked = |file: &File<'a>| {
            let earlier = before.graph.file(file.path()).map(File::verdicts);
            !earlier.is_some_and(|earlier| std::ptr::eq(earlier, file.verdicts()))
        };
        let (lost, undeclared): (Rc<str>, Rc<str>) = (
            "names that are no longer imported or exported".into(),
            "new calls of names that nothing declares".into(),
        );
        let mut novel = FxHashMap::default();
        for file in live.files().filter(is_relinked) {
            let imported: FxHashSet<_> = file
                .sites()
                .filter(|site| site.kind().is_import())
                .map(Site::name)
                .collect();
            let is_outside = |site: &Site<'a>| match site.verdict() {
                Verdict::Unknown => true,
                Verdict::External => !site.has_receiver() && !imported.contains(site.name()),
                _ => false,
            };
            for site in file
                .sites()
                .filter(|site| site.is_use() && is_outside(site))
            {
                let (is_unknown, is_bare) =
                    (site.verdict() == Verdict::Unknown, !site.has_receiver());
                match self.comparison.earlier_site(site) {
                    Some(earlier) if earlier.verdict() == site.verdict() => {}
                    Some(earlier) => {
                        // A member is lost too when only its receiver's type is, which breaks
                        // nothing.
                        let target = self.old.of(earlier).first().map(|edge| edge.target);
                        let was_top_level = target.is_some_and(|target| target.parent().is_none());
                        if was_top_level || (is_bare && is_unknown) {
                            self.add(was_top_level && is_unknown, site, "unbound", lost.clone());
                        }
                    }
                    None if is_unknown && is_bare && site.is_call() => {
                        let name = site.name();
                        if *novel
                            .entry(name)
                            .or_insert_with(|| before.graph.unknown_uses(name).is_empty())
                        {
                            self.add(false, site, "unbound", undeclared.clone());
                        }
                    }
                    None => {}
                }
            }
        }
    }

    /// The types whose method was left out of step with the one that it overrode, or with those
    /// that override it.
    fn overrides(&mut self, row: &Row<'a>, old: Symbol<'a>) {
        let comparison = self.comparison;
        let Some(now) = comparison.later(old) else {
            return;
        };
        let arity = |method: Symbol<'_>| method.file.facts().params(method.decl).count();
        let as_base = old
            .overriders()
            .into_iter()
            .map(|overrider| (old, overrider));
        for (old_base, old_overrider) in
            as_base.chain(old.overridden().first().map(|&base| (base, old)))
        {
            let Some((base, overrider)) = comparison
                .later(old_base)
                .zip(comparison.later(old_overrider))
            else {
                continue;
            };
            let in_step = base.name() == overrider.name()
                && (arity(base) == arity(overrider) || arity(old_base) != arity(old_overrider));
            let is_heading =
                |site: &Site<'a>| matches!(site.kind(), UseKind::Extends | UseKind::Attaches);
            let heading = || {
                overrider
                    .parent()?
                    .sites()
                    .find(is_heading)
                    .or_else(|| overrider.sites().next())
            };
            if let Some(site) = (!in_step).then(heading).flatten() {
                let reason = match base == now {
                    true => format!("{}; these types override it as it was", row.reason()),
                    false => format!("{}; it no longer matches {}", row.reason(), anchor(base)),
                };
                self.add(false, site, "override", reason.into());
            }
        }
    }
}
