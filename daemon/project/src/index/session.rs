//! A loaded project: what its callers and its one writer share, and the freshness barrier between
//! them.
//!
//! The writer works in numbered rounds. A round takes in everything that happened before it began,
//! so a caller that cannot prove the snapshot current waits for the next round to begin and end.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use arc_swap::ArcSwap;

use super::saving::Saved;
use super::writer::Writer;
use crate::disk::sweep::Sweep;
use crate::disk::watch::Watcher;
use crate::memos::Memos;
use crate::projects::Shared;
use crate::status::module_problems;
use crate::{
    Freshness, Problem, Progress, ProjectError, Refresh, Snapshot, State, Status, View, Wait,
};

/// How often a waiting caller reports progress and looks for cancellation.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
const LISTED_PROBLEMS: usize = 1000;

pub(crate) struct Session {
    pub(super) root: Arc<Path>,
    pub(super) shared: Arc<Shared>,
    pub(super) watcher: Watcher,
    pub(super) published: ArcSwap<Snapshot>,
    /// See [`crate::Project::baseline`].
    pub(super) baseline: OnceLock<Arc<Snapshot>>,
    /// See [`crate::Project::memo`].
    pub(crate) memos: Memos,
    pub(super) stopped: AtomicBool,
    pub(super) saved: Mutex<Saved>,
    state: Mutex<SessionState>,
    pub(super) state_changed: Condvar,
}

/// How thoroughly a caller wants the disk looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// As far as needed for a current snapshot.
    Current,
    Sweep,
    /// Parse and link everything again.
    Rebuild,
}

/// What callers, the writer and upkeep tell each other, under one lock.
#[derive(Default)]
pub(super) struct SessionState {
    pub rounds_started: u64,
    pub rounds_ended: u64,
    /// What callers have asked of the next round.
    pub request: Option<Depth>,
    /// A caller's deadline is near, and it would take an incomplete snapshot.
    pub wants_partial: bool,
    /// The project has been listed once, and was within the limit on files.
    pub is_listed: bool,
    /// `None` before the first round has succeeded, and after one has failed.
    pub sweep: Option<Arc<Sweep>>,
    /// Why the last round failed.
    pub error: Option<ProjectError>,
    pub progress: Progress,
    /// Files that the running round has yet to publish.
    pub pending_files: usize,
    /// The work of all rounds so far.
    pub work: Refresh,
    pub overflows: u64,
    /// In seconds since 1970.
    pub updated_at: Option<u64>,
    pub save_due: Option<Instant>,
    /// How long after a change the next save is due.
    pub save_delay: Duration,
    pub rebuild_notice: Option<String>,
    pub storage_notice: Option<String>,
    /// Notices that no answer has carried yet.
    pub pending_notices: Vec<String>,
}

impl SessionState {
    fn summary(&self) -> State {
        if self.progress.total > 0 {
            State::Indexing
        } else if self.error.is_some() {
            State::Failed
        } else if self.sweep.is_none() {
            State::Indexing
        } else {
            State::Ready
        }
    }
}

impl Session {
    /// Starts the writer, whose first round restores or builds the index.
    pub fn start(
        root: &Path,
        shared: &Arc<Shared>,
        expects_manifest: bool,
    ) -> Result<Arc<Session>, ProjectError> {
        let internal = |error: std::io::Error| ProjectError::Internal(error.to_string());
        let session = Arc::new(Session {
            root: root.into(),
            shared: shared.clone(),
            watcher: Watcher::new(root, &shared.options).map_err(internal)?,
            published: ArcSwap::from_pointee(Snapshot::empty(root, shared.cache.languages)),
            baseline: OnceLock::new(),
            memos: Memos::default(),
            stopped: AtomicBool::new(false),
            saved: Mutex::new(Saved::new(shared.cache.losses())),
            state: Mutex::new(SessionState {
                request: Some(Depth::Current),
                ..SessionState::default()
            }),
            state_changed: Condvar::new(),
        });
        let for_writer = session.clone();
        std::thread::Builder::new()
            .name("fgd-writer".to_owned())
            .spawn(move || Writer::new(&for_writer, expects_manifest).run())
            .map_err(internal)?;
        Ok(session)
    }

    /// The writer ends soon after, and waiting callers get [`ProjectError::Closed`].
    pub fn stop(&self) {
        // With the lock held, no caller is between its check and its wait.
        let _state = self.state();
        self.stopped.store(true, Ordering::Relaxed);
        self.watcher.wake();
        self.state_changed.notify_all();
    }

    /// The freshness barrier.
    pub fn view(&self, depth: Depth, wait: &Wait<'_>) -> Result<View, ProjectError> {
        let mut state = self.state();
        if depth == Depth::Current && self.is_current(&state) {
            return Ok(self.current_view(&mut state, wait));
        }
        state.request = state.request.max(Some(depth));
        self.watcher.wake();
        let arrived = Instant::now();
        let work_before = state.work;
        let next_round = state.rounds_started + 1;

        let mut state = self.await_round(state, next_round, wait)?;
        if state.rounds_ended < next_round {
            return Ok(View {
                complete: false,
                pending_files: state.pending_files,
                ..self.current_view(&mut state, wait)
            });
        }
        if let Some(error) = &state.error {
            return Err(error.clone());
        }
        let refresh = state.work.since(work_before, arrived.elapsed());
        let is_worth_telling = depth > Depth::Current || refresh.changed_anything();
        Ok(View {
            refresh: is_worth_telling.then_some(refresh),
            ..self.current_view(&mut state, wait)
        })
    }

    /// Returns when `round` has ended or the caller's deadline has passed.
    fn await_round<'a>(
        &'a self,
        mut state: MutexGuard<'a, SessionState>,
        round: u64,
        wait: &Wait<'_>,
    ) -> Result<MutexGuard<'a, SessionState>, ProjectError> {
        let arrived = Instant::now();
        let mut next_report = arrived + REPORT_INTERVAL;
        // Linking what has been read takes time too, so it is asked for halfway to the deadline.
        let halfway = |deadline: Instant| arrived + deadline.saturating_duration_since(arrived) / 2;
        let mut ask_for_partial = wait.deadline.map(halfway);
        while state.rounds_ended < round {
            let now = Instant::now();
            if self.is_stopped() {
                return Err(ProjectError::Closed);
            }
            if ask_for_partial.is_some_and(|due| now >= due) {
                ask_for_partial = None;
                state.wants_partial = true;
            }
            if wait.deadline.is_some_and(|deadline| now >= deadline) {
                break;
            }
            if now < next_report {
                let alarms = [wait.deadline, ask_for_partial].into_iter().flatten();
                let timeout = alarms.fold(next_report, Ord::min) - now;
                (state, _) = self.state_changed.wait_timeout(state, timeout).unwrap();
                continue;
            }
            // The caller's callbacks may block, so they run without the lock.
            let progress = state.progress;
            drop(state);
            if (wait.cancelled)() {
                return Err(ProjectError::Cancelled);
            }
            (wait.progress)(progress);
            next_report = now + REPORT_INTERVAL;
            state = self.state();
        }
        Ok(state)
    }

    /// The writer marks a round as begun before it takes events, so an event is always either in
    /// the queue or in a running round.
    fn is_current(&self, state: &SessionState) -> bool {
        let max_age = self.shared.options.sweep_interval;
        let holds = |sweep: &Arc<Sweep>| sweep.still_holds(&self.root, max_age);
        let snapshot = self.published.load();
        state.rounds_started == state.rounds_ended
            && !self.is_stopped()
            && self.watcher.distrust().is_none()
            && state.sweep.as_ref().is_some_and(holds)
            && !self.watcher.has_events()
            && snapshot.stale_paths.lock().unwrap().is_empty()
            && snapshot.libraries.are_current(&self.root)
    }

    fn current_view(&self, state: &mut SessionState, wait: &Wait<'_>) -> View {
        let notices = if wait.is_observer {
            Vec::new()
        } else {
            std::mem::take(&mut state.pending_notices)
        };
        View {
            snapshot: self.snapshot(),
            complete: true,
            pending_files: 0,
            refresh: None,
            notices,
        }
    }

    pub fn await_first_round(&self) {
        drop(self.wait_until(|state| state.rounds_ended > 0));
    }

    /// Whether the project is past the limit on files. It waits for the first listing.
    pub fn is_too_large(&self) -> bool {
        let state = self.wait_until(|state| state.is_listed || state.rounds_ended > 0);
        matches!(state.error, Some(ProjectError::TooManyFiles { .. }))
    }

    /// Also returns when the session stops.
    fn wait_until(&self, is_done: fn(&SessionState) -> bool) -> MutexGuard<'_, SessionState> {
        let goes_on = |state: &mut SessionState| !is_done(state) && !self.is_stopped();
        self.state_changed
            .wait_while(self.state(), goes_on)
            .unwrap()
    }

    pub fn has_lost_its_root(&self) -> bool {
        matches!(self.state().error, Some(ProjectError::Missing(_))) && !self.root.exists()
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.published.load_full()
    }

    pub fn baseline(&self) -> Option<Arc<Snapshot>> {
        self.baseline.get().cloned()
    }

    /// An estimate. The baseline shares most of its memory with the snapshot, until files go.
    pub fn memory_bytes(&self) -> u64 {
        let baseline = self.baseline.get().map_or(0, |baseline| baseline.weight);
        self.published.load().weight.max(baseline) as u64
    }

    pub fn is_busy(&self) -> bool {
        let state = self.state();
        state.rounds_started > state.rounds_ended || state.request.is_some()
    }

    pub fn is_indexing(&self) -> bool {
        self.state().summary() == State::Indexing
    }

    pub fn is_ready(&self) -> bool {
        self.state().summary() == State::Ready
    }

    pub fn status(&self) -> Status {
        let state = self.state();
        let summary = state.summary();
        let snapshot = self.snapshot();
        let sweep_reason = self.watcher.distrust().map(str::to_owned);
        let notices = state.rebuild_notice.iter().chain(&state.storage_notice);
        let mut status = Status {
            root: self.root.to_path_buf(),
            state: summary,
            error: match summary {
                State::Failed => state.error.as_ref().map(ToString::to_string),
                _ => None,
            },
            progress: (summary == State::Indexing).then_some(state.progress),
            generation: snapshot.generation,
            counts: snapshot.counts.clone(),
            freshness: match sweep_reason {
                Some(_) => Freshness::Swept,
                None => Freshness::Watched,
            },
            sweep_reason,
            overflows: state.overflows,
            parsed_files: state.work.parsed as u64,
            updated_at: state.updated_at,
            memory_bytes: self.memory_bytes(),
            notices: notices.cloned().collect(),
            ..Status::default()
        };
        // The rest passes over the whole snapshot, which must not hold up callers.
        drop(state);
        for (path, reason) in snapshot.problems().take(LISTED_PROBLEMS) {
            let path = path.to_owned();
            status.problems.push(Problem { path, reason });
        }
        status.notices.extend(snapshot.hidden_repositories_notice());
        status.module_problems = module_problems(&snapshot.graph)
            .take(LISTED_PROBLEMS)
            .collect();
        status.dependencies = snapshot.libraries.summary();
        status.calls = snapshot.call_counts();
        status
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, SessionState> {
        self.state.lock().unwrap()
    }
}
