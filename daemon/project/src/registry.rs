//! The list of registered projects, kept in the data folder.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::ProjectError;
use crate::private::{create_private_folder, private_file};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub root: PathBuf,
    /// Since 1970.
    pub last_used_ms: u64,
}

#[derive(Serialize, Deserialize)]
struct Stored<Projects> {
    version: u32,
    projects: Projects,
}

pub(crate) struct Registry {
    path: PathBuf,
    /// The file is a newer fgd's or another process's, or could not be read. It is left as it is.
    is_foreign: bool,
    stored: Vec<Entry>,
}

impl Registry {
    pub fn open(data: &Path, read_only: bool) -> Registry {
        let path = data.join("projects.json");
        let (is_foreign, stored) = match std::fs::read(&path) {
            Ok(bytes) => {
                parse(&path, &bytes).map_or((true, Vec::new()), |entries| (false, entries))
            }
            Err(error) => (error.kind() != io::ErrorKind::NotFound, Vec::new()),
        };
        if is_foreign {
            log::warn!(
                "{} is unreadable or from a newer fgd; new projects are not recorded in it",
                path.display()
            );
        }
        Registry {
            path,
            is_foreign: is_foreign || read_only,
            stored,
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.stored
    }

    /// Replaces the file in one step.
    pub fn store(&mut self, entries: Vec<Entry>) -> Result<(), ProjectError> {
        if self.is_foreign || entries == self.stored {
            return Ok(());
        }
        let write = || {
            let draft = self.path.with_extension("json.new");
            create_private_folder(self.path.parent().unwrap_or(Path::new("")))?;
            let mut file = private_file().write(true).truncate(true).open(&draft)?;
            file.write_all(&serde_json::to_vec_pretty(&Stored {
                version: VERSION,
                projects: &entries,
            })?)?;
            std::fs::rename(draft, &self.path)
        };
        write().map_err(|error| ProjectError::Storage {
            path: self.path.clone(),
            cause: error.to_string(),
        })?;
        self.stored = entries;
        Ok(())
    }
}

/// `None` for a newer version. A damaged file is put aside: projects register again when they are
/// next used.
fn parse(path: &Path, bytes: &[u8]) -> Option<Vec<Entry>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    if serde_json::from_slice::<Versioned>(bytes).is_ok_and(|stored| stored.version > VERSION) {
        return None;
    }
    let parsed = serde_json::from_slice::<Stored<Vec<Entry>>>(bytes).inspect_err(|error| {
        log::warn!(
            "{} is damaged ({error}) and is kept as projects.json.damaged",
            path.display()
        );
        let _ = std::fs::rename(path, path.with_extension("json.damaged"));
    });
    Some(parsed.map(|stored| stored.projects).unwrap_or_default())
}
