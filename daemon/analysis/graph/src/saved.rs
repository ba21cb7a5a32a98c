//! Saves what resolving found, so that a restart need not resolve again.

use std::sync::Arc;

use fgd_facts::FileId;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::links::Links;
use crate::{Change, Graph, Languages};

/// Links are stored in pages of this many file ids, so that an edit leaves most pages as they were.
const PAGE_FILES: usize = 32;

/// Which id each file had, and where the caller put each page of links. Facts and configuration are
/// not in it.
#[derive(Serialize, Deserialize)]
pub struct SavedLinks<Page> {
    ids: Vec<(Arc<str>, FileId)>,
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
            ids: self
                .ids
                .iter()
                .map(|(path, &id)| (path.clone(), id))
                .collect(),
            pages: self.links.par_chunks(PAGE_FILES).map(encode).collect(),
        }
    }

    /// The graph that `saved` came from, given exactly the sources and configuration that it had,
    /// in this build. Anything that has changed since goes to [`Graph::update`] afterwards.
    pub fn restore<Page: Sync>(
        languages: Languages,
        files: Vec<Change>,
        saved: &SavedLinks<Page>,
        load: impl Fn(&Page) -> Option<Vec<u8>> + Sync,
    ) -> Option<Graph> {
        let empty = Graph::new(languages);
        let mut graph = empty.clone();
        graph.place_files(
            files,
            &saved.ids.iter().map(|(path, id)| (&**path, *id)).collect(),
        );
        if !graph
            .ids
            .iter()
            .eq(saved.ids.iter().map(|(path, id)| (path, id)))
        {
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
        graph.set_links(&empty, links);
        Some(graph)
    }
}
