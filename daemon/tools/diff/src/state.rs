//! What a checkpoint holds: names, hashes and edges, and no source text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Read, Write};

use fgd_facts::{DeclId, UseKind};
use fgd_graph::{File, LinkRole, Site, Verdict};
use fgd_project::ContentHash;
use fgd_toolkit::{Context, ToolError, anchor};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Fingerprint, Item, Outline, read_outline};

/// The first byte of a stored state. Raise it when these types or the hashes of a fingerprint change, and
/// keep reading the old.
const FORMAT: u8 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    /// It came from FastGraph, whose edges are not comparable with ours, and which kept no hashes.
    pub names_only: bool,
    pub files: BTreeMap<String, FileState>,
    /// Each is its paths, sorted.
    pub cycles: Vec<Vec<String>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct FileState {
    pub content: Option<ContentHash>,
    pub outline: Outline,
    /// Sorted, each once.
    pub edges: Vec<Edge>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edge {
    /// A qualified name in the file that holds the edge.
    pub from: String,
    pub relation: Cow<'static, str>,
    /// `path#name` when it is resolved, else the name as written.
    pub to: String,
    pub is_resolved: bool,
}

impl State {
    /// The context's snapshot. A file that `earlier` has with the same content is not read.
    pub fn of(earlier: Option<&State>, context: &Context<'_>) -> Result<State, ToolError> {
        let graph = context.graph();
        let file_state = |file: File<'_>| {
            context.check_cancelled()?;
            let content = context
                .snapshot()
                .file(file.path())
                .and_then(|kept| kept.hash);
            let known = earlier
                .and_then(|state| state.files.get(file.path()))
                .filter(|known| content.is_some() && known.content == content);
            let outline = known
                .map(|known| known.outline.clone())
                .or_else(|| read_outline(file, context));
            let outline = outline.ok_or_else(|| {
                ToolError::failed(format!(
                    "{} changed during this call. Ask again.",
                    file.path()
                ))
            })?;
            Ok((
                file.path().to_owned(),
                FileState {
                    content,
                    outline,
                    edges: edges_of(file),
                },
            ))
        };
        let files = graph
            .files()
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(file_state)
            .collect::<Result<_, ToolError>>()?;
        let paths = |files: Vec<_>| {
            files
                .into_iter()
                .filter_map(|id| Some(graph.file_by_id(id)?.path().to_owned()))
                .collect()
        };
        let cycles = graph
            .import_cycles(&graph.dependencies())
            .into_iter()
            .map(|cycle| paths(cycle.files))
            .collect();
        Ok(State {
            names_only: false,
            files,
            cycles,
        })
    }

    /// From paths, qualified names and kinds.
    pub fn of_names(symbols: impl IntoIterator<Item = (String, String, String)>) -> State {
        let item = |fingerprint| Item {
            fingerprint,
            decl: DeclId::MODULE,
            line: 0,
            parent: 0,
        };
        let mut state = State {
            names_only: true,
            ..State::default()
        };
        for (path, name, kind) in symbols {
            let file = state.files.entry(path).or_insert_with(|| FileState {
                outline: vec![item(Fingerprint::default())],
                ..FileState::default()
            });
            file.outline.push(item(Fingerprint {
                name,
                kind: kind.into(),
                ..Fingerprint::default()
            }));
        }
        state
    }

    /// The state of a subfolder, with paths that start at the folder above it.
    pub fn below(self, folder: &str) -> State {
        let from_above = |path: &str| format!("{folder}/{path}");
        let mut files = BTreeMap::new();
        for (path, mut file) in self.files {
            for edge in file.edges.iter_mut().filter(|edge| edge.is_resolved) {
                edge.to = from_above(&edge.to);
            }
            file.edges.sort_unstable();
            files.insert(from_above(&path), file);
        }
        let mut cycles = self.cycles;
        for path in cycles.iter_mut().flatten() {
            *path = from_above(path);
        }
        State {
            names_only: self.names_only,
            files,
            cycles,
        }
    }

    /// Symbols, edges and cycles.
    pub fn counts(&self) -> (u32, u32, u32) {
        let total =
            |count: fn(&FileState) -> usize| self.files.values().map(count).sum::<usize>() as u32;
        (
            total(|file| file.outline.len()),
            total(|file| file.edges.len()),
            self.cycles.len() as u32,
        )
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let plain = postcard::to_stdvec(self).expect("a state holds nothing that postcard refuses");
        let mut packer = ZlibEncoder::new(vec![FORMAT], Compression::fast());
        packer
            .write_all(&plain)
            .and_then(|()| packer.finish())
            .expect("writing to memory does not fail")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<State> {
        let mut plain = Vec::new();
        ZlibDecoder::new(bytes.strip_prefix(&[FORMAT])?)
            .read_to_end(&mut plain)
            .ok()?;
        postcard::from_bytes(&plain).ok()
    }
}

/// The proved edges into the project, and the calls whose target is unknown.
fn edges_of(file: File<'_>) -> Vec<Edge> {
    let edge = |site: Site<'_>, to, is_resolved| {
        let relation = match site.kind() {
            UseKind::Import | UseKind::TypeImport | UseKind::Declares | UseKind::Attaches => {
                return None;
            }
            UseKind::Extends => "inherits",
            _ if site.is_call() => "calls",
            _ => "references",
        };
        Some(Edge {
            from: site.owner().qualified_name(),
            relation: relation.into(),
            to,
            is_resolved,
        })
    };
    let proved = file
        .edges()
        .into_iter()
        .filter(|link| link.role != LinkRole::Candidate);
    let unknown = file.sites().filter(|site| {
        site.is_call() && matches!(site.verdict(), Verdict::Unknown | Verdict::Ambiguous)
    });
    let mut edges: Vec<_> = proved
        .filter_map(|link| edge(link.site, anchor(link.target), true))
        .collect();
    edges.extend(unknown.filter_map(|site| edge(site, site.name().to_owned(), false)));
    edges.sort_unstable();
    edges.dedup();
    edges
}
