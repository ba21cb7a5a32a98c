//! Reads, hashes and lowers files on a pool, the largest first, while the writer looks on.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, SystemTime};

use rayon::ThreadPool;

use super::advance::Update;
use crate::cache::{Key, Loaded};
use crate::disk::stamp::Stamp;
use crate::disk::text::{ReadFailure, read_bytes};
use crate::projects::Shared;
use crate::{ContentHash, KeptFile, MAX_FILE_BYTES};

pub(super) const TICK: Duration = Duration::from_millis(50);

pub(super) struct Job {
    pub path: Arc<str>,
    pub size: u64,
    pub old: Option<KeptFile>,
}

/// Files being read. Dropping it abandons those that are not begun.
pub(super) struct Reading {
    batch: Arc<Batch>,
    /// For each worker, the content that it had in hand at the last tick, and for how many ticks so
    /// far.
    watched: Vec<(Option<Key>, u32)>,
}

struct Batch {
    shared: Arc<Shared>,
    root: Arc<Path>,
    jobs: Vec<Job>,
    /// Parse even what the cache knows.
    anew: bool,
    /// Write to the cache along the way. An edit leaves that for later.
    is_bulk: bool,
    next: AtomicUsize,
    abandoned: AtomicBool,
    in_hand: Vec<Mutex<Option<Key>>>,
    results: Mutex<Results>,
    finished: Condvar,
}

#[derive(Default)]
struct Results {
    updates: Vec<Update>,
    done: usize,
}

impl Reading {
    pub fn start(
        pool: &ThreadPool,
        shared: &Arc<Shared>,
        root: &Arc<Path>,
        mut jobs: Vec<Job>,
        anew: bool,
    ) -> Reading {
        // Text that is only searched costs a fraction of what source does.
        let is_source = |job: &Job| shared.cache.languages.of(&job.path).is_some();
        jobs.sort_by_cached_key(|job| {
            std::cmp::Reverse(if is_source(job) {
                job.size
            } else {
                job.size / 8
            })
        });
        let workers = pool.current_num_threads().min(jobs.len());
        let batch = Arc::new(Batch {
            shared: shared.clone(),
            root: root.clone(),
            is_bulk: is_bulk(&jobs),
            jobs,
            anew,
            next: AtomicUsize::new(0),
            abandoned: AtomicBool::new(false),
            in_hand: (0..workers).map(|_| Mutex::default()).collect(),
            results: Mutex::default(),
            finished: Condvar::new(),
        });
        for worker in 0..workers {
            let batch = batch.clone();
            pool.spawn(move || batch.work(worker));
        }
        Reading {
            batch,
            watched: vec![(None, 0); workers],
        }
    }

    /// Waits for one tick, or until all files are read. Returns how many are.
    pub fn wait(&self) -> usize {
        let Batch {
            results,
            finished,
            jobs,
            ..
        } = &*self.batch;
        let waited = finished.wait_timeout_while(results.lock().unwrap(), TICK, |results| {
            results.done < jobs.len()
        });
        waited.unwrap().0.done
    }

    /// The updates that are ready and not yet taken, and how many files are left after them.
    pub fn take(&self) -> (Vec<Update>, usize) {
        let mut results = self.batch.results.lock().unwrap();
        (
            std::mem::take(&mut results.updates),
            self.batch.jobs.len() - results.done,
        )
    }

    /// The content that a worker has had in hand for `limit` calls of this. Ticks are counted, not
    /// time, so that a suspended machine blames nothing.
    pub fn stuck(&mut self, limit: u32) -> Option<Key> {
        for (watched, in_hand) in self.watched.iter_mut().zip(&self.batch.in_hand) {
            let key = *in_hand.lock().unwrap();
            *watched = (key, if key == watched.0 { watched.1 + 1 } else { 0 });
        }
        self.watched
            .iter()
            .find_map(|&(key, ticks)| key.filter(|_| ticks >= limit))
    }
}

impl Drop for Reading {
    fn drop(&mut self) {
        self.batch.abandoned.store(true, Ordering::Relaxed);
    }
}

/// Whether the jobs are more than an edit or two.
pub(super) fn is_bulk(jobs: &[Job]) -> bool {
    jobs.len() > 64
}

impl Batch {
    fn work(&self, worker: usize) {
        while !self.abandoned.load(Ordering::Relaxed)
            && let Some(job) = self.jobs.get(self.next.fetch_add(1, Ordering::Relaxed))
        {
            let update = self.read(job, &self.in_hand[worker]);
            let mut results = self.results.lock().unwrap();
            results.updates.push(update);
            results.done += 1;
            let is_last = results.done == self.jobs.len();
            drop(results);
            if is_last {
                self.finished.notify_all();
            } else if self.is_bulk {
                self.shared.cache.write_if_full();
            }
        }
    }

    fn read(&self, Job { path, size, old }: &Job, in_hand: &Mutex<Option<Key>>) -> Update {
        let (cache, now) = (&self.shared.cache, SystemTime::now());
        let (bytes, metadata) = match read_bytes(&self.root.join(&**path), MAX_FILE_BYTES) {
            Ok(read) => read,
            Err(ReadFailure::Gone) => return Update::removal(path.clone()),
            Err(ReadFailure::Skipped(reason)) => {
                // With no stamp, each sweep tries again.
                let file = KeptFile {
                    size: *size,
                    hash: None,
                    skip: Some(reason),
                    stamp: None,
                    weight: 0,
                };
                return Update::without_content(path.clone(), file);
            }
        };
        let (hash, stamp) = (ContentHash::of(&bytes), Stamp::of(&metadata, now));
        if let Some(old) = old.as_ref().filter(|old| old.hash == Some(hash)) {
            return Update::without_content(path.clone(), KeptFile { stamp, ..*old });
        }
        let key = cache.key(path, hash);
        *in_hand.lock().unwrap() = Some(key);
        let Loaded {
            content,
            was_parsed,
        } = cache.load(key, path, &bytes, self.anew);
        *in_hand.lock().unwrap() = None;
        let (skip, weight) = content.as_ref().map_or_else(
            |reason| (Some(*reason), 0),
            |content| (None, content.weight),
        );
        let file = KeptFile {
            size: bytes.len() as u64,
            hash: Some(hash),
            skip,
            stamp,
            weight,
        };
        Update {
            path: path.clone(),
            file: Some(file),
            content: content.ok(),
            was_parsed,
        }
    }
}
