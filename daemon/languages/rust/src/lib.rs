//! Rust.

mod cfg;
mod conditions;
mod conventions;
mod interface;
mod lower;
mod macros;
mod modules;

mod syntax;
mod tokens;

use fgd_facts::{
    Closures, Extensions, Facts, Language, Layout, LowerError, ModuleResolver, Name, Overloads,
    Rules,
};

pub struct Rust;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    separator: "::",
    // `impl From<A>` and `impl From<B>` give one type two functions called `from`.
    overloads: Overloads::Distinct,
    extensions: Extensions::TraitScoped,
    deref_member: Some(Name::of("__Target")),
    closures: Closures::SeeEarlierLocals,
    ..Rules::new("rust")
};

impl Language for Rust {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("rs", "rust")]
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, _extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source)
    }

    fn lower_interface(&self, source: &str, _extension: &str) -> Result<Facts, LowerError> {
        lower::lower(&interface::without_bodies(source)).map(Facts::into_interface)
    }

    fn prelude(&self) -> &'static str {
        concat!(
            include_str!("prelude/traits.rsi"),
            include_str!("prelude/values.rsi"),
            include_str!("prelude/wrappers.rsi"),
            include_str!("prelude/libraries.rsi")
        )
    }

    fn is_config(&self, file_name: &str) -> bool {
        file_name == fgd_manifests::cargo::BUILD_FILE
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(modules::Modules::new(layout))
    }
}

#[cfg(test)]
mod tests;
