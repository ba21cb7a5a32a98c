//! One recursive watch on the root, through `notify`. Every answer still follows a poll.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{Events, FORCED};
use crate::Options;
use crate::disk::roots;

/// More dirty paths than this count as an overflow.
const MAX_DIRTY_PATHS: usize = 16_384;

pub(crate) struct Watcher {
    root: PathBuf,
    is_forced: bool,
    source: Mutex<Option<RecommendedWatcher>>,
    inbox: Arc<(Mutex<Inbox>, Condvar)>,
}

#[derive(Default)]
struct Inbox {
    events: Events,
    is_woken: bool,
}

impl Inbox {
    fn has_events(&self) -> bool {
        self.events.overflowed || !self.events.dirty.is_empty()
    }
}

impl Watcher {
    pub fn new(root: &Path, options: &Options) -> io::Result<Watcher> {
        Ok(Watcher {
            root: root.to_owned(),
            is_forced: options.always_sweep,
            source: Mutex::default(),
            inbox: Arc::default(),
        })
    }

    pub fn distrust(&self) -> Option<&str> {
        Some(if self.is_forced {
            FORCED
        } else {
            "on this system a file event can arrive after a later query"
        })
    }

    /// Each sweep and each poll starts at the root, and so takes up watching again after a rest.
    pub fn watch(&self, _place: &Path, folder: &Arc<str>) {
        if folder.is_empty() && !self.is_forced {
            let mut source = self.source.lock().unwrap();
            if source.is_none() {
                *source = self
                    .start()
                    .inspect_err(|error| log::warn!("no file events: {error}"))
                    .ok();
            }
        }
    }

    fn start(&self) -> notify::Result<RecommendedWatcher> {
        let root = self.root.clone();
        let inbox = self.inbox.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let events = &mut inbox.0.lock().unwrap().events;
            match event {
                Ok(event) if !event.need_rescan() && events.dirty.len() < MAX_DIRTY_PATHS => {
                    events.dirty.extend(
                        event
                            .paths
                            .iter()
                            .filter_map(|path| roots::relative(&root, path))
                            .map(Arc::from),
                    );
                }
                _ => events.overflowed = true,
            }
            inbox.1.notify_all();
        };
        let config = Config::default()
            .with_follow_symlinks(false)
            .with_event_kinds(EventKindMask::CORE);
        let mut source = RecommendedWatcher::new(on_event, config)?;
        source.watch(&self.root, RecursiveMode::Recursive)?;
        Ok(source)
    }

    pub fn forget<'a>(&self, mut folders: impl Iterator<Item = &'a Arc<str>>) {
        if folders.any(|folder| folder.is_empty()) {
            self.source.lock().unwrap().take();
        }
    }

    pub fn check_filesystem(&self, _place: &Path) {}

    /// On Windows a watch keeps the folders above the root from being renamed, so an idle project
    /// drops it.
    pub fn rest(&self) {
        if cfg!(windows) {
            self.source.lock().unwrap().take();
        }
    }

    pub fn has_events(&self) -> bool {
        self.inbox.0.lock().unwrap().has_events()
    }

    pub fn take(&self) -> Events {
        std::mem::take(&mut self.inbox.0.lock().unwrap().events)
    }

    pub fn wait(&self, for_events: bool, timeout: Option<Duration>) {
        let (inbox, changed) = &*self.inbox;
        let is_idle = |inbox: &mut Inbox| !(inbox.is_woken || (for_events && inbox.has_events()));
        let waited = changed.wait_timeout_while(
            inbox.lock().unwrap(),
            timeout.unwrap_or(Duration::MAX),
            is_idle,
        );
        waited.unwrap().0.is_woken = false;
    }

    pub fn wake(&self) {
        self.inbox.0.lock().unwrap().is_woken = true;
        self.inbox.1.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_below_the_root_marks_its_path_dirty() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        std::fs::create_dir(root.join("shop")).unwrap();
        let watcher = Watcher::new(
            &root,
            &Options {
                always_sweep: false,
                ..Options::default()
            },
        )
        .unwrap();
        watcher.watch(&root, &"".into());
        std::fs::write(root.join("shop/cart.py"), "").unwrap();
        while !watcher.take().dirty.contains("shop/cart.py") {
            watcher.wait(true, Some(Duration::from_secs(60)));
            assert!(watcher.has_events());
        }
    }
}
