//! Java.

mod comments;
mod conventions;
mod lower;
mod packages;
mod syntax;

use fgd_facts::{Facts, Language, Layout, LowerError, ModuleResolver, Rules};

pub struct Java;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    conversions: &[
        ("$boolean", "Boolean", BOXING),
        ("$byte", "Byte", BOXING),
        ("$char", "Character", BOXING),
        ("$short", "Short", BOXING),
        ("$int", "Integer", BOXING),
        ("$long", "Long", BOXING),
        ("$float", "Float", BOXING),
        ("$double", "Double", BOXING),
        ("Boolean", "$boolean", BOXING),
        ("Byte", "$byte", BOXING),
        ("Character", "$char", BOXING),
        ("Short", "$short", BOXING),
        ("Integer", "$int", BOXING),
        ("Long", "$long", BOXING),
        ("Float", "$float", BOXING),
        ("Double", "$double", BOXING),
    ],
    ..Rules::class_based("jvm", "Object")
};

/// High enough that an overload which needs no boxing always wins.
const BOXING: u16 = 1000;

impl Language for Java {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("java", "java")]
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, _extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source)
    }

    fn prelude(&self) -> &'static str {
        concat!(
            include_str!("primitives.java"),
            include_str!("prelude.java")
        )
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
