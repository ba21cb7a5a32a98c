//! `rename`: plans the edits and shows them. The client writes them.

mod conflicts;
mod edits;
mod locals;
mod names;
mod outside;
mod relatives;
mod report;
mod shapes;
mod spelling;
mod splices;
mod target;

use fgd_proto::rpc::Edits;
use fgd_toolkit::catalogue::Rename;
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Account, Answer, Context, DefinitionList, Document, Doubts, Hint, Medium, Place, Reply, Rest,
    ToolError, Window, line, shown,
};
use serde::Serialize;

use self::edits::{Choice, Edit, Plan};
use self::report::Summary;
pub use self::report::report_written;
use self::target::Target;

/// How many of the places that are left over a refusal to write shows, in each class.
const LEFT_OVER_SHOWN: usize = 20;

pub fn run(arguments: Rename, context: &Context<'_>) -> Result<Reply, ToolError> {
    let mut target = Target::find(&arguments.symbol, context)?;
    let choices = Choice::list(&arguments.include);
    if choices.contains(&Choice::Siblings) || choices.contains(&Choice::All) {
        target.take_siblings_along();
    }
    let to = names::without_marks(arguments.to.trim(), names::naming_of(target.symbol));
    let account = Account::of(&target.family, context)?;
    names::check(to, &target, &account)?;
    let caution = outside::check(&target, &account, context)?;
    let mut plan = Plan::new(&target, to, account);
    plan.include(&choices, &target)?;
    conflicts::check(&target, to, &plan, context)?;

    let edits = if arguments.apply {
        require_a_decision(&arguments, to, &plan, context)?;
        Some(Edits {
            files: splices::of(&plan, target.name, context)?,
            summary_json: Summary::of(&target, to, &plan, caution.as_deref()).to_json(),
            left_over: (plan.left_over.possible.len() + plan.left_over.live_mentions().len())
                as u64,
        })
    } else {
        None
    };
    let left = &plan.left_over;
    let lengths = [
        plan.edits.len(),
        left.possible.len(),
        left.live_mentions().len(),
    ];
    let window = Window::new(arguments.offset, arguments.limit);
    let mut reply = Reply::page(window, context, |window| {
        let ranges = window.shared(&lengths);
        let possible = &left.possible[ranges[1].clone()];
        Preview {
            symbol: &arguments.symbol,
            to,
            found: true,
            applied: false,
            definitions: target.definitions.briefs(context),
            edits: &plan.edits[ranges[0].clone()],
            total: plan.edits.len(),
            files: plan.file_count(),
            moves: &plan.moves,
            caution: caution.as_deref(),
            siblings: plan.siblings,
            doubts: Doubts::new(left, possible, &left.mentions[ranges[2].clone()]),
            rest: window.rest(lengths.iter().sum()),
            was_asked_to_apply: arguments.apply,
            is_settled: left.is_settled() || !arguments.include.is_empty(),
        }
    });
    reply.edits = edits;
    Ok(reply)
}

/// Nothing is written while a use may be missed, unless the caller has said what to do about it.
fn require_a_decision(
    arguments: &Rename,
    to: &str,
    plan: &Plan<'_>,
    context: &Context<'_>,
) -> Result<(), ToolError> {
    if let Some(reason) = context.view.incompleteness() {
        return Err(ToolError::failed(format!(
            "Nothing was written. The index is {reason}"
        )));
    }
    let left = &plan.left_over;
    if left.is_settled() || !arguments.include.is_empty() {
        return Ok(());
    }
    let window = Window::new(0, LEFT_OVER_SHOWN);
    let possible = window.of(&left.possible);
    // A lock file can mention a word on hundreds of lines.
    let mut mentions = left.live_mentions().to_vec();
    mentions.dedup_by(|it, before| it.path == before.path && it.medium() == Some(Medium::Config));
    let mentions = window.of(&mentions);
    let mut message = Document::from((
        "Nothing was written: the places below may be uses too. Say which of them to edit with ",
        Hint::parameter("include"),
        ": none, all, or places as path:line.",
    ));
    Doubts::new(left, possible, mentions).write("possible use", &mut message);
    write_siblings(plan.siblings, &mut message);
    let edits = window.of(&plan.edits);
    let total = plan.edits.len();
    line!(
        &mut message,
        "{}{}",
        counted(total, "proved edit"),
        shown(edits.len(), total)
    );
    write_edits(edits, to, &mut message);
    Err(ToolError::invalid(message)
        .with("applied", false)
        .with("unresolved", possible)
        .with("mentions", mentions))
}

fn write_edits(edits: &[Edit<'_>], to: &str, out: &mut Document) {
    for on_one_line in edits.chunk_by(|a, b| (a.at.path, a.at.line) == (b.at.path, b.at.line)) {
        let at = &on_one_line[0].at;
        let expanded = on_one_line.iter().find(|edit| edit.new != to);
        out.row(
            at.place(),
            (
                at.text(),
                expanded.map(|edit| format!("  [becomes {}]", edit.new)),
            ),
        );
    }
}

fn write_siblings(count: usize, out: &mut Document) {
    if count > 0 {
        let places = counted(count, "place");
        out.line((
            "the same key in other rows or cases is read with it, and breaks if left: ",
            Hint::default().with("include", "siblings"),
            format!(" edits the first {places} above"),
        ));
    }
}

#[derive(Serialize)]
struct Preview<'a, 'c> {
    symbol: &'a str,
    to: &'a str,
    found: bool,
    applied: bool,
    #[serde(flatten)]
    definitions: DefinitionList<'c>,
    edits: &'a [Edit<'c>],
    total: usize,
    files: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    moves: &'a [edits::Move],
    /// Why code outside the project may depend on the old name.
    #[serde(skip_serializing_if = "Option::is_none")]
    caution: Option<&'a str>,
    /// How many of the possible uses `include=siblings` edits.
    siblings: usize,
    #[serde(flatten)]
    doubts: Doubts<'a, 'c>,
    #[serde(flatten)]
    rest: Rest,
    #[serde(skip)]
    was_asked_to_apply: bool,
    #[serde(skip)]
    is_settled: bool,
}

impl Answer for Preview<'_, '_> {
    fn write(&self, out: &mut Document) {
        out.line((self.definitions.definitions[0], "  -> ", self.to));
        if let Some(caution) = self.caution {
            out.line(caution);
        }
        let shown = shown(self.edits.len(), self.total);
        line!(
            out,
            "{} in {}{shown}",
            counted(self.total, "edit"),
            counted(self.files, "file")
        );
        write_edits(self.edits, self.to, out);
        for moved in self.moves {
            out.line((
                "moves ",
                Place::file(&moved.from),
                " to ",
                Place::file(&moved.to),
            ));
        }
        self.doubts.write("possible use", out);
        write_siblings(self.siblings, out);
        self.doubts.write_inert(out);
        self.doubts.write_not_searched(out);
        self.rest.write(out);
        // A client that can write replaces this answer.
        if self.was_asked_to_apply {
            return out.line(
                "nothing was written: this connection only previews; `fgd rename` \
                 and fgd-mcp can write",
            );
        }
        let apply = Hint::default().with("apply", true);
        let include = (!self.is_settled).then(|| {
            (
                ", with ",
                Hint::parameter("include"),
                " for the rest: none, all, or places",
            )
        });
        out.line(("nothing is written until ", apply, include));
    }
}
