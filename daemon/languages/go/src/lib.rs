//! Go.

mod constraints;
mod conventions;
mod lower;
mod packages;
mod syntax;

use fgd_facts::{
    Closures, Conformance, Facts, Language, Layout, LowerError, ModuleResolver, OutsideMembers,
    Rules,
};

pub struct Go;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    conformance: Conformance::Structural,
    outside_members: OutsideMembers::Declared,
    closures: Closures::SeeEarlierLocals,
    ..Rules::new("go")
};

impl Language for Go {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("go", "go")]
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, _extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source)
    }

    fn prelude(&self) -> &'static str {
        include_str!("prelude.go")
    }

    fn is_config(&self, file_name: &str) -> bool {
        fgd_manifests::go::is_build_file(file_name)
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(packages::Packages::new(layout))
    }
}

#[cfg(test)]
mod tests;
