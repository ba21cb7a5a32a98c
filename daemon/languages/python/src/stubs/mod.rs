//! The types that frameworks give at run time, which their own source does not state.
//!
//! They are part of the prelude. `django_Model` there describes every `Model` that is imported from
//! the package `django`, whether or not that is installed.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub const PRELUDE: &str = concat!(
    include_str!("../prelude.pyi"),
    include_str!("django.pyi"),
    include_str!("pydantic.pyi"),
    include_str!("sqlalchemy.pyi"),
);

/// A package comes before those whose names start its own.
const PACKAGES: [&str; 7] = [
    "django",
    "flask_sqlalchemy",
    "pydantic_settings",
    "pydantic",
    "rest_framework",
    "sqlalchemy",
    "sqlmodel",
];

#[derive(Clone, Copy)]
pub struct Stub {
    pub package: &'static str,
    /// Its name in the prelude.
    pub name: &'static str,
    /// A class adds to what the library declares. A function or an alias takes its place.
    pub is_class: bool,
}

/// By the name that the library gives them.
static STUBS: LazyLock<FxHashMap<&str, Vec<Stub>>> = LazyLock::new(|| {
    let mut stubs: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (name, stub) in PRELUDE.lines().filter_map(declared_on) {
        stubs.entry(name).or_default().push(stub);
    }
    stubs
});

fn declared_on(line: &'static str) -> Option<(&'static str, Stub)> {
    let (keyword, rest) = line.split_once(' ')?;
    if !matches!(keyword, "class" | "def" | "type") {
        return None;
    }
    let name = rest.split(['(', '[', ':']).next()?;
    PACKAGES.into_iter().find_map(|package| {
        let stub = Stub {
            package,
            name,
            is_class: keyword == "class",
        };
        Some((name.strip_prefix(package)?.strip_prefix('_')?, stub))
    })
}

/// Whether `module` is in a package that has stubs.
pub fn describe(module: &str) -> bool {
    PACKAGES.iter().any(|package| module.starts_with(package))
}

/// The stubs of this name, in any package.
pub fn named(name: &str) -> &'static [Stub] {
    STUBS.get(name).map_or(&[], Vec::as_slice)
}
