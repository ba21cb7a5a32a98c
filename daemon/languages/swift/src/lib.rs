//! Swift.

mod lower;
mod modules;
mod prepare;
mod syntax;

use fgd_facts::{Facts, Language, Layout, LowerError, ModuleResolver, Name, Overloads, Rules};

pub struct Swift;

static RULES: Rules = Rules {
    implicit_members: true,
    overloads: Overloads::Distinct,
    lazy_globs: true,
    call_member: Name::of("callAsFunction"),
    root_type: Some(Name::of("Any")),
    ..Rules::new("swift")
};

impl Language for Swift {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("swift", "swift")]
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, _extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source)
    }

    fn prelude(&self) -> &'static str {
        include_str!("prelude.swift")
    }

    fn is_config(&self, file_name: &str) -> bool {
        file_name == "Package.swift"
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(modules::Modules::new(layout))
    }
}

#[cfg(test)]
mod tests;
