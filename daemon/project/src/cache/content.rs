//! What is made of one file's bytes: facts, a search document, the text for a module resolver.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fgd_facts::{Facts, LowerError, path};
use fgd_graph::Languages;
use fgd_search::Document;

use super::Cache;
use super::sealed::{seal, unseal};
use crate::disk::text::decode;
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
    pub document: Arc<Document>,
    /// The text, if a module resolver reads the file.
    pub config: Option<Arc<str>>,
    /// An estimate of the bytes that it takes in an index, links included.
    pub weight: u32,
}

pub(crate) struct Loaded {
    pub content: Result<Content, Skip>,
    pub was_parsed: bool,
}

/// Whether the graph or search has a use for the file. Others are listed and never read.
pub(crate) fn is_wanted(languages: Languages, path: &str) -> bool {
    languages.of(path).is_some() || languages.is_config(path) || fgd_search::is_searchable(path)
}

impl Cache {
    pub fn key(&self, path: &str, hash: ContentHash) -> Key {
        let parts = [
            &hash.0,
            &[u8::from(self.languages.is_config(path))][..],
            path::extension(path).as_bytes(),
        ];
        Key(xxhash_rust::xxh3::xxh3_128_with_seed(&parts.concat(), self.build).to_le_bytes())
    }

    /// The content from the cache, unless `anew`, or else made now and stored. Needs the stack of
    /// an indexing thread.
    pub fn load(&self, key: Key, path: &str, bytes: &[u8], anew: bool) -> Loaded {
        if self.crashes.contains(key) {
            return Loaded {
                content: Err(Skip::Crashed),
                was_parsed: false,
            };
        }
        if !anew && let Some(content) = self.find(key, path) {
            return Loaded {
                content,
                was_parsed: false,
            };
        }
        let made = self.crashes.guard(key, || {
            catch_unwind(AssertUnwindSafe(|| self.make(key, path, bytes)))
        });
        let content = made.unwrap_or(Err(Skip::Crashed));
        if let Err(reason) = content {
            self.put(
                key,
                seal(
                    key.seed(),
                    [
                        &postcard::to_stdvec(&reason).unwrap_or_default(),
                        &[],
                        &[],
                        &[],
                    ],
                ),
            );
        }
        Loaded {
            was_parsed: self.languages.of(path).is_some()
                && content.as_ref().err() != Some(&Skip::Binary),
            content,
        }
    }

    /// Sets aside content on which a thread is stuck for good.
    pub fn set_aside(&self, key: Key) {
        self.crashes.remember(key);
    }

    pub fn find(&self, key: Key, path: &str) -> Option<Result<Content, Skip>> {
        let value = self.get(key)?;
        let [skip, facts, document, config] = unseal(key.seed(), &value)?;
        if !skip.is_empty() {
            return postcard::from_bytes(skip).ok().map(Err);
        }
        let decode_facts = || Some(self.facts.share(key, Facts::from_bytes(facts)?));
        let decode_document = || Some(self.documents.share(key, Document::from_bytes(document)?));
        Some(Ok(Content {
            weight: weight(facts, document, config),
            facts: if facts.is_empty() {
                None
            } else {
                Some(self.facts.get(&key).or_else(decode_facts)?)
            },
            document: self.documents.get(&key).or_else(decode_document)?,
            config: self
                .languages
                .is_config(path)
                .then(|| String::from_utf8_lossy(config).into()),
        }))
    }

    fn make(&self, key: Key, path: &str, bytes: &[u8]) -> Result<Content, Skip> {
        let (text, _) = decode(bytes)?;
        let facts = self
            .languages
            .of(path)
            .map(|(language, (extension, _))| mending::lower(language, &text, extension));
        let facts = facts.transpose().map_err(|error| match error {
            LowerError::TooSlow => Skip::TooSlow,
            LowerError::TooDeep => Skip::TooDeep,
        })?;
        let document = Document::new(path, &text, facts.as_ref());
        let config = self.languages.is_config(path).then_some(&*text);

        let (facts_bytes, document_bytes) = (
            facts.as_ref().map(Facts::to_bytes).unwrap_or_default(),
            document.to_bytes(),
        );
        let config_bytes = config.unwrap_or_default().as_bytes();
        self.put(
            key,
            seal(
                key.seed(),
                [&[], &facts_bytes, &document_bytes, config_bytes],
            ),
        );
        Ok(Content {
            weight: weight(&facts_bytes, &document_bytes, config_bytes),
            facts: facts.map(|facts| self.facts.share(key, facts)),
            document: self.documents.share(key, document),
            config: config.map(Arc::from),
        })
    }
}

/// Decoded facts and their links take about four times the bytes of stored facts.
fn weight(facts: &[u8], document: &[u8], config: &[u8]) -> u32 {
    (4 * facts.len() + document.len() + config.len()) as u32
}
