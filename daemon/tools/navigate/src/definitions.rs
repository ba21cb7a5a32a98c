//! What the graph tools share: the definitions that a name stands for, and the guesses about them.

use fgd_facts::path::{self, Role};
use fgd_graph::{Site, Symbol};
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Brief, Context, Document, Mention, Roles, ToolError, find_symbols, guesses, line, shown,
    ungraphed_languages,
};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Enough for the overloads of any one function. A name with more definitions than this needs a
/// path.
const EXAMINED: usize = 40;

/// How many definitions are named though they have no row on the page.
const ALWAYS_NAMED: usize = 8;

pub struct Definitions<'c> {
    /// The likeliest first.
    pub examined: Vec<Symbol<'c>>,
    pub total: usize,
}

impl<'c> Definitions<'c> {
    pub fn find(written: &str, context: &'c Context<'c>) -> Result<Definitions<'c>, ToolError> {
        let mut examined = find_symbols(written, context)?;
        let total = examined.len();
        examined.truncate(EXAMINED);
        Ok(Definitions { examined, total })
    }

    /// Every place that may use one of them: first where the number of arguments suits, and the
    /// product before tests.
    pub fn guesses(&self) -> Vec<Site<'c>> {
        let mut sites = guesses(&self.examined);
        let mut roles = Roles::default();
        sites.sort_by_cached_key(|&site| {
            (
                !self.examined.iter().any(|&symbol| site.suits(symbol)),
                roles.of_file(site.file).max(Role::Other),
            )
        });
        sites
    }

    pub fn briefs(&self, context: &'c Context<'c>) -> DefinitionList<'c> {
        let definitions = self
            .examined
            .iter()
            .map(|&symbol| Brief::new(symbol, context))
            .collect();
        DefinitionList {
            definitions,
            definitions_total: self.total,
        }
    }
}

/// Sorts the product's files before examples and tests.
pub fn product_first(file: &str) -> Role {
    path::role(file).max(Role::Other)
}

/// The definitions of an answer. A row's `definition` is an index into them.
#[derive(Serialize)]
pub struct DefinitionList<'c> {
    pub definitions: Vec<Brief<'c>>,
    definitions_total: usize,
}

impl DefinitionList<'_> {
    /// Writes a heading and `body` for each definition that is among the first or `has_rows` on
    /// this page.
    pub fn write_each(
        &self,
        out: &mut Document,
        has_rows: impl Fn(usize) -> bool,
        body: impl Fn(&mut Document, usize),
    ) {
        let examined = self.definitions.len();
        let total = self.definitions_total;
        if total > 1 {
            let examined = if examined < total {
                format!(", the first {examined} examined")
            } else {
                String::new()
            };
            line!(
                out,
                "{total} definitions{examined}; path#name or path:line picks one"
            );
        }
        let mut unnamed = 0;
        for (index, definition) in self.definitions.iter().enumerate() {
            if index >= ALWAYS_NAMED && !has_rows(index) {
                unnamed += 1;
                continue;
            }
            if total > 1 {
                out.blank_line();
            }
            out.line(*definition);
            body(out, index);
        }
        if total > 1 {
            out.blank_line();
        }
        if unnamed > 0 {
            line!(
                out,
                "and {} with nothing on this page",
                counted(unnamed, "more definition")
            );
        }
    }
}

/// The places that may belong to the answer. They count in none of its totals.
#[derive(Serialize)]
pub struct Guesses<'c> {
    #[serde(skip_serializing_if = "is_zero")]
    unresolved_incoming: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unresolved: Vec<Guess<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Guess<'c> {
    #[serde(flatten)]
    pub mention: Mention<'c>,
    via: &'static str,
}

impl<'c> Guess<'c> {
    pub fn new(site: Site<'c>, context: &'c Context<'c>) -> Guess<'c> {
        Guess {
            mention: Mention::new(site, context),
            via: "text",
        }
    }
}

impl<'c> Guesses<'c> {
    pub fn new(total: usize, page: &[Site<'c>], context: &'c Context<'c>) -> Guesses<'c> {
        let unresolved = page.iter().map(|&site| Guess::new(site, context)).collect();
        Guesses {
            unresolved_incoming: total,
            unresolved,
            hint: (total > 0).then_some("guesses: same name, target not proved"),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.unresolved_incoming == 0
    }

    pub fn write(&self, out: &mut Document) {
        let Some(hint) = self.hint else { return };
        let total = self.unresolved_incoming;
        line!(
            out,
            "unresolved_incoming {total}{} ({hint})",
            shown(self.unresolved.len(), total)
        );
        self.unresolved
            .iter()
            .for_each(|guess| guess.mention.write(out));
    }
}

pub fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Says that nothing is proved to use a symbol, with every reason why something may all the same.
pub fn none_found(symbol: Symbol<'_>, has_guesses: bool, context: &Context<'_>) -> String {
    let mut text = match (context.view.complete, has_guesses) {
        (false, _) => "callers not known yet",
        (true, true) => "no proved callers",
        (true, false) => "no callers",
    }
    .to_owned();
    if symbol.is_test() {
        return text + "; it is a test";
    }
    let mut seen = FxHashSet::default();
    let owner = symbol
        .declaring_type()
        .filter(|_| symbol.kind().is_function());
    let mut outside = owner.map(Symbol::outside_supertypes).unwrap_or_default();
    outside.retain(|name| seen.insert(*name));
    if !outside.is_empty() {
        text += &format!(
            "; outside code may call it through {}",
            joined(outside.iter().take(3))
        );
    }
    let inside_head = |site: &Site<'_>| site.data().offset < symbol.detail().name.start;
    let decorator = symbol
        .sites()
        .take_while(inside_head)
        .find(|site| site.kind() == fgd_facts::UseKind::Decorator);
    if let Some(decorator) = decorator {
        text += &format!("; its decorator {} may register it", decorator.name());
    }
    let mut ungraphed = ungraphed_languages(context);
    // These run programs and queries, and call no function of another language.
    ungraphed.retain(|(language, _)| !["shell", "powershell", "sql", "nix"].contains(language));
    if !ungraphed.is_empty() {
        text += &format!(
            "; no graph for {}",
            joined(ungraphed.iter().take(3).map(|(language, _)| language))
        );
    }
    text
}
