//! One JSON line for each call that has a target in the project.

use std::cmp::Reverse;
use std::io::{self, Write};

use fgd_graph::{Graph, LinkRole, Site, Symbol, Verdict};
use fgd_toolkit::Context;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// How many namesakes an unresolved call is written with. All of them would make the export
/// quadratic.
const GUESSES: usize = 5;
/// How many of the likeliest definitions of a name are considered for that.
const NAMESAKES: usize = 50;

#[derive(Serialize)]
struct Call<'g> {
    file: &'g str,
    line: u32,
    name: &'g str,
    target_file: &'g str,
    target_line: u32,
    via: &'static str,
}

pub fn write(context: &Context<'_>, out: &mut dyn Write) -> io::Result<()> {
    let graph = context.graph();
    let mut namesakes: FxHashMap<&str, Vec<Symbol<'_>>> = FxHashMap::default();
    let mut calls = Vec::new();
    let mut lines = Vec::new();
    for file in graph
        .files()
        .filter(|file| context.in_scope(file.path()))
        .take_while(|_| !(context.wait.cancelled)())
    {
        for edge in file.edges_where(Site::is_call) {
            match (edge.site.verdict(), edge.role) {
                (Verdict::Resolved, LinkRole::Direct) => {
                    calls.push((edge.site, edge.target, "resolved"))
                }
                (Verdict::Ambiguous, LinkRole::Candidate) => {
                    calls.push((edge.site, edge.target, "text"))
                }
                _ => {}
            }
        }
        for site in file
            .sites()
            .filter(|site| site.verdict() == Verdict::Unknown && site.is_call())
        {
            let namesakes = namesakes
                .entry(site.name())
                .or_insert_with(|| callable(graph, site.name()));
            let mut guesses = namesakes.clone();
            guesses.retain(|&symbol| site.could_mean(symbol));
            if guesses.len() > 1 {
                let likely = site.likely_targets();
                guesses.sort_by_key(|symbol| !likely.contains(symbol));
            }
            guesses.truncate(GUESSES);
            calls.extend(guesses.into_iter().map(|symbol| (site, symbol, "text")));
        }
        calls.sort_by_key(|(site, ..)| site.id);
        for (site, target, via) in calls.drain(..) {
            let target_file = target.file.path();
            let target_line = target.detail().line;
            let call = Call {
                file: file.path(),
                line: site.line(),
                name: site.name(),
                target_file,
                target_line,
                via,
            };
            serde_json::to_writer(&mut lines, &call)?;
            lines.push(b'\n');
        }
        out.write_all(&lines)?;
        lines.clear();
    }
    Ok(())
}

/// The functions and types of this name, the product's most used first.
fn callable<'g>(graph: &'g Graph, name: &str) -> Vec<Symbol<'g>> {
    let mut symbols = graph.symbols_named(name);
    symbols.retain(|&symbol| {
        (symbol.kind().is_function() || symbol.kind().is_type())
            && symbol.implementation() == symbol
    });
    symbols.sort_by_cached_key(|symbol| (symbol.role(), Reverse(symbol.using_files())));
    symbols.truncate(NAMESAKES);
    symbols
}
