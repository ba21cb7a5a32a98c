//! Saves what resolving found, so that a restart need not resolve again.

use std::sync::Arc;

use fgd_facts::{FileId, Module, Name};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::links::Links;
use crate::{Change, Graph};

/// Links are stored in pages of this many file ids, so that an edit leaves most pages as they were.
const PAGE_FILES: usize = 32;

/// Which id each file had, and where the caller put each page of links. Facts and configuration are
/// not in it.
#[derive(Serialize, Deserialize)]
pub struct SavedLinks<Page> {
    ids: Vec<(Arc<str>, FileId)>,
    located: Vec<(Name, Module)>,
    pub pages: Vec<Page>,
}

impl Graph {
    /// Gives each page to `store`, on the current rayon pool.
    pub fn save_links<Page: Send>(
        &self,
        store: impl Fn(Vec<u8>) -> Page + Sync,
    ) -> SavedLinks<Page> {
        let encode = |links| {
            store(postcard::to_stdvec(links).expect("links hold nothing that postcard refuses"))
        };
        SavedLinks {
            ids: self.all_ids(),
            located: self.located_in_order(),
            pages: self.links.par_chunks(PAGE_FILES).map(encode).collect(),
        }
    }

    fn all_ids(&self) -> Vec<(Arc<str>, FileId)> {
        let ids = self.ids.iter().chain(self.libraries.iter());
        ids.map(|(path, &id)| (path.clone(), id)).collect()
    }

    fn located_in_order(&self) -> Vec<(Name, Module)> {
        let mut located = Vec::from_iter(self.located.iter().map(|(&key, &module)| (key, module)));
        located.sort_unstable_by_key(|&(key, _)| key);
        located
    }

    /// Fills this empty graph to the one that `saved` came from, given exactly the sources,
    /// configuration and libraries that it had, in this build. Anything that has changed since goes
    /// to [`Graph::update`] afterwards.
    pub fn restore<Page: Sync>(
        &self,
        files: Vec<Change>,
        saved: &SavedLinks<Page>,
        load: impl Fn(&Page) -> Option<Vec<u8>> + Sync,
    ) -> Option<Graph> {
        let mut graph = self.clone();
        let reserved = saved.ids.iter().map(|(path, id)| (&**path, *id)).collect();
        graph.place_files(files, &reserved);
        if graph.all_ids() != saved.ids || graph.located_in_order() != saved.located {
            return None;
        }
        let decode = |page| postcard::from_bytes::<Vec<Option<Links>>>(&load(page)?).ok();
        let pages: Vec<_> = saved.pages.par_iter().map(decode).collect::<Option<_>>()?;
        let mut by_id: Vec<_> = pages.into_iter().flatten().collect();
        let links = saved.ids.iter().map(|&(_, id)| {
            let links = by_id.get_mut(id.index())?.take()?;
            (links.verdicts.len() == graph.unit(id)?.facts().uses.len())
                .then_some((id, Some(links)))
        });
        let links = links.collect::<Option<_>>()?;
        graph.set_links(self, links);
        Some(graph)
    }
}
