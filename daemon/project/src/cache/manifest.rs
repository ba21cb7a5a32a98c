//! A project's files and links as last saved. With the cached contents they give back its snapshot.

use std::path::Path;
use std::sync::Arc;

use fgd_graph::SavedLinks;
use rusqlite::Row;

use super::sealed::{seal, unseal};
use super::{Cache, Key};
use crate::disk::roots;
use crate::libraries::Libraries;
use crate::{KeptFile, ProjectError, Snapshot};

pub(crate) struct Manifest {
    /// It is another worktree's.
    pub is_borrowed: bool,
    pub files: Vec<(Arc<str>, KeptFile)>,
    pub libraries: Arc<Libraries>,
    /// Pages are stored like contents, under their own hash, so a save writes only those that an
    /// edit changed.
    pub links: SavedLinks<Key>,
}

impl Cache {
    /// The root's own manifest, or else the one that another worktree of its repository saved last.
    pub fn manifest(&self, root: &Path) -> Option<Manifest> {
        const QUERY: &str = "
            SELECT root != ?1 AS is_borrowed, files, links FROM manifest WHERE rowid = (
                SELECT rowid FROM manifest WHERE root = ?1 OR family = ?2
                ORDER BY root != ?1, rowid DESC)";
        let family = roots::family(root);
        let decode = |row: &Row<'_>| Ok(self.decode_manifest(row, row.get("is_borrowed")?));
        let found = self
            .database
            .read(|connection| connection.query_row(QUERY, (root.to_str(), &family), decode));
        found.ok().flatten()
    }

    /// Reads the columns `files` and `links` of a row.
    pub(super) fn decode_manifest(&self, row: &Row<'_>, is_borrowed: bool) -> Option<Manifest> {
        let column =
            |name| unseal(self.build, row.get_ref(name).ok()?.as_blob().ok()?).map(|[bytes]| bytes);
        let (files, libraries) = postcard::from_bytes(column("files")?).ok()?;
        Some(Manifest {
            is_borrowed,
            files,
            libraries,
            links: postcard::from_bytes(column("links")?).ok()?,
        })
    }

    /// Writes the links, the waiting contents and then the manifest, on the current rayon pool.
    pub fn save_manifest(&self, snapshot: &Snapshot) -> Result<(), ProjectError> {
        let files =
            || postcard::to_stdvec(&(Vec::from_iter(snapshot.files()), &snapshot.libraries));
        let links =
            || postcard::to_stdvec(&snapshot.graph.save_links(|page| self.store_page(&page)));
        let (files, links) = rayon::join(files, links);
        let [files, links] = [files, links]
            .map(|bytes| seal(self.build, [&bytes.expect("a manifest is plain data")]));
        self.write_waiting()?;
        let root = snapshot.root().to_str();
        let family = roots::family(snapshot.root());
        let insert = "INSERT OR REPLACE INTO manifest VALUES (?, ?, ?, ?)";
        self.database.write(|connection| {
            connection
                .execute(insert, (root, &family, &files, &links))
                .map(drop)
        })
    }

    fn store_page(&self, page: &[u8]) -> Key {
        let key = Key(xxhash_rust::xxh3::xxh3_128_with_seed(page, self.build).to_le_bytes());
        // One that is there may be damaged.
        if self.load_page(key).is_none() {
            self.put(key, seal(key.seed(), [page]));
            self.write_if_full();
        }
        key
    }

    pub fn load_page(&self, key: Key) -> Option<Vec<u8>> {
        unseal(key.seed(), &self.get(key)?).map(|[page]| page.to_vec())
    }

    pub fn remove_manifest(&self, root: &Path) -> Result<(), ProjectError> {
        let delete = "DELETE FROM manifest WHERE root = ?";
        self.database
            .write(|connection| connection.execute(delete, [root.to_str()]).map(drop))
    }
}
