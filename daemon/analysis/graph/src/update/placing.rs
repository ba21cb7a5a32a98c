//! The second step of an update: puts files in their modules, and keeps the postings of what they
//! declare.

use std::sync::Arc;

use fgd_facts::{FileId, Layout, Module, Name, Placement, path};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::register::Registered;
use crate::postings::Edits;
use crate::unit::{Origin, Source, Unit};
use crate::{Change, Graph};

/// What differs after the files are placed.
pub(crate) struct Changed {
    /// The files whose unit is another now, or is gone.
    pub files: Vec<FileId>,
    /// The changed keys that belong to no file.
    pub keys: Vec<Name>,
}

/// A file's new unit; `None` if it is gone.
type Placed = (FileId, Option<Unit>);

impl Graph {
    /// Brings the units and their postings up to date. A new file takes its id from `reserved`, if
    /// it is there.
    pub(crate) fn place_files(
        &mut self,
        changes: Vec<Change>,
        reserved: &FxHashMap<&str, FileId>,
    ) -> Changed {
        let registered = self.register(changes, reserved);
        let mut candidates: Vec<FileId> = registered.sources.keys().copied().collect();
        for (language, is_stale) in registered.stale_layouts(self).into_iter().enumerate() {
            if is_stale {
                self.rebuild_module_resolver(language, &registered);
                candidates.extend(self.ids.values().filter(|id| {
                    let unit = self.unit(**id);
                    unit.is_some_and(|unit| unit.source.language == language)
                        && !registered.sources.contains_key(id)
                }));
            }
        }
        let mut placed = self.load_preludes(&registered);
        let candidates = candidates.into_par_iter();
        placed.par_extend(candidates.filter_map(|id| self.place(id, &registered)));
        placed.extend(registered.libraries);

        let keys = |unit: Option<&Unit>| unit.map(Unit::declared_keys).unwrap_or_default();
        let edits = placed
            .par_iter()
            .map(|(id, unit)| Edits::between(*id, &keys(self.unit(*id)), &keys(unit.as_ref())))
            .collect();
        self.declared.apply(edits);
        let files = placed.iter().map(|(id, _)| *id).collect();
        for (id, unit) in placed {
            self.units[id.index()] = unit.map(Arc::new);
        }
        Changed {
            files,
            keys: registered.keys,
        }
    }

    /// `None` if the file's unit stays as it is.
    fn place(&self, id: FileId, registered: &Registered) -> Option<Placed> {
        let Some(source) = self.source(id, registered) else {
            return Some((id, None));
        };
        let module_resolver = self.module_resolvers[source.language].as_deref()?;
        let (placement, modules) = Unit::place(source.view(id), module_resolver);
        let has_same_place = self
            .unit(id)
            .is_some_and(|old| old.placement == placement && old.modules == modules);
        if has_same_place && !registered.sources.contains_key(&id) {
            return None;
        }
        let rules = self.languages.0[source.language].rules();
        let unit = Unit::new(id, source.clone(), rules, placement, modules);
        Some((id, Some(unit)))
    }

    fn source<'a>(&'a self, id: FileId, registered: &'a Registered) -> Option<&'a Source> {
        match registered.sources.get(&id) {
            Some(named) => named.as_ref(),
            None => self.unit(id).map(|unit| &unit.source),
        }
    }

    /// The preludes of the languages that are in use for the first time.
    fn load_preludes(&self, registered: &Registered) -> Vec<Placed> {
        let libraries = registered.libraries.values().flatten();
        let sources = registered.sources.values().flatten();
        let sources = sources.chain(libraries.map(|unit| &unit.source));
        let languages: FxHashSet<usize> = sources.map(|source| source.language).collect();
        languages
            .into_par_iter()
            .filter(|&language| self.units[language].is_none())
            .map(|language| self.load_prelude(language))
            .collect()
    }

    fn load_prelude(&self, index: usize) -> Placed {
        let language = self.languages.0[index];
        let (extension, _) = language.extensions()[0];
        let facts = language
            .lower(language.prelude(), extension)
            .expect("a prelude lowers");
        let modules = vec![Module::Standard; facts.imports.len()];
        let source = Source {
            path: Arc::from(""),
            language: index,
            facts: Arc::new(facts),
            origin: Origin::Prelude,
        };
        let placement = Placement {
            space: Name::of("<prelude>").with(index as u64),
            ..Placement::default()
        };
        let id = FileId(index as u32);
        let unit = Unit::new(id, source, language.rules(), placement, modules);
        (id, Some(unit))
    }

    fn rebuild_module_resolver(&mut self, index: usize, registered: &Registered) {
        let languages = self.languages.0;
        let language = languages[index];
        let mut files = Vec::new();
        let mut is_in_use = false;
        for &id in self.ids.values() {
            if let Some(source) = self.source(id, registered)
                && languages[source.language].rules().realm == language.rules().realm
                && (source.language == index || languages[source.language].is_importable())
            {
                files.push(source.view(id));
                is_in_use |= source.language == index;
            }
        }
        let configs: Vec<_> = self
            .configs
            .iter()
            .filter(|(config, _)| language.is_config(path::file_name(config)))
            .map(|(config, text)| (&**config, &**text))
            .collect();
        let layout = Layout {
            files: &files,
            configs: &configs,
        };
        self.module_resolvers[index] = is_in_use.then(|| language.module_resolver(&layout).into());
    }
}
