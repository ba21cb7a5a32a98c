//! Which new names a language allows.

use fgd_facts::{Capitals, Form, Naming, path};
use fgd_graph::Symbol;
use fgd_toolkit::text::clip;
use fgd_toolkit::{Account, Occurrence, ToolError, word_of};

use super::target::Target;

const LONGEST_NAME: usize = 200;

pub fn check(new: &str, target: &Target<'_>, account: &Account<'_>) -> Result<(), ToolError> {
    match objection(new, target, account) {
        Some(reason) => Err(ToolError::invalid(format!(
            "`{}` cannot be the new name: {reason}.",
            clip(new, 60)
        ))),
        None => Ok(()),
    }
}

fn objection(new: &str, target: &Target<'_>, account: &Account<'_>) -> Option<&'static str> {
    let naming = naming_of(target.symbol);
    let stem = match new.strip_suffix(naming.function_suffixes) {
        Some(stem) if target.symbol.kind().is_function() => stem,
        _ => new,
    };
    let is_allowed =
        |it: char| it.is_alphanumeric() || it == '_' || (it == '$' && naming.dollar_is_letter);
    if stem.is_empty()
        || stem.len() > LONGEST_NAME
        || stem.starts_with(char::is_numeric)
        || !stem.chars().all(is_allowed)
    {
        return Some("it is no identifier");
    }
    if new == target.name {
        return Some("it is the present name");
    }
    let may_be_reserved = target.is_member() && naming.members_may_be_reserved;
    if !may_be_reserved && naming.reserved.has(new) {
        return Some("it is a reserved word");
    }
    let was_capital = target.name.starts_with(char::is_uppercase);
    if was_capital == new.starts_with(char::is_uppercase) {
        return None;
    }
    let folder = path::parent(target.symbol.file.path());
    let mut references = account.references.iter();
    match naming.capitals {
        Capitals::Exported
            if was_capital && references.any(|it| path::parent(it.path) != folder) =>
        {
            Some("other packages use it, so it must start with a capital")
        }
        Capitals::Constant if !target.symbol.kind().is_function() => {
            Some("the case of the first letter decides whether it is a constant")
        }
        Capitals::Component if was_capital && references.any(is_tag) => {
            Some("it is used as a JSX tag, which must start with a capital")
        }
        _ => None,
    }
}

fn is_tag(reference: &Occurrence<'_>) -> bool {
    let before = reference.source.get(..reference.offset as usize);
    let is_opening = before.is_some_and(|before| before.ends_with('<'));
    reference
        .site
        .is_some_and(|site| site.data().form == Form::ClosingTag || (site.is_call() && is_opening))
}

pub fn naming_of(symbol: Symbol<'_>) -> &'static Naming {
    &symbol.file.rules().conventions.naming
}

/// The part of a name that a rename replaces: `total` of `#total`, and of PHP's `$total`.
pub fn without_marks<'a>(name: &'a str, naming: &Naming) -> &'a str {
    if naming.dollar_is_letter && name.starts_with('$') {
        name
    } else {
        word_of(name)
    }
}
