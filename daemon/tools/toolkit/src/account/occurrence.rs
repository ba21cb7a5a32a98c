//! One occurrence of a name, and how answers show it.

use std::sync::Arc;

use fgd_facts::{Access, DeclKind, FileType, Token, UseKind, path};
use fgd_graph::{File, Site, Symbol};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Relation, keys};
use crate::text::line_around;
use crate::{Brief, Context, Document, Place, anchor, symbol_at};

#[derive(Clone)]
pub struct Occurrence<'c> {
    pub path: &'c str,
    pub line: u32,
    /// Where the name starts in `source`, in bytes.
    pub offset: u32,
    pub length: u32,
    pub class: Class<'c>,
    /// Its file, if that is in the graph.
    pub file: Option<File<'c>>,
    pub site: Option<Site<'c>>,
    /// The framework whose rule leads from here to the symbol, or may.
    pub rule: Option<&'static str>,
    /// The text of its file.
    pub source: Arc<String>,
    pub(super) context: &'c Context<'c>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class<'c> {
    /// Proved to be a member of the family.
    Reference {
        target: Symbol<'c>,
        role: Role,
        /// The index of the definition that `target` belongs to.
        definition: usize,
        relation: Relation,
    },
    /// Code whose target is not proved.
    Possible,
    /// Not code that fgd understands.
    Mention(Medium),
    /// Proved to be another symbol, a local or a library's.
    Elsewhere,
}

/// What a reference does. Answers list them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Definition,
    Write,
    Call,
    Read,
    Extends,
    Type,
    Import,
}

/// Where a mention stands, the likeliest to be a use first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medium {
    Template,
    /// Code that has no graph, or that was skipped or not parsed.
    Code,
    String,
    Config,
    Comment,
    Doc,
}

impl Class<'_> {
    /// Lower says more about the name.
    pub(super) fn strength(self) -> u8 {
        match self {
            Class::Reference { .. } => 0,
            Class::Possible => 1,
            Class::Mention(_) => 2,
            Class::Elsewhere => 3,
        }
    }

    pub(super) fn is_in_code(self) -> bool {
        !matches!(self, Class::Mention(_))
    }
}

impl Role {
    pub(super) fn of(site: Site<'_>) -> Role {
        match site.kind() {
            UseKind::Declares => Role::Definition,
            UseKind::Import | UseKind::TypeImport => Role::Import,
            UseKind::Extends => Role::Extends,
            UseKind::Type | UseKind::Attaches => Role::Type,
            _ if site.data().access.writes() => Role::Write,
            UseKind::Read => Role::Read,
            _ => Role::Call,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Role::Definition => "definition",
            Role::Write => "write",
            Role::Call => "call",
            Role::Read => "read",
            Role::Extends => "extends",
            Role::Type => "type",
            Role::Import => "import",
        }
    }
}

impl Medium {
    /// For a file that is not in the graph.
    pub(super) fn of_file(file: &str) -> Medium {
        let name = path::file_name(file);
        let is_in_templates = || path::is_in_templates(file);
        // README and LICENSE, but not BUILD.
        let is_named_like_prose = || {
            let starts = [
                "README", "CHANGE", "LICEN", "COPYING", "NOTICE", "AUTHORS", "NEWS",
            ];
            path::extension(name).is_empty() && starts.iter().any(|start| name.starts_with(start))
        };
        match FileType::of(file) {
            FileType::Code(_) | FileType::Script(_) => Medium::Code,
            FileType::Markup => Medium::Template,
            FileType::Prose if name == "CMakeLists.txt" => Medium::Config,
            // A mail in plain text, or a page that imports components.
            FileType::Prose if name.ends_with(".mdx") => Medium::Template,
            FileType::Prose if is_in_templates() && !file.starts_with("doc") => Medium::Template,
            FileType::Prose | FileType::Translation => Medium::Doc,
            FileType::Data if is_named_like_prose() => Medium::Doc,
            FileType::Data if is_in_templates() => Medium::Template,
            FileType::Data | FileType::Opaque => Medium::Config,
        }
    }

    /// Whether a program may act on what is written there.
    pub fn may_run(self) -> bool {
        self < Medium::Comment
    }

    pub fn label(self) -> &'static str {
        match self {
            Medium::Template => "template",
            Medium::Code => "code",
            Medium::String => "string",
            Medium::Config => "config",
            Medium::Comment => "comment",
            Medium::Doc => "doc",
        }
    }
}

impl<'c> Occurrence<'c> {
    pub fn medium(&self) -> Option<Medium> {
        match self.class {
            Class::Mention(medium) => Some(medium),
            _ => None,
        }
    }

    /// What it does with the value, if that is known.
    pub fn access(&self) -> Option<Access> {
        let site = self.site?;
        // A generated accessor is a use of its field: Lombok's `cart.setTotal(0)` writes `total`.
        if let Class::Reference { target, .. } = self.class
            && target.kind() == DeclKind::Field
            && site.is_call()
            && site.name() != target.name()
            && site.name().starts_with("set")
        {
            return Some(Access::Write);
        }
        Some(site.data().access)
    }

    /// The name as it is written here.
    pub fn spelling(&self) -> &str {
        let start = self.offset as usize;
        self.source
            .get(start..start + self.length as usize)
            .unwrap_or_default()
    }

    /// From 1, in characters.
    pub fn column(&self) -> usize {
        let before = self.source.get(..self.offset as usize).unwrap_or_default();
        let line_start = memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |end| end + 1);
        before[line_start..].chars().count() + 1
    }

    /// Its source line, trimmed, with credentials masked.
    pub fn text(&self) -> String {
        line_around(
            self.path,
            &self.source,
            self.offset as usize,
            self.spelling(),
        )
    }

    /// The innermost symbol around it.
    pub fn owner(&self) -> Option<Brief<'c>> {
        let symbol = match (self.class, self.site) {
            (Class::Reference { target, .. }, None) if Some(target.file) == self.file => target,
            (_, Some(site)) => site.owner(),
            _ => symbol_at(self.file?, self.line),
        };
        Some(Brief::new(symbol, self.context))
    }

    /// A word of a message such as "no total yet" is seldom a use; `"total"` often is.
    pub(super) fn is_in_a_sentence(&self) -> bool {
        let start = self.offset as usize;
        let before = self.source.get(..start).unwrap_or_default();
        let after = self
            .source
            .get(start + self.length as usize..)
            .unwrap_or_default();
        self.medium() == Some(Medium::String) && (before.ends_with(' ') || after.starts_with(' '))
    }

    pub fn place(&self) -> Place {
        Place::at(self.path, self.line)
    }

    /// Writes its row: the line, the symbol around it, the source, and a label where one is due.
    pub fn write(&self, out: &mut Document) {
        let label = match self.class {
            Class::Mention(medium) => Some(medium.label().to_owned()),
            Class::Reference {
                relation,
                role: Role::Definition,
                ..
            } => relation.label().map(str::to_owned),
            Class::Reference {
                target, relation, ..
            } if relation.label().is_some() => Some(format!("through {}", target.qualified_name())),
            Class::Possible => self.rule.map(|rule| format!("perhaps via {rule}")),
            _ => self.rule.map(|rule| format!("via {rule}")),
        };
        let holders = self.holders().map(|holders| format!("  [under {holders}]"));
        out.row(
            self.place(),
            (
                self.owner_label().map(|owner| (owner, "  ")),
                self.text(),
                label.map(|label| format!("  [{label}]")),
                holders,
            ),
        );
    }

    /// Imports have no owner worth naming, and the names of tests are long and seldom needed.
    fn owner_label(&self) -> Option<String> {
        let is_import = self.site.is_some_and(|site| site.kind().is_import());
        if is_import || path::role(self.path) == path::Role::Test {
            return None;
        }
        self.owner().map(|owner| owner.short_label())
    }

    /// For the key of a literal whose target is not proved, what it sits under.
    fn holders(&self) -> Option<String> {
        if !matches!(self.class, Class::Possible | Class::Mention(Medium::String)) {
            return None;
        }
        let start = self.offset as usize;
        let end = start + self.length as usize;
        keys::holders(&self.source, start, end, self.file?.facts())
    }

    /// Whether it is a request to a route of the symbol, and so does not name it.
    pub fn is_request(&self) -> bool {
        self.site.is_some_and(crate::is_request) && self.rule.is_some()
    }

    /// The other symbol that it declares, if it does.
    pub fn declared(&self) -> Option<Symbol<'c>> {
        let file = self.file?;
        match file.facts().token_at(self.offset) {
            Token::Declaration(decl) => Some(Symbol { file, decl }),
            _ => None,
        }
    }

    /// Writes a row for each line. Those of one file come together, where its first does.
    pub fn write_all<'o>(rows: impl IntoIterator<Item = &'o Self>, out: &mut Document)
    where
        'c: 'o,
    {
        let mut rows = Vec::from_iter(rows);
        let mut files = rustc_hash::FxHashMap::default();
        rows.sort_by_cached_key(|row| {
            let next = files.len();
            (*files.entry(row.path).or_insert(next), row.line)
        });
        rows.dedup_by_key(|row| (row.path, row.line));
        rows.into_iter().for_each(|row| row.write(out));
    }
}

/// `file`, `line`, `column` and `text`, and the keys of its class.
impl Serialize for Occurrence<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match (self.class, self.owner()) {
            (Class::Possible, Some(owner)) => {
                owner.write_entries(&mut map)?;
                if self.rule.is_none() {
                    map.serialize_entry("via", "text")?;
                }
            }
            (_, owner) => {
                map.serialize_entry("file", self.path)?;
                if let Some(owner) = owner {
                    map.serialize_entry("within", &owner.label())?;
                }
            }
        }
        if let Some(rule) = self.rule {
            map.serialize_entry("via", "framework")?;
            map.serialize_entry("rule", rule)?;
        }
        map.serialize_entry("line", &self.line)?;
        map.serialize_entry("column", &self.column())?;
        map.serialize_entry("text", &self.text())?;
        if let Some(holders) = self.holders() {
            map.serialize_entry("under", &holders)?;
        }
        match self.class {
            Class::Reference {
                target,
                role,
                definition,
                relation,
            } => {
                map.serialize_entry("role", role.label())?;
                map.serialize_entry("definition", &definition)?;
                if let Some(relation) = relation.label() {
                    map.serialize_entry("relation", relation)?;
                    map.serialize_entry("target", &anchor(target))?;
                }
            }
            Class::Mention(medium) => map.serialize_entry("in", medium.label())?,
            Class::Possible | Class::Elsewhere => {}
        }
        map.end()
    }
}
