//! What a language supplies: a lowering, its module rules and its lookup rules.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Facts, Layout, ModuleResolver, Rules};

crate::index_type! {
    /// A file in one project's graph.
    FileId
}

pub trait Language: Sync {
    /// Lower-case file extensions, each with the language name that users see. The prelude is
    /// written in the first. One may have two parts, as `blade.php` has.
    fn extensions(&self) -> &'static [(&'static str, &'static str)];

    /// The extensions that its files share with other files, such as `html`, or none at all.
    fn shared_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    /// If a file with one of those is its own, the one of [`Language::extensions`] to read it as.
    fn recognise(&self, _file: Unclaimed<'_>) -> Option<&'static str> {
        None
    }

    /// Whether the other languages of its realm can import its files.
    fn is_importable(&self) -> bool {
        true
    }

    fn rules(&self) -> &'static Rules;

    /// Lowers one file. `extension` is one of [`Language::extensions`].
    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError>;

    /// Lowers a file of a dependency: see [`Facts::into_interface`].
    fn lower_interface(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        self.lower(source, extension).map(Facts::into_interface)
    }

    /// Declares, in the language itself, the standard types that calls chain through. Its top-level
    /// names are seen from every file and through every [`crate::Module::Standard`]. A module in it
    /// that binds no name, as `declare module "zod"`, is the summary of that dependency.
    fn prelude(&self) -> &'static str;

    /// Whether the module resolver reads files of this name, such as `tsconfig.json` or `go.mod`.
    fn is_config(&self, _file_name: &str) -> bool {
        false
    }

    /// Whether a file for which [`Language::is_config`] holds has anything for the module resolver.
    /// One that has not is neither kept nor a reason to work the modules out again.
    fn config_matters(&self, _file_name: &str, _text: &str) -> bool {
        true
    }

    /// Works out the project's modules. Called again when a file of the realm comes or goes, or
    /// when a configuration file or a [`Facts::outline`] changes. The result must not depend on the
    /// values of the file ids.
    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver>;
}

/// All that is known of a file whose extension names no language.
#[derive(Clone, Copy)]
pub struct Unclaimed<'a> {
    /// In lower case.
    pub extension: &'a str,
    /// See [`crate::path::is_in_templates`].
    pub is_in_templates: bool,
    pub text: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LowerError {
    /// The grammar made no end within its time limit.
    TooMuchWork,
    TooDeep,
}

impl fmt::Display for LowerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooMuchWork => "parsing it takes too much work",
            Self::TooDeep => "nested too deeply",
        })
    }
}

impl std::error::Error for LowerError {}
