//! What is made of one file's bytes: facts, a search document, a filter of its words, and the text
//! for a module resolver.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fgd_facts::{Facts, LowerError, path};
use fgd_graph::Languages;
use fgd_search::{Document, WordFilter};

use super::Cache;
use super::sealed::{seal, unseal};
use crate::disk::text::decode;
use crate::snapshot::Words;
use crate::{ContentHash, Skip, mending};

/// Names all that a [`Content`] depends on: the bytes, how the file's name has them read, and the
/// build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Key(pub(super) [u8; 16]);

impl Key {
    pub(super) fn seed(self) -> u64 {
        u128::from_le_bytes(self.0) as u64
    }
}

#[derive(Clone)]
pub(crate) struct Content {
    pub facts: Option<Arc<Facts>>,
    /// `None` for a file that search leaves out and a module resolver may read, such as a lock file.
    pub document: Option<Arc<Document>>,
    pub words: Arc<Words>,
    /// The text, if a module resolver reads the file.
    pub config: Option<Arc<str>>,
    /// An estimate of the bytes that it takes in an index, links included.
    pub weight: u32,
}

pub(crate) struct Loaded {
    pub content: Result<Content, Skip>,
    pub was_parsed: bool,
}

/// Whether the graph or search has a use for the file. Others are only searched for whole words.
pub(crate) fn is_wanted(languages: Languages, path: &str) -> bool {
    has_document(languages, path) || languages.is_config(path)
}

fn has_document(languages: Languages, path: &str) -> bool {
    languages.of(path).is_some() || fgd_search::is_searchable(path)
}

impl Cache {
    pub fn key(&self, path: &str, hash: ContentHash) -> Key {
        let uses = [
            self.languages.is_config(path),
            has_document(self.languages, path),
            path::is_in_templates(path),
        ];
        let entry = self.languages.of(path).map(|(_, (extension, _))| extension);
        let parts = [
            &hash.0,
            &uses.map(u8::from)[..],
            entry.unwrap_or(path::extension(path)).as_bytes(),
        ];
        Key(xxhash_rust::xxh3::xxh3_128_with_seed(&parts.concat(), self.build).to_le_bytes())
    }

    /// The content from the cache, unless `is_rebuild`, or else made now and stored. Needs the stack of
    /// an indexing thread.
    pub fn load(&self, key: Key, path: &str, bytes: &[u8], is_rebuild: bool) -> Loaded {
        let known = if self.crashes.contains(key) {
            Some(Err(Skip::Crashed))
        } else if self.timed_out.read().unwrap().contains(&key) {
            Some(Err(Skip::TimedOut))
        } else if is_rebuild {
            None
        } else {
            self.find(key, path)
        };
        if let Some(content) = known {
            return Loaded {
                content,
                was_parsed: false,
            };
        }
        let make = || catch_unwind(AssertUnwindSafe(|| self.make(key, path, bytes)));
        let content = self.crashes.guard(key, make).unwrap_or(Err(Skip::Crashed));
        if let Err(reason) = &content {
            let skip = &postcard::to_stdvec(reason).unwrap_or_default();
            let stored = Stored {
                skip,
                ..Stored::default()
            };
            self.put(key, stored.seal(key));
        }
        let has_facts = content.as_ref().is_ok_and(|made| made.facts.is_some());
        let is_text = !matches!(content, Err(Skip::Binary));
        Loaded {
            was_parsed: has_facts || (is_text && self.languages.of(path).is_some()),
            content,
        }
    }

    /// Passes over content on which a thread is stuck, for as long as this process runs.
    pub fn give_up_on(&self, key: Key) {
        self.timed_out.write().unwrap().insert(key);
    }

    pub fn find(&self, key: Key, path: &str) -> Option<Result<Content, Skip>> {
        let value = self.get(key)?;
        let stored = Stored::unseal(key, &value)?;
        if !stored.skip.is_empty() {
            return postcard::from_bytes(stored.skip).ok().map(Err);
        }
        let facts = match stored.facts {
            [] => None,
            bytes => Some(self.facts.get_or_make(key, || Facts::from_bytes(bytes))?),
        };
        let document = match stored.document {
            [] => None,
            bytes => Some(
                self.documents
                    .get_or_make(key, || Document::from_bytes(bytes))?,
            ),
        };
        let words = || Some(WordFilter::from_bytes(stored.words).into());
        let is_config = self.languages.is_config(path);
        Some(Ok(Content {
            facts,
            document,
            words: self.words.get_or_make(key, words)?,
            config: is_config.then(|| String::from_utf8_lossy(stored.config).into()),
            weight: stored.weight(),
        }))
    }

    fn make(&self, key: Key, path: &str, bytes: &[u8]) -> Result<Content, Skip> {
        let (text, replaced) = decode(bytes)?;
        let facts = self.languages.read(path, &text, |language, extension| {
            let source = mending::without_stray_bytes(&text, replaced);
            mending::lower(language, &source, extension)
        });
        let facts = facts.transpose().map_err(|error| match error {
            LowerError::TooMuchWork => Skip::TooMuchWork,
            LowerError::TooDeep => Skip::TooDeep,
        })?;
        let document =
            has_document(self.languages, path).then(|| Document::new(path, &text, facts.as_ref()));
        let words = WordFilter::new(&text);
        let config = self.languages.is_config(path).then_some(&*text);
        let stored = Stored {
            skip: &[],
            facts: &facts.as_ref().map(Facts::to_bytes).unwrap_or_default(),
            document: &document
                .as_ref()
                .map(Document::to_bytes)
                .unwrap_or_default(),
            words: &words.to_bytes(),
            config: config.unwrap_or_default().as_bytes(),
        };
        self.put(key, stored.seal(key));
        Ok(Content {
            facts: facts.map(|facts| self.facts.share(key, facts)),
            document: document.map(|document| self.documents.share(key, document)),
            words: self.words.share(key, words.into()),
            config: config.map(Arc::from),
            weight: stored.weight(),
        })
    }
}

/// A [`Content`], or the reason that there is none, as the cache holds it.
#[derive(Default)]
struct Stored<'a> {
    skip: &'a [u8],
    facts: &'a [u8],
    document: &'a [u8],
    words: &'a [u8],
    config: &'a [u8],
}

impl<'a> Stored<'a> {
    fn seal(&self, key: Key) -> Vec<u8> {
        let sections = [
            self.skip,
            self.facts,
            self.document,
            self.words,
            self.config,
        ];
        seal(key.seed(), sections)
    }

    fn unseal(key: Key, value: &'a [u8]) -> Option<Stored<'a>> {
        let [skip, facts, document, words, config] = unseal(key.seed(), value)?;
        Some(Stored {
            skip,
            facts,
            document,
            words,
            config,
        })
    }

    /// Decoded facts and their links take about four times the bytes of stored facts.
    fn weight(&self) -> u32 {
        (4 * self.facts.len() + self.document.len() + self.words.len() + self.config.len()) as u32
    }
}
