//! A project's files and links as last saved. With the cached contents they give back its snapshot.

use std::path::Path;
use std::sync::Arc;

use rusqlite::OptionalExtension;

use super::Cache;
use super::sealed::{seal, unseal};
use crate::disk::roots;
use crate::{KeptFile, ProjectError, Snapshot};

pub(crate) struct Manifest {
    /// It is another worktree's.
    pub is_borrowed: bool,
    pub files: Vec<(Arc<str>, KeptFile)>,
    sealed_links: Vec<u8>,
    build: u64,
}

impl Manifest {
    pub fn links(&self) -> Option<&[u8]> {
        unseal(self.build, &self.sealed_links).map(|[links]| links)
    }
}

impl Cache {
    /// The root's own manifest, or else the one that another worktree of its repository saved last.
    pub fn manifest(&self, root: &Path) -> Option<Manifest> {
        const QUERY: &str = "SELECT root != ?1, files, links FROM manifest WHERE rowid =
            (SELECT rowid FROM manifest WHERE root = ?1 OR family = ?2 ORDER BY root != ?1, rowid DESC)";
        let names = (root.to_str(), roots::family(root));
        let columns = |row: &rusqlite::Row<'_>| Ok((row.get(0)?, row.get::<_, Vec<u8>>(1)?, row.get(2)?));
        let row = self.database.read(|connection| connection.query_row(QUERY, names.clone(), columns).optional());
        let (is_borrowed, files, sealed_links) = row.ok()??;
        Some(Manifest { is_borrowed, files: self.decode_files(&files)?, sealed_links, build: self.build })
    }

    pub(super) fn decode_files(&self, sealed: &[u8]) -> Option<Vec<(Arc<str>, KeptFile)>> {
        let [files] = unseal(self.build, sealed)?;
        postcard::from_bytes(files).ok()
    }

    /// Writes the waiting contents and then the manifest, on the current rayon pool.
    pub fn save_manifest(&self, snapshot: &Snapshot) -> Result<(), ProjectError> {
        let encode = || {
            let files = postcard::to_stdvec(&snapshot.files().collect::<Vec<_>>()).expect("files are plain data");
            (seal(self.build, [&files]), seal(self.build, [&snapshot.graph.save_links()]))
        };
        let (written, (files, links)) = rayon::join(|| self.write_waiting(), encode);
        written?;
        let (root, family) = (snapshot.root().to_str(), roots::family(snapshot.root()));
        let insert = "INSERT OR REPLACE INTO manifest VALUES (?, ?, ?, ?)";
        self.database.write(|connection| connection.execute(insert, (root, &family, &files, &links)).map(drop))
    }

    pub fn remove_manifest(&self, root: &Path) -> Result<(), ProjectError> {
        let delete = "DELETE FROM manifest WHERE root = ?";
        self.database.write(|connection| connection.execute(delete, [root.to_str()]).map(drop))
    }
}
