//! After a search for a name: where it is defined, and who calls it.

use serde::Deserialize;
use serde_json::json;

use super::{Repository, one_line};

const MAX_ITEMS: usize = 3;

#[derive(Default, Deserialize)]
#[serde(default)]
struct CallGraph {
    definitions: Vec<Definition>,
    definitions_total: usize,
    callers: Vec<Caller>,
    total: usize,
}

#[derive(Deserialize)]
struct Definition {
    symbol: String,
    qualified_name: String,
    kind: String,
    file: String,
    lines: String,
}

#[derive(Deserialize)]
struct Caller {
    qualified_name: String,
    file: String,
    line: u32,
}

pub(super) async fn remark(repository: &Repository, name: &str) -> anyhow::Result<Option<String>> {
    let arguments = json!({"symbol": name, "direction": "in", "limit": MAX_ITEMS});
    let graph: CallGraph = repository.call("call_graph", arguments).await?;
    // The tool also takes a name in another case, or a file's name, and grep does not.
    let is_named = |found: &Definition| {
        name.rsplit('.').next() == Some(&found.symbol) && found.kind != "module"
    };
    if graph.definitions.is_empty() || !graph.definitions.iter().all(is_named) {
        return Ok(None);
    }
    let definitions = graph.definitions.iter().map(|found| {
        format!(
            "{} {} ({}:{})",
            found.kind, found.qualified_name, found.file, found.lines
        )
    });
    let mut remark = format!(
        "fgd: `{name}` is {}.",
        list(definitions, graph.definitions_total)
    );
    // It never says "no callers": that claim needs the caveats of the tool's own answer.
    if graph.definitions_total == 1 && !graph.callers.is_empty() {
        let callers = graph
            .callers
            .iter()
            .map(|call| format!("{} ({}:{})", call.qualified_name, call.file, call.line));
        remark += &format!("\nCalls, resolved by type: {}.", list(callers, graph.total));
    }
    Ok(Some(remark))
}

fn list(items: impl Iterator<Item = String>, total: usize) -> String {
    let shown: Vec<String> = items.take(MAX_ITEMS).collect();
    let text = one_line(&shown.join(", "));
    match total.saturating_sub(shown.len()) {
        0 => text,
        rest => format!("{text} and {rest} more"),
    }
}
