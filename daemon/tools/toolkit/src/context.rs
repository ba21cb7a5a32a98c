use std::sync::{Arc, Mutex, PoisonError};

use fgd_graph::Graph;
use fgd_project::{Project, ProjectError, ReadError, Snapshot, Text, View, Wait};
use rustc_hash::FxHashMap;

use crate::{NoteSource, Settings, ToolError};

/// What one call is answered from. Make it with [`Context::new`], then set the optional fields.
pub struct Context<'a> {
    pub project: &'a Arc<Project>,
    pub view: View,
    /// The folder that the call is narrowed to, relative to the root; empty for the whole project.
    pub subfolder: &'a str,
    pub settings: &'a Settings,
    pub wait: Wait<'a>,
    pub notes: Option<&'a dyn NoteSource>,
    /// The call named a root other than its connection's, so the text view says which one it is
    /// about.
    pub other_root: bool,
    /// The files read so far: `None` for one that no longer fits the snapshot.
    texts: Mutex<FxHashMap<Box<str>, Option<Arc<String>>>>,
}

impl<'a> Context<'a> {
    pub fn new(
        project: &'a Arc<Project>,
        view: View,
        settings: &'a Settings,
        wait: Wait<'a>,
    ) -> Context<'a> {
        Context {
            project,
            view,
            subfolder: "",
            settings,
            wait,
            notes: None,
            other_root: false,
            texts: Mutex::default(),
        }
    }

    /// The same call, on a later view of the project.
    pub fn with_view(&self, view: View) -> Context<'a> {
        Context {
            view,
            texts: Mutex::default(),
            ..*self
        }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.view.snapshot
    }

    pub fn graph(&self) -> &Graph {
        &self.view.snapshot.graph
    }

    /// Whether a path is inside the subfolder.
    pub fn in_scope(&self, path: &str) -> bool {
        self.subfolder.is_empty()
            || path
                .strip_prefix(self.subfolder)
                .is_some_and(|rest| rest.starts_with('/'))
    }

    /// The text that the snapshot's lines and spans refer to, read once for each call. `None` when
    /// the file has changed since, which the rendered answer then says.
    pub fn text(&self, path: &str) -> Option<Arc<String>> {
        let texts = || self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = texts().get(path) {
            return known.clone();
        }
        let text = self
            .snapshot()
            .text(path)
            .ok()
            .filter(|text| !text.changed)
            .map(|text| Arc::new(text.text));
        texts().insert(path.into(), text.clone());
        text
    }

    /// The text of any file that may hold `word`, and whether the snapshot's offsets fit it. A
    /// huge file comes with only the lines that have the word.
    pub(crate) fn text_with_word(
        &self,
        path: &str,
        word: &str,
    ) -> Result<(Arc<String>, bool), ReadError> {
        let Text { text, changed, .. } = self.snapshot().text_with_word(path, word)?;
        let text = Arc::new(text);
        if self.graph().file(path).is_some() {
            let mut texts = self.texts.lock().unwrap_or_else(PoisonError::into_inner);
            texts.insert(path.into(), (!changed).then(|| text.clone()));
        }
        Ok((text, !changed))
    }

    /// Frees the text of a file, which is read again if it is needed.
    pub(crate) fn release_text(&self, path: &str) {
        let mut texts = self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        if texts.get(path).is_some_and(Option::is_some) {
            texts.remove(path);
        }
    }

    /// The files that [`Context::text`] could not give, sorted.
    pub fn changed_files(&self) -> Vec<Box<str>> {
        let texts = self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        let mut changed: Vec<_> = texts
            .iter()
            .filter(|(_, text)| text.is_none())
            .map(|(path, _)| path.clone())
            .collect();
        changed.sort_unstable();
        changed
    }

    pub fn check_cancelled(&self) -> Result<(), ToolError> {
        if (self.wait.cancelled)() {
            Err(ProjectError::Cancelled.into())
        } else {
            Ok(())
        }
    }
}
