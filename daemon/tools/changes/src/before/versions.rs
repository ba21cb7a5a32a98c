//! The versions of files that git has, parsed once.

use std::sync::Arc;

use fgd_diff::{Memo, Outline, outline};
use fgd_facts::{Facts, path};
use fgd_git::{Checkout, GitError};
use fgd_project::{ContentHash, MAX_FILE_BYTES};
use fgd_toolkit::Context;
use rayon::prelude::*;

/// Starting git costs as much as reading about this many blobs.
const BLOBS_FOR_ONE_COMMAND: usize = 32;

/// By blob id and file name.
#[derive(Default)]
pub struct Versions(Memo<(String, String), Version>);

/// One content of a file.
#[derive(Default)]
pub struct Version {
    pub hash: Option<ContentHash>,
    /// Kept for source and configuration that came from git.
    pub text: Option<Arc<str>>,
    pub facts: Option<Arc<Facts>>,
    pub outline: Option<Arc<Outline>>,
}

/// A blob's id, and the path that it is at.
#[derive(Clone, Copy)]
pub struct Blob<'a> {
    pub id: &'a str,
    pub path: &'a str,
}

impl Versions {
    /// The version of each blob, in order. It is empty for one that is missing or too large.
    pub fn of(
        &self,
        blobs: &[Blob<'_>],
        checkout: &Checkout,
        context: &Context<'_>,
    ) -> Result<Vec<Arc<Version>>, GitError> {
        let key = |blob: &Blob<'_>| (blob.id.to_owned(), path::file_name(blob.path).to_owned());
        let known: Vec<_> = blobs.iter().map(|blob| self.0.get(&key(blob))).collect();
        let wanted: Vec<_> = blobs
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none())
            .map(|(blob, _)| blob)
            .collect();
        let read = |(blob, bytes): (&Blob<'_>, Option<Vec<u8>>)| {
            if context.check_cancelled().is_err() {
                return None;
            }
            let version = Version::read(blob.path, bytes?, context);
            // Facts and outline together take about twice the text.
            let size = 256 + 3 * version.text.as_ref().map_or(0, |text| text.len());
            Some(self.0.insert(key(blob), version, size))
        };
        // Git inflates blobs on one core, so many of them are shared among several commands.
        let share = wanted.len().div_ceil(rayon::current_num_threads());
        let read_share = |blobs: &[&Blob<'_>]| {
            let ids = Vec::from_iter(blobs.iter().map(|blob| blob.id));
            let contents = checkout.blobs(&ids, MAX_FILE_BYTES)?;
            Ok(blobs.par_iter().copied().zip(contents).map(read).collect())
        };
        let shares = wanted.par_chunks(share.max(BLOBS_FOR_ONE_COMMAND));
        let read: Vec<Vec<_>> = shares.map(read_share).collect::<Result<_, GitError>>()?;
        let mut read = read.into_iter().flatten();
        Ok(known
            .into_iter()
            .map(|known| known.or_else(|| read.next()?).unwrap_or_default())
            .collect())
    }
}

impl Version {
    fn read(path: &str, bytes: Vec<u8>, context: &Context<'_>) -> Version {
        let mut version = Version {
            hash: Some(ContentHash::of(&bytes)),
            ..Version::default()
        };
        if !is_code(path, context) {
            return version;
        }
        let Ok(lowered) = context.project.lower(path, bytes) else {
            return version;
        };
        if let Some(facts) = &lowered.facts
            && let Some(language) = context.graph().languages().of_facts(path, facts)
        {
            let separator = language.rules().separator;
            version.outline = Some(Arc::new(outline(
                facts,
                separator,
                Some(&lowered.text.text),
            )));
        }
        version.facts = lowered.facts;
        version.text = Some(lowered.text.text.into());
        version
    }
}

/// Whether the graph may be made from the file.
pub fn is_code(path: &str, context: &Context<'_>) -> bool {
    let languages = context.graph().languages();
    languages.may_read(path) || languages.is_config(path)
}
