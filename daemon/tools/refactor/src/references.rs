//! `references`: every occurrence of a name, by what it is.

use fgd_facts::Access;
use fgd_toolkit::catalogue::{AccessKind, References};
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Account, Answer, AttachedNotes, Class, Context, DefinitionList, Definitions, Document, Doubts,
    ErrorKind, Family, Occurrence, Reply, Rest, Role, ToolError, Window, line, lookup_file,
    lookup_symbols, missing_symbol, product_first, shown,
};
use serde::Serialize;

/// A longer text is no name.
const LONGEST_WORD: usize = 200;

pub fn run(arguments: References, context: &Context<'_>) -> Result<Reply, ToolError> {
    let (definitions, mut account) = find(&arguments.symbol, context)?;
    if let Some(kind) = arguments.access {
        account.references.retain(|it| is_access(it, kind));
        account.possible.retain(|it| is_access(it, kind));
    }
    account
        .references
        .sort_by_cached_key(|it| (group_of(it), product_first(it.path)));
    let mentions = if arguments.all {
        &account.mentions
    } else {
        account.live_mentions()
    };
    let elsewhere: &[_] = if arguments.all {
        &account.elsewhere
    } else {
        &[]
    };
    let lists = [&account.references, &account.possible, mentions, elsewhere];
    let lengths = lists.map(<[_]>::len);
    let window = Window::new(arguments.offset, arguments.limit);
    Ok(Reply::page(window, context, |window| {
        let ranges = window.shared(&lengths);
        let [references, possible, mentions, elsewhere] =
            std::array::from_fn(|list| &lists[list][ranges[list].clone()]);
        Page {
            symbol: &arguments.symbol,
            found: true,
            definitions: definitions.briefs(context),
            references,
            total: account.references.len(),
            doubts: Doubts::new(&account, possible, mentions),
            elsewhere,
            elsewhere_total: account.elsewhere.len(),
            rest: window.rest(lengths.iter().sum()),
            notes: AttachedNotes::of(&definitions.examined, context),
            account: &account,
            arguments: &arguments,
        }
    }))
}

/// The symbols that `written` names and their account, or else the account of the word itself.
fn find<'c>(
    written: &str,
    context: &'c Context<'c>,
) -> Result<(Definitions<'c>, Account<'c>), ToolError> {
    let miss = match lookup_symbols(written, context) {
        Ok(symbols) if symbols.is_empty() => None,
        Ok(symbols) => {
            let definitions = Definitions::of(symbols);
            let account = Account::of(&Family::of(&definitions.examined), context)?;
            return Ok((definitions, account));
        }
        // `setup.py` may be a word in a script though it is no file here.
        Err(error) if error.kind == ErrorKind::NotFound => Some(error),
        Err(error) => return Err(error),
    };
    // `limits.ts#good` names a key of an object there, which is no symbol.
    let word = match written.trim().split_once('#') {
        Some((file, key)) if lookup_file(file, context).is_ok_and(|found| found.is_some()) => key,
        _ => written.trim(),
    };
    if word.len() <= LONGEST_WORD && !word.contains('\n') {
        let account = Account::of_word(word, context)?;
        if account.possible.len() + account.mentions.len() + account.elsewhere.len() > 0 {
            return Ok((Definitions::of(Vec::new()), account));
        }
    }
    Err(miss.unwrap_or_else(|| missing_symbol(written, context)))
}

/// Whether it is, or for all that is known may be, a read or a write.
fn is_access(occurrence: &Occurrence<'_>, kind: AccessKind) -> bool {
    let access = match occurrence.class {
        // `self.total = 0` defines the field by writing it.
        Class::Reference {
            role: Role::Definition,
            target,
            ..
        } => {
            let holds_a_value = !target.kind().is_function() && !target.kind().is_type();
            return holds_a_value && kind == AccessKind::Write;
        }
        Class::Reference {
            role: Role::Import, ..
        } => return false,
        _ => occurrence.access(),
    };
    access.is_none_or(match kind {
        AccessKind::Read => Access::reads,
        AccessKind::Write => Access::writes,
    })
}

/// The index of its definition, and its role.
fn group_of(reference: &Occurrence<'_>) -> Option<(usize, Role)> {
    match reference.class {
        Class::Reference {
            definition, role, ..
        } => Some((definition, role)),
        _ => None,
    }
}

#[derive(Serialize)]
struct Page<'a, 'c> {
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
    account: &'a Account<'c>,
    #[serde(skip)]
    arguments: &'a References,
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
        self.doubts.write("possible use", out);
        self.doubts.write_inert(out);
        if self.elsewhere_total > 0 {
            line!(out, "{} proved to be something else", self.elsewhere_total);
            Occurrence::write_all(self.elsewhere, out);
        }
        self.doubts.write_not_searched(out);
        self.rest.write(out);
        self.notes.write(out);
    }
}

impl Page<'_, '_> {
    fn write_references(&self, index: usize, out: &mut Document) {
        let mut is_used = false;
        for all in self
            .account
            .references
            .chunk_by(|a, b| group_of(a) == group_of(b))
        {
            let Some((definition, role)) = group_of(&all[0]) else {
                continue;
            };
            // The heading has given the place of a lone definition.
            let is_heading =
                role == Role::Definition && all.len() == 1 && self.arguments.access.is_none();
            if definition != index || is_heading {
                continue;
            }
            is_used |= role != Role::Definition || self.arguments.access.is_some();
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
            let is_provided = self.definitions.definitions[index].symbol.is_provided();
            let proved = if self.account.is_settled() && !is_provided {
                ""
            } else {
                "proved "
            };
            let noun = self.arguments.access.map_or("use", AccessKind::word);
            line!(out, "no {proved}{noun}s");
        }
    }
}
