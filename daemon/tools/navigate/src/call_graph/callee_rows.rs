//! A page of callees, in both views.

use std::ops::Range;

use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Answer, Brief, Context, DefinitionList, Document, Hint, Mention, Part, Passage, Place, Rest,
    Usage, Window, anchor, line, listed, shown, write_by_file,
};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::callees::{Outgoing, Section};
use super::trace::Trace;
use crate::unproved::{is_data, is_zero};

const OUTSIDE_NAMES: usize = 20;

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
    /// One for each definition, or none. The text gives them in place of the callees.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    traces: &'c [Trace<'c>],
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
        if let Some(rule) = via.rule() {
            map.serialize_entry("rule", rule)?;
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

impl<'c> Callees<'c> {
    pub fn page(
        outgoing: &'c Outgoing<'c>,
        traces: &'c [Trace<'c>],
        symbol: &'c str,
        window: Window,
    ) -> Callees<'c> {
        let context = outgoing.context;
        let lengths: Vec<_> = outgoing.groups.iter().map(Vec::len).collect();
        let proved: usize = lengths.iter().sum();
        let ranges = window.shared(&lengths);
        let rows = |wanted: fn(Section) -> bool| -> (Vec<_>, usize) {
            let groups = outgoing.groups.iter().zip(&ranges).enumerate();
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
                outgoing
                    .groups
                    .iter()
                    .flatten()
                    .filter(|(section, _)| wanted(*section))
                    .count(),
            )
        };
        let (callees, total) = rows(|section| matches!(section, Section::Level(_)));
        let (uses, uses_total) = rows(|section| section == Section::Uses);
        let (overrides, overrides_total) = rows(|section| section == Section::Overrides);
        let guessed = window.after(proved).of(&outgoing.guesses);
        Callees {
            symbol,
            found: true,
            definitions: outgoing.definitions.briefs(context),
            count: callees.len(),
            callees,
            total,
            uses,
            uses_total,
            overrides,
            overrides_total,
            unresolved_outgoing: outgoing.guesses.len(),
            unresolved: guessed
                .iter()
                .map(|&site| Guess {
                    mention: Mention::new(site, context),
                    via: "text",
                })
                .collect(),
            hint: (!outgoing.guesses.is_empty())
                .then_some("target not proved; the project defines the name"),
            outside: &outgoing.outside[..outgoing.outside.len().min(OUTSIDE_NAMES)],
            outside_total: outgoing.outside.len(),
            rest: window.rest(proved + outgoing.guesses.len()),
            traces,
            outgoing,
            ranges,
        }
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

    /// The bodies of the functions on this page, nearest first, then of what is only used.
    pub fn passages(&self) -> Vec<Passage> {
        if !self.traces.is_empty() {
            return self.traces.iter().flat_map(Trace::passages).collect();
        }
        let rows = self.callees.iter().chain(&self.overrides).chain(&self.uses);
        let targets = rows.map(|row| row.usage.target);
        let (functions, others): (Vec<_>, Vec<_>) =
            targets.partition(|target| target.kind().is_function());
        // A store or a wrapped function is a variable. A field's one line explains nothing.
        let others = others.into_iter().filter(|it| it.parent().is_none());
        functions
            .into_iter()
            .chain(others)
            .map(Passage::body)
            .collect()
    }

    pub fn write_group(&self, out: &mut Document, index: usize) {
        if let Some(trace) = self.traces.get(index) {
            return trace.write(out);
        }
        let group = &self.outgoing.groups[index];
        let has_callees = group.first().is_some_and(|row| row.0 == Section::Level(1));
        if !has_callees && !is_data(self.outgoing.definitions.examined[index]) {
            let is_certain = self.outgoing.guesses.is_empty();
            let proved = if is_certain { "" } else { "proved " };
            line!(out, "no {proved}callees in the project");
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
            let calls = Vec::from_iter(rows.map(|row| row.1));
            self.write_calls(&calls, level, out);
        }
    }

    /// Writes a row for each line that calls, under the caller's file. Beyond the first level, the
    /// caller's name stands for its source.
    fn write_calls(&self, calls: &[Usage<'_>], level: usize, out: &mut Document) {
        let line_of = |call: &Usage<'_>| (call.site.file.id(), call.site.line());
        for on_line in calls.chunk_by(|one, next| line_of(one) == line_of(next)) {
            let mention = Mention::new(on_line[0].site, self.outgoing.context);
            let caller = match level {
                1 => mention.text(),
                _ => mention.owner().label(),
            };
            let targets = listed(on_line.iter().map(callee));
            out.row(mention.place(), (caller, "  -> ", targets));
        }
    }

    /// What follows the definitions. `arguments` go with the offset of the next page.
    pub fn write_rest(&self, out: &mut Document, arguments: Hint) {
        if !self.traces.is_empty() {
            return;
        }
        if self.unresolved_outgoing > 0 {
            let heading = counted(self.unresolved_outgoing, "possible callee");
            let shown = shown(self.unresolved.len(), self.unresolved_outgoing);
            line!(out, "{heading}{shown} (target not proved)");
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

/// `tax_on (shop/tax.py:3)`, or `tax_on (line 3)` in the caller's own file.
fn callee(call: &Usage<'_>) -> impl Part + use<> {
    let Usage { site, target, via } = *call;
    let place = Place::at(target.file.path(), target.detail().line);
    let place = if target.file == site.file {
        (Some(format!("line {}", place.lines)), None)
    } else {
        (None, Some(place))
    };
    let rule = via.rule().map(|rule| format!(", via {rule}"));
    (target.qualified_name(), " (", place, rule, ")")
}
