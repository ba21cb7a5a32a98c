//! What the edits broke, and what they may have broken.

mod arguments;
mod doubts;
mod imports;
mod leftovers;
mod overrides;
mod search;
mod wiring;

use std::rc::Rc;

use fgd_graph::Site;
use fgd_toolkit::{Answer, Document, Mention, Window, line};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Value, json};

use self::leftovers::Leftovers;

/// Each list is by reason, then by path and line.
#[derive(Default)]
pub struct Findings<'a> {
    /// Proved not to work now.
    pub broken: Vec<Finding<'a>>,
    pub suspect: Vec<Finding<'a>>,
    leftovers: Leftovers<'a>,
    seen: FxHashSet<Site<'a>>,
}

#[derive(Serialize)]
pub struct Finding<'a> {
    #[serde(flatten)]
    pub mention: Mention<'a>,
    /// `removed`, `renamed`, `moved`, `signature`, `import`, `arguments`, `unbound`, `override`,
    /// `route` or `framework`.
    pub problem: &'static str,
    pub reason: Rc<str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Proved,
    Possible,
}

impl Certainty {
    pub fn proved_if(is_proved: bool) -> Certainty {
        if is_proved {
            Certainty::Proved
        } else {
            Certainty::Possible
        }
    }
}

impl<'a> Finding<'a> {
    pub fn site(&self) -> Site<'a> {
        self.mention.site
    }
}

impl<'a> Findings<'a> {
    /// The first finding on a use stands.
    pub fn add(&mut self, certainty: Certainty, finding: Finding<'a>) {
        if !self.seen.insert(finding.site()) {
            return;
        }
        match certainty {
            Certainty::Proved => self.broken.push(finding),
            Certainty::Possible => self.suspect.push(finding),
        }
    }

    pub fn sorted(mut self) -> Findings<'a> {
        for list in [&mut self.broken, &mut self.suspect] {
            list.sort_by_key(|finding| {
                (
                    finding.reason.clone(),
                    finding.site().file.path(),
                    finding.site().id,
                )
            });
            list.dedup_by_key(|finding| {
                (
                    finding.reason.clone(),
                    finding.site().file.id(),
                    finding.site().line(),
                )
            });
        }
        self
    }

    pub fn longest_list(&self) -> usize {
        self.broken
            .len()
            .max(self.suspect.len())
            .max(self.leftovers.longest_list())
    }

    /// Whether nothing is broken, and nothing may be.
    pub fn is_clear(&self) -> bool {
        self.broken.is_empty() && self.suspect.is_empty() && self.leftovers.is_settled()
    }

    pub fn write(&self, window: Window, out: &mut Document) {
        self.write_uses(window, out);
        self.leftovers.write(window, out);
    }

    fn write_uses(&self, window: Window, out: &mut Document) {
        for (list, heading) in [(&self.broken, "broken"), (&self.suspect, "may be broken")] {
            if !list.is_empty() {
                line!(out, "{} {heading}", list.len());
            }
            for group in window
                .of(list)
                .chunk_by(|left, right| left.reason == right.reason)
            {
                line!(out, "- {}", group[0].reason);
                for finding in group {
                    finding.mention.write(out);
                }
            }
        }
    }

    pub fn add_to_json(&self, window: Window, answer: &mut Value) {
        answer["broken"] = json!(window.of(&self.broken));
        answer["may_be_broken"] = json!(window.of(&self.suspect));
        self.leftovers.add_to_json(window, answer);
    }
}

/// The first of the uses that are or may be broken, with nothing borrowed.
#[derive(Serialize)]
pub struct BrokenUses {
    broken: Value,
    may_be_broken: Value,
    #[serde(skip)]
    text: Document,
}

impl BrokenUses {
    const ROWS: usize = 20;

    pub(crate) fn new(findings: &Findings<'_>, doubts: &[String]) -> BrokenUses {
        let window = Window::new(0, Self::ROWS);
        let mut text = Document::default();
        doubts.iter().for_each(|doubt| text.line(doubt));
        findings.write_uses(window, &mut text);
        if text.is_empty() && findings.is_clear() {
            text.line("no broken use found");
        }
        BrokenUses {
            broken: json!(window.of(&findings.broken)),
            may_be_broken: json!(window.of(&findings.suspect)),
            text,
        }
    }
}

impl Answer for BrokenUses {
    fn write(&self, out: &mut Document) {
        out.append(self.text.clone());
    }
}
