//! Lists parts of a project in parallel, watching each folder before it is read.

use std::fs::{DirEntry, FileType, Metadata};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use fgd_facts::path;
use fgd_graph::Languages;

use super::poll::{Contents, Seen};
use super::roots;
use super::rules::{Rules, Signs, Treatment, Verdict, is_never_source, is_rule_file};
use super::stamp::{Identity, Stamp, has_other_names};
use super::text::ReadFailure;
use super::watch::Watcher;
use crate::Skip;

/// How many entries of an ignored folder are looked at to see whether it holds repositories.
const PEEKED_ENTRIES: usize = 32;

#[derive(Default)]
pub(crate) struct Listing {
    /// Those to index.
    pub files: Vec<(Arc<str>, Listed)>,
    pub text_only_files: Vec<(Arc<str>, Listed)>,
    pub folders: Vec<(Arc<str>, Rules)>,
    pub omissions: Vec<(Arc<str>, Omission)>,
    /// The files whose metadata could not be read.
    refused_files: Vec<Arc<str>>,
    /// What each of the folders holds, if the walk takes an inventory.
    pub contents: Vec<(Arc<str>, Contents)>,
    /// What is at each path that the walk started from, if it takes an inventory.
    pub starts: Vec<(Arc<str>, Option<Seen>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Listed {
    pub size: u64,
    pub stamp: Option<Stamp>,
    pub is_hard_linked: bool,
}

/// Something that is not read, and that the user may miss.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Omission {
    Skipped {
        reason: Skip,
        may_hold_code: bool,
    },
    /// See [`Treatment::PassedOver`].
    PassedOver,
    /// A folder that is left out and is a repository, or holds some.
    HiddenRepository,
    /// A symbolic link to a path in the project, which is read under its own name or not at all.
    Link {
        target: String,
    },
}

pub(crate) struct Walk<'a> {
    pub root: &'a Path,
    pub device: u64,
    pub languages: Languages,
    pub watcher: &'a Watcher,
    pub stopped: &'a AtomicBool,
    pub takes_inventory: bool,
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
    /// A moment before its metadata is read.
    seen_at: SystemTime,
}

impl<'a> Walk<'a> {
    /// Lists the file or folder at `path`, if there is one, under the rules of the folder that
    /// holds it.
    pub fn start(&'a self, tasks: &rayon::Scope<'a>, path: Arc<str>, rules: &Rules) {
        if path.is_empty() {
            return self.list_folder(tasks, path, rules, Verdict::ROOT);
        }
        let seen_at = SystemTime::now();
        let mut found = Listing::default();
        let mut seen = None;
        if let Ok(metadata) = self.root.join(&*path).symlink_metadata() {
            let entry = Entry {
                path: path.clone(),
                kind: metadata.file_type(),
                is_unicode: true,
                seen_at,
            };
            seen = Some(match entry.kind.is_file() {
                true => Seen::Read(Stamp::of(&metadata, seen_at)),
                false => entry.unread(),
            });
            self.list_entry(tasks, entry, rules, || Ok(metadata), &mut found);
        }
        if self.takes_inventory {
            found.starts.push((path, seen));
        }
        self.add(found);
    }

    fn list_folder(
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
        let mut contents = self
            .takes_inventory
            .then(|| Contents::begin(&place, self.device));
        let mut found = Listing::default();
        let entries = self.read_folder(&folder).unwrap_or_else(|error| {
            // With no stamp, each poll tries again.
            contents = contents.take().map(|_| Contents::default());
            if let ReadFailure::Skipped(reason) = error.into() {
                let omission = Omission::Skipped {
                    reason,
                    may_hold_code: verdict.treatment == Treatment::Indexed,
                };
                found.omissions.push((folder.clone(), omission));
            }
            Vec::new()
        });
        let sign = |(entry, _): &(Entry, _)| {
            let name = path::file_name(&entry.path);
            Signs::of_entry(name, entry.kind.is_dir(), self.languages)
        };
        let signs = entries.iter().map(sign).collect();
        // An ignore file gets its stamp before it is read.
        let rule_files = match contents {
            Some(_) => stamp_rule_files(&entries),
            None => Vec::new(),
        };
        let rules = outer.enter(self.root, &folder, verdict, signs);
        if is_newly_passed_over(rules.treatment, outer) {
            found.omissions.push((folder.clone(), Omission::PassedOver));
        }
        for (entry, item) in entries {
            if let Some(contents) = &mut contents {
                contents.add(&entry.path, entry.unread());
            }
            self.list_entry(tasks, entry, &rules, || item.metadata(), &mut found);
        }
        if let Some(mut contents) = contents {
            for (path, stamp) in found.stamps().chain(rule_files) {
                contents.add(&path, Seen::Read(stamp));
            }
            found.contents.push((folder.clone(), contents));
        }
        found.folders.push((folder, rules));
        self.add(found);
    }

    fn read_folder(&self, folder: &str) -> io::Result<Vec<(Entry, DirEntry)>> {
        let seen_at = SystemTime::now();
        let mut path = entry_prefix(folder);
        let name_start = path.len();
        let mut entries = Vec::new();
        for item in self.root.join(folder).read_dir()?.take(self.limit + 1) {
            let item = item?;
            let Ok(kind) = item.file_type() else { continue };
            let name = item.file_name();
            path.replace_range(name_start.., &name.to_string_lossy());
            let entry = Entry {
                path: path.as_str().into(),
                kind,
                is_unicode: name.to_str().is_some(),
                seen_at,
            };
            entries.push((entry, item));
        }
        Ok(entries)
    }

    fn list_entry(
        &'a self,
        tasks: &rayon::Scope<'a>,
        entry: Entry,
        rules: &Rules,
        metadata: impl FnOnce() -> io::Result<Metadata>,
        found: &mut Listing,
    ) {
        let Entry { path, kind, .. } = entry;
        // A link to a folder is judged as one, so that `node_modules` is no source as a link either.
        let is_folder = kind.is_dir() || (kind.is_symlink() && self.root.join(&*path).is_dir());
        let verdict = rules.judge(&path, is_folder);
        let is_indexed = verdict.treatment == Treatment::Indexed;
        let skipped = |reason| Omission::Skipped {
            reason,
            may_hold_code: is_indexed && (is_folder || self.languages.of(&path).is_some()),
        };
        let omission = if !verdict.is_entered() {
            self.left_out(&path, kind, verdict, rules)
        } else if !entry.is_unicode {
            Some(skipped(Skip::NameNotUnicode))
        } else if kind.is_dir() {
            let rules = rules.clone();
            return tasks.spawn(move |tasks| self.list_folder(tasks, path, &rules, verdict));
        } else if kind.is_symlink() {
            Some(match self.target_in_project(&path) {
                Some(target) => Omission::Link { target },
                None => skipped(Skip::Link),
            })
        } else if !kind.is_file() {
            Some(skipped(Skip::NotAFile))
        } else {
            match metadata().map_err(ReadFailure::from) {
                Ok(metadata) => {
                    let listed = self.describe(&path, &metadata, entry.seen_at);
                    return match is_indexed {
                        true => found.files.push((path, listed)),
                        false => found.text_only_files.push((path, listed)),
                    };
                }
                Err(failure) => {
                    found.refused_files.push(path.clone());
                    match failure {
                        ReadFailure::Gone => None,
                        ReadFailure::Skipped(reason) => Some(skipped(reason)),
                    }
                }
            }
        };
        found.omissions.extend(omission.map(|why| (path, why)));
    }

    fn describe(&self, file: &str, metadata: &Metadata, seen_at: SystemTime) -> Listed {
        if Identity::of(metadata).device != self.device {
            self.watcher.check_filesystem(&self.root.join(file));
        }
        Listed {
            size: metadata.len(),
            stamp: Stamp::of(metadata, seen_at),
            is_hard_linked: has_other_names(metadata),
        }
    }

    /// What there is to say of an entry that the rules leave out.
    fn left_out(
        &self,
        path: &str,
        kind: FileType,
        verdict: Verdict,
        rules: &Rules,
    ) -> Option<Omission> {
        if is_newly_passed_over(verdict.treatment, rules) {
            return Some(Omission::PassedOver);
        }
        let is_in_index = rules.treatment == Treatment::Indexed;
        (is_in_index && kind.is_dir() && self.hides_repository(path))
            .then_some(Omission::HiddenRepository)
    }

    fn target_in_project(&self, link: &str) -> Option<String> {
        let place = self.root.join(link);
        let target = match dunce::canonicalize(&place) {
            Ok(target) => target,
            // It dangles or loops.
            Err(_) => roots::without_dots(&place.parent()?.join(place.read_link().ok()?)),
        };
        roots::relative(self.root, &target)
    }

    fn hides_repository(&self, folder: &str) -> bool {
        if is_never_source(path::file_name(folder)) {
            return false;
        }
        let is_clone = |folder: &Path| roots::is_repository(folder) && !roots::is_worktree(folder);
        let place = self.root.join(folder);
        let entries = place.read_dir().into_iter().flatten().flatten();
        is_clone(&place)
            || entries.take(PEEKED_ENTRIES).any(|entry| {
                entry.file_type().is_ok_and(|kind| kind.is_dir()) && is_clone(&entry.path())
            })
    }

    fn add(&self, mut part: Listing) {
        let count = part.files.len() + part.text_only_files.len();
        self.count.fetch_add(count, Ordering::Relaxed);
        let mut found = self.found.lock().unwrap();
        found.files.append(&mut part.files);
        found.text_only_files.append(&mut part.text_only_files);
        found.folders.append(&mut part.folders);
        found.omissions.append(&mut part.omissions);
        found.contents.append(&mut part.contents);
        found.starts.append(&mut part.starts);
    }
}

impl Listing {
    /// The files to index, then those that are only searched.
    pub fn all_files(&self) -> impl Iterator<Item = &(Arc<str>, Listed)> {
        self.files.iter().chain(&self.text_only_files)
    }

    /// The stamp of each file. One whose metadata could not be read has none.
    fn stamps(&self) -> impl Iterator<Item = (Arc<str>, Option<Stamp>)> {
        let listed = self.all_files().map(|(path, file)| (path, file.stamp));
        let refused = self.refused_files.iter().map(|path| (path, None));
        listed
            .chain(refused)
            .map(|(path, stamp)| (path.clone(), stamp))
    }
}

impl Entry {
    /// What an inventory keeps of it, unless it is read.
    fn unread(&self) -> Seen {
        // What a link leads to can change with no trace in the link.
        match self.kind.is_symlink() {
            true => Seen::Read(None),
            false => Seen::Present(self.kind),
        }
    }
}

fn stamp_rule_files(entries: &[(Entry, DirEntry)]) -> Vec<(Arc<str>, Option<Stamp>)> {
    let mut stamps = Vec::new();
    for (entry, item) in entries {
        if entry.kind.is_file() && is_rule_file(path::file_name(&entry.path)) {
            let metadata = item.metadata().ok();
            let stamp = metadata.and_then(|metadata| Stamp::of(&metadata, entry.seen_at));
            stamps.push((entry.path.clone(), stamp));
        }
    }
    stamps
}

/// What the path of each entry of `folder` starts with.
pub(super) fn entry_prefix(folder: &str) -> String {
    match folder {
        "" => String::new(),
        _ => format!("{folder}/"),
    }
}

/// Of the paths that are passed over, only the outermost are named.
fn is_newly_passed_over(treatment: Treatment, parent: &Rules) -> bool {
    treatment == Treatment::PassedOver && parent.treatment > Treatment::PassedOver
}
