//! How a note stays with its symbol or file through a rename or a move.
//!
//! Whenever the code is seen, the note records how it looks and what other code could be taken for
//! it. When the code is gone, only what has appeared since is a candidate, so a note never passes
//! to a duplicate that was always there.

mod candidates;
mod placement;
mod tracker;
mod vocabulary;

use fgd_diff::Fingerprint;
use fgd_facts::path;
use serde::{Deserialize, Serialize};

use self::candidates::{Profile, short_hash};
pub use self::placement::Placement;
pub use self::tracker::Tracker;
use self::vocabulary::Vocabulary;
use crate::Anchor;

/// Stored as JSON with the note.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// Where the code has been since the note was written, oldest first. Each is kept: another
    /// branch may have it.
    pub places: Vec<Anchor>,
    seen: Option<Sighting>,
}

/// The code as it last was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sighting {
    at: Anchor,
    #[serde(rename = "shape")]
    fingerprint: Fingerprint,
    /// The sorted hashes of the anchors that were candidates already.
    rivals: Vec<u32>,
    /// If the code was seen in a project that is now a subfolder, that folder. The paths in `rivals`
    /// start there, and nothing is known of the code outside it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    subfolder: String,
    /// None in a trail of format 1.
    vocabulary: Option<Vocabulary>,
    /// None when the code is too plain to be told from others across the project.
    profile: Option<Profile>,
}

impl Sighting {
    /// Whether `candidate` has appeared since.
    fn is_new(&self, candidate: &Anchor) -> bool {
        let Some(candidate) = candidate.inside(&self.subfolder) else {
            return false;
        };
        self.rivals.binary_search(&short_hash(&candidate)).is_err()
    }
}

impl Trail {
    /// A trail that has these places, and has not seen the code yet.
    pub fn through(places: Vec<Anchor>) -> Trail {
        Trail { places, seen: None }
    }

    /// The same trail as seen from above, when its paths start at `folder`.
    pub(crate) fn below(&self, folder: &str) -> Trail {
        let seen = self.seen.as_ref().map(|seen| Sighting {
            at: seen.at.below(folder),
            fingerprint: seen.fingerprint.clone(),
            rivals: seen.rivals.clone(),
            subfolder: path::join(folder, &seen.subfolder).unwrap_or_default(),
            // They are made again when the code is next seen.
            vocabulary: None,
            profile: None,
        });
        let places = self
            .places
            .iter()
            .map(|place| place.below(folder))
            .collect();
        Trail { places, seen }
    }

    fn needs_sighting(&self) -> bool {
        self.seen
            .as_ref()
            .is_none_or(|seen| seen.vocabulary.is_none())
    }
}
