//! Where the search for tests starts after an edit.

use fgd_diff::Status;
use fgd_facts::path;
use fgd_toolkit::Starts;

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
