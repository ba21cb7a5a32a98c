//! The callers side: every call site, then the other uses, the possible callers and the mentions,
//! as one sequence that an offset pages.

mod page;
mod text;

use std::ops::Range;

use fgd_facts::DeclId;
use fgd_graph::{LinkRole, Symbol};
use fgd_toolkit::{
    Account, Context, Definitions, Format, Repeats, ToolError, Usage, UsageSearch, Via,
    member_usages, product_first, usages,
};
use rustc_hash::FxHashSet;

pub use self::page::Callers;
use crate::unproved::account_of;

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
        if depth > 1 {
            let direct = [calls.as_slice(), &member_calls].concat();
            group.add_levels(symbol, direct, depth, context)?;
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

    /// Adds the callers of `callers`, and so on up to `depth`. Each is listed once.
    fn add_levels(
        &mut self,
        symbol: Symbol<'c>,
        mut callers: Vec<Usage<'c>>,
        depth: usize,
        context: &Context<'_>,
    ) -> Result<(), ToolError> {
        let mut search = UsageSearch::new(Repeats::Dropped);
        let mut seen = FxHashSet::from_iter([symbol]);
        callers.retain(|usage| seen.insert(usage.site.owner()));
        for level in 2..=depth {
            context.check_cancelled()?;
            callers = callers
                .iter()
                .map(|usage| usage.site.owner())
                .filter(|callee| callee.decl != DeclId::MODULE)
                .flat_map(|callee| search.of(callee))
                .filter(|usage| usage.is_call() && seen.insert(usage.site.owner()))
                .collect();
            if callers.is_empty() {
                break;
            }
            self.add(Section::Level(level), callers.clone());
        }
        Ok(())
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
}

fn imports(symbol: Symbol<'_>) -> Vec<Usage<'_>> {
    let edges = symbol.incoming().into_iter();
    edges
        .filter(|edge| edge.site.kind().is_import() && edge.role == LinkRole::Direct)
        .map(Usage::from)
        .collect()
}
