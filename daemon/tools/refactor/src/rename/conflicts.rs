//! A new name must not collide with another declaration, nor change what any name means.

use fgd_facts::{BareNames, Form, Lexeme, Token, path};
use fgd_graph::Symbol;
use fgd_toolkit::{Account, Brief, Context, Document, Occurrence, Place, ToolError, symbol_at};
use rustc_hash::FxHashMap;

use super::edits::{Edit, Plan};
use super::locals::is_local;
use super::names::naming_of;
use super::target::{Target, is_member};

pub fn check<'c>(
    target: &Target<'c>,
    new: &str,
    plan: &Plan<'c>,
    context: &'c Context<'c>,
) -> Result<(), ToolError> {
    let refuse = |problem: Document| ToolError::invalid(problem).with("conflict", true);
    let rivals = context.graph().symbols_named(new);
    for member in target.family.symbols() {
        if let Some(&rival) = rivals.iter().find(|&&rival| collides(member, rival)) {
            return Err(refuse(
                (format!("`{new}` is taken: "), Brief::new(rival, context)).into(),
            ));
        }
    }
    if let Some(moved) = plan
        .moves
        .iter()
        .find(|moved| context.snapshot().file(&moved.to).is_some())
    {
        return Err(refuse(
            (
                "The file would have to move to ",
                Place::file(&moved.to),
                ", which exists.",
            )
                .into(),
        ));
    }
    let edits_by_file = FxHashMap::from_iter(plan.by_file().map(|edits| (edits[0].at.path, edits)));
    let existing = Account::of_word(new, context)?;
    for occurrence in existing.possible.iter().chain(&existing.elsewhere) {
        let edits = edits_by_file.get(occurrence.path);
        if edits.is_some_and(|edits| is_captured(occurrence, edits, target)) {
            let mut problem = Document::from(format!(
                "`{new}` already means something else where the renamed symbol is in scope, so \
                 one would hide the other."
            ));
            occurrence.write(&mut problem);
            return Err(refuse(problem));
        }
    }
    Ok(())
}

/// Whether the two would be declared in one scope, or one would come to override the other.
fn collides<'c>(symbol: Symbol<'c>, rival: Symbol<'c>) -> bool {
    if symbol.file.rules().realm != rival.file.rules().realm {
        return false;
    }
    if let (Some(own), Some(theirs)) = (symbol.declaring_type(), rival.declaring_type()) {
        return symbol.declaring_lineage().contains(&theirs)
            || rival.declaring_lineage().contains(&own);
    }
    let scope = |it: Symbol<'c>| it.parent().map(Symbol::qualified_name);
    let shares_package = !naming_of(symbol).has_file_scopes
        && path::parent(symbol.file.path()) == path::parent(rival.file.path());
    scope(symbol) == scope(rival) && (symbol.file == rival.file || shares_package)
}

/// Whether an occurrence of the new name and the renamed symbol would compete, in a file with
/// these edits.
fn is_captured<'c>(existing: &Occurrence<'c>, edits: &[Edit<'c>], target: &Target<'c>) -> bool {
    let Some(file) = existing.file else {
        return false;
    };
    let around = symbol_at(file, existing.line);
    let is_in_its_type = || {
        let types = Vec::from_iter(around.lineage().flat_map(Symbol::declaring_lineage));
        target
            .family
            .symbols()
            .filter_map(Symbol::declaring_type)
            .any(|ty| types.contains(&ty))
    };
    if let Some(site) = existing
        .site
        .filter(|site| site.has_receiver() && !site.kind().is_import())
    {
        // `self.save()`, which went to a base outside the project.
        return target.is_member() && site.written().starts_with("self.") && is_in_its_type();
    }
    if target.is_member() && file.rules().bare_names == BareNames::Lexical {
        return false;
    }
    let is_bare = |it: &Occurrence<'c>| {
        it.site.is_none_or(|site| {
            (!site.has_receiver() || site.kind().is_import())
                && !matches!(site.data().form, Form::Key | Form::Keyword)
        })
    };
    let mut bare_edits = edits.iter().map(|edit| &edit.at).filter(|at| is_bare(at));
    if is_local(existing) {
        // A local hides the symbol in the function that declares it.
        let function = around
            .lineage()
            .filter(|it| it.kind().is_function())
            .last()
            .unwrap_or(around);
        return bare_edits
            .any(|at| at.site.is_some() && function.detail().span.contains(at.offset));
    }
    let competes = match file.facts().token_at(existing.offset) {
        Token::Declaration(decl) => {
            !is_member(Symbol { file, decl }) || file.rules().bare_names == BareNames::Members
        }
        Token::Use(_) => is_bare(existing),
        Token::Lexeme(lexeme) => matches!(lexeme, Lexeme::Alias | Lexeme::ModulePath),
        Token::Unknown => false,
    };
    competes && bare_edits.next().is_some() && (!target.is_member() || is_in_its_type())
}
