//! The template languages that have expressions of their own: Django's and Jinja, Twig, Go's, and
//! Thymeleaf.
//!
//! Each belongs to the realm of the language that renders it. Its values come untyped from there, so
//! a member that it names is only a possible use. Its tags that name a route, a template or a
//! filter are calls into the framework, whose rules link them.

mod go;
mod jinja;
mod thymeleaf;
mod tokens;

use fgd_common::embedded::begin_template;
use fgd_facts::{
    Builder, Facts, Language, Layout, LowerError, Module, ModuleResolver, Name, Placement, Rules,
    SourceFile, Specifier, Unclaimed,
};

pub use crate::go::GO_TEMPLATE;
pub use crate::jinja::{JINJA, TWIG};
pub use crate::thymeleaf::THYMELEAF;

pub struct TemplateLanguage {
    extensions: &'static [(&'static str, &'static str)],
    shared_extensions: &'static [&'static str],
    /// Whether a file with one of the shared extensions is in this language.
    is_own: fn(Unclaimed<'_>) -> bool,
    rules: &'static Rules,
    lower: fn(&mut Builder<'_>),
}

impl Language for TemplateLanguage {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        self.extensions
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        self.shared_extensions
    }

    fn recognise(&self, file: Unclaimed<'_>) -> Option<&'static str> {
        (self.is_own)(file).then_some(self.extensions[0].0)
    }

    fn is_importable(&self) -> bool {
        false
    }

    fn rules(&self) -> &'static Rules {
        self.rules
    }

    fn lower(&self, source: &str, _extension: &str) -> Result<Facts, LowerError> {
        let mut builder = Builder::new(source, self.rules);
        begin_template(&mut builder);
        (self.lower)(&mut builder);
        Ok(builder.finish())
    }

    fn prelude(&self) -> &'static str {
        ""
    }

    fn module_resolver(&self, _layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(OwnSpaces)
    }
}

/// Each template is a space of its own, and imports only its framework.
struct OwnSpaces;

impl ModuleResolver for OwnSpaces {
    fn place(&self, file: SourceFile<'_>) -> Placement {
        Placement {
            space: Name::of("<template>").child(Name::of(file.path)),
            ..Placement::default()
        }
    }

    fn resolve(&self, _file: SourceFile<'_>, _specifier: Specifier<&str>) -> Module {
        Module::External
    }
}
