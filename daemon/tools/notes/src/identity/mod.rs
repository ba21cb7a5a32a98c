//! Which notebook is a project's, and which others may be.
//!
//! Nothing here writes. A notebook is a project's own only on proof; what merely suggests it makes
//! an [`Offer`], which the user can adopt.

mod evidence;

use std::path::Path;

use fgd_store::{KnownHome, NotebookId};
use fgd_toolkit::text::counted;
use serde::Serialize;

use self::evidence::History;
pub use self::evidence::{Evidence, folder_id};

/// Another notebook that may be about this project.
#[derive(Clone, Serialize)]
pub struct Offer {
    pub notebook: NotebookId,
    /// The folder that it was written in.
    pub written_in: String,
    pub notes: u32,
    pub checkpoints: u32,
    /// What adopts it.
    command: String,
    /// Where that folder is below this project's root; empty when it stands for the whole.
    #[serde(skip)]
    pub subfolder: String,
}

impl Evidence<'_> {
    /// The notebook that this folder is proved to have written.
    pub fn own_notebook(&self, homes: &[KnownHome]) -> Option<NotebookId> {
        let same_folder = homes.iter().find(|known| self.is_same_folder(known));
        let own = same_folder.or_else(|| homes.iter().find(|known| self.is_restored(known)));
        own.map(|known| known.notebook)
    }

    /// It is the very folder, under whatever name, and has not been given to another repository.
    fn is_same_folder(&self, known: &KnownHome) -> bool {
        self.has_id_of(&known.home)
            && !matches!(
                self.history(&known.home),
                History::Unrelated | History::CutOff
            )
    }

    /// It stands where the folder stood and holds what that held, as a new clone or a backup does.
    fn is_restored(&self, known: &KnownHome) -> bool {
        let home = &known.home;
        if !self.is_at_place_of(home) {
            return false;
        }
        let holds_the_same = match self.history(home) {
            History::HasLatest => true,
            // On a file system that keeps no birth times, the path is all that a folder has.
            History::Absent => self.neither_has_id(home) || self.resemblance(home) >= 1.0,
            History::Shared | History::Unrelated | History::CutOff => false,
        };
        holds_the_same && !evidence::was_renamed(home)
    }

    /// The notebooks of this repository's subfolders, which were opened as projects of their own.
    pub fn subfolder_notebooks(&self, homes: &[KnownHome]) -> Vec<Offer> {
        let nested = |known| Some(Offer::new(known, self.subfolder_with_id_of(&known.home)?));
        homes
            .iter()
            .filter(|known| has_content(known))
            .filter_map(nested)
            .collect()
    }

    /// The notebooks whose folder is gone or replaced, and that resemble this project.
    pub fn offers(&self, homes: &[KnownHome]) -> Vec<Offer> {
        let is_in_use_elsewhere = |notebook| {
            let mut of_notebook = homes.iter().filter(|known| known.notebook == notebook);
            of_notebook.any(|known| {
                evidence::is_in_place(&known.home) && !self.is_at_place_of(&known.home)
            })
        };
        let mut offers: Vec<Offer> = Vec::new();
        for known in homes {
            let is_listed = offers.iter().any(|offer| offer.notebook == known.notebook);
            if is_listed
                || known.is_adopted
                || !has_content(known)
                || is_in_use_elsewhere(known.notebook)
            {
                continue;
            }
            let offer = self.offer_of(known);
            if !offer.subfolder.is_empty() || self.may_continue(known) {
                offers.push(offer);
            }
        }
        offers
    }

    pub fn offer_of(&self, known: &KnownHome) -> Offer {
        let subfolder = self.subfolder_at(Path::new(&known.home.place));
        Offer::new(known, subfolder.unwrap_or_default())
    }

    fn may_continue(&self, known: &KnownHome) -> bool {
        let home = &known.home;
        if self.has_id_of(home) {
            return true;
        }
        let is_likely = match self.history(home) {
            History::HasLatest | History::Shared => true,
            History::Absent | History::CutOff => self.is_at_place_of(home) || self.looks_like(home),
            // Two projects from one template look alike. Only the path as well makes it worth
            // asking.
            History::Unrelated => self.is_at_place_of(home) && self.looks_like(home),
        };
        is_likely && !evidence::was_renamed(home)
    }
}

fn has_content(known: &KnownHome) -> bool {
    known.notes > 0 || known.checkpoints > 0
}

impl Offer {
    fn new(known: &KnownHome, subfolder: String) -> Offer {
        Offer {
            notebook: known.notebook,
            written_in: known.home.place.clone(),
            notes: known.notes,
            checkpoints: known.checkpoints,
            command: format!("fgd notes adopt {}", known.notebook),
            subfolder,
        }
    }

    /// Marks, in the notebook that it was made to, an offer that was adopted or declined.
    pub fn marker(&self) -> i64 {
        crate::note::stable_hash(&format!("notebook {}", self.notebook))
    }

    /// One line that says what there is and how to get it.
    pub fn sentence(&self) -> String {
        let notes = counted(self.notes as usize, "note");
        let content = match self.checkpoints {
            0 => notes.to_string(),
            count => format!("{notes} and {}", counted(count as usize, "checkpoint")),
        };
        format!(
            "{content} written in {} may be this project's; to copy them here, run `{}`",
            self.written_in, self.command
        )
    }
}
