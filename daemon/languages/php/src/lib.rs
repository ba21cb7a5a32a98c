//! PHP.

mod blade;
mod conventions;
mod lower;
mod namespaces;
mod syntax;

use fgd_common::embedded::is_script_for;
use fgd_facts::{
    Facts, Language, Layout, LetterCase, LowerError, ModuleResolver, Name, Rules, Unclaimed,
};

pub struct Php;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    separator: "::",
    letter_case: LetterCase::Folded,
    call_member: Name::of("__invoke"),
    ..Rules::new("php")
};

impl Language for Php {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("php", "php"), ("phtml", "php"), ("blade.php", "blade")]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["", "inc"]
    }

    fn recognise(&self, file: Unclaimed<'_>) -> Option<&'static str> {
        let is_php = is_script_for(file.text, &["php"]) || file.text.starts_with("<?php");
        // A PHP archive has a script's first line too.
        (is_php && !file.text.contains("__HALT_COMPILER")).then_some("php")
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        if extension == "blade.php" {
            lower::lower_blade(source)
        } else {
            lower::lower(source)
        }
    }

    fn prelude(&self) -> &'static str {
        include_str!("prelude.php")
    }

    fn is_config(&self, file_name: &str) -> bool {
        file_name == fgd_manifests::composer::BUILD_FILE
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(namespaces::Namespaces::new(layout))
    }
}

#[cfg(test)]
mod tests;
