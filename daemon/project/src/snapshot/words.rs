//! Finds the files that hold a whole word, in all of the project's own text.
//!
//! An indexed file gets its filter when it is indexed. Any other gets it on first use.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use fgd_search::{WordFilter, WordProbe};
use rayon::prelude::*;

use super::Snapshot;
use crate::disk::text::{MAX_SEARCHED_BYTES, ReadFailure, decode, read_bytes, starts_as_binary};
use crate::index::pool;
use crate::{MAX_FILE_BYTES, ReadError, Skip, Text};

/// More files than this without a filter are worth starting threads for.
const FEW_FILES: usize = 64;
/// Files up to this size are read before anyone asks, and side by side.
const SMALL_FILE_BYTES: u64 = 4 << 20;

/// The words of one version of a file. Empty until the file has been read.
pub(crate) type Words = OnceLock<WordFilter>;

impl Snapshot {
    /// The files that may hold `word` as a whole word, in the order of their paths. None that does
    /// is missing, unless [`Snapshot::not_searched`] names it. About one in a thousand that does
    /// not is there too.
    ///
    /// They include files that [`Snapshot::file`] does not know, whose changes leave the generation
    /// as it is.
    pub fn files_with_word(&self, word: &str) -> Vec<&str> {
        let probe = WordProbe::new(word);
        let mut found = Vec::new();
        let mut unread = Vec::new();
        // Each probe misses the cache. In a loop that does nothing else, many are under way at once.
        let mut files = Vec::with_capacity(self.words.len() + self.unindexed.text_only_files.len());
        files.extend(self.all_words());
        for (path, words) in files {
            match words.get() {
                Some(filter) if filter.may_hold(&probe) => found.push(path),
                Some(_) => {}
                None => unread.push((path, words)),
            }
        }
        if unread.len() > FEW_FILES
            && let Ok(pool) = pool(rayon::current_num_threads(), false)
        {
            pool.install(|| self.read_small_files());
        }
        for (path, words) in unread {
            let outcome = read_words(&self.root.join(path), words, MAX_SEARCHED_BYTES);
            // A file that cannot be read now is left for the caller to report.
            let is_unreadable = matches!(outcome, Err(ReadFailure::Skipped(Skip::Unreadable)));
            if is_unreadable || outcome.is_ok_and(|filter| filter.may_hold(&probe)) {
                found.push(path);
            }
        }
        found.sort();
        found
    }

    /// Like [`Snapshot::text`], but it gives a file over the size limit too, with every line that
    /// lacks `word` left empty.
    pub fn text_with_word(&self, path: &str, word: &str) -> Result<Text, ReadError> {
        let mut file = self.text_up_to(path, MAX_SEARCHED_BYTES)?;
        if file.text.len() as u64 > MAX_FILE_BYTES {
            let lines = file.text.split_inclusive('\n');
            file.text = lines
                .map(|line| if line.contains(word) { line } else { "\n" })
                .collect();
        }
        Ok(file)
    }

    /// Makes the missing filters of small files, on the current rayon pool.
    pub(crate) fn read_small_files(&self) {
        let unread = self.all_words().filter(|(_, words)| words.get().is_none());
        unread
            .collect::<Vec<_>>()
            .into_par_iter()
            .for_each(|(path, words)| {
                // The query that needs the file tries again.
                let _ = read_words(&self.root.join(path), words, SMALL_FILE_BYTES);
            });
    }

    /// Whether a file of this size is text, and too large to be searched at all.
    pub(super) fn is_too_large_to_search(&self, path: &str, size: u64) -> bool {
        size > MAX_SEARCHED_BYTES && !matches!(starts_as_binary(&self.root.join(path)), Ok(true))
    }

    fn all_words(&self) -> impl Iterator<Item = (&str, &Words)> {
        let kept = self.words.into_iter();
        let text_only = self.unindexed.text_only_files.into_iter();
        kept.map(|(path, words): (_, &Arc<Words>)| (&**path, &**words))
            .chain(text_only.map(|(path, file)| (&**path, &file.words)))
    }
}

fn read_words<'w>(
    file: &Path,
    words: &'w Words,
    limit: u64,
) -> Result<&'w WordFilter, ReadFailure> {
    if let Some(filter) = words.get() {
        return Ok(filter);
    }
    if starts_as_binary(file)? {
        return Ok(words.get_or_init(WordFilter::default));
    }
    let (bytes, _) = read_bytes(file, limit)?;
    Ok(words.get_or_init(|| match decode(&bytes) {
        Ok((text, _)) => WordFilter::new(&text),
        Err(_) => WordFilter::default(),
    }))
}
