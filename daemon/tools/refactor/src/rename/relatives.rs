//! The declarations that must keep the same name as another.

use fgd_facts::{DeclKind, Flags, Form, Overloads, Token};
use fgd_graph::{LinkRole, Site, Symbol};
use fgd_toolkit::{Family, word_of};

use super::shapes::owner_kind;
use super::target::is_member;

#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    /// Those that the language makes, such as overriding.
    Declared,
    /// Also those between members that are only read through one expression.
    Shared,
}

/// The declarations whose name must change if that of `symbol` does.
pub fn relatives(symbol: Symbol<'_>, ties: Ties) -> Vec<Symbol<'_>> {
    let mut relatives = symbol.directly_overridden();
    // Looking down from the top of each chain finds the whole of it once.
    if relatives.is_empty() {
        relatives = symbol.overriders();
    }
    relatives.push(symbol.implementation());
    if symbol.kind() == DeclKind::Constructor {
        relatives.extend(symbol.declaring_type());
    }
    relatives.extend(
        symbol
            .file
            .symbols()
            .filter(|&other| is_redeclaration(symbol, other)),
    );
    relatives.extend(named_together_with(symbol, ties));
    relatives.retain(|other| {
        word_of(other.name()) == word_of(symbol.name()) && other.kind() != DeclKind::Module
    });
    relatives
}

/// `attr_accessor :total` declares two methods at once, and `if WINDOWS: def f… else: def f…`
/// declares one function twice.
fn is_redeclaration<'c>(symbol: Symbol<'c>, other: Symbol<'c>) -> bool {
    if other.kind() == DeclKind::Extension || word_of(other.name()) != word_of(symbol.name()) {
        return false;
    }
    let is_overload =
        symbol.kind().is_function() && symbol.file.rules().overloads == Overloads::Distinct;
    let is_static = |it: Symbol<'_>| it.flags().contains(Flags::STATIC);
    other.detail().name == symbol.detail().name
        || (other.data().scope == symbol.data().scope
            && other.kind() == symbol.kind()
            && is_static(other) == is_static(symbol)
            && !is_overload)
}

/// What one written name stands for besides `symbol`: the other member of a union, the variant for
/// another platform, or the field that a Go struct gets by embedding a type.
fn named_together_with(symbol: Symbol<'_>, ties: Ties) -> Vec<Symbol<'_>> {
    let edges = symbol.incoming().into_iter();
    let proved = edges.filter(|edge| edge.role != LinkRole::Candidate);
    let mut sites = Vec::from_iter(proved.map(|edge| edge.site));
    let file = symbol.file;
    if is_member(symbol) {
        let at_its_name = file.facts().uses_at(symbol.detail().name.start);
        sites.extend(at_its_name.map(|id| Site { file, id }));
    }
    // The two halves of the shorthand `{ total }` can part.
    sites.retain(|site| site.data().form != Form::ShorthandValue);
    let is_constant = symbol.flags().contains(Flags::FIXED) && !is_member(symbol);
    let mut found = Vec::new();
    for site in sites {
        let edges = site.edges().into_iter();
        let proved = edges.filter(|edge| edge.role != LinkRole::Candidate);
        let targets = Vec::from_iter(proved.map(|edge| edge.target));
        // `const { pay } = till; pay()` names the constant alone, though it links past that.
        if is_constant && !targets.contains(&symbol) {
            continue;
        }
        let is_shared = targets.iter().any(|&it| are_siblings(targets[0], it));
        if is_shared && ties == Ties::Declared {
            continue;
        }
        found.extend(targets);
        found.extend(member_declared_by(site, symbol));
        // `pay = till.pay` keeps the name, and the uses of the two cannot all be told apart.
        if site.owner().aliased() == Some(site) && !site.owner().flags().contains(Flags::FIXED) {
            found.push(site.owner());
        }
    }
    found
}

/// The member that a use of `used` also declares, as the key of a literal does.
fn member_declared_by<'c>(site: Site<'c>, used: Symbol<'c>) -> Option<Symbol<'c>> {
    let Token::Declaration(decl) = site.file.facts().token_at(site.data().offset) else {
        return None;
    };
    let declared = Symbol {
        file: site.file,
        decl,
    };
    let can_part = site.data().form == Form::ShorthandKey && !is_member(used);
    (is_member(declared) && !can_part).then_some(declared)
}

/// Whether the two are members of different shapes, which nothing says to be alike.
fn are_siblings<'c>(one: Symbol<'c>, other: Symbol<'c>) -> bool {
    let is_of_a_shape = |member: Symbol<'c>| match owner_kind(member) {
        DeclKind::Object => true,
        DeclKind::Interface => member.kind() == DeclKind::Field,
        _ => false,
    };
    one != other
        && one.name() == other.name()
        && is_of_a_shape(one)
        && is_of_a_shape(other)
        && !are_cases_of_one_type(one, other)
}

/// `type Shape = { kind: "dot" } | { kind: "line" }` declares one `kind`.
fn are_cases_of_one_type<'c>(one: Symbol<'c>, other: Symbol<'c>) -> bool {
    one.parent() == other.parent()
        && one
            .parent()
            .is_some_and(|it| it.kind() == DeclKind::TypeAlias)
        && Family::of(&[one]).contains(other)
}
