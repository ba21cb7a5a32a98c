//! Build files, read as their toolchains read them. Nothing here touches the disk or runs a build.
//!
//! Each module turns the text of one ecosystem's build files into what a language's module resolver
//! needs. They are tested through those resolvers, in `fgd-languages`.

pub mod cargo;
pub mod composer;
pub mod dotnet;
mod formats;
pub mod gems;
pub mod go;
pub mod jvm;
pub mod node;
pub mod python;
mod script;
pub mod swift;
mod targets;

pub use formats::Problems;
pub use targets::Targets;

/// The path and the text of each build file, sorted by path.
pub type BuildFiles<'a> = &'a [(&'a str, &'a str)];

/// The path and the text of those build files that have this name.
fn named<'a>(files: BuildFiles<'a>, name: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    files
        .iter()
        .copied()
        .filter(move |(path, _)| fgd_facts::path::file_name(path) == name)
}
