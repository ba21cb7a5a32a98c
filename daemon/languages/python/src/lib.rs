//! Python.

mod lower;
mod modules;
mod syntax;

use fgd_facts::{Facts, Language, Layout, LowerError, ModuleResolver, Name, Rules};

pub struct Python;

static RULES: Rules = Rules {
    call_member: Name::of("__call__"),
    ..Rules::new("python")
};

impl Language for Python {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("py", "python"), ("pyi", "python")]
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source, extension == "pyi")
    }

    fn prelude(&self) -> &'static str {
        include_str!("prelude.pyi")
    }

    fn is_config(&self, file_name: &str) -> bool {
        fgd_manifests::python::is_build_file(file_name)
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(modules::Modules::new(layout))
    }
}

#[cfg(test)]
mod tests;
