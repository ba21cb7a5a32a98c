use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};
use std::time::Instant;

use fgd_graph::Languages;
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::disk::{roots, rules};
use crate::index::Session;
use crate::registry::{Entry, Registry};
use crate::upkeep::{self, MAX_LOADED_PROJECTS, Upkeep};
use crate::{Dirs, Options, Project, ProjectError, Status};

/// Every registered project. Clones share them.
#[derive(Clone)]
pub struct Projects(Arc<Inner>);

pub(crate) struct Inner {
    pub shared: Arc<Shared>,
    by_root: RwLock<BTreeMap<PathBuf, Arc<Project>>>,
    registry: Mutex<Registry>,
}

/// What all projects have in common.
pub(crate) struct Shared {
    pub options: Options,
    pub cache: Cache,
    pub upkeep: Upkeep,
}

#[derive(Clone)]
pub struct Opened {
    pub project: Arc<Project>,
    /// The folder that was asked for, relative to the project's root: empty for the root, and no
    /// trailing slash.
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
    pub fn open(dirs: Dirs, options: Options) -> Projects {
        Projects::with_languages(dirs, options, Languages(fgd_languages::ALL))
    }

    pub(crate) fn with_languages(dirs: Dirs, options: Options, languages: Languages) -> Projects {
        let read_only = options.read_only;
        let shared = Arc::new(Shared {
            options,
            cache: Cache::new(&dirs.cache, languages, read_only),
            upkeep: Upkeep::default(),
        });
        let registry = Registry::open(&dirs.data, read_only);
        let project = |entry: &Entry| {
            (
                entry.root.clone(),
                Project::new(entry.clone(), !read_only, &shared),
            )
        };
        let by_root = RwLock::new(registry.entries().iter().map(project).collect());
        let inner = Arc::new(Inner {
            shared: shared.clone(),
            by_root,
            registry: Mutex::new(registry),
        });
        if !read_only {
            let projects = Arc::downgrade(&inner);
            in_background("fgd-upkeep", move || upkeep::run(&shared, &projects));
        }
        Projects(inner)
    }

    /// The project for an absolute path or a `file:` URI, registered if it is new. Indexing starts
    /// in the background. It is cheap for a known root, so call it for each request rather than
    /// keep the result.
    pub fn open_project(&self, folder: &Path) -> Result<Opened, ProjectError> {
        // A registered root is canonical and has been checked.
        let is_loaded = |project: Arc<Project>| project.session().is_some();
        let folder = if self.0.get(folder).is_some_and(is_loaded) {
            folder.to_owned()
        } else {
            let folder = roots::canonical(folder)?;
            roots::check(&folder)?;
            folder
        };
        if let Some((root, subfolder)) = self.0.enclosing_root(&folder) {
            let (project, session) = self.0.load(root)?;
            // Naming a part is the way to work in a repository that is too large.
            if !session.is_too_large() {
                return Ok(Opened { project, subfolder });
            }
        }
        let (project, _) = self.0.load(&folder)?;
        Ok(Opened {
            project,
            subfolder: String::new(),
        })
    }

    /// The project with exactly this root, if it is registered.
    pub fn registered(&self, root: &Path) -> Option<Opened> {
        Some(Opened {
            project: self.0.get(root)?,
            subfolder: String::new(),
        })
    }

    /// The status of the registered project that holds `folder`. Registers and loads nothing.
    pub fn status_of(&self, folder: &Path) -> Option<Status> {
        let project = self.0.get(folder).or_else(|| {
            let folder = roots::canonical(folder).ok()?;
            let enclosing = || self.0.get(self.0.enclosing_root(&folder)?.0);
            self.0.get(&folder).or_else(enclosing)
        });
        project.map(|project| project.status())
    }

    /// In the order of their roots.
    pub fn list(&self) -> Vec<Status> {
        self.0
            .all()
            .iter()
            .map(|project| project.status())
            .collect()
    }

    /// Unregisters the project with this root and lets go of its folder. False when there is none.
    pub fn remove(&self, root: &Path) -> Result<bool, ProjectError> {
        let project = self
            .0
            .get(root)
            .or_else(|| self.0.get(&roots::canonical(root).ok()?));
        project.map_or(Ok(false), |project| {
            self.0.unregister(&project).map(|()| true)
        })
    }

    /// Unregisters the projects whose root has vanished, and drops from the cache what no project
    /// uses.
    pub fn gc(&self) -> Result<Collected, ProjectError> {
        let projects = self.0.unregister_vanished()?;
        // On a full disk saving fails, and collecting is then needed all the more.
        self.0
            .all()
            .iter()
            .for_each(|project| _ = project.persist());
        let freed_bytes = self
            .0
            .shared
            .cache
            .collect_all(&|root| self.0.is_registered(root))?;
        Ok(Collected {
            projects,
            freed_bytes,
        })
    }

    /// Loads and watches the registered projects in the background, most recently used first, as
    /// far as the memory budget goes. Returns at once.
    pub fn load_registered(&self) {
        let inner = self.0.clone();
        in_background("fgd-load", move || {
            if let Err(error) = inner.unregister_vanished() {
                log::warn!("{error}");
            }
            let mut bytes = 0;
            for project in inner.by_recency().into_iter().take(MAX_LOADED_PROJECTS) {
                if bytes < inner.shared.options.memory_budget
                    && let Ok(session) = roots::check(project.root()).and_then(|()| project.load())
                {
                    session.await_first_round();
                    bytes += session.memory_bytes();
                }
            }
        });
    }

    /// Stops indexing for good, and writes what is not yet on disk. Call it before the process
    /// exits.
    pub fn flush(&self) {
        let sessions: Vec<_> = self
            .0
            .all()
            .iter()
            .filter_map(|project| project.close())
            .collect();
        let cache = &self.0.shared.cache;
        // Each session logs its own failure.
        sessions.iter().for_each(|session| _ = session.save());
        let cache_written = if sessions.is_empty() {
            Ok(())
        } else {
            cache.write_waiting().and(cache.tidy())
        };
        if let Err(error) = self.0.store_registry().and(cache_written) {
            log::error!("{error}");
        }
    }
}

impl Inner {
    pub fn by_recency(&self) -> Vec<Arc<Project>> {
        let mut all = self.all();
        all.sort_by_cached_key(|project| Reverse(project.last_used()));
        all
    }

    pub fn is_registered(&self, root: &Path) -> bool {
        self.get(root).is_some()
    }

    pub fn store_registry(&self) -> Result<(), ProjectError> {
        let mut registry = self.registry.lock().unwrap();
        registry.store(self.all().iter().map(|project| project.entry()).collect())
    }

    fn all(&self) -> Vec<Arc<Project>> {
        self.by_root.read().unwrap().values().cloned().collect()
    }

    fn get(&self, root: &Path) -> Option<Arc<Project>> {
        self.by_root.read().unwrap().get(root).cloned()
    }

    /// The root that a canonical folder is a part of, and the folder's path from there. It is the
    /// top of the folder's repository, whatever is registered. Outside git it is the nearest
    /// registered root. A folder that this root leaves out is no part of it.
    fn enclosing_root<'f>(&self, folder: &'f Path) -> Option<(&'f Path, String)> {
        let nearest_registered = || folder.ancestors().find(|root| self.is_registered(root));
        let root = roots::repository_of(folder).or_else(nearest_registered)?;
        if root == folder {
            return None;
        }
        let subfolder = roots::relative(root, folder)?;
        let has_files = |project: Arc<Project>| project.has_files_in(&subfolder);
        let is_part = self.get(root).is_some_and(has_files)
            || rules::keeps(root, &subfolder, true, self.shared.cache.languages);
        is_part.then_some((root, subfolder))
    }

    /// Starts the project at a checked root unless it runs, and registers it if it is new.
    fn load(&self, root: &Path) -> Result<(Arc<Project>, Arc<Session>), ProjectError> {
        let known = self.get(root);
        let is_new = known.is_none();
        let project = known.unwrap_or_else(|| {
            let entry = Entry {
                root: root.to_owned(),
                last_used_ms: 0,
            };
            let mut by_root = self.by_root.write().unwrap();
            let slot = by_root.entry(root.to_owned());
            slot.or_insert_with(|| Project::new(entry, false, &self.shared))
                .clone()
        });
        project.touch();
        let session = project.load()?;
        // The project can be used all the same, and upkeep tries again.
        if is_new && let Err(error) = self.store_registry() {
            log::error!("{error}");
        }
        Ok((project, session))
    }

    fn unregister(&self, project: &Project) -> Result<(), ProjectError> {
        self.by_root.write().unwrap().remove(project.root());
        project.close();
        self.store_registry()?;
        self.shared.cache.remove_manifest(project.root())
    }

    fn unregister_vanished(&self) -> Result<Vec<PathBuf>, ProjectError> {
        let vanished = self
            .all()
            .into_iter()
            .filter(|project| project.root().try_exists().is_ok_and(|exists| !exists));
        vanished
            .map(|project| {
                self.unregister(&project)
                    .map(|()| project.root().to_owned())
            })
            .collect()
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.all().iter().for_each(|project| _ = project.close());
        self.shared.upkeep.schedule(Instant::now());
    }
}

fn in_background(name: &str, work: impl FnOnce() + Send + 'static) {
    if let Err(error) = std::thread::Builder::new()
        .name(name.to_owned())
        .spawn(work)
    {
        log::error!("the thread {name} could not be started: {error}");
    }
}
