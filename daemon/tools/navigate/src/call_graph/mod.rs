//! `call_graph`: who calls a symbol, what it calls, or how it reaches another.

mod callees;
mod callers;
mod paths;

use fgd_toolkit::{Answer, Context, ToolError, render_page};
use serde::{Deserialize, Serialize};

pub use self::callees::Outgoing;
pub use self::callers::Incoming;
use crate::definitions::Definitions;
use crate::paging::{Window, positive};

const CALLERS: usize = 30;
const CALLEES: usize = 50;
const PATHS: usize = 3;

#[derive(Deserialize)]
pub struct Arguments {
    symbol: String,
    direction: Option<String>,
    depth: Option<i64>,
    limit: Option<i64>,
    offset: Option<i64>,
    to: Option<String>,
}

#[derive(Serialize)]
struct Both<'c> {
    symbol: &'c str,
    #[serde(rename = "in")]
    callers: callers::Callers<'c>,
    #[serde(rename = "out")]
    callees: callees::Callees<'c>,
}

impl Answer for Both<'_> {
    fn write_text(&self, out: &mut String) {
        let Both {
            callers, callees, ..
        } = self;
        let has_rows = |index| callers.has_rows(index) || callees.has_rows(index);
        callers.definitions.write_each(out, has_rows, |out, index| {
            callers.write_group(out, index);
            callees.write_group(out, index);
        });
        callers.write_rest(out, "direction=in, ");
        callees.write_rest(out, "direction=out, ");
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}

pub fn run(arguments: &Arguments, context: &Context<'_>) -> Result<String, ToolError> {
    let symbol = arguments.symbol.as_str();
    let definitions = Definitions::find(symbol, context)?;
    let depth = positive(arguments.depth, 1);
    let limit = |default| positive(arguments.limit, default);
    let window = |limit| Window::new(arguments.offset, limit);
    if let Some(to) = arguments.to.as_deref().filter(|to| !to.trim().is_empty()) {
        let search =
            paths::Search::between(&definitions, &Definitions::find(to, context)?, context)?;
        return Ok(render_page(limit(PATHS), context, |limit| {
            search.page(symbol, to, window(limit))
        }));
    }
    let incoming = || Incoming::of(&definitions, depth, context);
    let outgoing = || Outgoing::of(&definitions, depth, context);
    let is_limited = arguments.limit.is_some();
    match arguments.direction.as_deref().unwrap_or("both") {
        "in" => {
            let incoming = incoming()?;
            Ok(render_page(limit(CALLERS), context, |limit| {
                incoming.page(symbol, window(limit), is_limited)
            }))
        }
        "out" => {
            let outgoing = outgoing()?;
            Ok(render_page(limit(CALLEES), context, |limit| {
                outgoing.page(symbol, window(limit))
            }))
        }
        "both" => {
            let (incoming, outgoing) = (incoming()?, outgoing()?);
            Ok(render_page(limit(CALLEES), context, |rows| Both {
                symbol,
                callers: incoming.page(symbol, window(rows.min(limit(CALLERS))), is_limited),
                callees: outgoing.page(symbol, window(rows)),
            }))
        }
        other => Err(
            ToolError::invalid(format!("`direction` is in, out or both, not `{other}`."))
                .with("found", false),
        ),
    }
}
