//! The shortest chains of calls from one symbol to another.

use fgd_facts::DeclId;
use fgd_graph::Symbol;
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Answer, Brief, Context, Definitions, Document, Mention, Passage, Repeats, Rest, ToolError,
    Usage, UsageSearch, Via, Window, line, member_usages, shown,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// The shortest ways from every symbol met to the goal, found by going back from the goal through
/// callers.
pub struct Search<'c> {
    context: &'c Context<'c>,
    ways: FxHashMap<Symbol<'c>, Ways<'c>>,
    /// Where the shortest paths begin. Empty when there is none.
    starts: Vec<Symbol<'c>>,
}

#[derive(Default)]
struct Ways<'c> {
    /// The first step of each, one for each symbol that it leads to. None at the goal.
    steps: Vec<Usage<'c>>,
    paths: usize,
}

impl<'c> Search<'c> {
    pub fn between(
        from: &Definitions<'c>,
        to: &Definitions<'c>,
        context: &'c Context<'c>,
    ) -> Result<Self, ToolError> {
        // Calls alone if they lead there; otherwise also what is passed along or named to a framework.
        let by_calls = Search::run(from, to, Usage::is_call, context)?;
        if by_calls.starts.is_empty() {
            Search::run(
                from,
                to,
                |usage| usage.is_call() || usage.via.rule().is_some() || passes_function(usage),
                context,
            )
        } else {
            Ok(by_calls)
        }
    }

    fn run(
        from: &Definitions<'c>,
        to: &Definitions<'c>,
        follows: fn(&Usage<'c>) -> bool,
        context: &'c Context<'c>,
    ) -> Result<Self, ToolError> {
        let sources: FxHashSet<_> = from.examined.iter().copied().collect();
        let is_start = |symbol: &Symbol<'c>| {
            let around = symbol
                .lineage()
                .chain(symbol.declaring_type())
                .chain([symbol.file.module()]);
            around.into_iter().any(|outer| sources.contains(&outer))
        };
        let mut search = UsageSearch::new(Repeats::Kept);
        let mut ways = FxHashMap::default();
        let mut frontier = to.examined.clone();
        let mut level: Vec<_> = frontier
            .iter()
            .flat_map(|&goal| member_usages(goal))
            .collect();
        loop {
            for &symbol in &frontier {
                context.check_cancelled()?;
                level.extend(search.of(symbol));
            }
            let mut found: Vec<Symbol<'c>> = Vec::new();
            let mut fresh: FxHashMap<Symbol<'c>, Ways<'c>> = FxHashMap::default();
            for usage in level
                .drain(..)
                .filter(follows)
                .filter(|usage| !ways.contains_key(&usage.site.owner()))
            {
                let is_goal = to.examined.contains(&usage.site.owner());
                if is_goal && !is_start(&usage.site.owner()) {
                    continue;
                }
                let own = fresh.entry(usage.site.owner()).or_default();
                found.extend(own.steps.is_empty().then(|| usage.site.owner()));
                if own
                    .steps
                    .last()
                    .is_none_or(|last| last.target != usage.target)
                {
                    own.paths = own.paths.saturating_add(
                        ways.get(&usage.target)
                            .map_or(1, |next: &Ways<'c>| next.paths),
                    );
                    own.steps.push(usage);
                }
            }
            ways.extend(fresh);
            let starts: Vec<_> = found.iter().copied().filter(is_start).collect();
            if found.is_empty() || !starts.is_empty() {
                return Ok(Search {
                    context,
                    ways,
                    starts,
                });
            }
            frontier = found
                .into_iter()
                .filter(|symbol| symbol.decl != DeclId::MODULE)
                .collect();
        }
    }

    /// The path with this number, counting through the starts and then through each step's choices.
    fn path(&self, mut number: usize) -> Vec<Usage<'c>> {
        // A start is where a path ends if it is the goal too.
        let onward = |symbol: Symbol<'c>| {
            if self.starts.contains(&symbol) {
                return None;
            }
            self.ways.get(&symbol)
        };
        let mut skip = |paths: usize| {
            let is_within = number < paths;
            number -= if is_within { 0 } else { paths };
            is_within
        };
        let mut ways = self
            .starts
            .iter()
            .map(|start| &self.ways[start])
            .find(|ways| skip(ways.paths));
        let mut path = Vec::new();
        while let Some(&step) = ways.and_then(|ways| {
            ways.steps
                .iter()
                .find(|step| skip(onward(step.target).map_or(1, |next| next.paths)))
        }) {
            path.push(step);
            ways = onward(step.target);
        }
        path
    }

    pub fn page(&self, symbol: &'c str, to: &'c str, window: Window) -> Paths<'c> {
        let total = self.starts.iter().fold(0, |total: usize, start| {
            total.saturating_add(self.ways[start].paths)
        });
        let steps = |number| {
            self.path(number)
                .into_iter()
                .map(|usage| Step::new(usage, self.context))
                .collect()
        };
        let paths: Vec<_> = (window.offset..window.end().min(total))
            .map(steps)
            .collect();
        let is_complete = self.context.view.complete;
        Paths {
            symbol,
            to,
            found: true,
            count: paths.len(),
            paths,
            total,
            rest: window.rest(total),
            is_complete,
        }
    }
}

fn passes_function(usage: &Usage<'_>) -> bool {
    usage.target.kind().is_function()
}

#[derive(Serialize)]
pub struct Paths<'c> {
    symbol: &'c str,
    to: &'c str,
    found: bool,
    paths: Vec<Vec<Step<'c>>>,
    count: usize,
    total: usize,
    #[serde(flatten)]
    rest: Rest,
    #[serde(skip)]
    is_complete: bool,
}

/// A caller, its line, and what that line reaches.
#[derive(Serialize)]
struct Step<'c> {
    #[serde(flatten)]
    mention: Mention<'c>,
    target: Brief<'c>,
    #[serde(flatten)]
    via: Via<'c>,
    #[serde(rename = "use", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
}

impl<'c> Step<'c> {
    fn new(usage: Usage<'c>, context: &'c Context<'c>) -> Step<'c> {
        Step {
            mention: Mention::new(usage.site, context),
            target: Brief::new(usage.target, context),
            via: usage.via,
            kind: usage.other_use(),
        }
    }
}

impl Paths<'_> {
    /// The body of each step and of the goal, path after path.
    pub fn passages(&self) -> Vec<Passage> {
        let mut passages = Vec::new();
        for path in &self.paths {
            passages.extend(path.iter().map(|step| Passage::around(step.mention.site)));
            passages.extend(path.last().map(|step| Passage::body(step.target.symbol)));
        }
        passages
    }
}

impl Answer for Paths<'_> {
    fn write(&self, out: &mut Document) {
        let Paths {
            symbol: from, to, ..
        } = self;
        if self.total == 0 {
            let yet = if self.is_complete { "" } else { " yet" };
            return line!(
                out,
                "no proved call path from {from} to {to}{yet}. Unresolved calls are not \
                 followed; swap the two for the other way."
            );
        }
        line!(
            out,
            "{} from {from} to {to}{}",
            counted(self.total, "shortest path"),
            shown(self.count, self.total)
        );
        for path in &self.paths {
            line!(out, "{}", counted(path.len(), "step"));
            for Step {
                mention, via, kind, ..
            } in path
            {
                let remark = via.remark().or(kind.map(|kind| format!("{kind}, no call")));
                let label = remark.map_or_else(String::new, |remark| format!("  [{remark}]"));
                let step = format!(" {}  {}{label}", mention.owner().label(), mention.text());
                out.line(("  ", mention.place(), step));
            }
            if let Some(last) = path.last() {
                out.line(("  ", last.target));
            }
        }
        self.rest.write(out);
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}
