//! How a file is tied to the leading hits. The code that does the work often shares fewer words
//! with a question than the code that calls it.

use fgd_graph::File;

use super::shortlist::Shortlist;

const LEADING_FILES: usize = 5;

/// Each leading file adds its rough score as a share of the best.
#[derive(Default)]
pub(super) struct Links {
    /// The best passage of a leading file uses it.
    pub called_by_hits: f32,
    pub used_by_hits: f32,
    pub uses_hits: f32,
}

impl Shortlist<'_, '_> {
    pub fn add_links(&mut self) {
        let sources: Vec<_> = self
            .files
            .iter()
            .map(|file| self.graph.file(file.path))
            .collect();
        let used_by = |source: &Option<File<'_>>| {
            let mut used: Vec<_> = source
                .iter()
                .flat_map(|file| file.targets())
                .map(|(symbol, _)| symbol.file)
                .collect();
            used.dedup();
            used
        };
        let used: Vec<_> = sources.iter().map(used_by).collect();
        for leader in 0..LEADING_FILES.min(self.files.len()) {
            let Some(leading) = sources[leader] else {
                continue;
            };
            let share = self.files[leader].rough / self.files[0].rough.max(f32::MIN_POSITIVE);
            let best_symbol = self
                .places(&self.files[leader])
                .first()
                .and_then(|place| place.symbol);
            let calls = best_symbol.iter().flat_map(|symbol| symbol.outgoing());
            let called: Vec<_> = calls.map(|edge| edge.target.file.id()).collect();
            for (position, file) in self.files.iter_mut().enumerate() {
                let Some(source) = sources[position] else {
                    continue;
                };
                if position == leader {
                    continue;
                }
                let share_if = |holds: bool| if holds { share } else { 0.0 };
                file.links.called_by_hits += share_if(called.contains(&source.id()));
                file.links.used_by_hits += share_if(used[leader].contains(&source.id()));
                file.links.uses_hits += share_if(used[position].contains(&leading.id()));
            }
        }
    }
}
