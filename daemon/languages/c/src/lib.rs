//! C and C++, which share headers and so are one language to the resolver.

mod conventions;
mod headers;
mod lower;
mod platforms;
mod prepare;
mod syntax;
mod table;
mod tokens;
mod words;

use fgd_facts::{
    BareNames, CallLookup, Closures, Extensions, Facts, Generics, Language, Layout, LowerError,
    ModuleResolver, Name, Overloads, Rules, Unclaimed, Visibility,
};

pub struct C;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    separator: "::",
    bare_names: BareNames::Members,
    overloads: Overloads::Distinct,
    visibility: Visibility::Includes,
    call_lookup: CallLookup::ArgumentDependent,
    extensions: Extensions::OutOfLine,
    generics: Generics::Templates,
    call_member: Name::of("operator()"),
    deref_member: Some(Name::of(lower::ARROW)),
    conversions: &[
        ("__number", "__bool", CONVERSION),
        ("__number", "__char", CONVERSION),
        ("__number", "__unsigned_char", CONVERSION),
        ("__number", "__short", CONVERSION),
        ("__number", "__unsigned_short", CONVERSION),
        ("__number", "__int", CONVERSION),
        ("__number", "__unsigned", CONVERSION),
        ("__number", "__long", CONVERSION),
        ("__number", "__unsigned_long", CONVERSION),
        ("__number", "__long_long", CONVERSION),
        ("__number", "__unsigned_long_long", CONVERSION),
        ("__number", "__float", CONVERSION),
        ("__number", "__double", CONVERSION),
        ("__number", "__long_double", CONVERSION),
        ("__pointer", "__void_pointer", CONVERSION),
        ("__pointer", "__bool", CONVERSION + 1),
    ],
    closures: Closures::SeeEarlierLocals,
    ..Rules::new("c")
};

/// Dearer than a promotion or a step to a base class, and cheaper than a user-defined conversion.
const CONVERSION: u16 = 50;

impl Language for C {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("cpp", "cpp"),
            ("cc", "cpp"),
            ("cxx", "cpp"),
            ("c++", "cpp"),
            ("hpp", "cpp"),
            ("hh", "cpp"),
            ("hxx", "cpp"),
            ("inl", "cpp"),
            ("ipp", "cpp"),
            ("tpp", "cpp"),
            ("c", "c"),
            ("h", "c"),
            (table::EXTENSION, "c"),
        ]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        table::SHARED_EXTENSIONS
    }

    fn recognise(&self, file: Unclaimed<'_>) -> Option<&'static str> {
        table::is_table(file.text).then_some(table::EXTENSION)
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        if extension == table::EXTENSION {
            return Ok(table::lower(source));
        }
        lower::lower(source, extension)
    }

    fn prelude(&self) -> &'static str {
        include_str!("prelude.hpp")
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(headers::Headers::new(layout))
    }
}

/// Whether files with this extension are compiled on their own, rather than included.
fn is_source(extension: &str) -> bool {
    extension.starts_with(['c', 'C'])
}

#[cfg(test)]
mod tests;
