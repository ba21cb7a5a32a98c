//! Module rules: what a lowering tells its module resolver, and what that answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Facts, FileId, Name, path};

/// A language's module rules, applied to one project.
pub trait ModuleResolver: Send + Sync {
    fn place(&self, file: SourceFile<'_>) -> Placement;

    /// The module that `specifier`, one of the file's [`Facts::imports`], names.
    fn resolve(&self, file: SourceFile<'_>, specifier: Specifier<&str>) -> Module;

    /// The build files that could not be followed, sorted by path.
    fn problems(&self) -> &[BuildProblem] {
        &[]
    }
}

/// The files that a module resolver is built from.
pub struct Layout<'a> {
    /// The files of the language's realm, sorted by path.
    pub files: &'a [SourceFile<'a>],
    /// The path and the text of each of its build files, sorted by path.
    pub configs: &'a [(&'a str, &'a str)],
}

#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    pub id: FileId,
    pub path: &'a str,
    pub facts: &'a Facts,
}

/// How a file names a module. `Text` is a [`crate::Sym`] where it is stored, and `&str` elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Specifier<Text> {
    /// As the language's import statement has it.
    Named(Text),
    /// Under a name of the importer's choosing: `import yml "gopkg.in/yaml.v3"`.
    Renamed(Text),
    /// `require("dates")`, for which a package may have another entry than for `import`.
    Required(Text),
    /// A path that is first tried from the file's folder: `#include "a.h"`, `require_relative "a"`.
    Beside(Text),
    /// The standard library.
    Standard,
    /// What the project declares for all of its files, as by `declare global`.
    Globals,
    /// Some dependency.
    Outside,
    /// What the prelude says of this dependency, unless the project has a package of that name.
    Described(Text),
    /// The code that a template or a table belongs to, such as a component or a controller.
    OwnScript,
    /// A component that a framework finds by its tag, with no import.
    Component(Text),
    /// `crate`
    CrateRoot,
    /// `super`, and this many further steps up.
    Ancestor(u32),
    /// `extern crate log`, `::log`
    Crate(Text),
    /// The module that defines the macro of this name.
    MacroHome(Text),
    Submodule(Submodule<Text>),
}

/// `mod name;`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Submodule<Text> {
    /// The inline modules around it, as a path of folders.
    pub within: Text,
    pub name: Text,
    /// Its `#[path]`.
    pub path: Option<Text>,
}

/// What a module resolver must know of a file's content to place it and others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outline<Text> {
    /// A package or namespace that the file adds to, spelled as in the language.
    Package(Text),
    /// `@file:JvmName("Carts")`
    Facade(Text),
    /// A build condition rules out the whole file.
    Inactive,
    /// A file that is compiled as part of this one: `templateUrl: "./cart.html"`,
    /// `#include "ops.def"`.
    Embeds(Text),
    /// `if __name__ == "__main__":`
    Script,
    /// A class or module that any file may open. A wrapper is opened only to reach those inside it.
    OpenType { path: Text, is_wrapper: bool },
    /// A declaration file with no import or export, whose names every file sees.
    GlobalFile,
    /// `declare global { … }`
    GlobalBlock,
    /// `declare module "charts" { … }` in such a file gives an untyped package its types.
    AmbientModule(Text),
    Submodule {
        module: Submodule<Text>,
        is_active: bool,
        /// The named conditions that it is under besides, parted by spaces.
        conditions: Text,
    },
    /// Some declarations are under a build condition that has this name, such as a macro's.
    UsesCondition(Text),
    /// The definition of such a condition.
    Condition { name: Text, holds: bool },
    Macro {
        /// The inline modules around it, as a path of folders.
        within: Text,
        name: Text,
        is_exported: bool,
    },
}

/// Where a file's top-level declarations go, and what the file sees without importing it.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Placement {
    /// The space that the file's top level adds to. Start it from [`crate::Rules::realm`].
    pub space: Name,
    /// Further spaces through which other files find its top level, such as the one that
    /// `share.ios.ts` and `share.android.ts` have in common.
    pub also_in: Vec<Name>,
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
    /// Those of the file's [`Outline::UsesCondition`] that do not hold.
    pub ruled_out: Vec<Name>,
    /// What the file is compiled into, such as a Maven module. The default where no build file
    /// says.
    pub target: Name,
    /// Sorted: the targets whose declarations the file is compiled against, its own among them.
    pub sees: Arc<[Name]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Module {
    Space(Name),
    /// A file that is included as text.
    File(FileId),
    /// Part of the standard library: its members are looked for in the prelude.
    Standard,
    /// A dependency that may be installed.
    Dependency {
        /// Imports with the same key name the same module.
        key: Name,
        /// Where it is not installed, it counts as [`Module::Standard`].
        in_prelude: bool,
    },
    /// A dependency that is not read.
    External,
    /// It should be in the project, and is not.
    Missing,
    /// It may be one of the project's, but the build files do not say which, or whether.
    Undecided,
}

/// A build file that could not be followed, so that imports under its folder may be unresolved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BuildProblem {
    pub path: String,
    /// Completes a sentence that starts with the path.
    pub reason: String,
}

impl BuildProblem {
    pub fn bears_on(&self, file: &str) -> bool {
        path::is_below(file, path::parent(&self.path))
    }
}

impl<Text> Specifier<Text> {
    pub(crate) fn map<To>(self, mut convert: impl FnMut(Text) -> To) -> Specifier<To> {
        match self {
            Self::Named(text) => Specifier::Named(convert(text)),
            Self::Renamed(text) => Specifier::Renamed(convert(text)),
            Self::Required(text) => Specifier::Required(convert(text)),
            Self::Beside(text) => Specifier::Beside(convert(text)),
            Self::Standard => Specifier::Standard,
            Self::Globals => Specifier::Globals,
            Self::Outside => Specifier::Outside,
            Self::Described(name) => Specifier::Described(convert(name)),
            Self::OwnScript => Specifier::OwnScript,
            Self::Component(tag) => Specifier::Component(convert(tag)),
            Self::CrateRoot => Specifier::CrateRoot,
            Self::Ancestor(steps) => Specifier::Ancestor(steps),
            Self::Crate(name) => Specifier::Crate(convert(name)),
            Self::MacroHome(name) => Specifier::MacroHome(convert(name)),
            Self::Submodule(module) => Specifier::Submodule(module.map(convert)),
        }
    }
}

impl<'a> Specifier<&'a str> {
    /// How the source spells it; empty for one that is only implied.
    pub fn text(self) -> &'a str {
        match self {
            Self::Named(text)
            | Self::Renamed(text)
            | Self::Required(text)
            | Self::Beside(text)
            | Self::Component(text)
            | Self::Described(text)
            | Self::Crate(text) => text,
            Self::Submodule(module) => module.name,
            Self::CrateRoot => "crate",
            Self::Ancestor(_) => "super",
            Self::Standard => "std",
            Self::Globals | Self::Outside | Self::OwnScript | Self::MacroHome(_) => "",
        }
    }
}

impl<Text> Submodule<Text> {
    fn map<To>(self, mut convert: impl FnMut(Text) -> To) -> Submodule<To> {
        Submodule {
            within: convert(self.within),
            name: convert(self.name),
            path: self.path.map(convert),
        }
    }
}

impl<Text> Outline<Text> {
    pub(crate) fn map<To>(self, mut convert: impl FnMut(Text) -> To) -> Outline<To> {
        match self {
            Self::Package(name) => Outline::Package(convert(name)),
            Self::Facade(name) => Outline::Facade(convert(name)),
            Self::Inactive => Outline::Inactive,
            Self::Embeds(file) => Outline::Embeds(convert(file)),
            Self::Script => Outline::Script,
            Self::OpenType { path, is_wrapper } => Outline::OpenType {
                path: convert(path),
                is_wrapper,
            },
            Self::GlobalFile => Outline::GlobalFile,
            Self::GlobalBlock => Outline::GlobalBlock,
            Self::AmbientModule(name) => Outline::AmbientModule(convert(name)),
            Self::Submodule {
                module,
                is_active,
                conditions,
            } => Outline::Submodule {
                conditions: convert(conditions),
                module: module.map(convert),
                is_active,
            },
            Self::UsesCondition(name) => Outline::UsesCondition(convert(name)),
            Self::Condition { name, holds } => Outline::Condition {
                name: convert(name),
                holds,
            },
            Self::Macro {
                within,
                name,
                is_exported,
            } => Outline::Macro {
                within: convert(within),
                name: convert(name),
                is_exported,
            },
        }
    }
}
