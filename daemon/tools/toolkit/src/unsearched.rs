//! The files that a search had to leave out.

use serde::Serialize;

use crate::text::joined;
use crate::{Context, Document, line};

const MOST_NAMED: usize = 3;

#[derive(Clone, Serialize)]
pub struct Unsearched {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    too_large: Vec<String>,
}

impl Unsearched {
    pub fn of(context: &Context<'_>) -> Unsearched {
        let snapshot = context.snapshot();
        let whole_project = snapshot.memo(|| {
            let paths = snapshot
                .too_large()
                .filter(|path| fgd_search::is_searchable(path));
            Unsearched {
                too_large: paths.map(str::to_owned).collect(),
            }
        });
        let mut unsearched = Unsearched::clone(&whole_project);
        unsearched.too_large.retain(|path| context.in_scope(path));
        unsearched
    }

    pub fn write(&self, out: &mut Document) {
        let named = joined(self.too_large.iter().take(MOST_NAMED));
        match self.too_large.len() {
            0 => {}
            1..=MOST_NAMED => line!(out, "skipped as too large: {named}"),
            count => line!(
                out,
                "skipped as too large: {named} and {} more",
                count - MOST_NAMED
            ),
        }
    }
}
