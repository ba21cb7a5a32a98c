//! The first step of an update: gives files their ids, and stores what is no file.

use std::collections::BTreeMap;
use std::sync::Arc;

use fgd_facts::{Facts, FileId, Module, Name, Placement, path};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::postings::key;
use crate::unit::{Origin, Source, Unit};
use crate::{Change, Graph};

/// What a list of changes comes to.
#[derive(Default)]
pub(super) struct Registered {
    /// The project's files that were named: `None` for one that is gone.
    pub sources: BTreeMap<FileId, Option<Source>>,
    /// The same for libraries, which come with their place.
    pub libraries: BTreeMap<FileId, Option<Unit>>,
    /// The changed keys that belong to no file.
    pub keys: Vec<Name>,
    /// The realms in which a file came or went, or changed its outline.
    moved_realms: FxHashSet<Name>,
    changed_configs: Vec<Arc<str>>,
}

impl Registered {
    /// By language, whether it must work out its modules again.
    pub fn stale_layouts(&self, graph: &Graph) -> Vec<bool> {
        let languages = graph.languages.0.iter();
        let is_stale = languages.map(|language| {
            let is_read = |config: &Arc<str>| language.is_config(path::file_name(config));
            self.moved_realms.contains(&language.rules().realm)
                || self.changed_configs.iter().any(is_read)
        });
        is_stale.collect()
    }
}

struct Registrar<'a> {
    graph: &'a mut Graph,
    reserved: &'a FxHashMap<&'a str, FileId>,
    /// No id below this one is free.
    next_free: usize,
    done: Registered,
}

impl Graph {
    /// A new file takes its id from `reserved`, if it is there.
    pub(super) fn register(
        &mut self,
        changes: Vec<Change>,
        reserved: &FxHashMap<&str, FileId>,
    ) -> Registered {
        let mut registrar = Registrar {
            next_free: self.languages.0.len(),
            graph: self,
            reserved,
            done: Registered::default(),
        };
        for change in changes {
            match change {
                Change::Source { path, facts } => registrar.source(path, facts),
                Change::Config { path, text } => registrar.config(path, text),
                Change::Removed { path } => registrar.remove(path),
                Change::Located { key, module } => registrar.locate(key, module),
                Change::Library {
                    path,
                    facts,
                    placement,
                    modules,
                } => registrar.library(path, facts, placement, modules),
                Change::ForgetLibraries => registrar.forget_libraries(),
            }
        }
        registrar.done
    }
}

impl Registrar<'_> {
    fn source(&mut self, path: Arc<str>, facts: Arc<Facts>) {
        let Some((language, _)) = self.graph.languages.find_lowered(&path, &facts) else {
            return;
        };
        let id = self.graph.ids.get(&path).copied().unwrap_or_else(|| {
            let id = self.new_id(&path);
            Arc::make_mut(&mut self.graph.ids).insert(path.clone(), id);
            id
        });
        let old = self.graph.unit(id);
        let is_as_before = old.is_some_and(|old| {
            old.source.language == language && old.facts().outline().eq(facts.outline())
        });
        if !is_as_before {
            let realm = self.graph.languages.0[language].rules().realm;
            self.done.moved_realms.insert(realm);
            self.done
                .moved_realms
                .extend(old.map(|old| old.rules.realm));
        }
        let source = Source {
            path,
            language,
            facts,
            origin: Origin::Project,
        };
        self.done.sources.insert(id, Some(source));
    }

    fn config(&mut self, path: Arc<str>, text: Arc<str>) {
        if !self.graph.languages.config_matters(&path, &text) {
            self.remove_config(path);
        } else if self.graph.configs.get(&path) != Some(&text) {
            Arc::make_mut(&mut self.graph.configs).insert(path.clone(), text);
            self.done.changed_configs.push(path);
        }
    }

    fn remove(&mut self, path: Arc<str>) {
        if let Some(&id) = self.graph.ids.get(&path) {
            Arc::make_mut(&mut self.graph.ids).remove(&path);
            let old = self.graph.unit(id);
            self.done
                .moved_realms
                .extend(old.map(|old| old.rules.realm));
            self.done.sources.insert(id, None);
        }
        self.remove_config(path);
    }

    fn remove_config(&mut self, path: Arc<str>) {
        if self.graph.configs.contains_key(&path) {
            Arc::make_mut(&mut self.graph.configs).remove(&path);
            self.done.changed_configs.push(path);
        }
    }

    fn locate(&mut self, dependency: Name, module: Module) {
        let located = Arc::make_mut(&mut self.graph.located);
        if located.insert(dependency, module) != Some(module) {
            self.done.keys.push(key::dependency(dependency));
        }
    }

    fn library(
        &mut self,
        path: Arc<str>,
        facts: Arc<Facts>,
        placement: Placement,
        modules: Vec<Module>,
    ) {
        let Some((language, _)) = self.graph.languages.find_lowered(&path, &facts) else {
            return;
        };
        let id = self.graph.libraries.get(&path).copied().unwrap_or_else(|| {
            let id = self.new_id(&path);
            Arc::make_mut(&mut self.graph.libraries).insert(path.clone(), id);
            id
        });
        let source = Source {
            path,
            language,
            facts,
            origin: Origin::Library,
        };
        let rules = self.graph.languages.0[language].rules();
        let unit = Unit::new(id, source, rules, placement, modules);
        self.done.libraries.insert(id, Some(unit));
    }

    fn forget_libraries(&mut self) {
        for &id in std::mem::take(&mut self.graph.libraries).values() {
            self.done.libraries.insert(id, None);
        }
        self.graph.located = Arc::default();
        self.done.keys.push(key::LIBRARIES);
    }

    /// An id that no file had before this update, so that no link is ever read as pointing into
    /// another file.
    fn new_id(&mut self, path: &str) -> FileId {
        let units = &self.graph.units;
        let id = self.reserved.get(path).copied().unwrap_or_else(|| {
            let vacant = (self.next_free..units.len()).find(|&id| units[id].is_none());
            let free = vacant.unwrap_or(units.len());
            self.next_free = free + 1;
            FileId(free as u32)
        });
        let slots = units.len().max(id.index() + 1);
        self.graph.units.resize(slots, None);
        self.graph.links.resize(slots, None);
        id
    }
}
