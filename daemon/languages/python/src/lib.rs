//! Python.

mod conventions;
mod lower;
mod modules;
mod notebook;
mod stubs;
mod syntax;

use fgd_common::embedded::is_script_for;
use fgd_facts::{
    Classes, Facts, Language, Layout, LowerError, ModuleResolver, Name, Rules, Unclaimed,
};

pub struct Python;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    call_member: Name::of("__call__"),
    classes: Classes::Dynamic,
    owner_parameter: Some(Name::of("Owner")),
    ..Rules::new("python")
};

/// The extension that a notebook in Python is read as.
const NOTEBOOK: &str = "py.ipynb";

impl Language for Python {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[("py", "python"), ("pyi", "python"), (NOTEBOOK, "notebook")]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["", "ipynb"]
    }

    fn recognise(&self, file: Unclaimed<'_>) -> Option<&'static str> {
        if file.extension == "ipynb" {
            notebook::is_in_python(file.text).then_some(NOTEBOOK)
        } else {
            is_script_for(file.text, &["python", "pypy", "uv"]).then_some("py")
        }
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source, extension)
    }

    fn prelude(&self) -> &'static str {
        stubs::PRELUDE
    }

    fn is_config(&self, file_name: &str) -> bool {
        fgd_manifests::python::is_build_file(file_name)
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(modules::Modules::new(layout))
    }
}

#[cfg(test)]
mod tests;
