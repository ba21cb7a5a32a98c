//! Names that lead to the symbol without being its own, and locals that must change with it.

use fgd_facts::{BareNames, DeclKind, Form, Lexeme, Token};
use fgd_graph::{Site, Symbol};
use fgd_toolkit::Occurrence;

use super::target::Target;

/// Whether a local stands there, alone or as the variable of the shorthand `{ total }`.
pub fn is_local(occurrence: &Occurrence<'_>) -> bool {
    let Some(file) = occurrence.file else {
        return false;
    };
    let facts = file.facts();
    match facts.token_at(occurrence.offset) {
        Token::Lexeme(lexeme) => lexeme == Lexeme::Local,
        // Any other variable would make a use of its own.
        Token::Use(_) => {
            let mut uses = facts.uses_at(occurrence.offset);
            uses.all(|id| facts[id].form == Form::ShorthandKey && !facts[id].kind.is_import())
        }
        Token::Declaration(_) | Token::Unknown => false,
    }
}

/// Whether a use that reaches the symbol is written with the name of a variable or a key that holds
/// it: the call in `const { total } = cart; total()` reaches the member, but names the variable.
pub fn names_a_copy<'c>(site: Site<'c>, at: &Occurrence<'c>, target: &Target<'c>) -> bool {
    if at.rule.is_some() {
        return false;
    }
    if let Some(constant) = site.named_constant() {
        return !constant
            .symbol()
            .is_some_and(|it| target.family.contains(it));
    }
    let around = target.symbol.parent().filter(|it| it.kind().is_function());
    let is_nested = around.is_some() && !target.is_member();
    // After `wrapper.flip = flip`, other code has a nested function under that name.
    if let Some(function) = around
        && is_nested
        && is_bound_in_function(target.symbol)
        && site.file.rules().bare_names == BareNames::Lexical
    {
        let is_inside = function.file == site.file && function.detail().span.contains(at.offset);
        return site.has_receiver() || !is_inside;
    }
    let is_bare = !site.has_receiver() && site.data().form == Form::Plain && site.is_use();
    is_bare
        && is_local(at)
        && !is_nested
        && !is_imported_in_function(site)
        && !is_parameter_property(at, target)
}

fn is_bound_in_function(symbol: Symbol<'_>) -> bool {
    let facts = symbol.file.facts();
    let is_value = matches!(symbol.kind(), DeclKind::Function | DeclKind::Variable);
    is_value && facts[facts[symbol.decl].scope].kind.is_local()
}

fn is_imported_in_function(site: Site<'_>) -> bool {
    let mut around = site.owner().lineage().flat_map(Symbol::sites);
    around.any(|it| it.kind().is_import() && it.name() == site.name())
}

/// Which of the occurrences that are proved to be something else must change all the same.
pub struct Followers<'a, 'c> {
    target: &'a Target<'c>,
    /// The functions that a framework gives the symbol by a parameter's name, as pytest does
    /// `def test_pay(account)`.
    injected: Vec<Symbol<'c>>,
}

impl<'a, 'c> Followers<'a, 'c> {
    pub fn of(target: &'a Target<'c>, references: &[Occurrence<'c>]) -> Self {
        let parameters = references.iter().filter(|it| {
            is_local(it)
                && it
                    .file
                    .is_some_and(|file| file.facts().uses_at(it.offset).count() == 0)
        });
        let injected = parameters.filter_map(|it| it.site).map(Site::owner);
        Followers {
            target,
            injected: injected.collect(),
        }
    }

    pub fn has(&self, occurrence: &Occurrence<'c>) -> bool {
        let is_inside = |function: &Symbol<'c>| {
            function.file.path() == occurrence.path
                && function.detail().span.contains(occurrence.offset)
        };
        (is_local(occurrence) && self.injected.iter().any(is_inside))
            || is_parameter_property(occurrence, self.target)
    }
}

/// In `constructor(private total) { check(total) }` the parameter has the field's name.
fn is_parameter_property(occurrence: &Occurrence<'_>, target: &Target<'_>) -> bool {
    let mut fields = target
        .family
        .symbols()
        .filter(|it| it.kind() == DeclKind::Field && it.file.path() == occurrence.path);
    is_local(occurrence)
        && fields.any(|field| {
            let mut constructors = field
                .file
                .symbols()
                .filter(|it| it.kind() == DeclKind::Constructor);
            constructors.any(|it| {
                it.detail().header.contains(field.detail().name.start)
                    && it.detail().span.contains(occurrence.offset)
            })
        })
}
