//! The text of an answer, before it is laid out for a reader.
//!
//! A model pays for each word, so it gets each file named once and advice in tools' names. A person
//! gets `path:line` on each row and advice in commands. Both are a [`Style`] of the same
//! [`Document`], and neither can be made to print a control character or an extra line.

mod layout;
mod part;

use std::fmt::Display;

use serde::{Deserialize, Serialize};

pub use self::layout::{Style, escape_controls};
pub use self::part::{Part, listed};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Document {
    blocks: Vec<Block>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Block {
    Line(Vec<Span>),
    /// A line about a place. Rows that follow each other in one file form a group.
    Row(Place, Vec<Span>),
    /// Source code or a note, on as many lines as it has.
    Verbatim(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Span {
    Text(String),
    Place(Place),
    Hint(Hint),
}

/// A file of the project, or lines of one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    /// Relative to the root.
    pub path: String,
    /// `14`, `14-22`, or empty for the whole file.
    pub lines: String,
    /// How many bytes at the start of the path a heading has already given.
    known_prefix: usize,
}

/// What to ask next: a tool, arguments for the same tool, or both.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hint {
    pub tool: Option<String>,
    /// Parameters and their values. An empty value only names the parameter.
    pub arguments: Vec<(String, String)>,
}

/// Adds a line of formatted text to a [`Document`].
#[macro_export]
macro_rules! line {
    ($out:expr, $($format:tt)*) => {
        $crate::document::Document::line($out, format_args!($($format)*))
    };
}

impl Document {
    /// Adds one line: `out.line(("see ", Place::at(path, 3), " or ", Hint::tool("recall")))`.
    pub fn line(&mut self, parts: impl Part) {
        self.blocks.push(Block::Line(spans(parts)));
    }

    pub fn blank_line(&mut self) {
        self.line("");
    }

    /// Adds a row to the group of its file:
    ///
    /// ```text
    /// shop/checkout.py
    ///   31 checkout  amount = cart.total()
    /// ```
    pub fn row(&mut self, place: Place, parts: impl Part) {
        self.blocks.push(Block::Row(place, spans(parts)));
    }

    /// Adds text that keeps its line breaks. Say in the line before it where it ends, or indent it.
    pub fn verbatim(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Verbatim(text.into()));
    }

    pub fn append(&mut self, other: Document) {
        self.blocks.extend(other.blocks);
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }
}

fn spans(parts: impl Part) -> Vec<Span> {
    let mut spans = Vec::new();
    parts.add_to(&mut spans);
    spans
}

/// A document of one line.
impl<P: Part> From<P> for Document {
    fn from(parts: P) -> Document {
        let mut document = Document::default();
        document.line(parts);
        document
    }
}

impl Place {
    pub fn file(path: &str) -> Place {
        Place::at(path, "")
    }

    pub fn at(path: &str, lines: impl Display) -> Place {
        Place {
            path: path.to_owned(),
            lines: lines.to_string(),
            known_prefix: 0,
        }
    }

    /// Spares a model `prefix`, a folder with its slash or the whole path, which a heading gave.
    #[must_use]
    pub fn under(mut self, prefix: &str) -> Place {
        if self.path.starts_with(prefix) {
            self.known_prefix = prefix.len();
        }
        self
    }
}

impl Hint {
    pub fn tool(name: &str) -> Hint {
        Hint {
            tool: Some(name.to_owned()),
            arguments: Vec::new(),
        }
    }

    /// A parameter of the tool that is answering.
    pub fn parameter(name: &str) -> Hint {
        Hint::default().with(name, "")
    }

    #[must_use]
    pub fn with(mut self, parameter: &str, value: impl Display) -> Hint {
        self.arguments
            .push((parameter.to_owned(), value.to_string()));
        self
    }
}
