//! Recent answers from a model. The local backend is faster than a cache would be worth.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use fgd_toolkit::Context;
use fgd_toolkit::catalogue::FastContextSearch;

use crate::options::{CacheLimits, Options};
use crate::report::{Findings, ModelRun};

type Cached = (Findings, ModelRun);

/// Oldest first.
#[derive(Default)]
pub(crate) struct Cache(Mutex<VecDeque<(String, Instant, Cached)>>);

/// Everything that an answer depends on. Any change to the project changes its generation.
pub(crate) fn key(context: &Context<'_>, request: &FastContextSearch, options: &Options) -> String {
    let project = (
        context.project.root(),
        context.subfolder,
        context.snapshot().generation,
    );
    let backend = (
        options.backend_name(),
        options.base_url.as_str(),
        &options.model,
        options.limits,
    );
    format!("{project:?} {backend:?} {request:?}")
}

impl Cache {
    pub fn get(&self, key: &str, limits: CacheLimits) -> Option<Cached> {
        let entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = entries
            .iter()
            .rfind(|(known, stored, _)| known == key && stored.elapsed() < limits.lifetime);
        found.map(|(.., answer)| answer.clone())
    }

    pub fn put(&self, key: String, answer: Cached, limits: CacheLimits) {
        if limits.lifetime.is_zero() {
            return;
        }
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|(known, ..)| *known != key);
        entries.push_back((key, Instant::now(), answer));
        let excess = entries.len().saturating_sub(limits.entries);
        entries.drain(..excess);
    }
}
