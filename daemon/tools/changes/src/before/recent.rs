//! What the last call found out about a project's earlier state. An agent asks after each edit, and
//! the state that it compares with seldom moves.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fgd_git::{Checkout, Comparison, GitError};
use fgd_graph::{Change, Graph};
use fgd_project::FileStates;
use fgd_toolkit::Context;

#[derive(Default)]
pub struct Recent {
    /// With the files as they were just before git was asked.
    comparison: Mutex<Option<(Comparison, FileStates)>>,
    graph: Mutex<Option<Graph>>,
}

impl Recent {
    pub fn of(context: &Context<'_>) -> Arc<Recent> {
        context.project.memo()
    }

    /// Like [`Checkout::compare`] with HEAD, except that it may miss edits to what is not indexed.
    /// The index knows which files were written since the last time, which spares `git status`.
    pub fn compare(
        &self,
        checkout: &Checkout,
        context: &Context<'_>,
    ) -> Result<Option<Comparison>, GitError> {
        let snapshot = context.snapshot();
        let last = lock(&self.comparison).take();
        let mut comparison = None;
        if let Some((earlier, files)) = last
            && let Some(written) = snapshot.written_since(&files)
        {
            comparison = checkout.with_edits(earlier, &written)?;
        }
        if comparison.is_none() {
            comparison = checkout.compare(None)?;
        }
        if let Some(comparison) = &comparison {
            *lock(&self.comparison) = Some((comparison.clone(), snapshot.file_states()));
        }
        Ok(comparison)
    }

    /// The graph that `undo` leads to from the live one.
    pub fn graph_after(&self, live: &Graph, undo: Vec<Change>) -> Graph {
        let last = lock(&self.graph).take();
        let graph = match last {
            _ if undo.is_empty() => live.clone(),
            Some(last) if live.would_become(&undo, &last) => last,
            _ => live.update(undo).0,
        };
        *lock(&self.graph) = Some(graph.clone());
        graph
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
