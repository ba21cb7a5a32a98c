//! Which names Rust reserves, which it uses without naming them, and what a library publishes.

use fgd_facts::{Conventions, ImplicitUses, Names, Naming, Packaging};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "_ Self abstract as async await become box break const continue crate do dyn else \
             enum extern false final fn for gen if impl in let loop macro match mod move mut \
             override priv pub ref return self static struct super trait true try type typeof \
             unsafe unsized use virtual where while yield",
        ),
        has_file_scopes: true,
        constructors_are_functions: true,
        fixed_functions: Names("main"),
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        starts: Names("main"),
        special_names: Names("_ __*"),
        entry_files: Names("build"),
        types_are_open: false,
        inert_annotations: Names("derive inline must_use cfg doc repr non_exhaustive deprecated"),
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("Cargo.toml"),
        is_application: |package| {
            package.says(&["publish=false"])
                || (package.has_main && !package.says(&["[lib]", "description"]))
        },
        publishes: |symbol| (symbol.has_modifier)(Names("pub #[macro_export]")),
        ..Packaging::PLAIN
    },
};
