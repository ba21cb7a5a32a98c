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
use crate::projects::Shared;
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
    pub(super) baseline: OnceLock<Arc<Snapshot>>,
    pub(super) stopped: AtomicBool,
    pub(super) saved: Mutex<Saved>,
    pub(super) board: Mutex<Board>,
    pub(super) round_ended: Condvar,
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

#[derive(Default)]
pub(super) struct Board {
    pub started: u64,
    pub ended: u64,
    /// What callers have asked of the next round.
    pub request: Option<Depth>,
    /// A caller's deadline is near, and it would take an incomplete snapshot.
    pub wants_partial: bool,
    /// `None` before the first round has succeeded, and after one has failed.
    pub sweep: Option<Arc<Sweep>>,
    pub error: Option<ProjectError>,
    pub progress: Progress,
    /// Files that the running round has yet to publish.
    pub pending_files: usize,
    /// The work of all rounds so far.
    pub work: Refresh,
    pub overflows: u64,
    pub updated_at: Option<u64>,
    pub save_due: Option<Instant>,
    /// How long after a change the next save is due.
    pub save_delay: Duration,
    pub rebuild_notice: Option<String>,
    pub storage_notice: Option<String>,
    /// Notices that no answer has carried yet.
    pub untold: Vec<String>,
}

impl Board {
    fn state(&self) -> State {
        match &self.error {
            _ if self.progress.total > 0 => State::Indexing,
            Some(_) => State::Failed,
            None if self.sweep.is_none() => State::Indexing,
            None => State::Ready,
        }
    }
}

impl Session {
    /// Starts the writer, whose first round restores or builds the index. `is_known` when it should
    /// find a manifest.
    pub fn start(
        root: &Path,
        shared: &Arc<Shared>,
        is_known: bool,
    ) -> Result<Arc<Session>, ProjectError> {
        let internal = |error: std::io::Error| ProjectError::Internal(error.to_string());
        let session = Arc::new(Session {
            root: root.into(),
            shared: shared.clone(),
            watcher: Watcher::new(root, &shared.options).map_err(internal)?,
            published: ArcSwap::from_pointee(Snapshot::empty(root, shared.cache.languages)),
            baseline: OnceLock::new(),
            stopped: AtomicBool::new(false),
            saved: Mutex::new(Saved::new(shared.cache.losses())),
            board: Mutex::new(Board {
                request: Some(Depth::Current),
                ..Board::default()
            }),
            round_ended: Condvar::new(),
        });
        let writers = session.clone();
        let thread = std::thread::Builder::new().name("fgd-writer".to_owned());
        thread
            .spawn(move || Writer::new(&writers, is_known).run())
            .map_err(internal)?;
        Ok(session)
    }

    /// The writer ends soon after, and waiting callers get [`ProjectError::Closed`].
    pub fn stop(&self) {
        let _board = self.board();
        self.stopped.store(true, Ordering::Relaxed);
        self.watcher.wake();
        self.round_ended.notify_all();
    }

    pub fn view(&self, depth: Depth, wait: &Wait<'_>) -> Result<View, ProjectError> {
        let mut board = self.board();
        if depth == Depth::Current && self.is_current(&board) {
            return Ok(self.make_view(&mut board, true, None));
        }
        board.request = board.request.max(Some(depth));
        self.watcher.wake();
        let (arrived, round, work_before) = (Instant::now(), board.started + 1, board.work);
        // Linking what has been read takes time too, so it is asked for well before the deadline.
        let halfway = wait
            .deadline
            .map(|deadline| arrived + deadline.saturating_duration_since(arrived) / 2);
        let (mut has_asked, mut next_report) = (false, arrived + REPORT_INTERVAL);
        while board.ended < round {
            let now = Instant::now();
            if self.is_stopped() {
                return Err(ProjectError::Closed);
            }
            if !has_asked && halfway.is_some_and(|halfway| now >= halfway) {
                (has_asked, board.wants_partial) = (true, true);
            }
            if wait.deadline.is_some_and(|deadline| now >= deadline) {
                return Ok(self.make_view(&mut board, false, None));
            }
            if now < next_report {
                let until = [wait.deadline, halfway.filter(|_| !has_asked)]
                    .into_iter()
                    .flatten()
                    .fold(next_report, Ord::min);
                board = self.round_ended.wait_timeout(board, until - now).unwrap().0;
                continue;
            }
            let progress = board.progress;
            drop(board);
            if (wait.cancelled)() {
                return Err(ProjectError::Cancelled);
            }
            (wait.progress)(progress);
            (board, next_report) = (self.board(), now + REPORT_INTERVAL);
        }
        if let Some(error) = &board.error {
            return Err(error.clone());
        }
        let refresh = board.work.since(work_before, arrived.elapsed());
        let is_news = depth > Depth::Current
            || refresh.parsed + refresh.resolved + refresh.deleted + refresh.errors > 0;
        Ok(self.make_view(&mut board, true, is_news.then_some(refresh)))
    }

    /// The writer marks a round as begun before it takes events, so none is ever in neither place.
    fn is_current(&self, board: &Board) -> bool {
        board.started == board.ended
            && !self.is_stopped()
            && !self.needs_sweep(board.sweep.as_deref())
            && !self.watcher.has_events()
            && self.published.load().stale_paths.lock().unwrap().is_empty()
    }

    pub(super) fn needs_sweep(&self, last: Option<&Sweep>) -> bool {
        let holds =
            |sweep: &Sweep| sweep.still_holds(&self.root, self.shared.options.sweep_interval);
        self.watcher.distrust().is_some() || !last.is_some_and(holds)
    }

    fn make_view(&self, board: &mut Board, complete: bool, refresh: Option<Refresh>) -> View {
        let pending_files = if complete { 0 } else { board.pending_files };
        let notices = std::mem::take(&mut board.untold);
        View {
            snapshot: self.snapshot(),
            complete,
            pending_files,
            refresh,
            notices,
        }
    }

    pub fn await_first_round(&self) -> Arc<Snapshot> {
        drop(
            self.round_ended
                .wait_while(self.board(), |board| board.ended == 0 && !self.is_stopped()),
        );
        self.snapshot()
    }

    pub fn is_too_large(&self) -> bool {
        matches!(self.board().error, Some(ProjectError::TooManyFiles { .. }))
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.published.load_full()
    }

    pub fn baseline(&self) -> Option<Arc<Snapshot>> {
        self.baseline.get().cloned()
    }

    pub fn is_busy(&self) -> bool {
        let board = self.board();
        board.started > board.ended || board.request.is_some()
    }

    pub fn is_indexing(&self) -> bool {
        self.board().state() == State::Indexing
    }

    pub fn status(&self) -> Status {
        let board = self.board();
        let state = board.state();
        let (snapshot, sweep_reason) =
            (self.snapshot(), self.watcher.distrust().map(str::to_owned));
        let mut status = Status {
            root: self.root.to_path_buf(),
            state,
            error: board
                .error
                .as_ref()
                .filter(|_| state == State::Failed)
                .map(ToString::to_string),
            progress: (state == State::Indexing).then_some(board.progress),
            generation: snapshot.generation,
            counts: snapshot.counts.clone(),
            freshness: if sweep_reason.is_some() {
                Freshness::Swept
            } else {
                Freshness::Watched
            },
            sweep_reason,
            overflows: board.overflows,
            parsed_files: board.work.parsed as u64,
            updated_at: board.updated_at,
            memory_bytes: snapshot.weight as u64,
            notices: board
                .rebuild_notice
                .iter()
                .chain(&board.storage_notice)
                .cloned()
                .collect(),
            ..Status::default()
        };
        drop(board);
        let problem = |(path, reason): (&str, String)| Problem {
            path: path.to_owned(),
            reason,
        };
        status.problems = snapshot
            .problems()
            .take(LISTED_PROBLEMS)
            .map(problem)
            .collect();
        status.notices.extend(snapshot.hidden_repositories_notice());
        status.calls = snapshot.call_counts();
        status
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub(super) fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap()
    }
}
