//! Both views of a trace.

use fgd_graph::{Site, Symbol};
use fgd_toolkit::text::some_of;
use fgd_toolkit::{Brief, Document, Hint, Mention, Place, Via, anchor, line};
use serde::{Serialize, Serializer};

use super::{Node, Trace};

/// How many registrations, and how many senders of requests, are shown.
const ENTRANCES: usize = 4;
const DEEPEST_INDENT: usize = 12;

impl<'c> Trace<'c> {
    pub fn write(&self, out: &mut Document) {
        if self.root.is_provided() {
            self.write_entrances("registered at", &self.registrations(), out);
            let (proved, possible) = self.senders();
            self.write_entrances("requested from", &proved, out);
            self.write_entrances("perhaps requested from", &possible, out);
        }
        if !self.nodes.is_empty() {
            out.line("it leads to (line of the call, function, place):");
        }
        for position in self.in_reading_order() {
            self.write_node(self.nodes[position], out);
        }
        let is_cut = self.root_is_cut || self.nodes.iter().any(|node| node.is_cut);
        if is_cut {
            out.line((
                "the trace was cut: raise ",
                Hint::parameter("limit"),
                " or ",
                Hint::parameter("depth"),
                ", or trace a step that goes on",
            ));
        } else if self.context.view.complete {
            out.line("traced to the end, leaving out accessors, libraries and what helpers call");
        }
        if !self.unproved.is_empty() {
            let describe = |site: &Site<'_>| {
                let caller = site.owner().name();
                format!("{} ({caller}:{})", site.name(), site.line())
            };
            let calls = Vec::from_iter(self.unproved.iter().map(describe));
            line!(
                out,
                "also left out, as the target is not proved: {}",
                some_of(&calls)
            );
        }
    }

    fn write_entrances(&self, heading: &str, sites: &[Site<'c>], out: &mut Document) {
        for &site in sites.iter().take(ENTRANCES) {
            let mention = Mention::new(site, self.context);
            let owner = mention.owner().short_label();
            let source = format!(" {owner}  {}", mention.text());
            out.line((heading, " ", mention.place(), source));
        }
        if sites.len() > ENTRANCES {
            line!(out, "{heading} {} more", sites.len() - ENTRANCES);
        }
    }

    fn write_node(&self, node: Node<'c>, out: &mut Document) {
        let usage = node.step.usage;
        let base = usage.via.named().and_then(Symbol::declaring_type);
        let remarks = [
            (!node.step.is_proved).then(|| "perhaps".to_owned()),
            usage.via.rule().map(|rule| format!("via {rule}")),
            base.map(|base| format!("through {}", base.name())),
            node.step.is_helper.then(|| "helper".to_owned()),
            node.is_cut.then(|| "goes on".to_owned()),
            (!node.has_source && !node.step.is_helper).then(|| "no room for its body".to_owned()),
        ];
        let remarks = Vec::from_iter(remarks.into_iter().flatten());
        let remarks = (!remarks.is_empty()).then(|| format!("  [{}]", remarks.join(", ")));
        let indent = "  ".repeat(node.depth.min(DEEPEST_INDENT));
        let name = usage.target.qualified_name();
        let place = Place::at(usage.target.file.path(), usage.target.detail().line);
        let route = usage.via.rule().and(usage.target.routes().first().copied());
        let route = route.map(|route| format!("  {}", route.request_line()));
        let call = format!("{indent}{} {name}  ", usage.site.line());
        out.line((call, place, route, remarks));
    }
}

#[derive(Serialize)]
struct Row<'c> {
    #[serde(flatten)]
    brief: Brief<'c>,
    from: String,
    line: u32,
    level: usize,
    #[serde(flatten)]
    via: Via<'c>,
    proved: bool,
    helper: bool,
    goes_on: bool,
}

/// A list of its steps, in reading order.
impl Serialize for Trace<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |position: usize| {
            let node = self.nodes[position];
            let usage = node.step.usage;
            Row {
                brief: Brief::new(usage.target, self.context),
                from: anchor(usage.site.owner()),
                line: usage.site.line(),
                level: node.depth,
                via: usage.via,
                proved: node.step.is_proved,
                helper: node.step.is_helper,
                goes_on: node.is_cut,
            }
        };
        serializer.collect_seq(self.in_reading_order().into_iter().map(row))
    }
}
