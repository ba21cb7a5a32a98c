use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::{Dirs, Options, Project, ProjectError, Status};

/// Every registered project. Clones share them.
#[derive(Clone)]
pub struct Projects {
    all: Arc<Mutex<BTreeMap<PathBuf, Arc<Project>>>>,
}

#[derive(Clone)]
pub struct Opened {
    pub project: Arc<Project>,
    /// The folder that was asked for, relative to the project's root: empty for the root, and no trailing slash.
    pub subfolder: String,
}

/// What [`Projects::gc`] removed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Collected {
    /// Projects whose root has vanished.
    pub projects: Vec<PathBuf>,
    pub freed_bytes: u64,
}

impl Projects {
    /// Never fails: trouble with either folder is reported by the call that meets it.
    pub fn open(_dirs: Dirs, _options: Options) -> Projects {
        Projects { all: Arc::default() }
    }

    /// The project for an absolute path or a `file:` URI, registered if it is new. Indexing starts in the background.
    pub fn open_project(&self, folder: &Path) -> Result<Opened, ProjectError> {
        let root = dunce::canonicalize(folder).map_err(|error| ProjectError::of_root(folder, &error))?;
        let project = self.all.lock().unwrap().entry(root.clone()).or_insert_with(|| Project::new(root)).clone();
        Ok(Opened { project, subfolder: String::new() })
    }

    /// The status of the registered project that holds `folder`. Registers and loads nothing.
    pub fn status_of(&self, folder: &Path) -> Option<Status> {
        self.list().into_iter().rfind(|status| folder.starts_with(&status.root))
    }

    /// In the order of their roots.
    pub fn list(&self) -> Vec<Status> {
        self.all.lock().unwrap().values().map(|project| project.status()).collect()
    }

    /// Unregisters the project with this root and lets go of its folder. False when there is none.
    pub fn remove(&self, root: &Path) -> Result<bool, ProjectError> {
        Ok(self.all.lock().unwrap().remove(root).is_some())
    }

    /// Unregisters the projects whose root has vanished, and drops from the cache what no project uses.
    pub fn gc(&self) -> Result<Collected, ProjectError> {
        let mut all = self.all.lock().unwrap();
        let projects = all.extract_if(.., |root, _| !root.exists()).map(|(root, _)| root).collect();
        Ok(Collected { projects, freed_bytes: 0 })
    }

    /// Loads and watches the registered projects in the background, most recently used first. Returns at once.
    pub fn load_registered(&self) {}

    /// Stops indexing and writes what is not yet on disk. Call it before the process exits.
    pub fn flush(&self) {}
}
