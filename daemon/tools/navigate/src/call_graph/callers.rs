//! The callers side: every call site, then the other uses, the possible callers and the mentions,
//! as one sequence that an offset pages.

use std::ops::Range;

use fgd_facts::{DeclId, UseKind};
use fgd_graph::{LinkRole, Symbol};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Account, Answer, AttachedNotes, Context, DefinitionList, Definitions, Document, Format, Hint,
    Medium, Mention, Occurrence, Passage, Place, Rest, ToolError, Usage, Via, Window, anchor,
    is_requirement, line, listed, member_usages, product_first, shown, usages,
};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::unproved::{Unproved, account_of, none_found, uses_heading};

/// How many rows that are not proved a first page holds, unless the call sets a limit.
const FIRST_DOUBTS: usize = 8;
/// How many of those may be mentions when there are proved callers.
const FIRST_MENTIONS: usize = 2;
const IMPORTERS: usize = 8;

pub struct Incoming<'c> {
    context: &'c Context<'c>,
    definitions: &'c Definitions<'c>,
    /// By definition.
    groups: Vec<Group<'c>>,
    account: Account<'c>,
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
    /// The calls that name an implementation of it.
    Implementations,
    /// The callers of callers.
    Level(usize),
    Uses,
    MemberCalls,
    MemberUses,
    Imports,
}

impl<'c> Group<'c> {
    fn of(symbol: Symbol<'c>, depth: usize, context: &Context<'_>) -> Result<Group<'c>, ToolError> {
        let mut group = Group::default();
        let (calls, mut uses): (Vec<_>, Vec<_>) =
            usages(symbol).into_iter().partition(Usage::is_call);
        // `Depends(load_user)` names the function and has it called, which is one row.
        let line_of = |usage: &Usage<'c>| (usage.site.file.id(), usage.site.line());
        let by_framework = calls.iter().filter(|call| call.via.rule().is_some());
        let by_framework = FxHashSet::from_iter(by_framework.map(line_of));
        uses.retain(|usage| !by_framework.contains(&line_of(usage)));
        let (member_calls, member_uses): (Vec<_>, Vec<_>) =
            member_usages(symbol).into_iter().partition(Usage::is_call);
        let section_of = |usage: &Usage<'c>| match usage.via {
            Via::Resolved | Via::Framework(_) => Section::Calls,
            Via::Through(base) => Section::Through(base),
            Via::Implementation(_) => Section::Implementations,
        };
        for run in calls.chunk_by(|a, b| section_of(a) == section_of(b)) {
            group.add(section_of(&run[0]), run.to_vec());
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
            group.add(Section::Level(level), callers.clone());
        }
        group.add(Section::Uses, uses);
        group.add(Section::MemberCalls, member_calls);
        group.add(Section::MemberUses, member_uses);
        // A reader follows calls, and is spared the imports unless they are all that there is.
        if group.usages.is_empty() || context.settings.format == Format::Json {
            group.add(Section::Imports, imports(symbol));
        }
        Ok(group)
    }

    fn add(&mut self, section: Section<'c>, mut usages: Vec<Usage<'c>>) {
        usages.sort_by_key(|usage| (usage.site.file.path(), usage.site.data().offset));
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
            account: account_of(definitions, context)?,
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

    fn first_doubts(&self, proved: usize) -> usize {
        if proved == 0 {
            return FIRST_DOUBTS;
        }
        // Beside proved callers, strings and configuration are only counted.
        let is_program = |it: &&Occurrence<'_>| it.medium() <= Some(Medium::Code);
        let mentions = self.account.live_mentions().iter().take(FIRST_MENTIONS);
        FIRST_DOUBTS.min(self.account.possible.len() + mentions.filter(is_program).count())
    }

    pub fn page(&self, symbol: &'c str, mut window: Window, is_limited: bool) -> Callers<'_, 'c> {
        let context = self.context;
        let lengths: Vec<_> = self.groups.iter().map(|group| group.usages.len()).collect();
        let proved: usize = lengths.iter().sum();
        if !is_limited && window.offset == 0 {
            window.limit = window.limit.min(proved + self.first_doubts(proved));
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
        let account = &self.account;
        let before_mentions = proved + account.possible.len();
        let is_unused = proved == 0 && account.is_settled();
        Callers {
            symbol,
            found: true,
            definitions: self.definitions.briefs(context),
            count: callers.len(),
            callers,
            total,
            uses,
            uses_total: proved - total,
            unproved: Unproved::new(
                self.definitions.examined[0],
                account,
                window.after(proved),
                window.after(before_mentions),
            ),
            imported_by: if is_unused {
                importers(self.definitions.examined[0])
            } else {
                Vec::new()
            },
            rest: window.rest(before_mentions + account.live_mentions().len()),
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

fn imports(symbol: Symbol<'_>) -> Vec<Usage<'_>> {
    let edges = symbol.incoming().into_iter();
    edges
        .filter(|edge| edge.site.kind().is_import() && edge.role == LinkRole::Direct)
        .map(Usage::from)
        .collect()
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
pub struct Callers<'a, 'c> {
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
    unproved: Unproved<'a, 'c>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    imported_by: Vec<&'c str>,
    #[serde(flatten)]
    rest: Rest,
    #[serde(flatten)]
    notes: AttachedNotes,
    #[serde(skip)]
    incoming: &'a Incoming<'c>,
    /// By definition, its rows on this page.
    #[serde(skip)]
    ranges: Vec<Range<usize>>,
}

#[derive(Serialize)]
struct Row<'c> {
    #[serde(flatten)]
    mention: Mention<'c>,
    #[serde(flatten)]
    via: Via<'c>,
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
            via: usage.via,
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

impl Answer for Callers<'_, '_> {
    fn write(&self, out: &mut Document) {
        self.definitions.write_each(
            out,
            |index| self.has_rows(index),
            |out, index| self.write_group(out, index),
        );
        self.write_rest(out, Hint::default());
    }
}

impl Callers<'_, '_> {
    pub fn has_rows(&self, definition: usize) -> bool {
        !self.ranges[definition].is_empty()
    }

    /// The bodies of the callers on this page, then of the other users.
    pub fn passages(&self) -> impl Iterator<Item = Passage> {
        let rows = self.callers.iter().chain(&self.uses);
        let sites = rows.map(|row| row.mention.site);
        sites.filter(|site| site.is_use()).map(Passage::around)
    }

    /// What follows the definitions. `arguments` go with the offset of the next page.
    pub fn write_rest(&self, out: &mut Document, arguments: Hint) {
        self.unproved.write(self.total + self.uses_total > 0, out);
        if !self.imported_by.is_empty() {
            let files = self.imported_by.iter().copied().map(Place::file);
            out.line(("its file is imported by ", listed(files)));
        }
        self.rest.write_with(out, arguments);
        self.notes.write(out);
    }

    pub fn write_group(&self, out: &mut Document, index: usize) {
        let group = &self.incoming.groups[index];
        let context = self.incoming.context;
        let symbol = self.incoming.definitions.examined[index];
        if group
            .sections
            .iter()
            .all(|(section, _)| *section == Section::Imports)
        {
            line!(
                out,
                "{}",
                none_found(symbol, &self.incoming.account, context)
            );
        }
        for (section, rows) in &group.sections {
            let all = &group.usages[rows.clone()];
            let page = &group.usages[overlap(rows, &self.ranges[index])];
            line!(
                out,
                "{}{}",
                heading(symbol, *section, all),
                shown(page.len(), all.len())
            );
            for usage in page {
                let mention = Mention::new(usage.site, context);
                let label = match section {
                    Section::Through(_) => None,
                    _ => usage.via.remark(),
                };
                mention.write_labelled(out, label);
            }
        }
    }
}

fn heading(symbol: Symbol<'_>, section: Section<'_>, usages: &[Usage<'_>]) -> String {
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
            let verb = if is_requirement(base) {
                "implements"
            } else {
                "overrides"
            };
            format!("{count} through {}, which it {verb}", base.qualified_name())
        }
        Section::Implementations => format!("{count} through types that implement it"),
        Section::Imports => counted(count, "import").to_string(),
        Section::Level(level) => format!("{} at level {level}", counted(count, "caller")),
        Section::Uses => format!("{} ({})", uses_heading(symbol, count), kinds()),
        Section::MemberCalls => format!("{} of its members", counted(count, "call")),
        Section::MemberUses => format!(
            "{} of its members ({})",
            counted(count, "other use"),
            kinds()
        ),
    }
}
