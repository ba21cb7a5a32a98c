//! C#.

mod branches;
mod conventions;
mod lower;
mod namespaces;
mod razor;
mod syntax;

use fgd_facts::{
    Extensions, Facts, GlobImports, Language, Layout, LowerError, ModuleResolver, Rules,
};

pub struct CSharp;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    extensions: Extensions::Imported,
    glob_imports: GlobImports::Lazy,
    conversions: &[
        ("Byte", "Int16", 1),
        ("Byte", "Int32", 2),
        ("Byte", "Int64", 3),
        ("Int16", "Int32", 1),
        ("Int16", "Int64", 2),
        ("Char", "Int32", 2),
        ("UInt32", "Int64", 1),
        ("UInt32", "UInt64", 2),
        ("Int32", "Int64", 1),
        ("Int32", "Single", 2),
        ("Int32", "Double", 3),
        ("Int32", "Decimal", 3),
        ("Int64", "Single", 1),
        ("Int64", "Double", 2),
        ("Int64", "Decimal", 2),
        ("Single", "Double", 1),
        // These hold for constants only, and a program that compiles has no other.
        ("Int32", "UInt32", 8),
        ("Int32", "UInt64", 9),
        ("Int32", "Byte", 10),
    ],
    ..Rules::class_based("dotnet", "Object")
};

impl Language for CSharp {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("cs", "csharp"), ("razor", "razor"), ("cshtml", "razor")]
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        if extension == "cs" {
            lower::lower(source)
        } else {
            lower::lower_razor(source)
        }
    }

    fn prelude(&self) -> &'static str {
        concat!(
            include_str!("prelude/standard.cs"),
            include_str!("prelude/libraries.cs")
        )
    }

    fn is_config(&self, file_name: &str) -> bool {
        fgd_manifests::dotnet::is_build_file(file_name)
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(namespaces::Namespaces::new(layout))
    }
}

#[cfg(test)]
mod tests;
