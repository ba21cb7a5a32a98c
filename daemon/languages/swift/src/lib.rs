//! Swift.

mod conventions;
mod lower;
mod modules;
mod prepare;
mod syntax;

use fgd_facts::{
    Facts, GlobImports, Language, Layout, LowerError, ModuleResolver, Name, OutsideMembers, Rules,
};

pub struct Swift;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    glob_imports: GlobImports::Lazy,
    call_member: Name::of("callAsFunction"),
    // `Binding<Cart>` has the members of `Cart`, by `@dynamicMemberLookup`.
    outside_members: OutsideMembers::Forwarded,
    ..Rules::class_based("swift", "Any")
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
        file_name == fgd_manifests::swift::BUILD_FILE
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(modules::Modules::new(layout))
    }
}

#[cfg(test)]
mod tests;
