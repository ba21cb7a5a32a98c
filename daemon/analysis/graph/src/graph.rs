use std::collections::BTreeMap;
use std::sync::Arc;

use fgd_facts::{FileId, Module, ModuleResolver, Name};
use rustc_hash::FxHashMap;

use crate::Languages;
use crate::links::Links;
use crate::postings::Postings;
use crate::unit::Unit;
use crate::wiring::{Frameworks, Joined};

/// One state of a project's code. Cloning is cheap.
#[derive(Clone)]
pub struct Graph {
    pub(crate) languages: Languages,
    /// By file id. The first ids are the languages' preludes, each loaded with its language's first
    /// file.
    pub(crate) units: Vec<Option<Arc<Unit>>>,
    pub(crate) links: Vec<Option<Arc<Links>>>,
    /// The project's own files.
    pub(crate) ids: Arc<BTreeMap<Arc<str>, FileId>>,
    pub(crate) libraries: Arc<BTreeMap<Arc<str>, FileId>>,
    /// What each [`Module::Dependency`] that was looked for turned out to be.
    pub(crate) located: Arc<FxHashMap<Name, Module>>,
    pub(crate) configs: Arc<BTreeMap<Arc<str>, Arc<str>>>,
    /// By language.
    pub(crate) module_resolvers: Vec<Option<Arc<dyn ModuleResolver>>>,
    pub(crate) declared: Postings,
    pub(crate) used: Postings,
    pub(crate) frameworks: Option<&'static dyn Frameworks>,
    /// Shared with earlier graphs until the wiring of a file changes.
    pub(crate) joined: Arc<Joined>,
}

impl Graph {
    pub fn new(languages: Languages) -> Graph {
        let count = languages.0.len();
        Graph {
            languages,
            units: vec![None; count],
            links: vec![None; count],
            ids: Arc::default(),
            libraries: Arc::default(),
            located: Arc::default(),
            configs: Arc::default(),
            module_resolvers: vec![None; count],
            declared: Postings::default(),
            used: Postings::default(),
            frameworks: None,
            joined: Arc::default(),
        }
    }

    /// The same empty graph, in which `frameworks` will add their edges.
    pub fn with_frameworks(self, frameworks: &'static dyn Frameworks) -> Graph {
        Graph {
            frameworks: Some(frameworks),
            ..self
        }
    }

    #[inline]
    pub(crate) fn unit(&self, file: FileId) -> Option<&Unit> {
        self.units.get(file.index())?.as_deref()
    }

    #[inline]
    pub(crate) fn links_of(&self, file: FileId) -> Option<&Links> {
        self.links.get(file.index())?.as_deref()
    }
}
