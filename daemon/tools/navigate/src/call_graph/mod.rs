//! `call_graph`: who calls a symbol, what it calls, or how it reaches another.

mod callees;
mod callers;
mod paths;

use fgd_toolkit::catalogue::{CallGraph, Direction};
use fgd_toolkit::{Answer, Context, Definitions, Document, Hint, Reply, ToolError, Window};
use serde::Serialize;

pub use self::callees::Outgoing;
pub use self::callers::Incoming;

const CALLERS: usize = 30;
const CALLEES: usize = 50;
const PATHS: usize = 3;

#[derive(Serialize)]
struct Both<'a, 'c> {
    symbol: &'c str,
    #[serde(rename = "in")]
    callers: callers::Callers<'a, 'c>,
    #[serde(rename = "out")]
    callees: callees::Callees<'a>,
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
    if let Some(to) = arguments.to.as_deref().filter(|to| !to.trim().is_empty()) {
        let goal = Definitions::find(to, context)?;
        let search = paths::Search::between(&definitions, &goal, context)?;
        let page = |window| search.page(symbol, to, window);
        return Ok(Reply::page(window(PATHS), context, page));
    }
    let depth = arguments.depth.max(1);
    let is_limited = arguments.limit.is_some();
    Ok(match arguments.direction {
        Direction::In => {
            let incoming = Incoming::of(&definitions, depth, context)?;
            Reply::page(window(CALLERS), context, |window| {
                incoming.page(symbol, window, is_limited)
            })
        }
        Direction::Out => {
            let outgoing = Outgoing::of(&definitions, depth, context)?;
            Reply::page(window(CALLEES), context, |window| {
                outgoing.page(symbol, window)
            })
        }
        Direction::Both => {
            let incoming = Incoming::of(&definitions, depth, context)?;
            let outgoing = Outgoing::of(&definitions, depth, context)?;
            let most_callers = window(CALLERS).limit;
            Reply::page(window(CALLEES), context, |window| {
                let for_callers = Window::new(window.offset, window.limit.min(most_callers));
                Both {
                    symbol,
                    callers: incoming.page(symbol, for_callers, is_limited),
                    callees: outgoing.page(symbol, window),
                }
            })
        }
    })
}
