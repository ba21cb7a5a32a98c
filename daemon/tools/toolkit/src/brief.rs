//! Symbols and places as answers show them. Source is read only when a view asks for it.

use std::fmt::{self, Display};
use std::sync::Arc;

use fgd_facts::{DeclId, Span, path};
use fgd_graph::{Site, Symbol};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::text::{QUOTE_WIDTH, arguments_length, clip, joined, line_around, one_line};
use crate::{Context, Document, Part, Place};

const TOP_LEVEL: &str = "(top level)";

/// A symbol. In text: `Cart.total  method  shop/cart.py:14-22`. In JSON: `symbol`,
/// `qualified_name`, `kind`, `file`, `lines`, `signature`, and `name_path` when it is nested.
#[derive(Clone, Copy)]
pub struct Brief<'c> {
    pub symbol: Symbol<'c>,
    context: &'c Context<'c>,
}

/// `path#Qualified.name`, which every tool accepts as a symbol.
pub fn anchor(symbol: Symbol<'_>) -> String {
    format!("{}#{}", symbol.file.path(), symbol.qualified_name())
}

impl<'c> Brief<'c> {
    pub fn new(symbol: Symbol<'c>, context: &'c Context<'c>) -> Brief<'c> {
        Brief { symbol, context }
    }

    /// The qualified name; `(top level)` for the code outside any declaration.
    pub fn label(&self) -> String {
        if self.symbol.decl == DeclId::MODULE {
            TOP_LEVEL.to_owned()
        } else {
            self.symbol.qualified_name()
        }
    }

    /// The label for a row under its file's path, which spares it the class of a test, and a class
    /// that the file is named after.
    pub fn short_label(&self) -> String {
        let symbol = self.symbol;
        let file = symbol.file.path();
        let is_implied = |class: Symbol<'_>| {
            class.name() == path::stem(file) || path::role(file) == path::Role::Test
        };
        match symbol.parent() {
            Some(class) if is_implied(class) => symbol.name().to_owned(),
            _ => self.label(),
        }
    }

    /// `14-22`.
    pub fn lines(&self) -> String {
        let detail = self.symbol.detail();
        format!("{}-{}", detail.first_line, detail.last_line)
    }

    /// `14-22`, or `14` for a symbol on one line.
    pub fn short_lines(&self) -> impl Display + use<'c> {
        let first = self.symbol.detail().first_line;
        let last = self.symbol.detail().last_line;
        fmt::from_fn(move |f| {
            if first == last {
                write!(f, "{first}")
            } else {
                write!(f, "{first}-{last}")
            }
        })
    }

    /// The text of its file, which may be a dependency's. Only a header or a doc is quoted from it.
    fn source(&self) -> Option<Arc<String>> {
        let path = self.symbol.file.path();
        let of_library = self.context.snapshot().library_text(path);
        of_library.map(Arc::new).or_else(|| self.context.text(path))
    }

    /// The header on one line, with credentials masked.
    pub fn signature(&self) -> String {
        self.signature_within(QUOTE_WIDTH)
    }

    pub fn signature_within(&self, width: usize) -> String {
        let path = self.symbol.file.path();
        let header = self.symbol.detail().header;
        let source = (!header.is_empty()).then(|| self.source()).flatten();
        source.map_or_else(String::new, |source| {
            one_line(path, header.text(&source), width)
        })
    }

    /// What stands between the brackets after its name, on one line and without annotations.
    pub(crate) fn parameters(&self) -> String {
        let path = self.symbol.file.path();
        let detail = self.symbol.detail();
        let Some(source) = self.source() else {
            return String::new();
        };
        let list = Span::new(detail.name.end, detail.header.end)
            .text(&source)
            .split_once('(')
            .map_or("", |(_, list)| list);
        let list = one_line(
            path,
            &list[..list.floor_char_boundary(arguments_length(list).saturating_sub(1))],
            8 * QUOTE_WIDTH,
        );
        list.split(' ')
            .filter(|word| !word.starts_with('@'))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The start of its documentation, without the comment marks.
    pub fn doc(&self, width: usize) -> String {
        let span = self.symbol.detail().doc;
        let Some(source) = (!span.is_empty()).then(|| self.source()).flatten() else {
            return String::new();
        };
        let lines = span
            .text(&source)
            .lines()
            .take(width / 4)
            .map(without_comment_marks);
        one_line(
            self.symbol.file.path(),
            &lines.collect::<Vec<_>>().join("\n"),
            width,
        )
    }

    /// Its JSON keys, for a row that adds others.
    pub fn write_entries<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let symbol = self.symbol;
        map.serialize_entry("symbol", symbol.name())?;
        map.serialize_entry("qualified_name", &symbol.qualified_name())?;
        map.serialize_entry("kind", symbol.kind().label())?;
        map.serialize_entry("file", symbol.file.path())?;
        map.serialize_entry("lines", &self.lines())?;
        map.serialize_entry("signature", &self.signature())?;
        if symbol.parent().is_some() {
            map.serialize_entry("name_path", &symbol.name_parts().join("/"))?;
        }
        Ok(())
    }
}

fn without_comment_marks(line: &str) -> &str {
    const OPENERS: [&str; 13] = [
        "r\"\"\"", "\"\"\"", "'''", "/**", "/*!", "/*", "///", "//!", "//", "* ", "#:", "#", "\"",
    ];
    let line = line.trim();
    let line = ["\"\"\"", "'''", "*/"]
        .iter()
        .find_map(|mark| line.strip_suffix(mark))
        .unwrap_or(line);
    let line = OPENERS
        .iter()
        .find_map(|mark| line.strip_prefix(mark))
        .unwrap_or(line);
    if line.bytes().all(|byte| byte == b'*') {
        ""
    } else {
        line
    }
}

impl Part for Brief<'_> {
    fn add_to(self, spans: &mut Vec<fgd_proto::document::Span>) {
        let symbol = self.symbol;
        let parameters = symbol
            .is_overloaded()
            .then(|| format!("({})", clip(&self.parameters(), QUOTE_WIDTH)));
        let kind = format!("  {}  ", symbol.kind().label());
        let place = Place::at(symbol.file.path(), self.short_lines());
        (symbol.qualified_name(), parameters, kind, place).add_to(spans);
    }
}

impl Serialize for Brief<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.write_entries(&mut map)?;
        map.end()
    }
}

/// A place that uses a name. In JSON: the brief of the symbol around it, with `line` and `text`.
#[derive(Clone, Copy)]
pub struct Mention<'c> {
    pub site: Site<'c>,
    context: &'c Context<'c>,
}

impl<'c> Mention<'c> {
    pub fn new(site: Site<'c>, context: &'c Context<'c>) -> Mention<'c> {
        Mention { site, context }
    }

    pub fn owner(&self) -> Brief<'c> {
        Brief::new(self.site.owner(), self.context)
    }

    pub fn place(&self) -> Place {
        Place::at(self.site.file.path(), self.site.line())
    }

    /// Writes its row: the line, the symbol around it, and the source.
    pub fn write(&self, out: &mut Document) {
        self.write_labelled(out, None::<&str>);
    }

    /// Writes its row, with the label in brackets at the end.
    pub fn write_labelled(&self, out: &mut Document, label: Option<impl Display>) {
        let label = label.map(|label| format!("  [{label}]"));
        out.row(
            self.place(),
            (self.owner().short_label(), "  ", self.text(), label),
        );
    }

    /// Its source line, trimmed, with credentials masked.
    pub fn text(&self) -> String {
        let path = self.site.file.path();
        let offset = self.site.data().offset as usize;
        self.context.text(path).map_or_else(String::new, |source| {
            line_around(path, &source, offset, self.site.name())
        })
    }
}

impl Serialize for Mention<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.owner().write_entries(&mut map)?;
        map.serialize_entry("line", &self.site.line())?;
        map.serialize_entry("text", &self.text())?;
        map.end()
    }
}

/// Writes one line for each run of symbols in one file: `  shop/cart.py  open_cart:3, Cart.{add:9,
/// total:14}`.
pub fn write_by_file<'c>(out: &mut Document, symbols: impl Iterator<Item = (Symbol<'c>, u32)>) {
    let symbols: Vec<_> = symbols.collect();
    for in_file in symbols.chunk_by(|a, b| a.0.file == b.0.file) {
        let runs = in_file
            .chunk_by(|a, b| a.0.parent() == b.0.parent())
            .map(|siblings| {
                let name = |symbol: Symbol<'c>| {
                    if symbol.decl == DeclId::MODULE {
                        TOP_LEVEL
                    } else {
                        symbol.name()
                    }
                };
                let names = joined(
                    siblings
                        .iter()
                        .map(|&(symbol, line)| format!("{}:{line}", name(symbol))),
                );
                match siblings[0]
                    .0
                    .parent()
                    .map(|owner| owner.qualified_name() + owner.file.rules().separator)
                {
                    Some(owner) if siblings.len() > 1 => format!("{owner}{{{names}}}"),
                    owner => format!("{}{names}", owner.unwrap_or_default()),
                }
            });
        let file = Place::file(in_file[0].0.file.path());
        out.line(("  ", file, "  ", runs.collect::<Vec<_>>().join(", ")));
    }
}
