//! Gives the graph the libraries that it wants, until it wants no more.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use fgd_facts::{FileId, Language, Module, Name, SourceFile};
use fgd_graph::{Change, Graph, Purpose, Wanted};
use fgd_installed::{Finder, Library, Part, Request};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Libraries, LibraryFile, Source, Want, read_source};
use crate::cache::{Cache, Interface};
use crate::{ContentHash, Refresh, Snapshot};

/// A library with more source than this is generated, as the clients of cloud services are, and
/// would use up the budget for little.
const MAX_LIBRARY_BYTES: u64 = 6 << 20;

struct Loading<'a> {
    cache: &'a Cache,
    libraries: Libraries,
}

/// A library that is not read yet.
struct Pending {
    library: Library,
    language: &'static dyn Language,
    origin: Arc<str>,
}

/// A library's file, lowered.
struct Lowered {
    path: Arc<str>,
    source: Source,
    interface: Interface,
}

impl Snapshot {
    /// The snapshot with the libraries that its code reaches, made on the current rayon pool.
    /// `None` if `is_stopped` came to hold.
    pub(crate) fn with_libraries(
        self: Arc<Self>,
        cache: &Cache,
        budget: u64,
        is_stopped: impl Fn() -> bool,
        refresh: &mut Refresh,
    ) -> Option<Arc<Snapshot>> {
        let known = &*self.libraries;
        let is_current =
            known.are_current(&self.root) && (known.root.is_none() || known.budget == budget);
        if is_current && self.lacking.is_empty() {
            return Some(self);
        }
        let mut update = |graph: &Graph, changes| {
            let (next, work) = graph.update(changes);
            refresh.resolved += work.files_resolved;
            next
        };
        let mut graph = None;
        let (libraries, files) = if is_current {
            (known.clone(), Vec::from_iter(self.lacking.iter().copied()))
        } else {
            if !known.files.is_empty() {
                graph = Some(update(&self.graph, vec![Change::ForgetLibraries]));
            }
            (Libraries::default(), self.graph_files())
        };
        let mut loading = Loading { cache, libraries };
        loading.libraries.root = Some(self.root.to_path_buf());
        loading.libraries.budget = budget;
        let base = graph.as_ref().unwrap_or(&self.graph);
        let (_, changes) = loading.load(&self.root, base, &files, Purpose::Linking, &is_stopped)?;
        if !changes.is_empty() {
            graph = Some(update(base, changes));
        }
        Some(Arc::new(self.with_graph(graph, loading.libraries)))
    }

    /// The snapshot with the libraries that the uses of `names` lead to as well. It serves one
    /// call, and its links are those of `self`. `None` if `is_stopped` came to hold.
    pub(crate) fn with_libraries_of(
        &self,
        names: &[Name],
        cache: &Cache,
        budget: u64,
        is_stopped: &dyn Fn() -> bool,
    ) -> Option<Snapshot> {
        let libraries = Libraries {
            budget,
            ..Libraries::clone(&self.libraries)
        };
        let mut loading = Loading { cache, libraries };
        let files = self.graph_files();
        let purpose = Purpose::Showing(names);
        let (graph, _) = loading.load(&self.root, &self.graph, &files, purpose, is_stopped)?;
        Some(self.with_graph(Some(graph), loading.libraries))
    }

    fn graph_files(&self) -> Vec<FileId> {
        self.graph.files().map(|file| file.id()).collect()
    }
}

impl Libraries {
    /// Those of `wanted` that have not been asked for.
    fn new_wants(&self, graph: &Graph, wanted: &[Vec<Wanted>]) -> BTreeMap<Name, Want> {
        let describe = |wanted: &Wanted| {
            let file = graph.file_by_id(wanted.importer)?;
            let mut imports = file.modules().iter().zip(file.facts().specifiers());
            let import = imports.find(|(module, _)| matches!(module, Module::Dependency { key, .. } if *key == wanted.key));
            let want = Want {
                importer: file.path().into(),
                specifier: import.map_or("", |(_, specifier)| specifier.text()).into(),
                in_prelude: matches!(
                    import,
                    Some((
                        Module::Dependency {
                            in_prelude: true,
                            ..
                        },
                        _
                    ))
                ),
            };
            Some((wanted.key, want))
        };
        let mut seen = FxHashSet::default();
        let all = wanted.iter().flatten();
        let unasked = all.filter(|it| !self.asked.contains_key(&it.key) && seen.insert(it.key));
        unasked.filter_map(describe).collect()
    }
}

impl Loading<'_> {
    /// Reads what `files` want, and what that leads to, without linking any of them again. Gives a
    /// preview of the graph with those libraries, and the changes that add them to `graph`.
    fn load(
        &mut self,
        root: &Path,
        graph: &Graph,
        files: &[FileId],
        purpose: Purpose<'_>,
        is_stopped: &dyn Fn() -> bool,
    ) -> Option<(Graph, Vec<Change>)> {
        if self.libraries.budget == 0 {
            return Some((graph.clone(), Vec::new()));
        }
        let mut needs = graph.needs(files, purpose);
        let mut markers = std::mem::take(&mut self.libraries.markers);
        let mut watch = |path: &Path| markers.add(path);
        let mut finder = Finder::new(root, &mut watch);
        let mut preview = graph.clone();
        let mut all_changes = Vec::new();
        // Each key is asked for once, and past the budget no answer brings new ones.
        while !needs.is_empty() {
            if is_stopped() {
                return None;
            }
            let wanted = preview.wanted_by(&needs, purpose);
            let changes = self.answer(self.libraries.new_wants(&preview, &wanted), &mut finder);
            if changes.is_empty() {
                break;
            }
            all_changes.extend(changes.iter().cloned());
            preview = preview.preview_libraries(changes);
            // Only a file that got an answer can come to want more.
            let is_located = |wanted: &Wanted| self.libraries.located.contains_key(&wanted.key);
            let answered = needs.into_iter().zip(wanted);
            let answered = answered.filter(|(_, wanted)| wanted.iter().any(is_located));
            needs = answered.map(|(need, _)| need).collect();
        }
        drop(finder);
        self.libraries.markers = markers;
        Some((preview, all_changes))
    }

    /// A module that is not found gets no answer, since the graph already does without it.
    fn answer(&mut self, wants: BTreeMap<Name, Want>, finder: &mut Finder<'_>) -> Vec<Change> {
        let mut pending = Vec::new();
        let mut queued = FxHashSet::default();
        let mut places = Vec::new();
        for (key, want) in wants {
            if let Some(found) = self.find(key, &want, finder) {
                let Library { path, block, .. } = &found.library;
                places.push((key, path.clone(), block.clone()));
                if !self.libraries.modules.contains_key(&**path) && queued.insert(path.clone()) {
                    pending.push(found);
                }
            }
            self.libraries.asked.insert(key, want);
        }
        let mut changes = self.read(pending);
        for (key, path, block) in places {
            if let Some(space) = self.libraries.modules[&*path] {
                let module = Module::Space(space.descend(block.as_deref()));
                self.libraries.located.insert(key, module);
                changes.push(Change::Located { key, module });
            }
        }
        changes
    }

    fn find(&self, key: Name, want: &Want, finder: &mut Finder<'_>) -> Option<Pending> {
        let (language, (_, language_name)) = self.cache.languages.of(&want.importer)?;
        let origin = self
            .libraries
            .files
            .get(&want.importer)
            .map_or(&want.importer, |file| &file.origin);
        let request = Request {
            key,
            importer: &want.importer,
            origin,
            specifier: &want.specifier,
            in_prelude: want.in_prelude,
        };
        Some(Pending {
            library: finder.find(language_name, request)?,
            language,
            origin: origin.clone(),
        })
    }

    /// Reads those that the budget has room for.
    fn read(&mut self, pending: Vec<Pending>) -> Vec<Change> {
        let listed: Vec<_> = pending
            .par_iter()
            .map(|pending| pending.library.parts(pending.language))
            .collect();
        let mut admitted = Vec::new();
        for (pending, parts) in pending.into_iter().zip(listed) {
            let bytes: u64 = parts.iter().map(Part::size).sum();
            let libraries = &mut self.libraries;
            libraries
                .modules
                .insert(pending.library.path.as_str().into(), None);
            if bytes > MAX_LIBRARY_BYTES || libraries.source_bytes + bytes > libraries.budget {
                libraries
                    .left_out
                    .insert(pending.library.package.to_string());
            } else {
                libraries.source_bytes += bytes;
                admitted.push((pending, parts));
            }
        }
        let cache = self.cache;
        let read = admitted
            .into_par_iter()
            .with_max_len(1)
            .map(|(pending, parts)| {
                let lowered = parts.into_par_iter().filter_map(|part| lower(part, cache));
                let files = link(&pending, lowered.collect());
                (pending.library.path, files)
            });
        let mut changes = Vec::new();
        for (library, files) in read.collect::<Vec<_>>() {
            let entry = files.iter().find(|(file, _)| !file.placement.inactive);
            let space = entry.map(|(file, _)| file.placement.space);
            self.libraries.modules.insert(library.into(), space);
            for (file, change) in files {
                if let Change::Library { path, .. } = &change {
                    self.libraries.files.insert(path.clone(), Arc::new(file));
                }
                changes.push(change);
            }
        }
        changes
    }
}

fn lower(part: Part, cache: &Cache) -> Option<Lowered> {
    let path: Arc<str> = part.path().into();
    let lowered = |source, interface| Lowered {
        path: path.clone(),
        source,
        interface,
    };
    match part {
        Part::OnDisk(file) => {
            let text = read_source(&file)?;
            let source = Source::OnDisk(ContentHash::of(text.as_bytes()));
            Some(lowered(source, cache.load_interface(&path, &text)?))
        }
        Part::Written { text, .. } => {
            let interface = cache.load_interface(&path, &text)?;
            Some(lowered(Source::Written(text), interface))
        }
    }
}

/// Places the files of one library. Each comes with the change that adds it to a graph.
fn link(pending: &Pending, lowered: Vec<Lowered>) -> Vec<(LibraryFile, Change)> {
    let views = lowered.iter().map(|file| SourceFile {
        id: FileId::default(),
        path: &file.path,
        facts: &file.interface.facts,
    });
    let places = pending
        .library
        .link(pending.language, &views.collect::<Vec<_>>());
    let placed = lowered
        .into_iter()
        .zip(places)
        .map(|(lowered, (placement, modules))| {
            let file = LibraryFile {
                key: lowered.interface.key,
                source: lowered.source,
                package: pending.library.package.clone(),
                origin: pending.origin.clone(),
                placement,
                modules,
                weight: lowered.interface.weight,
            };
            let change = file.change(&lowered.path, lowered.interface.facts);
            (file, change)
        });
    placed.collect()
}
