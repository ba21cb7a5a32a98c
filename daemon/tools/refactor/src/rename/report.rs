//! The answer once the client has written the edits.

use std::collections::BTreeSet;

use fgd_toolkit::text::counted;
use fgd_toolkit::{Answer, Context, Document, Hint, Part, Place, Reply, ToolError, line, listed};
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
    /// The first of those, as they were written.
    left_alone: Vec<Left>,
    /// How often the old name is left where it is proved to be something else, and in which files.
    elsewhere_total: usize,
    elsewhere_files: Vec<String>,
    /// In comments and docs.
    inert_total: usize,
    not_searched_total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    caution: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Left {
    file: String,
    line: u32,
    text: String,
}

/// How many files, and how many of the places that were left alone, the answer names.
const NAMED: usize = 10;

impl Summary {
    pub fn of(target: &Target<'_>, to: &str, plan: &Plan<'_>, caution: Option<&str>) -> Summary {
        let new_path = |path: &str| {
            let moved = plan.moves.iter().find(|moved| moved.from == path);
            moved.map_or(path, |moved| &moved.to).to_owned()
        };
        let left = &plan.left_over;
        let doubts = left.possible.iter().chain(left.live_mentions());
        let left_alone = doubts.take(NAMED).map(|it| Left {
            file: new_path(it.path),
            line: it.line,
            text: it.text(),
        });
        // `{ total }` keeps the old name on one side.
        let spelled_out = plan.edits.iter().filter(|edit| edit.new != to);
        let kept = Vec::from_iter(plan.kept.iter().chain(spelled_out.map(|edit| &edit.at)));
        let elsewhere_files = BTreeSet::from_iter(kept.iter().map(|it| it.path));
        Summary {
            caution: caution.map(str::to_owned),
            left_alone: left_alone.collect(),
            elsewhere_total: kept.len(),
            elsewhere_files: elsewhere_files.into_iter().map(new_path).collect(),
            inert_total: left.mentions.len() - left.live_mentions().len(),
            not_searched_total: left.not_searched.len(),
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

    /// Accounts for every whole-word occurrence of the old name that is left.
    fn write_remains(&self, shows_possible: bool, out: &mut Document) {
        let old = &self.old;
        let doubts = self.unresolved_total + self.mentions_total;
        let searched = match self.not_searched_total {
            0 => String::new(),
            paths => format!(", apart from {} not searched", counted(paths, "path")),
        };
        match doubts + self.elsewhere_total + self.inert_total {
            0 => return line!(out, "{old} is now written nowhere{searched}"),
            total => line!(
                out,
                "every {old} that grep still finds ({total}){searched}:"
            ),
        }
        if self.elsewhere_total > 0 {
            let heading = format!("{} proved to be something else, in ", self.elsewhere_total);
            out.line((heading, files(&self.elsewhere_files)));
        }
        if self.inert_total > 0 {
            line!(out, "{} in comments and docs", self.inert_total);
        }
        if doubts > 0 {
            let possible = counted(self.unresolved_total, "possible use");
            line!(
                out,
                "left alone: {possible}, {}",
                counted(self.mentions_total, "mention")
            );
        }
        let shown_elsewhere = if shows_possible {
            0
        } else {
            self.unresolved_total
        };
        for left in self.left_alone.iter().skip(shown_elsewhere) {
            out.row(Place::at(&left.file, left.line), &left.text);
        }
        if doubts > self.left_alone.len() {
            out.line(("the rest: ", Hint::tool("references").with("symbol", old)));
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

fn files(paths: &[String]) -> impl Part {
    let named = listed(paths.iter().take(NAMED).map(|path| Place::file(path)));
    let more = paths.len().saturating_sub(NAMED);
    (named, (more > 0).then(|| format!(" and {more} more")))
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
        let Summary { symbol, to, .. } = &self.summary;
        let edits = counted(self.summary.total, "edit");
        let file_count = counted(self.summary.files.len(), "file");
        let heading = format!("renamed {symbol} to {to}: {edits} in {file_count}: ");
        out.line((heading, files(&self.summary.files)));
        if let Some(caution) = &self.summary.caution {
            out.line(caution);
        }
        // `changes` lists the possible uses, as ones that may be broken.
        self.summary.write_remains(self.changes.is_none(), out);
        if let Some(changes) = &self.changes {
            changes.write(out);
        }
        if let Some(reason) = &self.not_checked {
            line!(out, "not checked for broken uses: {reason}");
        }
    }
}
