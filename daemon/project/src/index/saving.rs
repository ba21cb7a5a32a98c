//! Puts a snapshot on disk, some time after it was published and never while a query waits for it.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::session::{Session, SessionState};
use super::threads::pool;
use crate::disk::text::read_bytes;
use crate::{ContentHash, MAX_FILE_BYTES, ProjectError, Snapshot};

const FIRST_SAVE_DELAY: Duration = Duration::from_millis(500);
/// Later saves wait at least this long, and fifty times as long as the last one took.
const SAVE_DELAY: Duration = Duration::from_secs(10);

pub(super) struct Saved {
    files_revision: Option<u64>,
    /// The cache's count of losses when all of this project's contents were last known to be in it.
    losses: u64,
}

impl Saved {
    pub fn new(losses: u64) -> Saved {
        Saved {
            files_revision: None,
            losses,
        }
    }
}

impl Session {
    /// Saves the published snapshot, unless that is done or no round has succeeded.
    pub fn save(&self) -> Result<(), ProjectError> {
        let mut saved = self.saved.lock().unwrap();
        let mut state = self.state();
        state.save_due = None;
        let snapshot = self.snapshot();
        let has_succeeded = state.sweep.is_some();
        drop(state);
        let losses = self.shared.cache.losses();
        let files_revision = Some(snapshot.files_revision);
        if !has_succeeded || (saved.files_revision == files_revision && saved.losses == losses) {
            return Ok(());
        }
        let began = Instant::now();
        let workers = pool(self.shared.options.threads, true)?;
        let outcome = workers.install(|| self.write_to_cache(&snapshot, saved.losses));
        self.state().save_delay = SAVE_DELAY.max(50 * began.elapsed());
        self.report_storage(outcome.as_ref().err());
        *saved = Saved {
            files_revision,
            losses: outcome?,
        };
        Ok(())
    }

    /// Returns the cache's count of losses, as of which the snapshot is whole in it.
    fn write_to_cache(&self, snapshot: &Snapshot, known_losses: u64) -> Result<u64, ProjectError> {
        let cache = &self.shared.cache;
        // The manifest goes first: on a full disk it fails before anything is parsed in vain.
        cache.save_manifest(snapshot)?;
        let losses = cache.losses();
        if losses != known_losses {
            self.store_missing_contents(snapshot)?;
            // Pages of links may have been lost as well.
            cache.save_manifest(snapshot)?;
        }
        Ok(losses)
    }

    /// Tells the user of each new failure once.
    fn report_storage(&self, failure: Option<&ProjectError>) {
        let notice = failure.map(|error| format!("The index is current, but not saved. {error}"));
        let mut state = self.state();
        if notice != state.storage_notice
            && let Some(notice) = &notice
        {
            log::error!("{notice}");
            state.pending_notices.push(notice.clone());
        }
        state.storage_notice = notice;
    }

    /// Does at leisure what the first search would otherwise do.
    pub fn warm_up(&self) {
        let snapshot = self.snapshot();
        if let Ok(pool) = pool(1, true) {
            pool.install(|| snapshot.search.warm());
            pool.install(|| snapshot.read_small_files());
        }
    }

    pub fn save_due(&self) -> Option<Instant> {
        self.state().save_due
    }

    pub(super) fn schedule_save(&self, state: &mut SessionState) {
        if state.save_due.is_none() {
            let due = Instant::now() + state.save_delay.max(FIRST_SAVE_DELAY);
            state.save_due = Some(due);
            state.save_delay = state.save_delay.max(SAVE_DELAY);
            self.shared.upkeep.schedule(due);
        }
    }

    pub(super) fn mark_saved(&self, snapshot: &Snapshot) {
        self.saved.lock().unwrap().files_revision = Some(snapshot.files_revision);
    }

    fn store_missing_contents(&self, snapshot: &Snapshot) -> Result<(), ProjectError> {
        let cache = &self.shared.cache;
        let indexed: Vec<_> = snapshot
            .files()
            .filter(|(_, file)| file.is_indexed())
            .filter_map(|(path, file)| Some((path, file.hash?)))
            .collect();
        indexed.into_par_iter().for_each(|(path, hash)| {
            if !cache.is_written(cache.key(path, hash))
                && let Ok((bytes, _)) = read_bytes(&self.root.join(path), MAX_FILE_BYTES)
            {
                let key = cache.key(path, ContentHash::of(&bytes));
                cache.load(key, path, &bytes, false);
                cache.write_if_full();
            }
        });
        snapshot.libraries.store_missing(cache);
        cache.write_waiting()
    }
}
