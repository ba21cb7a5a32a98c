//! Ruby.

mod conventions;
mod erb;
mod lower;
mod requires;
mod syntax;
mod views;

use fgd_common::embedded::is_script_for;
use fgd_facts::{
    BareNames, Facts, Language, Layout, LowerError, ModuleResolver, Name, OutsideNames, Rules,
    Statics, Unclaimed,
};

pub struct Ruby;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    bare_names: BareNames::Members,
    statics: Statics::Separate,
    outside_names: OutsideNames::Presumed,
    root_type: Some(Name::of("Object")),
    ..Rules::new("ruby")
};

impl Language for Ruby {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("rb", "ruby"),
            ("rake", "ruby"),
            ("erb", "erb"),
            ("jbuilder", "ruby"),
        ]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &[""]
    }

    fn recognise(&self, file: Unclaimed<'_>) -> Option<&'static str> {
        is_script_for(file.text, &["ruby", "jruby"]).then_some("rb")
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source, extension)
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
