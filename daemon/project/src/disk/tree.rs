//! Remembers a project's folders and their rules, and turns "these paths may have changed" into a
//! listing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fgd_facts::path;
use fgd_graph::Languages;
use rustc_hash::{FxHashMap, FxHashSet};

use super::poll::Inventory;
use super::rules::{self, Rules, Signs};
use super::sweep::Sweep;
use super::walk::{Listing, Walk};
use super::watch::Watcher;
use crate::ProjectError;

/// Paths that may have changed. The empty path is the whole project.
pub(crate) type Dirty = BTreeSet<Arc<str>>;

pub(crate) struct Tree<'a> {
    root: &'a Path,
    languages: Languages,
    max_files: usize,
    watcher: &'a Watcher,
    stopped: &'a AtomicBool,
    folders: BTreeMap<Arc<str>, Rules>,
    last_sweep: Option<Arc<Sweep>>,
    /// Kept only where file events cannot be trusted.
    inventory: Option<Inventory>,
}

/// What is on disk at and below each of `scopes`, none of which is inside another.
pub(crate) struct Survey {
    pub scopes: Vec<Arc<str>>,
    pub listing: Listing,
}

impl<'a> Tree<'a> {
    pub fn new(
        root: &'a Path,
        languages: Languages,
        max_files: usize,
        watcher: &'a Watcher,
        stopped: &'a AtomicBool,
    ) -> Tree<'a> {
        Tree {
            root,
            languages,
            max_files,
            watcher,
            stopped,
            folders: BTreeMap::new(),
            last_sweep: None,
            inventory: None,
        }
    }

    pub fn last_sweep(&self) -> Option<Arc<Sweep>> {
        self.last_sweep.clone()
    }

    /// Forgets every folder and lets go of its watch.
    pub fn clear(&mut self) {
        self.inventory = None;
        self.watcher
            .forget(std::mem::take(&mut self.folders).keys());
    }

    /// The paths that differ from their last listing, and the files among `reported`, which events
    /// or readers named. `None` if only a sweep can tell. It runs on the current rayon pool.
    pub fn poll(&mut self, reported: &Dirty) -> Option<Dirty> {
        let inventory = self.inventory.as_mut()?;
        // This takes up watching again after a rest.
        self.watcher.watch(self.root, &Arc::default());
        let mut dirty = inventory.poll(self.root, self.last_sweep.as_ref()?.device());
        // Any other path is new, and has been found, or is a late event's old spelling of a name.
        let files = reported.iter().filter(|path| inventory.has_file(path));
        dirty.extend(files.cloned());
        Some(dirty)
    }

    /// Lists what `dirty` covers, on the current rayon pool. `file_count` is the number of files
    /// known so far.
    pub fn survey(&mut self, dirty: &Dirty, file_count: usize) -> Result<Survey, ProjectError> {
        let scopes = self.scopes(dirty);
        let is_whole = scopes.first().is_some_and(|scope| scope.is_empty());
        let sweep = match &self.last_sweep {
            Some(sweep) if !is_whole => sweep.clone(),
            _ => return self.sweep(),
        };
        let rules_around = |scope: &str| &self.folders[path::parent(scope)];
        let mut listing = self.walk(&scopes, sweep.device(), rules_around);
        let is_covered = sweep.covers(&listing);
        self.replace_folders(&scopes, &mut listing);
        // A file that is listed again counts twice here. The sweep then gives the true number.
        if !is_covered || self.entry_count(&listing) + file_count > self.max_files {
            return self.sweep();
        }
        Ok(Survey { scopes, listing })
    }

    /// Lists the whole project.
    fn sweep(&mut self) -> Result<Survey, ProjectError> {
        let mut sweep = Sweep::begin(self.root, self.last_sweep.as_deref())?;
        self.watcher.check_filesystem(self.root);
        self.inventory = self.watcher.distrust().map(|_| Inventory::default());
        let (outside, sentinels) = Rules::outside(self.root);
        sweep.sentinels = sentinels;
        let scopes = vec!["".into()];
        let mut listing = self.walk(&scopes, sweep.device(), |_| &outside);
        sweep.finish(self.root, &listing);
        self.last_sweep = Some(Arc::new(sweep));
        self.replace_folders(&scopes, &mut listing);
        if self.entry_count(&listing) > self.max_files {
            return Err(self.too_many(&listing));
        }
        Ok(Survey { scopes, listing })
    }

    fn walk<'r>(
        &self,
        scopes: &[Arc<str>],
        device: u64,
        rules_around: impl Fn(&str) -> &'r Rules + Sync,
    ) -> Listing {
        let walk = Walk {
            root: self.root,
            device,
            languages: self.languages,
            watcher: self.watcher,
            stopped: self.stopped,
            takes_inventory: self.inventory.is_some(),
            limit: self.max_files,
            count: Default::default(),
            found: Default::default(),
        };
        rayon::scope(|tasks| {
            for scope in scopes {
                walk.start(tasks, scope.clone(), rules_around(scope));
            }
        });
        walk.found.into_inner().unwrap()
    }

    fn entry_count(&self, listing: &Listing) -> usize {
        self.folders.len() + listing.files.len() + listing.text_only_files.len()
    }

    /// Each dirty path, or its folder when the change reaches that folder's rules.
    fn scopes(&self, dirty: &Dirty) -> Vec<Arc<str>> {
        if dirty.contains("") || self.folders.is_empty() {
            return vec!["".into()];
        }
        let mut listed_signs: FxHashMap<&str, Signs> = FxHashMap::default();
        let mut scopes = Dirty::new();
        for path in dirty {
            let Some((folder, rules)) = self.folders.get_key_value(path::parent(path)) else {
                continue;
            };
            let name = path::file_name(path);
            let entry = self.root.join(&**path).symlink_metadata();
            // An entry that is there and brings no new sign spares listing the folder, which may be
            // large.
            let brings_nothing = |entry: std::fs::Metadata| {
                let as_kind = |is_folder| Signs::of_entry(name, is_folder, self.languages);
                let signs = as_kind(entry.is_dir());
                rules.signs.contains(signs)
                    && (Signs::CODE | signs).contains(as_kind(!entry.is_dir()))
            };
            let signs_now = || rules::signs_of(&self.root.join(&**folder), self.languages);
            let changes_rules = rules::is_rule_file(name)
                || (!entry.is_ok_and(brings_nothing)
                    && *listed_signs.entry(folder).or_insert_with(signs_now) != rules.signs);
            scopes.insert(if changes_rules { folder } else { path }.clone());
        }
        let is_outermost = |scope: &&Arc<str>| {
            scope.is_empty() || !path::ancestors(scope).any(|ancestor| scopes.contains(ancestor))
        };
        scopes.iter().filter(is_outermost).cloned().collect()
    }

    fn replace_folders(&mut self, scopes: &[Arc<str>], listing: &mut Listing) {
        let listed = std::mem::take(&mut listing.folders);
        let kept: FxHashSet<&str> = listed.iter().map(|(folder, _)| &**folder).collect();
        let known = scopes
            .iter()
            .flat_map(at_and_below)
            .flat_map(|range| self.folders.range::<Arc<str>, _>(range));
        let gone: Vec<_> = known
            .map(|(folder, _)| folder.clone())
            .filter(|folder| !kept.contains(&**folder))
            .collect();
        self.watcher.forget(gone.iter());
        for folder in &gone {
            self.folders.remove(folder);
        }
        self.folders.extend(listed);
        if let Some(inventory) = &mut self.inventory {
            gone.iter().for_each(|folder| inventory.remove(folder));
            for (folder, contents) in listing.contents.drain(..) {
                inventory.insert(folder, contents);
            }
            for (path, seen) in listing.starts.drain(..) {
                inventory.update(path, seen);
            }
        }
    }

    fn too_many(&self, listing: &Listing) -> ProjectError {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for path in listing
            .all_files()
            .map(|(path, _)| path)
            .chain(self.folders.keys())
        {
            *counts
                .entry(path.split_once('/').map_or(".", |(top, _)| top))
                .or_default() += 1;
        }
        let largest = counts
            .into_iter()
            .max_by_key(|(_, count)| *count)
            .map_or(".", |(top, _)| top)
            .to_owned();
        ProjectError::TooManyFiles {
            root: self.root.to_owned(),
            limit: self.max_files,
            largest,
        }
    }
}

pub(crate) type PathRange = (Bound<Arc<str>>, Bound<Arc<str>>);

/// The range of the paths below `folder`.
pub(crate) fn below(folder: &str) -> PathRange {
    if folder.is_empty() {
        return (Bound::Excluded("".into()), Bound::Unbounded);
    }
    // `0` is the character after `/`.
    (
        Bound::Included(format!("{folder}/").into()),
        Bound::Excluded(format!("{folder}0").into()),
    )
}

pub(crate) fn at_and_below(path: &Arc<str>) -> [PathRange; 2] {
    // The upper bound is the very next string, as some maps take a range with equal bounds to be
    // empty.
    [
        (
            Bound::Included(path.clone()),
            Bound::Excluded(format!("{path}\0").into()),
        ),
        below(path),
    ]
}
