//! Which names Go reserves, which it uses without naming them, and what a library publishes.

use fgd_facts::{Capitals, Conventions, Declared, ImplicitUses, Names, Naming, Packaging, path};

pub const CONVENTIONS: Conventions = Conventions {
    naming: Naming {
        reserved: Names(
            "_ break case chan const continue default defer else fallthrough for func go goto \
             if import interface map package range return select struct switch type var",
        ),
        capitals: Capitals::Exported,
        fixed_functions: Names("main init"),
        // A type meets an interface by having its methods, and nothing in the source says so.
        fixed_methods_by_arity: &[
            Names(
                "Close Error Flush GoString Hijack Len MarshalBinary MarshalJSON MarshalText \
                 Pop String Unwrap",
            ),
            Names(
                "As Is Push Read ReadFrom RoundTrip Scan UnmarshalBinary UnmarshalJSON \
                 UnmarshalText Write WriteHeader WriteString WriteTo",
            ),
            Names("Format Less Push ReadAt Seek ServeHTTP Swap WriteAt"),
        ],
        ..Naming::PLAIN
    },
    implicit_uses: ImplicitUses {
        starts: Names("main init"),
        special_names: Names("_"),
        types_are_open: false,
        ..ImplicitUses::NONE
    },
    packaging: Packaging {
        build_files: Names("go.mod"),
        // Folders and packages say which names are for others.
        is_application: |_| false,
        publishes,
        ..Packaging::PLAIN
    },
};

fn publishes(symbol: &Declared<'_>) -> bool {
    let mut folders = path::parent(symbol.path).split('/');
    symbol.name.starts_with(char::is_uppercase)
        && !folders.any(|folder| folder == "internal")
        && !symbol.facts.packages().any(|package| package == "main")
}
