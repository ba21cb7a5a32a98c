//! Saves what resolving found, so that a restart need not resolve again.

use fgd_facts::FileId;
use rayon::prelude::*;

use crate::links::Links;
use crate::{Change, Graph, Languages};

impl Graph {
    /// The links of every file. Facts and configuration are not in it.
    pub fn save_links(&self) -> Vec<u8> {
        fn encode(value: &impl serde::Serialize) -> Vec<u8> {
            postcard::to_stdvec(value).expect("links hold nothing that postcard refuses")
        }
        let files: Vec<_> = self.ids.iter().collect();
        let files: Vec<_> = files.into_par_iter().map(|(path, &id)| (path, id, encode(&self.links_of(id)))).collect();
        let mut bytes = encode(&files.len());
        for (path, id, links) in files {
            // The length and the bytes are what postcard reads as a borrowed slice.
            bytes.extend(encode(&(path, id, links.len())));
            bytes.extend(links);
        }
        bytes
    }

    /// The graph that `saved` came from, given exactly the sources and configuration that it had, in this build.
    /// Anything that has changed since goes to [`Graph::update`] afterwards.
    pub fn restore(languages: Languages, files: Vec<Change>, saved: &[u8]) -> Option<Graph> {
        let saved: Vec<(&str, FileId, &[u8])> = postcard::from_bytes(saved).ok()?;
        let empty = Graph::new(languages);
        let mut graph = empty.clone();
        graph.place_files(files, &saved.iter().map(|&(path, id, _)| (path, id)).collect());
        if !graph.ids.iter().map(|(path, &id)| (&**path, id)).eq(saved.iter().map(|&(path, id, _)| (path, id))) {
            return None;
        }
        let links = saved.par_iter().map(|&(_, id, bytes)| {
            let links = postcard::from_bytes::<Option<Links>>(bytes).ok()??;
            (links.verdicts.len() == graph.unit(id)?.facts().uses.len()).then_some((id, Some(links)))
        });
        let links = links.collect::<Option<_>>()?;
        graph.set_links(&empty, links);
        Some(graph)
    }
}
