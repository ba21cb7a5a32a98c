//! Lists parts of a project in parallel, watching each folder before it is read.

use std::fs::{FileType, Metadata};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use fgd_facts::path;
use fgd_graph::Languages;

use super::roots;
use super::rules::{Rules, Signs, Verdict, is_never_source};
use super::stamp::{Identity, Stamp};
use super::text::ReadFailure;
use super::watch::Watcher;
use crate::Skip;

/// How many entries of an ignored folder are looked at to see whether it holds repositories.
const PEEKED_ENTRIES: usize = 32;

#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<(Arc<str>, Listed)>,
    pub folders: Vec<(Arc<str>, Rules)>,
    pub asides: Vec<(Arc<str>, Aside)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Listed {
    pub size: u64,
    pub stamp: Option<Stamp>,
}

/// Something that is no kept file, and that the user may miss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aside {
    Skipped { reason: Skip, may_hold_code: bool },
    HiddenRepository,
}

pub(crate) struct Walk<'a> {
    pub root: &'a Path,
    pub device: u64,
    pub languages: Languages,
    pub watcher: &'a Watcher,
    pub stopped: &'a AtomicBool,
    /// The walk ends early once it has found more files and folders than this.
    pub limit: usize,
    pub count: AtomicUsize,
    pub found: Mutex<Listing>,
}

/// An entry of a folder, not yet judged.
struct Entry {
    path: Arc<str>,
    kind: FileType,
    is_unicode: bool,
}

impl<'a> Walk<'a> {
    /// Lists the file or folder at `path`, if there is one, under the rules of the folder that
    /// holds it.
    pub fn start(&'a self, tasks: &rayon::Scope<'a>, path: Arc<str>, rules: &Rules) {
        if path.is_empty() {
            return self.folder(tasks, path, rules, Verdict::Kept);
        }
        let now = SystemTime::now();
        if let Ok(metadata) = self.root.join(&*path).symlink_metadata() {
            let (mut found, entry) = (
                Listing::default(),
                Entry {
                    path,
                    kind: metadata.file_type(),
                    is_unicode: true,
                },
            );
            self.entry(tasks, entry, rules, now, || Ok(metadata), &mut found);
            self.add(found);
        }
    }

    fn folder(
        &'a self,
        tasks: &rayon::Scope<'a>,
        folder: Arc<str>,
        outer: &Rules,
        verdict: Verdict,
    ) {
        if self.stopped.load(Ordering::Relaxed)
            || self.count.fetch_add(1, Ordering::Relaxed) > self.limit
        {
            return;
        }
        let place = self.root.join(&*folder);
        self.watcher.watch(&place, &folder);
        let mut found = Listing::default();
        let listed = place
            .read_dir()
            .and_then(|entries| entries.take(self.limit + 1).collect::<io::Result<Vec<_>>>());
        let listed = listed.unwrap_or_else(|error| {
            if let ReadFailure::Skipped(reason) = error.into() {
                found.asides.push((
                    folder.clone(),
                    Aside::Skipped {
                        reason,
                        may_hold_code: true,
                    },
                ));
            }
            Vec::new()
        });
        let mut signs = Signs::empty();
        let mut entries = Vec::with_capacity(listed.len());
        let mut path = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let prefix = path.len();
        for item in &listed {
            let (name, Ok(kind)) = (item.file_name(), item.file_type()) else {
                continue;
            };
            path.replace_range(prefix.., &name.to_string_lossy());
            signs |= Signs::of_entry(&path[prefix..], kind.is_dir(), self.languages);
            entries.push((
                Entry {
                    path: path.as_str().into(),
                    kind,
                    is_unicode: name.to_str().is_some(),
                },
                item,
            ));
        }
        let rules = outer.enter(self.root, &folder, verdict, signs);
        let now = SystemTime::now();
        for (entry, item) in entries {
            self.entry(tasks, entry, &rules, now, || item.metadata(), &mut found);
        }
        found.folders.push((folder, rules));
        self.add(found);
    }

    fn entry(
        &'a self,
        tasks: &rayon::Scope<'a>,
        Entry {
            path,
            kind,
            is_unicode,
        }: Entry,
        rules: &Rules,
        now: SystemTime,
        metadata: impl FnOnce() -> io::Result<Metadata>,
        found: &mut Listing,
    ) {
        let verdict = rules.judge(&path, kind.is_dir());
        let reason = match verdict {
            Verdict::Ignored
                if kind.is_dir() && rules.is_open() && self.hides_repository(&path) =>
            {
                return found.asides.push((path, Aside::HiddenRepository));
            }
            Verdict::Ignored => return,
            _ if !is_unicode => Skip::NameNotUnicode,
            _ if kind.is_dir() => {
                let rules = rules.clone();
                return tasks.spawn(move |tasks| self.folder(tasks, path, &rules, verdict));
            }
            // What a link inside the project leads to is indexed under its own name, if at all.
            _ if kind.is_symlink() && self.leads_inside(&path) => return,
            _ if kind.is_symlink() => Skip::Link,
            _ if !kind.is_file() => Skip::NotAFile,
            _ => match metadata().map_err(ReadFailure::from) {
                Ok(metadata) => {
                    if Identity::of(&metadata).device != self.device {
                        self.watcher.check_filesystem(&self.root.join(&*path));
                    }
                    return found.files.push((
                        path,
                        Listed {
                            size: metadata.len(),
                            stamp: Stamp::of(&metadata, now),
                        },
                    ));
                }
                Err(ReadFailure::Gone) => return,
                Err(ReadFailure::Skipped(reason)) => reason,
            },
        };
        let may_hold_code = kind.is_dir() || self.languages.of(&path).is_some();
        found.asides.push((
            path,
            Aside::Skipped {
                reason,
                may_hold_code,
            },
        ));
    }

    fn leads_inside(&self, link: &str) -> bool {
        let target = self
            .root
            .join(link)
            .read_link()
            .map(|target| self.root.join(path::parent(link)).join(target));
        target.is_ok_and(|target| roots::without_dots(&target).starts_with(self.root))
    }

    fn hides_repository(&self, folder: &str) -> bool {
        let is_clone = |folder: &Path| roots::is_repository(folder) && !roots::is_worktree(folder);
        let holds_clone = |place: &Path| {
            let mut entries = place
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .take(PEEKED_ENTRIES);
            entries.any(|entry| {
                entry.file_type().is_ok_and(|kind| kind.is_dir()) && is_clone(&entry.path())
            })
        };
        !is_never_source(path::file_name(folder)) && {
            let place = self.root.join(folder);
            is_clone(&place) || holds_clone(&place)
        }
    }

    fn add(&self, mut part: Listing) {
        self.count.fetch_add(part.files.len(), Ordering::Relaxed);
        let mut found = self.found.lock().unwrap();
        found.files.append(&mut part.files);
        found.folders.append(&mut part.folders);
        found.asides.append(&mut part.asides);
    }
}
