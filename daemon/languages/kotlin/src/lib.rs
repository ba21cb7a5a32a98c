//! Kotlin. It shares its packages with Java.

mod conventions;
mod lower;
mod packages;
mod prepare;
mod syntax;
mod tokens;

use fgd_facts::{
    DefaultArguments, Extensions, Facts, GlobImports, Language, Layout, LowerError, ModuleResolver,
    Name, Rules,
};

pub struct Kotlin;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    extensions: Extensions::Imported,
    glob_imports: GlobImports::Lazy,
    call_member: Name::of("invoke"),
    // Only a literal converts, and a program that compiles has no other.
    conversions: &[("Int", "Long", 2), ("Int", "Short", 3), ("Int", "Byte", 4)],
    default_arguments: DefaultArguments::Inherited,
    ..Rules::class_based("jvm", "Any")
};

impl Language for Kotlin {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("kt", "kotlin"), ("kts", "kotlin")]
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, _extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source)
    }

    fn prelude(&self) -> &'static str {
        include_str!("prelude.kt")
    }

    fn is_config(&self, file_name: &str) -> bool {
        fgd_manifests::jvm::is_build_file(file_name)
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(packages::Packages::new(layout))
    }
}

#[cfg(test)]
mod tests;
