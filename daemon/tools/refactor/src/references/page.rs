//! One page of the references to a name, in both views.

use fgd_graph::Symbol;
use fgd_toolkit::catalogue::AccessKind;
use fgd_toolkit::text::{counted, some_of};
use fgd_toolkit::{
    Answer, AttachedNotes, Class, DefinitionList, Document, Doubts, Hint, Occurrence, Rest, Role,
    Window, line, shown,
};
use serde::Serialize;

use super::{Found, group_of};

/// How much of a function's signature is quoted.
const SIGNATURE_WIDTH: usize = 300;

impl<'c> Found<'c> {
    pub(super) fn page(&self, window: Window) -> Page<'_, 'c> {
        let account = &self.account;
        let (mentions, elsewhere) = if self.arguments.all {
            (account.mentions.as_slice(), account.elsewhere.as_slice())
        } else {
            (account.live_mentions(), [].as_slice())
        };
        let lists = [&account.references, &account.possible, mentions, elsewhere];
        let lengths = lists.map(<[_]>::len);
        let ranges = window.shared(&lengths);
        let [references, possible, mentions, elsewhere] =
            std::array::from_fn(|list| &lists[list][ranges[list].clone()]);
        Page {
            symbol: self.symbol,
            found: true,
            definitions: self.definitions.briefs(self.context),
            references,
            total: account.references.len(),
            doubts: Doubts::new(account, possible, mentions),
            elsewhere,
            elsewhere_total: account.elsewhere.len(),
            rest: window.rest(lengths.iter().sum()),
            notes: AttachedNotes::of(&self.definitions.examined, self.context),
            whole: self,
        }
    }
}

/// The answers for several names.
#[derive(Serialize)]
pub struct Outcomes<'a, 'c> {
    pub results: Vec<Outcome<'a, 'c>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Outcome<'a, 'c> {
    Page(Box<Page<'a, 'c>>),
    Miss {
        symbol: &'a str,
        found: bool,
        error: &'a str,
    },
}

impl Answer for Outcomes<'_, '_> {
    fn write(&self, out: &mut Document) {
        for outcome in &self.results {
            match outcome {
                Outcome::Page(page) => page.write(out),
                Outcome::Miss { error, .. } => out.verbatim(*error),
            }
            out.blank_line();
        }
    }
}

#[derive(Serialize)]
pub struct Page<'a, 'c> {
    symbol: &'a str,
    found: bool,
    #[serde(flatten)]
    definitions: DefinitionList<'c>,
    references: &'a [Occurrence<'c>],
    total: usize,
    #[serde(flatten)]
    doubts: Doubts<'a, 'c>,
    elsewhere: &'a [Occurrence<'c>],
    elsewhere_total: usize,
    #[serde(flatten)]
    rest: Rest,
    #[serde(flatten)]
    notes: AttachedNotes,
    #[serde(skip)]
    whole: &'a Found<'c>,
}

impl Answer for Page<'_, '_> {
    fn write(&self, out: &mut Document) {
        if self.definitions.definitions.is_empty() {
            line!(
                out,
                "no symbol is named `{}`; it occurs as a word",
                self.symbol
            );
        }
        let has_rows = |index| {
            let mut groups = self.references.iter().filter_map(group_of);
            groups.any(|(definition, _)| definition == index)
        };
        self.definitions.write_each(out, has_rows, |out, index| {
            self.write_references(index, out)
        });
        self.write_requests(out);
        self.doubts.write("possible use", out);
        self.doubts.write_inert(out);
        self.write_elsewhere(out);
        let left_out = self.whole.of_other_access;
        if let Some(kind) = self.whole.arguments.access
            && left_out > 0
        {
            line!(out, "{left_out} left out, which do not {} it", kind.word());
        }
        self.doubts.write_not_searched(out);
        if !self.rest.is_cut() && self.whole.definitions.is_whole() {
            self.doubts.write_verdict("complete", out);
        }
        self.rest.write(out);
        self.notes.write(out);
    }
}

impl Page<'_, '_> {
    fn write_references(&self, index: usize, out: &mut Document) {
        let definition = self.definitions.definitions[index];
        // Who changes a function's callers needs its parameters.
        if definition.symbol.kind().is_function() && self.definitions.definitions.len() == 1 {
            line!(out, "  {}", definition.signature_within(SIGNATURE_WIDTH));
        }
        let mut is_used = !self.whole.requests.is_empty();
        for all in self
            .whole
            .account
            .references
            .chunk_by(|a, b| group_of(a) == group_of(b))
        {
            let Some((definition, role)) = group_of(&all[0]) else {
                continue;
            };
            // The heading has given the place of a lone definition.
            let is_heading =
                role == Role::Definition && all.len() == 1 && self.whole.arguments.access.is_none();
            if definition != index || is_heading {
                continue;
            }
            is_used |= role != Role::Definition || self.whole.arguments.access.is_some();
            let rows = self
                .references
                .iter()
                .filter(|it| group_of(it) == Some((index, role)));
            let noun = match role {
                Role::Extends => "subtype",
                Role::Type => "type use",
                _ => role.label(),
            };
            line!(
                out,
                "{}{}",
                counted(all.len(), noun),
                shown(rows.clone().count(), all.len())
            );
            Occurrence::write_all(rows, out);
        }
        if !is_used {
            self.write_unused(definition.symbol, out);
        }
    }

    fn write_unused(&self, symbol: Symbol<'_>, out: &mut Document) {
        let noun = self.whole.arguments.access.map_or("use", AccessKind::word);
        let examined = &self.whole.definitions.examined;
        // The uses of a base that is itself among the definitions are listed under that.
        let mut bases = symbol.overridden().into_iter();
        if let Some(base) = bases.find(|base| examined.contains(base)) {
            let base = base.qualified_name();
            return line!(out, "no {noun}s of its own; those of {base} may reach it");
        }
        let is_certain = self.whole.account.is_settled() && !symbol.is_provided();
        let proved = if is_certain { "" } else { "proved " };
        line!(out, "no {proved}{noun}s");
    }

    fn write_requests(&self, out: &mut Document) {
        let requests = &self.whole.requests;
        if requests.is_empty() {
            return;
        }
        let possible = requests.iter().filter(|it| it.class == Class::Possible);
        let possible = possible.count();
        let by_file = requests.chunk_by(|one, next| one.path == next.path);
        let files =
            Vec::from_iter(by_file.map(|rows| format!("{} ({})", rows[0].path, rows.len())));
        let heading = format!(
            "{} to its routes, {possible} of them not proved (",
            counted(requests.len(), "request")
        );
        let all = Hint::default().with("all", true);
        out.line((heading, all, " lists them): ", some_of(&files)));
    }

    /// Names the other symbols, so that nobody has to ask what they are.
    fn write_elsewhere(&self, out: &mut Document) {
        if self.elsewhere_total == 0 {
            return;
        }
        let others = self.whole.account.elsewhere.iter();
        let others = others.filter_map(Occurrence::declared);
        let name = |symbol: Symbol<'_>| match symbol.parent() {
            Some(_) => symbol.qualified_name(),
            None => format!("the one in {}", symbol.file.path()),
        };
        let mut names = Vec::from_iter(others.map(name));
        names.dedup();
        let such_as = (!names.is_empty()).then(|| format!(", such as {}", some_of(&names)));
        let heading = format!("{} proved to be something else", self.elsewhere_total);
        out.line((heading, such_as));
        Occurrence::write_all(self.elsewhere, out);
    }
}
