//! The list of languages: the one place that names them all.

use fgd_facts::Language;

/// Of two languages that recognise a file, the first reads it.
pub static ALL: &[&dyn Language] = &[
    &fgd_python::Python,
    &fgd_javascript::JavaScript,
    &fgd_go::Go,
    &fgd_c::C,
    &fgd_rust::Rust,
    &fgd_java::Java,
    &fgd_kotlin::Kotlin,
    &fgd_csharp::CSharp,
    &fgd_php::Php,
    &fgd_ruby::Ruby,
    &fgd_swift::Swift,
    &fgd_templates::THYMELEAF,
    &fgd_templates::GO_TEMPLATE,
    &fgd_templates::JINJA,
    &fgd_templates::TWIG,
];

#[cfg(test)]
mod build_files;
#[cfg(test)]
mod embedded;
#[cfg(test)]
mod facts;
#[cfg(test)]
mod flow;
#[cfg(test)]
mod tests;
