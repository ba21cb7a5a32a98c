//! `symbol`, `callers` and `search`: what the index knows and `rg` does not.

use fgd_graph::{Site, Symbol};
use fgd_toolkit::{guesses, lookup_symbols, usages};

use super::{Command, Output};
use crate::local;

const SEARCH_RESULTS: usize = 8;
const MOST_DEFINITIONS_FOLLOWED: usize = 20;

pub(super) fn symbol(command: Command<'_>) -> Output {
    let describe = |symbol: Symbol<'_>| {
        let path = command.workspace.shown(symbol.file.path());
        let detail = symbol.detail();
        format!(
            "{path}:{}-{} {} {}\n",
            detail.first_line,
            detail.last_line,
            symbol.kind().label(),
            symbol.qualified_name()
        )
    };
    Ok(definitions(command)?
        .into_iter()
        .take(command.most_lines + 1)
        .map(describe)
        .collect())
}

pub(super) fn callers(command: Command<'_>) -> Output {
    let symbols = definitions(command)?
        .into_iter()
        .take(MOST_DEFINITIONS_FOLLOWED);
    let proved = symbols.clone().flat_map(usages).map(|usage| {
        (
            usage.site,
            format!("uses {}", usage.target.qualified_name()),
        )
    });
    let guessed = guesses(&symbols.collect::<Vec<_>>())
        .into_iter()
        .map(|site| (site, format!("may use it: has some {}", site.name())));
    let describe = |(site, verdict): (Site<'_>, String)| {
        let path = command.workspace.shown(site.file.path());
        let owner = site.owner();
        let lines = (owner.detail().first_line, owner.detail().last_line);
        format!(
            "{path}:{} {} (L{}-{}) {verdict}\n",
            site.line(),
            owner.qualified_name(),
            lines.0,
            lines.1
        )
    };
    let permitted = proved
        .chain(guessed)
        .filter(|(site, _)| command.workspace.scope.includes(site.file.path()));
    Ok(permitted
        .take(command.most_lines + 1)
        .map(describe)
        .collect())
}

pub(super) fn search(command: Command<'_>) -> Output {
    Ok(command.workspace.list_hits(
        &local::search(
            command.workspace.scope,
            &fgd_search::Query::question(command.text("query")?, &[]),
            SEARCH_RESULTS,
        )
        .files,
    ))
}

fn definitions(command: Command<'_>) -> Result<Vec<Symbol<'_>>, String> {
    // The look-up's own errors can name files that the model may not see.
    let unclear = |_| "give `name` as name or Class.method".to_owned();
    let mut symbols =
        lookup_symbols(command.text("name")?, command.workspace.scope.context).map_err(unclear)?;
    symbols.retain(|symbol| command.workspace.scope.includes(symbol.file.path()));
    Ok(symbols)
}
