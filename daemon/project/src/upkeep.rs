//! The one background thread for what can wait: saving, unloading and collecting. It sleeps unless
//! work is due.

use std::sync::{Arc, Condvar, Mutex, Weak};
use std::time::{Duration, Instant};

use crate::index::return_free_memory;
use crate::projects::{Inner, Shared};
use crate::{Project, ProjectError};

/// Each loaded project holds a thread and an inotify queue, of which a user has 128 by default.
pub(crate) const MAX_LOADED_PROJECTS: usize = 64;

#[derive(Default)]
pub(crate) struct Upkeep {
    due: Mutex<Option<Instant>>,
    moved: Condvar,
}

impl Upkeep {
    /// Has the thread run no later than `at`.
    pub fn schedule(&self, at: Instant) {
        let mut due = self.due.lock().unwrap();
        if due.is_none_or(|due| at < due) {
            *due = Some(at);
            self.moved.notify_one();
        }
    }

    fn wait(&self) {
        let mut due = self.due.lock().unwrap();
        loop {
            let left = due.map_or(Duration::MAX, |due| {
                due.saturating_duration_since(Instant::now())
            });
            if left.is_zero() {
                *due = None;
                return;
            }
            due = self.moved.wait_timeout(due, left).unwrap().0;
        }
    }
}

/// Runs until the projects are dropped.
pub(crate) fn run(shared: &Shared, projects: &Weak<Inner>) {
    loop {
        shared.upkeep.wait();
        let Some(projects) = projects.upgrade() else {
            return;
        };
        let all = projects.by_recency();
        save_those_due(shared, &all);
        unload_vanished(&all);
        unload_least_used(shared, &all);
        if let Err(error) = look_after_storage(&projects, &all) {
            log::warn!("{error}");
        }
        return_free_memory();
    }
}

fn save_those_due(shared: &Shared, all: &[Arc<Project>]) {
    for session in all.iter().filter_map(|project| project.session()) {
        match session.save_due() {
            Some(due) if due > Instant::now() => shared.upkeep.schedule(due),
            Some(_) => {
                // The session reports a failure with its next answer, and tries again after its
                // next change.
                let _ = session.save();
                session.warm_up();
            }
            None => {}
        }
    }
}

/// A deleted worktree must not keep its thread, its event queue or its baseline.
fn unload_vanished(all: &[Arc<Project>]) {
    for project in all {
        if let Some(session) = project.session()
            && session.has_lost_its_root()
            && !session.is_busy()
        {
            project.unload();
        }
    }
}

/// The project used last stays, however large it is, and so does any that is at work.
fn unload_least_used(shared: &Shared, all: &[Arc<Project>]) {
    let mut bytes = 0;
    let loaded = all
        .iter()
        .filter_map(|project| Some((project, project.session()?)));
    for (rank, (project, session)) in loaded.enumerate() {
        bytes += session.memory_bytes();
        if rank > 0
            && (bytes > shared.options.memory_budget || rank >= MAX_LOADED_PROJECTS)
            && !session.is_busy()
        {
            log::info!(
                "{}: unloaded to stay within the memory budget",
                project.root().display()
            );
            project.unload();
        }
    }
}

fn look_after_storage(projects: &Inner, all: &[Arc<Project>]) -> Result<(), ProjectError> {
    projects.store_registry()?;
    let cache = &projects.shared.cache;
    // Contents that no manifest names yet would look unused, so every index is built and saved
    // first.
    let sessions = || all.iter().filter_map(|project| project.session());
    if cache.has_grown()? && !sessions().any(|session| session.is_indexing()) {
        sessions().for_each(|session| _ = session.save());
        cache.collect_older(&|root| projects.is_registered(root) && root.exists())?;
    }
    cache.tidy()
}
