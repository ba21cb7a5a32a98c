//! What a language supplies: a lowering, its module rules and its lookup rules.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Facts, Name};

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

/// How names are looked up. The resolver branches on these, never on a language.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Languages that can call each other share a realm.
    pub realm: Name,
    /// Joins the parts of a qualified name.
    pub separator: &'static str,
    /// Inside a method, a bare name may be a member of the receiver.
    pub implicit_members: bool,
    pub overloads: Overloads,
    /// A type implements every interface whose methods it has.
    pub structural_interfaces: bool,
    /// The members of an extension that adds a trait belong to that trait, which a caller must have
    /// in scope.
    pub scoped_traits: bool,
    /// An extension applies only in the files that have its space in view, or that import its
    /// member by name.
    pub scoped_extensions: bool,
    /// Importing all of a space loads nothing: a file depends on only those of its files that it
    /// goes on to use.
    pub lazy_globs: bool,
    /// A type and its instances have none of each other's methods. A supertype that is written as
    /// [`crate::Expr::TypeOf`] gives the methods of its instances to the type itself.
    pub separate_statics: bool,
    /// A function or type that is not found as it is spelled is looked for in lower case, under
    /// which name the lowering binds it too.
    pub ignores_case: bool,
    /// A top-level declaration is seen only from files that include its file, directly or not.
    pub textual_includes: bool,
    /// The member that runs when a value is called.
    pub call_member: Name,
    /// When a type lacks a member, the search goes on in the type of this one.
    pub deref_member: Option<Name>,
    /// The prelude type that every other extends.
    pub root_type: Option<Name>,
    /// Implicit conversions between prelude types as (from, to, cost). One step of inheritance
    /// costs 1.
    pub conversions: &'static [(&'static str, &'static str, u16)],
}

impl Rules {
    /// The plainest rules, for a language to amend.
    pub const fn new(realm: &str) -> Rules {
        Rules {
            realm: Name::of(realm),
            separator: ".",
            implicit_members: false,
            overloads: Overloads::Signatures,
            structural_interfaces: false,
            scoped_traits: false,
            scoped_extensions: false,
            lazy_globs: false,
            separate_statics: false,
            ignores_case: false,
            textual_includes: false,
            call_member: Name::of("<call>"),
            deref_member: None,
            root_type: None,
            conversions: &[],
        }
    }
}

/// What several functions of one name in one scope are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overloads {
    /// Signatures of one function: the arguments choose the return type only.
    Signatures,
    /// Different functions: the arguments choose the target.
    Distinct,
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
