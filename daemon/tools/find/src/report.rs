//! The answer, in the layout that fast-context-mcp's clients know.

use std::path::Path;

use fgd_graph::Symbol;
use fgd_search::Explanation;
use fgd_toolkit::catalogue::FastContextSearch;
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{Answer, Context, Document, Passage, Unsearched, anchor, line, trace_hint};
use serde::Serialize;

use crate::failure::Failure;

const FILES_ASKED_FOR_ROUTES: usize = 3;

#[derive(Clone, Default, Serialize)]
pub(crate) struct Findings {
    pub files: Vec<FoundFile>,
    /// Regular expressions that match in the project.
    pub keywords: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched_words: Vec<String>,
    /// Every file lacks much of the question.
    #[serde(rename = "weak", skip_serializing_if = "std::ops::Not::not")]
    pub is_weak: bool,
    /// Only with `FASTGRAPH_DEBUG`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking: Option<Explanation>,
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
    #[serde(flatten)]
    unsearched: Unsearched,
    /// The first route whose handler is among the best findings, and that handler.
    #[serde(skip)]
    route: Option<(String, String)>,
    #[serde(skip)]
    root: &'a Path,
    #[serde(skip)]
    request: &'a FastContextSearch,
}

impl FoundFile {
    pub fn new(path: &str, mut ranges: Vec<(u32, u32)>, quotes: Vec<Quote>) -> FoundFile {
        ranges.sort_unstable();
        ranges.dedup_by(|&mut (first, last), (_, kept_last)| {
            let overlaps = first <= *kept_last;
            if overlaps {
                *kept_last = last.max(*kept_last);
            }
            overlaps
        });
        FoundFile {
            path: path.to_owned(),
            ranges,
            quotes,
        }
    }

    /// The request line of a route that is handled in one of its ranges, and the handler.
    fn route(&self, context: &Context<'_>) -> Option<(String, String)> {
        let is_found = |symbol: &Symbol<'_>| {
            let detail = symbol.detail();
            let overlaps = |&(first, last)| detail.first_line <= last && first <= detail.last_line;
            symbol.kind().is_function() && self.ranges.iter().any(overlaps)
        };
        let mut found = context.graph().file(&self.path)?.symbols().filter(is_found);
        found.find_map(|handler| Some((handler.routes().first()?.request_line(), anchor(handler))))
    }

    /// A line with `name` and its ranges in brackets, then its quotes.
    pub fn write(&self, name: &str, out: &mut Document) {
        let ranges = self
            .ranges
            .iter()
            .map(|(first, last)| format!("L{first}-{last}"));
        line!(out, "{name} ({})", joined(ranges));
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
        request: &'a FastContextSearch,
        findings: Findings,
        model: Option<ModelRun>,
    ) -> Report<'a> {
        let mut best = findings.files.iter().take(FILES_ASKED_FOR_ROUTES);
        Report {
            route: best.find_map(|file| file.route(context)),
            findings,
            model,
            unsearched: Unsearched::of(context),
            root: context.project.root(),
            request,
        }
    }

    /// The ranges that were found, the best file's first, each cut around the line that it quotes.
    pub fn passages(&self) -> Vec<Passage> {
        let mut passages = Vec::new();
        for file in &self.findings.files {
            for &(first, last) in &file.ranges {
                let mut quoted = file.quotes.iter().map(|quote| quote.line);
                let focus = quoted.find(|line| (first..=last).contains(line));
                let passage = Passage::lines(&file.path, first, last);
                passages.push(passage.focused_on(focus.unwrap_or(first)));
            }
        }
        passages
    }

    fn write_files(&self, out: &mut Document) {
        let Findings {
            files,
            unmatched_words,
            is_weak,
            ..
        } = &self.findings;
        let count = counted(files.len(), "file");
        if files.is_empty() {
            line!(out, "No files found.");
        } else if *is_weak {
            line!(out, "Found {count}, each with only a part of the question.");
        } else {
            line!(out, "Found {count}.");
        }
        if !unmatched_words.is_empty() {
            line!(out, "No file searched has: {}", joined(unmatched_words));
        }
        self.unsearched.write(out);
        for (number, file) in (1..).zip(files) {
            let path = self
                .root
                .join(file.path.replace('/', std::path::MAIN_SEPARATOR_STR));
            file.write(
                &format!("  [{number}/{}] {}", files.len(), path.display()),
                out,
            );
        }
    }

    /// What a model searched for, and the settings that it ran under.
    fn write_footer(&self, run: &ModelRun, out: &mut Document) {
        let FastContextSearch {
            tree_depth: asked,
            max_results,
            exclude_paths,
            ..
        } = self.request;
        let ModelRun {
            backend,
            tree_depth,
            max_turns,
            max_commands,
            timeout_ms,
            ..
        } = run;
        let mut config = format!("tree_depth={tree_depth}");
        if tree_depth < asked {
            config += &format!(" (lowered from {asked} to fit)");
        }
        config += &format!(
            ", tree_size={}, max_turns={max_turns}, max_results={max_results}, \
             timeout_ms={timeout_ms}, max_commands={max_commands}, backend={backend}",
            run.tree_size(),
        );
        if !exclude_paths.is_empty() {
            config += &format!(", exclude_paths=[{}]", joined(exclude_paths));
        }
        if run.cache_hit {
            config += ", cache_hit=true";
        }
        out.blank_line();
        if !self.findings.keywords.is_empty() {
            line!(out, "grep keywords: {}", joined(&self.findings.keywords));
            out.blank_line();
        }
        line!(out, "[config] {config}");
    }
}

impl ModelRun {
    fn tree_size(&self) -> String {
        format!("{:.1}KB", self.tree_bytes as f64 / 1024.0)
    }

    /// Why the files are not the model's proper answer, if they are not.
    fn write_trouble(&self, out: &mut Document) {
        if let Some(failure) = &self.error {
            let code = failure.code.name();
            let trimmed = if self.context_trimmed {
                ", context_trimmed=true"
            } else {
                ""
            };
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
            line!(out, "[hint] {}", failure.code.hint());
            out.blank_line();
        } else if self.salvaged {
            line!(
                out,
                "The model gave no proper answer. These files are salvaged from what it read \
                 or named."
            );
            out.blank_line();
        }
    }
}

impl Answer for Report<'_> {
    fn write(&self, out: &mut Document) {
        if let Some(run) = &self.model {
            run.write_trouble(out);
        }
        self.write_files(out);
        if let Some((route, handler)) = &self.route {
            out.line(("To trace ", route, ": ", trace_hint(handler)));
        }
        if let Some(run) = &self.model {
            self.write_footer(run, out);
        }
    }
}
