//! What is renamed: the definition, and every declaration that must keep the same name.

use fgd_facts::{DeclKind, Flags, Form, Overloads, Token};
use fgd_graph::{File, LinkRole, Site, Symbol};
use fgd_toolkit::{
    Brief, Context, Definitions, Document, Family, ToolError, find_symbols, word_of,
};
use rustc_hash::FxHashSet;

/// How many definitions the refusal of an ambiguous name lists.
const CANDIDATES: usize = 10;

pub struct Target<'c> {
    pub symbol: Symbol<'c>,
    /// The old name, without marks such as `$`.
    pub word: &'c str,
    pub definitions: Definitions<'c>,
    pub family: Family<'c>,
}

impl<'c> Target<'c> {
    pub fn find(written: &str, context: &'c Context<'c>) -> Result<Target<'c>, ToolError> {
        let found = find_symbols(written, context)?;
        let symbol = found[0];
        let word = word_of(symbol.name());
        let spelling = context
            .text(symbol.file.path())
            .is_some_and(|source| word_of(symbol.detail().name.text(&source)) == word);
        if matches!(symbol.kind(), DeclKind::Module | DeclKind::Namespace) || !spelling {
            let kind = symbol.kind().label();
            return Err(ToolError::invalid(format!(
                "The {kind} `{word}` cannot be renamed: its name comes from a path, or is not \
                 written where it is defined."
            )));
        }
        // A name alone stands for all the overloads of one function.
        let is_beside =
            |other: &Symbol<'c>| other.file == symbol.file && other.parent() == symbol.parent();
        let definitions = Vec::from_iter(found.iter().copied().filter(is_beside));
        let mut family = Family::of(&definitions);
        family.close_over(relatives);
        if found.iter().any(|&other| !family.contains(other)) {
            return Err(ambiguous(written, &found, context));
        }
        Ok(Target {
            symbol,
            word,
            definitions: Definitions::of(definitions),
            family,
        })
    }

    /// Whether it belongs to a type or an object, and is reached through one.
    pub fn is_member(&self) -> bool {
        is_member(self.symbol)
    }
}

pub fn is_member(symbol: Symbol<'_>) -> bool {
    let holds_members =
        |parent: Symbol<'_>| !parent.kind().is_function() && parent.kind() != DeclKind::Namespace;
    matches!(symbol.kind(), DeclKind::Field | DeclKind::Method)
        || symbol.parent().is_some_and(holds_members)
}

fn ambiguous<'c>(written: &str, found: &[Symbol<'c>], context: &'c Context<'c>) -> ToolError {
    let mut message = Document::from(format!(
        "`{written}` has {} definitions. Pick one as path#name or path:line.",
        found.len()
    ));
    let shown = Vec::from_iter(
        found
            .iter()
            .take(CANDIDATES)
            .map(|&symbol| Brief::new(symbol, context)),
    );
    for &brief in &shown {
        message.line(("  ", brief));
    }
    ToolError::invalid(message)
        .with("ambiguous", true)
        .with("candidates", shown)
}

/// The declarations whose name must change if that of `symbol` does.
fn relatives(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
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
    relatives.extend(named_together_with(symbol));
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
fn named_together_with(symbol: Symbol<'_>) -> Vec<Symbol<'_>> {
    // The two halves of the shorthand `{ total }` can part.
    let binds = |site: &Site<'_>| site.data().form != Form::ShorthandValue;
    let edges = symbol
        .incoming()
        .into_iter()
        .filter(|edge| edge.role != LinkRole::Candidate);
    let mut sites = Vec::from_iter(edges.map(|edge| edge.site).filter(binds));
    let mut found = Vec::new();
    for site in sites
        .iter()
        .filter(|site| site.data().form != Form::ShorthandKey || is_member(symbol))
    {
        if let Token::Declaration(decl) = site.file.facts().token_at(site.data().offset) {
            let declared = Symbol {
                file: site.file,
                decl,
            };
            found.extend(is_member(declared).then_some(declared));
        }
    }
    // `pay = till.pay` keeps the name, and the uses of the two cannot all be told apart.
    let aliases = sites
        .iter()
        .filter(|&&site| site.owner().aliased() == Some(site));
    found.extend(aliases.map(|site| site.owner()));
    let file = symbol.file;
    let at_its_name = file.facts().uses_at(symbol.detail().name.start);
    if is_member(symbol) {
        sites.extend(at_its_name.map(|id| Site { file, id }).filter(binds));
    }
    for in_file in sites.chunk_by(|a, b| a.file == b.file) {
        found.extend(targets_of(in_file[0].file, in_file));
    }
    found
}

fn targets_of<'c>(file: File<'c>, sites: &[Site<'c>]) -> impl Iterator<Item = Symbol<'c>> {
    let ids = FxHashSet::from_iter(sites.iter().map(|site| site.id));
    let edges = file.edges_where(|site| ids.contains(&site.id)).into_iter();
    edges
        .filter(|edge| edge.role != LinkRole::Candidate)
        .map(|edge| edge.target)
}
