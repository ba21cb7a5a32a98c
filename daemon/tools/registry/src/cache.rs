//! The last good copy of each document, on disk and shared by all clients.
//!
//! A copy is one file: a line of validators, then the body. Its modification time is when the
//! server last vouched for it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;

use crate::download::{
    Allowance, Downloader, Failure, MAX_DOCUMENT_BYTES, Reply, Validators, too_large,
};
use crate::source::{Address, Source};

const FRESH: Duration = Duration::from_secs(60);
const RETRIES: u32 = 2;
const FIRST_REST: Duration = Duration::from_secs(5);
const LONGEST_REST: Duration = Duration::from_secs(300);
const MAX_CACHE_BYTES: u64 = 500 << 20;

pub struct Cache {
    folder: PathBuf,
    downloader: Downloader,
    /// One lock for each document, so that clients who ask together share a download.
    outages: Mutex<HashMap<u128, Arc<Mutex<Option<Outage>>>>>,
}

/// After a failure, the saved copy is served for a while without asking the server.
struct Outage {
    since: Instant,
    rest: Duration,
    cause: String,
}

pub struct Document {
    pub body: Vec<u8>,
    pub stale: Option<Stale>,
}

/// Says that a document is an old copy.
#[derive(Clone, Serialize)]
pub struct Stale {
    source: String,
    age_s: u64,
    reason: String,
}

impl fmt::Display for Stale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, unit) = match self.age_s {
            age @ ..7200 => (age / 60, "minute"),
            age @ ..172_800 => (age / 3600, "hour"),
            age => (age / 86_400, "day"),
        };
        let age = fgd_toolkit::text::counted(count as usize, unit);
        write!(
            f,
            "stale: a copy of {} from {age} ago, because it cannot be fetched now ({})",
            self.source, self.reason
        )
    }
}

struct SavedCopy {
    validators: Validators,
    body: Vec<u8>,
    age: Duration,
}

impl Document {
    fn fresh(body: Vec<u8>) -> Document {
        Document { body, stale: None }
    }
}

impl SavedCopy {
    fn into_stale(self, source: &Source, reason: &str) -> Document {
        let stale = Stale {
            source: source.to_string(),
            age_s: self.age.as_secs(),
            reason: reason.to_owned(),
        };
        Document {
            body: self.body,
            stale: Some(stale),
        }
    }
}

impl Cache {
    pub fn new(folder: PathBuf) -> Cache {
        Cache {
            folder,
            downloader: Downloader::default(),
            outages: Mutex::default(),
        }
    }

    /// The document at `source`. A download that fails `check` never replaces a good copy.
    pub fn load(
        &self,
        source: &Source,
        check: impl Fn(&[u8]) -> Result<(), String>,
        allowance: &Allowance<'_>,
    ) -> Result<Document, String> {
        let address = match source {
            Source::File(path) => return read_local(path).map(Document::fresh),
            Source::Web(address) => address,
        };
        let key = key_of(address);
        let outage = self
            .outages
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_default()
            .clone();
        let mut outage = outage.lock().unwrap_or_else(PoisonError::into_inner);
        let path = self.folder.join(format!("{key:032x}"));
        let copy = read_copy(&path).ok();
        let copy = match (copy, outage.as_ref()) {
            (Some(copy), _) if copy.age < FRESH => return Ok(Document::fresh(copy.body)),
            (Some(copy), Some(outage)) if outage.since.elapsed() < outage.rest => {
                return Ok(copy.into_stale(source, &outage.cause));
            }
            (copy, _) => copy,
        };

        // With a copy to fall back on, a second try is not worth the wait.
        let (known, retries) = match &copy {
            Some(copy) => (copy.validators.clone(), 0),
            None => (Validators::default(), RETRIES),
        };
        let reply = self
            .downloader
            .get(address, &known, retries, allowance)
            .and_then(|reply| match &reply {
                Reply::Body(body, _) => check(body).map(|()| reply).map_err(Failure::Passing),
                Reply::NotModified => Ok(reply),
            });
        let rest = outage
            .take()
            .map_or(FIRST_REST, |earlier| (earlier.rest * 2).min(LONGEST_REST));
        // A cache that cannot be written costs a download next time, and nothing else.
        match (reply, copy) {
            (Ok(Reply::Body(body, validators)), _) => {
                let _ = self.write_copy(&path, &validators, &body);
                Ok(Document::fresh(body))
            }
            (Ok(Reply::NotModified), Some(copy)) => {
                let _ = File::options()
                    .write(true)
                    .open(&path)
                    .and_then(|file| file.set_modified(SystemTime::now()));
                Ok(Document::fresh(copy.body))
            }
            (Ok(Reply::NotModified), None) => {
                Err("the server answered 304 Not Modified to a first request".to_owned())
            }
            (Err(Failure::Passing(cause)), Some(copy)) => {
                let document = copy.into_stale(source, &cause);
                *outage = Some(Outage {
                    since: Instant::now(),
                    rest,
                    cause,
                });
                Ok(document)
            }
            (Err(Failure::Passing(cause) | Failure::Final(cause)), _) => Err(cause),
        }
    }

    fn write_copy(&self, path: &Path, validators: &Validators, body: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        writeln!(
            file,
            "{}",
            serde_json::to_string(&(validators, xxhash_rust::xxh3::xxh3_64(body)))?
        )?;
        file.write_all(body)?;
        file.persist(path)?;
        self.drop_oldest()
    }

    fn drop_oldest(&self) -> io::Result<()> {
        let copies = fs::read_dir(&self.folder)?
            .flatten()
            .filter_map(|entry| Some((entry.metadata().ok()?, entry.path())));
        let mut copies: Vec<_> = copies.collect();
        copies.sort_by_key(|(metadata, _)| Reverse(metadata.modified().ok()));
        let mut kept = 0;
        for (metadata, path) in copies {
            kept += metadata.len();
            if kept > MAX_CACHE_BYTES {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

/// Trust is part of the key, so a registry's entry cannot read what the user's own address fetched.
fn key_of(address: &Address) -> u128 {
    xxhash_rust::xxh3::xxh3_128_with_seed(
        address.url.as_str().as_bytes(),
        address.trusted.is_some().into(),
    )
}

fn read_copy(path: &Path) -> io::Result<SavedCopy> {
    let file = File::open(path)?;
    // A time in the future proves nothing about the copy.
    let age = file.metadata()?.modified()?.elapsed().unwrap_or(FRESH);
    let mut reader = BufReader::new(file);
    let mut header = String::new();
    let mut body = Vec::new();
    reader.read_line(&mut header)?;
    reader.read_to_end(&mut body)?;
    let (validators, checksum): (Validators, u64) = serde_json::from_str(&header)?;
    if checksum != xxhash_rust::xxh3::xxh3_64(&body) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok(SavedCopy {
        validators,
        body,
        age,
    })
}

fn read_local(path: &Path) -> Result<Vec<u8>, String> {
    match fs::metadata(path).map_err(|error| error.to_string())? {
        metadata if !metadata.is_file() => Err("it is not a regular file".to_owned()),
        metadata if metadata.len() > MAX_DOCUMENT_BYTES as u64 => Err(too_large()),
        _ => fs::read(path).map_err(|error| error.to_string()),
    }
}
