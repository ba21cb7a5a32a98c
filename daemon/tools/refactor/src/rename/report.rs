//! The answer once the client has written the edits.

use fgd_toolkit::text::counted;
use fgd_toolkit::{Answer, Context, Document, Hint, Reply, ToolError, line};
use serde::{Deserialize, Serialize};

use super::edits::Plan;
use super::target::Target;

/// What was written. It travels with the edits and comes back, as the daemon keeps nothing.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    symbol: String,
    to: String,
    /// The number of edits.
    total: usize,
    /// Under their new paths.
    files: Vec<String>,
    /// How many possible uses, and how many mentions outside comments and docs, were left alone.
    unresolved_total: usize,
    mentions_total: usize,
    old: String,
}

impl Summary {
    pub fn of(target: &Target<'_>, to: &str, plan: &Plan<'_>) -> Summary {
        let new_path = |path: &str| {
            let moved = plan.moves.iter().find(|moved| moved.from == path);
            moved.map_or(path, |moved| &moved.to).to_owned()
        };
        Summary {
            symbol: target.symbol.qualified_name(),
            to: to.to_owned(),
            total: plan.edits.len(),
            files: plan
                .by_file()
                .map(|edits| new_path(edits[0].at.path))
                .collect(),
            unresolved_total: plan.left_over.possible.len(),
            mentions_total: plan.left_over.live_mentions().len(),
            old: target.name.to_owned(),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

/// `changes` is what that tool finds broken now, or why it cannot say.
pub fn report_written(
    summary_json: &str,
    changes: Result<impl Answer, ToolError>,
    context: &Context<'_>,
) -> Result<Reply, ToolError> {
    let summary = serde_json::from_str(summary_json)
        .map_err(|error| ToolError::invalid(format!("The summary is not a rename's: {error}.")))?;
    let report = Report {
        applied: true,
        summary,
        not_checked: changes.as_ref().err().map(ToolError::to_string),
        changes: changes.ok(),
    };
    Ok(Reply::new(&report, context))
}

#[derive(Serialize)]
struct Report<A> {
    applied: bool,
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<A>,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_checked: Option<String>,
}

impl<A: Answer> Answer for Report<A> {
    fn write(&self, out: &mut Document) {
        let Summary {
            symbol, to, old, ..
        } = &self.summary;
        let edits = counted(self.summary.total, "edit");
        let files = counted(self.summary.files.len(), "file");
        line!(out, "renamed {symbol} to {to}: {edits} in {files}");
        let possible = self.summary.unresolved_total;
        let mentions = self.summary.mentions_total;
        if possible + mentions > 0 {
            let left = format!(
                "left alone: {}, {} (",
                counted(possible, "possible use"),
                counted(mentions, "mention")
            );
            out.line((left, Hint::tool("references").with("symbol", old), ")"));
        }
        if let Some(changes) = &self.changes {
            changes.write(out);
        }
        if let Some(reason) = &self.not_checked {
            line!(out, "not checked for broken uses: {reason}");
        }
    }
}
