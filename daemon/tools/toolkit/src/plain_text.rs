//! For tools that still answer with a string.

use std::fmt::Display;

use fgd_facts::FileId;
use fgd_graph::Symbol;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Answer, Context, Document, Format, Mention, Reply, Settings, ToolError, Window, line};

pub fn render(answer: &impl Answer, context: &Context<'_>) -> String {
    Reply::new(answer, context).into_text(Format::Text)
}

pub fn render_plain(answer: &impl Answer, settings: &Settings) -> String {
    Reply::standalone(answer, settings).into_text(Format::Text)
}

pub fn render_page<A: Answer>(
    limit: usize,
    context: &Context<'_>,
    page: impl Fn(usize) -> A,
) -> String {
    Reply::page(Window::new(0, limit), context, |window| page(window.limit)).into_text(Format::Text)
}

impl Context<'_> {
    pub fn write_caveats(&self, out: &mut String, every_file: bool) {
        let mut caveats = Document::default();
        self.caveats(every_file).write(&mut caveats);
        if !caveats.is_empty() {
            line!(out, "{caveats}");
        }
    }
}

/// Writes rows under the path of their file, which is said once for each run of rows:
///
/// ```text
/// shop/checkout.py
///   31 checkout  amount = cart.total()
/// ```
#[derive(Default)]
pub struct Listing {
    file: Option<FileId>,
}

impl Listing {
    pub fn mention(&mut self, out: &mut String, mention: &Mention<'_>) {
        self.row(
            out,
            mention.site.owner(),
            mention.site.line(),
            &mention.owner().label(),
            mention.text(),
        );
    }

    /// A mention with a label in brackets after its text.
    pub fn mention_with(&mut self, out: &mut String, mention: &Mention<'_>, label: impl Display) {
        let rest = format_args!("{}  [{label}]", mention.text());
        self.row(
            out,
            mention.site.owner(),
            mention.site.line(),
            &mention.owner().label(),
            rest,
        );
    }

    /// A row about `line` of the file of `symbol`.
    pub fn row(
        &mut self,
        out: &mut String,
        symbol: Symbol<'_>,
        line: impl Display,
        name: &str,
        rest: impl Display,
    ) {
        if self.file.replace(symbol.file.id()) != Some(symbol.file.id()) {
            line!(out, "{}", symbol.file.path());
        }
        line!(out, "  {line} {name}  {rest}");
    }
}

/// A tool's arguments as its own type.
pub fn parse_arguments<T: DeserializeOwned>(arguments: Value) -> Result<T, ToolError> {
    serde_json::from_value(arguments)
        .map_err(|error| ToolError::invalid(format!("Bad arguments: {error}.")))
}
