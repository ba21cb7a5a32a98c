//! What a language supplies: a lowering, its module rules and its lookup rules.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Facts, Name, Rules};

crate::index_type! {
    /// A file in one project's graph.
    FileId
}

pub trait Language: Sync {
    /// Lower-case file extensions, each with the language name that users see. The prelude is
    /// written in the first.
    fn extensions(&self) -> &'static [(&'static str, &'static str)];

    fn rules(&self) -> &'static Rules;

    /// Lowers one file. `extension` is one of [`Language::extensions`].
    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError>;

    /// Declares, in the language itself, the standard types that calls chain through. Its top-level
    /// names are seen from every file and through every [`Module::Standard`].
    fn prelude(&self) -> &'static str;

    /// Whether the module resolver reads files of this name, such as `tsconfig.json` or `go.mod`.
    fn is_config(&self, _file_name: &str) -> bool {
        false
    }

    /// Works out the project's modules. Called again when a file of the realm comes or goes, or
    /// when a configuration file or a [`Facts::outline`] changes. The result must not depend on the
    /// values of the file ids.
    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver>;
}

/// The files that a module resolver is built from.
pub struct Layout<'a> {
    /// The files of the language's realm, sorted by path.
    pub files: &'a [SourceFile<'a>],
    /// The path and the text of each of its configuration files, sorted by path.
    pub configs: &'a [(&'a str, &'a str)],
}

#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    pub id: FileId,
    pub path: &'a str,
    pub facts: &'a Facts,
}

/// A language's module rules, applied to one project.
pub trait ModuleResolver: Send + Sync {
    fn place(&self, file: SourceFile<'_>) -> Placement;

    /// The module that `specifier`, one of the file's [`Facts::imports`], names.
    fn resolve(&self, file: SourceFile<'_>, specifier: &str) -> Module;
}

/// Where a file's top-level declarations go, and what the file sees without importing it.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Placement {
    /// The space that the file's top level adds to. Start it from [`Rules::realm`].
    pub space: Name,
    /// Spaces that exist because this file does, such as the packages above it. The member `b` of a
    /// space `a` is the space `a.child(b)` when no declaration has the name and that space exists.
    pub parents: Vec<Name>,
    /// Spaces whose members the file sees unqualified, after its own.
    pub open_spaces: Vec<Name>,
    /// Modules that the file can name with no import, such as other crates.
    pub modules: Arc<[(Name, Module)]>,
    /// The space of the file's namespace called [`Name::FACADE`].
    pub facade: Name,
    /// Sorted: the spaces of the open types that another file declares for the project. Unless this
    /// file's part adds a supertype, other files need not find it, so a lookup costs the same
    /// however many parts there are.
    pub reopened: Vec<Name>,
    /// The whole file is for another platform: see [`crate::Flags::INACTIVE`].
    pub inactive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Module {
    Space(Name),
    /// A file that is included as text.
    File(FileId),
    /// Part of the standard library: its members are looked for in the prelude.
    Standard,
    /// A dependency.
    External,
    /// It should be in the project, and is not.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LowerError {
    /// The grammar made no end within its time limit.
    TooSlow,
    TooDeep,
}

impl fmt::Display for LowerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooSlow => "parsing took too long",
            Self::TooDeep => "nested too deeply",
        })
    }
}

impl std::error::Error for LowerError {}
