//! Where the search for tests starts after an edit.

use fgd_diff::Status;
use fgd_facts::path;
use fgd_graph::{File, Symbol};
use fgd_toolkit::Starts;
use rustc_hash::FxHashSet;

use crate::comparison::Comparison;
use crate::findings::Findings;

/// Changes to files with these extensions fail no test.
const PROSE: [&str; 4] = ["md", "rst", "adoc", "markdown"];

pub fn starts<'a>(comparison: &Comparison<'a>, findings: &Findings<'a>) -> Starts<'a> {
    let mut starts = Starts::default();
    for row in &comparison.rows {
        let Some(symbol) = comparison.live_symbol(row) else {
            continue;
        };
        starts.edited.push(symbol);
        if row.status == Status::Added {
            starts.added.insert(symbol);
        }
    }
    starts.broken = Vec::from_iter(findings.broken.iter().map(|it| it.site().owner()));
    starts.suspect = Vec::from_iter(findings.suspect.iter().map(|it| it.site().owner()));
    let gone = comparison
        .rows
        .iter()
        .filter(|row| row.status <= Status::Moved);
    for old in gone.filter_map(|row| comparison.old_symbol(row)) {
        starts
            .shrunk_files
            .extend(comparison.live.file(old.file.path()));
        // Its users may reach something else now, such as an inherited method.
        let uses = old.incoming().into_iter().filter(|edge| edge.site.is_use());
        starts
            .suspect
            .extend(uses.filter_map(|edge| comparison.later(edge.site.owner())));
    }
    for file in comparison.changed_in(comparison.live) {
        if let Some(earlier) = comparison.before.graph.file(file.path()) {
            starts.suspect.extend(users_of_rebound_names(earlier, file));
        }
    }
    let paths = comparison.before.files.iter();
    let paths = paths.map(|file| file.path.as_str());
    let is_other = |path: &&str| {
        comparison.live.file(path).is_none()
            && comparison.before.graph.file(path).is_none()
            && !PROSE.contains(&path::extension(path))
    };
    starts.other_files = paths.filter(is_other).collect();
    starts
}

/// When `import v1.Cart` becomes `import v2.Cart`, the code that says `Cart` changes with it.
fn users_of_rebound_names<'a>(earlier: File<'a>, file: File<'a>) -> Vec<Symbol<'a>> {
    let imports = |file: File<'a>| -> FxHashSet<_> {
        let sites = file.sites().filter(|site| site.kind().is_import());
        sites.map(|site| (site.name(), site.specifier())).collect()
    };
    let present = imports(file);
    let dropped: FxHashSet<_> = imports(earlier)
        .difference(&present)
        .map(|it| it.0)
        .collect();
    let uses = file
        .sites()
        .filter(|site| site.is_use() && !site.has_receiver());
    let rebound = uses.filter(|site| dropped.contains(site.name()));
    rebound.map(|site| site.owner()).collect()
}
