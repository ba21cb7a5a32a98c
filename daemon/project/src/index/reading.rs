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
    /// One for each worker.
    observations: Vec<Observation>,
}

/// The content that a worker was on at the last tick, and for how many ticks so far.
#[derive(Clone, Copy, Default)]
struct Observation {
    content: Option<Key>,
    ticks: u32,
}

struct Batch {
    shared: Arc<Shared>,
    root: Arc<Path>,
    jobs: Vec<Job>,
    /// Parse even what the cache knows.
    is_rebuild: bool,
    /// Write to the cache along the way. An edit leaves that for later.
    is_bulk: bool,
    next: AtomicUsize,
    abandoned: AtomicBool,
    /// What each worker is parsing.
    current_contents: Vec<Mutex<Option<Key>>>,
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
        is_rebuild: bool,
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
            is_rebuild,
            next: AtomicUsize::new(0),
            abandoned: AtomicBool::new(false),
            current_contents: (0..workers).map(|_| Mutex::default()).collect(),
            results: Mutex::default(),
            finished: Condvar::new(),
        });
        for worker in 0..workers {
            let batch = batch.clone();
            pool.spawn(move || batch.work(worker));
        }
        Reading {
            batch,
            observations: vec![Observation::default(); workers],
        }
    }

    /// How many files are read after one more tick. `None` as soon as all are.
    pub fn wait_one_tick(&self) -> Option<usize> {
        let batch = &self.batch;
        let total = batch.jobs.len();
        let results = batch.results.lock().unwrap();
        let is_unfinished = |results: &mut Results| results.done < total;
        let waited = batch
            .finished
            .wait_timeout_while(results, TICK, is_unfinished);
        let (results, _) = waited.unwrap();
        (results.done < total).then_some(results.done)
    }

    /// The updates that are ready and not yet taken, and how many files are left after them.
    pub fn take(&self) -> (Vec<Update>, usize) {
        let mut results = self.batch.results.lock().unwrap();
        let left = self.batch.jobs.len() - results.done;
        (std::mem::take(&mut results.updates), left)
    }

    /// The content that a worker has been on for `limit` calls of this. Ticks are counted, not
    /// time, so that a suspended machine blames nothing.
    pub fn stuck_content(&mut self, limit: u32) -> Option<Key> {
        for (seen, current) in self
            .observations
            .iter_mut()
            .zip(&self.batch.current_contents)
        {
            let content = *current.lock().unwrap();
            if content != seen.content {
                *seen = Observation { content, ticks: 0 };
            }
            seen.ticks = seen.ticks.saturating_add(1);
            if content.is_some() && seen.ticks > limit {
                return content;
            }
        }
        None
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
            let update = self.read(job, &self.current_contents[worker]);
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

    fn read(&self, job: &Job, current_content: &Mutex<Option<Key>>) -> Update {
        let Job { path, size, old } = job;
        let cache = &self.shared.cache;
        let now = SystemTime::now();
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
        let hash = ContentHash::of(&bytes);
        let stamp = Stamp::of(&metadata, now);
        if let Some(old) = old.as_ref().filter(|old| old.hash == Some(hash)) {
            return Update::without_content(path.clone(), KeptFile { stamp, ..*old });
        }
        let key = cache.key(path, hash);
        *current_content.lock().unwrap() = Some(key);
        let Loaded {
            content,
            was_parsed,
        } = cache.load(key, path, &bytes, self.is_rebuild);
        *current_content.lock().unwrap() = None;
        let file = KeptFile {
            size: bytes.len() as u64,
            hash: Some(hash),
            skip: content.as_ref().err().copied(),
            stamp,
            weight: content.as_ref().map_or(0, |content| content.weight),
        };
        Update {
            path: path.clone(),
            file: Some(file),
            content: content.ok(),
            was_parsed,
        }
    }
}
