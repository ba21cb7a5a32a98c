//! The answer, in the layout that fast-context-mcp's clients know.

use std::path::Path;

use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Context, line};
use serde::Serialize;

use crate::Request;
use crate::failure::Failure;

#[derive(Clone, Default, Serialize)]
pub(crate) struct Findings {
    pub files: Vec<FoundFile>,
    /// Regular expressions that match in the project.
    pub keywords: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched_words: Vec<String>,
}

#[derive(Clone, Serialize)]
pub(crate) struct FoundFile {
    /// Relative to the root.
    pub path: String,
    /// Inclusive, in order, and apart.
    pub ranges: Vec<(u32, u32)>,
    pub quotes: Vec<Quote>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Quote {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    pub line: u32,
    pub text: String,
}

/// How a search through a model went.
#[derive(Clone, Default, Serialize)]
pub(crate) struct ModelRun {
    pub backend: &'static str,
    /// The depth that fitted.
    pub tree_depth: usize,
    pub tree_bytes: usize,
    pub max_turns: usize,
    pub max_commands: usize,
    pub timeout_ms: u64,
    pub context_trimmed: bool,
    /// The model gave no proper answer, and the files are those that it read or named.
    pub salvaged: bool,
    pub cache_hit: bool,
    /// If there is one, the findings are the local ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

#[derive(Serialize)]
pub(crate) struct Report<'a> {
    #[serde(flatten)]
    findings: Findings,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<ModelRun>,
    #[serde(skip)]
    root: &'a Path,
    #[serde(skip)]
    request: &'a Request,
}

impl FoundFile {
    pub fn new(path: &str, mut ranges: Vec<(u32, u32)>, quotes: Vec<Quote>) -> FoundFile {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            if overlaps {
                kept.1 = kept.1.max(next.1);
            }
            overlaps
        });
        FoundFile {
            path: path.to_owned(),
            ranges,
            quotes,
        }
    }

    /// Its ranges in brackets, ending the line that names it, then its quotes.
    pub fn write_places(&self, out: &mut String) {
        line!(
            out,
            " ({})",
            joined(
                self.ranges
                    .iter()
                    .map(|(first, last)| format!("L{first}-{last}"))
            )
        );
        for Quote { symbol, line, text } in &self.quotes {
            match symbol {
                Some(symbol) => line!(out, "      {line} {symbol}  {text}"),
                None => line!(out, "      {line}  {text}"),
            }
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(
        context: &'a Context<'_>,
        request: &'a Request,
        findings: Findings,
        model: Option<ModelRun>,
    ) -> Report<'a> {
        Report {
            findings,
            model,
            root: context.project.root(),
            request,
        }
    }

    fn write_config(&self, out: &mut String) {
        let Request {
            tree_depth: asked,
            max_results,
            exclude_paths,
            ..
        } = self.request;
        let mut config = match &self.model {
            None => format!("backend=local, max_results={max_results}"),
            Some(
                run @ ModelRun {
                    backend,
                    tree_depth,
                    max_turns,
                    max_commands,
                    timeout_ms,
                    ..
                },
            ) => format!(
                "tree_depth={tree_depth}{}, tree_size={}, max_turns={max_turns}, \
                 max_results={max_results}, timeout_ms={timeout_ms}, \
                 max_commands={max_commands}, backend={backend}",
                if tree_depth < asked {
                    format!(" (lowered from {asked} to fit)")
                } else {
                    String::new()
                },
                run.tree_size(),
            ),
        };
        if !exclude_paths.is_empty() {
            config += &format!(", exclude_paths=[{}]", joined(exclude_paths));
        }
        let is_cached = self.model.as_ref().is_some_and(|run| run.cache_hit);
        line!(
            out,
            "\n[config] {config}{}",
            if is_cached { ", cache_hit=true" } else { "" }
        );
    }
}

impl ModelRun {
    fn tree_size(&self) -> String {
        format!("{:.1}KB", self.tree_bytes as f64 / 1024.0)
    }

    fn write_failure(&self, failure: &Failure, out: &mut String) {
        let (code, trimmed) = (
            failure.code.name(),
            if self.context_trimmed {
                ", context_trimmed=true"
            } else {
                ""
            },
        );
        line!(
            out,
            "The model search failed, so these are the local results. {code}: {}",
            failure.message
        );
        line!(
            out,
            "[diagnostic] error_type={code}, tree_depth_used={}, tree_size={}{trimmed}",
            self.tree_depth,
            self.tree_size()
        );
        line!(out, "[hint] {}\n", failure.code.hint());
    }
}

impl Answer for Report<'_> {
    fn write_text(&self, out: &mut String) {
        let Findings {
            files,
            keywords,
            unmatched_words,
        } = &self.findings;
        match &self.model {
            Some(
                run @ ModelRun {
                    error: Some(failure),
                    ..
                },
            ) => run.write_failure(failure, out),
            Some(ModelRun { salvaged: true, .. }) => {
                line!(
                    out,
                    "The model gave no proper answer. These files are salvaged from what it \
                     read or named.\n"
                );
            }
            _ => {}
        }
        match (files.is_empty(), keywords.is_empty()) {
            (true, true) => line!(out, "No relevant files found."),
            (true, false) => line!(out, "No files found."),
            (false, _) => line!(out, "Found {}.", counted(files.len(), "relevant file")),
        }
        if !unmatched_words.is_empty() {
            line!(out, "No file searched has: {}", joined(unmatched_words));
        }
        for (index, file) in files.iter().enumerate() {
            let path = self
                .root
                .join(file.path.replace('/', std::path::MAIN_SEPARATOR_STR));
            *out += &format!(
                "{}  [{}/{}] {}",
                if index == 0 { "\n" } else { "" },
                index + 1,
                files.len(),
                path.display()
            );
            file.write_places(out);
        }
        if !keywords.is_empty() {
            line!(out, "\ngrep keywords: {}", joined(keywords));
        }
        self.write_config(out);
    }
}
