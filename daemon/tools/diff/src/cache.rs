use std::sync::Arc;

use fgd_facts::path;
use fgd_graph::File;
use fgd_project::ContentHash;
use fgd_toolkit::Context;

use crate::{Item, Memo, Outline, outline};

/// About what an item's name and sketch take on the heap.
const HEAP_BYTES_PER_ITEM: usize = 128;

/// The outlines of indexed files, by content and extension.
#[derive(Default)]
pub struct OutlineCache(Memo<(ContentHash, String), Outline>);

impl OutlineCache {
    /// None when the file has changed since the snapshot.
    pub fn of(&self, file: File<'_>, context: &Context<'_>) -> Option<Arc<Outline>> {
        let content = context.snapshot().file(file.path())?.hash?;
        let key = (content, path::extension(file.path()).to_owned());
        self.0.get(&key).or_else(|| {
            let outline = read_outline(file, context)?;
            let bytes = outline.len() * (size_of::<Item>() + HEAP_BYTES_PER_ITEM);
            Some(self.0.insert(key, outline, bytes))
        })
    }
}

/// Like [`OutlineCache::of`], but keeps nothing.
pub fn read_outline(file: File<'_>, context: &Context<'_>) -> Option<Outline> {
    let text = context.snapshot().text(file.path()).ok()?;
    (!text.changed).then(|| outline(file.facts(), file.rules().separator, Some(&text.text)))
}
