//! Ruby.

mod lower;
mod requires;
mod syntax;

use fgd_facts::{
    BareNames, Facts, Language, Layout, LowerError, ModuleResolver, Name, OutsideNames, Rules,
    Statics,
};

pub struct Ruby;

static RULES: Rules = Rules {
    bare_names: BareNames::Members,
    statics: Statics::Separate,
    outside_names: OutsideNames::Presumed,
    root_type: Some(Name::of("Object")),
    ..Rules::new("ruby")
};

impl Language for Ruby {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("rb", "ruby"), ("rake", "ruby")]
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, _extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source)
    }

    fn prelude(&self) -> &'static str {
        include_str!("prelude.rb")
    }

    fn is_config(&self, file_name: &str) -> bool {
        fgd_manifests::gems::is_build_file(file_name)
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(requires::Requires::new(layout))
    }
}

#[cfg(test)]
mod tests;
