//! The one thread that changes a project's snapshot.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use rayon::ThreadPool;

use super::advance::Update;
use super::compare::Difference;
use super::reading::{Reading, TICK, is_bulk};
use super::session::{Depth, Session};
use super::threads::{pool, return_free_memory};
use crate::disk::roots;
use crate::disk::stamp::since_1970;
use crate::disk::tree::{Dirty, Tree};
use crate::{Progress, ProjectError, Refresh, Snapshot};

/// With no caller waiting, events gather for four times as long as the last round took, within
/// these bounds.
const GATHERING: (Duration, Duration) = (Duration::from_millis(30), Duration::from_secs(5));
/// After this long without work, a project gives back its threads.
const IDLE: Duration = Duration::from_secs(30);
const MAX_UPDATE_THREADS: usize = 8;

const REBUILT: &str =
    "The saved index was missing, damaged or from another build of fgd, so it was rebuilt.";

pub(super) struct Writer<'a> {
    session: &'a Session,
    tree: Tree<'a>,
    /// What the last round left. `None` before the first and after a failure.
    settled: Option<Arc<Snapshot>>,
    /// For edits and sweeps, at normal priority. Larger jobs get a pool of their own.
    prompt_pool: Option<Arc<ThreadPool>>,
    expects_manifest: bool,
}

/// Why a round did not reach its end.
enum Halt {
    Failed(ProjectError),
    /// A thread is lost to a file, which has been set aside. The round is to be run again.
    Stuck,
}

impl From<ProjectError> for Halt {
    fn from(error: ProjectError) -> Halt {
        Halt::Failed(error)
    }
}

/// The snapshot that a round starts from.
struct Base {
    snapshot: Arc<Snapshot>,
    /// It may be shown before the round ends: it is this root's own, and no better one is
    /// published.
    is_presentable: bool,
}

impl<'a> Writer<'a> {
    pub fn new(session: &'a Session, expects_manifest: bool) -> Writer<'a> {
        let Session {
            root,
            shared,
            watcher,
            stopped,
            ..
        } = session;
        let tree = Tree::new(
            root,
            shared.cache.languages,
            shared.options.max_files,
            watcher,
            stopped,
        );
        Writer {
            session,
            tree,
            settled: None,
            prompt_pool: None,
            expects_manifest,
        }
    }

    pub fn run(mut self) {
        let mut last_took = Duration::ZERO;
        while self.await_work((4 * last_took).clamp(GATHERING.0, GATHERING.1)) {
            let began = Instant::now();
            let request = {
                let mut board = self.session.board();
                board.started += 1;
                board.request.take()
            };
            let (mut work, is_first) = (Refresh::default(), self.settled.is_none());
            let outcome = self.round_to_the_end(request, &mut work);
            if self.session.is_stopped() {
                break;
            }
            self.end_round(outcome, work);
            last_took = began.elapsed();
            if work.parsed + work.resolved > 0 || is_first {
                return_free_memory();
            }
        }
    }

    /// Returns at once for a caller, and after `gathering` for events alone. False when the session
    /// has stopped.
    fn await_work(&mut self, gathering: Duration) -> bool {
        let (session, watcher) = (self.session, &self.session.watcher);
        let (idle_since, mut gathered_at) = (Instant::now(), None);
        while !session.is_stopped() {
            let now = Instant::now();
            if session.board().request.is_some() || gathered_at.is_some_and(|at| now >= at) {
                return true;
            }
            // After a failure only a caller starts a round, and the next one is a sweep in any
            // case.
            let heeds_events = self.settled.is_some();
            if heeds_events && gathered_at.is_none() && watcher.has_events() {
                gathered_at = Some(now + gathering);
            }
            let until_idle = (idle_since + IDLE).checked_duration_since(now);
            if until_idle.is_none() {
                self.prompt_pool = None;
                watcher.rest();
            }
            watcher.wait(
                heeds_events && gathered_at.is_none(),
                gathered_at.map(|at| at - now).or(until_idle),
            );
        }
        false
    }

    fn round_to_the_end(
        &mut self,
        request: Option<Depth>,
        work: &mut Refresh,
    ) -> Result<Arc<Snapshot>, ProjectError> {
        let dirty = &mut self.take_dirty(request);
        loop {
            match catch_unwind(AssertUnwindSafe(|| {
                self.round(dirty, request == Some(Depth::Rebuild), work)
            })) {
                Ok(Ok(snapshot)) => return Ok(snapshot),
                Ok(Err(Halt::Failed(error))) => return Err(error),
                Ok(Err(Halt::Stuck)) => {
                    self.prompt_pool = None;
                    dirty.insert("".into());
                }
                Err(_) => {
                    // The saved state may be what caused it.
                    let _ = self
                        .session
                        .shared
                        .cache
                        .remove_manifest(&self.session.root);
                    return Err(ProjectError::Internal(
                        "fgd met a fault of its own".to_owned(),
                    ));
                }
            }
        }
    }

    fn take_dirty(&mut self, request: Option<Depth>) -> Dirty {
        let events = self.session.watcher.take();
        let mut dirty = events.dirty;
        dirty.append(&mut self.session.published.load().stale_paths.lock().unwrap());
        self.session.board().overflows += u64::from(events.overflowed);
        let is_needed = |depth| {
            depth > Depth::Current
                || self
                    .session
                    .needs_sweep(self.tree.last_sweep().map(|sweep| &**sweep))
        };
        if events.overflowed || self.settled.is_none() || request.is_some_and(is_needed) {
            dirty.insert("".into());
        }
        dirty
    }

    fn round(
        &mut self,
        dirty: &Dirty,
        anew: bool,
        work: &mut Refresh,
    ) -> Result<Arc<Snapshot>, Halt> {
        let session = self.session;
        let settled = self.settled.clone();
        if let Some(settled) = settled.as_ref().filter(|_| dirty.is_empty()) {
            return Ok(settled.clone());
        }
        let is_first = settled.is_none();
        let mut workers = if is_first || anew {
            self.bulk_pool()?
        } else {
            self.prompt_pool()?
        };
        let file_count = settled.as_ref().map_or(0, |snapshot| snapshot.counts.files);
        let (tree, expects_manifest) = (&mut self.tree, &mut self.expects_manifest);
        let base = || match settled {
            _ if anew => Base {
                snapshot: session.empty_snapshot(),
                is_presentable: is_first,
            },
            Some(snapshot) => Base {
                snapshot,
                is_presentable: true,
            },
            None => session.restore(std::mem::take(expects_manifest)),
        };
        let (base, survey) = workers.join(base, || tree.survey(dirty, file_count));
        let survey = survey?;
        // An interrupted listing would read as deleted files.
        if session.is_stopped() {
            return Err(ProjectError::Closed.into());
        }
        work.scanned += survey.listing.files.len();
        let difference = base.snapshot.compare(survey, dirty);
        if !is_first && !anew && is_bulk(&difference.jobs) {
            workers = self.bulk_pool()?;
        }
        self.read_and_link(base, difference, &workers, anew, work)
    }

    fn read_and_link(
        &mut self,
        Base {
            mut snapshot,
            is_presentable,
        }: Base,
        Difference {
            mut updates,
            jobs,
            unindexed,
        }: Difference,
        workers: &ThreadPool,
        anew: bool,
        work: &mut Refresh,
    ) -> Result<Arc<Snapshot>, Halt> {
        let (session, total) = (self.session, jobs.len());
        session.board().pending_files = total;
        let mut reading = Reading::start(workers, &session.shared, &session.root, jobs, anew);
        let stuck_ticks = session.shared.options.hang_limit.div_duration_f32(TICK) as u32;
        let mut next_partial = Instant::now();
        loop {
            let done = reading.wait();
            if done == total {
                break;
            }
            if session.is_stopped() {
                return Err(ProjectError::Closed.into());
            }
            if let Some(key) = reading.stuck(stuck_ticks) {
                log::error!(
                    "{}: a parser hangs on a file, which is set aside",
                    session.root.display()
                );
                session.shared.cache.give_up_on(key);
                return Err(Halt::Stuck);
            }
            let began = Instant::now();
            let mut board = session.board();
            board.progress = Progress { done, total };
            if is_presentable && began >= next_partial && std::mem::take(&mut board.wants_partial) {
                drop(board);
                let (read, left) = reading.take();
                updates.extend(read);
                // Its links will stand beside the final ones for a while, so an incomplete snapshot
                // stays small.
                let mut room = (session.shared.options.memory_budget / 16)
                    .saturating_sub(snapshot.weight as u64);
                let fits = |update: &mut Update| {
                    room = room
                        .saturating_sub(update.file.as_ref().map_or(0, |file| file.weight.into()));
                    room > 0
                };
                let early = updates.extract_if(.., fits).collect();
                let module_resolvers = pool(session.shared.options.threads, false)?;
                snapshot = module_resolvers.install(|| snapshot.advance(early, &unindexed, work));
                let mut board = session.board();
                let outdated = session.published.swap(snapshot.clone());
                board.pending_files = left + updates.len();
                drop((board, outdated));
                // However often callers ask, most of the time goes to reading.
                next_partial = Instant::now() + 3 * began.elapsed();
            }
        }
        let mut board = session.board();
        board.progress.done = board.progress.total;
        drop(board);
        updates.extend(reading.take().0);
        Ok(workers.install(|| snapshot.advance(updates, &unindexed, work)))
    }

    fn end_round(&mut self, outcome: Result<Arc<Snapshot>, ProjectError>, work: Refresh) {
        let session = self.session;
        let earlier = std::mem::replace(&mut self.settled, outcome.as_ref().ok().cloned());
        let is_new = self.settled.as_ref().map(Arc::as_ptr) != earlier.as_ref().map(Arc::as_ptr);
        match &outcome {
            Ok(snapshot) => session.keep_baseline(snapshot),
            Err(error) => {
                log::warn!("{error}");
                self.tree.clear();
            }
        }
        let snapshot = outcome.clone().unwrap_or_else(|_| session.empty_snapshot());

        let mut board = session.board();
        if earlier
            .as_ref()
            .is_none_or(|earlier| earlier.generation != snapshot.generation)
        {
            board.updated_at = Some(since_1970(Ok(SystemTime::now())).as_secs());
            if earlier
                .as_ref()
                .is_none_or(|earlier| !Arc::ptr_eq(&earlier.unindexed, &snapshot.unindexed))
            {
                let told = earlier
                    .as_ref()
                    .and_then(|earlier| earlier.hidden_repositories_notice());
                board.untold.extend(
                    snapshot
                        .hidden_repositories_notice()
                        .filter(|notice| Some(notice) != told.as_ref()),
                );
            }
        }
        let outdated = session.published.swap(snapshot);
        board.sweep = self.tree.last_sweep().filter(|_| outcome.is_ok()).cloned();
        board.error = outcome.err();
        board.work.add(work);
        (board.progress, board.pending_files, board.wants_partial) =
            (Progress::default(), 0, false);
        board.ended = board.started;
        if is_new && board.error.is_none() {
            session.schedule_save(&mut board);
        }
        drop(board);
        session.round_ended.notify_all();
        // Freeing the old snapshot can take a while, so it comes last.
        drop((outdated, earlier));
    }

    fn prompt_pool(&mut self) -> Result<Arc<ThreadPool>, ProjectError> {
        let threads = self.session.shared.options.threads.min(MAX_UPDATE_THREADS);
        let workers = self
            .prompt_pool
            .take()
            .map_or_else(|| pool(threads, false).map(Arc::new), Ok)?;
        Ok(self.prompt_pool.insert(workers).clone())
    }

    fn bulk_pool(&self) -> Result<Arc<ThreadPool>, ProjectError> {
        pool(self.session.shared.options.threads, true).map(Arc::new)
    }
}

impl Session {
    fn empty_snapshot(&self) -> Arc<Snapshot> {
        Arc::new(Snapshot::empty(&self.root, self.shared.cache.languages))
    }

    /// The saved snapshot of this root or of another worktree, or else an empty one.
    fn restore(&self, is_expected: bool) -> Base {
        let cache = &self.shared.cache;
        let manifest = cache.manifest(&self.root);
        let is_own = manifest
            .as_ref()
            .is_some_and(|manifest| !manifest.is_borrowed);
        let Some(snapshot) =
            manifest.and_then(|manifest| Snapshot::restore(&self.root, &manifest, cache))
        else {
            if is_expected {
                let mut board = self.board();
                board.rebuild_notice = Some(REBUILT.to_owned());
                board.untold.push(REBUILT.to_owned());
            }
            return Base {
                snapshot: self.empty_snapshot(),
                is_presentable: true,
            };
        };
        let snapshot = Arc::new(snapshot);
        if is_own {
            self.mark_saved(&snapshot);
            self.keep_baseline(&snapshot);
        }
        Base {
            snapshot,
            is_presentable: is_own,
        }
    }

    fn keep_baseline(&self, snapshot: &Arc<Snapshot>) {
        if self.baseline.get().is_none() && !roots::is_repository(&self.root) {
            self.baseline.get_or_init(|| snapshot.clone());
        }
    }
}
