//! From one snapshot to the next. A cold build is an update of the empty graph.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fgd_facts::{Facts, FileId, Layout, Name, Placement, path};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fingerprint::changed_keys;
use crate::links::Links;
use crate::postings::Edits;
use crate::unit::{Source, Unit};
use crate::{Graph, Verdict, resolve};

const FEW_FILES: usize = 1000;
/// Edits to the postings take three times the room of their result, just when a build is at its
/// largest.
const EDITED_AT_ONCE: usize = 10_000;

#[derive(Clone)]
pub enum Change {
    /// A source file is new or differs. One in no known language is passed over.
    Source { path: Arc<str>, facts: Arc<Facts> },
    /// A file for which [`crate::Languages::is_config`] holds is new or differs. It may be a source
    /// file as well.
    Config { path: Arc<str>, text: Arc<str> },
    /// A file is gone, as source and as configuration.
    Removed { path: Arc<str> },
}

/// What an update cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work {
    pub files_resolved: usize,
    /// Files on which the resolver panicked. All their uses are unknown.
    pub faults: usize,
}

impl Graph {
    /// The graph after `changes`, applied in order. Runs on the current rayon pool.
    pub fn update(&self, changes: Vec<Change>) -> (Graph, Work) {
        let mut next = self.clone();
        let changed = next.place_files(changes, &FxHashMap::default());
        let stale = next.stale_files(self, &changed);
        let faults = AtomicUsize::new(0);
        let resolved = stale
            .par_iter()
            .with_max_len(4)
            .map(|&file| (file, next.resolve(file, &faults)));
        let resolved: Vec<_> = resolved.collect();
        let files_resolved = resolved.iter().filter(|(_, links)| links.is_some()).count();
        next.set_links(self, resolved);
        (
            next,
            Work {
                files_resolved,
                faults: faults.into_inner(),
            },
        )
    }

    fn resolve(&self, file: FileId, faults: &AtomicUsize) -> Option<Links> {
        let unit = self.unit(file).filter(|_| !self.is_prelude(file))?;
        let unresolved = |_| {
            faults.fetch_add(1, Ordering::Relaxed);
            Links {
                verdicts: vec![Verdict::Unknown; unit.facts().uses.len()],
                ..Links::default()
            }
        };
        Some(
            catch_unwind(AssertUnwindSafe(|| resolve::link_file(self, unit)))
                .unwrap_or_else(unresolved),
        )
    }

    pub(crate) fn set_links(&mut self, before: &Graph, resolved: Vec<(FileId, Option<Links>)>) {
        let keys = |unit: Option<&Unit>, links: Option<&Links>| {
            unit.zip(links)
                .map(|(unit, links)| links.used_keys(unit.facts()))
                .unwrap_or_default()
        };
        for batch in resolved.chunks(EDITED_AT_ONCE) {
            let edits = batch.par_iter().map(|(file, links)| {
                let old = keys(before.unit(*file), before.links_of(*file));
                Edits::between(*file, &old, &keys(self.unit(*file), links.as_ref()))
            });
            let edits = edits.collect();
            self.used.apply(edits);
        }
        for (file, links) in resolved {
            self.links[file.index()] = links.map(Arc::new);
        }
    }

    /// Brings the units and their postings up to date, and returns the files whose unit is another
    /// now. A new file takes its id from `reserved`, if it is there.
    pub(crate) fn place_files(
        &mut self,
        changes: Vec<Change>,
        reserved: &FxHashMap<&str, FileId>,
    ) -> Vec<FileId> {
        let (sources, relayout) = self.register(changes, reserved);
        let mut placed = self.load_preludes(&sources);
        for (language, _) in relayout
            .iter()
            .enumerate()
            .filter(|(_, is_stale)| **is_stale)
        {
            self.rebuild_module_resolver(language, &sources);
        }
        let mut candidates: Vec<FileId> = sources.keys().copied().collect();
        if relayout.contains(&true) {
            let relinked = |id: &FileId| {
                self.unit(*id)
                    .is_some_and(|unit| relayout[unit.source.language])
            };
            candidates.extend(
                self.ids
                    .values()
                    .copied()
                    .filter(|id| relinked(id) && !sources.contains_key(id)),
            );
        }
        placed.par_extend(candidates.into_par_iter().filter_map(|id| {
            let Some(source) = self.source(id, &sources) else {
                return Some((id, None));
            };
            let (placement, modules) = Unit::link(
                source.view(id),
                self.module_resolvers[source.language].as_deref()?,
            );
            let same_place = self
                .unit(id)
                .is_some_and(|old| old.placement == placement && old.modules == modules);
            let rules = self.languages.0[source.language].rules();
            let unit = || {
                (
                    id,
                    Some(Unit::new(id, source.clone(), rules, placement, modules)),
                )
            };
            (sources.contains_key(&id) || !same_place).then(unit)
        }));

        let keys = |unit: Option<&Unit>| unit.map(Unit::declared_keys).unwrap_or_default();
        let edits = placed
            .par_iter()
            .map(|(id, unit)| Edits::between(*id, &keys(self.unit(*id)), &keys(unit.as_ref())));
        let edits = edits.collect();
        self.declared.apply(edits);
        let changed = placed.iter().map(|(id, _)| *id).collect();
        for (id, unit) in placed {
            self.units[id.index()] = unit.map(Arc::new);
        }
        changed
    }

    /// Gives ids to new files and stores configuration. Also says which languages must work out
    /// their modules again.
    fn register(
        &mut self,
        changes: Vec<Change>,
        reserved: &FxHashMap<&str, FileId>,
    ) -> (Sources, Vec<bool>) {
        let languages = self.languages.0;
        let mut sources = Sources::new();
        let mut moved_realms: FxHashSet<Name> = FxHashSet::default();
        let mut reconfigured: Vec<Arc<str>> = Vec::new();
        let mut next_free = languages.len();
        for change in changes {
            match change {
                Change::Source { path, facts } => {
                    let Some((language, _)) = self.languages.find(&path) else {
                        continue;
                    };
                    let id = self.ids.get(&path).copied().unwrap_or_else(|| {
                        let id = reserved
                            .get(&*path)
                            .copied()
                            .unwrap_or_else(|| self.free_id(&mut next_free));
                        Arc::make_mut(&mut self.ids).insert(path.clone(), id);
                        id
                    });
                    let slots = self.units.len().max(id.index() + 1);
                    self.units.resize(slots, None);
                    self.links.resize(slots, None);
                    if !self
                        .unit(id)
                        .is_some_and(|old| old.facts().outline().eq(facts.outline()))
                    {
                        moved_realms.insert(languages[language].rules().realm);
                    }
                    sources.insert(
                        id,
                        Some(Source {
                            path,
                            language,
                            facts,
                        }),
                    );
                }
                Change::Config { path, text } if !self.languages.config_matters(&path, &text) => {
                    if self.configs.contains_key(&path) {
                        Arc::make_mut(&mut self.configs).remove(&path);
                        reconfigured.push(path);
                    }
                }
                Change::Config { path, text } => {
                    if self.configs.get(&path) != Some(&text) {
                        Arc::make_mut(&mut self.configs).insert(path.clone(), text);
                        reconfigured.push(path);
                    }
                }
                Change::Removed { path } => {
                    if let (Some(&id), Some((language, _))) =
                        (self.ids.get(&path), self.languages.of(&path))
                    {
                        Arc::make_mut(&mut self.ids).remove(&path);
                        moved_realms.insert(language.rules().realm);
                        sources.insert(id, None);
                    }
                    if self.configs.contains_key(&path) {
                        Arc::make_mut(&mut self.configs).remove(&path);
                        reconfigured.push(path);
                    }
                }
            }
        }
        let relayout = languages.iter().map(|language| {
            moved_realms.contains(&language.rules().realm)
                || reconfigured
                    .iter()
                    .any(|config| language.is_config(path::file_name(config)))
        });
        (sources, relayout.collect())
    }

    /// An id that no file had before this update, so that no link is ever read as pointing into
    /// another file.
    fn free_id(&self, next_free: &mut usize) -> FileId {
        let id = (*next_free..self.units.len()).find(|&id| self.units[id].is_none());
        let id = id.unwrap_or(self.units.len().max(*next_free));
        *next_free = id + 1;
        FileId(id as u32)
    }

    fn source<'a>(&'a self, id: FileId, sources: &'a Sources) -> Option<&'a Source> {
        sources
            .get(&id)
            .map_or_else(|| self.unit(id).map(|unit| &unit.source), Option::as_ref)
    }

    fn load_preludes(&self, sources: &Sources) -> Vec<(FileId, Option<Unit>)> {
        let present: FxHashSet<usize> = sources
            .values()
            .flatten()
            .map(|source| source.language)
            .collect();
        let missing = present
            .into_par_iter()
            .filter(|&language| self.units[language].is_none());
        let prelude = |index: usize| {
            let (language, id) = (self.languages.0[index], FileId(index as u32));
            let facts = language
                .lower(language.prelude(), language.extensions()[0].0)
                .expect("a prelude lowers");
            let source = Source {
                path: Arc::from(""),
                language: index,
                facts: Arc::new(facts),
            };
            let placement = Placement {
                space: Name::of("<prelude>").with(index as u64),
                ..Placement::default()
            };
            let modules = vec![fgd_facts::Module::Standard; source.facts.imports.len()];
            (
                id,
                Some(Unit::new(id, source, language.rules(), placement, modules)),
            )
        };
        missing.map(prelude).collect()
    }

    fn rebuild_module_resolver(&mut self, index: usize, sources: &Sources) {
        let languages = self.languages.0;
        let language = languages[index];
        let all = self
            .ids
            .values()
            .filter_map(|&id| Some((id, self.source(id, sources)?)));
        let realm: Vec<_> = all
            .filter(|(_, file)| languages[file.language].rules().realm == language.rules().realm)
            .collect();
        let files: Vec<_> = realm.iter().map(|(id, source)| source.view(*id)).collect();
        let configs = self.configs.iter().map(|(path, text)| (&**path, &**text));
        let configs: Vec<_> = configs
            .filter(|(config, _)| language.is_config(path::file_name(config)))
            .collect();
        let is_present = realm.iter().any(|(_, source)| source.language == index);
        self.module_resolvers[index] = is_present.then(|| {
            language
                .module_resolver(&Layout {
                    files: &files,
                    configs: &configs,
                })
                .into()
        });
    }

    /// The changed files, and those whose links rest on something that changed in them.
    fn stale_files(&self, before: &Graph, changed: &[FileId]) -> Vec<FileId> {
        let mut is_stale = vec![false; self.units.len()];
        changed
            .iter()
            .for_each(|file| is_stale[file.index()] = true);
        if changed.len() > FEW_FILES.max(self.ids.len() / 2) {
            // Finding the few files that are spared would cost more than resolving them.
            self.ids
                .values()
                .for_each(|file| is_stale[file.index()] = true);
        } else if self.ids.values().any(|file| !is_stale[file.index()]) {
            let keys = changed
                .par_iter()
                .flat_map_iter(|&file| changed_keys(before.unit(file), self.unit(file)));
            let mut keys: Vec<u32> = keys.collect();
            keys.sort_unstable();
            self.mark_includers(before, changed, &mut is_stale);
            is_stale
                .par_iter_mut()
                .zip(&self.links)
                .with_min_len(4096)
                .for_each(|(is_stale, links)| {
                    *is_stale = *is_stale
                        || links
                            .as_ref()
                            .is_some_and(|links| links.depends_on_any(&keys));
                });
        }
        (0..)
            .map(FileId)
            .zip(is_stale)
            .filter_map(|(file, is_stale)| is_stale.then_some(file))
            .collect()
    }

    /// What a file sees depends on every include below it: too many keys to record, so the graph is
    /// walked instead.
    fn mark_includers(&self, before: &Graph, changed: &[FileId], is_stale: &mut [bool]) {
        let includes = |graph: &Graph, file| {
            graph
                .unit(file)
                .into_iter()
                .flat_map(Unit::includes)
                .collect::<Vec<_>>()
        };
        let differs = |file: &FileId| includes(before, *file) != includes(self, *file);
        let mut queue: Vec<FileId> = changed.iter().copied().filter(differs).collect();
        if queue.is_empty() {
            return;
        }
        let mut includers: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
        for unit in self.units.iter().flatten() {
            unit.includes()
                .for_each(|header| includers.entry(header).or_default().push(unit.id));
        }
        while let Some(file) = queue.pop() {
            is_stale[file.index()] = true;
            queue.extend(includers.remove(&file).unwrap_or_default());
        }
    }
}

/// The files that an update names: `None` for one that is gone.
type Sources = BTreeMap<FileId, Option<Source>>;
