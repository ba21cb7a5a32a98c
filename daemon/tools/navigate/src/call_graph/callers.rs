//! The callers side: every call site, then the other uses, then the guesses, as one sequence that
//! an offset pages.

use std::ops::Range;

use fgd_facts::{DeclId, DeclKind, UseKind};
use fgd_graph::{Site, Symbol};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Answer, AttachedNotes, Context, Document, Hint, Mention, Place, Rest, ToolError, Usage, Via,
    Window, anchor, line, listed, member_usages, shown, usages,
};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::definitions::{DefinitionList, Definitions, Guesses, none_found, product_first};

/// How many guesses a first page holds unless the call sets a limit.
const FIRST_GUESSES: usize = 8;
const IMPORTERS: usize = 8;

pub struct Incoming<'c> {
    context: &'c Context<'c>,
    definitions: &'c Definitions<'c>,
    /// By definition.
    groups: Vec<Group<'c>>,
    guesses: Vec<Site<'c>>,
}

#[derive(Default)]
struct Group<'c> {
    usages: Vec<Usage<'c>>,
    sections: Vec<(Section<'c>, Range<usize>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section<'c> {
    Calls,
    Through(Symbol<'c>),
    /// The callers of callers.
    Level(usize),
    Uses,
    MemberCalls,
    MemberUses,
}

impl<'c> Group<'c> {
    fn of(symbol: Symbol<'c>, depth: usize, context: &Context<'_>) -> Result<Group<'c>, ToolError> {
        let mut group = Group::default();
        let (calls, uses): (Vec<_>, Vec<_>) = usages(symbol).into_iter().partition(Usage::is_call);
        let (member_calls, member_uses): (Vec<_>, Vec<_>) =
            member_usages(symbol).into_iter().partition(Usage::is_call);
        for run in calls.chunk_by(|a, b| a.via == b.via) {
            group.add(
                if let Via::Through(base) = run[0].via {
                    Section::Through(base)
                } else {
                    Section::Calls
                },
                run.to_vec(),
            );
        }
        let mut seen = FxHashSet::from_iter([symbol]);
        let mut callers = if depth > 1 {
            [calls.as_slice(), &member_calls].concat()
        } else {
            Vec::new()
        };
        callers.retain(|usage| seen.insert(usage.site.owner()));
        for level in 2..=depth {
            context.check_cancelled()?;
            let callees = callers
                .iter()
                .map(|usage| usage.site.owner())
                .filter(|owner| owner.decl != DeclId::MODULE);
            callers = callees
                .flat_map(usages)
                .filter(|usage| usage.is_call() && seen.insert(usage.site.owner()))
                .collect();
            if callers.is_empty() {
                break;
            }
            callers.sort_by_key(|usage| (usage.site.file.path(), usage.site.id));
            group.add(Section::Level(level), callers.clone());
        }
        group.add(Section::Uses, uses);
        group.add(Section::MemberCalls, member_calls);
        group.add(Section::MemberUses, member_uses);
        Ok(group)
    }

    /// `usages` are in the order of path and line.
    fn add(&mut self, section: Section<'c>, mut usages: Vec<Usage<'c>>) {
        usages.dedup_by_key(|usage| (usage.site.owner(), usage.site.line()));
        let mut files: Vec<_> = usages.chunk_by(|a, b| a.site.file == b.site.file).collect();
        files.sort_by_cached_key(|usages| product_first(usages[0].site.file.path()));
        let start = self.usages.len();
        self.usages.extend(files.into_iter().flatten());
        if !usages.is_empty() {
            self.sections.push((section, start..self.usages.len()));
        }
    }
}

impl<'c> Incoming<'c> {
    pub fn of(
        definitions: &'c Definitions<'c>,
        depth: usize,
        context: &'c Context<'c>,
    ) -> Result<Self, ToolError> {
        let groups = definitions
            .examined
            .iter()
            .map(|&symbol| Group::of(symbol, depth, context));
        Ok(Incoming {
            context,
            definitions,
            groups: groups.collect::<Result<_, _>>()?,
            guesses: definitions.guesses(),
        })
    }

    /// Every proved call, nearest first for each definition.
    pub fn calls(&self) -> impl Iterator<Item = Usage<'c>> {
        self.groups
            .iter()
            .flat_map(|group| &group.usages)
            .copied()
            .filter(Usage::is_call)
    }

    pub fn page(&self, symbol: &'c str, mut window: Window, is_limited: bool) -> Callers<'_> {
        let context = self.context;
        let lengths: Vec<_> = self.groups.iter().map(|group| group.usages.len()).collect();
        let proved: usize = lengths.iter().sum();
        if !is_limited && window.offset == 0 {
            window.limit = window.limit.min(proved + FIRST_GUESSES);
        }
        let ranges = window.shared(&lengths);
        let rows =
            self.groups
                .iter()
                .zip(&ranges)
                .enumerate()
                .flat_map(|(definition, (group, range))| {
                    let rows = group.sections.iter().flat_map(move |(section, rows)| {
                        group.usages[overlap(rows, range)]
                            .iter()
                            .map(move |&usage| (*section, usage))
                    });
                    rows.map(move |(section, usage)| Row::new(usage, section, definition, context))
                });
        let (callers, uses): (Vec<_>, Vec<_>) = rows.partition(|row| row.kind.is_none());
        let total = self.calls().count();
        let guessed = window.offset.saturating_sub(proved)..window.end().saturating_sub(proved);
        let is_unused = proved == 0 && self.guesses.is_empty();
        Callers {
            symbol,
            found: true,
            definitions: self.definitions.briefs(context),
            count: callers.len(),
            callers,
            total,
            uses,
            uses_total: proved - total,
            guesses: Guesses::new(
                self.guesses.len(),
                &self.guesses[overlap(&guessed, &(0..self.guesses.len()))],
                context,
            ),
            imported_by: if is_unused {
                importers(self.definitions.examined[0])
            } else {
                Vec::new()
            },
            rest: window.rest(proved + self.guesses.len()),
            notes: AttachedNotes::of(&self.definitions.examined, context),
            incoming: self,
            ranges,
        }
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let end = a.end.min(b.end);
    a.start.max(b.start).min(end)..end
}

fn importers(symbol: Symbol<'_>) -> Vec<&str> {
    let mut files: Vec<_> = symbol
        .file
        .importers()
        .iter()
        .map(|import| import.site.file.path())
        .collect();
    files.dedup();
    files.truncate(IMPORTERS);
    files
}

#[derive(Serialize)]
pub struct Callers<'c> {
    symbol: &'c str,
    found: bool,
    #[serde(flatten)]
    pub definitions: DefinitionList<'c>,
    /// One for each line that calls.
    callers: Vec<Row<'c>>,
    count: usize,
    total: usize,
    uses: Vec<Row<'c>>,
    uses_total: usize,
    #[serde(flatten)]
    guesses: Guesses<'c>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    imported_by: Vec<&'c str>,
    #[serde(flatten)]
    rest: Rest,
    #[serde(flatten)]
    notes: AttachedNotes,
    #[serde(skip)]
    incoming: &'c Incoming<'c>,
    /// By definition, its rows on this page.
    #[serde(skip)]
    ranges: Vec<Range<usize>>,
}

#[derive(Serialize)]
struct Row<'c> {
    #[serde(flatten)]
    mention: Mention<'c>,
    via: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<String>,
    /// What it uses, when that is not the definition itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(rename = "use", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    level: usize,
    definition: usize,
}

impl<'c> Row<'c> {
    fn new(
        usage: Usage<'c>,
        section: Section<'c>,
        definition: usize,
        context: &'c Context<'c>,
    ) -> Row<'c> {
        let is_indirect = matches!(
            section,
            Section::Level(_) | Section::MemberCalls | Section::MemberUses
        );
        Row {
            mention: Mention::new(usage.site, context),
            via: usage.via.label(),
            through: usage.via.base().map(anchor),
            target: is_indirect.then(|| anchor(usage.target)),
            kind: usage.other_use(),
            level: if let Section::Level(level) = section {
                level
            } else {
                1
            },
            definition,
        }
    }
}

impl Answer for Callers<'_> {
    fn write(&self, out: &mut Document) {
        self.definitions.write_each(
            out,
            |index| self.has_rows(index),
            |out, index| self.write_group(out, index),
        );
        self.write_rest(out, Hint::default());
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}

impl Callers<'_> {
    pub fn has_rows(&self, definition: usize) -> bool {
        !self.ranges[definition].is_empty()
    }

    /// What follows the definitions. `arguments` go with the offset of the next page.
    pub fn write_rest(&self, out: &mut Document, arguments: Hint) {
        self.guesses.write(out);
        if !self.imported_by.is_empty() {
            let files = self.imported_by.iter().copied().map(Place::file);
            out.line(("its file is imported by ", listed(files)));
        }
        self.rest.write_with(out, arguments);
        self.notes.write(out);
    }

    pub fn write_group(&self, out: &mut Document, index: usize) {
        let (group, context) = (&self.incoming.groups[index], self.incoming.context);
        let symbol = self.incoming.definitions.examined[index];
        if group.usages.is_empty() {
            line!(
                out,
                "{}",
                none_found(symbol, !self.guesses.is_empty(), context)
            );
        }
        for (section, rows) in &group.sections {
            let (all, page) = (
                &group.usages[rows.clone()],
                &group.usages[overlap(rows, &self.ranges[index])],
            );
            line!(
                out,
                "{}{}",
                heading(*section, all),
                shown(page.len(), all.len())
            );
            for usage in page {
                let mention = Mention::new(usage.site, context);
                let label = match (section, usage.via.base()) {
                    (Section::Through(_), _) | (_, None) => None,
                    (_, Some(base)) => Some(format!("through {}", base.qualified_name())),
                };
                mention.write_labelled(out, label);
            }
        }
    }
}

fn heading(section: Section<'_>, usages: &[Usage<'_>]) -> String {
    let count = usages.len();
    let kinds = || {
        let mut kinds: Vec<UseKind> = usages.iter().map(|usage| usage.site.kind()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        joined(kinds.iter().map(|kind| kind.label())).to_string()
    };
    match section {
        Section::Calls => match usages
            .iter()
            .map(|usage| usage.site.owner())
            .collect::<FxHashSet<_>>()
            .len()
        {
            callers if callers == count => counted(count, "caller").to_string(),
            callers => format!("{count} calls from {}", counted(callers, "caller")),
        },
        Section::Through(base) => {
            let is_contract = base
                .parent()
                .is_some_and(|ty| matches!(ty.kind(), DeclKind::Interface | DeclKind::Trait));
            format!(
                "{count} through {}, which it {}",
                base.qualified_name(),
                if is_contract {
                    "implements"
                } else {
                    "overrides"
                }
            )
        }
        Section::Level(level) => format!("{} at level {level}", counted(count, "caller")),
        Section::Uses => format!("{} other than calls ({})", counted(count, "use"), kinds()),
        Section::MemberCalls => format!("{} of its members", counted(count, "call")),
        Section::MemberUses => format!(
            "{} of its members ({})",
            counted(count, "other use"),
            kinds()
        ),
    }
}
