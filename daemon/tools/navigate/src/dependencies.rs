//! What `symbol_info` and `read_code` say of a name that only a dependency declares.

use fgd_facts::Name;
use fgd_graph::Symbol;
use fgd_toolkit::catalogue::{ReadCode, SymbolInfo};
use fgd_toolkit::{Answer, Brief, Context, Document, ErrorKind, Reply, ToolError, line, shown};
use serde::Serialize;

const DESCRIBED: usize = 5;
const MEMBERS: usize = 40;
const DOC_WIDTH: usize = 1200;
const SIGNATURE_WIDTH: usize = 800;

#[derive(Serialize)]
struct Declarations<'c> {
    found: bool,
    symbol: &'c str,
    matches: Vec<Declaration<'c>>,
    total: usize,
}

#[derive(Serialize)]
struct Declaration<'c> {
    #[serde(flatten)]
    brief: Brief<'c>,
    /// The package, as `name version`.
    dependency: String,
    doc: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    members: Vec<&'c str>,
    members_total: usize,
}

pub fn symbol_info(arguments: SymbolInfo, context: &Context<'_>) -> Result<Reply, ToolError> {
    let written = arguments.symbol.clone();
    crate::symbol_info::run(arguments, context)
        .or_else(|miss| declarations_or(miss, &written, context))
}

pub fn read_code(arguments: ReadCode, context: &Context<'_>) -> Result<Reply, ToolError> {
    let written = arguments.target.iter().chain(&arguments.targets).next();
    let written = written.cloned().unwrap_or_default();
    crate::read_code::run(arguments, context)
        .or_else(|miss| declarations_or(miss, &written, context))
}

/// The declarations of `written` in the project's dependencies, if `miss` says that the project has
/// none. Otherwise `miss`.
fn declarations_or(
    miss: ToolError,
    written: &str,
    context: &Context<'_>,
) -> Result<Reply, ToolError> {
    if miss.kind != ErrorKind::NotFound {
        return Err(miss);
    }
    let words = written.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter));
    let names = Vec::from_iter(words.filter(|word| !word.is_empty()).map(Name::of));
    let project = context.project;
    let view = project.with_dependencies_of(&context.view, &names, &context.wait)?;
    let context = &context.with_view(view);
    let symbols = context.library_symbols(written);
    if symbols.is_empty() {
        return Err(miss);
    }
    let described = symbols.iter().take(DESCRIBED);
    let answer = Declarations {
        found: true,
        symbol: written,
        matches: described
            .map(|&symbol| Declaration::new(symbol, context))
            .collect(),
        total: symbols.len(),
    };
    Ok(Reply::new(&answer, context))
}

impl<'c> Declaration<'c> {
    fn new(symbol: Symbol<'c>, context: &'c Context<'c>) -> Declaration<'c> {
        let brief = Brief::new(symbol, context);
        let members: Vec<_> = symbol
            .children()
            .filter(|member| !member.name().starts_with('_'))
            .collect();
        Declaration {
            brief,
            dependency: context
                .snapshot()
                .library_package(symbol.file.path())
                .unwrap_or_default(),
            doc: brief.doc(DOC_WIDTH),
            members: members
                .iter()
                .take(MEMBERS)
                .map(|member| member.name())
                .collect(),
            members_total: members.len(),
        }
    }
}

impl Answer for Declarations<'_> {
    fn write(&self, out: &mut Document) {
        if self.total > 1 {
            line!(
                out,
                "{} declarations in dependencies",
                shown(self.matches.len(), self.total)
            );
        }
        for found in &self.matches {
            out.line(found.brief);
            line!(out, "  in the dependency {}", found.dependency);
            line!(out, "  {}", found.brief.signature_within(SIGNATURE_WIDTH));
            if !found.doc.is_empty() {
                line!(out, "  {}", found.doc);
            }
            if !found.members.is_empty() {
                let names = &found.members;
                line!(
                    out,
                    "  members {}: {}",
                    shown(names.len(), found.members_total),
                    names.join(", ")
                );
            }
        }
    }
}
