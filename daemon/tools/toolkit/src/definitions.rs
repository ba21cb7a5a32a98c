//! The definitions that a name stands for.

use fgd_facts::path::{self, Role};
use fgd_graph::Symbol;
use serde::Serialize;

use crate::text::counted;
use crate::{Brief, Context, Document, ToolError, find_symbols, line, listed};

/// Enough for the overloads of any one function. A name with more definitions than this needs a
/// path.
const EXAMINED: usize = 40;

/// How many definitions are named though they have no row on the page.
const ALWAYS_NAMED: usize = 8;
const NAMED_ROUTES: usize = 6;
/// How many symbols one call may name.
const MOST_NAMED: usize = 30;

pub struct Definitions<'c> {
    /// The likeliest first.
    pub examined: Vec<Symbol<'c>>,
    pub total: usize,
}

impl<'c> Definitions<'c> {
    pub fn find(written: &str, context: &'c Context<'c>) -> Result<Definitions<'c>, ToolError> {
        find_symbols(written, context).map(Definitions::of)
    }

    pub fn of(mut examined: Vec<Symbol<'c>>) -> Definitions<'c> {
        let total = examined.len();
        examined.truncate(EXAMINED);
        Definitions { examined, total }
    }

    /// Those of several names, in their order.
    pub fn joined(all: impl IntoIterator<Item = Definitions<'c>>) -> Definitions<'c> {
        let mut joined = Definitions::of(Vec::new());
        for definitions in all {
            joined.total += definitions.total - definitions.examined.len();
            for symbol in definitions.examined {
                if !joined.examined.contains(&symbol) {
                    joined.examined.push(symbol);
                    joined.total += 1;
                }
            }
        }
        joined
    }

    /// Whether none was left unexamined.
    pub fn is_whole(&self) -> bool {
        self.examined.len() == self.total
    }

    pub fn briefs(&self, context: &'c Context<'c>) -> DefinitionList<'c> {
        let definitions = self
            .examined
            .iter()
            .map(|&symbol| Brief::new(symbol, context))
            .collect();
        let routes = self.examined.iter().enumerate();
        let routes = routes.flat_map(|(definition, &symbol)| HandledRoute::all(symbol, definition));
        DefinitionList {
            definitions,
            routes: routes.collect(),
            definitions_total: self.total,
        }
    }
}

/// The symbols that a call names by its parameters `symbol` and `symbols`: at least one.
pub fn named_symbols<'a>(
    symbol: Option<&'a str>,
    symbols: &'a [String],
) -> Result<Vec<&'a str>, ToolError> {
    let named = Vec::from_iter(symbol.into_iter().chain(symbols.iter().map(String::as_str)));
    match named.len() {
        0 => Err(ToolError::invalid(
            "This needs `symbol`, or several as `symbols`.",
        )),
        1..=MOST_NAMED => Ok(named),
        count => Err(ToolError::invalid(format!(
            "One call takes at most {MOST_NAMED} symbols, not {count}."
        ))),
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    routes: Vec<HandledRoute>,
}

/// A route that a definition handles.
#[derive(Serialize)]
pub struct HandledRoute {
    /// `POST /items/{id}`
    route: String,
    definition: usize,
}

impl HandledRoute {
    pub fn all(handler: Symbol<'_>, definition: usize) -> Vec<HandledRoute> {
        let routes = handler.routes().into_iter();
        let routes = routes.map(|route| route.request_line());
        routes
            .map(|route| HandledRoute { route, definition })
            .collect()
    }

    /// Writes a line about those of `routes` that one definition handles, if there are any.
    pub fn write(routes: &[HandledRoute], definition: usize, out: &mut Document) {
        let own = routes.iter().filter(|it| it.definition == definition);
        let own = Vec::from_iter(own.map(|it| &it.route));
        if !own.is_empty() {
            let more = own.len().saturating_sub(NAMED_ROUTES);
            let more = (more > 0).then(|| format!(" and {more} more"));
            out.line(("handles ", listed(own.into_iter().take(NAMED_ROUTES)), more));
        }
    }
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
        let name = |index: usize| self.definitions[index].symbol.name();
        let has_namesakes = (1..examined).any(|index| name(index) == name(index - 1));
        if has_namesakes || examined < total {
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
            HandledRoute::write(&self.routes, index, out);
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
