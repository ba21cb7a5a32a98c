//! One round of the writer: list the dirty paths, read the files that differ, and link them.

use std::sync::Arc;
use std::time::Instant;

use rayon::ThreadPool;

use super::advance::Update;
use super::compare::Difference;
use super::reading::{Reading, TICK, is_bulk};
use super::session::Session;
use super::threads::{Pools, pool};
use crate::disk::roots;
use crate::disk::tree::{Dirty, Tree};
use crate::{Progress, ProjectError, Refresh, Snapshot};

const REBUILT: &str =
    "The saved index was missing, damaged or from another build of fgd, so it was rebuilt.";

pub(super) struct Round<'a> {
    pub session: &'a Session,
    /// What the last round left, if it succeeded.
    pub last_snapshot: Option<Arc<Snapshot>>,
    /// Parse and link everything again.
    pub is_rebuild: bool,
    /// Finding no saved index is worth a notice.
    pub expects_manifest: bool,
    pub work: &'a mut Refresh,
}

/// Why a round did not reach its end.
pub(super) enum Halt {
    Failed(ProjectError),
    /// A thread is lost to a file, which has been given up. The round is to be run again.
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
    /// It may be published before the round ends: it is this root's own, and no better one is
    /// published.
    allows_partial: bool,
}

impl Round<'_> {
    pub fn run(
        mut self,
        tree: &mut Tree<'_>,
        pools: &mut Pools,
        dirty: &Dirty,
    ) -> Result<Arc<Snapshot>, Halt> {
        let starts_over = self.last_snapshot.is_none() || self.is_rebuild;
        let mut workers = match starts_over {
            true => pools.for_bulk()?,
            false => pools.for_edits()?,
        };
        let last = self.last_snapshot.as_ref();
        let file_count = last.map_or(0, |snapshot| snapshot.counts.files);
        let (base, survey) = workers.join(|| self.base(), || tree.survey(dirty, file_count));
        let survey = survey?;
        // An interrupted listing would read as deleted files.
        self.check_stopped()?;
        if starts_over {
            self.session.state().is_listed = true;
            self.session.state_changed.notify_all();
        }
        self.work.scanned += survey.listing.files.len();
        let difference = base.snapshot.compare(survey, dirty);
        if !starts_over && is_bulk(&difference.jobs) {
            workers = pools.for_bulk()?;
        }
        self.read_and_link(base, difference, &workers)
    }

    fn base(&self) -> Base {
        match &self.last_snapshot {
            _ if self.is_rebuild => Base {
                snapshot: self.session.empty_snapshot(),
                allows_partial: self.last_snapshot.is_none(),
            },
            Some(snapshot) => Base {
                snapshot: snapshot.clone(),
                allows_partial: true,
            },
            None => self.restore().unwrap_or_else(|| self.start_empty()),
        }
    }

    /// The saved snapshot of this root, or of another worktree of its repository.
    fn restore(&self) -> Option<Base> {
        let session = self.session;
        let cache = &session.shared.cache;
        let manifest = cache.manifest(&session.root)?;
        let snapshot = Arc::new(Snapshot::restore(&session.root, &manifest, cache)?);
        if !manifest.is_borrowed {
            session.mark_saved(&snapshot);
            session.keep_baseline(&snapshot);
        }
        Some(Base {
            snapshot,
            allows_partial: !manifest.is_borrowed,
        })
    }

    fn start_empty(&self) -> Base {
        if self.expects_manifest {
            let mut state = self.session.state();
            state.rebuild_notice = Some(REBUILT.to_owned());
            state.pending_notices.push(REBUILT.to_owned());
        }
        Base {
            snapshot: self.session.empty_snapshot(),
            allows_partial: true,
        }
    }

    fn read_and_link(
        &mut self,
        base: Base,
        mut difference: Difference,
        workers: &ThreadPool,
    ) -> Result<Arc<Snapshot>, Halt> {
        let session = self.session;
        let shared = &session.shared;
        let jobs = std::mem::take(&mut difference.jobs);
        let total = jobs.len();
        session.state().pending_files = total;
        let mut reading = Reading::start(workers, shared, &session.root, jobs, self.is_rebuild);
        let hang_ticks = shared.options.hang_limit.div_duration_f32(TICK) as u32;
        let mut snapshot = base.snapshot;
        let mut next_partial = Instant::now();
        while let Some(done) = reading.wait_one_tick() {
            self.check_stopped()?;
            if let Some(key) = reading.stuck_content(hang_ticks) {
                let root = session.root.display();
                log::error!("{root}: a parser hangs on a file, which is given up");
                shared.cache.give_up_on(key);
                return Err(Halt::Stuck);
            }
            session.state().progress = Progress { done, total };
            let now = Instant::now();
            let may_publish = base.allows_partial && now >= next_partial;
            if may_publish && std::mem::take(&mut session.state().wants_partial) {
                snapshot = self.publish_partial(&snapshot, &mut difference, &reading)?;
                // However often callers ask, most of the time goes to reading.
                next_partial = Instant::now() + 3 * now.elapsed();
            }
        }
        let mut state = session.state();
        state.progress.done = state.progress.total;
        drop(state);
        let (read, _) = reading.take();
        difference.updates.extend(read);
        let link = || {
            let own = snapshot.advance(difference.updates, &difference.unindexed, self.work);
            let budget = shared.options.dependency_budget;
            own.with_libraries(&shared.cache, budget, || session.is_stopped(), self.work)
        };
        Ok(workers.install(link).ok_or(ProjectError::Closed)?)
    }

    /// Links and publishes what has been read so far, for a caller that cannot wait for the rest.
    fn publish_partial(
        &mut self,
        snapshot: &Arc<Snapshot>,
        difference: &mut Difference,
        reading: &Reading,
    ) -> Result<Arc<Snapshot>, ProjectError> {
        let session = self.session;
        let options = &session.shared.options;
        let (read, unread_count) = reading.take();
        difference.updates.extend(read);
        // Its links will stand beside the final ones for a while, so it stays small.
        let mut room = (options.memory_budget / 16).saturating_sub(snapshot.weight as u64);
        let fits = |update: &mut Update| {
            let weight = update.file.as_ref().map_or(0, |file| file.weight);
            room = room.saturating_sub(weight.into());
            room > 0
        };
        let updates = difference.updates.extract_if(.., fits).collect();
        // The round's own pool is busy reading.
        let link = || snapshot.advance(updates, &difference.unindexed, self.work);
        let partial = pool(options.threads, false)?.install(link);

        let mut state = session.state();
        let outdated = session.published.swap(partial.clone());
        state.pending_files = unread_count + difference.updates.len();
        drop(state);
        drop(outdated);
        Ok(partial)
    }

    fn check_stopped(&self) -> Result<(), ProjectError> {
        match self.session.is_stopped() {
            true => Err(ProjectError::Closed),
            false => Ok(()),
        }
    }
}

impl Session {
    pub(super) fn empty_snapshot(&self) -> Arc<Snapshot> {
        Arc::new(Snapshot::empty(&self.root, self.shared.cache.languages))
    }

    pub(super) fn keep_baseline(&self, snapshot: &Arc<Snapshot>) {
        if self.baseline.get().is_none() && !roots::is_repository(&self.root) {
            self.baseline.get_or_init(|| snapshot.clone());
        }
    }
}
