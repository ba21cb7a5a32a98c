//! `references`: every occurrence of a name, by what it is.

mod page;

use fgd_facts::Access;
use fgd_toolkit::catalogue::{AccessKind, References};
use fgd_toolkit::{
    Account, Class, Context, Definitions, ErrorKind, Family, Format, Occurrence, Reply, Role,
    ToolError, Window, lookup_file, lookup_symbols, missing_symbol, named_symbols, product_first,
};

use self::page::{Outcome, Outcomes};

/// A longer text is no name.
const LONGEST_WORD: usize = 200;
/// More requests to a handler than this are counted by file, since they do not name it.
const LISTED_REQUESTS: usize = 8;

pub fn run(arguments: References, context: &Context<'_>) -> Result<Reply, ToolError> {
    let written = named_symbols(arguments.symbol.as_deref(), &arguments.symbols)?;
    let window = Window::new(arguments.offset, arguments.limit);
    if let [only] = written.as_slice() {
        let found = Found::of(only, &arguments, context)?;
        return Ok(Reply::page(window, context, |window| found.page(window)));
    }
    let all = written.iter().map(|it| Found::of(it, &arguments, context));
    let all = Vec::from_iter(all);
    context.check_cancelled()?;
    Ok(Reply::page(window, context, |window| {
        let results = all.iter().zip(&written).map(|(found, symbol)| match found {
            Ok(found) => Outcome::Page(Box::new(found.page(window))),
            // One name that is wrong costs none of the others.
            Err(error) => Outcome::Miss {
                symbol,
                found: false,
                error: &error.message,
            },
        });
        Outcomes {
            results: results.collect(),
        }
    }))
}

/// All that there is to say of one name.
struct Found<'c> {
    symbol: &'c str,
    definitions: Definitions<'c>,
    account: Account<'c>,
    /// The requests that were taken out of the account, to be counted and not listed.
    requests: Vec<Occurrence<'c>>,
    /// How many uses `access` has left out.
    of_other_access: usize,
    arguments: &'c References,
    context: &'c Context<'c>,
}

impl<'c> Found<'c> {
    fn of(
        symbol: &'c str,
        arguments: &'c References,
        context: &'c Context<'c>,
    ) -> Result<Found<'c>, ToolError> {
        let (definitions, mut account) = find(symbol, context)?;
        let uses = |account: &Account<'_>| account.references.len() + account.possible.len();
        let all_uses = uses(&account);
        if let Some(kind) = arguments.access {
            account.references.retain(|it| is_access(it, kind));
            account.possible.retain(|it| is_access(it, kind));
        }
        let of_other_access = all_uses - uses(&account);
        account
            .references
            .sort_by_cached_key(|it| (group_of(it), product_first(it.path)));
        let wants_requests = arguments.all
            || context.settings.format == Format::Json
            || symbol.contains(" /")
            || symbol.starts_with('/');
        Ok(Found {
            requests: if wants_requests {
                Vec::new()
            } else {
                take_many_requests(&mut account)
            },
            symbol,
            definitions,
            account,
            of_other_access,
            arguments,
            context,
        })
    }
}

fn take_many_requests<'c>(account: &mut Account<'c>) -> Vec<Occurrence<'c>> {
    let uses = account.references.iter().chain(&account.possible);
    if uses.filter(|it| it.is_request()).count() <= LISTED_REQUESTS {
        return Vec::new();
    }
    let mut requests = Vec::from_iter(account.references.extract_if(.., |it| it.is_request()));
    requests.extend(account.possible.extract_if(.., |it| it.is_request()));
    requests.sort_by_cached_key(|it| (product_first(it.path), it.path));
    requests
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
