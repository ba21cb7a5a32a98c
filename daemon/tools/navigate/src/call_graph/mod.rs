//! `call_graph`: who calls a symbol, what it calls, or how it reaches another.

mod callee_rows;
mod callees;
mod callers;
mod paths;
mod trace;

use fgd_facts::DeclId;
use fgd_graph::Symbol;
use fgd_toolkit::catalogue::{CallGraph, Direction};
use fgd_toolkit::{
    Answer, Context, Definitions, Document, Hint, Passage, Reply, ToolError, Window, WithSource,
};
use serde::Serialize;

use self::callee_rows::Callees;
pub use self::callees::Outgoing;
use self::callers::Callers;
pub use self::callers::Incoming;
use self::trace::{Bounds, Trace};

const CALLERS: usize = 30;
/// Most who send a request are tests, which would crowd out the handler's side.
const SENDERS: usize = 10;
const CALLEES: usize = 50;
const PATHS: usize = 3;
/// Who asks about a request wants to see it through, from the handler to the storage.
const REQUEST_DEPTH: usize = 3;
const TRACE_DEPTH: usize = 8;
const TRACE_ROWS: usize = 40;
/// More would not fit in an answer beside the source.
const MOST_TRACE_ROWS: usize = 100;
/// A name with more definitions than this is too vague to trace.
const MOST_TRACES: usize = 4;

#[derive(Serialize)]
struct Both<'a, 'c> {
    symbol: &'c str,
    #[serde(rename = "in")]
    callers: Callers<'a, 'c>,
    #[serde(rename = "out")]
    callees: Callees<'a>,
}

impl Answer for Both<'_, '_> {
    fn write(&self, out: &mut Document) {
        let Both {
            callers, callees, ..
        } = self;
        let has_rows = |index| callers.has_rows(index) || callees.has_rows(index);
        callers.definitions.write_each(out, has_rows, |out, index| {
            callers.write_group(out, index);
            callees.write_group(out, index);
        });
        callers.write_rest(out, Hint::default().with("direction", "in"));
        callees.write_rest(out, Hint::default().with("direction", "out"));
    }
}

pub fn run(arguments: CallGraph, context: &Context<'_>) -> Result<Reply, ToolError> {
    let symbol = arguments.symbol.as_str();
    let definitions = Definitions::find(symbol, context)?;
    let window = |default| Window::new(arguments.offset, arguments.limit.unwrap_or(default));
    let budget = arguments.source_bytes;
    if let Some(to) = arguments.to.as_deref().filter(|to| !to.trim().is_empty()) {
        let goal = Definitions::find(to, context)?;
        let search = paths::Search::between(&definitions, &goal, context)?;
        return Ok(Reply::page(window(PATHS), context, |window| {
            let paths = search.page(symbol, to, window);
            WithSource::new(paths, paths::Paths::passages, budget, context)
        }));
    }
    let depth = arguments.depth.unwrap_or(1).max(1);
    let is_request =
        fgd_frameworks::is_request(symbol).is_some() && definitions.examined[0].is_provided();
    let depth_down = match arguments.depth {
        None if is_request => REQUEST_DEPTH,
        _ => depth,
    };
    let traces = traces(&arguments, &definitions, context)?;
    let is_limited = arguments.limit.is_some();
    // Later pages have shown the definitions' own bodies already.
    let own_bodies = || {
        let count = if arguments.offset == 0 { usize::MAX } else { 0 };
        definitions
            .examined
            .iter()
            .copied()
            .take(count)
            .map(Passage::body)
    };
    Ok(match arguments.direction {
        Direction::In => {
            let incoming = Incoming::of(&definitions, depth, context)?;
            Reply::page(window(CALLERS), context, |window| {
                let page = incoming.page(symbol, window, is_limited);
                let passages = |page: &Callers| own_bodies().chain(page.passages()).collect();
                WithSource::new(page, passages, budget, context)
            })
        }
        Direction::Out => {
            let outgoing = Outgoing::of(&definitions, depth_down, context)?;
            Reply::page(window(CALLEES), context, |window| {
                let page = Callees::page(&outgoing, &traces, symbol, window);
                let passages = |page: &Callees| own_bodies().chain(page.passages()).collect();
                WithSource::new(page, passages, budget, context)
            })
        }
        Direction::Both => {
            let incoming = Incoming::of(&definitions, depth, context)?;
            let outgoing = Outgoing::of(&definitions, depth_down, context)?;
            let most_callers = window(if is_request { SENDERS } else { CALLERS }).limit;
            Reply::page(window(CALLEES), context, |window| {
                let for_callers = Window::new(window.offset, window.limit.min(most_callers));
                let page = Both {
                    symbol,
                    callers: incoming.page(symbol, for_callers, is_limited),
                    callees: Callees::page(&outgoing, &traces, symbol, window),
                };
                let passages = |page: &Both| {
                    let down = own_bodies().chain(page.callees.passages());
                    down.chain(page.callers.passages()).collect()
                };
                WithSource::new(page, passages, budget, context)
            })
        }
    })
}

/// A call that asks for the callees' source gets a trace of each definition, unless it pages
/// through the callees or names a whole file.
fn traces<'c>(
    arguments: &CallGraph,
    definitions: &Definitions<'c>,
    context: &'c Context<'c>,
) -> Result<Vec<Trace<'c>>, ToolError> {
    let roots = &definitions.examined;
    let is_asked_for =
        arguments.source_bytes > 0 && arguments.offset == 0 && arguments.direction != Direction::In;
    let is_file = |root: &Symbol<'_>| root.decl == DeclId::MODULE;
    if !is_asked_for || roots.len() > MOST_TRACES || roots.iter().any(is_file) {
        return Ok(Vec::new());
    }
    let bounds = Bounds {
        depth: arguments.depth.unwrap_or(TRACE_DEPTH).max(1),
        rows: arguments
            .limit
            .unwrap_or(TRACE_ROWS)
            .clamp(1, MOST_TRACE_ROWS),
        source_bytes: arguments.source_bytes / roots.len(),
    };
    let traces = roots.iter().map(|&root| Trace::of(root, bounds, context));
    traces.collect()
}
