//! What goes into the freshness barrier, and what comes out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::Snapshot;

/// How long a caller waits. The callbacks run on the caller's thread, a few times a second, and
/// only while it waits.
#[derive(Clone, Copy)]
pub struct Wait<'a> {
    pub deadline: Option<Instant>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
    /// The caller only looks on, as the page does. It registers no project, and leaves the
    /// [`View::notices`] for the next caller.
    pub is_observer: bool,
}

impl Wait<'static> {
    pub const FOREVER: Wait<'static> = Wait {
        deadline: None,
        progress: &|_| {},
        cancelled: &|| false,
        is_observer: false,
    };
}

/// Files read of those to read. `total` is 0 while the tree is being listed; `done` equals it while
/// calls are linked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// A snapshot, with how far it can be trusted.
#[derive(Clone)]
pub struct View {
    pub snapshot: Arc<Snapshot>,
    /// It holds every write that finished before the call. Otherwise "not found" means unknown.
    pub complete: bool,
    /// Files known to be missing from it or out of date in it. May be 0 in an incomplete view.
    pub pending_files: usize,
    /// The work that this call waited for, if any.
    pub refresh: Option<Refresh>,
    /// Sentences for the user, each given once: the cache was rebuilt, the disk is full.
    pub notices: Vec<String>,
}

impl View {
    /// A sentence that says why the view is incomplete, if it is.
    pub fn incompleteness(&self) -> Option<String> {
        let cause = match self.pending_files {
            _ if self.complete => return None,
            0 => "the files on disk are still being checked".to_owned(),
            1 => "1 file is still being indexed".to_owned(),
            pending => format!("{pending} files are still being indexed"),
        };
        Some(format!(
            "incomplete: {cause}, so what is missing here is unknown, not absent. Ask again \
             shortly."
        ))
    }
}

/// What bringing the index up to date took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refresh {
    /// Files compared with the disk.
    pub scanned: usize,
    /// Source files given to a parser. Content that the cache knows is not parsed again.
    pub parsed: usize,
    /// Files whose calls were linked.
    pub resolved: usize,
    pub deleted: usize,
    /// Source files that were skipped or only partly parsed.
    pub errors: usize,
    pub refresh_ms: u64,
}

impl Refresh {
    pub(crate) fn changed_anything(self) -> bool {
        self.parsed + self.resolved + self.deleted + self.errors > 0
    }

    pub(crate) fn add(&mut self, more: Refresh) {
        *self = self.combine(more, usize::saturating_add);
    }

    pub(crate) fn since(self, earlier: Refresh, elapsed: Duration) -> Refresh {
        Refresh {
            refresh_ms: elapsed.as_millis() as u64,
            ..self.combine(earlier, usize::saturating_sub)
        }
    }

    fn combine(self, other: Refresh, with: fn(usize, usize) -> usize) -> Refresh {
        Refresh {
            scanned: with(self.scanned, other.scanned),
            parsed: with(self.parsed, other.parsed),
            resolved: with(self.resolved, other.resolved),
            deleted: with(self.deleted, other.deleted),
            errors: with(self.errors, other.errors),
            refresh_ms: 0,
        }
    }
}
