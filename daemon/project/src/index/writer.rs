//! The one thread that changes a project's snapshot: it decides when a round runs and on which
//! paths, and publishes the outcome.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxHashMap;

use super::round::{Halt, Round};
use super::session::{Depth, Session};
use super::threads::{Pools, return_free_memory};
use crate::disk::stamp::since_1970;
use crate::disk::tree::{Dirty, Tree};
use crate::{Progress, ProjectError, Refresh, Snapshot};

/// With no caller waiting, events gather for four times as long as the last round took, within
/// these bounds.
const MIN_BATCH_DELAY: Duration = Duration::from_millis(30);
const MAX_BATCH_DELAY: Duration = Duration::from_secs(5);
/// After this long without work, a project gives back its threads.
const IDLE: Duration = Duration::from_secs(30);
/// A path that changes more often than this with no pause, as a log does, waits for a caller.
const MAX_UNASKED_READS: u32 = 3;
const PAUSE: Duration = Duration::from_secs(10);

pub(super) struct Writer<'a> {
    session: &'a Session,
    tree: Tree<'a>,
    pools: Pools,
    /// What the last round left. `None` before the first and after a failure.
    last_snapshot: Option<Arc<Snapshot>>,
    /// The paths that changed lately while no caller waited.
    streaks: FxHashMap<Arc<str>, Streak>,
    expects_manifest: bool,
}

/// Changes to one path with no [`PAUSE`] between them.
struct Streak {
    changes: u32,
    last_change: Instant,
}

impl<'a> Writer<'a> {
    pub fn new(session: &'a Session, expects_manifest: bool) -> Writer<'a> {
        let options = &session.shared.options;
        Writer {
            session,
            tree: Tree::new(
                &session.root,
                session.shared.cache.languages,
                options.max_files,
                &session.watcher,
                &session.stopped,
            ),
            pools: Pools::new(options.threads),
            last_snapshot: None,
            streaks: FxHashMap::default(),
            expects_manifest,
        }
    }

    pub fn run(mut self) {
        let mut batch_delay = MIN_BATCH_DELAY;
        while self.await_work(batch_delay) {
            let began = Instant::now();
            let is_first = self.last_snapshot.is_none();
            let request = self.begin_round();
            let mut work = Refresh::default();
            let outcome = self.run_round(request, &mut work);
            if self.session.is_stopped() {
                break;
            }
            self.end_round(outcome, work);
            batch_delay = (4 * began.elapsed()).clamp(MIN_BATCH_DELAY, MAX_BATCH_DELAY);
            if is_first || work.parsed + work.resolved > 0 {
                return_free_memory();
            }
        }
    }

    /// Returns at once for a caller, and after `batch_delay` for events alone. False when the
    /// session has stopped.
    fn await_work(&mut self, batch_delay: Duration) -> bool {
        let session = self.session;
        let watcher = &session.watcher;
        let idle_at = Instant::now() + IDLE;
        let mut batch_due = None;
        // After a failure only a caller starts a round, which is then a sweep in any case.
        let heeds_events = self.last_snapshot.is_some();
        while !session.is_stopped() {
            let now = Instant::now();
            if session.state().request.is_some() || batch_due.is_some_and(|due| now >= due) {
                return true;
            }
            if heeds_events && batch_due.is_none() && watcher.has_events() {
                batch_due = Some(now + batch_delay);
            }
            let until_idle = idle_at.checked_duration_since(now);
            if until_idle.is_none() {
                self.pools.release();
                watcher.rest();
            }
            match batch_due {
                Some(due) => watcher.wait(false, Some(due - now)),
                None => watcher.wait(heeds_events, until_idle),
            }
        }
        false
    }

    /// Returns what callers have asked of this round, if any wait for it.
    fn begin_round(&self) -> Option<Depth> {
        let mut state = self.session.state();
        state.rounds_started += 1;
        state.request.take()
    }

    fn run_round(
        &mut self,
        request: Option<Depth>,
        work: &mut Refresh,
    ) -> Result<Arc<Snapshot>, ProjectError> {
        let session = self.session;
        let mut dirty = self.take_dirty(request)?;
        if dirty.is_empty()
            && let Some(unchanged) = &self.last_snapshot
            && unchanged.libraries.are_current(&session.root)
        {
            return Ok(unchanged.clone());
        }
        loop {
            let round = Round {
                session,
                last_snapshot: self.last_snapshot.clone(),
                is_rebuild: request == Some(Depth::Rebuild),
                expects_manifest: std::mem::take(&mut self.expects_manifest),
                work,
            };
            let run = || round.run(&mut self.tree, &mut self.pools, &dirty);
            match catch_unwind(AssertUnwindSafe(run)) {
                Ok(Ok(snapshot)) => return Ok(snapshot),
                Ok(Err(Halt::Failed(error))) => return Err(error),
                Ok(Err(Halt::Stuck)) => {
                    self.pools.release();
                    dirty.insert("".into());
                }
                Err(_panic) => {
                    // The saved state may be what caused it.
                    let _ = session.shared.cache.remove_manifest(&session.root);
                    let cause = "fgd met a fault of its own".to_owned();
                    return Err(ProjectError::Internal(cause));
                }
            }
        }
    }

    /// The paths that this round looks at.
    fn take_dirty(&mut self, request: Option<Depth>) -> Result<Dirty, ProjectError> {
        let session = self.session;
        let events = session.watcher.take();
        session.state().overflows += u64::from(events.overflowed);
        let mut dirty = events.dirty;
        let snapshot = session.snapshot();
        let wants_sweep = match request {
            None => {
                let mut postponed = self.postpone_restless(&mut dirty);
                snapshot.stale_paths.lock().unwrap().append(&mut postponed);
                false
            }
            Some(depth) => {
                dirty.append(&mut snapshot.stale_paths.lock().unwrap());
                depth > Depth::Current || self.needs_sweep()
            }
        };
        if wants_sweep || events.overflowed || self.last_snapshot.is_none() {
            dirty.insert("".into());
        } else if request.is_some() && session.watcher.distrust().is_some() {
            // A file that another program had locked may be readable now, with the same stamp.
            dirty.extend(snapshot.unreadable_files().iter().cloned());
            let polled = self.pools.for_edits()?.install(|| self.tree.poll(&dirty));
            dirty = polled.unwrap_or_else(|| Dirty::from(["".into()]));
        }
        Ok(dirty)
    }

    fn needs_sweep(&self) -> bool {
        let session = self.session;
        let max_age = session.shared.options.sweep_interval;
        let last = self.tree.last_sweep();
        last.is_none_or(|sweep| !sweep.holds_after_asking_git(&session.root, max_age))
    }

    /// Takes out of `dirty` the paths that keep changing. Reading them for no one is wasted work.
    fn postpone_restless(&mut self, dirty: &mut Dirty) -> Dirty {
        let now = Instant::now();
        let streaks = &mut self.streaks;
        streaks.retain(|_, streak| now - streak.last_change < PAUSE);
        let is_restless = |path: &Arc<str>| {
            let changes = streaks.get(path).map_or(0, |streak| streak.changes) + 1;
            let streak = Streak {
                changes,
                last_change: now,
            };
            streaks.insert(path.clone(), streak);
            // An event on the root itself may be its deletion.
            changes > MAX_UNASKED_READS && !path.is_empty()
        };
        dirty.extract_if(.., is_restless).collect()
    }

    fn end_round(&mut self, outcome: Result<Arc<Snapshot>, ProjectError>, work: Refresh) {
        let session = self.session;
        let earlier = std::mem::replace(&mut self.last_snapshot, outcome.as_ref().ok().cloned());
        let (snapshot, sweep) = match &outcome {
            Ok(snapshot) => {
                session.keep_baseline(snapshot);
                (snapshot.clone(), self.tree.last_sweep())
            }
            Err(error) => {
                log::warn!("{error}");
                self.tree.clear();
                (session.empty_snapshot(), None)
            }
        };
        let has_new_files =
            earlier.as_ref().map(|earlier| earlier.files_revision) != Some(snapshot.files_revision);
        let has_new_generation =
            earlier.as_ref().map(|earlier| earlier.generation) != Some(snapshot.generation);
        let notice = new_notice(earlier.as_deref(), &snapshot);

        let mut state = session.state();
        let outdated = session.published.swap(snapshot);
        if has_new_generation {
            state.updated_at = Some(since_1970(Ok(SystemTime::now())).as_secs());
        }
        state.pending_notices.extend(notice);
        state.sweep = sweep;
        state.error = outcome.err();
        state.work.add(work);
        state.progress = Progress::default();
        state.pending_files = 0;
        state.wants_partial = false;
        state.rounds_ended = state.rounds_started;
        match state.error {
            None if has_new_files => session.schedule_save(&mut state),
            // Upkeep unloads a project whose folder is gone.
            Some(ProjectError::Missing(_)) => session.shared.upkeep.schedule(Instant::now()),
            _ => {}
        }
        drop(state);
        session.state_changed.notify_all();
        // Freeing the old snapshot can take a while, so it comes last.
        drop((outdated, earlier));
    }
}

/// The notice of hidden repositories, unless the earlier snapshot had the same.
fn new_notice(earlier: Option<&Snapshot>, snapshot: &Snapshot) -> Option<String> {
    let Some(earlier) = earlier else {
        return snapshot.hidden_repositories_notice();
    };
    if Arc::ptr_eq(&earlier.unindexed.omissions, &snapshot.unindexed.omissions) {
        return None;
    }
    let notice = snapshot.hidden_repositories_notice()?;
    (earlier.hidden_repositories_notice().as_ref() != Some(&notice)).then_some(notice)
}
