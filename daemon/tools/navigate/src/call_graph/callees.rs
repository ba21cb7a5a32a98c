//! The callees side: each symbol that is called or used, once, with the first line that does so.

use std::ops::Range;

use fgd_facts::DeclKind;
use fgd_graph::{LinkRole, Site, Symbol, Verdict};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Answer, Brief, Context, DefinitionList, Definitions, Document, Hint, Mention, Place, Rest,
    ToolError, Usage, Via, Window, anchor, line, shown, write_by_file,
};
use rustc_hash::FxHashSet;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::unproved::is_zero;

const OUTSIDE_NAMES: usize = 20;

pub struct Outgoing<'c> {
    context: &'c Context<'c>,
    definitions: &'c Definitions<'c>,
    /// By definition, its rows in the order of their sections.
    groups: Vec<Vec<(Section, Usage<'c>)>>,
    /// Unresolved calls of a name that the project defines.
    guesses: Vec<Site<'c>>,
    /// The names of the other calls: of libraries, and of whatever a variable holds.
    outside: Vec<&'c str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Section {
    Level(usize),
    Uses,
    Overrides,
}

/// The proved uses, inside `symbol`, of what is outside it, and its calls of itself.
fn used_by(symbol: Symbol<'_>) -> impl Iterator<Item = Usage<'_>> {
    let elsewhere = if symbol.kind().is_type() {
        symbol.members()
    } else {
        Vec::new()
    };
    let elsewhere: Vec<_> = elsewhere
        .into_iter()
        .filter(|&member| !symbol.contains(member))
        .collect();
    let edges = std::iter::once(symbol)
        .chain(elsewhere)
        .flat_map(Symbol::outgoing);
    let edges = edges.filter(|edge| edge.role != LinkRole::Candidate && edge.site.is_use());
    let usages = edges.map(|edge| Usage {
        site: edge.site,
        target: edge.target,
        via: Via::Resolved,
    });
    usages.filter(move |usage| {
        let is_own = symbol.contains(usage.target)
            || (symbol.kind().is_type() && usage.target.declaring_type() == Some(symbol));
        !is_own || (symbol.kind().is_function() && usage.is_call())
    })
}

/// The methods that may run in place of the one that a call names.
fn overrides_of<'c>(call: &Usage<'c>) -> Vec<Usage<'c>> {
    let Usage {
        site, target: base, ..
    } = *call;
    if !base.dispatches() || site.is_static_call(base) {
        return Vec::new();
    }
    let methods = base.overriders().into_iter();
    methods
        .filter(|method| site.can_dispatch(base, &method.declaring_lineage()))
        .map(|target| Usage {
            site,
            target,
            via: Via::Through(base),
        })
        .collect()
}

fn rows_of<'c>(
    symbol: Symbol<'c>,
    depth: usize,
    context: &Context<'_>,
) -> Result<Vec<(Section, Usage<'c>)>, ToolError> {
    let (mut calls, uses): (Vec<_>, Vec<_>) = used_by(symbol).partition(Usage::is_call);
    let mut rows = Vec::new();
    let mut overrides = Vec::new();
    let mut seen = FxHashSet::default();
    let mut followed = FxHashSet::default();
    for level in 1..=depth {
        context.check_cancelled()?;
        calls.retain(|usage| seen.insert(usage.target));
        // A construction is shown as its class, and leads on through its constructor.
        let constructed: FxHashSet<_> = calls
            .iter()
            .filter(|it| it.target.kind().is_type())
            .map(|it| it.site)
            .collect();
        let is_implied = |it: &Usage<'_>| {
            it.target.kind() == DeclKind::Constructor && constructed.contains(&it.site)
        };
        rows.extend(
            calls
                .iter()
                .filter(|usage| !is_implied(usage))
                .map(|&usage| (Section::Level(level), usage)),
        );
        let first_override = overrides.len();
        overrides.extend(calls.iter().flat_map(overrides_of));
        if level == depth || calls.is_empty() {
            break;
        }
        // A call of an interface's method goes on in each implementation.
        let next = calls.iter().chain(&overrides[first_override..]);
        calls = next
            .map(|usage| usage.target)
            .filter(|&target| !target.kind().is_type() && followed.insert(target))
            .flat_map(used_by)
            .filter(Usage::is_call)
            .collect();
    }
    rows.extend(
        uses.into_iter()
            .filter(|usage| seen.insert(usage.target))
            .map(|usage| (Section::Uses, usage)),
    );
    rows.extend(
        overrides
            .into_iter()
            .filter(|usage| seen.insert(usage.target))
            .map(|usage| (Section::Overrides, usage)),
    );
    // Files come in the order of their first use, so that the list still reads like the code.
    let mut first_uses = rustc_hash::FxHashMap::default();
    rows.sort_by_cached_key(|(section, usage)| {
        let next = first_uses.len();
        (
            *section,
            *first_uses
                .entry((*section, usage.target.file.id()))
                .or_insert(next),
        )
    });
    Ok(rows)
}

impl<'c> Outgoing<'c> {
    pub fn of(
        definitions: &'c Definitions<'c>,
        depth: usize,
        context: &'c Context<'c>,
    ) -> Result<Self, ToolError> {
        let groups = definitions
            .examined
            .iter()
            .map(|&symbol| rows_of(symbol, depth, context));
        let mut guesses = Vec::new();
        let mut outside = Vec::new();
        let mut seen = FxHashSet::default();
        for site in definitions
            .examined
            .iter()
            .flat_map(|symbol| symbol.sites())
            .filter(|site| site.is_call())
        {
            match site.verdict() {
                Verdict::Resolved => {}
                Verdict::Unknown | Verdict::Ambiguous
                    if context.graph().may_declare(site.name()) =>
                {
                    guesses.push(site)
                }
                _ => outside.extend(seen.insert(site.name()).then(|| site.name())),
            }
        }
        let groups: Vec<_> = groups.collect::<Result<_, _>>()?;
        let listed: FxHashSet<_> = groups
            .iter()
            .flatten()
            .map(|(_, usage)| usage.site.name())
            .collect();
        outside.retain(|name| !listed.contains(name) && !name.is_empty());
        Ok(Outgoing {
            context,
            definitions,
            groups,
            guesses,
            outside,
        })
    }

    /// Every proved call, nearest first for each definition.
    pub fn calls(&self) -> impl Iterator<Item = Usage<'c>> {
        self.groups
            .iter()
            .flatten()
            .filter(|(section, _)| matches!(section, Section::Level(_)))
            .map(|(_, usage)| *usage)
    }

    pub fn page(&self, symbol: &'c str, window: Window) -> Callees<'_> {
        let context = self.context;
        let lengths: Vec<_> = self.groups.iter().map(Vec::len).collect();
        let proved: usize = lengths.iter().sum();
        let ranges = window.shared(&lengths);
        let rows = |wanted: fn(Section) -> bool| -> (Vec<_>, usize) {
            let groups = self.groups.iter().zip(&ranges).enumerate();
            let rows = groups.flat_map(|(definition, (group, range))| {
                let rows = group[range.clone()]
                    .iter()
                    .filter(move |(section, _)| wanted(*section));
                rows.map(move |&(section, usage)| Row {
                    usage,
                    section,
                    definition,
                    context,
                })
            });
            (
                rows.collect(),
                self.groups
                    .iter()
                    .flatten()
                    .filter(|(section, _)| wanted(*section))
                    .count(),
            )
        };
        let (callees, total) = rows(|section| matches!(section, Section::Level(_)));
        let (uses, uses_total) = rows(|section| section == Section::Uses);
        let (overrides, overrides_total) = rows(|section| section == Section::Overrides);
        let guessed = window.after(proved).of(&self.guesses);
        Callees {
            symbol,
            found: true,
            definitions: self.definitions.briefs(context),
            count: callees.len(),
            callees,
            total,
            uses,
            uses_total,
            overrides,
            overrides_total,
            unresolved_outgoing: self.guesses.len(),
            unresolved: guessed
                .iter()
                .map(|&site| Guess {
                    mention: Mention::new(site, context),
                    via: "text",
                })
                .collect(),
            hint: (!self.guesses.is_empty())
                .then_some("target not proved; the project defines the name"),
            outside: &self.outside[..self.outside.len().min(OUTSIDE_NAMES)],
            outside_total: self.outside.len(),
            rest: window.rest(proved + self.guesses.len()),
            outgoing: self,
            ranges,
        }
    }
}

#[derive(serde::Serialize)]
pub struct Callees<'c> {
    symbol: &'c str,
    found: bool,
    #[serde(flatten)]
    definitions: DefinitionList<'c>,
    callees: Vec<Row<'c>>,
    count: usize,
    total: usize,
    uses: Vec<Row<'c>>,
    uses_total: usize,
    /// The methods that may run in place of a callee.
    overrides: Vec<Row<'c>>,
    overrides_total: usize,
    #[serde(skip_serializing_if = "is_zero")]
    unresolved_outgoing: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unresolved: Vec<Guess<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
    outside: &'c [&'c str],
    outside_total: usize,
    #[serde(flatten)]
    rest: Rest,
    #[serde(skip)]
    outgoing: &'c Outgoing<'c>,
    #[serde(skip)]
    ranges: Vec<Range<usize>>,
}

#[derive(serde::Serialize)]
struct Guess<'c> {
    #[serde(flatten)]
    mention: Mention<'c>,
    via: &'static str,
}

struct Row<'c> {
    usage: Usage<'c>,
    section: Section,
    definition: usize,
    context: &'c Context<'c>,
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Usage { site, target, via } = self.usage;
        let evidence = if target.file == site.file {
            "same_file"
        } else if site.file.imports_file(target.file) {
            "imported"
        } else {
            "type_or_scope"
        };
        let mut map = serializer.serialize_map(None)?;
        Brief::new(target, self.context).write_entries(&mut map)?;
        map.serialize_entry("evidence", evidence)?;
        map.serialize_entry("via", via.label())?;
        if let Some(base) = via.named() {
            map.serialize_entry("through", &anchor(base))?;
        }
        if self.section == Section::Uses {
            map.serialize_entry("use", site.kind().label())?;
        }
        map.serialize_entry("from", &anchor(site.owner()))?;
        map.serialize_entry("line", &site.line())?;
        map.serialize_entry("text", &Mention::new(site, self.context).text())?;
        map.serialize_entry(
            "level",
            &if let Section::Level(level) = self.section {
                level
            } else {
                1
            },
        )?;
        map.serialize_entry("definition", &self.definition)?;
        map.end()
    }
}

impl Answer for Callees<'_> {
    fn write(&self, out: &mut Document) {
        self.definitions.write_each(
            out,
            |index| self.has_rows(index),
            |out, index| self.write_group(out, index),
        );
        self.write_rest(out, Hint::default());
    }
}

impl Callees<'_> {
    pub fn has_rows(&self, definition: usize) -> bool {
        !self.ranges[definition].is_empty()
    }

    pub fn write_group(&self, out: &mut Document, index: usize) {
        let group = &self.outgoing.groups[index];
        let context = self.outgoing.context;
        if group
            .first()
            .is_none_or(|(section, _)| *section != Section::Level(1))
        {
            line!(
                out,
                "no {}callees in the project",
                if self.outgoing.guesses.is_empty() {
                    ""
                } else {
                    "proved "
                }
            );
        }
        let page = &group[self.ranges[index].clone()];
        for all in group.chunk_by(|a, b| a.0 == b.0) {
            let section = all[0].0;
            let count = all.len();
            let rows = page.iter().filter(|row| row.0 == section);
            let shown = shown(rows.clone().count(), count);
            match section {
                Section::Level(1) => line!(out, "{}{shown}", counted(count, "callee")),
                Section::Level(level) => {
                    line!(out, "{} at level {level}{shown}", counted(count, "callee"))
                }
                Section::Uses => line!(out, "it uses {count} without a call{shown}"),
                Section::Overrides => line!(
                    out,
                    "{} that may run instead{shown}",
                    counted(count, "override")
                ),
            }
            let Section::Level(level) = section else {
                write_by_file(
                    out,
                    rows.map(|(_, usage)| (usage.target, usage.target.detail().line)),
                );
                continue;
            };
            for &(_, Usage { site, target, .. }) in rows {
                let line = site.line();
                let mention = Mention::new(site, context);
                let how = match level {
                    1 => format!("at {line}: {}", mention.text()),
                    _ => format!("from {}:{line}", mention.owner().label()),
                };
                let place = Place::at(target.file.path(), target.detail().line);
                out.row(place, (target.qualified_name(), "  ", how));
            }
        }
    }

    /// What follows the definitions. `arguments` go with the offset of the next page.
    pub fn write_rest(&self, out: &mut Document, arguments: Hint) {
        if let Some(hint) = self.hint {
            let total = self.unresolved_outgoing;
            line!(
                out,
                "unresolved_outgoing {total}{} ({hint})",
                shown(self.unresolved.len(), total)
            );
            for Guess { mention, .. } in &self.unresolved {
                out.row(mention.place(), (mention.site.name(), "  ", mention.text()));
            }
        }
        if !self.outside.is_empty() {
            let more = self.outside_total - self.outside.len();
            let more = if more > 0 {
                format!(" and {more} more")
            } else {
                String::new()
            };
            line!(
                out,
                "it also calls (libraries, variables): {}{more}",
                joined(self.outside)
            );
        }
        self.rest.write_with(out, arguments);
    }
}
