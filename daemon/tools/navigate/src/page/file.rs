//! A whole file, with its outline and the names in it that lead somewhere.

use fgd_facts::DeclKind;
use fgd_graph::{File, LinkRole};
use fgd_search::mask_part;
use fgd_toolkit::{Context, ToolError, missing_file};
use serde::Deserialize;
use serde_json::{Value, json};

use super::link_to;

#[derive(Deserialize)]
pub struct FileQuery {
    file: String,
}

/// `outline` and `links` are there only for a file whose text fits the graph.
pub fn file(query: FileQuery, context: &Context<'_>) -> Result<Value, ToolError> {
    let read = context.snapshot().read(&query.file);
    let read = read.map_err(|_| missing_file(&query.file, context))?;
    let masked = mask_part(&read.path, &read.text, 0..read.text.len());
    let mut answer = json!({"file": read.path, "text": masked});
    if let Some(file) = context.graph().file(&read.path)
        && !read.changed
    {
        let symbols = file.symbols().filter(|it| it.kind() != DeclKind::Extension);
        answer["outline"] = symbols.map(link_to).collect();
        answer["links"] = links(file, &read.text, &masked).into();
    }
    Ok(answer)
}

/// The proved uses in source order. Columns count UTF-16 units from 0, as JavaScript does.
fn links(file: File<'_>, text: &str, masked: &str) -> Vec<Value> {
    // Masking moves the rest of a line, so such a line gets no links.
    let line_pairs = text.lines().zip(masked.lines());
    let is_intact = Vec::from_iter(line_pairs.map(|(line, shown)| line == shown));
    let mut edges = file.edges();
    edges.retain(|edge| matches!(edge.role, LinkRole::Direct | LinkRole::Implied));
    edges.sort_by_key(|edge| (edge.site.data().offset, edge.role));
    edges.dedup_by_key(|edge| edge.site.data().offset);
    let width = |text: &str| text.encode_utf16().count();
    let mut links = Vec::new();
    let mut counted_to = 0;
    let mut line = 1;
    let mut column = 0;
    for edge in edges {
        let span = edge.site.data().span();
        let Some(before) = text.get(counted_to..span.start as usize) else {
            continue;
        };
        counted_to = span.start as usize;
        line += before.matches('\n').count();
        column = match before.rsplit_once('\n') {
            Some((_, on_this_line)) => width(on_this_line),
            None => column + width(before),
        };
        if is_intact.get(line - 1) != Some(&true) {
            continue;
        }
        links.push(json!({
            "line": line,
            "column": column,
            "length": width(span.text(text)),
            "target": link_to(edge.target),
        }));
    }
    links
}
