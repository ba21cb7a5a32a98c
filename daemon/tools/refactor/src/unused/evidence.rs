//! What the project's text says for a candidate: every occurrence of its name that may be a use.

use std::cmp::Reverse;

use fgd_facts::Flags;
use fgd_facts::path::{self, Role};
use fgd_graph::{File, Site, Symbol, Verdict};
use fgd_toolkit::{Account, Context, Family, Occurrence, ToolError};

use super::conventions;
use super::holds::Hold;
use super::marks::Liveness;

/// The graph alone settles most common names, for which the text would be dearest.
pub fn in_graph<'c>(symbol: Symbol<'c>, context: &Context<'_>) -> Vec<Hold<'c>> {
    let is_in_product = |site: &Site<'_>| site.owner().role() != Role::Test;
    let is_outside = |site: &Site<'_>| !symbol.contains(site.owner());
    let mut guesses = symbol.guessed_uses().into_iter();
    if let Some(site) = guesses.find(|it| is_in_product(it) && is_outside(it)) {
        return vec![Hold::Named(
            Liveness::Live,
            Some((site.file.path(), site.line())),
        )];
    }
    let owner = symbol.declaring_type();
    let is_offered = !symbol.flags().contains(Flags::PRIVATE)
        && owner.is_some_and(|ty| is_passed_as_a_class(ty, context));
    Vec::from_iter(is_offered.then_some(Hold::Named(Liveness::Live, None)))
}

pub fn in_text<'c>(
    symbol: Symbol<'c>,
    context: &'c Context<'c>,
) -> Result<Vec<Hold<'c>>, ToolError> {
    let account = Account::of(&Family::of(&[symbol]), context)?;
    // Where a library's `Writer` is asked for, any object with a `write` may be passed.
    let is_method = symbol.declaring_type().is_some();
    // The uses of `const useCart = store` link to `store`.
    let is_alias = symbol.aliased().is_some();
    let may_mean_it = |site: Site<'_>| {
        is_alias || (is_method && site.verdict() == Verdict::External && site.has_receiver())
    };
    let through_alias: &[_] = if is_alias { &account.references } else { &[] };
    let namesakes = account.elsewhere.iter().chain(through_alias);
    let namesakes = namesakes.filter(|it| it.site.is_some_and(may_mean_it));
    let doubts = account.possible.iter().chain(account.live_mentions());
    let is_inside = |it: &&Occurrence<'_>| {
        it.path == symbol.file.path() && symbol.detail().span.contains(it.offset)
    };
    Ok(strongest(
        doubts.chain(namesakes).filter(|it| !is_inside(it)),
    ))
}

/// Whoever is given `Composer::class`, `Composer.class` or `typeof(Composer)` may make an instance
/// and call it by convention.
fn is_passed_as_a_class(ty: Symbol<'_>, context: &Context<'_>) -> bool {
    if conventions::of(ty.file)
        .implicit_uses
        .class_literal
        .is_none()
    {
        return false;
    }
    let sites = ty.incoming().into_iter().map(|edge| edge.site);
    let mut in_product = sites.filter(|site| site.owner().role() != Role::Test);
    in_product.any(|site| {
        let Some((opening, closing)) = conventions::of(site.file).implicit_uses.class_literal
        else {
            return false;
        };
        let text = context.text(site.file.path()).unwrap_or_default();
        let span = site.data().span();
        let before = text.get(..span.start as usize).unwrap_or_default();
        let after = text.get(span.end as usize..).unwrap_or_default();
        before.ends_with(opening) && after.starts_with(closing)
    })
}

/// A file may be loaded by its name, as `"shop.settings"` and `node scripts/seed.js` do.
pub fn for_file<'c>(file: File<'c>, context: &'c Context<'c>) -> Result<Vec<Hold<'c>>, ToolError> {
    if !conventions::of(file).implicit_uses.loads_files {
        return as_data(file, context);
    }
    let stem = path::stem(file.path());
    let mut steps = path::parent(file.path()).rsplit('/');
    // `"shop.mail"` loads `shop/mail/__init__.py`.
    let is_index = conventions::is_index(file) && file.path().contains('/');
    let name = if is_index {
        steps.next().unwrap_or(stem)
    } else {
        stem
    };
    let outer = steps.next().unwrap_or_default();
    let account = Account::of_word(name, context)?;
    let importers = file.importers();
    let extension = format!(".{}", path::extension(file.path()));
    let names_it = |it: &&Occurrence<'_>| {
        let before = &it.source[..it.offset as usize];
        let after = it
            .source
            .get((it.offset + it.length) as usize..)
            .unwrap_or_default();
        let qualifier = before.strip_suffix(['/', '.', '\\']);
        // `"shop.mail.send"` names one function of the file, which is accounted for by itself.
        let goes_on = after.starts_with(['.', '/']) && !after.starts_with(&extension);
        let is_path = after.starts_with(&extension)
            || after
                .strip_prefix('/')
                .is_some_and(|it| is_index && it.starts_with(stem))
            || (!goes_on && qualifier.is_some_and(|it| it.ends_with(outer) || it.ends_with('.')));
        // A file that nothing imports is given the benefit of any mention.
        let is_named = is_path || (importers.is_empty() && it.medium().is_some());
        is_named && it.path != file.path() && !is_in_a_followed_import(it)
    };
    let occurrences = account.live_mentions().iter().chain(&account.elsewhere);
    let occurrences = occurrences.filter(|it| it.site.is_none_or(|site| site.kind().is_import()));
    Ok(strongest(occurrences.filter(names_it)))
}

/// A program in another language may read a source file as data: `include_str!("prelude.go")`.
fn as_data<'c>(file: File<'c>, context: &'c Context<'c>) -> Result<Vec<Hold<'c>>, ToolError> {
    let is_used_elsewhere =
        |symbol: Symbol<'_>| symbol.incoming().iter().any(|edge| edge.site.file != file);
    if file.symbols().any(is_used_elsewhere) {
        return Ok(Vec::new());
    }
    let account = Account::of_word(path::stem(file.path()), context)?;
    let reads_it = |it: &&Occurrence<'_>| {
        let is_foreign = it
            .file
            .is_some_and(|it| it.rules().realm != file.rules().realm);
        is_foreign && it.source[it.offset as usize..].starts_with(path::file_name(file.path()))
    };
    Ok(strongest(account.live_mentions().iter().filter(reads_it)))
}

/// Whether it stands in an import that the graph has followed, to this file or to another.
fn is_in_a_followed_import(occurrence: &Occurrence<'_>) -> bool {
    let Some(file) = occurrence.file else {
        return false;
    };
    // The path of `import {\n a,\n} from "./cart"` stands below its last name.
    let near = occurrence.line.saturating_sub(2)..=occurrence.line + 1;
    let mut imports = file.imports().into_iter().map(|import| import.site);
    imports
        .any(|site| near.contains(&site.line()) && site.specifier().contains(occurrence.spelling()))
}

fn strongest<'o, 'c: 'o>(occurrences: impl Iterator<Item = &'o Occurrence<'c>>) -> Vec<Hold<'c>> {
    let liveness = |it: &Occurrence<'_>| {
        let is_in_a_test = it.site.is_some_and(|site| site.owner().is_test());
        if is_in_a_test || path::role(it.path) == Role::Test {
            Liveness::Tested
        } else {
            Liveness::Live
        }
    };
    let strongest = occurrences.min_by_key(|it| Reverse(liveness(it)));
    Vec::from_iter(strongest.map(|it| Hold::Named(liveness(it), Some((it.path, it.line)))))
}
