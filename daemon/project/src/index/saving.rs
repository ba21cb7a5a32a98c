//! Puts a snapshot on disk, some time after it was published and never while a query waits for it.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::session::{Board, Session};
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
        let mut board = self.board();
        board.save_due = None;
        let (snapshot, is_settled) = (self.snapshot(), board.sweep.is_some());
        drop(board);
        let (cache, began) = (&self.shared.cache, Instant::now());
        let losses = cache.losses();
        if !is_settled
            || (saved.files_revision == Some(snapshot.files_revision) && saved.losses == losses)
        {
            return Ok(());
        }
        let outcome = pool(self.shared.options.threads, true)?.install(|| {
            // The manifest goes first: on a full disk it fails before anything is parsed in vain.
            cache.save_manifest(&snapshot)?;
            let losses = cache.losses();
            if losses != saved.losses {
                self.store_missing_contents(&snapshot)?;
                // Pages of links may have been lost as well.
                cache.save_manifest(&snapshot)?;
            }
            Ok(losses)
        });
        let mut board = self.board();
        board.save_delay = SAVE_DELAY.max(50 * began.elapsed());
        let notice = outcome
            .as_ref()
            .err()
            .map(|error| format!("The index is current, but not saved. {error}"));
        if notice != board.storage_notice {
            notice.iter().for_each(|notice| log::error!("{notice}"));
            board.untold.extend(notice.clone());
            board.storage_notice = notice;
        }
        *saved = Saved {
            files_revision: Some(snapshot.files_revision),
            losses: outcome?,
        };
        Ok(())
    }

    /// Does at leisure what the first search would otherwise do.
    pub fn warm_up(&self) {
        if let Ok(pool) = pool(1, true) {
            let snapshot = self.snapshot();
            pool.install(|| snapshot.search.warm());
            pool.install(|| snapshot.read_small_files());
        }
    }

    pub fn save_due(&self) -> Option<Instant> {
        self.board().save_due
    }

    pub(super) fn schedule_save(&self, board: &mut Board) {
        if board.save_due.is_none() {
            let due = Instant::now() + board.save_delay.max(FIRST_SAVE_DELAY);
            (board.save_due, board.save_delay) = (Some(due), board.save_delay.max(SAVE_DELAY));
            self.shared.upkeep.schedule(due);
        }
    }

    pub(super) fn mark_saved(&self, snapshot: &Snapshot) {
        self.saved.lock().unwrap().files_revision = Some(snapshot.files_revision);
    }

    fn store_missing_contents(&self, snapshot: &Snapshot) -> Result<(), ProjectError> {
        let cache = &self.shared.cache;
        let indexed = snapshot.files().filter(|(_, file)| file.is_indexed());
        let indexed: Vec<_> = indexed
            .filter_map(|(path, file)| Some((path, file.hash?)))
            .collect();
        indexed
            .into_par_iter()
            .filter(|&(path, hash)| !cache.is_written(cache.key(path, hash)))
            .for_each(|(path, _)| {
                if let Ok((bytes, _)) = read_bytes(&self.root.join(path), MAX_FILE_BYTES) {
                    cache.load(
                        cache.key(path, ContentHash::of(&bytes)),
                        path,
                        &bytes,
                        false,
                    );
                    cache.write_if_full();
                }
            });
        cache.write_waiting()
    }
}
