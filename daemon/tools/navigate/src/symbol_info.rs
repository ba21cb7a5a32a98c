//! `symbol_info`: what a symbol is, where it stands in its hierarchy, and what it calls.

use fgd_facts::{DeclId, DeclKind, UseKind};
use fgd_graph::{Site, Symbol};
use fgd_toolkit::catalogue::SymbolInfo;
use fgd_toolkit::text::{counted, joined};
use fgd_toolkit::{
    Answer, AttachedNotes, Brief, Context, Document, HandledRoute, Reply, Rest, ToolError, Window,
    find_symbols, line, product_first, shown, write_by_file,
};
use rustc_hash::FxHashSet;
use serde::Serialize;

/// How many definitions are described in full.
const DESCRIBED: usize = 3;
/// How many more are named.
const NAMED: usize = 12;
const RELATIVES: usize = 20;
const DOC_WIDTH: usize = 200;
const SIGNATURE_WIDTH: usize = 400;

#[derive(Serialize)]
struct Info<'c> {
    found: bool,
    symbol: &'c str,
    matches: Vec<Described<'c>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_matches: Vec<Brief<'c>>,
    total: usize,
    #[serde(flatten)]
    rest: Rest,
    #[serde(flatten)]
    notes: AttachedNotes,
}

#[derive(Serialize)]
struct Described<'c> {
    #[serde(flatten)]
    brief: Brief<'c>,
    doc: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    routes: Vec<HandledRoute>,
    used_in_files: usize,
    callees: Vec<Callee>,
    callees_total: usize,
    /// Each list that is not empty, under its own key, with `KEY_total`.
    #[serde(flatten, serialize_with = "serialize_relatives")]
    relatives: Vec<Relatives<'c>>,
}

#[derive(Serialize)]
struct Callee {
    target: String,
    rtype: &'static str,
    line: u32,
}

struct Relatives<'c> {
    key: &'static str,
    page: Vec<Brief<'c>>,
    total: usize,
}

/// The offset pages the definitions of an ambiguous name, and the lists of a lone definition.
pub fn run(arguments: SymbolInfo, context: &Context<'_>) -> Result<Reply, ToolError> {
    let symbols = find_symbols(&arguments.symbol, context)?;
    let is_alone = symbols.len() == 1;
    let offset_if = |is_paged| if is_paged { arguments.offset } else { 0 };
    let definitions = Window::new(offset_if(!is_alone), DESCRIBED + NAMED);
    let lists = Window::new(offset_if(is_alone), RELATIVES);
    let page = definitions.of(&symbols);
    let (described, named) = page.split_at(page.len().min(DESCRIBED));
    let matches: Vec<_> = described
        .iter()
        .enumerate()
        .map(|(index, &symbol)| Described::new(symbol, index, lists, context))
        .collect();
    let totals = matches.iter().flat_map(|it| {
        it.relatives
            .iter()
            .map(|list| list.total)
            .chain([it.callees_total])
    });
    let info = Info {
        found: true,
        symbol: &arguments.symbol,
        rest: if is_alone {
            lists.rest(totals.max().unwrap_or(0))
        } else {
            definitions.rest(symbols.len())
        },
        matches,
        other_matches: named
            .iter()
            .map(|&symbol| Brief::new(symbol, context))
            .collect(),
        total: symbols.len(),
        notes: AttachedNotes::of(described, context),
    };
    Ok(Reply::new(&info, context))
}

impl<'c> Described<'c> {
    fn new(
        symbol: Symbol<'c>,
        index: usize,
        window: Window,
        context: &'c Context<'c>,
    ) -> Described<'c> {
        let brief = Brief::new(symbol, context);
        let stubs = symbol.stubs();
        let mut docs = std::iter::once(symbol)
            .chain(stubs.clone())
            .map(|it| Brief::new(it, context).doc(DOC_WIDTH));
        let lists = match symbol.kind() {
            kind if kind.is_type() => {
                vec![
                    ("supertypes", symbol.supertypes()),
                    ("subtypes", symbol.subtypes()),
                    ("members", symbol.members()),
                ]
            }
            DeclKind::Module | DeclKind::Namespace => {
                vec![("members", symbol.children().collect())]
            }
            _ => vec![
                ("declarations", stubs),
                ("overrides", symbol.overridden()),
                ("overridden_by", symbol.overriders()),
            ],
        };
        let relatives = lists
            .into_iter()
            .filter(|(_, symbols)| !symbols.is_empty())
            .map(|(key, mut symbols)| {
                symbols.retain(|symbol| key != "members" || symbol.implementation() == *symbol);
                symbols.sort_by_cached_key(|symbol| product_first(symbol.file.path()));
                let page = window
                    .of(&symbols)
                    .iter()
                    .map(|&symbol| Brief::new(symbol, context))
                    .collect();
                Relatives {
                    key,
                    page,
                    total: symbols.len(),
                }
            });
        let calls = calls_in(symbol);
        Described {
            brief,
            doc: docs.find(|doc| !doc.is_empty()).unwrap_or_default(),
            routes: HandledRoute::all(symbol, index),
            used_in_files: symbol.using_files(),
            callees: window
                .of(&calls)
                .iter()
                .map(|site| Callee {
                    target: site.0.clone(),
                    rtype: "calls",
                    line: site.1,
                })
                .collect(),
            callees_total: calls.len(),
            relatives: relatives.collect(),
        }
    }
}

/// Each distinct call in the symbol's own code as it is written, with its first line.
fn calls_in(symbol: Symbol<'_>) -> Vec<(String, u32)> {
    let has_members = symbol.kind().is_type() || symbol.decl == DeclId::MODULE;
    let is_own = |site: &Site<'_>| {
        site.is_call()
            && site.kind() != UseKind::Decorator
            && (!has_members || site.owner() == symbol)
    };
    let mut seen = FxHashSet::default();
    let calls = symbol
        .sites()
        .filter(is_own)
        .map(|site| (site.written(), site.line()));
    calls
        .filter(|(written, _)| !written.is_empty() && seen.insert(written.clone()))
        .collect()
}

fn serialize_relatives<S: serde::Serializer>(
    lists: &[Relatives<'_>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    use serde::ser::SerializeMap;
    let mut map = serializer.serialize_map(None)?;
    for list in lists {
        map.serialize_entry(list.key, &list.page)?;
        map.serialize_entry(&format!("{}_total", list.key), &list.total)?;
    }
    map.end()
}

impl Answer for Info<'_> {
    fn write(&self, out: &mut Document) {
        if self.total > 1 {
            line!(
                out,
                "{} definitions; path#name or path:line picks one",
                self.total
            );
        }
        for (index, described) in self.matches.iter().enumerate() {
            described.write(index, out);
            if self.total > 1 {
                out.blank_line();
            }
        }
        self.other_matches.iter().for_each(|brief| out.line(*brief));
        self.rest.write(out);
        self.notes.write(out);
    }
}

impl Described<'_> {
    fn write(&self, index: usize, out: &mut Document) {
        out.line(self.brief);
        for text in [&self.brief.signature_within(SIGNATURE_WIDTH), &self.doc]
            .into_iter()
            .filter(|text| !text.is_empty())
        {
            line!(out, "  {text}");
        }
        HandledRoute::write(&self.routes, index, out);
        for Relatives { key, page, total } in &self.relatives {
            line!(
                out,
                "{} {total}{}",
                key.replace('_', " "),
                shown(page.len(), *total)
            );
            write_by_file(
                out,
                page.iter()
                    .map(|brief| (brief.symbol, brief.symbol.detail().line)),
            );
        }
        if !self.callees.is_empty() {
            let calls = joined(
                self.callees
                    .iter()
                    .map(|callee| format!("{}:{}", callee.target, callee.line)),
            );
            line!(
                out,
                "calls {}{}: {calls}",
                self.callees_total,
                shown(self.callees.len(), self.callees_total)
            );
        }
        if self.used_in_files > 0 {
            line!(out, "used in {}", counted(self.used_in_files, "file"));
        }
    }
}
