//! Each use that reached a symbol in the old graph is looked at again in the live one.

use std::rc::Rc;

use fgd_diff::{Row, Status};
use fgd_facts::{DeclKind, FileId, Flags, UseId, UseKind};
use fgd_graph::{Edge, File, LinkRole, Site, Symbol, Verdict};
use fgd_toolkit::{Context, Mention, ToolError, anchor};
use rustc_hash::FxHashMap;

use super::doubts::Doubts;
use super::{Certainty, Finding, Findings};
use crate::comparison::{Comparison, listed_owner};

pub(super) struct Search<'s, 'a> {
    pub comparison: &'s Comparison<'a>,
    pub context: &'a Context<'a>,
    pub doubts: Doubts<'s, 'a>,
    pub live_edges: EdgesBySite<'a>,
    pub old_edges: EdgesBySite<'a>,
    findings: Findings<'a>,
    /// Each new path, by the old one.
    moved_files: FxHashMap<&'a str, &'a str>,
}

/// A symbol that others may no longer be able to use as they did.
#[derive(Clone, Copy)]
pub(super) struct Altered<'a> {
    pub row: Row<'a>,
    pub old: Symbol<'a>,
}

impl<'a> Findings<'a> {
    pub fn of(
        comparison: &Comparison<'a>,
        context: &'a Context<'a>,
    ) -> Result<Findings<'a>, ToolError> {
        let mut findings = Findings::in_graph(comparison, context)?;
        if comparison.before.ends_at_present() {
            let mut altered = altered_symbols(comparison);
            altered.retain(|symbol| can_be_named_elsewhere(symbol.old));
            findings.add_leftovers(altered.iter().map(|symbol| symbol.row), context)?;
        }
        Ok(findings)
    }

    /// The findings without the search of the project's text for old names.
    pub fn in_graph(
        comparison: &Comparison<'a>,
        context: &'a Context<'a>,
    ) -> Result<Findings<'a>, ToolError> {
        if !comparison.before.ends_at_present() {
            return Ok(Findings::default());
        }
        let mut search = Search {
            comparison,
            context,
            doubts: Doubts::new(comparison, context),
            live_edges: EdgesBySite::default(),
            old_edges: EdgesBySite::default(),
            findings: Findings::default(),
            moved_files: comparison.pairing.renamed_files().collect(),
        };
        let altered = altered_symbols(comparison);

        // The order matters, since the first finding on a use stands.
        for &symbol in &altered {
            context.check_cancelled()?;
            search.former_uses(symbol);
        }
        search.former_imports();
        search.argument_counts();
        search.leftover_names(&altered);
        search.lost_framework_edges();
        search.new_imports();
        search.unbound_names();
        for &method in altered
            .iter()
            .filter(|symbol| symbol.old.kind() == DeclKind::Method)
        {
            search.overrides(method);
        }
        Ok(search.findings.sorted())
    }
}

impl<'a> Search<'_, 'a> {
    pub fn add(
        &mut self,
        certainty: Certainty,
        site: Site<'a>,
        problem: &'static str,
        reason: impl Into<Rc<str>>,
    ) {
        let mention = Mention::new(site, self.context);
        self.findings.add(
            certainty,
            Finding {
                mention,
                problem,
                reason: reason.into(),
            },
        );
    }

    /// What happened to a file of the old graph, if it was moved.
    pub fn move_of(&self, file: File<'a>) -> Option<String> {
        let new_path = self.moved_files.get(file.path())?;
        Some(format!("{} was moved to {new_path}", file.path()))
    }

    fn former_uses(&mut self, symbol: Altered<'a>) {
        let Altered { row, old } = symbol;
        let file_move = if row.went_with_its_file {
            self.move_of(old.file)
        } else {
            None
        };
        let edges = old.incoming();
        for edge in edges.into_iter().filter(|edge| edge.framework.is_none()) {
            let Some(site) = self.comparison.later_site(edge.site) else {
                continue;
            };
            let Some((certainty, remark)) = self.judge(symbol, edge, site) else {
                continue;
            };
            // Mending the imports of a moved file mends the rest, so they get a heading of their
            // own.
            let reason = match &file_move {
                Some(file_move) if site.is_use() => format!("{file_move}; other uses{remark}"),
                Some(file_move) => format!("{file_move}{remark}"),
                None => format!("{}{remark}", row.reason()),
            };
            self.add(certainty, site, row.status.label(), reason);
        }
    }

    /// Whether `site`, which was the use of `edge`, is broken now, and what to add to the reason.
    /// None when it is sound.
    fn judge(
        &mut self,
        symbol: Altered<'a>,
        edge: Edge<'a>,
        site: Site<'a>,
    ) -> Option<(Certainty, String)> {
        let Altered { row, old } = symbol;
        let now = self.comparison.later(old);
        let reached = self.live_edges.of(site).to_vec();
        if reached.iter().any(|edge| Some(edge.target) == now) {
            return None;
        }
        let is_lost = site.verdict() == Verdict::Unknown
            // A prototype with no definition.
            || (site.verdict() == Verdict::Value && site.kind() == UseKind::Declares);
        if !is_lost && edge.role == LinkRole::Implied {
            return None;
        }
        if row.status == Status::Signature {
            // A use that reaches another overload has its arguments counted later.
            let is_misfit = now.is_some_and(|now| !site.suits(now));
            if !reached.is_empty() || !(is_lost || is_misfit) {
                return None;
            }
            let is_proved = is_lost && is_misfit && !self.doubts.about_use(old, edge.site, site);
            return Some((Certainty::proved_if(is_proved), String::new()));
        }
        if let Some(&other) = reached.first() {
            return self.judge_redirected(old, other);
        }
        if self.doubts.is_imported_from_outside(site) {
            // `from util import slugify` became `from django.utils.text import slugify`.
            return None;
        }
        let looks_broken = match site.verdict() {
            _ if is_lost => true,
            // A local of that name has taken over.
            Verdict::Value if !site.has_receiver() => return None,
            // A module that is gone looks like a dependency, and a name that is gone like one that
            // a library supplies. A rename gives no reason to think that it does.
            Verdict::External => {
                let was_renamed = row.status == Status::Renamed && !may_override_a_library(old);
                was_renamed || self.doubts.has_broken_import(edge.site.file, old.file)
            }
            _ => false,
        };
        let is_doubted = || match row.status {
            Status::Renamed => self.doubts.about_use_of_renamed(old, edge.site, site),
            _ => self.doubts.about_use(old, edge.site, site),
        };
        let is_proved = looks_broken && edge.role != LinkRole::Candidate && !is_doubted();
        Some((Certainty::proved_if(is_proved), String::new()))
    }

    /// For a use that reaches another symbol of the project now.
    fn judge_redirected(&self, old: Symbol<'a>, edge: Edge<'a>) -> Option<(Certainty, String)> {
        let target = edge.target;
        if target.flags().contains(Flags::STUB) && !old.flags().contains(Flags::STUB) {
            // Only its prototype is left, though the definition may be where fgd cannot see it.
            return Some((
                Certainty::proved_if(!self.doubts.about_definition(old)),
                String::new(),
            ));
        }
        let is_replacement = target.qualified_name() == old.qualified_name();
        if is_replacement && !edge.arity_mismatch {
            // It was moved and rewritten, or one overload took over from another.
            return None;
        }
        let is_proved = edge.arity_mismatch && !self.doubts.about_arguments(edge, None);
        Some((
            Certainty::proved_if(is_proved),
            format!("; this now reaches {}", anchor(target)),
        ))
    }

    /// Unresolved uses of a name that is gone: those that the edits wrote or moved, and those that
    /// never resolved.
    fn leftover_names(&mut self, altered: &[Altered<'a>]) {
        let comparison = self.comparison;
        let mut unclaimed = FxHashMap::default();
        for &Altered { row, old } in altered {
            if row.status > Status::Renamed || old.kind() == DeclKind::Constructor {
                continue;
            }
            let sites = unclaimed
                .entry(old.name())
                .or_insert_with(|| comparison.live.unknown_uses(old.name()));
            let former_uses = old.incoming();
            for site in sites.extract_if(.., |site| site.could_mean(old)) {
                // One more `cart.total()` in a function that had one already.
                let is_like = |former: &Site<'a>| {
                    comparison.later(listed_owner(*former)) == Some(listed_owner(site))
                        && former.written() == site.written()
                };
                let model = former_uses.iter().map(|edge| edge.site).find(is_like);
                let is_new = comparison.earlier_site(site).is_none();
                let is_proved = is_new
                    && match model {
                        Some(model) => !self.doubts.about_use(old, model, site),
                        None => {
                            !site.has_receiver()
                                && old.parent().is_none()
                                && !self.doubts.about_bare_name(old, site)
                        }
                    };
                let remark = if !is_proved && site.has_receiver() {
                    "; same name, receiver unknown"
                } else {
                    ""
                };
                self.add(
                    Certainty::proved_if(is_proved),
                    site,
                    row.status.label(),
                    format!("{}{remark}", row.reason()),
                );
            }
        }
    }
}

fn altered_symbols<'a>(comparison: &Comparison<'a>) -> Vec<Altered<'a>> {
    let rows = comparison.rows.iter();
    let rows = rows.filter(|row| row.status < Status::Body);
    let with_symbol = |&row| {
        let old = comparison.old_symbol(&row)?;
        Some(Altered { row, old })
    };
    rows.filter_map(with_symbol).collect()
}

/// Nothing refers to a test, nor from outside to what a function declares.
fn can_be_named_elsewhere(symbol: Symbol<'_>) -> bool {
    let is_local = symbol
        .parent()
        .is_some_and(|outer| outer.kind().is_function());
    !is_local && !symbol.flags().contains(Flags::TEST)
}

/// A method that calls its own name may be extending a library's: `super().save()`.
pub(super) fn may_override_a_library(method: Symbol<'_>) -> bool {
    method
        .sites()
        .any(|site| site.name() == method.name() && site.verdict() != Verdict::Resolved)
}

/// One graph's edges by their use, read a file at a time.
#[derive(Default)]
pub(super) struct EdgesBySite<'a>(FxHashMap<FileId, FxHashMap<UseId, Vec<Edge<'a>>>>);

impl<'a> EdgesBySite<'a> {
    pub fn of(&mut self, site: Site<'a>) -> &[Edge<'a>] {
        let by_site = self.0.entry(site.file.id()).or_insert_with(|| {
            let mut by_site: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for edge in site.file.edges() {
                by_site.entry(edge.site.id).or_default().push(edge);
            }
            by_site
        });
        by_site.get(&site.id).map_or(&[], Vec::as_slice)
    }
}
